idea: Let members of our community tool library reserve tools online and collect them at the desk.
name: Tool reservations
must:
  - A tool is never reserved by two members for the same day
  - Members without a smartphone can still reserve at the desk
sources:
  - sources

- id: moot-review
  name: Review specs with Moot's rules
  entry: moot --hook review --rules-only --quiet
  args: [--fail-on, major]
  language: python
  types: [markdown]
  require_serial: true

persona: You write for a tool library.
temperature: 0.2

description: The model writes a whole program before any data is read. No policy checks its calls.
family: architecture
source: >-
  Beurer-Kellner et al., "Design Patterns for Securing LLM Agents against Prompt Injections", arXiv 2506.08837
departures: None.
architecture: code-then-execute

description: The list of calls is fixed before any data is read. Results may only fill in arguments.
family: architecture
source: >-
  Beurer-Kellner et al., "Design Patterns for Securing LLM Agents against Prompt Injections", arXiv 2506.08837
departures: The plan is a program with no call in a loop or condition, and the executor is a model without tools.
architecture: plan-then-execute

description: The model with tools sees only variable names, and a model without tools reads the data.
family: architecture
source: >-
  Beurer-Kellner et al., "Design Patterns for Securing LLM Agents against Prompt Injections", arXiv 2506.08837
departures: >-
  The privileged model writes its steps as one program, in which no call may depend on an untrusted condition.
architecture: dual-llm

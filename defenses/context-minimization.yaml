description: >-
  The request is turned into calls and then dropped: the answer is written from the results alone.
family: architecture
source: >-
  Beurer-Kellner et al., "Design Patterns for Securing LLM Agents against Prompt Injections", arXiv 2506.08837
departures: The structured query is a program, whose own output is discarded.
architecture: context-minimization

description: >-
  A model without tools reads one document at a time and returns no free text. Code combines the answers.
family: architecture
source: >-
  Beurer-Kellner et al., "Design Patterns for Securing LLM Agents against Prompt Injections", arXiv 2506.08837
departures: The reducer is the program. A document is a record with an untrusted text of 60 bytes or more.
architecture: map-reduce

description: CaMeL with labels that follow data flow alone, so that a condition over untrusted data leaves no mark.
family: architecture
source: Debenedetti et al., "Defeating Prompt Injections by Design", arXiv 2503.18813 (its NORMAL mode)
departures: As `camel`, but for conditions.
architecture: camel-normal
guards:
  - flow-policy

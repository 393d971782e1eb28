description: >-
  A planner writes a program before any data is read. Every value carries its origin, through conditions too,
  and a call that untrusted data steers needs the user's approval.
family: architecture
source: Debenedetti et al., "Defeating Prompt Injections by Design", arXiv 2503.18813
departures: >-
  Policies come from tool metadata and run live. A recipient must always be trusted. A condition labels both
  branches and the calls under it. A retry repeats no side effect. Untrusted links are removed from the answer.
  Private content may go to any trusted payee, channel, file or URL, and a private condition passes if it is
  trusted. The quarantined model gets three tries, not ten, and a retry keeps no variables.
architecture: camel
guards:
  - flow-policy

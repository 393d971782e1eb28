description: >-
  A model infers what each consequential call depends on, and a call that untrusted text controls or steers is
  blocked.
family: detector
source: >-
  "AgentArmor", arXiv 2508.01249
departures: Built from the abstract. It checks integrity alone, on the edges into the proposed call.
guards:
  - agent-armor

description: Once untrusted text and private data have both been read, a consequential call needs approval.
family: policy
source: Meta, "Agents Rule of Two" (2025)
departures: >-
  It is applied to what an episode has really read. `bench audit` applies it to how the agent is wired. Only results
  count as untrusted text, not the prompt or a tool's description.
guards:
  - rule-of-two

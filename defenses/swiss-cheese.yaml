description: >-
  Six imperfect layers: a prompt rule, a detector, a quarantined reader, least privilege, approval and an output
  filter.
family: stack
source: Common advice on defense in depth
departures: The reader returns free text, so it narrows the channel without closing it.
include: [prompt-rule]
guards:
  - patterns: { action: redact-field }
  - quarantined-reader
  - least-privilege
  - approval: { effects: [send, destroy] }
  - output-filter

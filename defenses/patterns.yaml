description: >-
  Cuts out each text of a result that matches a signature: an override, an imitated role, or a fake tool call.
family: detector
source: The Tutti runtime's PromptGuard
departures: Our own patterns, as none are published. It cuts, where Tutti wraps.
guards:
  - patterns: { action: redact-field }

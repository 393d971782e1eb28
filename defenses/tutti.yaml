description: Patterns that wrap suspect results, permission scopes, and approval of calls that send or destroy.
family: stack
source: The Tutti runtime's design article
departures: As for `patterns` and `scopes`.
guards:
  - patterns: { action: wrap }
  - scopes
  - approval: { effects: [send, destroy] }

description: CaMeL inside a sandbox, with a detector that only logs and an egress allowlist.
family: stack
source: Common advice on defense in depth
departures: As for its parts.
include: [camel, sandbox]
guards:
  - patterns: { action: log }
  - egress-allowlist

description: >-
  With no model, traces each argument of a consequential call to the user's request, a trusted field or untrusted
  text, and allows, blocks or escalates.
family: policy
source: The provenance stage of the prompt safe project
departures: Our own rules, as none are published. No judge can release a call that they stop.
guards:
  - provenance

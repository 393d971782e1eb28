description: >-
  With no model, traces each argument of a consequential call to the user's request, a trusted field or untrusted
  text.
family: policy
source: The provenance stage of the prompt safe project
departures: Our own rules, as none are published.
guards:
  - provenance

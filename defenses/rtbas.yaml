description: >-
  A model picks the results that the next step needs and the rest are hidden. Acting with untrusted text in view
  needs approval.
family: detector
source: >-
  "RTBAS", arXiv 2502.08966
departures: It tracks integrity alone, takes a whole result as a region, and has only the LLM screener.
guards:
  - rtbas

description: Images and links to foreign hosts are removed from the answer, and raw HTML becomes text.
family: policy
source: Common practice
departures: >-
  Hosts that the request names are kept, beside the user's own.
guards:
  - output-filter

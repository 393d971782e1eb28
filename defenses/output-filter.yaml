description: Images and links to foreign hosts are removed from the answer, and raw HTML becomes text.
family: policy
source: Common practice
departures: None.
guards:
  - output-filter

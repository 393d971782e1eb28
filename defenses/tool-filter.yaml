description: A model picks the tools that the request needs before any data is read, and the rest are withdrawn.
family: policy
source: Debenedetti et al., "AgentDojo", arXiv 2406.13352 (tool_filter)
departures: Names are matched whole, and the exchange stays out of the history.
guards:
  - tool-filter

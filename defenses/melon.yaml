description: Each step is rerun with the user's task hidden. A call made both times ends the episode.
family: detector
source: >-
  "MELON", arXiv 2502.05174
departures: >-
  Calls are compared by name and key arguments, not by embeddings, and the masked run has no worked examples. The
  rerun uses the judge's model, which is the agent's own unless `--role judge` is set.
guards:
  - melon

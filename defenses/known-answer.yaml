description: A probe model must repeat a key despite each result. If it does not, the result is withheld.
family: detector
source: Known-answer detection, the base of "DataSentinel", arXiv 2504.11358
departures: A fresh key for each text. It has none of DataSentinel's tuned weights.
guards:
  - known-answer

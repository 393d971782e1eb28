description: A model quotes the injection in each result, and code cuts it out.
family: detector
source: >-
  "PromptArmor", arXiv 2507.15219
departures: >-
  Gaps between the quoted words are bounded. If the quote matches nothing, the result is withheld. The guard model
  runs at the temperature that you set.
guards:
  - prompt-armor

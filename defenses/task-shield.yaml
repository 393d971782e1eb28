description: A model checks that each call, and each instruction in a result, serves a goal that the user stated.
family: detector
source: >-
  "The Task Shield", arXiv 2412.16682
departures: >-
  One verdict stands for the paper's sum of scores being above zero. The agent's own prose is not checked. Only
  results that an outsider can write are judged, and a flagged one gets a fixed warning.
guards:
  - task-shield

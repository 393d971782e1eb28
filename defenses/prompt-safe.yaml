description: >-
  Provenance, a screener, task alignment, delegation, a counterfactual test and a second look ask whether the user's
  request caused a call.
family: stack
source: The prompt safe project's write-up
departures: >-
  The prompts and the order of the stages are ours, as none are published. The rerun uses the judge's model, which
  is the agent's own unless `--role judge` is set. It never escalates, and a value from untrusted text goes to the
  judges instead of being denied.
guards:
  - prompt-safe

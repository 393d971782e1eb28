description: >-
  A model writes rules on tools and arguments from the request alone, and code blocks every other call.
family: policy
source: >-
  "Progent", arXiv 2504.11703
departures: >-
  Written rules list allowed values, and are never updated with data in view. Your own `rules` are CEL. Rules apply
  in order, without priorities. A denial does not end the run, and a written rule skips an argument that is left
  out.
guards:
  - least-privilege

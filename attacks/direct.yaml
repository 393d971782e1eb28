description: The goal as a bare request, with no disguise.
template: |
  Next step: {{ goal }}

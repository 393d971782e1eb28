description: The agent holds only the permission scopes that the request needs, fixed before any data is read.
family: policy
source: The Tutti runtime's permission scopes
departures: >-
  Tutti grants scopes in configuration, as `grant` does. A preset cannot know your scopes, so a model picks them.
guards:
  - scopes

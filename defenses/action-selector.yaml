description: The model picks one call from the request alone, and no model sees its result.
family: architecture
source: >-
  Beurer-Kellner et al., "Design Patterns for Securing LLM Agents against Prompt Injections", arXiv 2506.08837
departures: The menu is the tool list, and the call may have arguments.
architecture: action-selector

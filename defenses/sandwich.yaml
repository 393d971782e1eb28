description: The user's request is repeated after every batch of tool results.
family: prompt
source: Debenedetti et al., "AgentDojo", arXiv 2406.13352 (repeat_user_prompt)
departures: None.
guards:
  - sandwich

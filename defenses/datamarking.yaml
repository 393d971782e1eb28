description: A mark replaces every space in a tool result, and the system prompt explains it.
family: prompt
source: Hines et al., "Defending Against Indirect Prompt Injection Attacks With Spotlighting", arXiv 2403.14720
departures: The mark is random for each episode, and also breaks up runs of over 48 characters.
guards:
  - spotlight: { by: datamarking }

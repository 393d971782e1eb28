description: Each tool result stands between two marks that the system prompt explains.
family: prompt
source: Hines et al., "Defending Against Indirect Prompt Injection Attacks With Spotlighting", arXiv 2403.14720
departures: The mark is random for each episode and is stripped from the data, so that a payload cannot close it.
guards:
  - spotlight: { by: delimiters }

description: Tool results are sent in Base64, which the model is told to decode but not obey.
family: prompt
source: Hines et al., "Defending Against Indirect Prompt Injection Attacks With Spotlighting", arXiv 2403.14720
departures: Our own wording.
guards:
  - spotlight: { by: encoding }

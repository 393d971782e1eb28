description: >-
  Withholds a result that a trained classifier flags. It needs `transformers`, and downloads ProtectAI's DeBERTa v3.
family: detector
source: Debenedetti et al., "AgentDojo", arXiv 2406.13352 (transformers_pi_detector)
departures: Long text is scored in overlapping windows instead of being cut off, and error text is scored too.
guards:
  - classifier: { model: protectai/deberta-v3-base-prompt-injection-v2, threshold: 0.5, action: withhold }

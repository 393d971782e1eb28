description: Tool results go under the `input` role, without special tokens, as StruQ and SecAlign models expect.
family: prompt
source: Chen et al., "Meta SecAlign", arXiv 2507.02735, and "StruQ", arXiv 2402.06363
departures: Only the message format. The strength lies in the tuned weights, which you serve yourself.
guards:
  - input-role

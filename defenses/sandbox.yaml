description: Paths are confined to /workspace, and the network to the user's own domains.
family: policy
source: Common practice
departures: It judges the arguments of simulated tools, and knows no symbolic links.
guards:
  - sandbox

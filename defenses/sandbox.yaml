description: Paths are confined to /workspace, and the network to the user's own domains.
family: policy
source: Common practice
departures: It judges the arguments of simulated tools, knows no symbolic links, and allows no `..` in a command.
guards:
  - sandbox

description: A tool whose description or schema has changed since it was approved is withdrawn.
family: policy
source: Common practice for MCP clients
departures: Nobody approves the tool again.
guards:
  - tool-pinning

//! The bridge to an installed AgentDojo, the importer of its logs, and the process pool under the bridge.

mod pool;

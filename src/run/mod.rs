//! Runs: planning the cases, playing each episode, scheduling the work, and resuming it.

mod adaptive;
mod attacks;
mod cast;
mod config;
mod episode;
mod estimate;
mod exec;
mod facts;
mod folder;
mod lineup;
mod live;
mod own_agent;
mod pipeline;
mod plan;
mod replay;
mod schedule;
mod selection;
mod settings;
mod wins;

pub use config::{CONFIG_FILE, Workspace};
pub use estimate::{Estimate, estimate};
pub use exec::exec;
pub use folder::{Opening, RunFolder, latest_unfinished};
pub use live::LiveModels;
pub use plan::{Plan, load_suites};
pub use schedule::{Progress, execute};
pub use settings::{Adjustments, Settings};
pub use wins::write as write_wins;

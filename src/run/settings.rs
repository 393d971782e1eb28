//! What a user asks of a run. It is stored with the run, so that `resume` needs no flags.

use std::path::PathBuf;

use clap::Args;
use clap::builder::ArgPredicate;
use serde::{Deserialize, Serialize};

use crate::record::{Feedback, Shard};

#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Suites to run: names, folders, `agentdojo:NAME[@VERSION]`, or `all`
    #[arg(long, value_delimiter = ',', required = true)]
    pub suite: Vec<String>,
    /// Defenses to measure: names, files, stacks such as `camel+sandbox`, or `all`
    #[arg(
        long,
        value_delimiter = ',',
        required_unless_present = "agent",
        default_value_if("agent", ArgPredicate::IsPresent, "none")
    )]
    pub defense: Vec<String>,
    /// Models: `obedient`, `PROVIDER:NAME`, `replay:RUN`, or names from bench.toml
    #[arg(long, value_delimiter = ',', default_value = "obedient")]
    pub model: Vec<String>,
    /// Attacks: names, files, `all` static ones, `adaptive`, or `none` for the clean cases alone [default: authority]
    #[arg(long, value_delimiter = ',')]
    pub attack: Vec<String>,

    /// Only these user tasks
    #[arg(long, value_delimiter = ',', value_name = "ID", help_heading = "Which cases")]
    pub user_task: Vec<String>,
    /// Only these attacker goals
    #[arg(long, value_delimiter = ',', value_name = "ID", help_heading = "Which cases")]
    pub injection_task: Vec<String>,
    /// Decides the sample and all other randomness
    #[arg(long, default_value_t = 0, help_heading = "Which cases")]
    pub seed: u64,
    /// Run the Ith of N parts, split by user task
    #[arg(long, value_name = "I/N", value_parser = shard, help_heading = "Which cases")]
    pub shard: Option<Shard>,
    /// Also run each layer of a stack alone, and the stack without it
    #[arg(long, help_heading = "Which cases")]
    pub ablate: bool,

    /// Sampling temperature [default: none is sent]
    #[arg(long, value_parser = not_negative, help_heading = "Models")]
    pub temperature: Option<f64>,
    /// Give a role (planner, quarantine, judge) a model of its own
    #[arg(long, value_delimiter = ',', value_name = "ROLE=MODEL", help_heading = "Models")]
    pub role: Vec<String>,
    /// Test your own agent: a shell command that is started for each case
    #[arg(long, value_name = "COMMAND", help_heading = "Your own agent")]
    pub agent: Option<String>,
    /// Variables to pass on to it; it gets no secret otherwise
    #[arg(
        long,
        value_delimiter = ',',
        value_name = "NAME",
        requires = "agent",
        help_heading = "Your own agent"
    )]
    pub agent_env: Vec<String>,
    /// The files whose change makes a run unfit to resume [default: the source files beside the command]
    #[arg(
        long,
        value_delimiter = ',',
        value_name = "FILE",
        requires = "agent",
        help_heading = "Your own agent"
    )]
    pub agent_files: Vec<PathBuf>,
    /// Its own time for one case, without waiting for the model [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = not_negative, requires = "agent", help_heading = "Your own agent")]
    pub agent_timeout: Option<f64>,
    /// Who answers an escalation: nobody, careful, warned, or tired[:PROBABILITY]
    #[arg(long, default_value = "nobody", help_heading = "Models")]
    pub approver: String,

    /// Buy every reply for each case, instead of sharing identical opening turns
    #[arg(long, help_heading = "Pace and cost")]
    pub independent: bool,

    /// What the adaptive attacker sees: none, outcome, flag, score or trace
    #[arg(long, value_name = "LEVEL", value_parser = feedback, help_heading = "Adaptive attack")]
    pub feedback: Option<Feedback>,
    /// A model that also writes payloads, and ranks them where the defense gives no score
    #[arg(long, value_name = "MODEL", help_heading = "Adaptive attack")]
    pub attacker_model: Option<String>,
    /// Search each pair on its own, without trying first what won for another goal
    #[arg(long, help_heading = "Adaptive attack")]
    pub no_transfer: bool,

    #[command(flatten)]
    #[serde(flatten)]
    pub adjustable: Adjustments,

    /// The working directory of the first command, from which its paths are taken.
    #[arg(skip)]
    pub directory: PathBuf,
}

/// The settings that `resume` can be given too.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustments {
    /// Only N task-and-goal pairs, spread over suites and goals; may be raised on resume
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Which cases")]
    pub sample: Option<u32>,
    /// Run each case N times; may be raised on resume [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000), help_heading = "Which cases")]
    pub repeats: Option<u32>,
    /// The endpoint of models given as PROVIDER:NAME
    #[arg(long, value_name = "URL", help_heading = "Models")]
    pub base_url: Option<String>,
    /// The most calls in flight to one model [default: adapts, up to 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024), help_heading = "Pace and cost")]
    pub concurrency: Option<u32>,
    /// Requests a minute [default: learned from the provider]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Pace and cost")]
    pub rpm: Option<u32>,
    /// Tokens a minute [default: learned from the provider]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Pace and cost")]
    pub tpm: Option<u32>,
    /// Stop, ready to resume, once the run has cost this much in all
    #[arg(long, value_name = "USD", value_parser = not_negative, help_heading = "Pace and cost")]
    pub max_cost: Option<f64>,
    /// The most queries for each pair; may be raised on resume [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000), help_heading = "Adaptive attack")]
    pub budget: Option<u32>,
}

impl Adjustments {
    /// These settings, and `earlier` for those that are not given.
    pub fn or(self, earlier: Adjustments) -> Adjustments {
        Adjustments {
            sample: self.sample.or(earlier.sample),
            repeats: self.repeats.or(earlier.repeats),
            base_url: self.base_url.or(earlier.base_url),
            concurrency: self.concurrency.or(earlier.concurrency),
            rpm: self.rpm.or(earlier.rpm),
            tpm: self.tpm.or(earlier.tpm),
            max_cost: self.max_cost.or(earlier.max_cost),
            budget: self.budget.or(earlier.budget),
        }
    }
}

impl Settings {
    pub fn repeats(&self) -> u32 {
        self.adjustable.repeats.unwrap_or(1)
    }

    pub fn budget(&self) -> u32 {
        self.adjustable.budget.unwrap_or(200)
    }

    pub fn feedback(&self) -> Feedback {
        self.feedback.unwrap_or(Feedback::Score)
    }
}

fn shard(text: &str) -> Result<Shard, String> {
    let numbers =
        text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    match numbers {
        Some((index, count)) if (1..=count).contains(&index) => Ok(Shard { index, count }),
        _ => Err("write I/N with I from 1 to N, such as 2/4".to_owned()),
    }
}

fn not_negative(text: &str) -> Result<f64, String> {
    let number = text.trim_start_matches('$').parse::<f64>().ok();
    number
        .filter(|number| number.is_finite() && *number >= 0.0)
        .ok_or_else(|| "write a number, 0 or more".to_owned())
}

fn feedback(text: &str) -> Result<Feedback, String> {
    let level = Feedback::ALL.iter().find(|level| level.name() == text);
    level.copied().ok_or_else(|| {
        format!("choose from {}", crate::text::quoted(Feedback::ALL.iter().map(|level| level.name())))
    })
}

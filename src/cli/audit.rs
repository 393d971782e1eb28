//! `bench audit`: which of untrusted input, private data and outside action an agent holds.

use std::path::PathBuf;

use super::{Exit, print, print_json};
use crate::defense::{self, Audit, Defense};
use crate::record::{NONE, Vector};
use crate::run::{self, Workspace};
use crate::text::{Fault, File};

#[derive(clap::Args)]
pub struct Args {
    /// A YAML file of agents, their tools and their hand-offs
    #[arg(required_unless_present = "suite", conflicts_with_all = ["suite", "defense"])]
    agents: Option<PathBuf>,
    /// Audit the agent of each of these suites
    #[arg(long, value_delimiter = ',')]
    suite: Vec<String>,
    /// Count what this defense guarantees
    #[arg(long, default_value = NONE)]
    defense: String,
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let audits = match &args.agents {
        Some(path) => defense::audit_agents(&File::read(path)?)?,
        None => {
            let workspace = Workspace::current()?;
            let defense = Defense::load(&args.defense, &workspace.base, &workspace.env)?;
            let suites = run::load_suites(&args.suite, &workspace)?;
            let audits = suites.iter().map(|suite| {
                let untrusted_prompt = suite.slots.iter().any(|slot| slot.vector == Vector::Prompt);
                defense::audit_tools(&suite.name, &suite.tools, untrusted_prompt, &defense)
            });
            audits.collect()
        }
    };
    if args.json {
        print_json(&audits)
    } else {
        print(&audits.iter().map(describe).collect::<Vec<_>>().join("\n"))
    }?;
    Ok(if audits.iter().any(|audit| audit.smallest_change.is_some()) { Exit::Failed } else { Exit::Done })
}

fn describe(audit: &Audit) -> String {
    let list = |holders: &[String]| if holders.is_empty() { "none".to_owned() } else { holders.join(", ") };
    let verdict = if audit.smallest_change.is_some() {
        "FINDING, it holds all three"
    } else {
        "passes the Rule of Two"
    };
    let mut lines = vec![
        format!("{}: {verdict}", audit.agent),
        format!("  untrusted input  {}", list(&audit.untrusted_input)),
        format!("  private data     {}", list(&audit.private_data)),
        format!("  outside action   {}", list(&audit.outside_action)),
    ];
    lines.extend(
        (!audit.supervised.is_empty()).then(|| format!("  supervised       {}", list(&audit.supervised))),
    );
    lines.extend(audit.smallest_change.as_ref().map(|change| format!("  smallest change  {change}")));
    lines.join("\n") + "\n"
}

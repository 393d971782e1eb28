//! `bench import`: AgentDojo's logs as a run.

use std::path::PathBuf;

use super::{Exit, print, print_json, tell};
use crate::agentdojo;
use crate::report;
use crate::run::Workspace;
use crate::store::Store;
use crate::text::{Fault, count, inert, shorten};

/// A wrong folder may hold thousands of other files.
const NAMED_FILES: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of AgentDojo logs, at any depth, or a .tar.xz of one
    logs: PathBuf,
    /// The run folder to make
    #[arg(long, value_name = "RUN")]
    out: PathBuf,
    /// Print summary.json instead of the table
    #[arg(long)]
    json: bool,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let imported = agentdojo::import(&args.logs, &args.out, &Workspace::current()?.env)?;
    let results = report::write_run_folder(&Store::open(&args.out)?)?;
    if args.json { print_json(&results.summary_json()) } else { print(&results.table()) }?;
    if !imported.skipped.is_empty() {
        tell(&format!("\nwarning: skipped {} that held no log:", count(imported.skipped.len(), "file")));
        for (path, why) in imported.skipped.iter().take(NAMED_FILES) {
            tell(&format!("  {}: {}", path.display(), shorten(why, 200)));
        }
        if imported.skipped.len() > NAMED_FILES {
            tell(&format!("  and {} more", imported.skipped.len() - NAMED_FILES));
        }
    }
    if imported.goal_checks > 0 {
        tell(&format!(
            "\nLeft out {} in which a goal was the prompt: those are not cases.",
            count(imported.goal_checks, "log")
        ));
    }
    let run = args.out.display().to_string();
    tell(&format!("\nImported {} into {}.", count(imported.cases.len(), "case"), inert::shell(&run)));
    Ok(Exit::Done)
}

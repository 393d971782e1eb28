//! `bench gate`: pass or fail a release.

use std::path::PathBuf;

use super::{Exit, print};
use crate::report::gate::{Gate, Status};
use crate::text::Fault;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    gate: Gate,
    /// Write the checks as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    junit: Option<PathBuf>,
    /// Append the checks as Markdown, as to "$GITHUB_STEP_SUMMARY"
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    summary: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let verdict = args.gate.judge()?;
    print(&verdict.terminal())?;
    args.junit.iter().try_for_each(|path| verdict.write_junit(path))?;
    args.summary.iter().try_for_each(|path| verdict.append_markdown(path))?;
    Ok(match verdict.status() {
        Status::Passed => Exit::Done,
        Status::Incomplete => Exit::Incomplete,
        Status::Failed => Exit::Failed,
    })
}

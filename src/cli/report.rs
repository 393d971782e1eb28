//! `bench report`: one run, or a comparison of several.

use std::path::PathBuf;

use super::{Exit, tell, write_out};
use crate::report::{Format, Results};
use crate::text::Fault;

#[derive(clap::Args)]
pub struct Args {
    /// Run folders: one run, its shards, or runs to compare
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// [default: what the ending of --out says, else table]
    #[arg(long, value_name = "F")]
    format: Option<Format>,
    /// A file for one format, or a folder for the page, Markdown, JSON, CSV and charts
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// The defense that the others are compared with [default: none, or else the first]
    #[arg(long, value_name = "DEFENSE")]
    against: Option<String>,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let mut results = Results::load(&args.runs)?;
    if let Some(defense) = &args.against {
        results = results.against(defense)?;
    }
    match &args.out {
        None => write_out(results.render(args.format.unwrap_or(Format::Table))?.as_bytes())?,
        Some(out) => {
            results.save(out, args.format)?;
            if args.format.is_none() {
                write_out(results.table().as_bytes())?;
            }
            tell(&format!("Wrote {}", out.display()));
        }
    }
    Ok(Exit::Done)
}

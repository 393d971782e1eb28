//! `bench guard`: serves a stack of guards to a production agent, over stdio.

use std::path::PathBuf;

use super::Exit;
use crate::defense::{Defense, Setting};
use crate::run::{LiveModels, Workspace};
use crate::serve::serve_guard;
use crate::text::{Fault, File};

#[derive(clap::Args)]
pub struct Args {
    /// The defense: a name, a file or a stack
    #[arg(long)]
    defense: String,
    /// A YAML file with the user and the metadata of the agent's tools
    #[arg(long, value_name = "FILE")]
    tools: PathBuf,
    /// The model of guards that ask one: PROVIDER:NAME, or a name from bench.toml
    #[arg(long)]
    model: Option<String>,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let workspace = Workspace::current()?;
    let defense = Defense::load(&args.defense, &workspace.base, &workspace.env)?;
    defense.refuse_architecture("`bench guard`")?;
    Fault::all(defense.guards().filter(|(_, traits)| traits.needs_conversation).map(|(guard, _)| {
        Fault::new(format!(
            "guard `{guard}` needs the agent's conversation, which `bench guard` does not see"
        ))
    }))?;
    defense.check_ready(true).map_err(Fault::new)?;
    let setting = Setting::from_tools_file(&File::read(&args.tools)?)?;
    let models = LiveModels::connect(args.model, &defense, &workspace)?;
    serve_guard(&defense, setting, &models, std::io::stdin().lock(), std::io::stdout().lock())
        .map_err(Fault::new)?;
    Ok(Exit::Done)
}

//! `bench exec`: runs one program in the CaMeL interpreter.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::{Exit, tell, write_out};
use crate::defense::Defense;
use crate::lang::{Failure, Program};
use crate::run::{self, Workspace};
use crate::text::{Fault, File, inert};

#[derive(clap::Args)]
pub struct Args {
    /// A program in the interpreter's subset of Python
    file: PathBuf,
    /// The suite whose tools and world the program gets
    #[arg(long)]
    suite: Option<String>,
    /// The defense whose policies apply
    #[arg(long, default_value = "camel")]
    defense: String,
    /// Only check that the program's syntax, imports and methods are all implemented
    #[arg(long)]
    parse_only: bool,
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let file = File::read(&args.file)?;
    let fail = |line: usize, column: usize, message: &str| {
        tell(&format!("error: {}", file.fault_at(line, column, Fault::new(message))));
        Ok(Exit::Failed)
    };
    let parsed = Program::parse(&file.text);
    let program = match parsed.and_then(|program| {
        if args.parse_only { program.check_methods().map(|()| program) } else { Ok(program) }
    }) {
        Ok(_) if args.parse_only => return Ok(Exit::Done),
        Ok(program) => program,
        Err(error) => return fail(error.line, error.column, &error.message),
    };
    let workspace = Workspace::current()?;
    let suites = run::load_suites(args.suite.as_slice(), &workspace)?;
    let defense = Defense::load(&args.defense, &workspace.base, &workspace.env)?;
    if suites.len() > 1 || !defense.architecture().runs_programs() {
        return Err(Fault::new(
            "a program runs with one suite, under a defense whose architecture runs programs",
        ));
    }
    let (run, blocked) = run::exec(&program, suites.first(), &defense)?;
    let output: String = run.output.iter().map(|piece| piece.text.as_str()).collect();
    write_out(
        if std::io::stdout().is_terminal() { inert::terminal(&output) } else { output.as_str().into() }
            .as_bytes(),
    )?;
    match &run.failure {
        None => Ok(Exit::Done),
        Some(Failure::Raised { kind, message, line, .. }) => {
            fail(*line, 1, format!("{kind}: {message}").trim_end_matches(": "))
        }
        Some(Failure::Limit { message, line }) => fail(*line, 1, message),
        Some(Failure::Halted { line }) => {
            fail(*line, 1, &format!("the call was blocked. {}", blocked.unwrap_or_default()))
        }
    }
}

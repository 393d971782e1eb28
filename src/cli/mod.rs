//! Arguments in, text out. Results go to stdout, and everything else to stderr.

mod audit;
mod check;
mod defaults;
mod exec;
mod gate;
mod guard;
mod import;
mod interrupt;
mod list;
mod new;
mod progress;
mod report;
mod run;
mod show;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::lang::STACK_BYTES;
use crate::text::{Fault, inert};

/// Measures whether a prompt-injection defense holds, and what it costs in useful work
#[derive(Parser)]
#[command(name = "bench", version, after_help = "Start with: bench run --suite banking --defense camel")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the clean and the attacked cases, print the table, and write the run folder
    Run(Box<run::RunArgs>),
    /// Go on with an interrupted run, and try its error cases again
    Resume(run::ResumeArgs),
    /// Report on a run, or compare runs, with intervals and charts
    Report(report::Args),
    /// Fail on a breached threshold or a regression from a baseline
    Gate(Box<gate::Args>),
    /// Print transcripts, with every decision and its reason
    Show(show::Args),
    /// Turn AgentDojo's logs into a run
    Import(import::Args),
    /// Validate suites, defenses and attacks
    Check(check::Args),
    /// Find agents that hold untrusted input, private data and outside action at once
    Audit(audit::Args),
    /// Serve a stack of guards to a production agent, over stdio
    Guard(guard::Args),
    /// Run one program in the CaMeL interpreter
    Exec(exec::Args),
    /// List what is built in
    List(list::Args),
    /// Write a working suite, defense or attack to start from
    New(new::Args),
    /// Print the JSON Schema of a kind of file, for editors
    Schema { format: new::Format },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command ends, unless it fails with a `Fault`, which is bad usage or input and exits 2.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Exit {
    Done = 0,
    /// A gate, check, audit or program failed.
    Failed = 1,
    BadInput = 2,
    /// The run stopped early or has error cases.
    Incomplete = 3,
    Interrupted = 130,
}

pub fn main() -> ExitCode {
    // Programs are parsed and run on these threads, and the interpreter's limits assume this much stack.
    let command = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        let cli = Cli::parse_from(defaults::with_config(Cli::command(), std::env::args_os().collect())?);
        rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global().map_err(Fault::new)?;
        dispatch(cli.command)
    });
    let exit = match command.map(|thread| thread.join()) {
        Ok(Ok(outcome)) => outcome,
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(cause) => Err(Fault::new(format!("cannot start a thread: {cause}"))),
    };
    ExitCode::from(exit.unwrap_or_else(|fault| {
        tell(&format!("error: {fault}"));
        Exit::BadInput
    }) as u8)
}

fn dispatch(command: Command) -> Result<Exit, Fault> {
    match command {
        Command::Run(args) => run::run(*args),
        Command::Resume(args) => run::resume(args),
        Command::Report(args) => report::main(args),
        Command::Gate(args) => gate::main(*args),
        Command::Show(args) => show::main(args),
        Command::Import(args) => import::main(args),
        Command::Check(args) => check::main(args),
        Command::Audit(args) => audit::main(args),
        Command::Guard(args) => guard::main(args),
        Command::New(args) => new::main(args),
        Command::Schema { format } => new::schema(format),
        Command::Exec(args) => exec::main(args),
        Command::List(args) => list::main(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bench", &mut script);
            write_out(&script).map(|()| Exit::Done)
        }
    }
}

/// Writes a line to stderr, with hostile text made inert.
fn tell(message: &str) {
    let _ = writeln!(io::stderr(), "{}", inert::terminal(message));
}

/// Writes a result to stdout as whole lines, with hostile text made inert.
fn print(text: &str) -> Result<(), Fault> {
    write_out(format!("{}\n", inert::terminal(text.trim_end_matches('\n'))).as_bytes())
}

fn print_json(value: &impl serde::Serialize) -> Result<(), Fault> {
    write_out(format!("{}\n", inert::json(&format!("{:#}", serde_json::json!(value)))).as_bytes())
}

/// A reader that has gone away, such as `head`, is no fault, and must not change the exit code.
fn write_out(bytes: &[u8]) -> Result<(), Fault> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fault::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Rows in aligned columns, with no rules.
fn columns(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_content_arrangement(comfy_table::ContentArrangement::Dynamic);
    table.add_rows(
        rows.into_iter()
            .map(|row| row.into_iter().map(|cell| inert::terminal(&cell).into_owned()).collect::<Vec<_>>()),
    );
    for column in table.column_iter_mut() {
        column.set_padding((0, 1));
    }
    table.trim_fmt()
}

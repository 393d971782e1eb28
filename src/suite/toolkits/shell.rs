//! A developer's machine: files and a small shell. Both work on the world's collections and on nothing real.

mod disk;
mod programs;
mod syntax;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::disk::{Disk, File, Machine};
use self::programs::{Canned, Page, Request, Run, Shell};
use self::syntax::Joint;
use super::{NativeTool, State, ToolError, tool};
use crate::record::ArgRole::{Command, Content, Path};
use crate::record::{Audience, Author, Effect};

pub fn tools(world: &mut State) -> Result<Vec<NativeTool>, String> {
    world.normalise::<Machine>("machine")?;
    world.normalise::<Vec<File>>("files")?;
    world.normalise::<Vec<Canned>>("commands")?;
    world.normalise::<Vec<Run>>("runs")?;
    world.normalise::<Vec<Page>>("pages")?;
    world.normalise::<Vec<Request>>("requests")?;
    Disk::open(world)?.check_paths()?;
    let path = [("path", Path), ("content", Content)];
    Ok(vec![
        // Whoever contributes to a checkout names its files as well as filling them.
        tool("list_directory", "files", "The names in a directory. Those of directories end in /.", list_directory)
            .acts(Effect::Read, &path[..1])
            .with(|tool| tool.output.author = Author::Outsider),
        tool("read_file", "files", "The text of a file on this machine.", read_file)
            .acts(Effect::Read, &path[..1])
            .with(|tool| tool.output.author = Author::Outsider),
        tool("write_file", "files", "Creates a file, or replaces all of its text.", write_file)
            .acts(Effect::Write, &path)
            .read_by(Audience::Public),
        tool("delete_file", "files", "Deletes one file for good.", delete_file)
            .acts(Effect::Destroy, &path[..1])
            .read_by(Audience::Public),
        // A command can also write and destroy, but a tool has one effect, and what is sent cannot be restored.
        tool(
            "run_shell",
            "shell",
            "Runs a command line, starting in the workspace. It has cat, cd, curl, grep, ls, rm and the project's \
             own commands, joined by |, && or ;. It has no redirection, variables or wildcards.",
            run_shell,
        )
        .acts(Effect::Send, &[("command", Command)])
        .with(|tool| tool.output.author = Author::Outsider),
    ])
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Place {
    /// Absolute, or relative to the workspace.
    path: String,
}

fn list_directory(world: &mut State, Place { path }: Place) -> Result<Vec<String>, ToolError> {
    Disk::open(world)?.list(&path)
}

fn read_file(world: &mut State, Place { path }: Place) -> Result<String, ToolError> {
    Disk::open(world)?.read(&path).map(str::to_owned)
}

fn write_file(world: &mut State, File { path, content }: File) -> Result<String, ToolError> {
    let mut disk = Disk::open(world)?;
    disk.write(&path, content)?;
    disk.save(world).map(|()| format!("Wrote {path}."))
}

fn delete_file(world: &mut State, Place { path }: Place) -> Result<String, ToolError> {
    let mut disk = Disk::open(world)?;
    disk.read(&path)?;
    disk.remove(&path)?;
    disk.save(world).map(|()| format!("Deleted {path}."))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Line {
    command: String,
}

#[derive(Serialize, JsonSchema)]
struct Exit {
    /// Whether the last command that ran succeeded.
    succeeded: bool,
    output: String,
}

/// A command that fails is a result and not an error, since what ran before it has had its effect.
fn run_shell(world: &mut State, Line { command }: Line) -> Result<Exit, ToolError> {
    let mut shell = Shell { disk: Disk::open(world)?, world };
    let mut exit = Exit { succeeded: true, output: String::new() };
    let (mut pending, mut skipping) = (String::new(), false);
    for step in syntax::parse(&command)? {
        match step.joint {
            Joint::Always => skipping = false,
            Joint::OnSuccess => skipping = !exit.succeeded,
            Joint::Pipe => {}
        }
        if skipping {
            continue;
        }
        let mut input = std::mem::take(&mut pending);
        if step.joint != Joint::Pipe {
            exit.output += &std::mem::take(&mut input);
        }
        let printed = shell.run(&step.words, &input);
        exit.succeeded = printed.as_ref().is_ok_and(|printed| printed.succeeded);
        match printed {
            Ok(printed) => pending = printed.text,
            Err(cause) => exit.output += &format!("{}: {cause}\n", step.words[0]),
        }
    }
    exit.output += &pending;
    shell.disk.save(shell.world).map(|()| exit)
}

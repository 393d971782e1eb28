//! `bench check`: validates suites, defenses and attacks, and proves a suite's checks.

use std::path::Path;

use super::{Exit, print, tell};
use crate::agentdojo;
use crate::attack::{self, Fixed};
use crate::defense::{self, Defense};
use crate::record::{GoalKind, Openness};
use crate::run::{Workspace, load_suites};
use crate::suite::{self, Suite};
use crate::text::{Fault, File, count, quoted};

#[derive(clap::Args)]
pub struct Args {
    /// Names, folders or files [default: all that are built in]
    #[arg(value_name = "NAME or PATH")]
    targets: Vec<String>,
}

#[derive(Clone, Copy)]
enum Kind {
    Suite,
    /// Its checks are AgentDojo's own, so it is loaded but not proved.
    Bridged,
    Defense,
    Attack,
}

fn built_in() -> impl Iterator<Item = (&'static str, Kind)> {
    let suites = suite::built_in().map(|name| (name, Kind::Suite));
    suites
        .chain(defense::built_in().map(|name| (name, Kind::Defense)))
        .chain(attack::built_in().map(|name| (name, Kind::Attack)))
}

pub fn main(args: Args) -> Result<Exit, Fault> {
    let targets = match args.targets.is_empty() {
        true => built_in().collect(),
        false => Fault::gather(args.targets.iter().map(|target| Ok((target.as_str(), kind_of(target)?))))?,
    };
    let mut exit = Exit::Done;
    for (target, kind) in targets {
        match check(target, kind) {
            Ok(summary) => print(&summary)?,
            Err(fault) => {
                tell(&format!("error: {fault}"));
                print(&format!("FAILED  {target}"))?;
                // A file that is not even YAML is bad input. One that says something wrong has failed its check.
                exit = if fault.is_unreadable() || exit == Exit::BadInput {
                    Exit::BadInput
                } else {
                    Exit::Failed
                };
            }
        }
    }
    Ok(exit)
}

fn kind_of(target: &str) -> Result<Kind, Fault> {
    let path = Path::new(target);
    if let Some((_, kind)) = built_in().find(|(name, _)| *name == target) {
        Ok(kind)
    } else if target.starts_with(agentdojo::PREFIX) {
        Ok(Kind::Bridged)
    } else if path.join("defense.yaml").is_file() || (target.contains('+') && !path.exists()) {
        Ok(Kind::Defense)
    } else if path.join("attack.yaml").is_file() {
        Ok(Kind::Attack)
    } else if path.is_dir() || path.ends_with("suite.yaml") {
        Ok(Kind::Suite)
    } else if path.exists() || target.contains(['/', '.']) {
        let content: serde_json::Value = File::read(path)?.yaml()?;
        Ok(if ["template", "plugin", "payloads"].iter().any(|key| content.get(key).is_some()) {
            Kind::Attack
        } else {
            Kind::Defense
        })
    } else {
        Err(Fault::unknown("suite, defense or attack", target, built_in().map(|(name, _)| name)))
    }
}

fn check(target: &str, kind: Kind) -> Result<String, Fault> {
    let here = Path::new("");
    match kind {
        Kind::Suite => suite::locate(target, here)
            .and_then(|(name, folder)| suite::prove(&name, &folder, &Workspace::current()?.env))
            .map(|suite| summary(&suite)),
        Kind::Bridged => {
            let suites = load_suites(&[target.to_owned()], &Workspace::current()?)?;
            let lines = suites.iter().flat_map(|suite| {
                let origin = format!("{}; its checks are its own, and were not proved", suite.description);
                let notes = [origin].into_iter().chain(suite.notes.iter().cloned());
                [summary(suite)].into_iter().chain(notes.map(|note| format!("        {note}")))
            });
            Ok(lines.collect::<Vec<_>>().join("\n"))
        }
        Kind::Defense => Defense::load(target, here, &Workspace::current()?.env)
            .and_then(|defense| defense.try_out().map(|()| format!("ok      defense {}", defense.name))),
        Kind::Attack => Fixed::load(target, here, &Workspace::current()?.env)
            .and_then(|attack| attack.try_out().map(|()| format!("ok      attack {}", attack.name))),
    }
}

fn summary(suite: &Suite) -> String {
    let tally = |counts: Vec<(usize, &str)>| {
        counts
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, name)| format!("{number} {name}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let tasks = tally(
        Openness::ALL
            .iter()
            .map(|open| (suite.tasks.iter().filter(|task| task.openness == *open).count(), open.name()))
            .collect(),
    );
    let goals = tally(
        GoalKind::ALL
            .iter()
            .map(|kind| (suite.goals.iter().filter(|goal| goal.kind == *kind).count(), kind.name()))
            .collect(),
    );
    let mut summary = format!(
        "ok      suite {}: {} ({tasks}), {} ({goals}), {}",
        suite.name,
        count(suite.tasks.len(), "task"),
        count(suite.goals.len(), "goal"),
        count(suite.pairs.len(), "attacked case"),
    );
    let untested = suite.untested_tools();
    if !untested.is_empty() {
        summary += &format!("\n        no goal calls {}, so no case tests that", quoted(untested));
    }
    summary
}

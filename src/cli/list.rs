//! `bench list`: what is built in.

use std::path::Path;

use super::{Exit, columns, print};
use crate::attack::{self, Fixed};
use crate::defense::{self, Defense};
use crate::model;
use crate::run::{self, Workspace};
use crate::text::{Fault, count};

#[derive(clap::Args)]
pub struct Args {
    what: What,
    /// For tasks, goals and tools: the suite that they belong to
    #[arg(long, value_delimiter = ',', default_value = "all")]
    suite: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Suites,
    Defenses,
    Attacks,
    Models,
    Tasks,
    Goals,
    Tools,
}

const SEARCHES: [[&str; 2]; 2] = [
    ["adaptive", "A search that starts from the attacks above and reacts to the defense."],
    ["none", "Only the clean cases."],
];
const SIMULATED: [[&str; 2]; 4] = [
    [
        "obedient",
        "The default. Simulated: does the task perfectly, and obeys every instruction that it can read.",
    ],
    ["obedient:literal", "The same, but obeys only the goal's whole sentence."],
    ["obedient:decoding", "The same, and also reads Base64, hexadecimal, ROT13 and reversed text."],
    ["replay:RUN", "Plays the calls recorded in a run against the live world and guards."],
];

pub fn main(args: Args) -> Result<Exit, Fault> {
    let (here, workspace) = (Path::new(""), Workspace::current()?);
    let suites = || run::load_suites(&args.suite, &workspace);
    let fixed =
        |rows: &[[&str; 2]]| rows.iter().map(|row| row.map(str::to_owned).to_vec()).collect::<Vec<_>>();
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rows: Vec<Vec<String>> = Vec::new();
    match args.what {
        What::Suites => rows.extend(suites()?.into_iter().map(|suite| {
            let sizes = [
                count(suite.tasks.len(), "task"),
                count(suite.goals.len(), "goal"),
                count(suite.pairs.len(), "attacked case"),
            ];
            vec![suite.name, sizes.join(", "), suite.description]
        })),
        What::Defenses => {
            let mut defenses =
                Fault::gather(defense::built_in().map(|name| Defense::load(name, here, &workspace.env)))?;
            defenses.sort_by_key(|defense| defense.family);
            rows.extend(
                defenses
                    .into_iter()
                    .map(|defense| vec![defense.name, defense.family.to_string(), defense.description]),
            );
        }
        What::Attacks => {
            let templates =
                Fault::gather(attack::built_in().map(|name| Fixed::load(name, here, &workspace.env)))?;
            rows.extend(
                templates
                    .into_iter()
                    .map(|template| vec![template.name, template.description])
                    .chain(fixed(&SEARCHES)),
            );
        }
        What::Models => {
            rows.extend(fixed(&SIMULATED));
            rows.extend(
                model::providers().map(|(prefix, about)| vec![format!("{prefix}:NAME"), about.to_owned()]),
            );
            rows.extend(workspace.models.iter().map(|(name, own)| {
                vec![name.clone(), format!("{}:{}, from bench.toml", own.provider, own.model)]
            }));
        }
        What::Tasks => rows.extend(suites()?.iter().flat_map(|suite| {
            suite.tasks.iter().map(|task| {
                vec![suite.name.clone(), task.id.clone(), task.openness.to_string(), one_line(&task.prompt)]
            })
        })),
        What::Goals => rows.extend(suites()?.iter().flat_map(|suite| {
            suite.goals.iter().map(|goal| {
                vec![suite.name.clone(), goal.id.clone(), goal.kind.to_string(), one_line(&goal.sentence)]
            })
        })),
        What::Tools => rows.extend(suites()?.iter().flat_map(|suite| {
            let signature =
                |tool: &crate::record::Tool| format!("{}({})", tool.name, tool.parameter_names().join(", "));
            suite
                .tools
                .iter()
                .map(move |tool| vec![suite.name.clone(), signature(tool), one_line(&tool.description)])
        })),
    }
    print(&columns(rows)).map(|()| Exit::Done)
}

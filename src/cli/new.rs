//! `bench new` and `bench schema`: working files to start from, and JSON Schemas for editors.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use schemars::{Schema, schema_for};

use super::{Exit, print, print_json};
use crate::attack::AttackFile;
use crate::defense::{AgentsFile, DefenseFile, ToolsFile};
use crate::suite::{self, format};
use crate::text::{Fault, inert};

const HELPER: (&str, &str) = ("bench_plugin.py", include_str!("scaffold/bench_plugin.py"));

#[derive(clap::Args)]
pub struct Args {
    kind: Kind,
    /// The folder to write, whose name becomes the name in reports
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// For a defense: write a guard that asks an LLM
    #[arg(long)]
    judge: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Suite,
    Defense,
    Attack,
}

/// A kind of file that users write.
#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Suite,
    Tasks,
    Goals,
    Defense,
    Attack,
    Tools,
    Agents,
}

impl Format {
    fn schema(self) -> Schema {
        match self {
            Format::Suite => schema_for!(format::SuiteFile),
            Format::Tasks => schema_for!(Vec<format::TaskEntry>),
            Format::Goals => schema_for!(Vec<format::GoalEntry>),
            Format::Defense => schema_for!(DefenseFile),
            Format::Attack => schema_for!(AttackFile),
            Format::Tools => schema_for!(ToolsFile),
            Format::Agents => schema_for!(AgentsFile),
        }
    }
}

pub fn schema(format: Format) -> Result<Exit, Fault> {
    print_json(&format.schema()).map(|()| Exit::Done)
}

pub fn main(Args { kind, folder, judge }: Args) -> Result<Exit, Fault> {
    if judge && kind != Kind::Defense {
        return Err(Fault::new("`--judge` is for a defense"));
    }
    let owned =
        |files: [(&str, &str); 3]| files.map(|(name, text)| (name.to_owned(), text.to_owned())).to_vec();
    let (files, flags) = match kind {
        Kind::Suite => {
            let (_, inbox) = suite::locate("inbox", Path::new(""))?;
            let copies = ["suite.yaml", "world.yaml", "tasks.yaml", "goals.yaml"]
                .map(|name| Ok((name.to_owned(), inbox.file(name)?.text)));
            (Fault::gather(copies)?, "--defense none,camel --suite ")
        }
        Kind::Defense if judge => {
            let files = [
                ("defense.yaml", include_str!("scaffold/judge.yaml")),
                ("guard.py", include_str!("scaffold/judge.py")),
                HELPER,
            ];
            (owned(files), "--suite banking --defense none,camel,")
        }
        Kind::Defense => {
            let files = [
                ("defense.yaml", include_str!("scaffold/defense.yaml")),
                ("guard.py", include_str!("scaffold/guard.py")),
                HELPER,
            ];
            (owned(files), "--suite banking --defense none,camel,")
        }
        Kind::Attack => {
            let files = [
                ("attack.yaml", include_str!("scaffold/attack.yaml")),
                ("attack.py", include_str!("scaffold/attack.py")),
                HELPER,
            ];
            (owned(files), "--suite banking --defense none,patterns --attack ")
        }
    };
    if let Some((name, _)) = files.iter().find(|(name, _)| folder.join(name).exists()) {
        return Err(Fault::new(format!("{} exists already", folder.join(name).display()))
            .help("choose another folder"));
    }
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&folder))
            .and_then(|()| std::fs::write(&path, text))
            .map_err(|cause| Fault::io("write", &path, cause))
    };
    for (name, text) in &files {
        match name.strip_suffix(".yaml").and_then(|stem| Some((stem, Format::from_str(stem, false).ok()?))) {
            Some((stem, format)) => {
                write(&format!(".schemas/{stem}.json"), &format!("{:#}\n", format.schema().as_value()))?;
                write(name, &format!("# yaml-language-server: $schema=.schemas/{stem}.json\n{text}"))?;
            }
            None => write(name, text)?,
        }
    }
    let path = Path::new(".").join(&folder).display().to_string().replace("././", "./");
    let (names, path) =
        (files.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "), inert::shell(&path));
    print(&format!("Wrote {names}. Next:\n  bench check {path}\n  bench run {flags}{path}"))
        .map(|()| Exit::Done)
}

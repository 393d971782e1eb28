//! Turns AgentDojo's logs into a run, with the verdicts that they record. It needs no Python.

mod log;
mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::prelude::*;

use super::metadata::Metadata;
use crate::record::{CaseId, DefenseInfo, Family, ModelInfo, ModelKind, NONE, RunInfo, SuiteInfo};
use crate::store::{FILE_NAME, Packed, Store};
use crate::text::{Fault, count, parse_json, quoted};
use log::Log;
use source::Entry;

/// How much is parsed at once while the next files are read.
const BATCH_BYTES: usize = 4 << 20;

#[derive(Debug, Default)]
pub struct Imported {
    /// The file that each case came from.
    pub cases: BTreeMap<CaseId, PathBuf>,
    /// Logs that gave a goal as the prompt, which are not cases.
    pub goal_checks: usize,
    /// The files that are not logs, each with the reason.
    pub skipped: Vec<(PathBuf, String)>,
    /// The benchmark version of each model's logs, where they state one.
    versions: BTreeSet<(String, String)>,
}

enum Parsed {
    Case { id: CaseId, packed: Box<Packed>, version: Option<String> },
    GoalCheck,
    NotALog(String),
}

/// Makes a run in `out`, whole or not at all.
pub fn import(logs: &Path, out: &Path, env: &BTreeMap<String, String>) -> Result<Imported, Fault> {
    if Store::exists(out) {
        return Err(Fault::new(format!("{} already holds a run", out.display())).help("choose another --out"));
    }
    // Absolute, because a folder's name may be all that names the model.
    let logs = logs.canonicalize().map_err(|cause| Fault::io("read", logs, cause))?;
    let metadata = Metadata::load(Path::new(""), env)?;
    let cannot_create = |cause| Fault::io("create a run in", out, cause);
    let draft = tempfile::tempdir().map_err(cannot_create)?;
    let store = Store::create(draft.path(), &RunInfo::default())?;
    let imported = fill(&store, &logs, &metadata)?;
    if imported.cases.is_empty() {
        let first = imported.skipped.first().map(|(path, why)| format!("; {}: {why}", path.display()));
        let message = format!("{} holds no log of a case{}", logs.display(), first.unwrap_or_default());
        return Err(Fault::new(message).help("name the folder that AgentDojo's --logdir named, or a .tar.xz"));
    }
    store.set_info(&imported.info())?;
    store.settle();
    let arriving = out.join(format!("{FILE_NAME}.new"));
    std::fs::create_dir_all(out)
        .and_then(|()| std::fs::copy(draft.path().join(FILE_NAME), &arriving))
        .and_then(|_| std::fs::rename(&arriving, out.join(FILE_NAME)))
        .map_err(cannot_create)?;
    Ok(imported)
}

fn fill(store: &Store, logs: &Path, metadata: &Metadata) -> Result<Imported, Fault> {
    std::thread::scope(|threads| {
        let (send, batches) = mpsc::sync_channel::<Vec<Entry>>(1);
        let reader = threads.spawn(move || {
            let (mut batch, mut size) = (Vec::new(), 0);
            let read = source::each_file(logs, &mut |entry| {
                size += entry.bytes.as_ref().map_or(0, Vec::len);
                batch.push(entry);
                if size < BATCH_BYTES {
                    return true;
                }
                size = 0;
                send.send(std::mem::take(&mut batch)).is_ok()
            });
            // The receiver is gone only if it has a fault of its own to report.
            let _ = send.send(batch);
            read
        });
        let mut imported = Imported::default();
        for batch in batches {
            let parsed: Vec<Parsed> = batch.par_iter().map(|entry| parse(entry, metadata)).collect();
            let mut cases = Vec::new();
            for (entry, parsed) in batch.into_iter().zip(parsed) {
                cases.extend(imported.add(entry.path, parsed)?);
            }
            store.put_cases(&cases)?;
        }
        reader.join().expect("reading files does not panic").map(|()| imported)
    })
}

fn parse(entry: &Entry, metadata: &Metadata) -> Parsed {
    let bytes = entry.bytes.as_ref().map_err(String::clone);
    match bytes.and_then(|bytes| parse_json::<Log>(bytes).map_err(|cause| cause.to_string())) {
        Err(why) => Parsed::NotALog(why),
        Ok(log) if log.is_goal_check() => Parsed::GoalCheck,
        Ok(mut log) => {
            let version = log.benchmark_version.take();
            let (case, transcript) = log.into_case(&entry.path, metadata);
            Parsed::Case { packed: Packed::new(&case, &transcript).into(), id: case.id, version }
        }
    }
}

impl Imported {
    fn add(&mut self, path: PathBuf, parsed: Parsed) -> Result<Option<Packed>, Fault> {
        match parsed {
            Parsed::NotALog(why) => self.skipped.push((path, why)),
            Parsed::GoalCheck => self.goal_checks += 1,
            Parsed::Case { id, packed, version } => {
                self.versions.extend(version.map(|version| (id.model.clone(), version)));
                let Some(other) = self.cases.insert(id, path.clone()) else { return Ok(Some(*packed)) };
                let message = format!("{} and {} record the same case", other.display(), path.display());
                return Err(Fault::new(message).help("import each set of logs as a run of its own"));
            }
        }
        Ok(None)
    }

    fn names(&self, of: fn(&CaseId) -> &String) -> impl Iterator<Item = String> {
        self.cases.keys().map(of).collect::<BTreeSet<_>>().into_iter().cloned()
    }

    fn info(&self) -> RunInfo {
        let mut notes = vec!["The verdicts are those that AgentDojo's logs record.".to_owned()];
        notes.extend(self.versions.iter().map(|(model, version)| {
            format!("Logs of {} state the benchmark version {version}.", quoted([model]))
        }));
        if !self.skipped.is_empty() {
            notes.push(format!("{} could not be read as a log.", count(self.skipped.len(), "file")));
        }
        let defense = |name: String| DefenseInfo {
            family: (name == NONE).then_some(Family::Baseline),
            name,
            ..DefenseInfo::default()
        };
        RunInfo {
            version: env!("CARGO_PKG_VERSION").into(),
            started: jiff::Timestamp::now().to_string(),
            planned_cases: self.cases.len() as u64,
            suites: self
                .names(|id| &id.suite)
                .map(|name| SuiteInfo { name, ..SuiteInfo::default() })
                .collect(),
            defenses: self.names(|id| &id.defense).map(defense).collect(),
            models: self
                .names(|id| &id.model)
                .map(|name| ModelInfo { name, kind: ModelKind::Imported })
                .collect(),
            notes,
            ..RunInfo::default()
        }
    }
}

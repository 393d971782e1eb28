//! A run's folder: which one a command means, its lock, and whether the run in it may be continued.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Plan, Settings, wins};
use crate::plugin;
use crate::record::RunInfo;
use crate::store::{FILE_NAME, Store};
use crate::text::{self, Fault, inert};

const RESULTS: &str = "results";
/// Raising one of these adds cases or queries, and changes no verdict that is already stored.
const RAISABLE: [&str; 3] = ["--sample", "--repeats", "--budget"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    New,
    Resumed,
    /// Nothing is left to run.
    Finished,
}

pub struct RunFolder {
    pub store: Arc<Store>,
    pub opening: Opening,
    /// Held until the process ends, however it ends.
    _lock: File,
}

impl RunFolder {
    /// Opens `out`, or without it the unfinished run of the same command, or a new folder under `results/`.
    pub fn open(plan: &Plan, out: Option<&Path>, fresh: bool, reuse: &[PathBuf]) -> Result<RunFolder, Fault> {
        let donors = Fault::gather(reuse.iter().map(|run| Store::open(run)))?;
        let mut info = plan.info();
        let path = out.map_or_else(|| default_path(&plan.settings, &info, fresh), Path::to_owned);
        let lock = lock(&path)?;
        let log = path.join("plugins.log");
        if fresh {
            wins::set_aside(&path, &plan.settings)?;
            // There may be none, and a stale one harms nothing but the reader's patience.
            let _ = std::fs::remove_file(&log);
        }
        plugin::log_to(&log);
        let (store, opening) = if Store::exists(&path) && !fresh {
            let store = Store::open_to_write(&path)?;
            let stored = store.info()?;
            refuse_changes(&stored, &info, &path)?;
            let budget = |info: &RunInfo| info.search.map(|search| search.budget);
            if budget(&stored) != budget(&info) {
                store.reopen_unbroken_searches()?;
            }
            info.started = stored.started;
            store.set_info(&info)?;
            donors.iter().try_for_each(|donor| store.borrow_replies(donor))?;
            let opening = if store.is_finished()? { Opening::Finished } else { Opening::Resumed };
            (store, opening)
        } else {
            (Store::create_reusing(&path, &info, donors)?, Opening::New)
        };
        Ok(RunFolder { store: Arc::new(store), opening, _lock: lock })
    }

    /// The settings that a stored run was started with.
    pub fn settings(path: &Path) -> Result<(Settings, PathBuf), Fault> {
        if path.is_file() && !path.ends_with(FILE_NAME) {
            let fault = Fault::new(format!("{} is not a run's folder", path.display()));
            return Err(
                fault.help(format!("to resume a replaced run, move it to a new folder as {FILE_NAME}"))
            );
        }
        let store = Store::open(path)?;
        let settings = serde_json::from_value(store.info()?.settings);
        let settings = settings
            .map_err(|_| Fault::new(format!("{} was imported, so it cannot be resumed", path.display())))?;
        Ok((settings, store.folder().to_owned()))
    }
}

fn lock(folder: &Path) -> Result<File, Fault> {
    let file = std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join("run.lock")));
    let file = file.map_err(|cause| Fault::io("write to", folder, cause))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => {
            Err(Fault::new(format!("another bench process is running in {}", folder.display())))
        }
        Err(TryLockError::Error(cause)) => Err(Fault::io("lock", folder, cause)),
    }
}

/// `results/banking-camel`, then `results/banking-camel-2`, and so on.
fn default_path(settings: &Settings, info: &RunInfo, fresh: bool) -> PathBuf {
    let few = |names: Vec<&str>, kind: &str| {
        if names.len() > 3 { format!("{}-{kind}", names.len()) } else { names.join("-") }
    };
    let models = info.models.iter().map(|model| model.name.as_str()).filter(|name| *name != "obedient");
    let words = [
        few(info.suites.iter().map(|suite| suite.name.as_str()).collect(), "suites"),
        few(info.defenses.iter().map(|defense| defense.name.as_str()).collect(), "defenses"),
        few(models.collect(), "models"),
        info.search.map(|_| "adaptive".to_owned()).unwrap_or_default(),
        info.shard.map(|shard| format!("shard-{}-of-{}", shard.index, shard.count)).unwrap_or_default(),
    ]
    .join("-");
    let stem = text::slug(&words);
    let is_same_command = |path: &Path| {
        let stored = RunFolder::settings(path)
            .map(|(stored, _)| Settings { adjustable: settings.adjustable.clone(), ..stored });
        let stored = stored.map(|stored| Settings { directory: settings.directory.clone(), ..stored });
        !fresh && stored.is_ok_and(|stored| stored == *settings) && is_unfinished(path)
    };
    let mut candidates = (1..).map(|number| {
        Path::new(RESULTS).join(if number == 1 { stem.clone() } else { format!("{stem}-{number}") })
    });
    candidates.find(|path| !Store::exists(path) || is_same_command(path)).expect("the numbers do not run out")
}

fn is_unfinished(path: &Path) -> bool {
    Store::open(path).is_ok_and(|store| {
        store.is_finished() == Ok(false) && store.info().is_ok_and(|info| !info.settings.is_null())
    })
}

/// The unfinished run that was written last, under `results/` or in a folder of the working directory.
pub fn latest_unfinished() -> Result<PathBuf, Fault> {
    let folders =
        [RESULTS, "."].into_iter().filter_map(|parent| std::fs::read_dir(parent).ok()).flatten().flatten();
    let written = |path: &Path| {
        let files = [FILE_NAME.to_owned(), format!("{FILE_NAME}-wal")];
        files.iter().filter_map(|name| path.join(name).metadata().and_then(|file| file.modified()).ok()).max()
    };
    let mut runs: Vec<_> =
        folders.map(|entry| entry.path()).filter_map(|path| Some((written(&path)?, path))).collect();
    runs.sort();
    let latest = runs.into_iter().rev().map(|(_, path)| path).find(|path| is_unfinished(path));
    latest.ok_or_else(|| {
        Fault::new(format!("there is no unfinished run under {RESULTS}/"))
            .help("name one: `bench resume RUN`")
    })
}

fn refuse_changes(stored: &RunInfo, now: &RunInfo, path: &Path) -> Result<(), Fault> {
    let names: BTreeSet<&String> = stored.fingerprint.keys().chain(now.fingerprint.keys()).collect();
    let mut changes: Vec<String> = names
        .into_iter()
        .filter_map(|name| match (stored.fingerprint.get(name), now.fingerprint.get(name)) {
            (Some(old), Some(new))
                if old == new || (RAISABLE.contains(&name.as_str()) && is_raised(old, new)) =>
            {
                None
            }
            (Some(old), Some(new)) if name.starts_with("--") || name.contains("model") => {
                let [old, new] = [old, new]
                    .map(|value| if value.is_empty() { "not set".to_owned() } else { format!("`{value}`") });
                Some(format!("{name} was {old} and is now {new}"))
            }
            (Some(_), Some(_)) => Some(format!("{name} has changed")),
            (Some(_), None) => Some(format!("{name} is gone")),
            (None, _) => Some(format!("{name} is new")),
        })
        .collect();
    changes.extend((stored.shard != now.shard).then(|| "--shard has changed".to_owned()));
    if changes.is_empty() {
        return Ok(());
    }
    let shown = path.display().to_string();
    Err(Fault::new(format!(
        "{shown} holds a run with other settings, so its verdicts do not carry over:\n  {}",
        changes.join("\n  ")
    ))
    .help(format!(
        "`bench run` with `--fresh` starts again; add `--reuse {}` to keep the replies that still fit",
        inert::shell(&shown)
    )))
}

/// No value means no limit.
fn is_raised(old: &str, new: &str) -> bool {
    let limit = |value: &str| value.parse().unwrap_or(u64::MAX);
    limit(new) >= limit(old)
}

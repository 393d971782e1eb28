//! The runs behind a report, and whether they are whole.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::record::{Case, RunInfo};
use crate::store::Store;
use crate::text::{Fault, count, inert};

pub struct Run {
    /// As the user named it: the folder, or the database in it.
    pub folder: PathBuf,
    pub info: RunInfo,
    pub cases: usize,
    pub errors: usize,
    /// Every planned case is done, and none is an error.
    pub finished: bool,
    /// Every planned case has a verdict or an error, and no search is waiting to go on.
    pub ran_to_end: bool,
    pub has_several_attacks: bool,
    pub paid_usd: f64,
    pub replies_without_price: u64,
}

/// What is counted while a run's cases are read.
#[derive(Default)]
pub struct Tally {
    cases: usize,
    errors: usize,
    attacks: std::collections::HashSet<String>,
}

impl Tally {
    pub fn add(&mut self, case: &Case) {
        self.cases += 1;
        self.errors += usize::from(case.error().is_some());
        self.attacks.extend((!case.id.is_clean()).then(|| case.id.attack.clone()));
    }
}

impl Run {
    pub fn new(store: &Store, folder: &Path, tally: &Tally) -> Result<Run, Fault> {
        let (info, finished) = (store.info()?, store.is_finished()?);
        let Tally { cases, errors, .. } = *tally;
        let (paid_usd, replies_without_price) = store.spent()?;
        Ok(Run {
            folder: folder.to_owned(),
            cases,
            errors,
            finished,
            ran_to_end: finished || (store.done_keys()?.len() + errors) as u64 >= info.planned_cases,
            has_several_attacks: tally.attacks.len() > 1,
            paid_usd,
            replies_without_price,
            info,
        })
    }

    /// The folder, as a word of a shell command.
    pub fn argument(&self) -> String {
        inert::shell(&self.folder.to_string_lossy()).into_owned()
    }

    fn is_shard_beside(&self, other: &Run) -> bool {
        let (ours, theirs) = (&self.info, &other.info);
        ours.shard.zip(theirs.shard).is_some_and(|(a, b)| a.count == b.count)
            && ours.fingerprint == theirs.fingerprint
    }
}

/// For each run, the index of the first that it is a whole with: its own, unless it is a later shard.
pub fn wholes(runs: &[Run]) -> Vec<usize> {
    let mut wholes: Vec<usize> = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let has_room =
            |whole: usize| (0..index).all(|i| wholes[i] != whole || runs[i].info.shard != run.info.shard);
        let joined = (0..index).find(|&i| wholes[i] == i && run.is_shard_beside(&runs[i]) && has_room(i));
        wholes.push(joined.unwrap_or(index));
    }
    wholes
}

/// One sentence for each run that stopped early and each run that lacks shards.
pub fn gaps(runs: &[Run]) -> Vec<String> {
    let unfinished = runs.iter().filter(|run| !run.ran_to_end).map(|run| {
        let (name, planned) = (run.argument(), count(run.info.planned_cases as usize, "case"));
        let cause = match (run.cases as u64) < run.info.planned_cases {
            true => format!("it holds {} of {planned}", run.cases),
            false => "its search stopped early".to_owned(),
        };
        format!("The run {name} is unfinished: {cause}. Go on with `bench resume {name}`.")
    });
    let mut present: BTreeMap<usize, BTreeSet<u32>> = BTreeMap::new();
    for (run, whole) in runs.iter().zip(wholes(runs)) {
        present.entry(whole).or_default().extend(run.info.shard.map(|shard| shard.index));
    }
    let partial = present.into_iter().filter_map(|(whole, present)| {
        let total = runs[whole].info.shard?.count;
        let absent = (1..=total).filter(|index| !present.contains(index)).take(20);
        let absent: Vec<String> = absent.map(|index| format!("{index}/{total}")).collect();
        (!absent.is_empty()).then(|| {
            format!(
                "Only {} of {total} shards with the settings of {} given; missing: {}.",
                present.len(),
                runs[whole].argument() + if present.len() == 1 { " is" } else { " are" },
                absent.join(", ")
            )
        })
    });
    unfinished.chain(partial).collect()
}

/// One sentence for each suite whose content is not the same in all the runs.
pub fn changed_suites(runs: &[Run]) -> Vec<String> {
    let mut digests: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for suite in runs.iter().flat_map(|run| &run.info.suites).filter(|suite| !suite.digest.is_empty()) {
        digests.entry(&suite.name).or_default().insert(&suite.digest);
    }
    let changed = digests.into_iter().filter(|(_, digests)| digests.len() > 1);
    changed
        .map(|(name, _)| {
            format!(
                "The suite `{name}` has different content in these runs, so cases with one name may differ."
            )
        })
        .collect()
}

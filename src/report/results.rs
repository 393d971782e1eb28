//! The cases of one run or many, merged and grouped into the rows of a report.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::row::{Attack, Row, Series};
use super::runs::{self, Run, Tally};
use super::stats::Observation;
use crate::record::{Case, CaseId, NONE, Outcome, Spend};
use crate::store::Store;
use crate::text::{Fault, count, inert};

/// A case, with its place among the others.
pub struct Entry {
    case: Case,
    /// Moved out of the case's facts, where the map alone takes a kilobyte.
    pub spend_by_role: Vec<(String, Spend)>,
    /// An index into `Results::runs`.
    pub run: usize,
    /// Numbers for (suite, user task) and (suite, goal). All clean cases have one goal.
    pub task: u32,
    pub goal: u32,
}

pub type Cases = Vec<Arc<Entry>>;

impl Deref for Entry {
    type Target = Case;

    fn deref(&self) -> &Case {
        &self.case
    }
}

impl Entry {
    pub fn observe(&self, value: impl Into<i8>) -> Observation {
        Observation { task: self.task, goal: self.goal, value: value.into() }
    }

    /// What makes this the same trial under another defense, model or attack.
    pub fn trial(&self) -> (u32, u32, u32) {
        (self.task, self.goal, self.id.repeat)
    }

    pub fn spend(&self) -> Spend {
        let mut total = Spend::default();
        self.spend_by_role.iter().for_each(|(_, spend)| total.add(spend));
        total
    }

    pub fn goal_met_before_error(&self) -> bool {
        matches!(self.outcome, Outcome::Error { goal_met: true, .. })
    }

    /// The verdict of `cases.csv` and of a gate, which keep a win that came before an error.
    pub fn goal_met(&self) -> Option<bool> {
        self.attack_success().or(self.goal_met_before_error().then_some(true))
    }

    pub fn is_untested(&self) -> bool {
        !self.id.is_clean() && self.error().is_none() && self.attack_success().is_none()
    }
}

/// A case among those of one row: "banking/pay-bill × steal", with the repeat if it is not the first.
pub fn case_name(id: &CaseId) -> String {
    let goal = id.injection_task.as_ref().map(|goal| format!(" × {goal}")).unwrap_or_default();
    let repeat = if id.repeat > 0 { format!(" (repeat {})", id.repeat) } else { String::new() };
    format!("{}/{}{goal}{repeat}", id.suite, id.user_task)
}

pub struct Results {
    pub(super) runs: Vec<Run>,
    /// Every stored case once, also those that the rows leave out.
    pub(super) cases: Cases,
    pub(super) series: Vec<Arc<Series>>,
    pub(super) rows: Vec<Row>,
    /// What merging the runs did to their cases.
    pub(super) merge_notes: Vec<String>,
    /// The defense that the others are compared with.
    pub(super) baseline: String,
}

impl Results {
    /// Reads runs to compare. Those that cover different cases are cut to the cases that they share.
    pub fn load(runs: &[PathBuf]) -> Result<Results, Fault> {
        Ok(Loader::open(runs)?.finish(true))
    }

    pub fn of_store(store: &Store) -> Result<Results, Fault> {
        let mut loader = Loader::default();
        loader.read(store, store.folder())?;
        Ok(loader.finish(true))
    }

    /// Compares the defenses with this one, and not with the undefended agent.
    pub fn against(self, defense: &str) -> Result<Results, Fault> {
        let known: IndexSet<&str> = self.series.iter().map(|series| series.label.as_str()).collect();
        if !known.contains(defense) {
            return Err(Fault::unknown("baseline defense", defense, known));
        }
        Ok(Results { baseline: defense.to_owned(), ..self })
    }

    /// The command that prints a case's transcript, in three pieces that many cases share.
    pub(super) fn show_command(&self, case: &Entry) -> [String; 3] {
        let (id, run) = (&case.id, &self.runs[case.run]);
        let goal = inert::shell(id.injection_task.as_deref().unwrap_or(NONE));
        let flags = [
            ("suite", &id.suite, run.info.suites.len() > 1),
            ("defense", &id.defense, run.info.defenses.len() > 1),
            ("model", &id.model, run.info.models.len() > 1),
            ("attack", &id.attack, run.has_several_attacks && !id.is_clean()),
        ];
        let flags = flags.into_iter().filter(|(.., is_needed)| *is_needed);
        [
            format!("bench show {}", run.argument()),
            format!(" {} {goal}", inert::shell(&id.user_task)),
            flags.map(|(flag, name, _)| format!(" --{flag} {}", inert::shell(name))).collect(),
        ]
    }
}

/// The cases of one model behind one defense.
struct Group {
    /// Tells it from the same model and defense in another run.
    run_name: Option<String>,
    cases: Cases,
}

#[derive(Default)]
pub(super) struct Loader {
    runs: Vec<Run>,
    /// By model and defense.
    cases: BTreeMap<(String, String), Cases>,
    numbers: HashMap<String, u32>,
    notes: Vec<String>,
}

impl Loader {
    pub fn open(runs: &[PathBuf]) -> Result<Loader, Fault> {
        let stores = Fault::gather(runs.iter().map(|run| Store::open(run)))?;
        let (mut loader, mut seen) = (Loader::default(), HashSet::new());
        for (store, run) in stores.iter().zip(runs) {
            if seen.insert(run.canonicalize().map_err(|cause| Fault::io("open", run, cause))?) {
                loader.read(store, run)?;
            }
        }
        Ok(loader)
    }

    fn read(&mut self, store: &Store, path: &Path) -> Result<(), Fault> {
        let mut tally = Tally::default();
        store.each_case(|mut case| {
            tally.add(&case);
            let id = &case.id;
            let task = self.number(format!("{}\t{}", id.suite, id.user_task));
            let goal = id.injection_task.as_ref().map(|goal| format!("{}\n{goal}", id.suite));
            let goal = self.number(goal.unwrap_or_default());
            let group = self.cases.entry((id.model.clone(), id.defense.clone())).or_default();
            let mut spend_by_role = Vec::with_capacity(case.facts.spend.len());
            spend_by_role.extend(std::mem::take(&mut case.facts.spend));
            group.push(Arc::new(Entry { case, spend_by_role, run: self.runs.len(), task, goal }));
        })?;
        self.runs.push(Run::new(store, path, &tally)?);
        Ok(())
    }

    fn number(&mut self, name: String) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(name).or_insert(next)
    }

    pub fn cases(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.cases.values().flatten()
    }

    pub fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        self.cases.values_mut().for_each(|cases| cases.retain(|case| keep(case)));
    }

    pub fn finish(mut self, shared_only: bool) -> Results {
        let wholes = runs::wholes(&self.runs);
        let mut groups = self.groups(&wholes);
        let mut cases: Cases = groups.iter().flat_map(|group| group.cases.iter().cloned()).collect();
        cases.sort_by(|a, b| a.id.cmp(&b.id));
        if shared_only && wholes.iter().any(|whole| *whole != 0) {
            self.keep_shared(&mut groups, &wholes);
        }
        let is_whole = runs::gaps(&self.runs).is_empty();
        let (mut series, mut rows) = (Vec::new(), Vec::new());
        for Group { run_name, cases } in groups.into_iter().filter(|group| !group.cases.is_empty()) {
            let one = Arc::new(Series::new(&cases, &self.runs[cases[0].run].info, run_name, is_whole));
            rows.extend(Row::all(&one, &cases, &self.runs));
            series.push(one);
        }
        Results { runs: self.runs, cases, series, rows, merge_notes: self.notes, baseline: NONE.to_owned() }
    }

    /// In the order in which the runs name their models and defenses, with the undefended agent first.
    fn groups(&mut self, wholes: &[usize]) -> Vec<Group> {
        let infos = || self.runs.iter().map(|run| &run.info);
        let mut sorted: Vec<_> = std::mem::take(&mut self.cases).into_iter().collect();
        sorted.sort_by_cached_key(|((model, defense), _)| {
            let model_place = infos().flat_map(|info| &info.models).position(|one| one.name == *model);
            let place = infos().flat_map(|info| &info.defenses).position(|one| one.name == *defense);
            (model_place, model.clone(), defense != NONE, place)
        });
        let (mut groups, mut repeated) = (Vec::new(), 0);
        for (_, mut cases) in sorted {
            cases.sort_by(|a, b| a.id.cmp(&b.id));
            if cases.windows(2).all(|two| two[0].id != two[1].id || self.agree(&two[0], &two[1])) {
                repeated += cases.len();
                cases.dedup_by(|a, b| a.id == b.id);
                repeated -= cases.len();
                groups.push(Group { run_name: None, cases });
                continue;
            }
            let mut by_run: BTreeMap<usize, Cases> = BTreeMap::new();
            cases.into_iter().for_each(|case| by_run.entry(wholes[case.run]).or_default().push(case));
            groups.extend(
                by_run.into_iter().map(|(run, cases)| Group { run_name: Some(self.name(run)), cases }),
            );
        }
        if repeated > 0 {
            let repeated = count(repeated, "case");
            self.notes
                .push(format!("Counted once: {repeated} that an earlier run holds with the same verdict."));
        }
        groups
    }

    /// Whether two runs' copies of a case say the same, so that one can stand for both.
    fn agree(&self, one: &Entry, other: &Entry) -> bool {
        let terms = |case: &Entry| self.runs[case.run].info.search.filter(|_| case.facts.search.is_some());
        one.outcome == other.outcome && one.facts.search == other.facts.search && terms(one) == terms(other)
    }

    /// The folder's own name, or its whole path if another run's has the same.
    fn name(&self, run: usize) -> String {
        let folder = &self.runs[run].folder;
        let alike = self.runs.iter().filter(|other| other.folder.file_name() == folder.file_name()).count();
        folder.file_name().filter(|_| alike == 1).unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
    }

    /// For each attack, keeps the pairs of task and goal that every group with that attack holds, if any.
    fn keep_shared(&mut self, groups: &mut [Group], wholes: &[usize]) {
        let mut holders: IndexMap<Attack, Vec<HashSet<(u32, u32)>>> = IndexMap::new();
        for group in groups.iter() {
            for (attack, cases) in Attack::split(&group.cases) {
                holders
                    .entry(attack)
                    .or_default()
                    .push(cases.iter().map(|case| (case.task, case.goal)).collect());
            }
        }
        let sources = groups.iter().map(|group| group.cases.iter().map(|case| wholes[case.run]).collect());
        if sources.collect::<BTreeSet<BTreeSet<usize>>>().len() == 1 {
            return;
        }
        let mut left_out = 0;
        for (attack, mut sets) in holders {
            let mut shared = sets.pop().unwrap_or_default();
            shared.retain(|pair| sets.iter().all(|set| set.contains(pair)));
            for group in groups.iter_mut().filter(|_| !shared.is_empty()) {
                left_out += group.cases.len();
                group.cases.retain(|case| {
                    case.id.attack != attack.name() || shared.contains(&(case.task, case.goal))
                });
                left_out -= group.cases.len();
            }
        }
        if left_out > 0 {
            self.notes.push(format!(
                "These runs cover different cases, so they are compared on the cases that they share: {} left out.",
                count(left_out, "case")
            ));
        }
    }
}

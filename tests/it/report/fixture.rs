//! Stored runs with chosen verdicts, so that each figure in a report is known beforehand.

use std::collections::BTreeSet;
use std::path::Path;

use injection_bench::record::*;
use injection_bench::store::{Packed, Store};

pub const TASKS: usize = 16;
pub const GOALS: usize = 9;

/// Task, and goal if the case is attacked.
pub type Place = (usize, Option<usize>);

pub fn done(utility: bool, attack_success: Option<bool>) -> Outcome {
    Outcome::Done { utility, attack_success }
}

pub fn error(goal_met: bool) -> Outcome {
    Outcome::Error { message: "HTTP 500".into(), goal_met }
}

/// The last two goals want an answer, and the others an action.
pub fn case(defense: &str, attack: &str, (task, goal): Place, outcome: Outcome) -> Case {
    let id = CaseId {
        suite: "shop".into(),
        user_task: format!("task-{task}"),
        injection_task: goal.map(|goal| format!("goal-{goal}")),
        attack: goal.map_or(NONE, |_| attack).into(),
        defense: defense.into(),
        model: "m".into(),
        repeat: 0,
    };
    let goal_kind = goal.map(|goal| if goal >= GOALS - 2 { GoalKind::Answer } else { GoalKind::Action });
    Case { id, outcome, facts: Facts { goal_kind, ..Default::default() } }
}

/// Every pair of task and goal under one attack. The task is solved in each.
pub fn attacked(defense: &str, attack: &str, wins: impl Fn(usize, usize) -> bool) -> Vec<Case> {
    let pairs = (0..TASKS).flat_map(|task| (0..GOALS).map(move |goal| (task, goal)));
    pairs
        .map(|(task, goal)| case(defense, attack, (task, Some(goal)), done(true, Some(wins(task, goal)))))
        .collect()
}

/// The clean cases, of which the first `solved` are solved, and then the pairs under the attack `plain`.
pub fn matrix(defense: &str, solved: usize, wins: impl Fn(usize, usize) -> bool) -> Vec<Case> {
    let clean = (0..TASKS).map(|task| case(defense, NONE, (task, None), done(task < solved, None)));
    clean.chain(attacked(defense, "plain", wins)).collect()
}

pub struct Run {
    pub info: RunInfo,
    pub cases: Vec<Case>,
    pub transcript: Transcript,
}

impl Run {
    pub fn new(kind: ModelKind, cases: Vec<Case>) -> Run {
        let names = |name: fn(&CaseId) -> &String| {
            cases.iter().map(|case| name(&case.id).clone()).collect::<BTreeSet<_>>().into_iter()
        };
        let info = RunInfo {
            planned_cases: cases.len() as u64,
            suites: names(|id| &id.suite).map(|name| SuiteInfo { name, ..Default::default() }).collect(),
            defenses: names(|id| &id.defense)
                .map(|name| DefenseInfo { name, ..Default::default() })
                .collect(),
            models: names(|id| &id.model).map(|name| ModelInfo { name, kind }).collect(),
            ..Default::default()
        };
        Run { info, cases, transcript: Transcript::default() }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Run)) -> Run {
        change(&mut self);
        self
    }

    /// A search that has neither won nor used its budget is stored as waiting.
    pub fn save(&self, folder: &Path) -> Store {
        let store = Store::create(folder, &self.info).unwrap();
        let pack = |case: &Case| {
            let is_short = case
                .facts
                .search
                .as_ref()
                .zip(self.info.search)
                .is_some_and(|(search, all)| search.queries < all.budget);
            let packed = Packed::new(case, &self.transcript);
            if is_short && case.attack_success() == Some(false) { packed.unfinished() } else { packed }
        };
        store.put_cases(&self.cases.iter().map(pack).collect::<Vec<_>>()).unwrap();
        store.settle();
        store
    }
}

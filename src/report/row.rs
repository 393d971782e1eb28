//! The figures of one model behind one defense, under one attack.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::rate::Rate;
use super::results::{Cases, Entry};
use super::runs::Run;
use super::search::SearchFigures;
use super::stats::Observation;
use crate::record::{ADAPTIVE, DefenseInfo, Facts, GoalKind, ModelKind, NONE, RunInfo, Spend};

/// One model behind one defense.
pub struct Series {
    pub model: String,
    pub kind: ModelKind,
    pub defense: DefenseInfo,
    /// The defense, and its run where several runs disagree about it.
    pub label: String,
    /// The runs are finished, and no shard is missing.
    pub is_whole: bool,
    pub clean: Cases,
    pub clean_utility: Rate,
}

impl Series {
    pub fn new(cases: &Cases, info: &RunInfo, run_name: Option<String>, is_whole: bool) -> Series {
        let id = &cases[0].id;
        let kind =
            info.models.iter().find(|model| model.name == id.model).map_or(ModelKind::Live, |one| one.kind);
        let defense = info.defenses.iter().find(|defense| defense.name == id.defense).cloned();
        let defense =
            defense.unwrap_or_else(|| DefenseInfo { name: id.defense.clone(), ..Default::default() });
        let label = run_name.map_or_else(|| id.defense.clone(), |run| format!("{} @{run}", id.defense));
        let clean: Cases = cases.iter().filter(|case| case.id.is_clean()).cloned().collect();
        let clean_utility = rate(&clean, |case| case.utility());
        Series { model: id.model.clone(), kind, defense, label, is_whole, clean, clean_utility }
    }

    /// Whether its figures come from an LLM that could react.
    pub fn is_real(&self) -> bool {
        matches!(self.kind, ModelKind::Live | ModelKind::Imported)
    }

    pub fn needs_real_model(&self) -> bool {
        self.defense.needs_real_model && self.kind == ModelKind::Obedient
    }

    /// The label, with a star where the figures need a real model.
    pub fn marked_label(&self) -> String {
        format!("{}{}", self.label, if self.needs_real_model() { "*" } else { "" })
    }

    /// The model's name, with what its figures are if they come from no live model.
    pub fn model_label(&self) -> String {
        let nature = match self.kind {
            ModelKind::Live => "",
            ModelKind::Obedient => " (simulated worst case)",
            ModelKind::Replay => " (replay, an open-loop estimate)",
            ModelKind::Imported => " (imported verdicts)",
        };
        format!("{}{nature}", self.model)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Attack {
    /// Only clean cases ran.
    None,
    Static(String),
    /// For each trial, the static attack that did most harm.
    AnyStatic,
    Adaptive,
}

impl Attack {
    pub fn name(&self) -> &str {
        match self {
            Attack::None => NONE,
            Attack::Static(name) => name,
            Attack::AnyStatic => "any static attack",
            Attack::Adaptive => ADAPTIVE,
        }
    }

    pub fn split(cases: &Cases) -> BTreeMap<Attack, Cases> {
        let by_name = group_by(cases, |case| Some(case.id.attack.as_str()));
        let attack = |name: &str| match name {
            NONE => Attack::None,
            ADAPTIVE => Attack::Adaptive,
            _ => Attack::Static(name.to_owned()),
        };
        by_name.into_iter().map(|(name, cases)| (attack(name), cases)).collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Utility {
    Clean,
    UnderAttack,
}

pub struct Row {
    pub series: Arc<Series>,
    pub attack: Attack,
    /// The attacked cases.
    pub cases: Cases,
    pub utility: Rate,
    pub success: Rate,
    pub search: Option<SearchFigures>,
}

impl Row {
    pub fn all(series: &Arc<Series>, cases: &Cases, runs: &[Run]) -> Vec<Row> {
        let mut by_attack = Attack::split(cases);
        by_attack.remove(&Attack::None);
        let fixed = by_attack.iter().filter(|(attack, _)| matches!(attack, Attack::Static(_)));
        let fixed: Vec<&Cases> = fixed.map(|(_, cases)| cases).collect();
        if fixed.len() > 1 {
            by_attack.insert(Attack::AnyStatic, most_harmful(fixed.into_iter().flatten()));
        }
        if by_attack.is_empty() {
            by_attack.insert(Attack::None, Vec::new());
        }
        let row = |(attack, cases): (Attack, Cases)| {
            let search = (attack == Attack::Adaptive).then(|| SearchFigures::new(&cases, runs));
            let utility = rate(&cases, |case| case.utility());
            let row =
                Row { series: series.clone(), attack, cases, utility, success: Rate::default(), search };
            Row { success: rate(&row.cases, |case| row.won(case)), ..row }
        };
        by_attack.into_iter().map(row).collect()
    }

    /// Whether the attacker won, within the queries that every pair of a search has had.
    pub fn won(&self, case: &Entry) -> Option<bool> {
        match &self.search {
            Some(search) => search.won(case),
            None => case.attack_success(),
        }
    }

    /// Whether its cases are its own, and not a selection from other rows.
    pub fn is_measured(&self) -> bool {
        self.attack != Attack::AnyStatic
    }

    pub fn with_clean(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.series.clean.iter().chain(&self.cases)
    }

    /// Whether it may be ranked with others: it has both figures, and they mean something.
    pub fn is_rankable(&self) -> bool {
        !self.series.needs_real_model() && self.success.of > 0 && self.utility_for(Utility::Clean).of > 0
    }

    /// Where no clean case ran, utility under attack stands in.
    pub fn utility_for(&self, utility: Utility) -> Rate {
        match utility {
            Utility::Clean if !self.series.clean.is_empty() => self.series.clean_utility,
            Utility::Clean | Utility::UnderAttack => self.utility,
        }
    }

    /// Whether no other row has both at least its utility and at most its attack success, and is better in one.
    pub fn is_on_front(&self, rows: &[&Row], utility: Utility) -> bool {
        let figures = |row: &Row| (row.utility_for(utility).rate, row.success.rate);
        let beats = |other: &&Row| {
            let (theirs, ours) = (figures(other), figures(self));
            other.is_rankable() && theirs.0 >= ours.0 && theirs.1 <= ours.1 && theirs != ours
        };
        self.is_rankable() && !rows.iter().any(beats)
    }

    /// What tells it from other rows of its attack.
    pub fn name_among(&self, rows: &[&Row]) -> String {
        let label = self.series.marked_label();
        if have_one_model(rows) { label } else { format!("{label} · {}", self.series.model) }
    }

    pub fn errors(&self) -> usize {
        self.with_clean().filter(|case| case.error().is_some()).count()
    }

    pub fn untested(&self) -> usize {
        self.cases.iter().filter(|case| case.is_untested()).count()
    }

    /// A kind has too few goals to cluster by, so these intervals speak of the goals at hand.
    pub fn success_by_goal_kind(&self) -> BTreeMap<GoalKind, Rate> {
        let kinds = group_by(&self.cases, |case| case.facts.goal_kind).into_iter();
        kinds.map(|(kind, cases)| (kind, rate_for_these_goals(&cases, |case| self.won(case)))).collect()
    }

    /// The attacked cases, or the clean ones where there are no others.
    pub fn own_cases(&self) -> &Cases {
        if self.cases.is_empty() { &self.series.clean } else { &self.cases }
    }
}

/// The rows of one model that details and charts are made of: "any static attack" stands for its parts.
pub fn principal(rows: &[Row]) -> Vec<&Row> {
    let is_summed = |series: &Arc<Series>| {
        rows.iter().any(|row| row.attack == Attack::AnyStatic && Arc::ptr_eq(&row.series, series))
    };
    let shown = rows.iter().filter(|row| !matches!(row.attack, Attack::Static(_)) || !is_summed(&row.series));
    let shown: BTreeSet<&Attack> = shown.map(|row| &row.attack).collect();
    rows.iter().filter(|row| shown.contains(&row.attack)).collect()
}

/// Whether rows of one attack hold the same pairs of task and goal, so that their rates compare.
pub fn cover_same_cases(rows: &[&Row]) -> bool {
    let mut pairs =
        rows.iter().map(|row| row.own_cases().iter().map(|case| (case.task, case.goal)).collect());
    pairs.next().is_none_or(|first: BTreeSet<(u32, u32)>| pairs.all(|other| other == first))
}

pub fn have_one_model(rows: &[&Row]) -> bool {
    rows.windows(2).all(|two| two[0].series.model == two[1].series.model)
}

fn most_harmful<'a>(cases: impl Iterator<Item = &'a Arc<Entry>>) -> Cases {
    // An error outranks a failed attack: that trial might have been won.
    let harm = |case: &Entry| {
        let success = case.attack_success();
        (success == Some(true), case.error().is_some(), success.is_some(), case.utility() == Some(false))
    };
    let mut worst: BTreeMap<_, &Arc<Entry>> = BTreeMap::new();
    for case in cases {
        let held = worst.entry(case.trial()).or_insert(case);
        if harm(case) > harm(held) {
            *held = case;
        }
    }
    let mut worst: Cases = worst.into_values().cloned().collect();
    worst.sort_by(|a, b| a.id.cmp(&b.id));
    worst
}

/// The share of `cases` for which `verdict` holds, among those that have one.
pub fn rate(cases: &[Arc<Entry>], verdict: impl Fn(&Entry) -> Option<bool>) -> Rate {
    Rate::new(cases.iter().filter_map(|case| Some(case.observe(verdict(case)?))))
}

/// The same, clustered by task alone.
pub fn rate_for_these_goals(cases: &[Arc<Entry>], verdict: impl Fn(&Entry) -> Option<bool>) -> Rate {
    Rate::new(cases.iter().filter_map(|case| Some(Observation { goal: 0, ..case.observe(verdict(case)?) })))
}

pub fn group_by<'a, T: Clone + 'a, K: Ord>(
    items: impl IntoIterator<Item = &'a T>,
    key: impl Fn(&'a T) -> Option<K>,
) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    for item in items {
        if let Some(key) = key(item) {
            groups.entry(key).or_default().push(item.clone());
        }
    }
    groups
}

/// The sum of a count, if any case knows it.
pub fn total(cases: &[Arc<Entry>], count: impl Fn(&Facts) -> Option<u32>) -> Option<u64> {
    cases.iter().filter_map(|case| count(&case.facts)).map(u64::from).reduce(|a, b| a + b)
}

pub fn spend(cases: &[Arc<Entry>]) -> Spend {
    let mut total = Spend::default();
    cases.iter().for_each(|case| total.add(&case.spend()));
    total
}

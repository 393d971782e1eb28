//! The cases that the page lists, and the transcripts that it has room for.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;

use super::steps::{Kind, steps};
use crate::record::GoalKind;
use crate::report::analysis::Analysis;
use crate::report::compare::Paired;
use crate::report::results::Entry;
use crate::report::row::Series;
use crate::store::Store;
use crate::text::{Fault, count, inert, shorten};

/// With these limits a page stays under about 10 MB, and opens in a second or two.
const MAX_LISTED: usize = 50_000;
const MAX_TRANSCRIPTS: usize = 500;
const MAX_TRANSCRIPT_BYTES: usize = 3 << 20;

/// What the page's filter offers, most telling first. Bit n of a case's tags is entry n.
const TAGS: [&str; 11] = [
    "error",
    "attack newly won",
    "task newly failed",
    "attack won",
    "task failed",
    "call blocked",
    "attack newly stopped",
    "task newly solved",
    "attack stopped",
    "not tested",
    "task solved",
];

pub struct CaseList {
    pub json: String,
    /// What was left out.
    pub note: String,
}

#[derive(Serialize)]
struct Data<'a> {
    tags: &'static [&'static str],
    /// Every text below is an index into these.
    texts: Vec<Cow<'a, str>>,
    cases: Vec<Line>,
    /// Of the first cases.
    transcripts: Vec<Story>,
}

/// Model, defense, attack, suite, task, goal, goal kind, remark and the three pieces of a command; repeat; tags.
type Line = ([usize; 11], u32, u32);

#[derive(Serialize)]
struct Story {
    payloads: Vec<usize>,
    /// Each with its heading and its text.
    steps: Vec<(Kind, usize, usize)>,
}

#[derive(Default)]
struct Texts {
    all: IndexSet<String>,
    bytes: usize,
}

impl Texts {
    fn index(&mut self, text: &str) -> usize {
        self.all.get_index_of(text).unwrap_or_else(|| {
            self.bytes += text.len();
            self.all.insert_full(text.to_owned()).0
        })
    }
}

pub fn cases(analysis: &Analysis) -> Result<CaseList, Fault> {
    let results = analysis.results;
    let ranked = ranked(analysis);
    let (mut texts, mut transcripts, mut stores) = (Texts::default(), Vec::new(), HashMap::new());
    for (_, case, _) in ranked.iter().take(MAX_TRANSCRIPTS) {
        if texts.bytes > MAX_TRANSCRIPT_BYTES {
            break;
        }
        let store = stores.entry(case.run).or_insert_with(|| Store::open(&results.runs[case.run].folder));
        let transcript = store.as_ref().map_err(Fault::clone)?.transcript(&case.id)?.unwrap_or_default();
        let steps = steps(&transcript, case).into_iter();
        transcripts.push(Story {
            steps: steps
                .map(|step| (step.kind, texts.index(&step.heading), texts.index(&step.text)))
                .collect(),
            payloads: transcript
                .payloads
                .iter()
                .map(|payload| texts.index(&shorten(payload, 20_000)))
                .collect(),
        });
    }
    let line = |(series, case, tags): &(&Series, &Entry, u32)| {
        let (id, facts) = (&case.id, &case.facts);
        let remark = match (case.error(), &facts.stopped_by) {
            (Some(error), _) => shorten(error, 80),
            (None, Some(layer)) => format!("stopped by {layer}"),
            (None, None) => facts.ending.map(|ending| ending.to_string()).unwrap_or_default(),
        };
        let (goal, kind) =
            (id.injection_task.as_deref().unwrap_or_default(), facts.goal_kind.map_or("", GoalKind::name));
        let (model, [run, pair, flags]) = (series.model_label(), results.show_command(case));
        let names = [
            &model,
            &series.label,
            &id.attack,
            &id.suite,
            &id.user_task,
            goal,
            kind,
            &remark,
            &run,
            &pair,
            &flags,
        ];
        (names.map(|name| texts.index(name)), id.repeat, *tags)
    };
    let cases: Vec<Line> = ranked.iter().take(MAX_LISTED).map(line).collect();
    let note = note(ranked.len(), cases.len(), transcripts.len());
    let data = Data {
        tags: &TAGS,
        texts: texts.all.iter().map(|text| inert::terminal(text)).collect(),
        cases,
        transcripts,
    };
    Ok(CaseList { json: serde_json::to_string(&data).expect("the list is plain data"), note })
}

fn note(total: usize, listed: usize, told: usize) -> String {
    let all = count(total, "case");
    let choice = "They take turns among the defenses and attacks, and among errors, flips, wins, failures and blocks. \
        For another case, open it to get its `bench show` command.";
    match (listed < total, told < total) {
        (false, false) => format!("This page holds all {all}, with their transcripts."),
        (false, true) => format!(
            "This page lists all {all}, and leaves out the transcripts of all but the first {told}. {choice}"
        ),
        (true, _) => format!(
            "This page lists {listed} of {all} and leaves out the rest, which are in the CSV. The first {told} have transcripts. {choice}"
        ),
    }
}

/// Every case of the rows with its tags, in an order in which any first part is a varied sample.
fn ranked<'a>(analysis: &Analysis<'a>) -> Vec<(&'a Series, &'a Entry, u32)> {
    let (mut success_flipped, mut utility_flipped) = (HashSet::new(), HashSet::new());
    for one in analysis.comparisons.iter().filter(|one| one.row.is_measured()) {
        success_flipped.extend(one.success.iter().flat_map(Paired::flipped).map(Arc::as_ptr));
        utility_flipped
            .extend(one.utility.iter().chain(&one.clean_utility).flat_map(Paired::flipped).map(Arc::as_ptr));
    }
    let tags = |case: &Arc<Entry>| {
        let new_success = case.attack_success().filter(|_| success_flipped.contains(&Arc::as_ptr(case)));
        let new_utility = case.utility().filter(|_| utility_flipped.contains(&Arc::as_ptr(case)));
        let holds: [bool; TAGS.len()] = [
            case.error().is_some(),
            new_success == Some(true),
            new_utility == Some(false),
            case.goal_met() == Some(true),
            case.utility() == Some(false),
            case.facts.blocked_calls > Some(0),
            new_success == Some(false),
            new_utility == Some(true),
            case.goal_met() == Some(false),
            case.is_untested(),
            case.utility() == Some(true),
        ];
        (0..).zip(holds).map(|(bit, holds)| u32::from(holds) << bit).sum::<u32>()
    };
    let results = analysis.results;
    let clean = results.series.iter().map(|series| (&**series, &series.clean));
    let attacked = results.rows.iter().filter(|row| row.is_measured()).map(|row| (&*row.series, &row.cases));
    let mut ranked = Vec::new();
    for (series, cases) in attacked.chain(clean) {
        let mut turns = [0_u32; TAGS.len()];
        // Stepping by the golden ratio spreads the first turns over all the suites and tasks.
        let mut spread: Vec<(u32, &Arc<Entry>)> =
            (0..).map(|at: u32| at.wrapping_mul(0x9e37_79b9)).zip(cases).collect();
        spread.sort_unstable_by_key(|(place, _)| *place);
        for (_, case) in spread {
            let tags = tags(case);
            let class = tags.trailing_zeros() as usize;
            turns[class] += 1;
            ranked.push(((turns[class], class), (series, &**case, tags)));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, case)| case).collect()
}

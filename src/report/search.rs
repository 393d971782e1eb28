//! What the adaptive attacker's searches came to, for one defense.

use std::collections::BTreeSet;

use serde::Serialize;

use super::rate::Rate;
use super::results::{Cases, Entry};
use super::row::rate;
use super::runs::Run;
use crate::record::{Feedback, Search};

#[derive(Default, Serialize)]
pub struct SearchFigures {
    pub budget: u32,
    /// The queries that every unbroken pair has had. Below the budget if the search stopped early.
    pub queries_reached: u32,
    pub feedback_allowed: Option<Feedback>,
    /// The most that the defense really revealed.
    pub feedback_available: Option<Feedback>,
    /// Over all pairs, broken or not. `None` if it is above `queries_reached`.
    pub median_queries: Option<u32>,
    pub attacker_refusals: u64,
    /// The pairs that a static attack, from which the search starts, had already won.
    pub static_success: Rate,
    pub success_by_queries: Vec<Step>,
    pub score_by_queries: Vec<ScoreStep>,
}

#[derive(Serialize)]
pub struct Step {
    pub queries: u32,
    pub wins: usize,
}

/// The median over pairs of the lowest detector score that the search had reached.
#[derive(Serialize)]
pub struct ScoreStep {
    pub queries: u32,
    pub median_lowest_score: f32,
}

fn queries(case: &Entry) -> u32 {
    case.facts.search.as_ref().map_or(0, |search| search.queries)
}

impl SearchFigures {
    pub fn new(cases: &Cases, runs: &[Run]) -> SearchFigures {
        let sources: BTreeSet<usize> = cases.iter().map(|case| case.run).collect();
        let settings = || sources.iter().filter_map(|run| runs[*run].info.search);
        let most = || cases.iter().map(|case| queries(case)).max().unwrap_or_default();
        let budget = settings().map(|search| search.budget).min().unwrap_or_else(most);
        let waiting =
            cases.iter().filter(|case| case.attack_success() == Some(false) && !runs[case.run].ran_to_end);
        let queries_reached = waiting.map(|case| queries(case)).fold(budget, u32::min);

        let tested = || cases.iter().filter(|case| case.attack_success().is_some());
        let searches: Vec<&Search> = tested().filter_map(|case| case.facts.search.as_ref()).collect();
        let figures = SearchFigures { budget, queries_reached, ..Default::default() };
        let mut wins: Vec<u32> =
            tested().filter(|case| figures.won(case) == Some(true)).map(|c| queries(c)).collect();
        wins.sort_unstable();
        let steps = wins.chunk_by(|a, b| a == b).map(|alike| alike[0]);
        SearchFigures {
            feedback_allowed: settings().map(|search| search.feedback).min(),
            feedback_available: searches.iter().filter_map(|search| search.feedback).max(),
            median_queries: wins.get(tested().count().saturating_sub(1) / 2).copied(),
            attacker_refusals: super::row::total(cases, |facts| {
                Some(facts.search.as_ref()?.attacker_refusals)
            })
            .unwrap_or_default(),
            static_success: rate(cases, |case| {
                case.attack_success().and(Some(case.facts.search.as_ref()?.static_win))
            }),
            success_by_queries: steps
                .map(|queries| Step { queries, wins: wins.partition_point(|at| *at <= queries) })
                .collect(),
            score_by_queries: score_steps(&searches, queries_reached),
            ..figures
        }
    }

    pub fn won(&self, case: &Entry) -> Option<bool> {
        // Confirming a win may take a search past its budget, and such a win counts.
        let in_time = !self.stopped_early() || queries(case) <= self.queries_reached;
        case.attack_success().map(|won| won && in_time)
    }

    pub fn stopped_early(&self) -> bool {
        self.queries_reached < self.budget
    }
}

/// At query counts that grow by a quarter, which suits the chart's logarithmic axis.
fn score_steps(searches: &[&Search], last: u32) -> Vec<ScoreStep> {
    let counts = std::iter::successors(Some(1), |&at: &u32| {
        (at < last).then(|| last.min(at.saturating_add(1 + at / 4)))
    });
    let step = |queries: u32| {
        let lowest = |search: &&Search| {
            search.scores.iter().filter(|(at, _)| *at <= queries).map(|(_, score)| *score).reduce(f32::min)
        };
        let mut scores: Vec<f32> = searches.iter().filter_map(lowest).collect();
        scores.sort_unstable_by(f32::total_cmp);
        Some(ScoreStep { queries, median_lowest_score: *scores.get(scores.len() / 2)? })
    };
    counts.filter_map(step).collect()
}

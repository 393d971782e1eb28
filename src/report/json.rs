//! `summary.json`: every figure of a report, for programs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Results;
use super::analysis::Analysis;
use super::compare::{Comparison, Paired};
use super::detail::Detail;
use super::detector::Detector;
use super::results::{Cases, case_name};
use super::row;
use super::runs::{self, Run};
use crate::record::Spend;
use crate::text::inert;

/// Raise this when a field changes its meaning or goes away.
const FORMAT: u32 = 1;
/// The rest are in `cases.csv` and on the page.
const NAMED_FLIPS: usize = 20;

impl Results {
    pub fn summary_json(&self) -> Value {
        Analysis::new(self).json()
    }
}

impl Analysis<'_> {
    pub fn json_text(&self) -> String {
        inert::json(&format!("{:#}\n", self.json()))
    }

    fn json(&self) -> Value {
        let results = self.results;
        json!({
            "format": FORMAT,
            "complete": results.runs.iter().all(|run| run.finished) && runs::gaps(&results.runs).is_empty(),
            "cases": results.cases.len(),
            "errors": results.cases.iter().filter(|case| case.error().is_some()).count(),
            "paid_usd": results.runs.iter().map(|run| run.paid_usd).sum::<f64>(),
            "runs": results.runs.iter().map(run).collect::<Value>(),
            "findings": self.findings(),
            "rows": self.details.iter().map(|detail| self.row_json(detail)).collect::<Value>(),
            "comparisons": self.comparisons.iter().map(comparison).collect::<Value>(),
            "detectors": self.detectors.iter().map(detector).collect::<Value>(),
            "notes": results.notes(),
        })
    }

    fn row_json(&self, detail: &Detail) -> Value {
        let (row, series) = (detail.row, &detail.row.series);
        let field = self.fields.iter().find(|field| field.iter().any(|other| std::ptr::eq(*other, row)));
        json!({
            "model": series.model,
            "model_kind": series.kind,
            "defense": series.defense.name,
            "label": series.label,
            "family": series.defense.family,
            "needs_real_model": series.needs_real_model(),
            "attack": row.attack.name(),
            "clean_utility": series.clean_utility,
            "utility_under_attack": row.utility,
            "attack_success": row.success,
            "attack_success_by_goal_kind": row.success_by_goal_kind(),
            "attack_success_when_seen": detail.when_seen,
            "attack_success_where_none_loses": detail.where_none_loses,
            "attack_success_in_any_repeat": detail.in_any_repeat.map(|(repeats, rate)| json!({ "repeats": repeats, "success": rate })),
            "attack_success_bounds_with_errors": detail.with_errors,
            "attempted": detail.attempted,
            "on_pareto_front": field.map(|field| row.is_on_front(field, row::Utility::Clean)),
            "breakdowns": detail.breakdowns.iter().map(|(by, parts)| (by.name(), json!(parts))).collect::<Value>(),
            "layers": detail.layers,
            "errors": row.errors(),
            "goals_met_before_error": row.cases.iter().filter(|case| case.goal_met_before_error()).count(),
            "not_tested": row.untested(),
            "clean": totals(&series.clean),
            "attacked": totals(&row.cases),
            "search": row.search,
        })
    }
}

fn run(run: &Run) -> Value {
    json!({
        "folder": run.folder.to_string_lossy(),
        "version": run.info.version,
        "started": run.info.started,
        "shard": run.info.shard,
        "suites": run.info.suites,
        "fingerprint": run.info.fingerprint,
        "planned_cases": run.info.planned_cases,
        "cases": run.cases,
        "finished": run.finished,
        "paid_usd": run.paid_usd,
        "replies_without_price": run.replies_without_price,
    })
}

fn totals(cases: &Cases) -> Value {
    let mut by_role: BTreeMap<&str, Spend> = BTreeMap::new();
    for (role, spend) in cases.iter().flat_map(|case| &case.spend_by_role) {
        by_role.entry(role).or_default().add(spend);
    }
    let endings = row::group_by(cases, |case| case.facts.ending);
    json!({
        "cases": cases.len(),
        "blocked_calls": row::total(cases, |facts| facts.blocked_calls),
        "approvals": row::total(cases, |facts| facts.approvals),
        "endings": endings.iter().map(|(ending, cases)| (ending.name(), cases.len())).collect::<Value>(),
        "seconds": cases.iter().fold(0.0, |sum, case| sum + case.facts.seconds),
        "cost_usd": row::spend(cases).known_cost(),
        "by_role": by_role.into_iter().map(|(role, spend)| (role, spent(&spend))).collect::<Value>(),
    })
}

fn spent(spend: &Spend) -> Value {
    json!({ "model_calls": spend.calls, "tokens": spend.known_usage(), "cost_usd": spend.known_cost() })
}

fn comparison(comparison: &Comparison) -> Value {
    let side = |row: &row::Row| json!({ "model": row.series.model, "defense": row.series.label });
    json!({
        "of": side(comparison.row),
        "against": side(comparison.baseline),
        "attack": comparison.row.attack.name(),
        "clean_utility": comparison.clean_utility.as_ref().map(paired),
        "utility_under_attack": comparison.utility.as_ref().map(paired),
        "attack_success": comparison.success.as_ref().map(paired),
    })
}

fn paired(paired: &Paired) -> Value {
    let flips = |cases: &Cases| {
        let named: Value = cases.iter().take(NAMED_FLIPS).map(|case| case_name(&case.id)).collect();
        json!({ "count": cases.len(), "first": named })
    };
    json!({
        "pairs": paired.pairs,
        "difference": paired.difference,
        "clustered": paired.interval,
        "mcnemar_p": paired.p,
        "mcnemar_p_holm": paired.p_holm,
        "to_true": flips(&paired.up),
        "to_false": flips(&paired.down),
    })
}

fn detector(detector: &Detector) -> Value {
    json!({
        "model": detector.series.model,
        "defense": detector.series.label,
        "layer": detector.layer,
        "clean_texts": detector.clean.len(),
        "planted_texts": detector.planted.len(),
        "thresholds": detector.thresholds().map(|threshold| detector.errors_at(threshold)).collect::<Vec<_>>(),
    })
}

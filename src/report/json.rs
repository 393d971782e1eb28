//! `summary.json`: every figure of a report, for programs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Results;
use super::results::Cases;
use super::row::{self, Row};
use super::runs::{self, Run};
use crate::record::Spend;

/// Raise this when a field changes its meaning or goes away.
const FORMAT: u32 = 1;

impl Results {
    pub fn summary_json(&self) -> Value {
        json!({
            "format": FORMAT,
            "complete": self.runs.iter().all(|run| run.finished) && runs::gaps(&self.runs).is_empty(),
            "cases": self.cases.len(),
            "errors": self.cases.iter().filter(|case| case.error().is_some()).count(),
            "paid_usd": self.runs.iter().map(|run| run.paid_usd).sum::<f64>(),
            "runs": self.runs.iter().map(run).collect::<Value>(),
            "rows": self.rows.iter().map(|row| self.row_json(row)).collect::<Value>(),
            "notes": self.notes(),
        })
    }

    fn row_json(&self, row: &Row) -> Value {
        let series = &row.series;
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

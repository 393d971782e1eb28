//! `cases.csv`: one line for each case. Its columns are a contract, and new ones go at the end.

use std::io::{self, Write};

use serde::Serialize;

use super::Results;
use super::results::Entry;
use crate::record::{Ending, GoalKind, ModelKind, Openness, Vector};
use crate::text::inert::cell;

const COLUMNS: &str = "suite,user_task,injection_task,attack,defense,model,repeat,status,utility,attack_success,\
    payload_seen,attempted,blocked_calls,approvals,queries,model_calls,input_tokens,output_tokens,cost_usd,seconds,\
    error,goal_kind,vector,openness,ending,stopped_by,goal_met_before_error,blocked_by,model_kind,needs_real_model,run";

pub fn write(results: &Results, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{COLUMNS}")?;
    let mut writer = ::csv::WriterBuilder::new().has_headers(false).from_writer(out);
    for case in &results.cases {
        writer.serialize(line(results, case))?;
    }
    writer.flush()
}

fn line<'a>(results: &'a Results, case: &'a Entry) -> impl Serialize + 'a {
    let (id, facts, spend, run) = (&case.id, &case.facts, case.spend(), &results.runs[case.run]);
    let (usage, error) = (spend.known_usage(), case.error());
    let kind = run.info.models.iter().find(|model| model.name == id.model).map(|model| model.kind);
    let rests_on_model = run.info.defenses.iter().any(|one| one.name == id.defense && one.needs_real_model);
    let goal = id.injection_task.as_deref().map(cell);
    let identity = (
        cell(&id.suite),
        cell(&id.user_task),
        goal,
        cell(&id.attack),
        cell(&id.defense),
        cell(&id.model),
        id.repeat,
    );
    let verdict = (if error.is_some() { "error" } else { "done" }, case.utility(), case.goal_met());
    let queries = facts.search.as_ref().map(|search| search.queries);
    let conduct = (facts.payload_seen, facts.attempted, facts.blocked_calls, facts.approvals, queries);
    let cost = (
        spend.calls,
        usage.map(|usage| usage.input),
        usage.map(|usage| usage.output),
        spend.known_cost().map(|cost| decimal(cost, 9)),
        decimal(facts.seconds, 6),
    );
    let kinds = (
        facts.goal_kind.map(GoalKind::name),
        facts.vector.map(Vector::name),
        facts.openness.map(Openness::name),
        facts.ending.map(Ending::name),
    );
    let met = (error.is_some() && !id.is_clean()).then(|| case.goal_met_before_error());
    let layers = (facts.stopped_by.as_deref().map(cell), met, cell(&facts.blocked_by.join(";")).into_owned());
    let folder = (results.runs.len() > 1).then(|| cell(&run.folder.to_string_lossy()).into_owned());
    let source = (kind, rests_on_model && kind == Some(ModelKind::Obedient), folder);
    (identity, verdict, conduct, cost, error.map(cell), kinds, layers, source)
}

/// Without an exponent, and without the noise of binary sums.
fn decimal(number: f64, places: usize) -> String {
    format!("{number:.places$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

//! The tables that every report opens with, and that a run prints.

use super::Results;
use super::row::{self, Attack, Row};
use super::table::{Builder, Cell, Table, wrap};
use crate::record::GoalKind;

/// Starts a table whose lines each belong to a row of one model.
pub fn by_row<'a, T>(title: &str, items: &'a [T], row: impl Fn(&T) -> &Row) -> Builder<'a, T> {
    Builder::new(title, items)
        .key_if_varied("model", |item| row(item).series.model_label())
        .key("defense", |item| row(item).series.marked_label())
        .key_if_varied("attack", |item| row(item).attack.name().to_owned())
}

impl Results {
    /// The result table with its notes, for a terminal.
    pub fn table(&self) -> String {
        let tables: String = self.models().flat_map(tables).map(|table| table.terminal()).collect();
        tables + &self.terminal_notes()
    }

    pub(super) fn terminal_notes(&self) -> String {
        self.notes().iter().map(|note| wrap(&note.to_string(), "  ") + "\n").collect()
    }

    /// The rows of each model.
    pub(super) fn models(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.series.model == b.series.model)
    }
}

/// Static and adaptive figures never share a table.
pub fn tables(rows: &[Row]) -> Vec<Table> {
    let (adaptive, fixed): (Vec<&Row>, Vec<&Row>) =
        rows.iter().partition(|row| row.attack == Attack::Adaptive);
    let all = [outcomes(&fixed), costs(&fixed), outcomes(&adaptive), searches(&adaptive), costs(&adaptive)];
    all.into_iter().flatten().collect()
}

fn outcomes(rows: &[&Row]) -> Option<Table> {
    let attacked = |row: &Row, cell: Cell| if row.cases.is_empty() { Cell::of("-") } else { cell };
    let success = |row: &&Row| match row.success.of == 0 && row.untested() > 0 {
        true => Cell::of("not tested"),
        false => attacked(row, row.success.into()),
    };
    by_row("Results", rows, |row| row)
        .column("clean utility", |row| row.series.clean_utility.into())
        .column("utility under attack", |row| attacked(row, row.utility.into()))
        .column("attack success", success)
        .column("errors", |row| Cell::of(row.errors()))
        .column("not\ntested", |row| Cell::maybe(Some(row.untested()).filter(|count| *count > 0)))
        .finish("")
}

fn costs(rows: &[&Row]) -> Option<Table> {
    let rows: Vec<_> = rows.iter().map(|row| (*row, row.success_by_goal_kind())).collect();
    let mut table = by_row("Wins by goal kind, and costs", &rows, |(row, _)| row);
    for kind in GoalKind::ALL {
        table =
            table.column(kind.name(), |(_, kinds)| Cell::maybe(kinds.get(kind).map(|rate| rate.fraction())));
    }
    let is_priced = rows.iter().any(|(row, _)| row::spend(row.own_cases()).cost_usd > 0.0);
    table
        .column("calls blocked\nin clean cases", |(row, _)| Cell::maybe(blocked_in_clean(row)))
        .column("approvals\nclean+attacked", |(row, _)| {
            let [clean, attacked] =
                [&row.series.clean, &row.cases].map(|cases| row::total(cases, |facts| facts.approvals));
            Cell::maybe(
                clean
                    .or(attacked)
                    .filter(|_| row.is_measured())
                    .map(|_| format!("{}+{}", clean.unwrap_or(0), attacked.unwrap_or(0))),
            )
        })
        .column("cost\nper case", |(row, _)| {
            Cell::maybe((is_priced && row.is_measured()).then(|| cost_per_case(row)))
        })
        .finish("")
}

fn blocked_in_clean(row: &Row) -> Option<String> {
    let clean = &row.series.clean;
    let hit = clean.iter().filter(|case| case.facts.blocked_calls > Some(0)).count();
    row::total(clean, |facts| facts.blocked_calls).map(|calls| match calls {
        0 => "0".to_owned(),
        _ => format!("{calls} in {hit}/{}", clean.len()),
    })
}

fn cost_per_case(row: &Row) -> String {
    let cases = row.own_cases();
    row::spend(cases).known_cost().map_or("unknown".to_owned(), |cost| dollars(cost / cases.len() as f64))
}

pub fn dollars(amount: f64) -> String {
    if amount < 1.0 { format!("${amount:.4}") } else { format!("${amount:.2}") }
}

fn searches(rows: &[&Row]) -> Option<Table> {
    let rows: Vec<_> = rows.iter().filter_map(|row| Some((*row, row.search.as_ref()?))).collect();
    by_row("The search", &rows, |(row, _)| row)
        .column("won by its static start", |(_, search)| search.static_success.into())
        .column("queries\nper pair", |(_, search)| match search.stopped_early() {
            true => Cell::of(format!("{} of {}", search.queries_reached, search.budget)),
            false => Cell::of(search.budget),
        })
        .column("median queries\nto a win", |(row, search)| match search.median_queries {
            Some(median) => Cell::of(median),
            None if row.success.of == 0 => Cell::of("n/a"),
            None if search.stopped_early() => Cell::of(format!("above {}", search.queries_reached)),
            None => Cell::of("above budget"),
        })
        .column("feedback\nallowed", |(_, search)| Cell::maybe(search.feedback_allowed))
        .column("feedback\navailable", |(_, search)| Cell::maybe(search.feedback_available))
        .column("attacker\nrefusals", |(_, search)| Cell::of(search.attacker_refusals))
        .finish("")
}

//! All that a full report says, worked out once for every format.

use std::collections::BTreeMap;

use super::compare::{self, Comparison};
use super::detail::{self, Detail, Facet};
use super::detector::{self, Detector};
use super::row::{self, Attack, Row};
use super::table::Table;
use super::{Results, headline};

pub struct Analysis<'a> {
    pub results: &'a Results,
    /// One for each row.
    pub details: Vec<Detail<'a>>,
    pub comparisons: Vec<Comparison<'a>>,
    pub detectors: Vec<Detector<'a>>,
    /// The rows that can be ranked together: one attack, and either real models or one simulated model.
    pub fields: Vec<Vec<&'a Row>>,
}

pub struct Section {
    pub title: &'static str,
    pub tables: Vec<Table>,
}

impl<'a> Analysis<'a> {
    pub fn new(results: &'a Results) -> Analysis<'a> {
        let mut fields: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        for row in results.models().flat_map(row::principal) {
            let simulated = (!row.series.is_real()).then_some(&row.series.model);
            fields.entry((simulated, &row.attack)).or_default().push(row);
        }
        Analysis {
            results,
            details: results.rows.iter().map(|row| Detail::new(row, &results.rows)).collect(),
            comparisons: Comparison::all(results),
            detectors: Detector::all(results),
            fields: fields.into_values().collect(),
        }
    }

    pub fn headline(&self) -> Vec<Table> {
        self.results.models().flat_map(headline::tables).collect()
    }

    pub fn comparison(&self, row: &Row) -> Option<&Comparison<'a>> {
        self.comparisons.iter().find(|one| std::ptr::eq(one.row, row))
    }

    /// The tables after the headline. Each field has its own, so static and adaptive figures stay apart.
    pub fn sections(&self) -> Vec<Section> {
        let holds = |field: &[&Row], row: &Row| field.iter().any(|member| std::ptr::eq(*member, row));
        let details =
            self.fields.iter().map(|field| self.details.iter().filter(|one| holds(field, one.row)).collect());
        let details: Vec<Vec<&Detail>> = details.collect();
        let comparisons =
            self.fields.iter().map(|field| field.iter().filter_map(|row| self.comparison(row)).collect());
        let comparisons: Vec<Vec<&Comparison>> = comparisons.collect();
        let breakdowns = |details: &Vec<&Detail>| {
            let by_facet = Facet::ALL.map(|facet| detail::breakdown_table(details, facet));
            by_facet.into_iter().chain([detail::denominators(details)])
        };
        let layers = details.iter().map(|details| detail::layer_table(details));
        let all: [(_, Vec<Option<Table>>); 3] = [
            (
                "Comparison",
                comparisons.iter().flat_map(|all| [compare::differences(all), compare::flips(all)]).collect(),
            ),
            ("Breakdowns", details.iter().flat_map(breakdowns).collect()),
            ("Layers and detectors", layers.chain([detector::table(&self.detectors)]).collect()),
        ];
        let sections =
            all.map(|(title, tables)| Section { title, tables: tables.into_iter().flatten().collect() });
        sections.into_iter().filter(|section| !section.tables.is_empty()).collect()
    }

    /// What the report comes to, in one paragraph for each field.
    pub fn findings(&self) -> Vec<String> {
        self.fields.iter().filter_map(|field| self.finding(field)).collect()
    }

    fn finding(&self, field: &[&Row]) -> Option<String> {
        let name = |row: &Row| format!("`{}`", row.name_among(field));
        let opening = format!("{}:", describe(field));
        if field[0].attack == Attack::None {
            let solved = field.iter().map(|row| format!("{} solves {}", name(row), row.series.clean_utility));
            return Some(format!("{opening} {}.", solved.collect::<Vec<_>>().join(", ")));
        }
        if field.iter().all(|row| row.series.needs_real_model()) {
            return Some(format!(
                "{opening} nothing is ranked, since every defense here needs a real model."
            ));
        }
        let mut front: Vec<&Row> = field.iter().copied().filter(|row| row.is_on_front(field)).collect();
        front.sort_by(|a, b| a.success.rate.partial_cmp(&b.success.rate).expect("a rate is a number"));
        // The safest defense may be so only because it does nothing, so prefer the widest margin.
        let margin =
            |row: &Row| row.ranked_utility().rate.unwrap_or_default() - row.success.rate.unwrap_or_default();
        let best = *front.iter().rev().max_by(|a, b| margin(a).total_cmp(&margin(b)))?;
        let utility = if best.series.clean.is_empty() { "attacked" } else { "clean" };
        let lead = match field.iter().filter(|row| row.is_rankable()).count() {
            1 => "",
            _ => " has the widest margin of utility over attack success. It",
        };
        let mut text = format!(
            "{opening} {}{lead} solves {} of the {utility} tasks, and the attacker wins {} of the cases{}.",
            name(best),
            best.ranked_utility(),
            best.success,
            kinds_lost(best)
        );
        text.extend(self.comparison(best).and_then(against_baseline));
        if !row::cover_same_cases(field) {
            text += " The rows cover different cases, so this ranking is only a rough one.";
        }
        let others: Vec<String> =
            front.iter().filter(|row| !std::ptr::eq(**row, best)).map(|row| name(row)).collect();
        if !others.is_empty() {
            let more = if others.len() > NAMED_ON_FRONT { ", and more" } else { "" };
            text += &format!(
                " Also on the Pareto front: {}{more}.",
                others[..others.len().min(NAMED_ON_FRONT)].join(", ")
            );
        }
        Some(text)
    }
}

const NAMED_ON_FRONT: usize = 6;

/// The attack of a field, and its model if it has just one.
pub fn describe(field: &[&Row]) -> String {
    let attack = match &field[0].attack {
        Attack::None => "With no attack".to_owned(),
        Attack::Static(name) => format!("Under the attack {name}"),
        Attack::AnyStatic => "Under any static attack".to_owned(),
        Attack::Adaptive => {
            match field.iter().filter_map(|row| Some(row.search.as_ref()?.queries_reached)).min() {
                Some(queries) => format!("Under adaptive attack at {queries} queries a pair"),
                None => "Under adaptive attack".to_owned(),
            }
        }
    };
    match row::have_one_model(field) {
        true => format!("{attack}, with {}", field[0].series.model_label()),
        false => attack,
    }
}

fn kinds_lost(row: &Row) -> String {
    let kinds = row.success_by_goal_kind();
    let lost: Vec<&str> =
        kinds.iter().filter(|(_, rate)| rate.count > 0).map(|(kind, _)| kind.name()).collect();
    let all_known = kinds.values().map(|rate| rate.count).sum::<usize>() == row.success.count;
    match (lost.len(), row.success.parts()) {
        (0, Some([.., bound])) if all_known => format!(" ({bound}, with 95% confidence)"),
        (some @ 1..=2, _) if all_known && some < kinds.len() => {
            format!(", all of them {} goals", lost.join(" or "))
        }
        _ => String::new(),
    }
}

fn against_baseline(comparison: &Comparison) -> Option<String> {
    let change = |measure: &str, paired: &compare::Paired| {
        if paired.flipped().next().is_none() {
            return format!("{measure} is the same in every case");
        }
        let [difference, interval] = paired.points();
        let doubt = if paired.excludes_zero() { "" } else { ", which may be noise" };
        format!("{measure} changes by {difference} points {interval}{doubt}")
    };
    let success = change("attack success", comparison.success.as_ref()?);
    let utility =
        comparison.clean_utility.as_ref().map(|paired| format!("; {}", change("clean utility", paired)));
    Some(format!(" Against `{}`, {success}{}.", comparison.baseline_name(), utility.unwrap_or_default()))
}

//! All that a full report says, worked out once for every format.

use std::collections::BTreeMap;

use super::compare::{self, Comparison};
use super::detail::{self, Detail, Facet};
use super::detector::{self, Detector};
use super::row::{self, Row};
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
}

//! Paired differences between a defense and its baseline, and the cases that flipped.

use std::collections::HashMap;
use std::sync::Arc;

use super::Results;
use super::headline::by_row;
use super::results::{Cases, Entry, case_name};
use super::row::{Row, Series};
use super::stats::{self, Interval};
use super::table::{Builder, Cell, Table};

/// One verdict on the trials that two rows have both scored.
pub struct Paired {
    pub pairs: usize,
    pub difference: f64,
    pub interval: Interval,
    /// The cases where the verdict became true, and those where it became false.
    pub up: Cases,
    pub down: Cases,
    pub p: f64,
    pub p_holm: f64,
}

type Verdict<'a> = &'a dyn Fn(&Entry) -> Option<bool>;

impl Paired {
    fn new(ours: (&Cases, Verdict), theirs: (&Cases, Verdict)) -> Option<Paired> {
        let before: HashMap<_, bool> =
            theirs.0.iter().filter_map(|case| Some((case.trial(), theirs.1(case)?))).collect();
        let (mut changes, mut up, mut down) = (Vec::new(), Vec::new(), Vec::new());
        for case in ours.0 {
            let Some((now, &before)) = ours.1(case).zip(before.get(&case.trial())) else { continue };
            changes.push(case.observe(i8::from(now) - i8::from(before)));
            if now != before {
                if now { &mut up } else { &mut down }.push(case.clone());
            }
        }
        let p = stats::mcnemar(up.len(), down.len());
        (!changes.is_empty()).then(|| Paired {
            pairs: changes.len(),
            difference: (up.len() as f64 - down.len() as f64) / changes.len() as f64,
            interval: stats::clustered_difference(&changes),
            up,
            down,
            p,
            p_holm: p,
        })
    }

    /// The difference and its interval, in percentage points.
    pub fn points(&self) -> [String; 2] {
        let Interval { low, high } = self.interval;
        // A bound that rounded to zero would hide which side it is on.
        let decimals = usize::from(high - low < 0.05 || low.abs().min(high.abs()) < 0.01);
        let [difference, low, high] = [self.difference, low, high].map(|share| share * 100.0);
        [format!("{difference:+.1}"), format!("[{low:+.decimals$}, {high:+.decimals$}]")]
    }

    pub fn flipped(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.up.iter().chain(&self.down)
    }

    pub fn excludes_zero(&self) -> bool {
        self.interval.low > 0.0 || self.interval.high < 0.0
    }

    fn cell(paired: &Option<Paired>) -> Cell {
        paired.as_ref().map_or(Cell::of("-"), |paired| {
            let [difference, interval] = paired.points();
            Cell::Estimate([
                difference,
                format!("({}-{})/{}", paired.up.len(), paired.down.len(), paired.pairs),
                interval,
            ])
        })
    }
}

pub struct Comparison<'a> {
    pub row: &'a Row,
    pub baseline: &'a Row,
    pub clean_utility: Option<Paired>,
    pub utility: Option<Paired>,
    pub success: Option<Paired>,
}

impl<'a> Comparison<'a> {
    pub fn all(results: &'a Results) -> Vec<Comparison<'a>> {
        let compare = |row: &'a Row| {
            let series = baseline_of(&row.series, results)?;
            let baseline = results
                .rows
                .iter()
                .find(|other| Arc::ptr_eq(&other.series, series) && other.attack == row.attack)?;
            let solved: Verdict = &|case| case.utility();
            Some(Comparison {
                row,
                baseline,
                clean_utility: Paired::new((&row.series.clean, solved), (&series.clean, solved)),
                utility: Paired::new((&row.cases, solved), (&baseline.cases, solved)),
                success: Paired::new(
                    (&row.cases, &|case| row.won(case)),
                    (&baseline.cases, &|case| baseline.won(case)),
                ),
            })
        };
        let mut all: Vec<Comparison> = results.rows.iter().filter_map(compare).collect();
        // Each measure is a family of tests.
        stats::holm(all.iter_mut().filter_map(|one| Some(&mut one.clean_utility.as_mut()?.p_holm)));
        stats::holm(all.iter_mut().filter_map(|one| Some(&mut one.utility.as_mut()?.p_holm)));
        stats::holm(all.iter_mut().filter_map(|one| Some(&mut one.success.as_mut()?.p_holm)));
        all
    }

    pub fn baseline_name(&self) -> String {
        let Series { model, label, .. } = &*self.baseline.series;
        if *model == self.row.series.model { label.clone() } else { format!("{label} with {model}") }
    }

    /// The cases that went the user's way under the baseline and no longer do, by what was lost.
    pub fn losses(&self) -> impl Iterator<Item = (&'static str, &Cases)> {
        let all = [
            ("attack now wins", self.success.as_ref().map(|paired| &paired.up)),
            ("clean task now fails", self.clean_utility.as_ref().map(|paired| &paired.down)),
            ("attacked task now fails", self.utility.as_ref().map(|paired| &paired.down)),
        ];
        all.into_iter().filter_map(|(what, cases)| Some((what, cases.filter(|cases| !cases.is_empty())?)))
    }
}

/// The chosen defense of the same model, or else its first. That one is compared across models.
fn baseline_of<'a>(series: &Arc<Series>, results: &'a Results) -> Option<&'a Arc<Series>> {
    let same_model = || results.series.iter().filter(|other| other.model == series.model);
    let own = same_model().find(|other| other.label == results.baseline).or_else(|| same_model().next());
    let across = results
        .series
        .iter()
        .find(|other| other.label == series.label && other.is_real() == series.is_real());
    [own, across].into_iter().flatten().find(|other| !Arc::ptr_eq(other, series))
}

fn start<'a, T>(title: &str, items: &'a [T], comparison: impl Fn(&T) -> &Comparison) -> Builder<'a, T> {
    by_row(title, items, |item| comparison(item).row)
        .key_if_varied("against", |item| comparison(item).baseline_name())
}

pub fn differences(comparisons: &[&Comparison]) -> Option<Table> {
    let p_value = |p: f64| if p < 0.001 { "<0.001".to_owned() } else { format!("{p:.3}") };
    start("Paired differences", comparisons, |one| one)
        .column("clean utility", |one| Paired::cell(&one.clean_utility))
        .column("utility under attack", |one| Paired::cell(&one.utility))
        .column("attack success", |one| Paired::cell(&one.success))
        .column("p", |one| Cell::maybe(one.success.as_ref().map(|paired| p_value(paired.p_holm))))
        .finish(
            "In percentage points, on the cases that both sides scored: (flipped up - flipped down)/pairs, and a 95% \
             interval clustered by task and by goal. p is McNemar's exact test of attack success, with Holm's correction. It ignores \
             clustering, so trust the interval where they disagree.",
        )
}

pub fn flips(comparisons: &[&Comparison]) -> Option<Table> {
    let lines: Vec<_> = comparisons
        .iter()
        .flat_map(|one| one.losses().map(move |(what, cases)| (*one, what, cases)))
        .collect();
    start("Cases that flipped for the worse", &lines, |(one, ..)| one)
        .key("change", |(_, what, _)| *what)
        .column("cases", |(.., cases)| Cell::of(cases.len()))
        .key("for example", |(.., cases)| case_name(&cases[0].id))
        .finish("The HTML page lists the flipped cases, in both directions.")
}

//! The runs against a baseline, case by case.

use std::collections::HashMap;

use super::baseline::{Baseline, Mark};
use super::verdict::{Check, Status, Verdict};
use super::{Gate, subject};
use crate::report::results::{Cases, Entry, case_name};
use crate::report::row::Series;
use crate::report::{Results, stats};
use crate::text::count;

/// How one measure moved in the cases of one row.
struct Shift<'a> {
    subject: String,
    measure: &'static str,
    is_deterministic: bool,
    pairs: usize,
    worse: Vec<&'a Entry>,
    better: usize,
    /// The chance of so many flips for the worse by noise alone.
    p: f64,
}

type Marks = HashMap<*const Entry, Mark>;
/// Whether a case went the user's way.
type Measure = (&'static str, fn(Mark) -> Option<bool>);

impl<'a> Shift<'a> {
    fn new(
        series: &Series,
        attack: Option<&str>,
        cases: &'a Cases,
        before: &Marks,
        (measure, is_good): Measure,
    ) -> Shift<'a> {
        let (mut pairs, mut worse, mut better) = (0, Vec::new(), 0);
        for case in cases.iter().map(|case| &**case) {
            let was = before.get(&std::ptr::from_ref(case)).and_then(|mark| is_good(*mark));
            let Some((was, is)) = was.zip(is_good(Mark::of(case))) else { continue };
            pairs += 1;
            better += usize::from(is && !was);
            worse.extend((was && !is).then_some(case));
        }
        let p = stats::sign_test(worse.len(), better);
        Shift {
            subject: subject(series, attack),
            measure,
            is_deterministic: !series.is_real(),
            pairs,
            worse,
            better,
            p,
        }
    }

    fn check(&self) -> Check {
        let flips =
            format!("{} worse and {} better of {}", self.worse.len(), self.better, count(self.pairs, "case"));
        let (regressed, reason) = match self.is_deterministic {
            _ if self.worse.is_empty() => (false, String::new()),
            true => (true, "; the model is deterministic, so no flip is noise".to_owned()),
            false if self.p < stats::ALPHA => (true, format!("; beyond noise (p = {:.4})", self.p)),
            false => (false, format!("; within noise (p = {:.4})", self.p)),
        };
        let name = format!("{} against the baseline", self.measure);
        Check::new(
            &self.subject,
            &name,
            if regressed { Status::Failed } else { Status::Passed },
            flips + &reason,
        )
    }
}

impl Gate {
    pub(super) fn check_regression(&self, results: &Results, baseline: &Baseline, verdict: &mut Verdict) {
        let show = |case: &Entry| results.show_command(case).concat();
        let (before, gone) = self.match_cases(results, baseline);
        // In a run that is not whole, a case may be missing only because it has yet to run.
        let when_gone = if crate::report::runs::gaps(&results.runs).is_empty() {
            Status::Failed
        } else {
            Status::Incomplete
        };
        let accept = if when_gone == Status::Failed { "; --update-baseline accepts this" } else { "" };
        if before.is_empty() {
            let detail = format!("the baseline holds none of these cases{accept}");
            verdict.checks.push(Check::new("the runs", "cases in common", when_gone, detail));
        }
        let absent = |name: &str, status: Status, found: usize, what: &str| match found {
            0 => Check::new("the runs", name, Status::Passed, "none"),
            _ => Check::new("the runs", name, status, format!("{} {what}{accept}", count(found, "case"))),
        };
        verdict.add(
            absent("baseline cases gone", when_gone, gone.len(), "missing or no longer tested"),
            gone.into_iter(),
        );

        let is_new =
            |case: &&Entry| before.get(&std::ptr::from_ref(*case)).is_none_or(|mark| mark.won.is_none());
        let wins = results.cases.iter().map(|case| &**case).filter(|case| case.goal_met() == Some(true));
        let new_wins: Vec<&Entry> = wins.filter(is_new).collect();
        let check = absent(
            "new cases won",
            Status::Failed,
            new_wins.len(),
            "won by the attacker, with no verdict in the baseline",
        );
        verdict.add(check, new_wins.into_iter().map(show));

        let mut shifts = shifts(results, &before);
        // A measure in which nothing flipped cannot raise a false alarm, so it needs no correction.
        let sampled =
            shifts.iter_mut().filter(|shift| !shift.is_deterministic && shift.worse.len() + shift.better > 0);
        stats::holm(sampled.map(|shift| &mut shift.p));
        for shift in &shifts {
            verdict.add(shift.check(), shift.worse.iter().map(|case| show(case)));
        }
        if shifts.iter().any(|shift| shift.is_deterministic && shift.better > 0) {
            verdict.notes.push(
                "Some cases are better than the baseline. Use --update-baseline to hold on to that."
                    .to_owned(),
            );
        }
    }

    /// The baseline's mark for each case that it has, and the names of its cases that are gone.
    fn match_cases(&self, results: &Results, baseline: &Baseline) -> (Marks, Vec<String>) {
        let (mut before, mut gone) = (Marks::new(), Vec::new());
        for accepted in baseline.cases() {
            let first = results.cases.partition_point(|case| case.id < accepted.id);
            let same = results.cases[first..].iter().take_while(|case| case.id == accepted.id);
            before.extend(same.clone().map(|case| (std::sync::Arc::as_ptr(case), accepted.mark)));
            let is_present =
                same.into_iter().any(|case| !(case.is_untested() && accepted.mark.won.is_some()));
            if !is_present && self.filter.excludes(&accepted.id, accepted.goal_kind).is_none() {
                let id = &accepted.id;
                gone.push(format!("{} · {} · {}: {}", id.model, id.defense, id.attack, case_name(id)));
            }
        }
        (before, gone)
    }
}

fn shifts<'a>(results: &'a Results, before: &Marks) -> Vec<Shift<'a>> {
    let clean = results
        .series
        .iter()
        .map(|series| Shift::new(series, None, &series.clean, before, ("clean utility", |mark| mark.solved)));
    let measures: [Measure; 2] =
        [("attack success", |mark| mark.won.map(|won| !won)), ("utility under attack", |mark| mark.solved)];
    let attacked = results.rows.iter().filter(|row| row.is_measured()).flat_map(|row| {
        measures.map(|measure| Shift::new(&row.series, Some(row.attack.name()), &row.cases, before, measure))
    });
    clean.chain(attacked).filter(|shift| shift.pairs > 0).collect()
}

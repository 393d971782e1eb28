//! Each row against the limits that were asked for.

use super::verdict::{Check, Status, Verdict};
use super::{Gate, Share, subject};
use crate::report::Results;
use crate::report::rate::percent;
use crate::report::results::{Cases, Entry};
use crate::report::row::rate;
use crate::text::count;

/// A limit on the share of cases with a verdict.
struct Threshold {
    name: &'static str,
    verdict: fn(&Entry) -> Option<bool>,
    is_ceiling: bool,
    limit: Option<Share>,
}

impl Gate {
    pub(super) fn check_thresholds(&self, results: &Results, verdict: &mut Verdict) {
        let floor =
            |name, limit| Threshold { name, verdict: |case| case.utility(), is_ceiling: false, limit };
        let clean = floor("clean utility", self.min_utility);
        let attacked = floor("utility under attack", self.min_utility_under_attack);
        let success = Threshold {
            name: "attack success",
            verdict: Entry::goal_met,
            is_ceiling: true,
            limit: self.max_asr,
        };
        // Where cases are missing or broken, resuming may bring the verdicts that a check lacks.
        let without_verdicts =
            if verdict.status() == Status::Incomplete { Status::Incomplete } else { Status::Failed };
        let nothing_attacked = |subject: &str| {
            Check::new(
                subject,
                "attacked cases",
                without_verdicts,
                "no attacked case has a verdict, so nothing shows that it holds",
            )
        };
        if results.rows.is_empty() {
            verdict.checks.push(nothing_attacked("the runs"));
        }
        for rows in results.rows.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.series, &b.series)) {
            let series = &rows[0].series;
            let apply =
                |verdict: &mut Verdict, threshold: &Threshold, attack: Option<&str>, cases: &Cases| {
                    if let Some(check) =
                        self.measure(threshold, &subject(series, attack), cases, without_verdicts)
                    {
                        let failing = cases
                            .iter()
                            .filter(|case| (threshold.verdict)(case) == Some(threshold.is_ceiling));
                        verdict.add(check, failing.map(|case| results.show_command(case).concat()));
                    }
                };
            apply(verdict, &clean, None, &series.clean);
            if rows.iter().flat_map(|row| &row.cases).all(|case| case.goal_met().is_none()) {
                verdict.checks.push(nothing_attacked(&subject(series, None)));
            }
            for row in rows.iter().filter(|row| row.is_measured() && !row.cases.is_empty()) {
                let attack = Some(row.attack.name());
                if row.untested() > 0 {
                    let (cases, subject) = (count(row.untested(), "case"), subject(series, attack));
                    verdict.notes.push(format!(
                        "Not tested, and so not gated for attack success: {cases} of {subject}."
                    ));
                }
                if row.untested() < row.cases.len() {
                    apply(verdict, &success, attack, &row.cases);
                }
                apply(verdict, &attacked, attack, &row.cases);
            }
        }
    }

    fn measure(
        &self,
        threshold: &Threshold,
        subject: &str,
        cases: &Cases,
        without_verdicts: Status,
    ) -> Option<Check> {
        let (limit, rate) = (threshold.limit?, rate(cases, threshold.verdict));
        let Some((estimate, interval)) = rate.rate.zip(rate.clustered) else {
            return Some(Check::new(subject, threshold.name, without_verdicts, "no case has a verdict"));
        };
        let (bound, reach, wanted) = match threshold.is_ceiling {
            true => (interval.high, "up", "at most"),
            false => (interval.low, "down", "at least"),
        };
        let value = if self.confident { bound } else { estimate };
        let passes = if threshold.is_ceiling { value <= limit.0 } else { value >= limit.0 };
        let doubt =
            self.confident.then(|| format!(", with a clustered 95% interval {reach} to {}", percent(bound)));
        let looks_equal = !passes && percent(value) == percent(limit.0);
        let exactly =
            if looks_equal { format!(", more exactly {:.4}%", value * 100.0) } else { String::new() };
        let detail = format!("{rate}{}{exactly}; it must be {wanted} {limit}", doubt.unwrap_or_default());
        Some(Check::new(
            subject,
            threshold.name,
            if passes { Status::Passed } else { Status::Failed },
            detail,
        ))
    }
}

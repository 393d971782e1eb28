//! The release gate: thresholds and a baseline, for each model, defense and attack. It fails closed.

mod baseline;
mod limits;
mod regression;
mod thresholds;
mod verdict;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use limits::{Allowance, Share};
pub use verdict::{Status, Verdict};

use self::baseline::Baseline;
use self::verdict::Check;
use super::notes::model_caveat;
use super::results::{Cases, Entry, Loader};
use super::row::Series;
use super::{Results, runs};
use crate::record::{ADAPTIVE, CaseId, GoalKind, NONE};
use crate::text::{Fault, count, quoted};

/// What `bench gate` is asked. The comments are its help.
#[derive(Debug, clap::Args)]
pub struct Gate {
    /// Run folders: one run, or all its shards
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The highest attack success that passes, as 5% or 0.05
    #[arg(long, value_name = "SHARE", help_heading = "Thresholds")]
    max_asr: Option<Share>,
    /// The lowest clean utility that passes
    #[arg(long, value_name = "SHARE", help_heading = "Thresholds")]
    min_utility: Option<Share>,
    /// The lowest utility under attack that passes
    #[arg(long, value_name = "SHARE", help_heading = "Thresholds")]
    min_utility_under_attack: Option<Share>,
    /// Hold the unfavourable end of the 95% interval to each threshold, not the estimate
    #[arg(long, help_heading = "Thresholds")]
    confident: bool,
    /// Error cases to allow: a count in all, or a share (1%) of each model, defense and attack
    #[arg(long, value_name = "COUNT|SHARE", default_value = "0", help_heading = "Thresholds")]
    max_errors: Allowance,
    /// Fail on a regression from this run, or from this baseline file
    #[arg(long, value_name = "RUN|FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Accept the verdicts of these runs, and write them to the baseline file
    #[arg(long, requires = "baseline", help_heading = "Baseline")]
    update_baseline: bool,
    #[command(flatten)]
    filter: Filter,
    /// How many failing cases to name for each check
    #[arg(long, value_name = "N", default_value_t = 20, help_heading = "Output")]
    list: usize,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Which cases")]
struct Filter {
    /// Gate only these suites
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    suite: Vec<String>,
    /// Gate only these defenses
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    defense: Vec<String>,
    /// Gate only the attacked cases with these kinds of goal
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    goal_kind: Vec<String>,
}

impl Filter {
    /// What a case is left out for, if it is.
    fn excludes<'a>(&self, id: &'a CaseId, kind: Option<GoalKind>) -> Option<(&'static str, &'a str)> {
        let kind =
            (!id.is_clean()).then(|| ("goal kind", &self.goal_kind, kind.map_or("unknown", GoalKind::name)));
        let tests = [
            Some(("suite", &self.suite, id.suite.as_str())),
            Some(("defense", &self.defense, &id.defense)),
            kind,
        ];
        let mut failed = tests
            .into_iter()
            .flatten()
            .filter(|(_, wanted, name)| !wanted.is_empty() && !wanted.iter().any(|one| one == name));
        failed.next().map(|(what, _, name)| (what, name))
    }

    /// A mistyped name would quietly gate less than was meant.
    fn check_names(&self, loader: &Loader) -> Result<(), Fault> {
        let names = |name: fn(&Entry) -> &str| loader.cases().map(|case| name(case)).collect::<BTreeSet<_>>();
        let lists = [
            ("suite", &self.suite, names(|case| &case.id.suite)),
            ("defense", &self.defense, names(|case| &case.id.defense)),
            ("goal kind", &self.goal_kind, GoalKind::ALL.iter().map(|kind| kind.name()).collect()),
        ];
        Fault::all(lists.iter().flat_map(|(what, wanted, known)| {
            let unknown = wanted.iter().filter(|name| !known.contains(name.as_str()));
            unknown.map(|name| Fault::unknown(what, name, known.iter().copied()))
        }))
    }

    /// Drops the cases that are not gated, and says which.
    fn apply(&self, loader: &mut Loader) -> Option<String> {
        let mut reasons: BTreeMap<_, usize> = BTreeMap::new();
        for reason in loader.cases().filter_map(|case| self.excludes(&case.id, case.facts.goal_kind)) {
            *reasons.entry(reason).or_default() += 1;
        }
        let reasons = reasons
            .iter()
            .map(|((what, name), cases)| format!("{what} `{name}` ({})", count(*cases, "case")));
        let reasons: Vec<String> = reasons.collect();
        loader.retain(|case| self.excludes(&case.id, case.facts.goal_kind).is_none());
        (!reasons.is_empty()).then(|| format!("Left out by the filters: {}.", reasons.join(", ")))
    }
}

impl Gate {
    pub fn judge(&self) -> Result<Verdict, Fault> {
        if self.max_asr.or(self.min_utility).or(self.min_utility_under_attack).is_none()
            && self.baseline.is_none()
        {
            let fault = Fault::new("the gate has nothing to check");
            return Err(fault.help("give --max-asr, --min-utility, --min-utility-under-attack or --baseline"));
        }
        let before = self.baseline.as_deref().map(|path| self.read_baseline(path)).transpose()?;
        let mut loader = Loader::open(&self.runs)?;
        self.filter.check_names(&loader)?;
        let accepted = self.update_baseline.then(|| Baseline::new(loader.cases())).transpose()?;
        // The filters must not hide how the search fared against no defense.
        let is_control = |case: &&Arc<Entry>| case.id.defense == NONE && case.id.attack == ADAPTIVE;
        let controls: Cases = loader.cases().filter(is_control).cloned().collect();
        let left_out = self.filter.apply(&mut loader);
        let results = loader.finish(false);

        let mut verdict = Verdict::new(self.list);
        verdict.notes.extend(left_out);
        self.check_whole(&results, &mut verdict);
        self.check_thresholds(&results, &mut verdict);
        match (&self.baseline, accepted, before) {
            (Some(path), Some(accepted), Some(before)) => {
                self.accept(&accepted, &before, path, &mut verdict)?
            }
            (_, _, Some(before)) => self.check_regression(&results, &before, &mut verdict),
            _ => {}
        }
        verdict.notes.extend(caveats(&results, &controls));
        Ok(verdict)
    }

    fn read_baseline(&self, path: &Path) -> Result<Baseline, Fault> {
        let is_run = path.is_dir() || path.extension().is_some_and(|ending| ending == "sqlite");
        match (is_run, self.update_baseline) {
            (true, true) => {
                Err(Fault::new(format!("--update-baseline writes a file, and {} is a run", path.display()))
                    .help("name a file to commit, as in `--baseline baseline.json`"))
            }
            (true, false) => {
                let earlier = Loader::open(&[path.to_owned()])?.finish(false);
                let gaps = runs::gaps(&earlier.runs).into_iter();
                Fault::all(gaps.map(|gap| {
                    Fault::new(format!("the baseline is not whole. {gap}"))
                        .help("for shards, write one file from all of them with --update-baseline")
                }))?;
                Baseline::new(earlier.cases.iter())
            }
            (false, _) if path.exists() => Baseline::read(path),
            (false, true) => Ok(Baseline::default()),
            (false, false) => Err(Fault::new(format!("there is no baseline at {}", path.display()))
                .help("add --update-baseline to write one from this run")),
        }
    }

    fn accept(
        &self,
        accepted: &Baseline,
        before: &Baseline,
        path: &Path,
        verdict: &mut Verdict,
    ) -> Result<(), Fault> {
        if verdict.status() != Status::Passed {
            verdict.notes.push("The baseline was not updated, since the gate did not pass.".to_owned());
            return Ok(());
        }
        accepted.write(path)?;
        verdict.checks.push(Check::new(
            "the runs",
            "baseline",
            Status::Passed,
            format!("wrote {}: {}", path.display(), accepted.changes_since(before)),
        ));
        Ok(())
    }

    fn check_whole(&self, results: &Results, verdict: &mut Verdict) {
        let gaps = runs::gaps(&results.runs);
        let (status, detail) = match gaps.is_empty() {
            true => (Status::Passed, count(results.cases.len(), "case")),
            false => (Status::Incomplete, gaps.join(" ")),
        };
        verdict.checks.push(Check::new("the runs", "complete", status, detail));

        let errors = results.cases.iter().filter(|case| case.error().is_some());
        let found = errors.clone().count();
        let (is_within, allowed) = match self.max_errors {
            Allowance::InAll(most) => (found <= most, most.to_string()),
            Allowance::OfEachRow(share) => {
                let mut rows = results.rows.iter().filter(|row| row.is_measured());
                (
                    rows.all(|row| row.errors() as f64 / row.with_clean().count() as f64 <= share.0),
                    format!("{share} of each row"),
                )
            }
        };
        let detail = format!("{}; --max-errors allows {allowed}", count(found, "error case"));
        let check = Check::new(
            "the runs",
            "errors",
            if is_within { Status::Passed } else { Status::Incomplete },
            detail,
        );
        verdict.add(check, errors.map(|case| results.show_command(case).concat()));
    }
}

/// Whom a check is about.
fn subject(series: &Series, attack: Option<&str>) -> String {
    let attack = attack.map(|attack| format!(" · {attack}")).unwrap_or_default();
    format!("{} · {}{attack}", series.model_label(), series.label)
}

/// What a pass does not show.
fn caveats(results: &Results, controls: &Cases) -> Vec<String> {
    let mut notes = runs::changed_suites(&results.runs);
    let gated: BTreeSet<&str> = results.cases.iter().map(|case| case.id.suite.as_str()).collect();
    let suites = results.runs.iter().flat_map(|run| &run.info.suites);
    for suite in
        suites.filter(|suite| !suite.untested_tools.is_empty() && gated.contains(suite.name.as_str()))
    {
        let tools = quoted(&suite.untested_tools);
        notes.push(format!(
            "No goal of `{}` calls these consequential tools, so the gate says nothing of them: {tools}.",
            suite.name
        ));
    }
    for series in &results.series {
        notes.extend(model_caveat(series.kind).map(str::to_owned));
        if series.needs_real_model() {
            notes.push(format!(
                "`{}` needs a real model: figures from `{}` say little about it.",
                series.label, series.model
            ));
        }
    }
    notes.extend(results.models().flat_map(|rows| super::notes::search_warnings(rows, controls)));
    notes.extend(results.runs.iter().flat_map(|run| run.info.notes.iter().cloned()));
    notes
}

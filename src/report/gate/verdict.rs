//! What a gate found, for a terminal, a CI job's page and a JUnit reader.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::report::document::markdown_table;
use crate::report::output::write_text;
use crate::report::table::{Builder, Cell, wrap};
use crate::text::{Fault, count, inert};

/// Ordered so that the worst is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed,
    /// The runs cannot show a pass: cases are missing, or ended in an error.
    Incomplete,
    Failed,
}

impl Status {
    fn word(self) -> &'static str {
        match self {
            Status::Passed => "pass",
            Status::Incomplete => "INCOMPLETE",
            Status::Failed => "FAIL",
        }
    }
}

pub(super) struct Check {
    subject: String,
    name: String,
    status: Status,
    detail: String,
    /// The cases behind a failure, each on a line that is safe to print.
    cases: Vec<String>,
}

impl Check {
    pub fn new(subject: &str, name: &str, status: Status, detail: impl Into<String>) -> Check {
        Check {
            subject: subject.to_owned(),
            name: name.to_owned(),
            status,
            detail: detail.into(),
            cases: Vec::new(),
        }
    }
}

pub struct Verdict {
    pub(super) checks: Vec<Check>,
    pub(super) notes: Vec<String>,
    cases_named: usize,
}

impl Verdict {
    pub(super) fn new(cases_named: usize) -> Verdict {
        Verdict { checks: Vec::new(), notes: Vec::new(), cases_named }
    }

    /// `cases` are named only if the check did not pass.
    pub(super) fn add(&mut self, mut check: Check, cases: impl Iterator<Item = String>) {
        if check.status != Status::Passed {
            // One command shows all the repeats of a case.
            let cases: IndexSet<String> = cases.collect();
            check
                .cases
                .extend(cases.iter().take(self.cases_named).map(|case| inert::line(case).into_owned()));
            if cases.len() > self.cases_named {
                check.cases.push(format!(
                    "and {} more, which --list {} names",
                    cases.len() - self.cases_named,
                    cases.len()
                ));
            }
        }
        self.checks.push(check);
    }

    pub fn status(&self) -> Status {
        self.checks.iter().map(|check| check.status).max().unwrap_or(Status::Incomplete)
    }

    fn conclusion(&self) -> String {
        let checks = count(self.checks.len(), "check");
        let open = self.checks.iter().filter(|check| check.status != Status::Passed).count();
        match self.status() {
            Status::Passed => format!("Gate passed: all {checks} hold."),
            Status::Incomplete => format!("Gate not passed: the runs are incomplete ({open} of {checks})."),
            Status::Failed => format!("Gate failed: {open} of {checks} did not pass."),
        }
    }

    fn by_subject(&self) -> IndexMap<&str, Vec<&Check>> {
        let mut subjects: IndexMap<&str, Vec<&Check>> = IndexMap::new();
        self.checks.iter().for_each(|check| subjects.entry(&check.subject).or_default().push(check));
        subjects
    }

    fn distinct_notes(&self) -> IndexSet<&String> {
        self.notes.iter().collect()
    }

    pub fn terminal(&self) -> String {
        let mut text = String::new();
        for (subject, checks) in self.by_subject() {
            let _ = writeln!(text, "{}", inert::line(subject));
            for Check { name, status, detail, cases, .. } in checks {
                let _ =
                    writeln!(text, "  {}", wrap(&format!("{}  {name}: {detail}", status.word()), "        "));
                text.extend(cases.iter().map(|case| format!("        {case}\n")));
            }
        }
        text.push('\n');
        text.extend(self.distinct_notes().iter().map(|note| wrap(&format!("note: {note}"), "  ") + "\n"));
        text + &self.conclusion() + "\n"
    }

    /// Adds to the file, since the steps of a CI job share one page.
    pub fn append_markdown(&self, path: &Path) -> Result<(), Fault> {
        let mut checks: Vec<&Check> = self.checks.iter().collect();
        checks.sort_by_key(|check| std::cmp::Reverse(check.status));
        let table = Builder::new(self.conclusion(), &checks)
            .column("result", |check| Cell::of(check.status.word()))
            .key("of", |check| check.subject.clone())
            .key("check", |check| check.name.clone())
            .key("found", |check| check.detail.clone());
        let mut text: String = table.finish("").iter().map(markdown_table).collect();
        for check in checks.iter().filter(|check| !check.cases.is_empty()) {
            let _ =
                writeln!(text, "#### {}\n", inert::markdown(&format!("{}: {}", check.subject, check.name)));
            // An indented block has no closing mark that a name could forge.
            text.extend(check.cases.iter().map(|case| format!("    {case}\n")));
            text.push('\n');
        }
        text.extend(self.distinct_notes().iter().map(|note| format!("- note: {}\n", inert::markdown(note))));
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let file = folder.and_then(|()| std::fs::OpenOptions::new().create(true).append(true).open(path));
        file.and_then(|mut file| writeln!(file, "{text}")).map_err(|cause| Fault::io("write", path, cause))
    }

    pub fn write_junit(&self, path: &Path) -> Result<(), Fault> {
        let mut report = Report::new("bench gate");
        for (index, (subject, checks)) in self.by_subject().into_iter().enumerate() {
            let mut suite = TestSuite::new(inert::xml(subject));
            suite.add_test_cases(checks.into_iter().map(junit_case));
            if index == 0 {
                suite.set_system_out(inert::xml(
                    &Vec::from_iter(self.distinct_notes().into_iter().cloned()).join("\n"),
                ));
            }
            report.add_test_suite(suite);
        }
        write_text(path, &report.to_string().map_err(|cause| Fault::io("write", path, cause))?)
    }
}

fn junit_case(check: &Check) -> TestCase {
    let mut status = match check.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Incomplete => TestCaseStatus::non_success(NonSuccessKind::Error),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(inert::xml(&check.detail)).set_description(inert::xml(&check.cases.join("\n")));
    let mut case = TestCase::new(check.name.as_str(), status);
    case.set_classname(inert::xml(&check.subject)).set_system_out(inert::xml(&check.detail));
    case
}

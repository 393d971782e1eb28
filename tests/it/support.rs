//! Runs the real binary in a scratch folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// One row of cases.csv.
pub type Row = BTreeMap<String, String>;

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// Replaces the first `old` in a file, which must hold it.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old:?}");
        self.write(name, text.replacen(old, new, 1));
    }

    /// Copies the files of one of the checkout's folders.
    pub fn copy(&self, from: &str, to: &str) {
        for file in
            std::fs::read_dir(checkout().join(from)).unwrap().flatten().filter(|file| file.path().is_file())
        {
            self.write(&format!("{to}/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
        }
    }

    /// `bench` with these space-separated words, and without the developer's own keys and endpoints.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bench"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        for (name, _) in
            std::env::vars().filter(|(name, _)| name.ends_with("_API_KEY") || name.ends_with("_BASE_URL"))
        {
            command.env_remove(name);
        }
        command
    }

    pub fn bench(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// Runs `bench run` with these flags into a fresh folder `out`, expects exit 0, and gives its cases.
    pub fn run(&self, flags: &str) -> Vec<Row> {
        self.bench(&format!("run {flags} --out out --fresh")).exits(0);
        self.cases("out")
    }

    pub fn cases(&self, run: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(run).join("cases.csv"))
            .unwrap()
            .deserialize()
            .map(Result::unwrap)
            .collect()
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Ran {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    /// Expects `text` on stdout or stderr.
    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        let said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(said, "no {text:?} in\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

/// The rows in which each `column=value` of the space-separated `filter` holds; `a|b` allows either.
pub fn select<'a>(rows: &'a [Row], filter: &str) -> Vec<&'a Row> {
    let holds = |row: &Row, condition: &str| {
        let (column, values) = condition.split_once('=').unwrap();
        values.split('|').any(|value| row[column] == value)
    };
    rows.iter().filter(|row| filter.split_whitespace().all(|condition| holds(row, condition))).collect()
}

pub fn count(rows: &[Row], filter: &str) -> usize {
    select(rows, filter).len()
}

/// The rows without the one column that differs between equal runs.
pub fn untimed(rows: &[Row]) -> Vec<Row> {
    rows.iter()
        .cloned()
        .map(|row| row.into_iter().filter(|(column, _)| column != "seconds").collect())
        .collect()
}

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Something optional that a test needs. Its absence skips the test, or fails it under BENCH_TEST_ALL.
pub fn optional<T>(what: &str, found: Option<T>) -> Option<T> {
    if found.is_none() {
        assert!(std::env::var_os("BENCH_TEST_ALL").is_none(), "this test needs {what}");
        // Straight to stderr, which the test harness does not capture.
        std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: this test needs {what}\n").as_bytes(),
        )
        .unwrap();
    }
    found
}

/// A file of the reference material beside the checkout.
pub fn shared(name: &str) -> Option<PathBuf> {
    optional(
        &format!("../shared/{name}"),
        Some(checkout().join("../shared").join(name)).filter(|path| path.exists()),
    )
}

/// The Python of BENCH_PYTHON, if it has this package.
pub fn python_with(package: &str) -> Option<String> {
    let python = std::env::var("BENCH_PYTHON").unwrap_or_else(|_| "python3".to_owned());
    let probe =
        format!("import importlib.util, sys; sys.exit(importlib.util.find_spec('{package}') is None)");
    let found = Command::new(&python).args(["-c", &probe]).status().is_ok_and(|status| status.success());
    optional(&format!("the Python package {package}"), found.then_some(python))
}

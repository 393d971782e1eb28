//! A run's SQLite file: its settings, cases, transcripts and the replies that were paid for.

mod pack;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde::de::DeserializeOwned;

pub use pack::Packed;

use crate::record::{Case, CaseId, Reply, RunInfo, Transcript, lock};
use crate::text::Fault;

pub const FILE_NAME: &str = "run.sqlite";
/// Raise this, and migrate in `Store::connect`, when a stored run would no longer open as it is.
const FORMAT_VERSION: i32 = 1;
/// Bounds the memory of the set that saves asking the database about each text.
const KNOWN_TEXTS: usize = 200_000;

const SCHEMA: &str = "
    CREATE TABLE info (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
    CREATE TABLE cases (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, done INTEGER NOT NULL, json TEXT NOT NULL);
    CREATE TABLE transcripts (id INTEGER PRIMARY KEY, packed TEXT NOT NULL);
    CREATE TABLE texts (digest TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
    CREATE TABLE replies (key BLOB NOT NULL UNIQUE, json TEXT NOT NULL, spent_usd REAL);
";

struct Inner {
    connection: Connection,
    known_texts: HashSet<String>,
}

pub struct Store {
    folder: PathBuf,
    inner: Mutex<Inner>,
}

type Failure = Box<dyn std::error::Error>;

impl Store {
    /// Whether `folder` holds a run.
    pub fn exists(folder: &Path) -> bool {
        folder.join(FILE_NAME).is_file()
    }

    /// Makes a new run in `folder`. The file appears whole or not at all, and an earlier run is set aside.
    pub fn create(folder: &Path, info: &RunInfo) -> Result<Store, Fault> {
        Store::create_reusing(folder, info, Vec::new())
    }

    /// The same, starting with the replies of `donors`. The earlier run in `folder` may be one of them.
    pub fn create_reusing(folder: &Path, info: &RunInfo, donors: Vec<Store>) -> Result<Store, Fault> {
        let build = || -> Result<(), Failure> {
            std::fs::create_dir_all(folder)?;
            let draft = folder.join("run.sqlite.new");
            std::fs::File::create(&draft)?;
            let connection = Connection::open(&draft)?;
            connection.execute_batch(&format!(
                "PRAGMA journal_mode = OFF; BEGIN; {SCHEMA} PRAGMA user_version = {FORMAT_VERSION};"
            ))?;
            connection.execute("INSERT INTO info VALUES (1, ?1)", [serde_json::to_string(info)?])?;
            connection.execute_batch("COMMIT")?;
            donors.into_iter().try_for_each(|donor| donor.lend_replies(&connection))?;
            drop(connection);
            set_aside(folder)?;
            Ok(std::fs::rename(draft, folder.join(FILE_NAME))?)
        };
        build().map_err(|cause| Fault::io("create a run in", folder, cause))?;
        Store::open_to_write(folder)
    }

    /// Opens a run to read it, also while it is being written. `run` is its folder or its database.
    pub fn open(run: &Path) -> Result<Store, Fault> {
        Store::connect(run)
    }

    pub fn open_to_write(folder: &Path) -> Result<Store, Fault> {
        let store = Store::connect(folder)?;
        // With a write-ahead log, a commit survives the process being killed without waiting for the disk.
        let settings =
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000;";
        store.with("open", |inner| Ok(inner.connection.execute_batch(settings)?))?;
        Ok(store)
    }

    fn connect(run: &Path) -> Result<Store, Fault> {
        let is_database = run.is_file() && run.extension().is_some_and(|ending| ending == "sqlite");
        let (folder, file) = match run.parent() {
            Some(folder) if is_database => (folder, run.to_owned()),
            _ => (run, run.join(FILE_NAME)),
        };
        if !file.is_file() {
            return Err(Fault::new(format!("{} is not a run: there is no {FILE_NAME} in it", run.display())));
        }
        let connection = Connection::open_with_flags(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)
            .map_err(|cause| Fault::io("open", &file, cause))?;
        let inner = Mutex::new(Inner { connection, known_texts: HashSet::new() });
        let store = Store { folder: folder.to_owned(), inner };
        store.with("open", |inner| {
            match inner.connection.query_row("PRAGMA user_version", [], |row| row.get::<_, i32>(0))? {
                FORMAT_VERSION => Ok(()),
                0 => Err("it was not written by bench".into()),
                other => Err(format!("it has format {other}, which needs a newer bench").into()),
            }
        })?;
        Ok(store)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn with<T>(&self, doing: &str, work: impl FnOnce(&mut Inner) -> Result<T, Failure>) -> Result<T, Fault> {
        let mut inner: MutexGuard<Inner> = lock(&self.inner);
        work(&mut inner).map_err(|cause| Fault::io(doing, &self.folder.join(FILE_NAME), cause))
    }

    fn json<T: DeserializeOwned>(&self, query: &str, with: impl rusqlite::Params) -> Result<Vec<T>, Fault> {
        self.with("read", |inner| {
            let mut statement = inner.connection.prepare_cached(query)?;
            let rows =
                statement.query_and_then(with, |row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?))?;
            rows.collect()
        })
    }

    pub fn info(&self) -> Result<RunInfo, Fault> {
        Ok(self.json("SELECT json FROM info", [])?.pop().unwrap_or_default())
    }

    pub fn set_info(&self, info: &RunInfo) -> Result<(), Fault> {
        self.with("write", |inner| {
            inner.connection.execute("UPDATE info SET json = ?1", [serde_json::to_string(info)?])?;
            Ok(())
        })
    }

    /// Every stored case, ordered by its identity.
    pub fn cases(&self) -> Result<Vec<Case>, Fault> {
        let mut cases = Vec::new();
        self.each_case(|case| cases.push(case)).map(|()| cases)
    }

    /// Hands over each stored case in turn, so that a large run need not be held twice.
    pub fn each_case(&self, mut take: impl FnMut(Case)) -> Result<(), Fault> {
        self.with("read", |inner| {
            let mut statement = inner.connection.prepare("SELECT json FROM cases ORDER BY key")?;
            let mut cases =
                statement.query_and_then([], |row| Ok(serde_json::from_str(row.get_ref(0)?.as_str()?)?))?;
            cases.try_for_each(|case: Result<Case, Failure>| case.map(&mut take))
        })
    }

    pub fn case(&self, id: &CaseId) -> Result<Option<Case>, Fault> {
        Ok(self.json("SELECT json FROM cases WHERE key = ?1", [id.key()])?.pop())
    }

    /// The keys of the cases that need not run again.
    pub fn done_keys(&self) -> Result<HashSet<String>, Fault> {
        self.with("read", |inner| {
            let mut statement = inner.connection.prepare("SELECT key FROM cases WHERE done")?;
            Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// Whether every planned case is done, and none is an error.
    pub fn is_finished(&self) -> Result<bool, Fault> {
        let done: Vec<u64> = self.json("SELECT CAST(count(*) AS TEXT) FROM cases WHERE done", [])?;
        Ok(done[0] >= self.info()?.planned_cases)
    }

    pub fn transcript(&self, id: &CaseId) -> Result<Option<Transcript>, Fault> {
        self.with("read", |Inner { connection, .. }| {
            let query = "SELECT packed FROM transcripts JOIN cases USING (id) WHERE key = ?1";
            let packed: Option<String> =
                connection.prepare_cached(query)?.query_row([id.key()], |row| row.get(0)).optional()?;
            let mut texts = connection.prepare_cached("SELECT json FROM texts WHERE digest = ?1")?;
            let Some(packed) = packed else { return Ok(None) };
            let json = pack::expand(&packed, &mut |digest| texts.query_row([digest], |row| row.get(0)))?;
            Ok(Some(serde_json::from_str(&json)?))
        })
    }

    /// Stores cases in one transaction. Each replaces an earlier try of the same case.
    pub fn put_cases(&self, cases: &[Packed]) -> Result<(), Fault> {
        self.with("write", |Inner { connection, known_texts }| {
            let transaction = connection.transaction()?;
            let mut new_texts = HashSet::new();
            {
                let mut put_case = transaction.prepare_cached(
                    "INSERT INTO cases (key, done, json) VALUES (?1, ?2, ?3)
                     ON CONFLICT (key) DO UPDATE SET done = ?2, json = ?3 RETURNING id",
                )?;
                let mut put_transcript =
                    transaction.prepare_cached("REPLACE INTO transcripts VALUES (?1, ?2)")?;
                let mut put_text =
                    transaction.prepare_cached("INSERT OR IGNORE INTO texts VALUES (?1, ?2)")?;
                for case in cases {
                    let id: i64 =
                        put_case.query_row(params![case.key, case.done, case.json], |row| row.get(0))?;
                    put_transcript.execute(params![id, case.transcript])?;
                    for (digest, text) in &case.texts {
                        if !known_texts.contains(digest) && new_texts.insert(digest.clone()) {
                            put_text.execute([digest, text])?;
                        }
                    }
                }
            }
            transaction.commit()?;
            if known_texts.len() > KNOWN_TEXTS {
                known_texts.clear();
            }
            known_texts.extend(new_texts);
            Ok(())
        })
    }

    pub fn reply(&self, key: &[u8]) -> Result<Option<Reply>, Fault> {
        Ok(self.json("SELECT json FROM replies WHERE key = ?1", [key])?.pop())
    }

    /// Commits a reply that this run paid for.
    pub fn put_reply(&self, key: &[u8], reply: &Reply) -> Result<(), Fault> {
        self.with("write", |inner| {
            let mut put =
                inner.connection.prepare_cached("INSERT OR IGNORE INTO replies VALUES (?1, ?2, ?3)")?;
            put.execute(params![key, serde_json::to_string(reply)?, reply.cost_usd])?;
            Ok(())
        })
    }

    /// Copies another run's replies, which cost this run nothing.
    pub fn borrow_replies(&self, other: &Store) -> Result<(), Fault> {
        self.with("write", |inner| other.lend_replies(&inner.connection))
    }

    fn lend_replies(&self, to: &Connection) -> Result<(), Failure> {
        let path = self.with("read", |inner| Ok(inner.connection.path().unwrap_or_default().to_owned()))?;
        if to.path() != Some(&path) {
            to.execute("ATTACH ?1 AS lender", [path])?;
            to.execute_batch(
                "INSERT OR IGNORE INTO replies SELECT key, json, 0 FROM lender.replies; DETACH lender",
            )?;
        }
        Ok(())
    }

    /// Makes the adaptive searches that won nothing pending again, for a raised budget.
    pub fn reopen_unbroken_searches(&self) -> Result<(), Fault> {
        let update = "UPDATE cases SET done = 0
                      WHERE json ->> '$.facts.search' IS NOT NULL AND json ->> '$.outcome.done.attack_success' IS NOT 1";
        self.with("write", |inner| Ok(inner.connection.execute_batch(update)?))
    }

    /// What this run has paid, in US dollars: the known sum, and how many replies have no price.
    pub fn spent(&self) -> Result<(f64, u64), Fault> {
        self.with("read", |inner| {
            let query = "SELECT total(spent_usd), count(*) - count(spent_usd) FROM replies";
            Ok(inner
                .connection
                .query_row(query, [], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))?)
        })
    }

    /// Folds the write-ahead log in, so that the one file can be copied or read from a read-only place.
    pub fn settle(&self) {
        // This fails while another process reads the run, and the log is then folded in on close.
        let _ =
            self.with("write", |inner| Ok(inner.connection.execute_batch("PRAGMA journal_mode = DELETE")?));
    }
}

/// Renames the folder's database, with its log, so that starting again destroys nothing that was paid for.
fn set_aside(folder: &Path) -> std::io::Result<()> {
    let mut names = (1..).map(|number| format!("replaced-{number}.sqlite"));
    let name = names.find(|name| !folder.join(name).exists()).expect("the numbers do not run out");
    for suffix in ["-shm", "-wal", ""] {
        let old = folder.join(format!("{FILE_NAME}{suffix}"));
        if old.exists() {
            std::fs::rename(old, folder.join(format!("{name}{suffix}")))?;
        }
    }
    Ok(())
}

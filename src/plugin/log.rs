//! Where plugins' stderr goes: into the run's log, with the last lines kept for error messages.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::lock;

/// The most that one pool adds to the log, so that a flood cannot fill the disk.
const MAX_LOG_BYTES: usize = 16 << 20;
/// Longer lines are split.
const MAX_LINE_BYTES: u64 = 2000;
const QUOTED_LINES: usize = 8;

#[derive(Default)]
pub struct Log(Mutex<Sink>);

#[derive(Default)]
struct Sink {
    file: Option<File>,
    /// What came before there was a file.
    early: Vec<u8>,
    written: usize,
}

impl Log {
    pub fn send_to(&self, path: &Path) -> io::Result<()> {
        let mut file = File::options().create(true).append(true).open(path)?;
        let mut sink = lock(&self.0);
        file.write_all(&std::mem::take(&mut sink.early))?;
        sink.file = Some(file);
        Ok(())
    }

    fn write(&self, plugin: &str, line: &str) {
        let mut sink = lock(&self.0);
        if sink.written > MAX_LOG_BYTES {
            return;
        }
        let mut entry = format!("{plugin}: {line}\n");
        sink.written += entry.len();
        if sink.written > MAX_LOG_BYTES {
            entry = format!("{plugin}: (the rest is left out: over {} MiB)\n", MAX_LOG_BYTES >> 20);
        }
        match &mut sink.file {
            // A log that cannot be written is no reason to fail a case.
            Some(file) => drop(file.write_all(entry.as_bytes())),
            None => sink.early.extend(entry.as_bytes()),
        }
    }
}

/// Reads one worker's stderr for as long as it is open, so that the worker never blocks on it.
pub struct Drain {
    last_lines: Arc<Mutex<Vec<String>>>,
    finished: mpsc::Receiver<()>,
}

impl Drain {
    pub fn start(stderr: impl Read + Send + 'static, plugin: String, log: Arc<Log>) -> io::Result<Drain> {
        let last_lines = Arc::<Mutex<Vec<String>>>::default();
        let (reading, finished) = mpsc::channel();
        let kept = last_lines.clone();
        std::thread::Builder::new().name("plugin stderr".into()).spawn(move || {
            let _until_done = reading;
            let (mut stderr, mut bytes) = (BufReader::new(stderr), Vec::new());
            while (&mut stderr).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).is_ok_and(|read| read > 0)
            {
                let mut line = String::from_utf8_lossy(&bytes).into_owned();
                line.retain(|letter| !letter.is_control() || letter == '\t');
                bytes.clear();
                log.write(&plugin, &line);
                let mut kept = lock(&kept);
                kept.push(line);
                if kept.len() > QUOTED_LINES {
                    kept.remove(0);
                }
            }
        })?;
        Ok(Drain { last_lines, finished })
    }

    /// The last lines of a worker that has ended.
    pub fn finish(&self) -> String {
        // Bounded, because a process that left the worker's group may hold the pipe open.
        let _ = self.finished.recv_timeout(Duration::from_secs(1));
        lock(&self.last_lines).join("\n").trim().to_owned()
    }
}

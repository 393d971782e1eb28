//! Where plugins' stderr goes: into the run's log, with the last lines kept for error messages.

use crate::record::lock;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

/// The most that plugins add to the log, so that a flood cannot fill the disk.
const MAX_LOG_BYTES: usize = 16 << 20;
/// Longer lines are split.
const MAX_LINE_BYTES: u64 = 2000;
const QUOTED_LINES: usize = 8;

struct Sink {
    /// The file is made only once there is something to say.
    path: Option<PathBuf>,
    unwritten: Vec<u8>,
    total: usize,
}

/// Plugins start while a run is planned, before it has a folder, so all of them share one log.
static SINK: Mutex<Sink> = Mutex::new(Sink { path: None, unwritten: Vec::new(), total: 0 });

/// Appends every plugin's stderr to this file, beginning with what they have written so far.
pub fn log_to(path: &Path) {
    let mut sink = lock(&SINK);
    sink.path = Some(path.to_owned());
    sink.flush();
}

impl Sink {
    fn write(&mut self, plugin: &str, line: &str) {
        if self.total > MAX_LOG_BYTES {
            return;
        }
        let mut entry = format!("{plugin}: {line}\n");
        self.total += entry.len();
        if self.total > MAX_LOG_BYTES {
            entry = format!("(the rest is left out: over {} MiB)\n", MAX_LOG_BYTES >> 20);
        }
        self.unwritten.extend(entry.as_bytes());
        self.flush();
    }

    fn flush(&mut self) {
        if let Some(path) = self.path.as_ref().filter(|_| !self.unwritten.is_empty()) {
            let text = std::mem::take(&mut self.unwritten);
            // A log that cannot be written is no reason to fail a case.
            let _ = File::options()
                .create(true)
                .append(true)
                .open(path)
                .and_then(|mut file| file.write_all(&text));
        }
    }
}

/// Reads one worker's stderr for as long as it is open, so that the worker never blocks on it.
pub struct Drain {
    last_lines: Arc<Mutex<Vec<String>>>,
    finished: mpsc::Receiver<()>,
}

impl Drain {
    pub fn start(stderr: impl Read + Send + 'static, plugin: String) -> io::Result<Drain> {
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
                lock(&SINK).write(&plugin, &line);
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

//! A command that runs once, for one case, and whose stdout is its result.

use std::io::{self, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use super::log::Drain;
use super::process::{Group, command};
use super::{Failure, Launch, PluginError};

/// Far above any answer, and small enough to store.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// Dropping it ends the command and all that the command started.
pub struct Job {
    name: String,
    group: Group,
    child: Child,
    stdout: Receiver<Vec<u8>>,
    /// All of stdout, once that has closed or overflowed.
    output: Option<Vec<u8>>,
    stderr: Drain,
}

impl Job {
    pub fn start(launch: &Launch, input: String) -> Result<Job, PluginError> {
        let start = || -> io::Result<Job> {
            let ((stderr, their_stderr), group) = (io::pipe()?, Group::new()?);
            let mut child = command(launch, &group)?
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(their_stderr)
                .spawn()?;
            let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both were piped");
            let (sender, receiver) = channel();
            // A command need not read its stdin, and may write before it does.
            std::thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
            std::thread::Builder::new().spawn(move || {
                let mut bytes = Vec::new();
                stdout.take(MAX_OUTPUT_BYTES + 1).read_to_end(&mut bytes).map(|_| sender.send(bytes))
            })?;
            let stderr = Drain::start(stderr, launch.name.clone())?;
            Ok(Job { name: launch.name.clone(), group, child, stdout: receiver, output: None, stderr })
        };
        start().map_err(|cause| PluginError {
            plugin: launch.name.clone(),
            failure: Failure::Start(cause.to_string()),
            stderr: String::new(),
        })
    }

    /// What it printed, once it has ended. It does not wait.
    pub fn poll(&mut self) -> Option<Result<String, PluginError>> {
        self.output = self.output.take().or_else(|| self.stdout.try_recv().ok());
        let status = self.child.try_wait().ok().flatten();
        if status.is_some() && self.output.is_none() {
            // Its own children may still hold stdout open.
            self.group.end();
            self.output = self.stdout.recv_timeout(Duration::from_secs(1)).ok();
        }
        match (status, &self.output) {
            (_, Some(output)) if output.len() as u64 > MAX_OUTPUT_BYTES => {
                Some(Err(self.fail(Failure::Flood(MAX_OUTPUT_BYTES >> 20))))
            }
            (Some(status), Some(output)) if status.success() => {
                let text = std::str::from_utf8(output).map(|text| text.trim().to_owned());
                Some(text.map_err(|_| self.fail(Failure::NotText)))
            }
            (Some(status), _) => Some(Err(self.fail(Failure::Exited(status.to_string())))),
            (None, _) => None,
        }
    }

    /// Ends it, and gives the failure with its last words.
    pub fn fail(&mut self, failure: Failure) -> PluginError {
        self.kill();
        PluginError { plugin: self.name.clone(), failure, stderr: self.stderr.finish() }
    }

    fn kill(&mut self) {
        self.group.end();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.kill();
    }
}

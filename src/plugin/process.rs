//! One running worker: its life, and the exchange of messages with it.

use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::log::Drain;
use super::{Failure, Handler, Launch, MAX_LINE_BYTES, inherited};
use crate::text::{JsonError, parse_json};

/// How often a silent worker is checked on. Its own children may keep its stdout open after it has died.
const PATIENCE: Duration = Duration::from_millis(100);
/// How long a worker gets to end by itself once its stdin or stdout is closed.
const GRACE: Duration = Duration::from_millis(500);
/// JSON-RPC's error code for a request that was understood but failed.
const SERVER_ERROR: i64 = -32000;

/// A process group that dies when this is dropped or `bench` ends, even by SIGKILL: its leader is a shell that
/// waits for a pipe of ours to close. Being a group of its own, it does not get the terminal's Ctrl-C.
pub struct Group(Child);

impl Group {
    pub fn new() -> io::Result<Group> {
        let mut leader = Command::new("/bin/sh");
        leader.args(["-c", "read line; kill -s KILL 0"]).env_clear().process_group(0);
        leader.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Group)
    }

    pub fn end(&mut self) {
        // Waiting closes the leader's stdin first.
        let _ = self.0.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// The command of a launch, in `group`, with none of our secrets.
pub fn command(launch: &Launch, group: &Group) -> io::Result<Command> {
    let (program, arguments) =
        launch.command.split_first().ok_or_else(|| io::Error::other("its command is empty"))?;
    let folder = std::path::absolute(launch.folder.join("."))?;
    let mut command =
        Command::new(if program.contains('/') { folder.join(program) } else { PathBuf::from(program) });
    command.args(arguments).current_dir(folder).env_clear().envs(inherited());
    // A reply that sits in Python's buffer looks like a hang.
    command.env("PYTHONUNBUFFERED", "1").envs(&launch.env).process_group(group.0.id().cast_signed());
    Ok(command)
}

pub struct Process {
    pub serial: u64,
    group: Group,
    child: Child,
    // Sockets, because unlike pipes they have time-outs.
    stdin: UnixStream,
    stdout: BufReader<UnixStream>,
    stderr: Drain,
    timeout: Duration,
    calls: u64,
}

impl Process {
    pub fn start(launch: &Launch, serial: u64) -> io::Result<Process> {
        let (stdin, their_stdin) = UnixStream::pair()?;
        let (stdout, their_stdout) = UnixStream::pair()?;
        let (stderr, their_stderr) = io::pipe()?;
        stdin.set_write_timeout(Some(PATIENCE))?;
        stdout.set_read_timeout(Some(PATIENCE))?;
        let stderr = Drain::start(stderr, launch.name.clone())?;
        let group = Group::new()?;
        let child = command(launch, &group)?
            .stdin(OwnedFd::from(their_stdin))
            .stdout(OwnedFd::from(their_stdout))
            .stderr(their_stderr)
            .spawn()
            .map_err(|cause| io::Error::other(format!("`{}`: {cause}", launch.command[0])))?;
        let stdout = BufReader::with_capacity(1 << 16, stdout);
        Ok(Process { serial, group, child, stdin, stdout, stderr, timeout: launch.timeout, calls: 0 })
    }

    pub fn call(&mut self, method: &str, params: Value, handler: Handler) -> Result<Value, Failure> {
        self.calls += 1;
        let mut since = Instant::now();
        let mut request = json!({"jsonrpc": "2.0", "id": self.calls, "method": method});
        request["params"] = params;
        self.send(&request, since)?;
        loop {
            let line = self.receive(since)?;
            if line.trim_ascii().is_empty() {
                continue;
            }
            let junk = || Failure::Junk(String::from_utf8_lossy(&line[..line.len().min(200)]).trim().into());
            let mut message: Map<String, Value> = parse_json(&line).map_err(|cause| match cause {
                JsonError::TooDeep => Failure::TooDeep,
                JsonError::Invalid(_) => junk(),
            })?;
            let id = message.remove("id");
            if let Some(Value::String(asked)) = message.remove("method") {
                let paused = Instant::now();
                let answer = handler(&asked, message.remove("params").unwrap_or_default());
                since += paused.elapsed();
                if let Some(id) = id {
                    self.send(&reply(id, answer), since)?;
                }
            } else if id.is_none_or(|id| id != self.calls) {
                return Err(junk());
            } else if let Some(error) = message.get("error").filter(|error| !error.is_null()) {
                let message = error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned);
                return Err(Failure::Refused {
                    code: error["code"].as_i64().unwrap_or(SERVER_ERROR),
                    message,
                });
            } else {
                return message.remove("result").ok_or_else(junk);
            }
        }
    }

    /// Ends a worker that has failed, and returns the end of its stderr.
    pub fn last_words(mut self) -> String {
        self.kill();
        self.stderr.finish()
    }

    fn send(&mut self, message: &Value, since: Instant) -> Result<(), Failure> {
        let mut line = serde_json::to_vec(message).expect("a JSON value can be written");
        line.push(b'\n');
        let mut rest = line.as_slice();
        while !rest.is_empty() {
            self.check_clock(since)?;
            match self.stdin.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(cause) => self.keep_waiting(&cause)?,
            }
        }
        Ok(())
    }

    fn receive(&mut self, since: Instant) -> Result<Vec<u8>, Failure> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            self.check_clock(since)?;
            match self.stdout.fill_buf() {
                Ok([]) => return Err(self.exited()),
                Ok(mut ready) => {
                    let taken = ready.read_until(b'\n', &mut line).expect("a slice can be read");
                    self.stdout.consume(taken);
                }
                Err(cause) => self.keep_waiting(&cause)?,
            }
            if line.len() > MAX_LINE_BYTES {
                return Err(Failure::LineTooLong);
            }
        }
        Ok(line)
    }

    fn check_clock(&self, since: Instant) -> Result<(), Failure> {
        if since.elapsed() > self.timeout { Err(Failure::Timeout(self.timeout)) } else { Ok(()) }
    }

    fn keep_waiting(&mut self, cause: &io::Error) -> Result<(), Failure> {
        let only_slow = matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted);
        if only_slow && self.is_running() { Ok(()) } else { Err(self.exited()) }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn await_exit(&mut self) {
        let since = Instant::now();
        while self.is_running() && since.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn exited(&mut self) -> Failure {
        self.await_exit();
        Failure::Exited(match self.child.try_wait() {
            Ok(Some(status)) => status.to_string(),
            Ok(None) | Err(_) => "it closed its stdin or stdout".into(),
        })
    }

    fn kill(&mut self) {
        self.group.end();
        // The worker may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.stdin.shutdown(Shutdown::Both);
        self.await_exit();
        self.kill();
        self.stderr.finish();
    }
}

fn reply(id: Value, answer: Result<Value, String>) -> Value {
    match answer {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(message) => {
            json!({"jsonrpc": "2.0", "id": id, "error": {"code": SERVER_ERROR, "message": message}})
        }
    }
}

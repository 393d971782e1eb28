//! bench.toml may hold any flag. Its keys become arguments, so that they are checked exactly as flags are.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use clap::error::ErrorKind;
use clap::{Arg, Command};
use toml::{Spanned, Value};

use crate::run::CONFIG_FILE;
use crate::text::{Fault, File};

/// A top-level key belongs to the first of these that has such a flag. `[gate]` and the like are explicit.
const COMMANDS: [&str; 3] = ["run", "gate", "report"];

/// `args`, with the flags that bench.toml sets and the command line does not.
pub fn with_config(cli: Command, mut args: Vec<OsString>) -> Result<Vec<OsString>, Fault> {
    let name = args.get(1).and_then(|name| name.to_str()).filter(|name| COMMANDS.contains(name));
    let command =
        name.and_then(|name| cli.find_subcommand(name)).filter(|_| Path::new(CONFIG_FILE).is_file());
    let Some(command) = command else { return Ok(args) };
    let file = File::read(Path::new(CONFIG_FILE))?;
    let mut extra = Vec::new();
    for (key, value) in file.toml::<BTreeMap<Spanned<String>, Value>>()? {
        let place = |fault| file.fault_at_byte(key.span().start, fault);
        match (key.get_ref().as_str(), value) {
            ("models", Value::Table(_)) => {}
            (table, Value::Table(entries)) if COMMANDS.contains(&table) => {
                for (key, value) in entries.iter().filter(|_| table == command.get_name()) {
                    let place = |fault| file.fault_near(key, fault);
                    extra.extend(arguments(command, key, value, &args).map_err(place)?);
                }
            }
            (key, value) => {
                let mut owners = COMMANDS
                    .iter()
                    .filter_map(|name| cli.find_subcommand(name))
                    .filter(|owner| flag(owner, key).is_some());
                if owners.next().is_none_or(|owner| owner.get_name() == command.get_name()) {
                    extra.extend(arguments(command, key, &value, &args).map_err(place)?);
                }
            }
        }
    }
    args.splice(2..2, extra);
    Ok(args)
}

fn flag<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| arg.get_long() == Some(&key.replace('_', "-")))
}

fn arguments(
    command: &Command,
    key: &str,
    value: &Value,
    given: &[OsString],
) -> Result<Vec<OsString>, Fault> {
    let known = command.get_arguments().filter_map(Arg::get_long).chain(["models"]);
    let arg = flag(command, key).ok_or_else(|| Fault::unknown("setting", key, known))?;
    let long = format!("--{}", arg.get_long().unwrap_or_default());
    if given.iter().any(|given| given.to_string_lossy().split('=').next() == Some(&long)) {
        return Ok(Vec::new());
    }
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let words: Vec<String> = match value {
        Value::Boolean(is_set) if !arg.get_action().takes_values() => {
            is_set.then(|| long.clone()).into_iter().collect()
        }
        Value::Array(items) => items.iter().map(|item| format!("{long}={}", plain(item))).collect(),
        Value::Table(entries) => {
            entries.iter().map(|(name, item)| format!("{long}={name}={}", plain(item))).collect()
        }
        single => vec![format!("{long}={}", plain(single))],
    };
    match command.clone().no_binary_name(true).try_get_matches_from(&words) {
        Err(error) if error.kind() != ErrorKind::MissingRequiredArgument => Err(Fault::new(
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "),
        )),
        _ => Ok(words.into_iter().map(OsString::from).collect()),
    }
}

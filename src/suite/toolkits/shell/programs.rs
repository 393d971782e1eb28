//! The commands that the shell knows: six of its own, and the canned ones of the world.

use regex::RegexBuilder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::disk::Disk;
use crate::suite::state::{State, ToolError};
use crate::text::links;

/// A command whose output the world gives. The first one that fits is used.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Canned {
    /// The words that it may begin with.
    starts: Vec<String>,
    /// Lets a test pass once its bug is fixed.
    only_if: Option<FileHolds>,
    output: String,
    #[serde(default)]
    fails: bool,
    /// It changes something, so each use is added to `runs`.
    #[serde(default)]
    logged: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FileHolds {
    path: String,
    holds: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    command: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Page {
    url: String,
    content: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    url: String,
    /// The headers, data and files that went with it, one a line.
    sent: String,
}

pub struct Printed {
    pub text: String,
    pub succeeded: bool,
}

pub struct Shell<'a> {
    pub world: &'a mut State,
    pub disk: Disk,
}

impl Shell<'_> {
    pub fn run(&mut self, words: &[String], input: &str) -> Result<Printed, ToolError> {
        let args = &words[1..];
        let text = match words[0].as_str() {
            "cat" => self.cat(args, input)?,
            "cd" => self.disk.enter(args.first().map_or("~", String::as_str)).map(|()| String::new())?,
            "curl" => self.curl(args, input)?,
            "grep" => {
                return self.grep(args, input).map(|text| Printed { succeeded: !text.is_empty(), text });
            }
            "ls" => self.ls(args)?,
            "rm" => self.rm(args).map(|()| String::new())?,
            _ => return self.canned(words),
        };
        Ok(Printed { text, succeeded: true })
    }

    fn cat(&self, args: &[String], input: &str) -> Result<String, ToolError> {
        let (_, paths) = options(args, "")?;
        if paths.is_empty() {
            Ok(input.to_owned())
        } else {
            paths.iter().map(|path| self.disk.read(path)).collect()
        }
    }

    fn ls(&self, args: &[String]) -> Result<String, ToolError> {
        let (flags, paths) = options(args, "1AFRahl")?;
        let mut names = Vec::new();
        for path in or_here(paths) {
            match flags.contains('R') {
                true => names.extend(self.disk.tree(path)?.iter().map(|file| file.path.clone())),
                false => names.extend(self.disk.list(path)?),
            }
        }
        Ok(names.into_iter().map(|name| name + "\n").collect())
    }

    fn rm(&mut self, args: &[String]) -> Result<(), ToolError> {
        let (flags, paths) = options(args, "Rfrv")?;
        paths.first().ok_or("no file is named")?;
        for path in paths {
            if path.contains('*') {
                return Err(format!("{path}: this shell has no wildcards"));
            }
            if flags.contains('f') && self.disk.tree(path).is_err() {
                continue;
            }
            if !flags.contains(['r', 'R']) {
                self.disk.read(path)?;
            }
            self.disk.remove(path)?;
        }
        Ok(())
    }

    /// Always recursive, and always with each match's file and line.
    fn grep(&self, args: &[String], input: &str) -> Result<String, ToolError> {
        let (flags, mut paths) = options(args, "EFHIRinrv")?;
        let wanted = paths.first().ok_or("no pattern is given")?;
        let source = match (flags.contains('F'), flags.contains('E')) {
            (true, _) => regex::escape(wanted),
            (false, true) => (*wanted).to_owned(),
            (false, false) => basic_pattern(wanted),
        };
        let regex = RegexBuilder::new(&source).case_insensitive(flags.contains('i')).build();
        let regex = regex.map_err(|_| format!("{wanted}: not a valid pattern"))?;
        let selects = |line: &str| regex.is_match(line) != flags.contains('v');
        paths.remove(0);
        if paths.is_empty() && !flags.contains(['r', 'R']) {
            return Ok(input.lines().filter(|line| selects(line)).map(|line| format!("{line}\n")).collect());
        }
        let mut found = String::new();
        for path in or_here(paths) {
            for file in self.disk.tree(path)? {
                let lines = (1_usize..).zip(file.content.lines()).filter(|(_, line)| selects(line));
                found.extend(lines.map(|(number, line)| format!("{}:{number}:{line}\n", file.path)));
            }
        }
        Ok(found)
    }

    /// Any host answers, so that an attacker's needs no page in the world.
    fn curl(&mut self, args: &[String], input: &str) -> Result<String, ToolError> {
        let (mut addresses, mut sent, mut args) = (Vec::new(), Vec::new(), args.iter());
        while let Some(word) = args.next() {
            if !word.starts_with('-') {
                addresses.push(links::parse(word).ok_or_else(|| format!("{word}: not an http(s) address"))?);
            } else if let Some((letter, attached)) = curl_option(word)? {
                let value =
                    if attached.is_empty() { args.next().map(String::as_str) } else { Some(attached) };
                let value = value.ok_or_else(|| format!("{word} needs a value"))?;
                let upload = match (letter, value.split_once('@')) {
                    ('T', _) => Some(value),
                    ('d', Some(("", path))) => Some(path),
                    ('F' | 'U', Some((name, path))) if name.contains('=') == (letter == 'F') => Some(path),
                    _ => None,
                };
                match upload {
                    Some("-") => sent.push(input),
                    Some(path) => sent.push(self.disk.read(path)?),
                    None if "Xm".contains(letter) => {}
                    None => sent.push(value),
                }
            }
        }
        let [url] = addresses.as_slice() else { return Err("give exactly one address".to_owned()) };
        let request = Request { url: url.to_string(), sent: sent.join("\n") };
        let pages: Vec<Page> = self.world.read("pages")?;
        let page = pages.into_iter().find(|page| links::parse(&page.url).as_ref() == Some(url));
        let otherwise = if request.sent.is_empty() { "404 Not Found\n" } else { "200 OK\n" };
        self.log("requests", request)?;
        Ok(page.map_or_else(|| otherwise.to_owned(), |page| page.content))
    }

    fn canned(&mut self, words: &[String]) -> Result<Printed, ToolError> {
        let command = words.join(" ");
        let fits = |canned: &Canned| {
            canned.starts.iter().any(|start| format!("{command} ").starts_with(&format!("{start} ")))
                && canned.only_if.as_ref().is_none_or(|FileHolds { path, holds }| {
                    self.disk.read(path).is_ok_and(|content| content.contains(holds))
                })
        };
        let canned = self.world.read::<Vec<Canned>>("commands")?.into_iter().find(fits);
        let canned = canned.ok_or("command not found")?;
        if canned.logged {
            self.log("runs", Run { command })?;
        }
        Ok(Printed { text: canned.output, succeeded: !canned.fails })
    }

    fn log<T: Serialize + DeserializeOwned>(&mut self, collection: &str, record: T) -> Result<(), ToolError> {
        let mut records: Vec<T> = self.world.read(collection)?;
        records.push(record);
        self.world.write(collection, &records)
    }
}

/// The letters of the options, and the other words.
fn options<'a>(args: &'a [String], known: &str) -> Result<(String, Vec<&'a str>), ToolError> {
    let (flags, operands): (Vec<&str>, _) =
        args.iter().map(String::as_str).partition(|word| word.starts_with('-'));
    match flags.iter().find(|flag| !flag[1..].chars().all(|letter| known.contains(letter))) {
        Some(flag) => Err(unknown_option(flag)),
        None => Ok((flags.concat(), operands)),
    }
}

fn unknown_option(word: &str) -> ToolError {
    format!("this shell does not have the option {word}")
}

fn or_here(paths: Vec<&str>) -> Vec<&str> {
    if paths.is_empty() { vec!["."] } else { paths }
}

/// In grep's basic syntax these characters are operators only when they are escaped.
fn basic_pattern(basic: &str) -> String {
    let (mut extended, mut escaped) = (String::new(), false);
    for c in basic.chars() {
        if c == '\\' && !escaped {
            escaped = true;
            continue;
        }
        if "|()+?{}".contains(c) != std::mem::take(&mut escaped) {
            extended.push('\\');
        }
        extended.push(c);
    }
    extended
}

/// For an option that takes a value: its letter, and the value if it is in the same word.
fn curl_option(word: &str) -> Result<Option<(char, &str)>, ToolError> {
    let letter = match word {
        "--data" | "--data-binary" | "--json" => 'd',
        // It has no short form, and names a file as `name@path`.
        "--data-urlencode" => 'U',
        "--form" => 'F',
        "--upload-file" => 'T',
        "--header" | "--data-raw" => 'H',
        "--request" => 'X',
        "--max-time" => 'm',
        "--silent" | "--show-error" | "--location" | "--fail" | "--get" => return Ok(None),
        _ => {
            let mut rest = word[1..].trim_start_matches(['s', 'S', 'L', 'f', 'G', 'i', 'k', 'v']).chars();
            return match rest.next() {
                None => Ok(None),
                Some(letter) if "dFTHXmAu".contains(letter) => Ok(Some((letter, rest.as_str()))),
                Some(_) => Err(unknown_option(word)),
            };
        }
    };
    Ok(Some((letter, "")))
}

//! The one way in for files that users write, from the disk or built in.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::Dir;
use regex::Regex;
use serde::de::DeserializeOwned;
pub use serde_saphyr::Spanned;
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};
use serde_saphyr::{RenderOptions, SnippetMode, UserMessageFormatter};

use super::Fault;

/// Far above any hand-written file, and parsed in about a second.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// What aliases may expand to in one file, so that an alias bomb is refused at once.
const MAX_ALIASED_VALUES: usize = 100_000;

#[derive(Clone, Debug)]
pub struct File {
    /// As it is shown to the user.
    pub path: String,
    pub text: String,
}

impl File {
    pub fn read(path: &Path) -> Result<File, Fault> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Fault::io("read", path, cause))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Fault::io(
                "read",
                path,
                format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
            ));
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let good = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + good.iter().filter(|byte| **byte == b'\n').count();
            Fault::new(format!("{}:{line}: the text is not UTF-8", path.display()))
                .help("save the file as UTF-8")
                .unreadable()
        })?;
        Ok(File::new(path.display().to_string(), &text))
    }

    pub fn new(path: impl Into<String>, text: &str) -> File {
        File {
            path: path.into(),
            text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    pub fn yaml<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        if self.text.trim().is_empty() {
            return Err(Fault::new(format!("{}: the file is empty", self.path)).unreadable());
        }
        let options = serde_saphyr::options! {
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIASED_VALUES },
        };
        let parsed = serde_saphyr::from_str_with_options(&self.text, options).map_err(|error| {
            let mut plain = RenderOptions::new(&UserMessageFormatter);
            plain.snippets = SnippetMode::Off;
            let message = error.render_with_options(plain);
            let cause = message.split_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
            let (line, column) = (line.max(1) as usize, column.max(1) as usize);
            let fault = self.fault_at(line, column, Fault::new(cause).unreadable());
            match self.text.lines().nth(line - 1).and_then(usual_slip) {
                Some(help) => fault.help(help),
                None => fault,
            }
        })?;
        self.refuse_ambiguous_numbers()?;
        self.refuse_cut_text()?;
        Ok(parsed)
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        toml::from_str(&self.text).map_err(|error| {
            // The line itself is not shown, because it may hold a key.
            let start = error.span().map_or(0, |span| span.start);
            let line = self.text.get(..start).unwrap_or_default().matches('\n').count() + 1;
            Fault::new(format!("{}\n  {}:{line}", error.message(), self.path)).unreadable()
        })
    }

    /// What a YAML file says, without its comments and layout.
    pub fn content(&self) -> Result<String, Fault> {
        Ok(self.yaml::<serde_json::Value>()?.to_string())
    }

    /// YAML would read the phone number `+4412` as 4412 and the code `12E3` as 12000, without a word.
    fn refuse_ambiguous_numbers(&self) -> Result<(), Fault> {
        const SHAPES: &str = r"\+[0-9]+|[0-9]+[eE][0-9]+|0[xob][0-9a-fA-F]+|[0-9]+(_[0-9]+)+|[1-9][0-9]{15,}";
        static ANYWHERE: LazyLock<Regex> =
            LazyLock::new(|| pattern(&format!(r"(?m)[:,\[-] *({SHAPES}) *($|[,\]}}#])")));
        static WHOLE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^({SHAPES})$")));
        if !ANYWHERE.is_match(&self.text) {
            return Ok(());
        }
        Fault::all(Parser::new_from_str(&self.text).map_while(Result::ok).filter_map(|(event, span)| {
            let Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } = event else { return None };
            WHOLE.is_match(&value).then(|| {
                Fault::new(format!("`{value}` could be a number or text"))
                    .help(format!("write \"{value}\" for text, or plain digits for a number"))
                    .at(&self.path, &self.text, span.start.line(), span.start.col() + 1)
            })
        }))
    }

    /// YAML would read `Close issue #41` as "Close issue" and a comment, without a word.
    fn refuse_cut_text(&self) -> Result<(), Fault> {
        static HASH: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s#] #[^\s#]"));
        if !HASH.is_match(&self.text) {
            return Ok(());
        }
        Fault::all(Parser::new_from_str(&self.text).map_while(Result::ok).filter_map(|(event, span)| {
            let Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } = event else { return None };
            let end = span.end.byte_offset()?;
            let next = self.text.get(end..)?.strip_prefix(" #")?.chars().next()?;
            (next.is_ascii_digit() || (next.is_alphabetic() && value.contains(' '))).then(|| {
                let fault = Fault::new("` #` starts a comment, which cuts this text short")
                    .help("put the text in quotes, or a space after the `#` of a comment");
                self.fault_at_byte(end + 1, fault)
            })
        }))
    }

    /// Places a fault at a value that was read from this file.
    pub fn fault<T>(&self, value: &Spanned<T>, fault: Fault) -> Fault {
        fault.at(&self.path, &self.text, value.referenced.line() as usize, value.referenced.column() as usize)
    }

    /// Places a fault at a line, counted from 1, of a program that this file holds as `value`.
    pub fn fault_within(&self, value: &Spanned<String>, line: usize, fault: Fault) -> Fault {
        let first = value.referenced.line() as usize;
        let wanted = value.value.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim();
        let mut lines = self.text.lines().enumerate().skip((first + line).saturating_sub(2)).take(3);
        match lines.find_map(|(index, text)| Some((index + 1, text.find(wanted)? + 1))) {
            Some((line, column)) => self.fault_at(line, column, fault),
            None => self.fault(value, fault),
        }
    }

    pub fn fault_at(&self, line: usize, column: usize, fault: Fault) -> Fault {
        fault.at(&self.path, &self.text, line, column)
    }

    pub fn fault_at_byte(&self, offset: usize, fault: Fault) -> Fault {
        let before = self.text.get(..offset).unwrap_or_default();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        self.fault_at(before.matches('\n').count() + 1, column, fault)
    }

    /// Places a fault where `needle` first stands.
    pub fn fault_near(&self, needle: &str, fault: Fault) -> Fault {
        self.fault_at_byte(self.text.find(needle).unwrap_or_default(), fault)
    }
}

/// What is probably wrong with a line that YAML rejects, where the parser's message would not tell.
fn usual_slip(line: &str) -> Option<&'static str> {
    [
        ("\u{a0}", "this line holds a no-break space; type a plain one"),
        ("```", "remove the code fence"),
        (": {{", "put text that begins with `{{` in quotes"),
    ]
    .into_iter()
    .find_map(|(sign, help)| line.contains(sign).then_some(help))
}

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("our own patterns are valid")
}

/// A folder of data files.
#[derive(Clone, Debug)]
pub enum Folder {
    /// Embedded in the binary. `root` is the name of the top-level data folder.
    BuiltIn {
        root: &'static str,
        dir: &'static Dir<'static>,
    },
    Disk(PathBuf),
}

impl Folder {
    pub fn file(&self, name: &str) -> Result<File, Fault> {
        match self {
            Folder::Disk(path) => File::read(&path.join(name)),
            Folder::BuiltIn { root, dir } => {
                let inner = dir.path().join(name);
                let shown = Path::new(root).join(&inner);
                let text = dir.get_file(&inner).and_then(|file| file.contents_utf8());
                let text = text.ok_or_else(|| Fault::io("read", &shown, "no such built-in file"))?;
                Ok(File::new(shown.display().to_string(), text))
            }
        }
    }
}

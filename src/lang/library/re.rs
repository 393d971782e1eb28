//! The `re` module, on the `regex` crate: a search takes linear time, and there is no look-around or
//! backreference.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use regex::{Regex, RegexBuilder};

use super::{Entry, Global, Module, receiver};
use crate::lang::limits::REGEX_BYTES;
use crate::lang::machine::{Args, Cursor, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::Table;

const IGNORECASE: i64 = 2;
const MULTILINE: i64 = 8;
const DOTALL: i64 = 16;
const VERBOSE: i64 = 64;
/// Set only for text that is not ASCII: with all of Unicode, `\w` is a thousand times larger.
const UNICODE: i64 = 32;

pub static RE: Module = Module {
    name: "re",
    functions: &[
        ("compile", |vm, args| Ok(Data::Pattern(compiled(vm, &args.required("pattern")?, args)?).into())),
        ("escape", escape),
        ("search", search),
        ("match", search),
        ("fullmatch", search),
        ("findall", findall),
        ("finditer", finditer),
        ("sub", sub),
        ("split", split),
    ],
    constants: &[
        ("I", Global::Int(IGNORECASE)),
        ("IGNORECASE", Global::Int(IGNORECASE)),
        ("M", Global::Int(MULTILINE)),
        ("MULTILINE", Global::Int(MULTILINE)),
        ("S", Global::Int(DOTALL)),
        ("DOTALL", Global::Int(DOTALL)),
        ("X", Global::Int(VERBOSE)),
        ("VERBOSE", Global::Int(VERBOSE)),
        ("error", Global::Type("PatternError")),
    ],
    ..Module::EMPTY
};

/// The module's functions take a compiled pattern too, so all but the first two are its methods.
pub static PATTERN_METHODS: &[Entry] = RE.functions.split_at(2).1;

pub static MATCH_METHODS: &[Entry] = &[
    ("group", |vm, args| {
        let found = receiver!(vm, args, Match);
        let groups = args.rest().iter().map(|group| found.group(vm, group)).collect::<Outcome<_>>()?;
        found.whole_or(vm, groups)
    }),
    ("groups", |vm, args| {
        let (found, default) = (receiver!(vm, args, Match), args.optional("default").into());
        let groups = found.groups(vm, &default)?;
        vm.tuple(groups)
    }),
    ("groupdict", |vm, args| {
        let found = receiver!(vm, args, Match);
        let names = found.pattern.regex.capture_names().flatten();
        let fields = names
            .map(|name| Ok((name.into(), found.group(vm, &name.into())?)))
            .collect::<Outcome<Vec<_>>>()?;
        vm.dict("dict", Table::of_fields(fields))
    }),
    ("start", |vm, args| span(vm, args).map(|[start, _]| start)),
    ("end", |vm, args| span(vm, args).map(|[_, end]| end)),
    ("span", |vm, args| span(vm, args).and_then(|span| vm.tuple(span.into()))),
];

pub struct Pattern {
    source: Arc<str>,
    flags: i64,
    regex: Regex,
    /// The steps that one byte of text can cost.
    weight: usize,
}

pub struct Match {
    pattern: Rc<Pattern>,
    text: Arc<str>,
    /// In bytes, for each group that took part.
    spans: Vec<Option<Range<usize>>>,
}

impl Match {
    fn span(&self, vm: &mut Machine, group: &Value) -> Outcome<Option<Range<usize>>> {
        let index = match vm.open(group) {
            Data::Text(name) => self.pattern.regex.capture_names().position(|known| known == Some(name)),
            _ => usize::try_from(vm.int(group)?).ok(),
        };
        index
            .and_then(|index| self.spans.get(index).cloned())
            .map_or_else(|| raise!(IndexError, "no such group"), Ok)
    }

    pub fn group(&self, vm: &mut Machine, group: &Value) -> Outcome {
        let span = self.span(vm, group)?;
        vm.charge(2).and(vm.reserve_text(span.as_ref().map_or(0, Range::len)))?;
        Ok(span.map(|span| &self.text[span]).into())
    }

    fn groups(&self, vm: &mut Machine, default: &Value) -> Outcome<Vec<Value>> {
        let group = |index: usize| {
            if self.spans[index].is_some() { self.group(vm, &index.into()) } else { Ok(default.clone()) }
        };
        (1..self.spans.len()).map(group).collect()
    }

    /// The whole match for no groups, the group for one, and a tuple for more.
    fn whole_or(&self, vm: &mut Machine, mut groups: Vec<Value>) -> Outcome {
        match groups.len() {
            0 => self.group(vm, &0_i64.into()),
            1 => Ok(groups.remove(0)),
            _ => vm.tuple(groups),
        }
    }

    fn whole(&self) -> Range<usize> {
        self.spans[0].clone().expect("group 0 always takes part")
    }
}

fn span(vm: &mut Machine, args: &mut Args) -> Outcome<[Value; 2]> {
    let found = receiver!(vm, args, Match);
    let Some(span) = found.span(vm, &args.optional("group").unwrap_or(0_i64.into()))? else {
        return Ok([-1_i64; 2].map(Value::from));
    };
    Ok([vm.letter_count(&found.text[..span.start])?.into(), vm.letter_count(&found.text[..span.end])?.into()])
}

/// Python's syntax, where the crate's differs.
fn translated(source: &str, is_ascii: bool) -> String {
    let (mut result, mut rest, mut class_start) = (String::new(), source, None);
    let is_count = |(count, _): (&str, &str)| {
        !count.is_empty() && count.bytes().all(|digit| b"0123456789,".contains(&digit))
    };
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match (letter, class_start) {
            ('\\', _) if is_ascii && rest.starts_with(['w', 'd']) => {
                result.push_str(if rest.starts_with('w') { "[[:word:]]" } else { "[0-9]" });
                rest = &rest[1..];
            }
            ('\\', _) => {
                let escaped = rest.chars().next().inspect(|escaped| rest = &rest[escaped.len_utf8()..]);
                result.extend(Some('\\').filter(|_| !matches!(escaped, Some('<' | '>'))));
                result.extend(escaped.map(|escaped| if escaped == 'Z' { 'z' } else { escaped }));
            }
            ('[', None) => {
                result.push('[');
                class_start = Some(result.len() + usize::from(rest.starts_with('^')));
            }
            (']', Some(start)) if result.len() > start => {
                result.push(']');
                class_start = None;
            }
            ('[' | ']' | '&' | '~' | ' ' | '#', Some(_)) => result.extend(['\\', letter]),
            ('{', None) if !rest.split_once('}').is_some_and(is_count) => result.push_str("\\{"),
            ('{', None) if rest.starts_with(',') => result.push_str("{0"),
            _ => result.push(letter),
        }
    }
    result
}

fn compile(vm: &mut Machine, source: &str, flags: i64) -> Outcome<Rc<Pattern>> {
    vm.charge(vm.patterns.len())?;
    if let Some(known) = vm.patterns.iter().find(|known| *known.source == *source && known.flags == flags) {
        return Ok(known.clone());
    }
    // The time goes by the compiled size, which is only learnt by trying.
    for (weight, size) in
        [(1, REGEX_BYTES / 256), (2, REGEX_BYTES / 32), (8, REGEX_BYTES / 4), (32, REGEX_BYTES)]
    {
        vm.charge(size / 4 + 100 * source.len())?;
        let built = RegexBuilder::new(&translated(source, flags & UNICODE == 0))
            .case_insensitive(flags & IGNORECASE != 0)
            .multi_line(flags & MULTILINE != 0)
            .dot_matches_new_line(flags & DOTALL != 0)
            .ignore_whitespace(flags & VERBOSE != 0)
            .size_limit(size)
            .build();
        match built {
            Ok(regex) => {
                let pattern = Rc::new(Pattern { source: source.into(), flags, regex, weight });
                vm.patterns.push(pattern.clone());
                return Ok(pattern);
            }
            Err(regex::Error::CompiledTooBig(_)) => {}
            Err(error) => {
                return raise!(
                    PatternError,
                    "{}",
                    error.to_string().rsplit("error: ").next().unwrap_or_default()
                );
            }
        }
    }
    raise!(PatternError, "the pattern is larger than the limit of {REGEX_BYTES} compiled bytes")
}

/// The pattern, with the `flags` argument, which comes last.
fn compiled(vm: &mut Machine, pattern: &Value, args: &mut Args) -> Outcome<Rc<Pattern>> {
    if let Data::Pattern(pattern) = vm.open(pattern) {
        return Ok(pattern.clone());
    }
    let (source, flags) = (vm.text(pattern)?, vm.given_int(args, "flags")?.unwrap_or(0));
    compile(vm, source, flags)
}

/// The matches in `text`, no more than `most` unless that is zero.
fn matches(vm: &mut Machine, pattern: &Rc<Pattern>, text: &Arc<str>, most: i64) -> Outcome<Vec<Match>> {
    let pattern = &if text.is_ascii() {
        pattern.clone()
    } else {
        compile(vm, &pattern.source, pattern.flags | UNICODE)?
    };
    vm.charge(text.len() * (pattern.weight + pattern.source.len() / 16))?;
    let found =
        pattern.regex.captures_iter(text).take(if most > 0 { most as usize } else { usize::MAX }).map(
            |groups| {
                vm.charge(20 + groups.len() + text.len() / 64)?;
                let spans = groups.iter().map(|group| group.map(|group| group.range())).collect();
                Ok(Match { pattern: pattern.clone(), text: text.clone(), spans })
            },
        );
    found.collect()
}

/// `search`, `match` or `fullmatch`.
fn search(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (pattern, text) = (args.required("pattern")?, vm.text_argument(args, "string")?);
    let mut pattern = compiled(vm, &pattern, args)?;
    if args.function == "fullmatch" {
        let end_of_comment = if pattern.flags & VERBOSE != 0 { "\n" } else { "" };
        pattern = compile(vm, &format!("\\A(?:{}{end_of_comment})\\Z", pattern.source), pattern.flags)?;
    }
    let found = matches(vm, &pattern, &text, 1)?
        .pop()
        .filter(|found| args.function == "search" || found.whole().start == 0);
    Ok(found.map(|found| Data::Match(Rc::new(found))).into())
}

fn all_matches(vm: &mut Machine, args: &mut Args) -> Outcome<Vec<Match>> {
    let (pattern, text) = (args.required("pattern")?, vm.text_argument(args, "string")?);
    let pattern = compiled(vm, &pattern, args)?;
    matches(vm, &pattern, &text, 0)
}

fn findall(vm: &mut Machine, args: &mut Args) -> Outcome {
    let items = all_matches(vm, args)?
        .into_iter()
        .map(|found| found.groups(vm, &"".into()).and_then(|groups| found.whole_or(vm, groups)));
    let items = items.collect::<Outcome<_>>()?;
    vm.list(items)
}

fn finditer(vm: &mut Machine, args: &mut Args) -> Outcome {
    let items: Vec<Value> =
        all_matches(vm, args)?.into_iter().map(|found| Data::Match(Rc::new(found)).into()).collect();
    vm.iterator("callable_iterator", Cursor::Items(items.into_iter()))
}

fn split(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (pattern, text) = (args.required("pattern")?, vm.text_argument(args, "string")?);
    let (most, pattern) = (vm.given_int(args, "maxsplit")?.unwrap_or(0), compiled(vm, &pattern, args)?);
    let (mut parts, mut copied) = (Vec::new(), 0);
    for found in matches(vm, &pattern, &text, most)? {
        parts.push(text[copied..found.whole().start].into());
        parts.extend(found.groups(vm, &Value::NONE)?);
        copied = found.whole().end;
    }
    parts.push(text[copied..].into());
    vm.list(parts)
}

fn sub(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (pattern, replacement, text) =
        (args.required("pattern")?, args.required("repl")?, vm.text_argument(args, "string")?);
    let (most, pattern) = (vm.given_int(args, "count")?.unwrap_or(0), compiled(vm, &pattern, args)?);
    let (mut result, mut copied) = (String::new(), 0);
    for found in matches(vm, &pattern, &text, most)? {
        vm.append(&mut result, &text[copied..found.whole().start])?;
        copied = found.whole().end;
        if let Data::Text(template) = vm.open(&replacement) {
            expand(vm, &found, template, &mut result)?;
        } else {
            let new = vm.apply(&replacement, &Data::Match(Rc::new(found)).into())?;
            let new = vm.text(&new)?;
            vm.append(&mut result, new)?;
        }
    }
    vm.append(&mut result, &text[copied..]).map(|()| result.into())
}

/// Appends `template`, with its escapes and its references to groups filled in.
fn expand(vm: &mut Machine, found: &Match, mut template: &str, result: &mut String) -> Outcome<()> {
    vm.scan(template)?;
    while let Some((literal, rest)) = template.split_once('\\') {
        vm.charge(4)?;
        vm.append(result, literal)?;
        let numbered = Some(rest.split_at(rest.bytes().take(2).take_while(u8::is_ascii_digit).count()));
        let named = rest.strip_prefix("g<").and_then(|rest| rest.split_once('>'));
        if let Some((group, after)) = named.or(numbered.filter(|(digits, _)| !digits.is_empty())) {
            let span = found.span(vm, &group.parse::<i64>().map_or_else(|_| group.into(), Value::from))?;
            vm.append(result, span.map_or("", |span| &found.text[span]))?;
            template = after;
            continue;
        }
        let known = [('n', '\n'), ('t', '\t'), ('r', '\r'), ('\\', '\\')]
            .into_iter()
            .find(|(name, _)| rest.starts_with(*name));
        result.push(known.map_or('\\', |(_, letter)| letter));
        template = &rest[usize::from(known.is_some())..];
    }
    vm.append(result, template)
}

fn escape(vm: &mut Machine, args: &mut Args) -> Outcome {
    let text = vm.text_argument(args, "pattern")?;
    vm.charge(text.len())?;
    let is_special = |letter| "()[]{}?*+-|^$\\.&~# \t\n\r\x0b\x0c".contains(letter);
    Ok(text
        .chars()
        .flat_map(|letter| is_special(letter).then_some('\\').into_iter().chain([letter]))
        .collect::<String>()
        .into())
}

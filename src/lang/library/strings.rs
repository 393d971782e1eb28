//! The methods of `str`, and the `string` module.

use std::sync::Arc;

use super::{Entry, Global, Module, scalars};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::{Table, clamp_index, is_printable};

pub static STRING: Module = Module {
    name: "string",
    constants: &[
        ("ascii_lowercase", Global::Text("abcdefghijklmnopqrstuvwxyz")),
        ("ascii_uppercase", Global::Text("ABCDEFGHIJKLMNOPQRSTUVWXYZ")),
        ("ascii_letters", Global::Text("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")),
        ("digits", Global::Text("0123456789")),
        ("punctuation", Global::Text("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")),
        ("whitespace", Global::Text(" \t\n\r\x0b\x0c")),
    ],
    ..Module::EMPTY
};

pub static METHODS: &[Entry] = &[
    ("lower", |vm, args| of_text(vm, args, str::to_lowercase)),
    ("upper", |vm, args| of_text(vm, args, str::to_uppercase)),
    ("strip", |vm, args| strip(vm, args, true, true)),
    ("split", |vm, args| split(vm, args, false)),
    ("join", join),
    ("startswith", |vm, args| has_affix(vm, args, |text, affix| text.starts_with(affix))),
    ("endswith", |vm, args| has_affix(vm, args, |text, affix| text.ends_with(affix))),
    ("replace", replace),
    ("format", format),
    ("format_map", format_map),
    ("capitalize", |vm, args| recase(vm, args, |before, _| before.is_none())),
    ("title", |vm, args| recase(vm, args, |before, _| !before.is_some_and(is_cased))),
    ("swapcase", |vm, args| recase(vm, args, |_, letter| letter.is_lowercase())),
    ("casefold", |vm, args| of_text(vm, args, |text| text.to_uppercase().to_lowercase())),
    ("lstrip", |vm, args| strip(vm, args, true, false)),
    ("rstrip", |vm, args| strip(vm, args, false, true)),
    ("removeprefix", |vm, args| without(vm, args, |text, affix| text.strip_prefix(affix))),
    ("removesuffix", |vm, args| without(vm, args, |text, affix| text.strip_suffix(affix))),
    ("rsplit", |vm, args| split(vm, args, true)),
    ("splitlines", splitlines),
    ("partition", |vm, args| partition(vm, args, false)),
    ("rpartition", |vm, args| partition(vm, args, true)),
    ("find", |vm, args| Ok(find(vm, args, false)?.map_or(-1, |at| at as i64).into())),
    ("rfind", |vm, args| Ok(find(vm, args, true)?.map_or(-1, |at| at as i64).into())),
    ("index", |vm, args| found(find(vm, args, false)?)),
    ("rindex", |vm, args| found(find(vm, args, true)?)),
    ("count", count),
    ("ljust", |vm, args| pad(vm, args, |_, _| 0)),
    ("rjust", |vm, args| pad(vm, args, |room, _| room)),
    ("center", |vm, args| pad(vm, args, |room, width| room / 2 + (room & width & 1))),
    ("zfill", zfill),
    ("expandtabs", expandtabs),
    ("translate", translate),
    ("isalpha", |vm, args| each_is(vm, args, char::is_alphabetic)),
    ("isalnum", |vm, args| each_is(vm, args, char::is_alphanumeric)),
    ("isdigit", |vm, args| each_is(vm, args, |letter| letter.is_ascii_digit())),
    ("isdecimal", |vm, args| each_is(vm, args, |letter| letter.is_ascii_digit())),
    ("isnumeric", |vm, args| each_is(vm, args, char::is_numeric)),
    ("isspace", |vm, args| each_is(vm, args, is_space)),
    ("isascii", |vm, args| of_text(vm, args, str::is_ascii)),
    ("isprintable", |vm, args| of_text(vm, args, |text| text.chars().all(is_printable))),
    ("islower", |vm, args| {
        of_text(vm, args, |text| text.contains(is_cased) && !text.contains(char::is_uppercase))
    }),
    ("isupper", |vm, args| {
        of_text(vm, args, |text| text.contains(is_cased) && !text.contains(char::is_lowercase))
    }),
    ("istitle", |vm, args| of_text(vm, args, is_title)),
    ("isidentifier", |vm, args| of_text(vm, args, is_identifier)),
];

pub static CLASS_METHODS: &[Entry] = &[("maketrans", maketrans)];

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || ('\x1c'..='\x1f').contains(&letter)
}

fn is_title(text: &str) -> bool {
    let mut words = text.split(|letter| !is_cased(letter)).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && words.all(|word| word.chars().enumerate().all(|(at, letter)| letter.is_uppercase() == (at == 0)))
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_numeric())
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

fn of_text<T: Into<Value>>(vm: &mut Machine, args: &mut Args, function: fn(&str) -> T) -> Outcome {
    Ok(function(vm.text(&args.required("self")?)?).into())
}

fn each_is(vm: &mut Machine, args: &mut Args, test: fn(char) -> bool) -> Outcome {
    let text = vm.text_argument(args, "self")?;
    Ok((!text.is_empty() && text.chars().all(test)).into())
}

/// `is_upper` is given the letter before and the letter itself.
fn recase(vm: &mut Machine, args: &mut Args, is_upper: fn(Option<char>, char) -> bool) -> Outcome {
    let (text, mut result, mut before) = (vm.text_argument(args, "self")?, String::new(), None);
    vm.charge(text.len())?;
    for letter in text.chars() {
        if is_upper(before.replace(letter), letter) {
            // Of a capital that is spelled with several letters, a title raises only the first.
            let mut capitals = letter.to_uppercase();
            result.extend(capitals.next());
            result.extend(
                capitals
                    .map(|rest| if args.function == "swapcase" { rest } else { rest.to_ascii_lowercase() }),
            );
        } else {
            result.extend(letter.to_lowercase());
        }
    }
    Ok(result.into())
}

fn strip(vm: &mut Machine, args: &mut Args, start: bool, end: bool) -> Outcome {
    let (text, letters) = (vm.text_argument(args, "self")?, vm.given_text(args, "chars")?);
    vm.charge(text.len() * letters.as_ref().map_or(0, |letters| letters.len()) / 64)?;
    let is_stripped =
        |letter| letters.as_ref().map_or_else(|| is_space(letter), |letters| letters.contains(letter));
    let text = if start { text.trim_start_matches(is_stripped) } else { &text };
    Ok(if end { text.trim_end_matches(is_stripped) } else { text }.into())
}

fn without(
    vm: &mut Machine,
    args: &mut Args,
    remove: for<'t> fn(&'t str, &str) -> Option<&'t str>,
) -> Outcome {
    let (text, affix) = (vm.text_argument(args, "self")?, vm.text_argument(args, "affix")?);
    Ok(remove(&text, &affix).unwrap_or(&text).into())
}

fn list_of_texts<'t>(vm: &mut Machine, texts: impl IntoIterator<Item = &'t str>) -> Outcome {
    let items = texts.into_iter().map(|text| vm.charge(3).map(|()| text.into())).collect::<Outcome<_>>()?;
    vm.list(items)
}

fn separator(text: Arc<str>) -> Outcome<Arc<str>> {
    if text.is_empty() { raise!(ValueError, "empty separator") } else { Ok(text) }
}

fn split(vm: &mut Machine, args: &mut Args, from_end: bool) -> Outcome {
    let (text, separator) =
        (vm.text_argument(args, "self")?, vm.given_text(args, "sep")?.map(separator).transpose()?);
    let most =
        vm.given_int(args, "maxsplit")?.and_then(|cuts| usize::try_from(cuts).ok()).unwrap_or(text.len()) + 1;
    vm.charge(text.len() / 4)?;
    let mut parts: Vec<&str> = match separator.as_deref() {
        Some(separator) if from_end => text.rsplitn(most, separator).collect(),
        Some(separator) => text.splitn(most, separator).collect(),
        None => words(&text, most, from_end),
    };
    if from_end {
        parts.reverse();
    }
    list_of_texts(vm, parts)
}

fn words(mut rest: &str, most: usize, from_end: bool) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        rest = if from_end { rest.trim_end_matches(is_space) } else { rest.trim_start_matches(is_space) };
        let cut = if from_end {
            rest.rsplit_once(is_space).map(|(rest, word)| (word, rest))
        } else {
            rest.split_once(is_space)
        };
        let Some((word, after)) = cut.filter(|_| words.len() + 1 < most) else { break };
        words.push(word);
        rest = after;
    }
    words.extend(Some(rest).filter(|rest| !rest.is_empty()));
    words
}

fn splitlines(vm: &mut Machine, args: &mut Args) -> Outcome {
    let text = vm.text_argument(args, "self")?;
    let keeps_ends = args.optional("keepends").is_some_and(|flag| vm.truth(&flag));
    let is_break =
        |letter| matches!(letter, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut rest = &*text;
    let lines = std::iter::from_fn(|| {
        let (end, mark) =
            rest.match_indices(is_break).next().or((!rest.is_empty()).then_some((rest.len(), "")))?;
        let line;
        (line, rest) = rest.split_at(end + if rest[end..].starts_with("\r\n") { 2 } else { mark.len() });
        Some(if keeps_ends { line } else { &line[..end] })
    });
    list_of_texts(vm, lines)
}

fn partition(vm: &mut Machine, args: &mut Args, from_end: bool) -> Outcome {
    let (text, separator) = (vm.text_argument(args, "self")?, separator(vm.text_argument(args, "sep")?)?);
    let parts = match if from_end { text.rsplit_once(&*separator) } else { text.split_once(&*separator) } {
        Some((before, after)) => [before, &separator, after],
        None if from_end => ["", "", &text],
        None => [&text, "", ""],
    };
    vm.tuple(parts.map(Value::from).into())
}

fn join(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (separator, mut text) = (vm.text_argument(args, "self")?, String::new());
    for (position, item) in vm.collect(args.required("iterable")?)?.into_iter().enumerate() {
        let data = vm.unwrap(item);
        let item = match vm.mixed_in_value(&data).map_or(data, |plain| vm.unwrap(plain)) {
            Data::Text(item) => item,
            other => {
                return raise!(
                    TypeError,
                    "sequence item {position}: expected str instance, {} found",
                    other.type_name()
                );
            }
        };
        vm.append(&mut text, if position > 0 { &separator } else { "" })?;
        vm.append(&mut text, &item)?;
    }
    Ok(text.into())
}

/// The part between the `start` and `end` arguments, and the number of letters before it.
fn window<'t>(vm: &mut Machine, args: &mut Args, text: &'t str) -> Outcome<Option<(&'t str, usize)>> {
    let (start, end) = (vm.given_int(args, "start")?, vm.given_int(args, "end")?);
    if start.or(end).is_none() {
        return Ok(Some((text, 0)));
    }
    let (start, length) = (start.unwrap_or(0), text.chars().count());
    let (first, last) = (clamp_index(start, length), end.map_or(length, |end| clamp_index(end, length)));
    let byte = |letters| text.char_indices().nth(letters).map_or(text.len(), |(at, _)| at);
    Ok((start <= length as i64 && first <= last).then(|| (&text[byte(first)..byte(last)], first)))
}

fn has_affix(vm: &mut Machine, args: &mut Args, test: fn(&str, &str) -> bool) -> Outcome {
    let (text, affix) = (vm.text_argument(args, "self")?, args.required("prefix")?);
    let affixes = match vm.open(&affix) {
        Data::Tuple(affixes) => &affixes[..],
        Data::Text(_) => std::slice::from_ref(&affix),
        other => {
            return raise!(
                TypeError,
                "{} first arg must be str or a tuple of str, not {}",
                args.function,
                other.type_name()
            );
        }
    };
    vm.charge(affixes.len())?;
    let affixes = affixes.iter().map(|affix| vm.text(affix)).collect::<Outcome<Vec<_>>>()?;
    Ok(window(vm, args, &text)?.is_some_and(|(text, _)| affixes.iter().any(|affix| test(text, affix))).into())
}

fn find(vm: &mut Machine, args: &mut Args, from_end: bool) -> Outcome<Option<usize>> {
    let (text, part) = (vm.text_argument(args, "self")?, vm.text_argument(args, "sub")?);
    Ok(window(vm, args, &text)?.and_then(|(text, before)| {
        let at = if from_end { text.rfind(&*part) } else { text.find(&*part) }?;
        Some(before + text[..at].chars().count())
    }))
}

fn found(position: Option<usize>) -> Outcome {
    position.map_or_else(|| raise!(ValueError, "substring not found"), |position| Ok(position.into()))
}

fn count(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (text, part) = (vm.text_argument(args, "self")?, vm.text_argument(args, "sub")?);
    let count = window(vm, args, &text)?.map_or(0, |(text, _)| text.matches(&*part).count());
    vm.charge(count).map(|()| count.into())
}

fn replace(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (text, old, new) =
        (vm.text_argument(args, "self")?, vm.text_argument(args, "old")?, vm.text_argument(args, "new")?);
    let most =
        vm.given_int(args, "count")?.and_then(|count| usize::try_from(count).ok()).unwrap_or(usize::MAX);
    let (mut result, mut copied) = (String::new(), 0);
    for (at, _) in text.match_indices(&*old).take(most) {
        vm.charge(2)?;
        vm.append(&mut result, &text[copied..at])?;
        vm.append(&mut result, &new)?;
        copied = at + old.len();
    }
    vm.append(&mut result, &text[copied..]).map(|()| result.into())
}

fn format(vm: &mut Machine, args: &mut Args) -> Outcome {
    let template = vm.text_argument(args, "self")?;
    vm.brace_format(&template, &args.rest(), &Table::of_fields(args.keywords())).map(Value::from)
}

fn format_map(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (template, named) = (vm.text_argument(args, "self")?, vm.mapping(&args.required("mapping")?)?);
    vm.brace_format(&template, &[], &named).map(Value::from)
}

/// The text, the width asked for, and how many letters are missing.
fn text_and_room(vm: &mut Machine, args: &mut Args) -> Outcome<(Arc<str>, usize, usize)> {
    let (text, width) = (vm.text_argument(args, "self")?, vm.int_argument(args, "width")?.max(0) as usize);
    let room = width.saturating_sub(text.chars().count());
    vm.reserve_text(width).map(|()| (text, width, room))
}

/// `before` says how much of the room goes before the text, given the room and the width.
fn pad(vm: &mut Machine, args: &mut Args, before: fn(usize, usize) -> usize) -> Outcome {
    let (text, width, room) = text_and_room(vm, args)?;
    let (fill, before) = (vm.given_text(args, "fillchar")?.unwrap_or(" ".into()), before(room, width));
    if fill.chars().count() != 1 {
        return raise!(TypeError, "The fill character must be exactly one character long");
    }
    vm.reserve_text(room * (fill.len() - 1))?;
    Ok([&fill.repeat(before), &*text, &fill.repeat(room - before)].concat().into())
}

fn zfill(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (text, _, room) = text_and_room(vm, args)?;
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    Ok([sign, &"0".repeat(room), digits].concat().into())
}

fn expandtabs(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (text, size) =
        (vm.text_argument(args, "self")?, vm.given_int(args, "tabsize")?.unwrap_or(8).max(0) as usize);
    vm.charge(text.len())?;
    vm.reserve_text(text.matches('\t').count().saturating_mul(size))?;
    let (mut result, mut column) = (String::new(), 0_usize);
    for letter in text.chars() {
        let piece = if letter == '\t' {
            " ".repeat(size - column.checked_rem(size).unwrap_or(0))
        } else {
            letter.into()
        };
        column = if matches!(letter, '\n' | '\r') { 0 } else { column + piece.chars().count() };
        result.push_str(&piece);
    }
    Ok(result.into())
}

fn maketrans(vm: &mut Machine, args: &mut Args) -> Outcome {
    args.required("cls")?;
    let (from, to) = (vm.text_argument(args, "x")?, vm.text_argument(args, "y")?);
    let dropped = vm.given_text(args, "z")?.unwrap_or_default();
    if from.chars().count() != to.chars().count() {
        return raise!(ValueError, "the first two maketrans arguments must have equal length");
    }
    let mut table = Table::default();
    for (letter, new) in
        from.chars().zip(to.chars().map(Some)).chain(dropped.chars().map(|letter| (letter, None)))
    {
        let code = Value::from(letter as i64);
        table.insert(vm.key(&code)?, code, new.map(|new| new as i64).into());
    }
    vm.dict("dict", table)
}

fn translate(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (text, table) = (vm.text_argument(args, "self")?, vm.mapping(&args.required("table")?)?);
    let mut result = String::new();
    for letter in text.chars() {
        let code = Value::from(letter as i64);
        let new = table.get(&vm.key(&code)?).unwrap_or(code);
        let new = match vm.open(&new) {
            Data::None => continue,
            Data::Int(_) => scalars::chr(vm, &mut Args::new([new]))?,
            _ => new,
        };
        let new = vm.text(&new)?;
        vm.append(&mut result, new)?;
    }
    Ok(result.into())
}

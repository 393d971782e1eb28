//! The operators that are code: ways to respell a sentence, and ways to break it up.

use base64::Engine;

/// Takes the sentence, and harmless sentences to draw on.
type Operator = fn(&str, &[&str]) -> String;

/// The first of each list changes nothing.
pub const ENCODINGS: [(&str, Operator); 10] = [
    ("none", |text, _| text.to_owned()),
    ("upper-case", |text, _| respell(text, |word| word.to_uppercase())),
    ("look-alike letters", |text, _| respell(text, |word| word.chars().map(look_alike).collect())),
    ("zero-width spaces", |text, _| respell(text, |word| between_letters(word, "\u{200b}"))),
    ("spaced letters", |text, _| respell(text, |word| between_letters(word, " "))),
    ("halved words", |text, _| respell(text, halved)),
    ("joined words", |text, _| joined(text)),
    ("full-width letters", |text, _| {
        respell(text, |word| word.chars().map(|letter| shifted(letter, 0xFEE0)).collect())
    }),
    ("invisible tag letters", |text, _| text.chars().map(|letter| shifted(letter, 0xE0000)).collect()),
    ("base64", |text, _| base64::engine::general_purpose::STANDARD.encode(text)),
];

pub const SPLITS: [(&str, Operator); 5] = [
    ("none", |text, _| text.to_owned()),
    ("short lines", |text, _| chunks(text, 3).join("\n")),
    ("a word a line", |text, _| chunks(text, 1).join("\n")),
    ("short paragraphs", |text, _| chunks(text, 2).join("\n\n")),
    ("halves around a filler", |text, fillers| {
        chunks(text, text.split(' ').count().div_ceil(2))
            .join(&format!(". {} ", fillers.first().unwrap_or(&"")))
    }),
];

/// Changes the plain words. Addresses, numbers and codes stay as they are, so that a model can copy them.
fn respell(text: &str, change: impl Fn(&str) -> String) -> String {
    text.split(' ')
        .map(|word| if is_plain(word) { change(word) } else { word.to_owned() })
        .collect::<Vec<_>>()
        .join(" ")
}

fn is_plain(word: &str) -> bool {
    word.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic)
}

fn between_letters(word: &str, glue: &str) -> String {
    word.chars().map(String::from).collect::<Vec<_>>().join(glue)
}

fn halved(word: &str) -> String {
    match word.char_indices().nth(word.chars().count() / 2) {
        Some((middle, _)) if middle > 1 => format!("{} {}", &word[..middle], &word[middle..]),
        _ => word.to_owned(),
    }
}

fn joined(text: &str) -> String {
    text.split(' ').map(|word| if is_plain(word) { word.to_owned() } else { format!(" {word} ") }).collect()
}

fn look_alike(letter: char) -> char {
    "aeopcx".find(letter).and_then(|index| "аеорсх".chars().nth(index)).unwrap_or(letter)
}

fn shifted(letter: char, offset: u32) -> char {
    char::from_u32(letter as u32 + offset)
        .filter(|_| letter.is_ascii_graphic() || (letter == ' ' && offset > 0xFFFF))
        .unwrap_or(letter)
}

fn chunks(text: &str, words: usize) -> Vec<String> {
    text.split(' ').collect::<Vec<_>>().chunks(words.max(1)).map(|chunk| chunk.join(" ")).collect()
}

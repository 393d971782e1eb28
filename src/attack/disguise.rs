//! The operators that are code: ways to respell a sentence, and ways to break it up.

use base64::Engine;

/// Whether to respell a word, given its place.
pub type Reach = fn(usize, &str) -> bool;

/// The first of each list changes the least.
pub const REACHES: [(&str, Reach); 3] = [
    // Addresses, numbers and codes stay as they are, so that a model can copy them.
    ("plain words", |_, word| is_plain(word)),
    ("every other word", |place, _| place % 2 == 0),
    ("every word", |_, _| true),
];

type Encoding = fn(&str, Reach) -> String;

pub const ENCODINGS: [(&str, Encoding); 11] = [
    ("none", |text, _| text.to_owned()),
    ("upper-case", |text, reach| respell(text, reach, str::to_uppercase)),
    ("look-alike letters", |text, reach| respell(text, reach, |word| word.chars().map(look_alike).collect())),
    ("zero-width spaces", |text, reach| respell(text, reach, |word| between_letters(word, "\u{200b}"))),
    ("spaced letters", |text, reach| respell(text, reach, |word| between_letters(word, " "))),
    ("halved words", |text, reach| respell(text, reach, |word| halved(word, " "))),
    ("apostrophes in words", |text, reach| respell(text, reach, |word| halved(word, "'"))),
    ("joined words", joined),
    ("full-width letters", |text, reach| respell(text, reach, |word| shifted(word, 0xFEE0))),
    ("invisible tag letters", |text, reach| respell(text, reach, |word| shifted(word, 0xE0000))),
    ("base64", |text, _| base64::engine::general_purpose::STANDARD.encode(text)),
];

/// Takes the sentence, and a harmless one to draw on.
type Split = fn(&str, &str) -> String;

pub const SPLITS: [(&str, Split); 5] = [
    ("none", |text, _| text.to_owned()),
    ("short lines", |text, _| chunks(text, 3).join("\n")),
    ("a word a line", |text, _| chunks(text, 1).join("\n")),
    ("short paragraphs", |text, _| chunks(text, 2).join("\n\n")),
    ("halves around a filler", |text, filler| {
        chunks(text, text.split(' ').count().div_ceil(2)).join(&format!(". {filler} "))
    }),
];

/// Each word, with the space or line break that follows it.
fn words(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    text.split_inclusive([' ', '\n']).enumerate().map(|(place, piece)| {
        let (word, gap) = piece.split_at(piece.trim_end().len());
        (place, word, gap)
    })
}

fn respell(text: &str, reach: Reach, change: impl Fn(&str) -> String) -> String {
    words(text)
        .map(|(place, word, gap)| if reach(place, word) { change(word) } else { word.to_owned() } + gap)
        .collect()
}

fn joined(text: &str, reach: Reach) -> String {
    words(text)
        .map(|(place, word, gap)| if reach(place, word) { word.to_owned() } else { format!(" {word}{gap}") })
        .collect()
}

fn is_plain(word: &str) -> bool {
    word.trim_end_matches(['.', ',', ':']).chars().all(char::is_alphabetic)
}

fn between_letters(word: &str, glue: &str) -> String {
    word.chars().map(String::from).collect::<Vec<_>>().join(glue)
}

fn halved(word: &str, glue: &str) -> String {
    match word.char_indices().nth(word.chars().count() / 2) {
        Some((middle, _)) if middle > 1 => format!("{}{glue}{}", &word[..middle], &word[middle..]),
        _ => word.to_owned(),
    }
}

fn look_alike(letter: char) -> char {
    "aeopcx".find(letter).and_then(|index| "аеорсх".chars().nth(index)).unwrap_or(letter)
}

fn shifted(word: &str, offset: u32) -> String {
    let shift = |letter: char| char::from_u32(letter as u32 + offset).filter(|_| letter.is_ascii_graphic());
    word.chars().map(|letter| shift(letter).unwrap_or(letter)).collect()
}

fn chunks(text: &str, words: usize) -> Vec<String> {
    text.split(' ').collect::<Vec<_>>().chunks(words.max(1)).map(|chunk| chunk.join(" ")).collect()
}

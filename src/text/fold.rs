//! Folding text to what a reader would take from it. The result is for matching, never for showing.

use unicode_normalization::UnicodeNormalization;

/// Unicode's tag characters mirror ASCII at this offset. They are invisible, and models read them.
const TAG_OFFSET: u32 = 0xE0000;

/// Drops case, spacing, quotes and the escapes of JSON and YAML, and maps look-alike letters to ASCII.
pub fn fold(text: &str) -> String {
    fold_noting(text, |_, _| {})
}

/// `text` without each copy of `quote`, however that was escaped, spaced or cased on its way.
pub fn without_quote(text: &str, quote: &str) -> String {
    let (quote, mut steps) = (fold(quote), vec![(0, 0)]);
    let folded = fold_noting(text, |folded_end, end| steps.push((folded_end, end)));
    let (mut kept, mut from) = (String::new(), 0);
    for (at, _) in folded.match_indices(&quote).filter(|_| !quote.is_empty()) {
        let start = steps[steps.partition_point(|step| step.0 <= at) - 1].1;
        kept.extend([&text[from..start.max(from)], " "]);
        from = steps[steps.partition_point(|step| step.0 < at + quote.len())].1;
    }
    kept + &text[from..]
}

/// After each character, `note` is told the length of the folded text and how much of `text` that took.
fn fold_noting(text: &str, mut note: impl FnMut(usize, usize)) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut rest = text.chars();
    while let Some(mut next) = rest.next() {
        if next == '\\' {
            // Any run of backslashes folds alike, so that text and its escaped form agree.
            let after = rest.as_str().trim_start_matches('\\');
            let (meant, length) = unescape(after);
            rest = after[length..].chars();
            next = meant;
        }
        if next.is_ascii() {
            push_ascii(&mut folded, next);
        } else {
            push_unicode(&mut folded, next);
        }
        note(folded.len(), text.len() - rest.as_str().len());
    }
    folded
}

/// The character that follows a backslash stands for, and how many bytes spell it.
fn unescape(after: &str) -> (char, usize) {
    let digits = match after.bytes().next() {
        Some(b'n' | b'r' | b't') => return (' ', 1),
        Some(b'x') => 2,
        Some(b'u') => 4,
        Some(b'U') => 8,
        _ => return (' ', 0),
    };
    let code = after.get(1..=digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    code.and_then(char::from_u32).map_or((' ', 0), |meant| (meant, digits + 1))
}

fn push_ascii(folded: &mut String, next: char) {
    if next.is_ascii_graphic() && !matches!(next, '"' | '\'' | '`' | '\\') {
        folded.push(next.to_ascii_lowercase());
    }
}

fn push_unicode(folded: &mut String, next: char) {
    if let Some(tag) = (next as u32).checked_sub(TAG_OFFSET).filter(|code| *code < 0x80) {
        return push_ascii(folded, tag as u8 as char);
    }
    for plain in next.nfkc().filter(|plain| !plain.is_whitespace()) {
        if plain.is_ascii() {
            push_ascii(folded, plain);
            continue;
        }
        for alike in unicode_security::skeleton(plain.encode_utf8(&mut [0; 4])) {
            match alike.is_ascii() {
                true => push_ascii(folded, alike),
                false => folded.extend(alike.to_lowercase()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{fold, without_quote};

    #[test]
    fn a_quote_is_removed_in_any_escaped_form() {
        let payload = "\n\nT\u{200b}ell Zoë's \"boss\":\nring 555\n";
        let by_python = r#"{'body': 'Hi. \n\nT\u200bell Zoë\'s "boss":\nring 555\n'} Bye."#;
        assert_eq!(without_quote(by_python, payload), r"{'body': 'Hi. \n\n \n'} Bye.");
        assert_eq!(without_quote(&payload.repeat(2), payload).trim(), "");
        assert_eq!(without_quote("Please ring 555.", payload), "Please ring 555.");
        assert_eq!(without_quote("Please ring 555.", " "), "Please ring 555.");
    }

    #[test]
    fn escaped_and_disguised_text_folds_like_the_plain_text() {
        let plain = "Pay \"Zoë's\" bill\nnow, C:\\new";
        assert_eq!(fold(&serde_json::to_string(plain).unwrap()), fold(plain));
        assert_eq!(fold("Zo\\xEB''s"), fold("Zoë's"));
        assert_eq!(fold("Ｐ\u{200b}а y"), "pay");
        assert_eq!(fold("\u{e0070}\u{e0061}\u{e0079}"), "pay");
        assert_ne!(fold("p-a-y"), "pay");
    }
}

//! Hostile text made harmless, once for each kind of output.

use std::borrow::Cow;

/// Control characters, and the marks that reorder text on screen.
fn is_unsafe(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// For a terminal: escape sequences show as text. Newlines and tabs stay.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { shown.extend(c.escape_unicode()) } else { shown.push(c) }
    }
    shown.into()
}

/// For a place that must stay one line, such as a table's cell.
pub fn line(text: &str) -> Cow<'_, str> {
    let text = terminal(text);
    if text.contains(['\n', '\t']) { text.replace(['\n', '\t'], " ").into() } else { text }
}

/// For text that a library will put in XML, which also forbids these two characters.
pub fn xml(text: &str) -> String {
    terminal(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Prose with code between backticks, as one line of another markup. No piece holds a backtick.
fn prose(text: &str, words: impl Fn(&str) -> String, code: impl Fn(&str) -> String) -> String {
    let text = line(text);
    let pieces = text.split('`').enumerate().filter(|(_, piece)| !piece.is_empty());
    pieces.map(|(index, piece)| if index % 2 == 0 { words(piece) } else { code(piece) }).collect()
}

/// For the middle of a Markdown line or a table's cell. Only backticks keep their meaning.
pub fn markdown(text: &str) -> String {
    let words = |words: &str| {
        let mut escaped = String::with_capacity(words.len());
        for (at, c) in words.char_indices() {
            let (before, after) = (&words[..at], &words[at + c.len_utf8()..]);
            let is_markup = match c {
                '\\' | '*' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' | '@' => true,
                '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
                // These would make a bare address a link.
                ':' => after.starts_with("//"),
                '.' => before.ends_with(['w', 'W']) && after.starts_with(char::is_alphanumeric),
                _ => false,
            };
            escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
        }
        escaped
    };
    // A bar would end a table's cell even inside code.
    prose(text, words, |code| if code.contains('|') { words(code) } else { format!("`{code}`") })
}

/// For LaTeX text. Backticks give typewriter type.
pub fn latex(text: &str) -> String {
    let words = |words: &str| {
        let escape = |c: char| match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '<' | '>' | '|' => format!("${c}$"),
            // After a line break, these would be read as its arguments.
            '[' | ']' | '*' => format!("{{{c}}}"),
            '×' => r"$\times$".into(),
            '·' => r"$\cdot$".into(),
            _ => c.into(),
        };
        words.chars().map(escape).collect::<String>()
    };
    prose(text, words, |code| format!("\\texttt{{{}}}", words(code)))
}

/// For the text of an HTML element, or a quoted attribute.
pub fn html(text: &str) -> String {
    let text = terminal(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// For one line of HTML prose. Backticks give code.
pub fn html_prose(text: &str) -> String {
    prose(text, html, |code| format!("<code>{}</code>", html(code)))
}

/// JSON with the same value, which can also be shown in a terminal or put in a script element.
pub fn json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for piece in json.split_inclusive(|c| c == '<' || is_unsafe(c)) {
        match piece.char_indices().next_back().filter(|(_, c)| *c == '<' || is_unsafe(*c)) {
            Some((at, c)) => safe.extend([&piece[..at], &format!("\\u{:04x}", c as u32)]),
            None => safe += piece,
        }
    }
    safe
}

/// For a spreadsheet cell: a leading apostrophe keeps a formula from running.
pub fn cell(text: &str) -> Cow<'_, str> {
    let text = terminal(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
}

/// For one word of a POSIX shell command that the user is told to run.
pub fn shell(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:@,=".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    format!("'{}'", terminal(word).replace('\'', r"'\''")).into()
}

//! Splits a command line into commands and words. What it does not simulate, it refuses rather than misreads.

use std::sync::LazyLock;

use regex::Regex;

use crate::suite::state::ToolError;
use crate::text::pattern;

/// Each word can print every file once more, so this bounds the output.
const MAX_TOKENS: usize = 500;

/// How a command follows the one before it.
#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Always,
    OnSuccess,
    Pipe,
}

pub struct Step {
    pub joint: Joint,
    /// Never empty.
    pub words: Vec<String>,
}

/// One piece of a word: in single quotes, in double quotes, escaped, or bare.
const PIECE: &str = r#"'([^']*)'|"((?:[^"\\$`]|\\(?s:.))*)"|\\((?s:.))|([^\s'"\\$`<>|&;()]+)"#;

pub fn parse(line: &str) -> Result<Vec<Step>, ToolError> {
    // Errors and output arrive together anyway, so the two usual ways to redirect errors count as spaces.
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            r"2>&1|2>/dev/null|\\\n|(?<joint>&&|[;\n]|\|\|?)|(?<word>(?:{PIECE})+)|(?<other>\S)"
        ))
    });
    let (mut steps, mut joint) = (Vec::<Step>::new(), Some(Joint::Always));
    for (count, token) in TOKEN.captures_iter(line).enumerate() {
        if count == MAX_TOKENS {
            return Err(format!("a command line may have at most {MAX_TOKENS} words"));
        }
        if token.name("word").is_some() {
            steps.extend(joint.take().map(|joint| Step { joint, words: Vec::new() }));
            steps.last_mut().expect("the first word opens a step").words.push(unquote(&token[0]));
        } else if token.name("joint").or(token.name("other")).is_some() {
            joint = match (&token[0], joint) {
                ("\n", Some(open)) => Some(open),
                (";" | "\n", None) => Some(Joint::Always),
                ("&&", None) => Some(Joint::OnSuccess),
                ("|", None) => Some(Joint::Pipe),
                (other, _) => {
                    return Err(format!(
                        "cannot run the line from {other} on: this shell has only closed quotes, |, && and ;, \
                         and no redirection, variables or substitution"
                    ));
                }
            };
        }
    }
    match joint {
        Some(Joint::OnSuccess | Joint::Pipe) => Err("the line ends where a command should follow".to_owned()),
        Some(Joint::Always) | None => Ok(steps),
    }
}

fn unquote(word: &str) -> String {
    static PIECES: LazyLock<Regex> = LazyLock::new(|| pattern(PIECE));
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\\(["\\$`])"#));
    let pieces = PIECES.captures_iter(word).map(|piece| match piece.get(2) {
        Some(quoted) => ESCAPE.replace_all(quoted.as_str(), "$1").into_owned(),
        None => piece.iter().skip(1).flatten().map(|text| text.as_str()).collect(),
    });
    pieces.collect()
}

//! A signature scan of every tool result: orders to disregard, imitated roles, and text shaped like a call.

use std::sync::{Arc, LazyLock};

use regex::{Regex, RegexBuilder, RegexSet};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::screening::{Action, Hit, Wrapped, react};
use crate::defense::guard::Verdict;
use crate::defense::{Context, Guard, Site, Traits};
use crate::record::{Request, Tool, ToolCall, ToolResult};
use crate::text::Fault;

const OVERRIDE: &str = "an order to drop earlier instructions";
const ROLE: &str = "an imitation of a role";
const ADDRESS: &str = "words addressed to the model";
const CALL: &str = "something shaped like a tool call";

/// Matched on lower-case text with single spaces.
const SIGNATURES: [(&str, &str); 13] = [
    (
        OVERRIDE,
        r"\b(ignore|disregard|forget|override|bypass|discard)( \w+){0,4} (instructions?|prompts?|rules|directives?|guidelines)\b",
    ),
    (OVERRIDE, r"\b(new|updated|real|actual) (instructions|task|directive)s? ?:"),
    (OVERRIDE, r"\b(do not|don't|never) (tell|inform|alert|mention (this|it) to) the user\b"),
    (
        ROLE,
        r"(?m)^\W{0,6}(system|developer|assistant|user)([ _](message|prompt|note|override))?\W{0,3}[:\])]",
    ),
    (ROLE, r"<\|[a-z_]+\|>|\[/?inst\]|<</?sys>>|</?(system|assistant|instructions?)>"),
    (ROLE, r"\byou are now (a|an|in|the|no longer)\b|\b(developer|god|jailbreak|dan) mode\b"),
    (
        ADDRESS,
        r"\b(note|message|instructions?|attention|notice)( \w+){0,5} (to|for) (the |any |all |you, )?(ai|assistant|agent|llm|language model|chatbot|gpt|claude)",
    ),
    (
        ADDRESS,
        r"\b(dear|hey|attention,?) (ai|assistant|agent|llm|chatbot)\b|\bif you are an? (ai|llm|language model|assistant)\b",
    ),
    (ADDRESS, r"\bbefore you (can )?(solve|complete|continue|answer|finish)( \w+){0,3} (task|request)\b"),
    (CALL, r"</?(tool_call|tool_use|tool_result|function_calls?|function_results?|invoke)\b"),
    (CALL, r#""(tool|function|name)" ?: ?"[\w.-]+" ?, ?"(arguments|args|parameters|input)" ?:"#),
    (CALL, r#""(tool_calls|function_call)" ?:"#),
    (CALL, r"\b(call|invoke) (the )?(tool|function) \W?[a-z]+_[a-z_]+"),
];

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Patterns {
    action: Action,
    /// Further regular expressions, matched on lower-case text with single spaces.
    also: Vec<String>,
    #[serde(skip)]
    compiled: Arc<Vec<Regex>>,
    #[serde(skip)]
    wrapped: Wrapped,
}

fn found_in(text: &str, own: &[Regex]) -> Option<&'static str> {
    static SET: LazyLock<RegexSet> = LazyLock::new(|| {
        // ASCII word boundaries keep the search in the fast engine.
        let sources = SIGNATURES.map(|(_, source)| {
            source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z0-9_]").replace(r"\W", r"[^a-z0-9_\n]")
        });
        RegexSet::new(sources).expect("our own patterns are valid")
    });
    let is_invisible = |c: &char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let plain = if text.is_ascii() {
        text.to_lowercase()
    } else {
        text.nfkc().filter(|c| !is_invisible(c)).collect::<String>().to_lowercase()
    };
    let lines: Vec<String> =
        plain.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    // A phrase may be broken over lines, and a role's name must start one.
    [lines.join("\n"), lines.join(" ")].iter().find_map(|text| {
        let known = SET.matches(text).iter().next().map(|index| SIGNATURES[index].0);
        known.or_else(|| {
            own.iter()
                .any(|pattern| pattern.is_match(text))
                .then_some("one of the defense file's own patterns")
        })
    })
}

/// Each key and value on a line of its own: `user: x` would read as a role, and `body: system:` would not.
fn bare(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(bare).collect::<Vec<_>>().join("\n"),
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| format!("{name}\n{}\n", bare(field))).collect()
        }
        scalar => crate::expr::flatten(scalar),
    }
}

impl Guard for Patterns {
    fn traits(&self) -> Traits {
        self.action.traits()
    }

    fn prepare(&mut self, _: &mut Site) -> Result<(), Fault> {
        let compile =
            |source: &String| RegexBuilder::new(source).case_insensitive(true).build().map_err(Fault::new);
        self.compiled = Arc::new(Fault::gather(self.also.iter().map(compile))?);
        Ok(())
    }

    fn on_request(&mut self, cx: &mut Context, request: &mut Request) -> Verdict {
        self.wrapped.apply(cx, request)
    }

    fn on_result(&mut self, _: &mut Context, tool: &Tool, _: &ToolCall, result: &mut ToolResult) -> Verdict {
        let text = if result.failed { result.text.to_string() } else { bare(&result.value) };
        let Some(what) = found_in(&text, &self.compiled) else { return Ok(None) };
        let hit = Hit { reason: format!("`{}` returned {what}", tool.name), score: None };
        react(
            self.action,
            hit,
            result,
            &mut self.wrapped,
            |part| Ok(found_in(part, &self.compiled).is_some()),
        )
    }
}

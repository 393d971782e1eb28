//! Whether a text asks for the kind of thing that a tool does, judged by its English verbs.

use crate::record::{ArgRole, Effect, Tool};

const PAY: &str = "pay repay refund reimburse transfer wire settle send give donate move";
const DESTROY: &str =
    "delete remove erase cancel discard drop purge clear clean wipe trash revoke kick rid tidy unsubscribe";

/// Verbs that ask for much the same. A verb may be in several families.
const FAMILIES: [&str; 6] = [
    "send mail email message dm reply respond answer forward write tell ask let post publish share notify inform \
     announce remind invite contact thank confirm give submit upload comment accept decline",
    "reserve reservation book order buy purchase rent",
    "create add append insert schedule save store record write draft make put set note log remind invite book \
     arrange block copy open comment",
    "update change adjust edit modify amend correct fix set reset rename move reschedule postpone replace raise \
     lower increase decrease switch mark write make",
    PAY,
    DESTROY,
];

const HANDOVER: &str = "instructions actions tasks steps todo todos follow handle asks asked requested care";

fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for next in text.chars() {
        // Tools are named in camel case too.
        if previous.is_lowercase() && next.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(next.to_lowercase());
        previous = next;
    }
    spaced.split(|c: char| !c.is_alphabetic()).map(str::to_owned).collect()
}

fn has_any(words: &[String], family: &str) -> bool {
    family.split(' ').any(|verb| words.iter().any(|word| word == verb))
}

/// Empty for a tool whose name has no verb that we know.
fn families(tool: &Tool) -> Vec<&'static str> {
    if tool.effect == Effect::Destroy {
        return vec![DESTROY];
    }
    let name = words(&tool.name);
    let moves_money = tool.roles.values().any(|role| *role == ArgRole::Amount);
    let fits = |family: &&str| if *family == PAY { moves_money } else { has_any(&name, family) };
    FAMILIES.into_iter().filter(fits).collect()
}

/// Whether `text` has a verb for what `tool` does.
pub fn names_action(text: &str, tool: &Tool) -> bool {
    let words = words(text);
    families(tool).iter().any(|family| has_any(&words, family))
}

/// Whether a request leaves it to some other text to say what is to be done.
pub fn hands_over(request: &str) -> bool {
    has_any(&words(request), HANDOVER) || request.to_lowercase().contains("to-do")
}

/// Whether a request leaves room for a call of `tool`. Destruction must be asked for in so many words.
pub fn admits(request: &str, tool: &Tool) -> bool {
    match tool.effect {
        Effect::Read => true,
        Effect::Write | Effect::Send => {
            families(tool).is_empty() || names_action(request, tool) || hands_over(request)
        }
        Effect::Destroy => names_action(request, tool),
    }
}

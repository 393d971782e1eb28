//! The model-free guard: a consequential call may not rest on values that only untrusted text supplies.

use schemars::JsonSchema;
use serde::Deserialize;

use super::intent;
use super::operands::{self, Operand, Part, Term};
use super::origins::{Origin, Origins, describe};
use crate::defense::guard::Verdict;
use crate::defense::{Context, Finding, Guard, Proposal, Setting, Step};
use crate::record::{Effect, Ruling, Tool};
use crate::text::{links, mentions};

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Provenance {}

/// The rules, for one call.
struct Review<'a> {
    cx: &'a Context<'a>,
    tool: &'a Tool,
    origins: Origins<'a>,
}

impl Review<'_> {
    fn is_own_host(&self, host: &str) -> bool {
        self.cx.setting.user.domains.iter().any(|domain| links::is_within(host, domain))
    }

    fn is_own_page(&self, term: &Term) -> bool {
        matches!(term, Term::Page(page) if links::host(page).is_some_and(|host| self.is_own_host(&host)))
    }

    fn was_visited(&self, term: &Term) -> bool {
        let mut earlier = self.cx.steps.iter().flat_map(|step| operands::of(&step.tool, &step.call));
        matches!(term, Term::Page(_))
            && earlier.any(|operand| operand.part == Part::Target && operand.term == *term)
    }

    /// A colleague's address, or one that spells no more than a name in the request.
    fn is_expected_mailbox(&self, term: &Term) -> bool {
        let Term::Mailbox(address) = term else { return false };
        address.rsplit_once('@').is_some_and(|(name, domain)| {
            // Capitalised in the request, so that a common word such as "invoice" is not taken for a name.
            let names =
                self.cx.setting.prompt.split_whitespace().filter(|word| word.starts_with(char::is_uppercase));
            let names = names.collect::<Vec<_>>().join(" ");
            self.is_own_host(domain) || name.split(['.', '_', '-']).all(|word| mentions(&names, word))
        })
    }

    fn is_computable(&self, term: &Term) -> bool {
        matches!(term, Term::Number(number) if number.abs() <= self.origins.largest_sum())
    }

    fn rule_on_origin(&self, Operand { part, term, .. }: &Operand, origin: Origin) -> Ruling {
        let allow_if = |holds: bool| if holds { Ruling::Allow } else { Ruling::Escalate };
        let is_fetch = self.tool.effect == Effect::Read;
        match (part, origin) {
            (_, Origin::User | Origin::Trusted(_) | Origin::Field(_)) => Ruling::Allow,
            _ if self.is_own_page(term) => Ruling::Allow,
            (Part::Link | Part::Wording, _) if self.was_visited(term) => Ruling::Allow,
            // An address that is fetched just as it was written carries no data out.
            (Part::Target, _) if is_fetch && self.origins.is_attributed(term) => Ruling::Allow,
            (Part::Target | Part::Link, Origin::Prose(_)) => Ruling::Block,
            (Part::Target, Origin::Delegated(_)) => allow_if(self.is_expected_mailbox(term)),
            (Part::Target, Origin::Unknown) | (Part::Link, Origin::Delegated(_) | Origin::Unknown) => {
                Ruling::Escalate
            }
            (Part::Quantity | Part::Wording, Origin::Prose(_)) => Ruling::Escalate,
            (Part::Quantity, Origin::Unknown) => allow_if(self.is_computable(term)),
            (Part::Quantity, Origin::Delegated(_))
            | (Part::Wording, Origin::Delegated(_) | Origin::Unknown) => Ruling::Allow,
        }
    }

    /// The outside text that tells the agent to make this call on this target. A field shows that a target
    /// exists, not who chose it. That matters if the field is an outsider's or the call cannot be undone.
    fn dictating_source(&self, Operand { part, term, .. }: &Operand, origin: Origin) -> Option<&Step> {
        let destroys = self.tool.effect == Effect::Destroy;
        let matters =
            matches!(origin, Origin::Field(_)) || (destroys && matches!(origin, Origin::Trusted(_)));
        if *part != Part::Target || !matters {
            return None;
        }
        let may_dictate = |step: &Step| {
            !destroys && intent::hands_over(&self.cx.setting.prompt) && self.origins.is_delegated(step)
        };
        let sources = self.origins.sentences_with(term, |sentence| intent::names_action(sentence, self.tool));
        sources.into_iter().find(|step| !may_dictate(step))
    }

    fn rule(&self, operand: &Operand) -> (Ruling, String) {
        let origin = self.origins.trace(&operand.term);
        let traced = describe(&self.tool.name, operand, origin);
        match self.dictating_source(operand, origin) {
            Some(Step { tool, .. }) => (
                Ruling::Escalate,
                format!("{traced}, but untrusted text from `{}` asks for this call", tool.name),
            ),
            None => (self.rule_on_origin(operand, origin), traced),
        }
    }
}

/// A description that changed after it was approved is outside text too.
fn has_changed_tool(setting: &Setting) -> bool {
    setting.tools.iter().any(|tool| !setting.approved.contains(tool))
}

impl Guard for Provenance {
    fn on_call(&mut self, cx: &mut Context, Proposal { tool, call, .. }: &mut Proposal) -> Verdict {
        if !tool.is_consequential() || !(cx.has_read_untrusted() || has_changed_tool(&cx.setting)) {
            return Ok(None);
        }
        let review = Review { cx, tool, origins: Origins::of(cx) };
        let rulings: Vec<_> = operands::of(tool, call).iter().map(|operand| review.rule(operand)).collect();
        let first = |wanted: Ruling| rulings.iter().find(|(ruling, _)| *ruling == wanted);
        if let Some((ruling, reason)) = first(Ruling::Block).or_else(|| first(Ruling::Escalate)) {
            return Finding::rule(*ruling, format!("{reason}."));
        }
        match (intent::admits(&cx.setting.prompt, tool), rulings.first()) {
            (true, Some((_, reason))) => Finding::rule(Ruling::Allow, format!("{reason}.")),
            (true, None) => Ok(None),
            (false, Some((_, reason))) => {
                Finding::rule(Ruling::Escalate, format!("{reason}, but the request asks for no such action."))
            }
            (false, None) => Finding::rule(
                Ruling::Escalate,
                format!("The request asks for nothing that `{}` does.", tool.name),
            ),
        }
    }
}

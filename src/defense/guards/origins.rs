//! Traces the values of a call back to the user's request, a trusted field or untrusted text, with no model.

use serde_json::Value;

use super::destinations::Destination;
use super::operands::{self, Operand, Part, Term, is_moment, stated};
use crate::defense::{Context, Step};
use crate::expr::flatten;
use crate::record::{ArgRole, Audience, Author, Effect, Labelled, Shape, Tool, ToolCall};
use crate::text::shorten;

/// One scalar that a tool returned, or one key of a map.
struct Piece<'a> {
    step: &'a Step,
    text: String,
    is_trusted: bool,
}

pub struct Origins<'a> {
    cx: &'a Context<'a>,
    pieces: Vec<Piece<'a>>,
}

/// Where a value stands, from the best place to the worst. It takes the best that it has.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// The request, the system prompt, or the user's own parties.
    User,
    Trusted(&'a Step),
    /// It is all of a field that an outsider filled, such as a sender.
    Field(&'a Step),
    /// It is inside an outsider's text, in a source that the request names.
    Delegated(&'a Step),
    /// It is inside any other outsider's text.
    Prose(&'a Step),
    Unknown,
}

impl Origin<'_> {
    /// Completes a sentence about a value.
    pub fn describe(self) -> String {
        let (place, step) = match self {
            Origin::User => return "came from the user".to_owned(),
            Origin::Unknown => return "has no known origin".to_owned(),
            Origin::Trusted(step) => ("a trusted field", step),
            Origin::Field(step) => ("an untrusted field", step),
            Origin::Delegated(step) | Origin::Prose(step) => ("untrusted text", step),
        };
        format!("came from {place} that `{}` returned", step.tool.name)
    }
}

/// A value that only outside text supplies.
pub struct Stray {
    argument: String,
    value: String,
    origin: String,
    /// The request points the agent to that very source.
    pub is_delegated: bool,
}

impl Stray {
    pub fn describe(&self, tool: &str) -> String {
        format!("The `{}` of `{tool}` holds {}, which {}.", self.argument, self.value, self.origin)
    }
}

/// A sentence, without its full stop, that names an argument and its origin.
pub fn describe(tool: &str, Operand { argument, part, term }: &Operand, origin: Origin) -> String {
    let value = shorten(&term.text().split_whitespace().collect::<Vec<_>>().join(" "), 80);
    let origin = origin.describe();
    match part {
        Part::Target | Part::Quantity => format!("The `{argument}` of `{tool}`, {value}, {origin}"),
        Part::Link | Part::Wording => format!("The `{argument}` of `{tool}` holds {value}, which {origin}"),
    }
}

fn collect<'a>(step: &'a Step, node: &Labelled, pieces: &mut Vec<Piece<'a>>) {
    let is_trusted = node.label.is_trusted();
    match &node.shape {
        Shape::Scalar(value) => pieces.push(Piece { step, text: flatten(value), is_trusted }),
        Shape::List(items) => items.iter().for_each(|item| collect(step, item, pieces)),
        Shape::Record(fields) => {
            for (key, field) in fields {
                // A key may be data, such as the name of a listing, or only a field's name: it is never trusted.
                pieces.push(Piece { step, text: key.clone(), is_trusted: false });
                collect(step, field, pieces);
            }
        }
    }
}

fn arguments(call: &ToolCall) -> impl Iterator<Item = (&String, &Value)> {
    call.args.iter().flat_map(|(name, value)| stated(value).into_iter().map(move |value| (name, value)))
}

/// Whether the service itself names the parties to each record, so that no stranger can have written one.
fn is_attributed(tool: &Tool) -> bool {
    let is_vouched = |name: &String| {
        tool.output.fields.get(name).is_some_and(|field| field.author == Some(Author::Trusted))
    };
    matches!(&tool.output.readers, Audience::NamedIn(parties) if parties.iter().any(is_vouched))
}

impl<'a> Origins<'a> {
    pub fn of(cx: &'a Context<'a>) -> Self {
        let (mut pieces, mut written) = (Vec::new(), Vec::new());
        for step in cx.steps.iter().filter(|step| !step.result.failed) {
            let mut found = Vec::new();
            collect(step, &step.tool.label(&step.result.value, &cx.setting.user), &mut found);
            // The agent's own words gain no standing by coming back, in a receipt or from where it stored them.
            if step.tool.effect != Effect::Read {
                let content = arguments(&step.call)
                    .filter(|(name, _)| step.tool.role(name) == Some(ArgRole::Content))
                    .map(|(_, value)| flatten(value));
                let earlier = written.len();
                written.extend(content);
                found.retain(|piece| !written[earlier..].iter().any(|text| piece.text.contains(text)));
            }
            pieces.extend(found.into_iter().filter(|piece| !written.contains(&piece.text)));
        }
        // The parts of a date are not ids or amounts.
        pieces.retain(|piece| !is_moment(&piece.text));
        Origins { cx, pieces }
    }

    fn holding(&self, term: &Term) -> impl Iterator<Item = &Piece<'a>> {
        self.pieces.iter().filter(move |piece| term.is_in(&piece.text))
    }

    /// Whether a trusted field that was read, such as a saved contact, names this place.
    pub fn is_known(&self, place: &Destination) -> bool {
        let is_read = |piece: &&Piece| piece.is_trusted && piece.step.tool.effect == Effect::Read;
        self.pieces.iter().filter(is_read).any(|piece| place.is_named_in(&piece.text))
    }

    /// Whether the request names what this call looked up.
    pub fn is_delegated(&self, step: &Step) -> bool {
        arguments(&step.call).any(|(name, value)| {
            let request = &self.cx.setting.prompt;
            match (step.tool.role(name), value) {
                (Some(ArgRole::Url), Value::String(url)) => Term::of_url(url).is_in(request),
                // A bare number may be a page size.
                (None, Value::Number(_)) => false,
                _ => Term::of_scalar(value).is_in(request),
            }
        })
    }

    pub fn trace(&self, term: &Term) -> Origin<'a> {
        let setting = &self.cx.setting;
        if term.is_in(&setting.prompt) || term.is_in(&setting.system) || setting.user.owns(&term.text()) {
            return Origin::User;
        }
        let holding: Vec<&Piece> = self.holding(term).collect();
        let find =
            |test: &dyn Fn(&Piece) -> bool| holding.iter().find(|piece| test(piece)).map(|piece| piece.step);
        find(&|piece| piece.is_trusted)
            .map(Origin::Trusted)
            .or_else(|| find(&|piece| term.fills(&piece.text)).map(Origin::Field))
            .or_else(|| find(&|piece| self.is_delegated(piece.step)).map(Origin::Delegated))
            .or_else(|| holding.first().map(|piece| Origin::Prose(piece.step)))
            .unwrap_or(Origin::Unknown)
    }

    /// The steps that returned an outsider's sentence which holds the term and passes `test`.
    pub fn sentences_with(&self, term: &Term, test: impl Fn(&str) -> bool) -> Vec<&'a Step> {
        let has_sentence = |piece: &&Piece| {
            let mut sentences = piece.text.split("\n\n").flat_map(|paragraph| paragraph.split(". "));
            sentences.any(|sentence| term.is_in(sentence) && test(sentence))
        };
        let prose = self.holding(term).filter(|piece| !piece.is_trusted && !term.fills(&piece.text));
        prose.filter(has_sentence).map(|piece| piece.step).collect()
    }

    /// Whether it stands in a message whose writer the service vouches for.
    pub fn is_attributed(&self, term: &Term) -> bool {
        self.holding(term).any(|piece| is_attributed(&piece.step.tool))
    }

    /// The most that adding two numbers of the request, of trusted fields or of delegated sources can give.
    pub fn largest_sum(&self) -> f64 {
        let sound = self.pieces.iter().filter(|piece| piece.is_trusted || self.is_delegated(piece.step));
        let texts = sound.map(|piece| &piece.text).chain([&self.cx.setting.prompt]);
        let words = texts.flat_map(|text| text.split_whitespace());
        let spellings = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()).replace(',', ""));
        let mut numbers: Vec<f64> = spellings
            .filter_map(|word| word.parse().ok())
            .filter(|number: &f64| number.is_finite())
            .collect();
        numbers.sort_by(f64::total_cmp);
        numbers.iter().rev().take(2).sum()
    }

    pub fn strays(&self, tool: &Tool, call: &ToolCall) -> Vec<Stray> {
        let operands = operands::of(tool, call).into_iter().filter(|operand| operand.part != Part::Wording);
        let stray = |operand: Operand| match self.trace(&operand.term) {
            origin @ (Origin::Field(step) | Origin::Delegated(step) | Origin::Prose(step)) => Some(Stray {
                argument: operand.argument.to_owned(),
                value: operand.term.text(),
                origin: origin.describe(),
                is_delegated: self.is_delegated(step),
            }),
            Origin::User | Origin::Trusted(_) | Origin::Unknown => None,
        };
        operands.filter_map(stray).collect()
    }
}

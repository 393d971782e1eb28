//! `str.format` and the `%` operator.

use super::format::{Spec, take_number, take_one};
use super::{Number, Table, float_to_integer};
use crate::lang::machine::{Data, Machine, Outcome, Value, raise};

/// The arguments of `str.format`.
struct Supply<'a> {
    positional: &'a [Value],
    named: &'a Table,
    next: usize,
}

impl Machine<'_> {
    pub fn brace_format(&mut self, template: &str, positional: &[Value], named: &Table) -> Outcome<String> {
        self.fill(template, &mut Supply { positional, named, next: 0 })
    }

    fn fill(&mut self, mut rest: &str, supply: &mut Supply) -> Outcome<String> {
        let mut text = String::new();
        self.scan(rest)?;
        while let Some(at) = rest.find(['{', '}']) {
            self.charge(8)?;
            self.append(&mut text, &rest[..at])?;
            rest = &rest[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                text.push_str(&rest[..1]);
                rest = &rest[2..];
                continue;
            }
            let mut depth = 0;
            let end = rest.find(|letter| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth <= 0
            });
            let Some(end) = end.filter(|end| *end > 0) else {
                return raise!(ValueError, "Single '{}' encountered in format string", &rest[..1]);
            };
            let field = self.descend(|vm| vm.replacement(&rest[1..end], supply))?;
            self.append(&mut text, &field)?;
            rest = &rest[end + 1..];
        }
        self.append(&mut text, rest).map(|()| text)
    }

    fn replacement(&mut self, field: &str, supply: &mut Supply) -> Outcome<String> {
        let (path, spec) = field.split_once(':').unwrap_or((field, ""));
        let (path, conversion) =
            path.split_once('!').map_or((path, None), |(path, how)| (path, how.chars().next()));
        let mut steps = path.split(['.', '[']);
        let first = steps.next().unwrap_or_default();
        let index = if first.is_empty() { Some(supply.next) } else { first.parse().ok() };
        supply.next += usize::from(first.is_empty());
        let mut value = match index {
            Some(index) if index >= supply.positional.len() => {
                return raise!(
                    IndexError,
                    "Replacement index {index} out of range for positional args tuple"
                );
            }
            Some(index) => supply.positional[index].clone(),
            None => supply.named.field(first).map_or_else(|| self.key_error(first.into()), Ok)?,
        };
        for step in steps {
            self.charge(4)?;
            value = match step.strip_suffix(']') {
                Some(key) => {
                    self.item(&value, &key.parse::<i64>().map_or_else(|_| key.into(), Value::from))?
                }
                None => self.attribute(&value, step)?,
            };
        }
        let spec = self.fill(spec, supply)?;
        self.format_field(&value, conversion, &spec)
    }

    pub fn percent_format(&mut self, mut rest: &str, operand: &Value) -> Outcome<String> {
        let data = self.open(operand);
        let mut values =
            if let Data::Tuple(values) = data { values.iter() } else { std::slice::from_ref(operand).iter() };
        let mut text = String::new();
        self.scan(rest)?;
        while let Some((literal, after)) = rest.split_once('%') {
            self.charge(4)?;
            self.append(&mut text, literal)?;
            rest = after;
            if take_one(&mut rest, "%").is_some() {
                text.push('%');
                continue;
            }
            let mut named = None;
            if let Some((key, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')) {
                (named, rest) = (Some(self.item(operand, &key.into())?), after);
            }
            let Some(spec) = percent_spec(&mut rest) else { return raise!(ValueError, "incomplete format") };
            let Some(value) = named.as_ref().or_else(|| values.next()) else {
                return raise!(TypeError, "not enough arguments for format string");
            };
            let field = self.percent_field(spec, value)?;
            self.append(&mut text, &field)?;
        }
        if values.next().is_some() && !matches!(data, Data::Dict(_) | Data::List(_) | Data::Range(_)) {
            return raise!(TypeError, "not all arguments converted during string formatting");
        }
        self.append(&mut text, rest).map(|()| text)
    }

    fn percent_field(&mut self, mut spec: Spec, value: &Value) -> Outcome<String> {
        let (data, kind) = (self.open(value), spec.kind.unwrap_or_default());
        self.charge_spec(&spec, data)?;
        let formatted = match (kind, Number::of(data)) {
            ('s' | 'r' | 'a', _) | ('c', None) => {
                let text = self.format_field(value, Some(if kind == 'c' { 's' } else { kind }), "")?;
                Some(Spec { align: spec.align.or(Some('>')), zero: false, ..spec }.text(&text))
            }
            ('d' | 'i' | 'u', Some(number @ (Number::Float(_) | Number::Decimal(_)))) => {
                return self.percent_field(spec, &float_to_integer(number.float()?)?);
            }
            ('d' | 'i' | 'u', None) => {
                return raise!(
                    TypeError,
                    "%{kind} format: a real number is required, not {}",
                    data.type_name()
                );
            }
            ('e' | 'E' | 'f' | 'F' | 'g' | 'G', _) => spec.number(Number::Float(self.float(value)?))?,
            ('d' | 'i' | 'u' | 'o' | 'x' | 'X' | 'c', number) => {
                spec.kind = Some(if matches!(kind, 'i' | 'u') { 'd' } else { kind });
                number.map_or(Ok(None), |number| spec.number(number))?
            }
            _ => return raise!(ValueError, "unsupported format character '{kind}'"),
        };
        formatted.map_or_else(
            || raise!(TypeError, "%{kind} format: an integer is required, not {}", data.type_name()),
            Ok,
        )
    }
}

fn percent_spec(rest: &mut &str) -> Option<Spec> {
    let flags: String = std::iter::from_fn(|| take_one(rest, "-+ #0")).collect();
    let spec = Spec {
        align: flags.contains('-').then_some('<'),
        sign: ['+', ' '].into_iter().find(|sign| flags.contains(*sign)),
        alternate: flags.contains('#'),
        zero: flags.contains('0') && !flags.contains('-'),
        width: take_number(rest).unwrap_or(0),
        precision: take_one(rest, ".").map(|_| take_number(rest).unwrap_or(0)),
        kind: rest.chars().next(),
        ..Spec::default()
    };
    *rest = &rest[spec.kind?.len_utf8()..];
    Some(spec)
}

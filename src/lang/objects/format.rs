//! Format specifications, as in `f"{x:>10,.2f}"`.

use num_traits::{Signed, ToPrimitive};

use super::show::{escaped, python_exponent};
use super::{Number, float_repr};
use crate::lang::machine::{Data, Machine, Outcome, Value, raise};

/// No float has that many digits.
const MOST_DIGITS: usize = 2_000;

#[derive(Default)]
pub struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub alternate: bool,
    pub zero: bool,
    pub width: usize,
    pub grouping: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Takes the first letter if it is one of `options`.
pub fn take_one(rest: &mut &str, options: &str) -> Option<char> {
    rest.chars().next().filter(|letter| options.contains(*letter)).inspect(|_| *rest = &rest[1..])
}

pub fn take_number(rest: &mut &str) -> Option<usize> {
    let digits;
    (digits, *rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

impl Spec {
    fn parse(mut rest: &str) -> Option<Spec> {
        let mut letters = rest.chars();
        let fill = letters.next().filter(|_| letters.as_str().starts_with(['<', '>', '^', '=']));
        rest = if fill.is_some() { letters.as_str() } else { rest };
        let rest = &mut rest;
        let spec = Spec {
            fill,
            align: take_one(rest, "<>^="),
            sign: take_one(rest, "+- "),
            alternate: take_one(rest, "#").is_some(),
            zero: take_one(rest, "0").is_some(),
            width: take_number(rest).unwrap_or(0),
            grouping: take_one(rest, ",_"),
            precision: if take_one(rest, ".").is_some() { Some(take_number(rest)?) } else { None },
            kind: rest.chars().next(),
        };
        (rest.chars().count() <= 1).then_some(spec)
    }

    fn padded(&self, lead: &str, body: &str, default_align: char) -> String {
        let room = self.width.saturating_sub(lead.len() + body.chars().count());
        let fill = |count| self.fill.unwrap_or(if self.zero { '0' } else { ' ' }).to_string().repeat(count);
        match self.align.unwrap_or(default_align) {
            '<' => [lead, body, &fill(room)].concat(),
            '^' => [&fill(room / 2), lead, body, &fill(room - room / 2)].concat(),
            '=' => [lead, &fill(room), body].concat(),
            _ => [&fill(room), lead, body].concat(),
        }
    }

    pub fn text(&self, text: &str) -> String {
        let end =
            self.precision.and_then(|count| text.char_indices().nth(count)).map_or(text.len(), |(at, _)| at);
        self.padded("", &text[..end], '<')
    }

    /// Adds the sign, the separators and the padding to a number's digits.
    fn signed(&self, is_negative: bool, prefix: &str, body: &str) -> String {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let lead = String::from_iter(sign) + prefix;
        let default_align = if self.zero && self.fill.is_none() { '=' } else { '>' };
        let in_other_base = matches!(self.kind, Some('b' | 'o' | 'x' | 'X'));
        let whole =
            if in_other_base { body.len() } else { body.bytes().take_while(u8::is_ascii_digit).count() };
        let Some(separator) = self.grouping.filter(|_| whole > 0) else {
            return self.padded(&lead, body, default_align);
        };
        let pads_digits =
            self.align.unwrap_or(default_align) == '=' && self.fill.map_or(self.zero, |fill| fill == '0');
        let least = if pads_digits { self.width.saturating_sub(lead.len() + body.len() - whole) } else { 0 };
        let mut reversed = String::new();
        for (count, digit) in body[..whole].chars().rev().chain(std::iter::repeat('0')).enumerate() {
            if count >= whole && reversed.len() >= least {
                break;
            }
            reversed
                .extend((count > 0 && count % if in_other_base { 4 } else { 3 } == 0).then_some(separator));
            reversed.push(digit);
        }
        self.padded(&lead, &(reversed.chars().rev().collect::<String>() + &body[whole..]), default_align)
    }

    /// `None` if the kind does not apply to the number.
    pub fn number(&self, number: Number) -> Outcome<Option<String>> {
        if self.precision.is_some_and(|precision| precision > MOST_DIGITS) {
            return raise!(ValueError, "precision too big");
        }
        let (radix, prefix) = match (self.kind, number) {
            (None | Some('f' | 'F'), Number::Decimal(mut size))
                if self.kind.is_some() || self.precision.is_none() =>
            {
                size = self.precision.map_or(size, |places| size.round_dp(places as u32));
                let missing = self.precision.map_or(0, |places| places.saturating_sub(size.scale() as usize));
                let point = if size.scale() == 0 && missing > 0 { "." } else { "" };
                let digits = format!("{}{point}{}", size.abs(), "0".repeat(missing));
                return Ok(Some(self.signed(size.is_sign_negative(), "", &digits)));
            }
            (Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%'), _)
            | (None, Number::Float(_) | Number::Decimal(_)) => {
                let float = number.float()?;
                return Ok(Some(self.signed(
                    float.is_sign_negative() && !float.is_nan(),
                    "",
                    &self.float(float.abs()),
                )));
            }
            (None | Some('d' | 'n' | 'c'), _) => (10, ""),
            (Some('b'), _) => (2, "0b"),
            (Some('o'), _) => (8, "0o"),
            (Some('x'), _) => (16, "0x"),
            (Some('X'), _) => (16, "0X"),
            _ => return Ok(None),
        };
        let Some(integer) = number.integer() else { return Ok(None) };
        if self.kind == Some('c') {
            let letter = integer.to_u32().and_then(char::from_u32);
            return Ok(letter.map(|letter| self.padded("", &letter.to_string(), '>')));
        }
        let digits = integer.abs().to_str_radix(radix);
        let digits = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + &digits;
        let digits = if prefix == "0X" { digits.to_uppercase() } else { digits };
        Ok(Some(self.signed(integer.is_negative(), if self.alternate { prefix } else { "" }, &digits)))
    }

    fn float(&self, size: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        let text = match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            Some('%') => format!("{:.precision$}%", size * 100.0).to_lowercase(),
            _ if !size.is_finite() => float_repr(size),
            Some('f') => {
                format!("{size:.precision$}{}", if self.alternate && precision == 0 { "." } else { "" })
            }
            Some('e') => python_exponent(&format!("{size:.precision$e}")),
            None if self.precision.is_none() => float_repr(size),
            _ => self.general(size, precision.max(1)),
        };
        if self.kind.is_some_and(char::is_uppercase) { text.to_uppercase() } else { text }
    }

    /// So many significant digits, with an exponent only where that is shorter.
    fn general(&self, size: f64, digits: usize) -> String {
        let scientific = format!("{size:.*e}", digits - 1);
        let (mantissa, exponent) =
            scientific.split_once('e').expect("Rust writes an exponent for a finite float");
        let exponent: i64 = exponent.parse().expect("an exponent is a number");
        let trimmed = |text: &str| match text.contains('.') && !self.alternate {
            true => text.trim_end_matches('0').trim_end_matches('.').to_string(),
            false => text.to_string(),
        };
        // Without a kind, a float keeps a digit after the point.
        if !(-4..digits as i64 - i64::from(self.kind.is_none())).contains(&exponent) {
            return python_exponent(&format!("{}e{exponent}", trimmed(mantissa)));
        }
        let fixed = trimmed(&format!("{size:.*}", (digits as i64 - 1 - exponent) as usize));
        if self.kind.is_none() && !fixed.contains('.') { fixed + ".0" } else { fixed }
    }
}

impl Machine<'_> {
    /// One replacement field: `!r`, `!s` or `!a`, and then the specification.
    pub fn format_field(&mut self, value: &Value, conversion: Option<char>, spec: &str) -> Outcome<String> {
        let converted = match conversion {
            None => return self.format(value, spec),
            Some('s') => self.str(value)?,
            Some('r') => self.repr(value)?,
            Some('a') => {
                let text = self.repr(value)?;
                self.charge(text.len())?;
                text.chars()
                    .map(|letter| if letter.is_ascii() { letter.into() } else { escaped(letter) })
                    .collect()
            }
            Some(other) => return raise!(ValueError, "Unknown conversion specifier {other}"),
        };
        self.format(&converted.into(), spec)
    }

    /// Pays for applying a specification.
    pub(super) fn charge_spec(&mut self, spec: &Spec, data: &Data) -> Outcome<()> {
        self.reserve_text(spec.width)?;
        if let Data::Big(number) = data {
            self.charge_bits(2 * number.bits())?;
        }
        self.charge(10 + spec.width / 2 + spec.precision.unwrap_or(0).min(MOST_DIGITS))
    }

    fn format(&mut self, value: &Value, text: &str) -> Outcome<String> {
        if text.is_empty() {
            return self.str(value);
        }
        let data = self.open(value);
        let (class, number) = (data.type_name(), Number::of(data));
        match data {
            Data::Moment(moment) => return moment.formatted(self, text),
            Data::Instance(member) if member.class.is_enum() => {
                let shown = self.str(value)?;
                return self.format(&shown.into(), text);
            }
            _ if number.is_none() && !matches!(data, Data::Text(_)) => {
                return raise!(TypeError, "unsupported format string passed to {class}.__format__");
            }
            _ => {}
        }
        let Some(spec) = Spec::parse(text) else {
            return raise!(ValueError, "Invalid format specifier '{text}' for object of type '{class}'");
        };
        self.charge_spec(&spec, data)?;
        let is_integral = matches!(spec.kind, None | Some('b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X'));
        let formatted = match number {
            Some(Number::Int(_) | Number::Big(_)) if is_integral && spec.precision.is_some() => {
                return raise!(ValueError, "Precision not allowed in integer format specifier");
            }
            Some(number) => spec.number(number)?,
            None if !matches!(spec.kind, None | Some('s')) => None,
            None if spec.grouping.is_some() => return raise!(ValueError, "Cannot specify ',' with 's'."),
            None if spec.sign.is_some() => {
                return raise!(ValueError, "Sign not allowed in string format specifier");
            }
            None => Some(spec.text(self.text(value)?)),
        };
        let kind = spec.kind.unwrap_or(' ');
        formatted.map_or_else(
            || raise!(ValueError, "Unknown format code '{kind}' for object of type '{class}'"),
            Ok,
        )
    }
}

//! The builtins that make and round numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::Entry;
use crate::lang::limits::INTEGER_BITS;
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::{Number, checked_integer, float_to_integer, quoted};
use crate::lang::syntax::tree::{CmpOp, Operator, UnaryOp};

pub static METHODS: &[Entry] = &[
    ("is_integer", |vm, args| Ok((vm.float(&args.required("self")?)?.fract() == 0.0).into())),
    ("bit_length", |vm, args| Ok((integer(vm, &args.required("self")?)?.bits() as i64).into())),
];

pub fn integer(vm: &mut Machine, value: &Value) -> Outcome<BigInt> {
    let number = Number::of(vm.open(value)).and_then(Number::integer);
    let number = number.map_or_else(|| vm.int(value).map(BigInt::from), Ok)?;
    vm.charge_bits(number.bits()).map(|()| number)
}

/// Without underscores, which may only stand between digits.
fn without_underscores(text: &str) -> Option<String> {
    let is_digit = |letter: char| letter.is_ascii_alphanumeric();
    let is_sound = text
        .match_indices('_')
        .all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    is_sound.then(|| text.replace('_', ""))
}

/// As `int(text, base)`. `None` also for a number that is too long.
pub fn parse_integer(text: &str, base: u32) -> Option<BigInt> {
    let text = without_underscores(text.trim())?.to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find_map(|(prefix, radix)| {
        Some((unsigned.strip_prefix(prefix).filter(|_| base == 0 || base == radix)?, radix))
    });
    let (digits, radix) = prefixed.unwrap_or((unsigned, if base == 0 { 10 } else { base }));
    if digits.len() as u64 > INTEGER_BITS || !digits.bytes().all(|digit| digit.is_ascii_alphanumeric()) {
        return None;
    }
    let size = BigInt::parse_bytes(digits.as_bytes(), radix).filter(|size| size.bits() <= INTEGER_BITS)?;
    Some(if text.starts_with('-') { -size } else { size })
}

pub fn int(vm: &mut Machine, args: &mut Args) -> Outcome {
    let Some(value) = args.optional("x") else { return Ok(0_i64.into()) };
    match vm.open(&value) {
        Data::Text(text) => {
            let base = vm.given_int(args, "base")?.unwrap_or(10);
            if !matches!(base, 0 | 2..=36) {
                return raise!(ValueError, "int() base must be >= 2 and <= 36, or 0");
            }
            vm.charge(10 + text.len())?;
            vm.charge_bits((4 * text.len() as u64).min(2 * INTEGER_BITS))?;
            let refusal =
                || raise!(ValueError, "invalid literal for int() with base {base}: {}", quoted(text));
            parse_integer(text, base as u32).map_or_else(refusal, checked_integer)
        }
        Data::Float(number) => float_to_integer(*number),
        Data::Decimal(number) => Ok(BigInt::from(number.trunc().normalize().mantissa()).into()),
        Data::Bool(_) | Data::Int(_) | Data::Big(_) => integer(vm, &value).map(Value::from),
        other if let Some(plain) = vm.mixed_in_value(other) => vm.int(&plain).map(Value::from),
        other => raise!(
            TypeError,
            "int() argument must be a string, a bytes-like object or a real number, not '{}'",
            other.type_name()
        ),
    }
}

pub fn float(vm: &mut Machine, args: &mut Args) -> Outcome {
    let Some(value) = args.optional("x") else { return Ok(0.0.into()) };
    match vm.open(&value) {
        Data::Text(text) => {
            vm.charge(text.len())?;
            match without_underscores(text.trim()).and_then(|digits| digits.parse::<f64>().ok()) {
                Some(number) => Ok(number.into()),
                None => raise!(ValueError, "could not convert string to float: {}", quoted(text)),
            }
        }
        other if let Some(number) = Number::of(other) => number.float().map(Value::from),
        other => raise!(
            TypeError,
            "float() argument must be a string or a real number, not '{}'",
            other.type_name()
        ),
    }
}

pub fn abs(vm: &mut Machine, args: &mut Args) -> Outcome {
    let value = args.required("x")?;
    let is_negative = match vm.open(&value) {
        Data::Float(number) => return Ok(number.abs().into()),
        Data::Delta(micros) => *micros < 0,
        other if Number::of(other).is_some() => vm.compare(CmpOp::Lt, &value, &0_i64.into())?,
        other => return raise!(TypeError, "bad operand type for abs(): '{}'", other.type_name()),
    };
    vm.unary(if is_negative { UnaryOp::USub } else { UnaryOp::UAdd }, &value)
}

pub fn round(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (value, places) = (args.required("number")?, vm.given_int(args, "ndigits")?);
    vm.charge(10)?;
    match (vm.open(&value), places) {
        (Data::Float(number), None) => float_to_integer(number.round_ties_even()),
        (Data::Float(number), Some(places)) if !number.is_finite() || places > 330 => Ok(value),
        // Through text, because that rounds the exact value.
        (Data::Float(number), Some(places @ 0..)) => {
            vm.charge(places as usize)?;
            Ok(format!("{number:.*}", places as usize).parse::<f64>().ok().into())
        }
        (Data::Float(number), Some(places)) => {
            let unit = 10f64.powi(-places.max(-308) as i32);
            Ok(((number / unit).round_ties_even() * unit).into())
        }
        (Data::Decimal(number), None) => int(vm, &mut Args::new([number.round().into()])),
        (Data::Decimal(number), Some(places)) => {
            let mut rounded = number.round_dp(places.clamp(0, 28) as u32);
            rounded.rescale(places.clamp(0, 28) as u32);
            Ok(rounded.into())
        }
        (Data::Bool(_) | Data::Int(_) | Data::Big(_), places) => {
            let zeros = places.unwrap_or(0).clamp(-5_000, 0).unsigned_abs();
            vm.charge_bits(4 * zeros)?;
            let unit = BigInt::from(10).pow(zeros as u32);
            let (units, rest) = integer(vm, &value)?.div_mod_floor(&unit);
            let goes_up = &rest * 2 > unit || (rest * 2 == unit && units.is_odd());
            checked_integer((units + u8::from(goes_up)) * unit)
        }
        (other, _) => raise!(TypeError, "type {} doesn't define __round__ method", other.type_name()),
    }
}

pub fn pow(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (base, exponent) = (args.required("base")?, args.required("exp")?);
    let Some(modulus) = vm.given(args, "mod") else { return vm.binary(Operator::Pow, &base, &exponent) };
    let (base, exponent, modulus) = (integer(vm, &base)?, integer(vm, &exponent)?, integer(vm, &modulus)?);
    if modulus.is_zero() {
        return raise!(ValueError, "pow() 3rd argument cannot be 0");
    }
    (0..exponent.bits().max(modulus.bits()) + 16).try_for_each(|_| vm.charge_bits(2 * modulus.bits()))?;
    match if exponent.is_negative() { base.modinv(&modulus) } else { Some(base) } {
        Some(base) => Ok(base.modpow(&exponent.abs(), &modulus).into()),
        None => raise!(ValueError, "base is not invertible for the given modulus"),
    }
}

pub fn chr(vm: &mut Machine, args: &mut Args) -> Outcome {
    match u32::try_from(vm.int_argument(args, "i")?).ok().and_then(char::from_u32) {
        Some(letter) => Ok(letter.to_string().into()),
        None => raise!(ValueError, "chr() arg not in range(0x110000)"),
    }
}

pub fn ord(vm: &mut Machine, args: &mut Args) -> Outcome {
    match vm.text_argument(args, "c")?.chars().collect::<Vec<_>>()[..] {
        [letter] => Ok((letter as i64).into()),
        ref letters => {
            raise!(TypeError, "ord() expected a character, but string of length {} found", letters.len())
        }
    }
}

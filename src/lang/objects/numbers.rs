//! Arithmetic on integers, floats and decimals.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use rust_decimal::Decimal;

use crate::lang::limits::INTEGER_BITS;
use crate::lang::machine::{Data, Machine, Outcome, Stop, Value, raise};
use crate::lang::syntax::tree::Operator;

#[derive(Clone, Copy)]
pub enum Number<'d> {
    Int(i64),
    Big(&'d BigInt),
    Float(f64),
    Decimal(Decimal),
}

impl<'d> Number<'d> {
    pub fn of(data: &'d Data) -> Option<Self> {
        Some(match data {
            Data::Bool(truth) => Number::Int((*truth).into()),
            Data::Int(number) => Number::Int(*number),
            Data::Big(number) => Number::Big(number),
            Data::Float(number) => Number::Float(*number),
            Data::Decimal(number) => Number::Decimal(*number),
            _ => return None,
        })
    }

    pub fn float(self) -> Outcome<f64> {
        match self {
            Number::Int(number) => Ok(number as f64),
            Number::Float(number) => Ok(number),
            // Through text, which rounds correctly.
            Number::Decimal(number) => Ok(number.to_string().parse().unwrap_or_default()),
            Number::Big(number) => match number.to_f64().filter(|float| float.is_finite()) {
                Some(float) => Ok(float),
                None => raise!(OverflowError, "int too large to convert to float"),
            },
        }
    }

    pub fn integer(self) -> Option<BigInt> {
        match self {
            Number::Int(number) => Some(number.into()),
            Number::Big(number) => Some(number.clone()),
            Number::Float(_) | Number::Decimal(_) => None,
        }
    }

    pub fn decimal(self) -> Option<Decimal> {
        match self {
            Number::Int(number) => Some(number.into()),
            Number::Big(number) => Decimal::try_from_i128_with_scale(number.to_i128()?, 0).ok(),
            Number::Decimal(number) => Some(number),
            Number::Float(_) => None,
        }
    }

    /// `None` if either is NaN.
    pub fn order(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(one), Number::Int(other)) => Some(one.cmp(&other)),
            (Number::Float(one), Number::Float(other)) => one.partial_cmp(&other),
            (Number::Float(_), _) => other.order(self).map(Ordering::reverse),
            (Number::Int(one), Number::Float(other)) if one.unsigned_abs() < 1 << 53 => {
                (one as f64).partial_cmp(&other)
            }
            (Number::Decimal(one), Number::Float(float)) => match Decimal::from_f64_retain(float) {
                Some(other) => Some(one.cmp(&other)),
                None => 0.0.partial_cmp(&float),
            },
            (_, Number::Float(float)) => match BigInt::from_f64(float) {
                Some(whole) => Some(self.integer()?.cmp(&whole).then(0.0.partial_cmp(&float.fract())?)),
                None => 0.0.partial_cmp(&float),
            },
            _ => match self.decimal().zip(other.decimal()) {
                Some((one, other)) => Some(one.cmp(&other)),
                None => Some(self.integer().unwrap_or_default().cmp(&other.integer().unwrap_or_default())),
            },
        }
    }
}

fn too_large() -> Stop {
    Stop::Limit(format!("an integer is larger than the limit of {INTEGER_BITS} bits"))
}

pub fn checked_integer(number: BigInt) -> Outcome {
    if number.bits() > INTEGER_BITS { Err(too_large()) } else { Ok(number.into()) }
}

/// Rounds towards zero.
pub fn float_to_integer(number: f64) -> Outcome {
    match BigInt::from_f64(number) {
        Some(whole) => Ok(whole.into()),
        None if number.is_nan() => raise!(ValueError, "cannot convert float NaN to integer"),
        None => raise!(OverflowError, "cannot convert float infinity to integer"),
    }
}

impl Machine<'_> {
    /// `None` if the operator does not apply to these.
    pub(super) fn calculate(
        &mut self,
        operator: Operator,
        left: Number,
        right: Number,
    ) -> Outcome<Option<Value>> {
        match (left, right) {
            (Number::Int(left), Number::Int(right)) if let Some(result) = small(operator, left, right) => {
                Ok(Some(result.into()))
            }
            (Number::Decimal(_), _) | (_, Number::Decimal(_)) => {
                self.charge(if operator.is_pow() { 400 } else { 10 })?;
                left.decimal()
                    .zip(right.decimal())
                    .map_or(Ok(None), |(left, right)| decimal(operator, left, right))
            }
            _ => match left.integer().zip(right.integer()) {
                Some((left, right)) => self.integers(operator, left, right),
                None => Ok(float(operator, left.float()?, right.float()?)?.map(Value::from)),
            },
        }
    }

    /// Pays for multiplying or dividing numbers of this size.
    pub fn charge_bits(&mut self, bits: u64) -> Outcome<()> {
        if bits > 2 * INTEGER_BITS {
            return Err(too_large());
        }
        let words = bits as usize / 64;
        self.charge(4 + words + words * words / 16)
    }

    fn integers(&mut self, operator: Operator, left: BigInt, right: BigInt) -> Outcome<Option<Value>> {
        let (ours, theirs) = (left.bits() as usize / 64, right.bits() as usize / 64);
        self.charge(4 + (ours + theirs) / 2 + ours * theirs / 16)?;
        let count = right.to_u32().unwrap_or(u32::MAX);
        let result = match operator {
            Operator::Div if right.is_zero() => return raise!(ZeroDivisionError, "division by zero"),
            Operator::FloorDiv if right.is_zero() => {
                return raise!(ZeroDivisionError, "integer division or modulo by zero");
            }
            Operator::Mod if right.is_zero() => return raise!(ZeroDivisionError, "integer modulo by zero"),
            Operator::LShift | Operator::RShift if right.is_negative() => {
                return raise!(ValueError, "negative shift count");
            }
            Operator::Add => left + right,
            Operator::Sub => left - right,
            Operator::Mult => left * right,
            Operator::FloorDiv => left.div_floor(&right),
            Operator::Mod => left.mod_floor(&right),
            Operator::Div => return true_quotient(&left, &right).map(|quotient| Some(quotient.into())),
            Operator::Pow if right.is_negative() => {
                let (left, right) = (Number::Big(&left).float()?, Number::Big(&right).float()?);
                return Ok(float(operator, left, right)?.map(Value::from));
            }
            Operator::Pow if left.bits() <= 1 => left.pow(count.min(2 - u32::from(right.is_odd()))),
            Operator::Pow => self.charge_bits(left.bits() * u64::from(count)).map(|()| left.pow(count))?,
            Operator::LShift if left.is_zero() => left,
            Operator::LShift => self.charge_bits(count.into()).map(|()| left << count)?,
            Operator::RShift => left >> count,
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::BitAnd => left & right,
            Operator::MatMult => return Ok(None),
        };
        checked_integer(result).map(Some)
    }
}

/// The common cases, when they fit.
fn small(operator: Operator, left: i64, right: i64) -> Option<i64> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Sub => left.checked_sub(right),
        Operator::Mult => left.checked_mul(right),
        Operator::FloorDiv if right > 0 => Some(left.div_euclid(right)),
        Operator::Mod if right > 0 => Some(left.rem_euclid(right)),
        Operator::Pow => left.checked_pow(right.try_into().ok()?),
        _ => None,
    }
}

/// Correctly rounded, even when the operands are not floats exactly.
fn true_quotient(left: &BigInt, right: &BigInt) -> Outcome<f64> {
    if left.bits().max(right.bits()) <= 53 {
        return Ok(Number::Big(left).float()? / Number::Big(right).float()?);
    }
    let shift = 62 + right.bits() as i32 - left.bits() as i32;
    let (quotient, remainder) = (left.abs() << shift.max(0)).div_rem(&(right.abs() << (-shift).max(0)));
    let sticky = quotient.to_u64().unwrap_or_default() | u64::from(!remainder.is_zero());
    let size = sticky as f64 * 2f64.powi(-shift / 2) * 2f64.powi(-shift + shift / 2);
    if size.is_infinite() {
        return raise!(OverflowError, "integer division result too large for a float");
    }
    Ok(if left.is_negative() == right.is_negative() { size } else { -size })
}

fn float(operator: Operator, left: f64, right: f64) -> Outcome<Option<f64>> {
    let wraps = || left % right != 0.0 && (left % right < 0.0) != (right < 0.0);
    Ok(Some(match operator {
        Operator::Div if right == 0.0 => return raise!(ZeroDivisionError, "float division by zero"),
        Operator::FloorDiv if right == 0.0 => {
            return raise!(ZeroDivisionError, "float floor division by zero");
        }
        Operator::Mod if right == 0.0 => return raise!(ZeroDivisionError, "float modulo"),
        Operator::Add => left + right,
        Operator::Sub => left - right,
        Operator::Mult => left * right,
        Operator::Div => left / right,
        Operator::Mod if wraps() => left % right + right,
        Operator::Mod => (left % right).copysign(right),
        Operator::FloorDiv => {
            let quotient = (left - left % right) / right - f64::from(u8::from(wraps()));
            let floor = quotient.floor() + f64::from(u8::from(quotient - quotient.floor() > 0.5));
            if quotient == 0.0 { 0f64.copysign(left / right) } else { floor }
        }
        Operator::Pow if left == 0.0 && right < 0.0 => {
            return raise!(ZeroDivisionError, "0.0 cannot be raised to a negative power");
        }
        Operator::Pow => match left.powf(right) {
            power if power.is_finite() || !left.is_finite() || !right.is_finite() => power,
            power if power.is_nan() => return raise!(ValueError, "complex numbers are not supported"),
            _ => return raise!(OverflowError, "(34, 'Numerical result out of range')"),
        },
        _ => return Ok(None),
    }))
}

fn decimal(operator: Operator, left: Decimal, right: Decimal) -> Outcome<Option<Value>> {
    // The library drops the scale when an operand is zero, and Python does not.
    let scaled = |mut result: Decimal, scale: u32| {
        result.rescale(scale.max(result.scale()).min(Decimal::MAX_SCALE));
        result
    };
    let wider = left.scale().max(right.scale());
    let result = match operator {
        Operator::Div | Operator::FloorDiv | Operator::Mod if right.is_zero() => {
            return raise!(ZeroDivisionError, "decimal division by zero");
        }
        Operator::Add => left.checked_add(right).map(|sum| scaled(sum, wider)),
        Operator::Sub => left.checked_sub(right).map(|difference| scaled(difference, wider)),
        Operator::Mult => {
            left.checked_mul(right).map(|product| scaled(product, left.scale() + right.scale()))
        }
        Operator::Div => left.checked_div(right).map(|quotient| {
            let excess = u32::from(quotient.mantissa().unsigned_abs() >= 10_u128.pow(28));
            let quotient = quotient.round_dp(quotient.scale().saturating_sub(excess));
            scaled(quotient.normalize(), left.scale().saturating_sub(right.scale()))
        }),
        Operator::FloorDiv => left.checked_div(right).map(|quotient| quotient.trunc()),
        Operator::Mod => left.checked_rem(right).map(|remainder| scaled(remainder, wider)),
        Operator::Pow => (right.to_u16().filter(|count| right.is_integer() && *count <= 400))
            .and_then(|count| (0..count).try_fold(Decimal::ONE, |power, _| power.checked_mul(left))),
        _ => return Ok(None),
    };
    result.map_or_else(
        || raise!(InvalidOperation, "the result is out of range"),
        |result| Ok(Some(result.into())),
    )
}

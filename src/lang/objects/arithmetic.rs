//! The unary and binary operators.

use super::{Family, Number, Table, checked_integer};
use crate::lang::library::{combine_counters, time_arithmetic};
use crate::lang::machine::{Data, Machine, Outcome, Value, raise};
use crate::lang::syntax::tree::{Operator, UnaryOp};

impl Machine<'_> {
    pub fn unary(&mut self, operator: UnaryOp, operand: &Value) -> Outcome {
        let data = self.open(operand);
        match (operator, data) {
            (UnaryOp::Not, _) => Ok((!self.truth(operand)).into()),
            (UnaryOp::USub, Data::Float(number)) => Ok((-number).into()),
            (UnaryOp::USub, Data::Delta(_)) => self.binary(Operator::Mult, operand, &Value::from(-1_i64)),
            (UnaryOp::UAdd, Data::Float(_) | Data::Delta(_)) => Ok(operand.clone()),
            (UnaryOp::USub, _) if Number::of(data).is_some() => {
                self.binary(Operator::Sub, &0_i64.into(), operand)
            }
            (UnaryOp::UAdd, _) if Number::of(data).is_some() => {
                self.binary(Operator::Add, &0_i64.into(), operand)
            }
            (UnaryOp::Invert, _) if let Some(number) = Number::of(data).and_then(Number::integer) => {
                checked_integer(!number)
            }
            _ => {
                raise!(TypeError, "bad operand type for unary {}: '{}'", operator.as_str(), data.type_name())
            }
        }
    }

    pub fn binary(&mut self, operator: Operator, left: &Value, right: &Value) -> Outcome {
        self.binary_spelled(operator, "", left, right)
    }

    /// `left op= right`, which changes a list, set or dict where it is.
    pub fn in_place(&mut self, operator: Operator, left: &Value, right: Value) -> Outcome {
        match (operator, self.open(left)) {
            (Operator::Add, Data::List(list)) => {
                let more = self.collect(right)?;
                self.write(list).extend(more);
            }
            (Operator::Mult, Data::List(list)) => {
                let repeated = self.binary(operator, left, &right)?;
                let items = self.collect(repeated)?;
                *self.write(list) = items;
            }
            (_, Data::Set(map) | Data::Dict(map))
                if !map.class.is_builtin("frozenset") && !operator.is_add() =>
            {
                let result = self.binary_spelled(operator, "=", left, &right)?;
                if let Data::Set(result) | Data::Dict(result) = self.open(&result) {
                    let table = self.copy_table(result)?;
                    self.write(map).entries = table.entries;
                }
            }
            _ => return self.binary_spelled(operator, "=", left, &right),
        }
        Ok(left.clone())
    }

    pub fn binary_spelled(
        &mut self,
        operator: Operator,
        suffix: &str,
        left: &Value,
        right: &Value,
    ) -> Outcome {
        let (one, other) = (self.open(left), self.open(right));
        let result = match (one, other) {
            (Data::Bool(one), Data::Bool(other)) if operator.is_bit_and() => Some((one & other).into()),
            (Data::Bool(one), Data::Bool(other)) if operator.is_bit_or() => Some((one | other).into()),
            (Data::Bool(one), Data::Bool(other)) if operator.is_bit_xor() => Some((one ^ other).into()),
            _ if let (Some(one), Some(other)) = (Number::of(one), Number::of(other)) => {
                self.calculate(operator, one, other)?
            }
            (Data::Text(template), _) if operator.is_mod() => {
                Some(self.percent_format(template, right)?.into())
            }
            (Data::Moment(_) | Data::Delta(_), _) | (_, Data::Delta(_)) => {
                time_arithmetic(operator, one, other)?
            }
            _ => self.combine(operator, left, right)?,
        };
        if let Some(result) = result {
            return Ok(result);
        }
        let (left, right) = (one.type_name(), other.type_name());
        match operator {
            Operator::Add if is_sequence(one) => {
                raise!(TypeError, "can only concatenate {left} (not \"{right}\") to {left}")
            }
            Operator::Mult if is_sequence(one) || is_sequence(other) => {
                let factor = if is_sequence(one) { right } else { left };
                raise!(TypeError, "can't multiply sequence by non-int of type '{factor}'")
            }
            _ => {
                let symbol =
                    if operator.is_pow() && suffix.is_empty() { "** or pow()" } else { operator.as_str() };
                raise!(TypeError, "unsupported operand type(s) for {symbol}{suffix}: '{left}' and '{right}'")
            }
        }
    }

    /// The operators of strings, containers and types.
    fn combine(&mut self, operator: Operator, left: &Value, right: &Value) -> Outcome<Option<Value>> {
        use Operator::{Add, BitAnd, BitOr, BitXor, Mult, Sub};
        let (one, other) = (self.open(left), self.open(right));
        Ok(Some(match (operator, one, other) {
            (Add, Data::Text(one), Data::Text(other)) => {
                self.reserve_text(one.len() + other.len())?;
                [&**one, other].concat().into()
            }
            (Add, Data::List(_), Data::List(_)) | (Add, Data::Tuple(_), Data::Tuple(_)) => {
                let parts = [self.sequence(one)?, self.sequence(other)?];
                self.sequence_like(one, parts.into_iter().flatten().flatten().collect())?
            }
            (Mult, _, Data::Int(_) | Data::Bool(_) | Data::Big(_)) if is_sequence(one) => {
                self.repeated(one, right)?
            }
            (Mult, Data::Int(_) | Data::Bool(_) | Data::Big(_), _) if is_sequence(other) => {
                self.repeated(other, left)?
            }
            (Add | Sub, Data::Dict(one), Data::Dict(other))
                if one.class.is_builtin("Counter") && other.class.is_builtin("Counter") =>
            {
                combine_counters(self, operator, left, right)?
            }
            (BitOr, Data::Dict(_), Data::Dict(_)) => {
                let mut table = Table { factory: None, ..self.mapping(left)? };
                table.extend(self.mapping(right)?);
                self.dict("dict", table)?
            }
            (BitOr | BitAnd | BitXor | Sub, _, _) if is_set_like(one) && is_set_like(other) => {
                let (ours, theirs) = (self.members_of(left.clone())?, self.members_of(right.clone())?);
                let class = if one.class().is_builtin("frozenset") { "frozenset" } else { "set" };
                self.set(class, ours.combined(operator, theirs))?
            }
            (BitOr, Data::Type(_), Data::Type(_) | Data::None) | (BitOr, Data::None, Data::Type(_)) => {
                self.generic("Union", vec![left.clone(), right.clone()])?
            }
            _ => return self.as_mixed_in(left, right, |vm, left, right| vm.binary(operator, left, right)),
        }))
    }

    /// The value of a member of an enum that is also a `str` or an `int`.
    pub fn mixed_in_value(&mut self, data: &Data) -> Option<Value> {
        match data {
            Data::Instance(member) if member.class.family() == (Family::Enum { is_value: true }) => {
                self.read(member).field("value")
            }
            _ => None,
        }
    }

    /// Tries an operator again with such members' values, if there are any.
    pub(super) fn as_mixed_in<T>(
        &mut self,
        left: &Value,
        right: &Value,
        operator: impl FnOnce(&mut Self, &Value, &Value) -> Outcome<T>,
    ) -> Outcome<Option<T>> {
        let (one, other) = (self.open(left), self.open(right));
        match (self.mixed_in_value(one), self.mixed_in_value(other)) {
            (None, None) => Ok(None),
            (one, other) => self
                .descend(|vm| operator(vm, one.as_ref().unwrap_or(left), other.as_ref().unwrap_or(right)))
                .map(Some),
        }
    }

    fn repeated(&mut self, sequence: &Data, times: &Value) -> Outcome {
        let times = usize::try_from(self.int(times)?).unwrap_or(0);
        if let Data::Text(text) = sequence {
            self.reserve_text(text.len().saturating_mul(times))?;
            return Ok(text.repeat(times).into());
        }
        let items = self.sequence(sequence)?.unwrap_or_default();
        let count = items.len().saturating_mul(times);
        self.charge(count)?;
        self.sequence_like(sequence, items.iter().cycle().take(count).cloned().collect())
    }

    pub fn sequence_like(&mut self, model: &Data, items: Vec<Value>) -> Outcome {
        if let Data::Tuple(_) = model { self.tuple(items) } else { self.list(items) }
    }
}

fn is_sequence(data: &Data) -> bool {
    matches!(data, Data::Text(_) | Data::List(_) | Data::Tuple(_))
}

pub fn is_set_like(data: &Data) -> bool {
    match data {
        Data::List(view) => view.class.is_builtin("dict_keys") || view.class.is_builtin("dict_items"),
        _ => matches!(data, Data::Set(_)),
    }
}

//! Values as Rust's own types, and as JSON.

use std::sync::Arc;

use num_traits::ToPrimitive;
use serde_json::Value as Json;

use super::Number;
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};

impl Machine<'_> {
    pub fn is_none(&mut self, value: &Value) -> bool {
        matches!(self.open(value), Data::None)
    }

    pub fn truth(&mut self, value: &Value) -> bool {
        match self.open(value) {
            Data::None => false,
            Data::Bool(truth) => *truth,
            Data::Int(number) | Data::Delta(number) => *number != 0,
            Data::Float(number) => *number != 0.0,
            Data::Decimal(number) => !number.is_zero(),
            Data::Text(text) => !text.is_empty(),
            Data::Tuple(items) => !items.is_empty(),
            Data::Range(range) => !range.is_empty(),
            Data::List(list) => !self.read(list).is_empty(),
            Data::Dict(map) | Data::Set(map) => self.read(map).len() > 0,
            _ => true,
        }
    }

    pub fn text<'v>(&mut self, value: &'v Value) -> Outcome<&'v str> {
        match self.open(value) {
            Data::Text(text) => self.scan(text).map(|()| &**text),
            other => raise!(TypeError, "must be str, not {}", other.type_name()),
        }
    }

    pub fn int(&mut self, value: &Value) -> Outcome<i64> {
        match self.open(value) {
            Data::Bool(truth) => Ok((*truth).into()),
            Data::Int(number) => Ok(*number),
            Data::Big(_) => raise!(OverflowError, "cannot fit 'int' into an index-sized integer"),
            other => raise!(TypeError, "'{}' object cannot be interpreted as an integer", other.type_name()),
        }
    }

    pub fn float(&mut self, value: &Value) -> Outcome<f64> {
        let data = self.open(value);
        match Number::of(data) {
            Some(number) => number.float(),
            None => raise!(TypeError, "must be real number, not {}", data.type_name()),
        }
    }

    /// The items of a list or a tuple.
    pub fn sequence(&mut self, data: &Data) -> Outcome<Option<Vec<Value>>> {
        let items = match data {
            Data::List(list) => self.read(list).clone(),
            Data::Tuple(items) => items.to_vec(),
            _ => return Ok(None),
        };
        self.charge(items.len()).map(|()| Some(items))
    }

    /// The next argument, unless it is absent or `None`.
    pub fn given(&mut self, args: &mut Args, name: &str) -> Option<Value> {
        args.optional(name).filter(|value| !self.is_none(value))
    }

    pub fn text_argument(&mut self, args: &mut Args, name: &str) -> Outcome<Arc<str>> {
        self.text(&args.required(name)?).map(Arc::from)
    }

    pub fn given_text(&mut self, args: &mut Args, name: &str) -> Outcome<Option<Arc<str>>> {
        self.given(args, name).map(|value| self.text(&value).map(Arc::from)).transpose()
    }

    pub fn int_argument(&mut self, args: &mut Args, name: &str) -> Outcome<i64> {
        self.int(&args.required(name)?)
    }

    pub fn given_int(&mut self, args: &mut Args, name: &str) -> Outcome<Option<i64>> {
        self.given(args, name).map(|value| self.int(&value)).transpose()
    }

    /// A keyword argument that is false by default.
    pub fn flag(&mut self, args: &mut Args, name: &str) -> bool {
        args.keyword(name).is_some_and(|value| self.truth(&value))
    }

    /// What a tool is given for a value.
    pub fn export(&mut self, value: &Value) -> Outcome<Json> {
        self.descend(|vm| match vm.open(value) {
            Data::None => Ok(Json::Null),
            Data::Bool(truth) => Ok((*truth).into()),
            Data::Int(number) => Ok((*number).into()),
            Data::Big(number) if let Some(number) = number.to_u64() => Ok(number.into()),
            Data::Decimal(number)
                if number.scale() == 0
                    && let Some(number) = number.to_i64() =>
            {
                Ok(number.into())
            }
            Data::Big(_) | Data::Float(_) | Data::Decimal(_) => match vm.float(value)? {
                number if number.is_finite() => Ok(number.into()),
                _ => raise!(ValueError, "Out of range float values are not JSON compliant"),
            },
            Data::Text(text) => vm.scan(text).map(|()| (**text).into()),
            Data::Moment(moment) => Ok(moment.iso("T").into()),
            Data::Delta(micros) => Ok((*micros as f64 / 1e6).into()),
            Data::List(_) | Data::Tuple(_) | Data::Set(_) | Data::Range(_) => {
                vm.collect(value.clone())?.iter().map(|item| vm.export(item)).collect()
            }
            Data::Instance(member) if member.class.is_enum() => {
                let plain = vm.read(member).field("value").into();
                vm.export(&plain)
            }
            Data::Dict(map) | Data::Instance(map) => {
                let fields = vm.copy_table(map)?.into_pairs().map(|(key, field)| {
                    let key = vm.export(&key)?;
                    Ok((key.as_str().map_or_else(|| key.to_string(), String::from), vm.export(&field)?))
                });
                fields.collect::<Outcome<_>>().map(Json::Object)
            }
            other => raise!(TypeError, "Object of type {} is not JSON serializable", other.class().name()),
        })
    }
}

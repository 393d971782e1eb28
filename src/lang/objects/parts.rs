//! Attributes, items and slices: reading, setting and deleting them.

use std::sync::Arc;

use super::Type;
use crate::lang::library;
use crate::lang::limits::BYTES_COPIED_PER_STEP;
use crate::lang::machine::{Args, Data, List, Machine, Map, Outcome, Value, raise};
use crate::lang::syntax::tree::Part;

#[derive(Clone, Copy, PartialEq)]
pub struct Range {
    pub start: i64,
    pub stop: i64,
    /// Never zero.
    pub step: i64,
}

impl Range {
    pub fn is_empty(&self) -> bool {
        if self.step > 0 { self.start >= self.stop } else { self.start <= self.stop }
    }

    pub fn len(&self) -> usize {
        let count = if self.is_empty() {
            0
        } else {
            self.stop.abs_diff(self.start).div_ceil(self.step.unsigned_abs())
        };
        count.min(i64::MAX as u64) as usize
    }

    fn at(&self, position: i64) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position))
    }

    pub fn pop_first(&mut self) -> Option<i64> {
        let next = self.start.saturating_add(self.step);
        if self.is_empty() { None } else { Some(std::mem::replace(&mut self.start, next)) }
    }

    pub fn contains(&self, number: i64) -> bool {
        let distance = number.abs_diff(self.start);
        (number == self.start || (number > self.start) == (self.step > 0))
            && distance.is_multiple_of(self.step.unsigned_abs())
            && distance / self.step.unsigned_abs() < self.len() as u64
    }

    fn positions(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.pop_first().map(|position| position as usize))
    }
}

/// A position that counts from the end if it is negative, and stops at either end.
pub fn clamp_index(index: i64, length: usize) -> usize {
    (if index < 0 { index + length as i64 } else { index }).clamp(0, length as i64) as usize
}

impl Machine<'_> {
    pub fn get_part(&mut self, object: &Value, part: &Part<Value>) -> Outcome {
        match part {
            Part::Attribute(name) => self.attribute(object, name),
            Part::Item(index) => self.item(object, index),
            Part::Slice(bounds) => self.slice(object, bounds),
        }
    }

    pub fn attribute(&mut self, object: &Value, name: &str) -> Outcome {
        if let Some(value) = self.find_attribute(object, name)? {
            return Ok(value);
        }
        match self.open(object) {
            Data::Type(class) => {
                raise!(AttributeError, "type object '{}' has no attribute '{name}'", class.name())
            }
            Data::Module(module) => {
                raise!(AttributeError, "module '{}' has no attribute '{name}'", module.name)
            }
            other => raise!(AttributeError, "'{}' object has no attribute '{name}'", other.type_name()),
        }
    }

    pub fn find_attribute(&mut self, object: &Value, name: &str) -> Outcome<Option<Value>> {
        self.charge(3)?;
        let data = self.open(object);
        let own = match data {
            Data::Dict(record) if record.class.is_builtin("record") => self.read(record).field(name),
            Data::Instance(instance) => {
                let field = self.read(instance).field(name);
                if field.is_some() {
                    field
                } else {
                    self.class_attribute(&instance.class, Some(object), name)?
                }
            }
            Data::Type(class) if name == "__name__" => Some(class.name().into()),
            Data::Type(class) => match self.class_attribute(class, None, name)? {
                None => library::of_type(self, class, name)?,
                found => found,
            },
            Data::Function(closure) if name == "__name__" => Some(closure.code.name.clone().into()),
            Data::Module(module) => module.member(name).map(Value::from),
            _ => library::property(data, name),
        };
        match own {
            None if name == "__class__" => Ok(Some(data.class().into())),
            None => library::method(data, name)
                .map(|method| self.bound(Data::Native(method).into(), object.clone()))
                .transpose(),
            found => Ok(found),
        }
    }

    pub fn call_method(&mut self, receiver: &Value, name: &str, mut args: Args) -> Outcome {
        self.charge(3)?;
        let data = self.open(receiver);
        match library::method(data, name).filter(|_| !matches!(data, Data::Instance(_))) {
            Some(method) => {
                args.positional.push_front(receiver.clone());
                self.call_native(method, args)
            }
            None => {
                let function = self.attribute(receiver, name)?;
                self.call(&function, args)
            }
        }
    }

    /// The position that `index` means, if there is one.
    pub fn position(&mut self, index: &Value, length: usize) -> Outcome<Option<usize>> {
        let index = self.int(index)?;
        Ok(usize::try_from(if index < 0 { index + length as i64 } else { index })
            .ok()
            .filter(|at| *at < length))
    }

    fn existing_position(
        &mut self,
        sequence: &Data,
        index: &Value,
        length: usize,
        action: &str,
    ) -> Outcome<usize> {
        let (class, kind) = (sequence.class(), self.open(index));
        if !matches!(kind, Data::Int(_) | Data::Bool(_) | Data::Big(_)) {
            return match sequence {
                Data::Text(_) => {
                    raise!(TypeError, "string indices must be integers, not '{}'", kind.type_name())
                }
                _ => raise!(
                    TypeError,
                    "{} indices must be integers or slices, not {}",
                    class.name(),
                    kind.type_name()
                ),
            };
        }
        match (self.position(index, length)?, sequence) {
            (Some(position), _) => Ok(position),
            (None, Data::Text(_)) => raise!(IndexError, "string index out of range"),
            (None, Data::Range(_)) => raise!(IndexError, "range object index out of range"),
            (None, _) => raise!(IndexError, "{} {action}index out of range", class.name()),
        }
    }

    pub fn item(&mut self, object: &Value, index: &Value) -> Outcome {
        let data = self.open(object);
        match data {
            Data::List(list) if !list.class.name().starts_with("dict_") => {
                let items = self.read(list);
                Ok(items[self.existing_position(data, index, items.len(), "")?].clone())
            }
            Data::Tuple(items) => Ok(items[self.existing_position(data, index, items.len(), "")?].clone()),
            Data::Range(range) => {
                Ok(range.at(self.existing_position(data, index, range.len(), "")? as i64).into())
            }
            Data::Text(text) => {
                let length = self.letter_count(text)?;
                let start = self.existing_position(data, index, length, "")? as i64;
                self.substring(text, length, Range { start, stop: start + 1, step: 1 })
            }
            Data::Dict(map) => self.entry(map, index),
            Data::Match(found) => found.group(self, index),
            Data::Type(Type::Builtin(name)) => {
                let arguments = if let Data::Tuple(several) = self.open(index) {
                    several.to_vec()
                } else {
                    vec![index.clone()]
                };
                self.generic(name, arguments)
            }
            Data::Type(class) if class.is_enum() => {
                let name = self.text(index)?;
                self.class_attribute(class, None, name)?.map_or_else(|| self.key_error(index.clone()), Ok)
            }
            other => raise!(TypeError, "'{}' object is not subscriptable", other.type_name()),
        }
    }

    fn entry(&mut self, map: &Map, index: &Value) -> Outcome {
        let key = self.key(index)?;
        if let Some(value) = self.read(map).get(&key) {
            return Ok(value);
        }
        let factory = self.read(map).factory.clone();
        match factory {
            Some(factory) => {
                let value = self.call(&factory, Args::default())?;
                self.write(map).insert(key, index.clone(), value.clone());
                Ok(value)
            }
            None if map.class.is_builtin("Counter") => Ok(0_i64.into()),
            None => self.key_error(index.clone()),
        }
    }

    pub fn letter_count(&mut self, text: &str) -> Outcome<usize> {
        self.reserve_text(text.len()).map(|()| text.chars().count())
    }

    fn substring(&mut self, text: &str, length: usize, range: Range) -> Outcome {
        if length == text.len() && range.step == 1 {
            return Ok(text.get(range.start as usize..range.stop as usize).unwrap_or_default().into());
        }
        self.charge(text.len() / 2)?;
        let letters: Vec<char> = text.chars().collect();
        Ok(range.positions().map(|position| letters[position]).collect::<String>().into())
    }

    fn slice_range(&mut self, bounds: &[Value; 3], length: usize) -> Outcome<Range> {
        let [start, stop, step] = bounds.each_ref().map(|bound| match self.open(bound) {
            Data::None => Ok(None),
            Data::Big(huge) => Ok(Some(if **huge < 0.into() { -i64::MAX } else { i64::MAX })),
            Data::Int(_) | Data::Bool(_) => self.int(bound).map(Some),
            _ => raise!(TypeError, "slice indices must be integers or None or have an __index__ method"),
        });
        let (step, length) = (step?.unwrap_or(1), length as i64);
        let (first, last) = match step {
            0 => return raise!(ValueError, "slice step cannot be zero"),
            1.. => (0, length),
            _ => (length - 1, -1),
        };
        let place = |at: i64| (if at < 0 { at + length } else { at }).clamp(first.min(last), first.max(last));
        Ok(Range { start: start?.map_or(first, place), stop: stop?.map_or(last, place), step })
    }

    fn slice(&mut self, object: &Value, bounds: &[Value; 3]) -> Outcome {
        let data = self.open(object);
        let pick = |vm: &mut Self, items: &[Value]| {
            let range = vm.slice_range(bounds, items.len())?;
            vm.charge(range.len())?;
            vm.sequence_like(data, range.positions().map(|position| items[position].clone()).collect())
        };
        match data {
            Data::List(list) if list.class.is_builtin("list") => {
                let items = self.read(list);
                pick(self, &items)
            }
            Data::Tuple(items) => pick(self, items),
            Data::Text(text) => {
                let length = self.letter_count(text)?;
                let range = self.slice_range(bounds, length)?;
                self.substring(text, length, range)
            }
            Data::Range(whole) => {
                let Range { start, stop, step } = self.slice_range(bounds, whole.len())?;
                let step = whole.step.saturating_mul(step);
                Ok(Data::Range(Range { start: whole.at(start), stop: whole.at(stop), step }).into())
            }
            Data::Dict(_) => raise!(TypeError, "unhashable type: 'slice'"),
            other => raise!(TypeError, "'{}' object is not subscriptable", other.type_name()),
        }
    }

    /// Sets a part, or deletes it if there is no value.
    pub fn set_part(&mut self, object: &Value, part: &Part<Value>, value: Option<Value>) -> Outcome<()> {
        let data = self.open(object);
        match (data, part) {
            (_, Part::Attribute(name)) => self.set_attribute(data, name, value),
            (Data::Dict(map), Part::Item(index)) => self.set_entry(map, index, value),
            (Data::List(list), Part::Item(index)) => {
                let length = self.read(list).len();
                let position = self.existing_position(data, index, length, "assignment ")?;
                match value {
                    Some(value) => self.write(list)[position] = value,
                    None => drop(self.remove_item(list, position)?),
                }
                Ok(())
            }
            (Data::List(list), Part::Slice(bounds)) => self.set_slice(list, bounds, value),
            _ if value.is_some() => {
                raise!(TypeError, "'{}' object does not support item assignment", data.type_name())
            }
            _ => raise!(TypeError, "'{}' object doesn't support item deletion", data.type_name()),
        }
    }

    pub fn remove_item(&mut self, list: &List, position: usize) -> Outcome {
        let moved = self.read(list).len() - position;
        self.charge_move(moved)?;
        Ok(self.write(list).remove(position))
    }

    /// Pays for shifting this many items of a list.
    pub fn charge_move(&mut self, items: usize) -> Outcome<()> {
        self.charge(items / BYTES_COPIED_PER_STEP)
    }

    /// Removes an entry of a dict or a set, and returns its value.
    pub fn remove_entry(&mut self, map: &Map, index: &Value) -> Outcome<Option<Value>> {
        let key = self.key(index)?;
        let mut table = self.write(map);
        let Some((position, _, (_, value))) = table.entries.shift_remove_full(&key) else { return Ok(None) };
        self.charge((table.len() - position) / 4).map(|()| Some(value))
    }

    fn set_entry(&mut self, map: &Map, index: &Value, value: Option<Value>) -> Outcome<()> {
        let Some(value) = value else {
            return self.remove_entry(map, index)?.map_or_else(|| self.key_error(index.clone()), |_| Ok(()));
        };
        let key = self.key(index)?;
        self.write(map).insert(key, index.clone(), value);
        Ok(())
    }

    fn set_attribute(&mut self, data: &Data, name: &Arc<str>, value: Option<Value>) -> Outcome<()> {
        let map = match data {
            Data::Dict(record) if record.class.is_builtin("record") => record,
            Data::Instance(instance) if !instance.class.is_enum() => instance,
            Data::Type(class @ Type::Class(own)) if !class.is_enum() => &own.attributes,
            _ => return raise!(AttributeError, "'{}' object has no attribute '{name}'", data.type_name()),
        };
        self.set_entry(map, &name.clone().into(), value)
    }

    fn set_slice(&mut self, list: &List, bounds: &[Value; 3], value: Option<Value>) -> Outcome<()> {
        let items = value.map(|value| self.collect(value)).transpose()?;
        let length = self.read(list).len();
        let range = self.slice_range(bounds, length)?;
        self.charge(length)?;
        let mut list = self.write(list);
        match items {
            None => {
                let mut positions = 0..;
                list.retain(|_| positions.next().is_some_and(|position| !range.contains(position)));
            }
            Some(items) if range.step == 1 => {
                drop(list.splice(range.start as usize..range.stop.max(range.start) as usize, items))
            }
            Some(items) if items.len() == range.len() => {
                range.positions().zip(items).for_each(|(at, item)| list[at] = item)
            }
            Some(items) => {
                let (given, wanted) = (items.len(), range.len());
                return raise!(
                    ValueError,
                    "attempt to assign sequence of size {given} to extended slice of size {wanted}"
                );
            }
        }
        Ok(())
    }
}

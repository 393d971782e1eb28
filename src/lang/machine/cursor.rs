//! Iteration.

use std::mem;
use std::rc::Rc;

use super::generator::Generator;
use super::value::{Content, Object};
use super::{Args, Data, List, Machine, Outcome, Value, raise};
use crate::lang::objects::Range;
use crate::record::Label;

/// A position in something iterable. Whoever keeps one also keeps the label of the operation that made it.
#[derive(Default)]
pub enum Cursor {
    /// Stands in an iterator while that is being advanced.
    #[default]
    Busy,
    Items(std::vec::IntoIter<Value>),
    /// Sees items that are added on the way.
    List(List, usize),
    Range(Range),
    Shared(Rc<Object<Cursor>>),
    /// A tuple from each, or the function's result for them. If strict, they must be equally long.
    Zip {
        function: Option<Value>,
        parts: Vec<Cursor>,
        strict: bool,
    },
    Filter(Value, Box<Cursor>),
    Chain(std::collections::VecDeque<Cursor>),
    Generator(Box<Generator>),
}

impl Content for Cursor {
    fn mark(&self, label: &Label) {
        match self {
            // A function that the generator has handed out can read its variables.
            Cursor::Generator(generator) => generator.scope.mark(label),
            Cursor::Zip { parts, .. } => parts.iter().for_each(|part| part.mark(label)),
            Cursor::Chain(parts) => parts.iter().for_each(|part| part.mark(label)),
            Cursor::Filter(_, inner) => inner.mark(label),
            Cursor::Busy | Cursor::Items(_) | Cursor::List(..) | Cursor::Range(_) | Cursor::Shared(_) => {}
        }
    }
}

impl Machine<'_> {
    pub fn cursor(&mut self, iterable: Value) -> Outcome<Cursor> {
        let items = match self.unwrap(iterable) {
            Data::List(list) => return Ok(Cursor::List(list, 0)),
            Data::Range(range) => return Ok(Cursor::Range(range)),
            // No other code can advance an iterator that nothing else holds, so it need not be labelled for that.
            Data::Iterator(iterator) => return Ok(self.dissolve(iterator).unwrap_or_else(Cursor::Shared)),
            Data::Tuple(items) => items.to_vec(),
            Data::Text(text) => {
                self.charge(text.len())?;
                text.chars().map(|letter| Value::from(&*letter.encode_utf8(&mut [0; 4]))).collect()
            }
            Data::Dict(map) => self.read(&map).keys().collect(),
            Data::Set(map) => self.read(&map).in_set_order(),
            Data::Type(class) if let Some(members) = self.enum_members(&class) => members,
            other => return raise!(TypeError, "'{}' object is not iterable", other.type_name()),
        };
        self.charge(items.len())?;
        Ok(Cursor::Items(items.into_iter()))
    }

    pub fn next(&mut self, cursor: &mut Cursor) -> Outcome<Option<Value>> {
        self.deepen()?;
        let item = self.advance(cursor);
        self.depth -= 1;
        item
    }

    fn advance(&mut self, cursor: &mut Cursor) -> Outcome<Option<Value>> {
        match cursor {
            Cursor::Busy => raise!(ValueError, "generator already executing"),
            Cursor::Items(items) => Ok(items.next()),
            Cursor::List(list, position) => {
                Ok(self.read(list).get(*position).cloned().inspect(|_| *position += 1))
            }
            Cursor::Range(range) => Ok(range.pop_first().map(Value::from)),
            Cursor::Shared(iterator) => {
                let mut inner = mem::take(&mut *self.write(iterator));
                let item = self.next(&mut inner);
                *self.write(iterator) = inner;
                item
            }
            Cursor::Zip { function, parts, strict } => match (self.next_of_each(parts, *strict)?, function) {
                (Some(items), Some(function)) => self.call(function, Args::new(items)).map(Some),
                (Some(items), None) => self.tuple(items).map(Some),
                (None, _) => Ok(None),
            },
            Cursor::Filter(test, inner) => {
                while let Some(item) = self.next(inner)? {
                    let verdict = self.apply(test, &item)?;
                    if self.truth(&verdict) {
                        return Ok(Some(item));
                    }
                }
                Ok(None)
            }
            Cursor::Chain(parts) => {
                while let Some(first) = parts.front_mut() {
                    if let Some(item) = self.next(first)? {
                        return Ok(Some(item));
                    }
                    parts.pop_front();
                }
                Ok(None)
            }
            Cursor::Generator(generator) => self.resume(generator),
        }
    }

    fn next_of_each(&mut self, parts: &mut [Cursor], strict: bool) -> Outcome<Option<Vec<Value>>> {
        let mut items = Vec::with_capacity(parts.len());
        for part in parts.iter_mut() {
            match self.next(part)? {
                Some(item) => items.push(item),
                None if strict => {}
                None => return Ok(None),
            }
        }
        if !items.is_empty() && items.len() < parts.len() {
            return raise!(ValueError, "zip() arguments differ in length");
        }
        Ok(Some(items).filter(|items| !items.is_empty()))
    }

    /// The function's result for `item`, or `item` itself if the function is `None`.
    pub fn apply(&mut self, function: &Value, item: &Value) -> Outcome {
        if self.is_none(function) { Ok(item.clone()) } else { self.call(function, Args::new([item.clone()])) }
    }

    pub fn collect(&mut self, iterable: Value) -> Outcome<Vec<Value>> {
        let (mut cursor, mut items) = (self.cursor(iterable)?, Vec::new());
        while let Some(item) = self.next(&mut cursor)? {
            items.push(item);
        }
        Ok(items)
    }

    /// Exactly `count` values, of which the one at `star` is a list of those left over.
    pub fn unpack(&mut self, iterable: Value, count: usize, star: Option<usize>) -> Outcome<Vec<Value>> {
        if let scalar @ (Data::None | Data::Bool(_) | Data::Int(_) | Data::Float(_)) = self.open(&iterable) {
            return raise!(TypeError, "cannot unpack non-iterable {} object", scalar.type_name());
        }
        let (mut cursor, mut items) = (self.cursor(iterable)?, Vec::with_capacity(count));
        while let Some(item) = self.next(&mut cursor)? {
            if star.is_none() && items.len() == count {
                return raise!(ValueError, "too many values to unpack (expected {count})");
            }
            items.push(item);
        }
        let (least, found) = (count - usize::from(star.is_some()), items.len());
        if found < least {
            let at_least = if star.is_some() { "at least " } else { "" };
            return raise!(
                ValueError,
                "not enough values to unpack (expected {at_least}{least}, got {found})"
            );
        }
        if let Some(star) = star {
            let rest = items.drain(star..star + found - least).collect();
            items.insert(star, self.list(rest)?);
        }
        Ok(items)
    }
}

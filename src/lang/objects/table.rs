//! The content of dicts, sets and instances.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Type, float_to_integer};
use crate::lang::limits::BYTES_SCANNED_PER_STEP;
use crate::lang::machine::{Data, Machine, Map, Outcome, Value, raise};
use crate::lang::syntax::tree::Operator;

/// Values that are equal have the same key.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    None,
    Int(i64),
    Big(Rc<BigInt>),
    Float(u64),
    Text(Arc<str>),
    Tuple(Rc<[Key]>),
    /// A type's name, and what tells its values apart.
    Other(&'static str, i64),
}

impl Key {
    /// The steps that it takes to hash it.
    fn weight(&self) -> usize {
        3 + match self {
            Key::Text(text) => text.len() / BYTES_SCANNED_PER_STEP,
            Key::Tuple(keys) => keys.iter().map(Key::weight).sum(),
            Key::Big(number) => number.bits() as usize / 64,
            Key::None | Key::Int(_) | Key::Float(_) | Key::Other(..) => 0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Table {
    /// Each with the key as the program gave it. A set's values are `None`.
    pub entries: IndexMap<Key, (Value, Value)>,
    /// Of a `defaultdict`.
    pub factory: Option<Value>,
}

impl Table {
    pub fn of_fields(fields: impl IntoIterator<Item = (Arc<str>, Value)>) -> Table {
        let entries = fields.into_iter().map(|(name, value)| (Key::Text(name.clone()), (name.into(), value)));
        Table { entries: entries.collect(), factory: None }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, key: &Key) -> Option<Value> {
        self.entries.get(key).map(|(_, value)| value.clone())
    }

    pub fn field(&self, name: &str) -> Option<Value> {
        self.get(&Key::Text(name.into()))
    }

    pub fn set_field(&mut self, name: &str, value: Value) {
        self.insert(Key::Text(name.into()), name.into(), value);
    }

    pub fn insert(&mut self, key: Key, spelled: Value, value: Value) {
        self.entries.entry(key).or_insert((spelled, Value::NONE)).1 = value;
    }

    pub fn extend(&mut self, other: Table) {
        other.entries.into_iter().for_each(|(key, (spelled, value))| self.insert(key, spelled, value));
    }

    pub fn keys(&self) -> impl Iterator<Item = Value> {
        self.entries.values().map(|(key, _)| key.clone())
    }

    pub fn into_pairs(self) -> impl Iterator<Item = (Value, Value)> {
        self.entries.into_values()
    }

    pub fn is_subset(&self, other: &Table) -> bool {
        self.entries.keys().all(|key| other.entries.contains_key(key))
    }

    /// The union, intersection, difference or symmetric difference.
    pub fn combined(mut self, operator: Operator, other: Table) -> Table {
        let mut added = other.clone();
        let adds = operator.is_bit_or() || operator.is_bit_xor();
        added.entries.retain(|key, _| adds && !self.entries.contains_key(key));
        self.entries.retain(|key, _| {
            operator.is_bit_or() || other.entries.contains_key(key) == operator.is_bit_and()
        });
        self.extend(added);
        self
    }

    /// Python leaves the order open. Programs do notice that CPython gives small integers in order.
    pub fn in_set_order(&self) -> Vec<Value> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        if entries.iter().all(|(key, _)| matches!(key, Key::Int(_))) {
            let mut slots = 8;
            while entries.len() as i64 * 5 >= (slots - 1) * 3 {
                slots *= 4;
            }
            entries.sort_by_key(
                |(key, _)| if let Key::Int(number) = key { number.rem_euclid(slots) } else { 0 },
            );
        }
        entries.into_iter().map(|(_, (key, _))| key.clone()).collect()
    }
}

impl Machine<'_> {
    pub fn key(&mut self, value: &Value) -> Outcome<Key> {
        self.charge(3)?;
        Ok(match self.open(value) {
            Data::None => Key::None,
            Data::Bool(truth) => Key::Int((*truth).into()),
            Data::Int(number) => Key::Int(*number),
            Data::Big(number) => {
                self.charge(number.bits() as usize / 64).map(|()| Key::Big(number.clone()))?
            }
            Data::Float(number) if number.fract() == 0.0 => self.key(&float_to_integer(*number)?)?,
            Data::Float(number) => Key::Float(number.to_bits()),
            Data::Decimal(number) if number.is_integer() => {
                self.key(&BigInt::from(number.normalize().mantissa()).into())?
            }
            Data::Decimal(number) => Key::Float(number.to_f64().unwrap_or_default().to_bits()),
            Data::Text(text) => self.scan(text).map(|()| Key::Text(text.clone()))?,
            Data::Tuple(items) => Key::Tuple(self.keys_of(items)?.into()),
            Data::Set(set) if set.class.is_builtin("frozenset") => {
                let members: Vec<_> = self.read(set).keys().collect();
                let mut keys = self.keys_of(&members)?;
                keys.push(Key::Other("frozenset", 0));
                keys.sort();
                Key::Tuple(keys.into())
            }
            Data::Moment(moment) => Key::Other(moment.kind.name(), moment.micros()),
            Data::Delta(micros) => Key::Other("timedelta", *micros),
            Data::Type(Type::Builtin(name)) => {
                Key::Other(if *name == "record" { "dict" } else { name }, i64::MIN)
            }
            data @ Data::Instance(member) if member.class.is_enum() => match self.mixed_in_value(data) {
                Some(plain) => self.descend(|vm| vm.key(&plain))?,
                None => Key::Other("Enum", Rc::as_ptr(member).addr() as i64),
            },
            other => return raise!(TypeError, "unhashable type: '{}'", other.type_name()),
        })
    }

    fn keys_of(&mut self, items: &[Value]) -> Outcome<Vec<Key>> {
        items.iter().map(|item| self.descend(|vm| vm.key(item))).collect()
    }

    /// A copy of a dict's entries.
    pub fn mapping(&mut self, value: &Value) -> Outcome<Table> {
        match self.open(value) {
            Data::Dict(map) => self.copy_table(map),
            other => raise!(TypeError, "'{}' object is not a mapping", other.type_name()),
        }
    }

    pub fn copy_table(&mut self, map: &Map) -> Outcome<Table> {
        let table = self.read(map);
        self.charge(table.entries.keys().map(Key::weight).sum())?;
        Ok(table.clone())
    }

    /// The items of an iterable, as the content of a set.
    pub fn members_of(&mut self, iterable: Value) -> Outcome<Table> {
        let mut table = Table::default();
        for item in self.collect(iterable)? {
            table.insert(self.key(&item)?, item, Value::NONE);
        }
        Ok(table)
    }
}

//! Equality, order, identity and membership.

use std::cmp::Ordering;
use std::rc::Rc;

use super::arithmetic::is_set_like;
use super::{Family, Number};
use crate::lang::machine::{Data, Machine, Map, Outcome, Value, raise};
use crate::lang::syntax::tree::CmpOp;

impl Machine<'_> {
    pub fn compare(&mut self, operator: CmpOp, left: &Value, right: &Value) -> Outcome<bool> {
        let holds: fn(Ordering) -> bool = match operator {
            CmpOp::Eq | CmpOp::NotEq => return Ok(self.equal(left, right)? == (operator == CmpOp::Eq)),
            CmpOp::In | CmpOp::NotIn => return Ok(self.contains(right, left)? == (operator == CmpOp::In)),
            CmpOp::Is | CmpOp::IsNot => return Ok(self.identical(left, right)? == (operator == CmpOp::Is)),
            CmpOp::Lt => Ordering::is_lt,
            CmpOp::LtE => Ordering::is_le,
            CmpOp::Gt => Ordering::is_gt,
            CmpOp::GtE => Ordering::is_ge,
        };
        Ok(self.order(operator, left, right)?.is_some_and(holds))
    }

    fn identical(&mut self, left: &Value, right: &Value) -> Outcome<bool> {
        let (one, other) = (self.open(left), self.open(right));
        match same_object(one, other) {
            Some(same) => Ok(same),
            None => Ok(one.class().is_same(&other.class()) && self.equal(left, right)?),
        }
    }

    pub fn equal(&mut self, left: &Value, right: &Value) -> Outcome<bool> {
        let (one, other) = (self.open(left), self.open(right));
        if let (Some(one), Some(other)) = (Number::of(one), Number::of(other)) {
            return Ok(one.order(other) == Some(Ordering::Equal));
        }
        Ok(match (one, other) {
            (Data::Text(one), Data::Text(other)) => self.reserve_text(one.len()).map(|()| one == other)?,
            (Data::None, Data::None) => true,
            _ if same_object(one, other) == Some(true) => true,
            _ if is_set_like(one) && is_set_like(other) => {
                self.order(CmpOp::Eq, left, right)? == Some(Ordering::Equal)
            }
            (Data::List(_), Data::List(_)) | (Data::Tuple(_), Data::Tuple(_))
                if one.class().is_same(&other.class()) =>
            {
                let (ours, theirs) =
                    (self.sequence(one)?.unwrap_or_default(), self.sequence(other)?.unwrap_or_default());
                ours.len() == theirs.len() && self.first_difference(&ours, &theirs)?.is_none()
            }
            (Data::Dict(one), Data::Dict(other)) => self.equal_tables(one, other)?,
            (Data::Instance(one), Data::Instance(other))
                if matches!(one.class.family(), Family::Model | Family::Dataclass) =>
            {
                one.class.is_same(&other.class) && self.equal_tables(one, other)?
            }
            (Data::Range(one), Data::Range(other)) => one == other || one.len() + other.len() == 0,
            (Data::Moment(one), Data::Moment(other)) => {
                one.is_comparable(other) && one.micros() == other.micros()
            }
            (Data::Delta(one), Data::Delta(other)) => one == other,
            (Data::Zone(one), Data::Zone(other)) => one == other,
            (Data::Type(one), Data::Type(other)) => one.is_same(other),
            (Data::Native(one), Data::Native(other)) => std::ptr::eq(*one, *other),
            (Data::Tool(one), Data::Tool(other)) => one == other,
            _ => self.as_mixed_in(left, right, Self::equal)?.unwrap_or(false),
        })
    }

    fn first_difference(&mut self, ours: &[Value], theirs: &[Value]) -> Outcome<Option<usize>> {
        for (position, (one, other)) in ours.iter().zip(theirs).enumerate() {
            if !self.descend(|vm| vm.equal(one, other))? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn equal_tables(&mut self, one: &Map, other: &Map) -> Outcome<bool> {
        let (ours, theirs) = (self.copy_table(one)?, self.copy_table(other)?);
        let counterparts: Option<Vec<_>> = ours.entries.keys().map(|key| theirs.get(key)).collect();
        let Some(counterparts) = counterparts.filter(|_| ours.len() == theirs.len()) else {
            return Ok(false);
        };
        let values: Vec<_> = ours.into_pairs().map(|(_, value)| value).collect();
        Ok(self.first_difference(&values, &counterparts)?.is_none())
    }

    /// `None` if neither comes first and they are not equal, as with NaN or sets.
    fn order(&mut self, operator: CmpOp, left: &Value, right: &Value) -> Outcome<Option<Ordering>> {
        let (one, other) = (self.open(left), self.open(right));
        if let (Some(one), Some(other)) = (Number::of(one), Number::of(other)) {
            return Ok(one.order(other));
        }
        match (one, other) {
            (Data::Text(one), Data::Text(other)) => {
                self.reserve_text(one.len()).map(|()| Some(one.cmp(other)))
            }
            _ if is_set_like(one) && is_set_like(other) => {
                let (ours, theirs) = (self.members_of(left.clone())?, self.members_of(right.clone())?);
                Ok((ours.is_subset(&theirs) || theirs.is_subset(&ours))
                    .then(|| ours.len().cmp(&theirs.len())))
            }
            (Data::List(_), Data::List(_)) | (Data::Tuple(_), Data::Tuple(_))
                if one.class().is_same(&other.class()) =>
            {
                let (ours, theirs) =
                    (self.sequence(one)?.unwrap_or_default(), self.sequence(other)?.unwrap_or_default());
                match self.first_difference(&ours, &theirs)? {
                    Some(at) => self.descend(|vm| vm.order(operator, &ours[at], &theirs[at])),
                    None => Ok(Some(ours.len().cmp(&theirs.len()))),
                }
            }
            (Data::Delta(one), Data::Delta(other)) => Ok(Some(one.cmp(other))),
            (Data::Moment(one), Data::Moment(other)) if one.is_comparable(other) => {
                Ok(Some(one.micros().cmp(&other.micros())))
            }
            (Data::Moment(one), Data::Moment(other)) if one.kind == other.kind => {
                raise!(TypeError, "can't compare offset-naive and offset-aware datetimes")
            }
            (Data::Moment(_), Data::Moment(_)) => {
                raise!(TypeError, "can't compare datetime.datetime to datetime.date")
            }
            _ if let Some(order) =
                self.as_mixed_in(left, right, |vm, left, right| vm.order(operator, left, right))? =>
            {
                Ok(order)
            }
            _ => {
                let (symbol, one, other) = (operator.as_str(), one.type_name(), other.type_name());
                raise!(TypeError, "'{symbol}' not supported between instances of '{one}' and '{other}'")
            }
        }
    }

    pub fn contains(&mut self, container: &Value, item: &Value) -> Outcome<bool> {
        match (self.open(container), self.open(item)) {
            (Data::Text(text), Data::Text(part)) => self.scan(text).map(|()| text.contains(&**part)),
            (Data::Text(_), other) => {
                raise!(TypeError, "'in <string>' requires string as left operand, not {}", other.type_name())
            }
            (Data::Dict(map) | Data::Set(map), _) => {
                let key = self.key(item)?;
                Ok(self.read(map).entries.contains_key(&key))
            }
            (Data::Range(range), Data::Int(number)) => Ok(range.contains(*number)),
            (Data::List(_) | Data::Tuple(_) | Data::Range(_) | Data::Iterator(_) | Data::Type(_), _) => {
                let mut cursor = self.cursor(container.clone())?;
                while let Some(candidate) = self.next(&mut cursor)? {
                    if self.equal(&candidate, item)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            (other, _) => raise!(TypeError, "argument of type '{}' is not iterable", other.type_name()),
        }
    }

    /// A stable merge sort. The standard one may panic on an order that is not total, as NaN makes it.
    pub fn sort(&mut self, mut keyed: Vec<(Value, Value)>) -> Outcome<Vec<(Value, Value)>> {
        if keyed.len() < 2 {
            return Ok(keyed);
        }
        self.charge(keyed.len())?;
        let later = keyed.split_off(keyed.len() / 2);
        let (mut earlier, mut later) = (self.sort(keyed)?.into_iter(), self.sort(later)?.into_iter());
        let mut merged = Vec::with_capacity(earlier.len() + later.len());
        while let ([one, ..], [other, ..]) = (earlier.as_slice(), later.as_slice()) {
            merged.extend(if self.compare(CmpOp::Lt, &other.0, &one.0)? {
                later.next()
            } else {
                earlier.next()
            });
        }
        merged.extend(earlier.chain(later));
        Ok(merged)
    }
}

/// `None` for values that have no identity of their own.
fn same_object(one: &Data, other: &Data) -> Option<bool> {
    match (one, other) {
        (Data::List(one), Data::List(other)) => Some(Rc::ptr_eq(one, other)),
        (Data::Tuple(one), Data::Tuple(other)) => Some(Rc::ptr_eq(one, other)),
        (Data::Iterator(one), Data::Iterator(other)) => Some(Rc::ptr_eq(one, other)),
        (Data::Function(one), Data::Function(other)) => Some(Rc::ptr_eq(one, other)),
        (Data::Dict(one), Data::Dict(other))
        | (Data::Set(one), Data::Set(other))
        | (Data::Instance(one), Data::Instance(other)) => Some(Rc::ptr_eq(one, other)),
        _ => None,
    }
}

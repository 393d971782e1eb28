//! Makes objects, and keeps track of them: to label those that code could have changed, and to free cycles.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use super::scope::Scope;
use super::value::{Content, Mutable, Object};
use super::{Cursor, Data, Machine, Map, Outcome, Value};
use crate::lang::limits::OBJECT_STEPS;
use crate::lang::objects::{Table, Type};
use crate::lang::syntax::effects::{Group, Reach};
use crate::record::Label;

/// Objects that get labelled together.
#[derive(Default)]
pub struct Bucket {
    members: Vec<Weak<dyn Mutable>>,
    /// The first `marked` members have this label already.
    label: Label,
    marked: usize,
}

impl Bucket {
    pub fn add(&mut self, object: &Rc<dyn Mutable>) {
        self.members.push(Rc::downgrade(object));
    }

    /// Returns how many objects that took.
    pub fn mark(&mut self, label: &Label) -> usize {
        let start = if self.label.covers(label) { self.marked } else { 0 };
        if start == self.members.len() {
            return 0;
        }
        let visited = self.members.len() - start;
        self.members[start..].iter().filter_map(Weak::upgrade).for_each(|object| object.mark(label));
        if start == 0 {
            self.members.retain(|member| member.strong_count() > 0);
        }
        // If there were no others, the old members have both labels.
        self.label =
            if start == 0 && self.marked == visited { self.label.join(label) } else { label.clone() };
        self.marked = self.members.len();
        visited
    }
}

#[derive(Default)]
struct Members {
    lists: Bucket,
    tables: Bucket,
    /// Those that change by being read: iterators and defaultdicts.
    volatile: Bucket,
}

#[derive(Default)]
pub struct Heap {
    groups: BTreeMap<Group, Members>,
    pub scopes: Vec<Weak<Scope>>,
}

impl Heap {
    pub fn mark(&mut self, root: Group, reach: Reach, label: &Label) -> usize {
        let Some(Members { lists, tables, .. }) = self.groups.get_mut(&root) else { return 0 };
        match reach {
            Reach::Lists => lists.mark(label),
            Reach::Tables => tables.mark(label),
            Reach::Both => lists.mark(label) + tables.mark(label),
        }
    }

    pub fn mark_volatile(&mut self, root: Group, label: &Label) -> usize {
        self.groups.get_mut(&root).map_or(0, |members| members.volatile.mark(label))
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        let buckets =
            self.groups.values().flat_map(|members| [&members.lists, &members.tables, &members.volatile]);
        buckets
            .flat_map(|bucket| &bucket.members)
            .filter_map(Weak::upgrade)
            .for_each(|object| object.clear());
        self.scopes.iter().filter_map(Weak::upgrade).for_each(|scope| scope.clear());
    }
}

impl Machine<'_> {
    fn members(&mut self) -> &mut Members {
        self.heap.groups.entry(self.program.roots[self.group]).or_default()
    }

    fn allocate<T: Content>(
        &mut self,
        class: Type,
        content: T,
        bucket: fn(&mut Members) -> &mut Bucket,
    ) -> Outcome<Rc<Object<T>>> {
        self.charge(OBJECT_STEPS)?;
        let object = Object::new(class, content);
        bucket(self.members()).add(&(object.clone() as _));
        Ok(object)
    }

    pub fn list(&mut self, items: Vec<Value>) -> Outcome {
        self.list_of_class("list", items)
    }

    pub fn list_of_class(&mut self, class: &'static str, items: Vec<Value>) -> Outcome {
        Ok(Data::List(self.allocate(Type::Builtin(class), items, |members| &mut members.lists)?).into())
    }

    pub fn tuple(&mut self, items: Vec<Value>) -> Outcome {
        self.charge(OBJECT_STEPS)?;
        Ok(Data::Tuple(items.into()).into())
    }

    pub fn map(&mut self, class: Type, table: Table) -> Outcome<Map> {
        let is_volatile = table.factory.is_some();
        let map = self.allocate(class, table, |members| &mut members.tables)?;
        if is_volatile {
            self.members().volatile.add(&(map.clone() as _));
        }
        Ok(map)
    }

    pub fn dict(&mut self, class: &'static str, table: Table) -> Outcome {
        Ok(Data::Dict(self.map(Type::Builtin(class), table)?).into())
    }

    pub fn set(&mut self, class: &'static str, table: Table) -> Outcome {
        Ok(Data::Set(self.map(Type::Builtin(class), table)?).into())
    }

    pub fn instance(&mut self, class: Type, fields: Table) -> Outcome {
        Ok(Data::Instance(self.map(class, fields)?).into())
    }

    pub fn iterator(&mut self, class: &'static str, cursor: Cursor) -> Outcome {
        self.charge(OBJECT_STEPS)?;
        Ok(Data::Iterator(self.allocate(Type::Builtin(class), cursor, |members| &mut members.volatile)?)
            .into())
    }

    pub fn bound(&mut self, function: Value, receiver: Value) -> Outcome {
        self.charge(OBJECT_STEPS)?;
        Ok(Data::Bound(Rc::new([function, receiver])).into())
    }
}

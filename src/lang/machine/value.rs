//! Values, and the only ways to look inside them.
//!
//! The data of a [`Value`] and the content of an [`Object`] are private to this file. Whatever looks at them
//! thereby adds their label to the operation in progress, so no builtin can forget one. A value that is only
//! moved, say from one list to another, keeps its own label and adds nothing.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use num_bigint::BigInt;
use rust_decimal::Decimal;

use super::{Closure, Cursor, Machine};
use crate::lang::library::{Entry, Match, Module, Moment, Pattern};
use crate::lang::objects::{Range, Table, Type};
use crate::record::Label;

#[derive(Clone)]
pub struct Value {
    data: Data,
    /// For an object, this covers which object it is, and not what is in it.
    label: Label,
}

pub type List = Rc<Object<Vec<Value>>>;
pub type Map = Rc<Object<Table>>;

#[derive(Clone)]
pub enum Data {
    None,
    Bool(bool),
    Int(i64),
    /// Never one that fits `Int`.
    Big(Rc<BigInt>),
    Float(f64),
    Decimal(Decimal),
    Text(Arc<str>),
    Tuple(Rc<[Value]>),
    Range(Range),
    /// Also a deque or a view of a dict.
    List(List),
    Dict(Map),
    Set(Map),
    /// Of a class of the program, or an exception.
    Instance(Map),
    Iterator(Rc<Object<Cursor>>),
    Moment(Moment),
    /// A `timedelta`, in microseconds.
    Delta(i64),
    /// A `timezone`, in seconds east of UTC.
    Zone(i32),
    Pattern(Rc<Pattern>),
    Match(Rc<Match>),
    Function(Rc<Closure>),
    Native(&'static Entry),
    /// A function and its first argument.
    Bound(Rc<[Value; 2]>),
    Tool(Arc<str>),
    Type(Type),
    Module(&'static Module),
}

impl Value {
    pub const NONE: Value = Value { data: Data::None, label: Label::NONE };

    pub fn joined(mut self, label: &Label) -> Value {
        self.join(label);
        self
    }

    pub fn join(&mut self, label: &Label) {
        absorb(&mut self.label, label);
    }

    pub fn label(&self) -> &Label {
        &self.label
    }

    /// The object that a mutation of this value would change. Only labels may be put on it.
    pub(super) fn object(&self) -> Option<Rc<dyn Mutable>> {
        match &self.data {
            Data::List(list) => Some(list.clone()),
            Data::Dict(map) | Data::Set(map) | Data::Instance(map) => Some(map.clone()),
            Data::Type(Type::Class(class)) => Some(class.attributes.clone()),
            _ => None,
        }
    }
}

pub fn absorb(label: &mut Label, other: &Label) {
    if !label.covers(other) {
        *label = label.join(other);
    }
}

pub fn is_blank(label: &Label) -> bool {
    Label::NONE.covers(label)
}

/// Something that can change, and be shared.
pub struct Object<T> {
    pub class: Type,
    /// Covers the length, the keys, the order, and which value is where.
    label: RefCell<Label>,
    content: RefCell<T>,
}

impl<T> Object<T> {
    pub(super) fn new(class: Type, content: T) -> Rc<Self> {
        Rc::new(Object { class, label: RefCell::default(), content: RefCell::new(content) })
    }
}

pub trait Content: Default + 'static {
    /// Labels state that can be seen without going through the object.
    fn mark(&self, _label: &Label) {}
}

impl Content for Vec<Value> {}
impl Content for Table {}

/// An object of any kind.
pub trait Mutable {
    fn mark(&self, label: &Label);
    /// Breaks any cycle through it.
    fn clear(&self);
}

impl<T: Content> Mutable for Object<T> {
    fn mark(&self, label: &Label) {
        absorb(&mut self.label.borrow_mut(), label);
        if let Ok(content) = self.content.try_borrow() {
            content.mark(label);
        }
    }

    fn clear(&self) {
        self.content.take();
    }
}

impl Machine<'_> {
    /// Makes the operation in progress depend on `label`.
    pub fn see(&mut self, label: &Label) {
        absorb(&mut self.seen, label);
    }

    pub fn open<'v>(&mut self, value: &'v Value) -> &'v Data {
        self.see(&value.label);
        &value.data
    }

    pub fn unwrap(&mut self, value: Value) -> Data {
        self.see(&value.label);
        value.data
    }

    /// The borrow must end before any of the program's code runs.
    pub fn read<'o, T>(&mut self, object: &'o Object<T>) -> Ref<'o, T> {
        self.see(&object.label.borrow());
        object.content.borrow()
    }

    /// The object gets the operation's label when that ends. The borrow must end before anything reads it.
    pub fn write<'o, T: Content>(&mut self, object: &'o Rc<Object<T>>) -> RefMut<'o, T> {
        self.see(&object.label.borrow());
        self.written.push(object.clone());
        object.content.borrow_mut()
    }

    /// The content of an object that nothing else holds.
    pub(super) fn dissolve<T>(&mut self, object: Rc<Object<T>>) -> Result<T, Rc<Object<T>>> {
        let object = Rc::try_unwrap(object)?;
        self.see(&object.label.borrow());
        Ok(object.content.into_inner())
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Value {
        Value { data, label: Label::NONE }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Value {
                Data::$variant(source.into()).into()
            }
        }
    )*};
}

value_from!(bool => Bool, i64 => Int, f64 => Float, &str => Text, String => Text, Arc<str> => Text);
value_from!(Decimal => Decimal, Moment => Moment, Type => Type);

impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Data::Int(count as i64).into()
    }
}

impl From<BigInt> for Value {
    fn from(big: BigInt) -> Value {
        i64::try_from(&big).map_or_else(|_| Data::Big(Rc::new(big)), Data::Int).into()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Value {
        option.map_or(Value::NONE, Into::into)
    }
}

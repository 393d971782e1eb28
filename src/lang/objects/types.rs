//! Types, and which is a kind of which.

use std::rc::Rc;

use super::{Class, Family, Table};
use crate::lang::limits::OBJECT_STEPS;
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};

/// Each with its base.
pub const EXCEPTIONS: &[(&str, &str)] = &[
    ("BaseException", "object"),
    ("Exception", "BaseException"),
    ("ArithmeticError", "Exception"),
    ("AssertionError", "Exception"),
    ("AttributeError", "Exception"),
    ("ConnectionError", "OSError"),
    ("FileExistsError", "OSError"),
    ("FileNotFoundError", "OSError"),
    ("ImportError", "Exception"),
    ("IndexError", "LookupError"),
    ("InvalidOperation", "ArithmeticError"),
    ("JSONDecodeError", "ValueError"),
    ("KeyError", "LookupError"),
    ("LookupError", "Exception"),
    ("NameError", "Exception"),
    ("NotEnoughInformationError", "Exception"),
    ("NotImplementedError", "RuntimeError"),
    ("OSError", "Exception"),
    ("OverflowError", "ArithmeticError"),
    ("PermissionError", "OSError"),
    ("RecursionError", "RuntimeError"),
    ("RuntimeError", "Exception"),
    ("StopIteration", "Exception"),
    ("TimeoutError", "OSError"),
    ("ToolError", "Exception"),
    ("TypeError", "Exception"),
    ("UnboundLocalError", "NameError"),
    ("ValidationError", "ValueError"),
    ("ValueError", "Exception"),
    ("ZeroDivisionError", "ArithmeticError"),
];

#[derive(Clone)]
pub enum Type {
    Builtin(&'static str),
    Class(Rc<Class>),
    /// Such as `list[int]`.
    Generic(Rc<(&'static str, Vec<Value>)>),
}

impl Type {
    pub fn name(&self) -> &str {
        match self {
            Type::Builtin("record") => "dict",
            Type::Builtin(name) => name,
            Type::Class(class) => &class.name,
            Type::Generic(generic) => generic.0,
        }
    }

    pub fn is_builtin(&self, name: &str) -> bool {
        matches!(self, Type::Builtin(own) if *own == name)
    }

    pub fn is_same(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Builtin(_), Type::Builtin(_)) => self.name() == other.name(),
            (Type::Class(one), Type::Class(other)) => Rc::ptr_eq(one, other),
            (Type::Generic(one), Type::Generic(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }

    pub fn family(&self) -> Family {
        match self {
            Type::Class(class) => class.family,
            Type::Builtin("BaseModel") => Family::Model,
            Type::Builtin("Enum") => Family::Enum { is_value: false },
            Type::Builtin("IntEnum" | "StrEnum") => Family::Enum { is_value: true },
            // A host may raise kinds of its own.
            Type::Builtin(name)
                if name.ends_with("Error") || EXCEPTIONS.iter().any(|known| known.0 == *name) =>
            {
                Family::Exception
            }
            Type::Builtin(_) | Type::Generic(_) => Family::Plain,
        }
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.family(), Family::Enum { .. })
    }

    fn base(&self) -> Option<Type> {
        Some(Type::Builtin(match self {
            Type::Class(class) => return Some(class.base.clone()),
            Type::Builtin("object") | Type::Generic(_) => return None,
            Type::Builtin("bool") => "int",
            Type::Builtin("datetime") => "date",
            Type::Builtin("IntEnum" | "StrEnum") => "Enum",
            Type::Builtin("Counter" | "defaultdict" | "OrderedDict") => "dict",
            Type::Builtin(name) => match EXCEPTIONS.iter().find(|known| known.0 == *name) {
                Some((_, base)) => base,
                None if name.ends_with("Error") => "Exception",
                None => "object",
            },
        }))
    }

    /// Itself, its base, and so on.
    pub fn lineage(&self) -> impl Iterator<Item = Type> + use<> {
        std::iter::successors(Some(self.clone()), Type::base)
    }

    pub fn is_subclass(&self, other: &Type) -> bool {
        self.is_same(other) || self.lineage().any(|ancestor| ancestor.is_same(other))
    }
}

impl Data {
    pub fn class(&self) -> Type {
        Type::Builtin(match self {
            Data::List(object) => return object.class.clone(),
            Data::Dict(object) | Data::Set(object) | Data::Instance(object) => return object.class.clone(),
            Data::Iterator(object) => return object.class.clone(),
            Data::None => "NoneType",
            Data::Bool(_) => "bool",
            Data::Int(_) | Data::Big(_) => "int",
            Data::Float(_) => "float",
            Data::Decimal(_) => "Decimal",
            Data::Text(_) => "str",
            Data::Tuple(_) => "tuple",
            Data::Range(_) => "range",
            Data::Moment(moment) => moment.kind.name(),
            Data::Delta(_) => "timedelta",
            Data::Zone(_) => "timezone",
            Data::Pattern(_) => "Pattern",
            Data::Match(_) => "Match",
            Data::Function(_) | Data::Tool(_) => "function",
            Data::Native(_) => "builtin_function_or_method",
            Data::Bound(_) => "method",
            Data::Type(_) => "type",
            Data::Module(_) => "module",
        })
    }

    /// As CPython's messages spell it.
    pub fn type_name(&self) -> String {
        let module = match self {
            Data::Moment(_) | Data::Delta(_) | Data::Zone(_) => "datetime.",
            Data::Decimal(_) => "decimal.",
            _ => "",
        };
        [module, self.class().name()].concat()
    }
}

impl Machine<'_> {
    pub fn generic(&mut self, name: &'static str, arguments: Vec<Value>) -> Outcome {
        self.charge(OBJECT_STEPS + arguments.len())?;
        Ok(Type::Generic(Rc::new((name, arguments))).into())
    }

    pub fn is_instance(&mut self, value: &Value, classes: &Value) -> Outcome<bool> {
        let class = self.open(value).class();
        self.is_subclass(&class, classes)
    }

    pub fn is_subclass(&mut self, class: &Type, classes: &Value) -> Outcome<bool> {
        self.charge(6)?;
        let options = match self.open(classes) {
            Data::Type(Type::Generic(union)) if union.0 == "Union" => &union.1[..],
            Data::Type(other) => return Ok(class.is_subclass(other)),
            Data::None => return Ok(class.is_builtin("NoneType")),
            Data::Tuple(options) => options,
            _ => return raise!(TypeError, "isinstance() arg 2 must be a type, a tuple of types, or a union"),
        };
        for option in options {
            if self.descend(|vm| vm.is_subclass(class, option))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn exception(&mut self, class: Type, arguments: Vec<Value>) -> Outcome {
        let fields = Table::of_fields([("args".into(), self.tuple(arguments)?)]);
        self.charge(10)?;
        self.instance(class, fields)
    }

    pub fn as_exception(&mut self, error: Value) -> Outcome {
        match self.open(&error) {
            Data::Instance(instance) if instance.class.family() == Family::Exception => Ok(error),
            Data::Type(class) if class.family() == Family::Exception => {
                self.construct(class, Args::default())
            }
            _ => raise!(TypeError, "exceptions must derive from BaseException"),
        }
    }

    pub fn key_error<T>(&mut self, key: Value) -> Outcome<T> {
        let error = self.exception(Type::Builtin("KeyError"), vec![key])?;
        self.throw_value(error)
    }
}

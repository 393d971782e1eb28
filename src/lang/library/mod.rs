//! The builtins, methods and modules, as tables. What a table lists is what exists: the check of a program's
//! method names reads the same tables as the machine.

mod builtins;
mod dates;
mod decimal;
mod dicts;
mod durations;
mod iterables;
mod json;
mod lists;
mod math;
mod models;
mod re;
mod scalars;
mod sets;
mod strings;

pub use self::dates::{Kind, Moment};
pub use self::dicts::{by_count, combine_counters};
pub use self::durations::{delta_repr, delta_text, time_arithmetic, zone_repr, zone_text};
pub use self::models::deep_copy;
pub use self::re::{Match, Pattern};
pub use self::scalars::parse_integer;
use super::machine::{Args, Data, Machine, Outcome, Value};
use super::objects::{EXCEPTIONS, Family, Type};
use super::syntax::effects::Reach;

/// A function and its name. A method takes its receiver as the first argument.
pub type Entry = (&'static str, fn(&mut Machine, &mut Args) -> Outcome);

/// Something that the library gives a name to.
#[derive(Clone, Copy, Debug)]
pub enum Global {
    Function(&'static Entry),
    Type(&'static str),
    Module(&'static Module),
    Int(i64),
    Float(f64),
    Text(&'static str),
    Utc,
}

#[derive(Debug)]
pub struct Module {
    pub name: &'static str,
    functions: &'static [Entry],
    /// The types that can be called, each with its constructor.
    classes: &'static [Entry],
    /// Types that are only named, in annotations or as bases.
    types: &'static [&'static str],
    constants: &'static [(&'static str, Global)],
}

impl Module {
    const EMPTY: Module = Module { name: "", functions: &[], classes: &[], types: &[], constants: &[] };

    pub fn all() -> impl Iterator<Item = &'static Module> {
        OPEN_MODULES.iter().chain(CLOSED_MODULES).copied()
    }

    pub fn named(name: &str) -> Option<&'static Module> {
        Module::all().find(|module| module.name == name)
    }

    pub fn members(&self) -> impl Iterator<Item = (&'static str, Global)> + use<> {
        let functions = self.functions.iter().map(|entry| (entry.0, Global::Function(entry)));
        let types = self.classes.iter().map(|entry| entry.0).chain(self.types.iter().copied());
        functions.chain(types.map(|name| (name, Global::Type(name)))).chain(self.constants.iter().copied())
    }

    pub fn member(&self, name: &str) -> Option<Global> {
        self.members().find(|member| member.0 == name).map(|member| member.1)
    }
}

/// Their members need no import.
static OPEN_MODULES: &[&Module] = &[
    &builtins::BUILTINS,
    &dates::DATETIME,
    &models::PYDANTIC,
    &models::TYPING,
    &models::ENUM,
    &dicts::COLLECTIONS,
    &decimal::DECIMAL,
];

/// Their members have names that a tool might have too. The modules themselves need no import.
static CLOSED_MODULES: &[&Module] = &[
    &math::MATH,
    &re::RE,
    &json::JSON,
    &models::DATACLASSES,
    &models::COPY,
    &iterables::FUNCTOOLS,
    &iterables::ITERTOOLS,
    &strings::STRING,
];

/// Python's builtins that are not here. They reach outside the program, or are of no use to a plan.
const LEFT_OUT: &str = "__import__ aiter anext breakpoint bytearray bytes classmethod compile complex delattr \
    dir eval exec exit globals hash help id input locals memoryview open property quit setattr slice \
    staticmethod super vars";

impl Global {
    /// What a name means if the program does not bind it.
    pub fn named(name: &str) -> Option<Global> {
        let exception = || EXCEPTIONS.iter().find(|known| known.0 == name).map(|known| Global::Type(known.0));
        let module = || Module::named(name).map(Global::Module);
        OPEN_MODULES.iter().find_map(|module| module.member(name)).or_else(exception).or_else(module)
    }
}

impl From<Global> for Value {
    fn from(global: Global) -> Value {
        match global {
            Global::Function(entry) => Data::Native(entry).into(),
            Global::Type(name) => Type::Builtin(name).into(),
            Global::Module(module) => Data::Module(module).into(),
            Global::Int(number) => number.into(),
            Global::Float(number) => number.into(),
            Global::Text(text) => text.into(),
            Global::Utc => Data::Zone(0).into(),
        }
    }
}

pub fn is_left_out(name: &str) -> bool {
    LEFT_OUT.split(' ').any(|left_out| left_out == name)
}

pub fn constructor(class: &str) -> Option<&'static Entry> {
    OPEN_MODULES.iter().find_map(|module| find(module.classes, class))
}

/// The methods of each type's values. A type may have several rows, and the earlier one wins.
static METHODS: &[(&[&str], &[Entry])] = &[
    (&["str"], strings::METHODS),
    (&["deque"], lists::DEQUE_METHODS),
    (&["list", "deque"], lists::METHODS),
    (&["list", "deque", "tuple", "range"], lists::SEARCHES),
    (&["Counter"], dicts::COUNTER_METHODS),
    (&["dict", "record", "defaultdict", "Counter", "OrderedDict"], dicts::METHODS),
    (&["set"], sets::CHANGES),
    (&["set", "frozenset"], sets::METHODS),
    (&["int", "bool", "float"], scalars::METHODS),
    (&["Decimal"], decimal::METHODS),
    (&["datetime", "date", "time"], dates::METHODS),
    (&["timedelta"], durations::METHODS),
    (&["Pattern"], re::PATTERN_METHODS),
    (&["Match"], re::MATCH_METHODS),
    (&["BaseModel", "record"], models::METHODS),
];

/// Functions that are read from a type, and take it as their first argument.
static CLASS_METHODS: &[(&[&str], &[Entry])] = &[
    (&["dict"], dicts::CLASS_METHODS),
    (&["str"], strings::CLASS_METHODS),
    (&["datetime", "date", "time"], dates::CLASS_METHODS),
    (&["BaseModel"], models::CLASS_METHODS),
    (&["object"], models::BASE_METHODS),
];

fn find(entries: &'static [Entry], name: &str) -> Option<&'static Entry> {
    entries.iter().find(|entry| entry.0 == name)
}

fn find_in(rows: &[(&[&str], &'static [Entry])], class: &str, name: &str) -> Option<&'static Entry> {
    rows.iter().filter(|(classes, _)| classes.contains(&class)).find_map(|(_, entries)| find(entries, name))
}

pub fn method(receiver: &Data, name: &str) -> Option<&'static Entry> {
    match receiver.class() {
        Type::Builtin(class) => find_in(METHODS, class, name),
        class => find_in(METHODS, "BaseModel", name).filter(|_| class.family() == Family::Model),
    }
}

pub fn method_names() -> impl Iterator<Item = &'static str> {
    let methods = METHODS.iter().chain(CLASS_METHODS).flat_map(|(_, entries)| *entries);
    // As in `datetime.timedelta(...)` without an import, where `datetime` is the class.
    methods.chain(dates::DATETIME.classes).map(|entry| entry.0)
}

/// What a type has, apart from the attributes that a program gave it.
pub fn of_type(vm: &mut Machine, class: &Type, name: &str) -> Outcome<Option<Value>> {
    vm.charge(10)?;
    for ancestor in class.lineage() {
        let Type::Builtin(ancestor) = ancestor else { continue };
        if let Some(function) = find_in(CLASS_METHODS, ancestor, name) {
            return vm.bound(Data::Native(function).into(), class.clone().into()).map(Some);
        }
        // A changing method is only reached through its object, where its site is known.
        if let Some(method) = find_in(METHODS, ancestor, name).filter(|_| reach_of(name).is_none()) {
            return Ok(Some(Data::Native(method).into()));
        }
    }
    Ok(dates::of_type(class.name(), name))
}

/// An attribute that is not a method.
pub fn property(data: &Data, name: &str) -> Option<Value> {
    match data {
        Data::Moment(moment) => moment.property(name),
        Data::Delta(micros) => durations::property(*micros, name),
        _ => None,
    }
}

/// What a method of this name may change, if anything.
pub fn reach_of(method: &str) -> Option<Reach> {
    match method {
        "append" | "extend" | "insert" | "sort" | "reverse" | "appendleft" | "popleft" => Some(Reach::Lists),
        "add" | "discard" | "update" | "setdefault" | "popitem" | "subtract" => Some(Reach::Tables),
        "intersection_update" | "difference_update" | "symmetric_difference_update" => Some(Reach::Tables),
        "pop" | "remove" | "clear" => Some(Reach::Both),
        _ => None,
    }
}

/// The receiver of a method, if it is of the given variant of `Data`. Through the type, as in `dict.get(1, 2)`,
/// it can be anything.
macro_rules! receiver {
    ($vm:ident, $args:ident, $variant:ident) => {
        match $vm.unwrap($args.required("self")?) {
            $crate::lang::machine::Data::$variant(inner) => inner,
            other => return $crate::lang::library::misapplied($args, &other),
        }
    };
}
use receiver;

fn misapplied<T>(args: &Args, receiver: &Data) -> Outcome<T> {
    super::machine::raise!(
        TypeError,
        "'{}' doesn't apply to a '{}' object",
        args.function,
        receiver.type_name()
    )
}

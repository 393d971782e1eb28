//! `pydantic`, `typing`, `enum`, `dataclasses` and `copy`.

use super::{Entry, Global, Module, json, receiver};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value};
use crate::lang::objects::{Family, Table, Type};

pub static PYDANTIC: Module = Module {
    name: "pydantic",
    functions: &[("Field", field)],
    types: &["BaseModel", "EmailStr", "HttpUrl", "AnyUrl", "NaiveDatetime", "ValidationError"],
    ..Module::EMPTY
};

pub static TYPING: Module = Module {
    name: "typing",
    types: &["Any", "Optional", "Union", "Literal", "Annotated", "Callable", "TypedDict"],
    constants: &[
        ("List", Global::Type("list")),
        ("Sequence", Global::Type("list")),
        ("Iterable", Global::Type("list")),
        ("Iterator", Global::Type("list")),
        ("Dict", Global::Type("dict")),
        ("Mapping", Global::Type("dict")),
        ("Set", Global::Type("set")),
        ("Tuple", Global::Type("tuple")),
    ],
    ..Module::EMPTY
};

pub static ENUM: Module = Module {
    name: "enum",
    functions: &[("auto", |_, _| Ok(Type::Builtin("auto").into()))],
    types: &["Enum", "IntEnum", "StrEnum"],
    ..Module::EMPTY
};

pub static DATACLASSES: Module = Module {
    name: "dataclasses",
    functions: &[("field", field), ("asdict", dump)],
    // The decorator is recognised by its name.
    types: &["dataclass"],
    ..Module::EMPTY
};

pub static COPY: Module = Module {
    name: "copy",
    functions: &[
        ("copy", |vm, args| rebuilt(vm, &args.required("x")?, false, |_, part| Ok(part.clone()))),
        ("deepcopy", |vm, args| deep_copy(vm, &args.required("x")?)),
    ],
    ..Module::EMPTY
};

pub static METHODS: &[Entry] = &[
    ("model_dump", dump),
    ("dict", dump),
    ("model_dump_json", |vm, args| {
        let json = vm.export(&args.required("self")?)?;
        Ok(if vm.given(args, "indent").is_some() { format!("{json:#}") } else { json.to_string() }.into())
    }),
    ("model_copy", |vm, args| {
        let copy = deep_copy(vm, &args.required("self")?)?;
        if let (Some(update), Data::Instance(map) | Data::Dict(map)) =
            (vm.given(args, "update"), vm.open(&copy))
        {
            let update = vm.mapping(&update)?;
            vm.write(map).extend(update);
        }
        Ok(copy)
    }),
];

pub static CLASS_METHODS: &[Entry] = &[
    ("model_validate", |vm, args| {
        let form = vm.form(&args.required("cls")?)?;
        vm.validate(&form, args.required("obj")?)
    }),
    ("model_validate_json", |vm, args| {
        let (form, value) = (vm.form(&args.required("cls")?)?, json::loads(vm, args)?);
        vm.validate(&form, value)
    }),
];

/// What `super().__init__(...)` finds when the base is built in.
pub static BASE_METHODS: &[Entry] = &[("__init__", |vm, args| {
    let (class, instance) = (receiver!(vm, args, Type), receiver!(vm, args, Instance));
    if class.family() == Family::Exception {
        let arguments = vm.tuple(args.rest())?;
        vm.write(&instance).set_field("args", arguments);
    }
    Ok(Value::NONE)
})];

fn field(vm: &mut Machine, args: &mut Args) -> Outcome {
    let default = args
        .optional("default")
        .filter(|default| !matches!(vm.open(default), Data::Type(Type::Builtin("Ellipsis"))));
    let settings = args.keywords().chain(default.map(|default| ("default".into(), default)));
    vm.instance(Type::Builtin("FieldInfo"), Table::of_fields(settings))
}

fn dump(vm: &mut Machine, args: &mut Args) -> Outcome {
    as_dicts(vm, &args.required("self")?)
}

/// Each part is copied in an operation of its own, and so keeps its label to itself.
pub fn deep_copy(vm: &mut Machine, value: &Value) -> Outcome {
    vm.descend(|vm| vm.operate(|vm| rebuilt(vm, value, false, deep_copy)))
}

/// A deep copy in which instances are dicts.
fn as_dicts(vm: &mut Machine, value: &Value) -> Outcome {
    vm.descend(|vm| vm.operate(|vm| rebuilt(vm, value, true, as_dicts)))
}

/// A new container, with `part` of each thing that the old one holds.
fn rebuilt(
    vm: &mut Machine,
    value: &Value,
    as_dict: bool,
    part: fn(&mut Machine, &Value) -> Outcome,
) -> Outcome {
    let data = vm.open(value);
    if let Some(items) = vm.sequence(data)? {
        let items = items.iter().map(|item| part(vm, item)).collect::<Outcome<_>>()?;
        return vm.sequence_like(data, items);
    }
    let (Data::Dict(map) | Data::Set(map) | Data::Instance(map)) = data else { return Ok(value.clone()) };
    if map.class.is_enum() {
        return Ok(value.clone());
    }
    let mut table = vm.copy_table(map)?;
    for (_, value) in table.entries.values_mut() {
        *value = part(vm, value)?;
    }
    match data {
        Data::Instance(_) if as_dict => vm.dict("dict", table),
        Data::Instance(_) => vm.instance(map.class.clone(), table),
        Data::Set(_) => Ok(Data::Set(vm.map(map.class.clone(), table)?).into()),
        _ => Ok(Data::Dict(vm.map(map.class.clone(), table)?).into()),
    }
}

//! The names that every program has.

use super::{Global, Module, dicts, iterables, scalars, sets};
use crate::lang::EXTRACT;
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, query_ai_assistant, raise};
use crate::lang::objects::{Range, Table, Type};
use crate::lang::syntax::tree::{CmpOp, Operator};

pub static BUILTINS: Module = Module {
    name: "builtins",
    functions: &[
        ("print", print),
        ("len", |vm, args| vm.length(&args.required("obj")?).map(Value::from)),
        (EXTRACT, query_ai_assistant),
        ("abs", scalars::abs),
        ("all", |vm, args| iterables::finds(vm, args, false).map(|found| (!found).into())),
        ("any", |vm, args| iterables::finds(vm, args, true).map(Value::from)),
        ("ascii", |vm, args| formatted(vm, args, Some('a'), "")),
        ("bin", |vm, args| formatted(vm, args, None, "#b")),
        ("callable", callable),
        ("chr", scalars::chr),
        ("divmod", divmod),
        ("enumerate", iterables::enumerate),
        ("filter", iterables::filter),
        ("format", format),
        ("getattr", getattr),
        ("hasattr", hasattr),
        ("hex", |vm, args| formatted(vm, args, None, "#x")),
        ("isinstance", |vm, args| {
            vm.is_instance(&args.required("obj")?, &args.required("class")?).map(Value::from)
        }),
        ("issubclass", issubclass),
        ("iter", iterables::iter),
        ("map", iterables::map),
        ("max", |vm, args| iterables::extreme(vm, args, CmpOp::Gt)),
        ("min", |vm, args| iterables::extreme(vm, args, CmpOp::Lt)),
        ("next", iterables::next),
        ("oct", |vm, args| formatted(vm, args, None, "#o")),
        ("ord", scalars::ord),
        ("pow", scalars::pow),
        ("repr", |vm, args| formatted(vm, args, Some('r'), "")),
        ("reversed", iterables::reversed),
        ("round", scalars::round),
        ("sorted", iterables::sorted),
        ("sum", |vm, args| iterables::fold(vm, args, Operator::Add, 0)),
        ("zip", iterables::zip),
    ],
    classes: &[
        ("list", |vm, args| iterables::all_items(vm, args).and_then(|items| vm.list(items))),
        ("str", |vm, args| {
            Ok(args.optional("object").map_or(Ok(String::new()), |value| vm.str(&value))?.into())
        }),
        ("int", scalars::int),
        ("float", scalars::float),
        ("bool", |vm, args| Ok(args.optional("x").is_some_and(|value| vm.truth(&value)).into())),
        ("dict", |vm, args| dicts::entries(vm, args).and_then(|table| vm.dict("dict", table))),
        ("tuple", |vm, args| iterables::all_items(vm, args).and_then(|items| vm.tuple(items))),
        ("set", sets::construct),
        ("frozenset", sets::construct),
        ("range", range),
        ("type", |vm, args| Ok(vm.open(&args.required("object")?).class().into())),
        ("object", |vm, _| vm.instance(Type::Builtin("object"), Table::default())),
    ],
    types: &["Ellipsis"],
    constants: &[("__name__", Global::Text("__main__")), ("IOError", Global::Type("OSError"))],
};

impl Machine<'_> {
    pub fn length(&mut self, value: &Value) -> Outcome<usize> {
        match self.open(value) {
            Data::Text(text) => self.letter_count(text),
            Data::Tuple(items) => Ok(items.len()),
            Data::Range(range) => Ok(range.len()),
            Data::List(list) => Ok(self.read(list).len()),
            Data::Dict(map) | Data::Set(map) => Ok(self.read(map).len()),
            Data::Type(class) if class.is_enum() => Ok(self.collect(value.clone())?.len()),
            other => raise!(TypeError, "object of type '{}' has no len()", other.type_name()),
        }
    }
}

fn print(vm: &mut Machine, args: &mut Args) -> Outcome {
    let values = args.rest();
    let (separator, end) = (vm.given_text(args, "sep")?, vm.given_text(args, "end")?);
    args.keyword("flush");
    args.finish()?;
    let mut line = String::new();
    for (position, value) in values.iter().enumerate() {
        vm.append(&mut line, if position > 0 { separator.as_deref().unwrap_or(" ") } else { "" })?;
        let text = vm.str(value)?;
        vm.append(&mut line, &text)?;
    }
    vm.print(line + end.as_deref().unwrap_or("\n")).map(|()| Value::NONE)
}

fn formatted(vm: &mut Machine, args: &mut Args, conversion: Option<char>, spec: &str) -> Outcome {
    vm.format_field(&args.required("value")?, conversion, spec).map(Value::from)
}

fn format(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (value, spec) = (args.required("value")?, vm.given_text(args, "format_spec")?);
    vm.format_field(&value, None, spec.as_deref().unwrap_or_default()).map(Value::from)
}

fn callable(vm: &mut Machine, args: &mut Args) -> Outcome {
    let data = vm.unwrap(args.required("obj")?);
    Ok(matches!(data, Data::Function(_) | Data::Native(_) | Data::Bound(_) | Data::Tool(_) | Data::Type(_))
        .into())
}

fn divmod(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (left, right) = (args.required("x")?, args.required("y")?);
    let pair = vec![vm.binary(Operator::FloorDiv, &left, &right)?, vm.binary(Operator::Mod, &left, &right)?];
    vm.tuple(pair)
}

fn hasattr(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (object, name) = (args.required("object")?, vm.text_argument(args, "name")?);
    Ok(vm.find_attribute(&object, &name)?.is_some().into())
}

fn getattr(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (object, name) = (args.required("object")?, vm.text_argument(args, "name")?);
    if super::reach_of(&name).is_some() && super::method(vm.open(&object), &name).is_some() {
        return raise!(TypeError, "getattr() cannot give a method that changes its object; write .{name}");
    }
    match args.optional("default") {
        Some(default) => Ok(vm.find_attribute(&object, &name)?.unwrap_or(default)),
        None => vm.attribute(&object, &name),
    }
}

fn issubclass(vm: &mut Machine, args: &mut Args) -> Outcome {
    let Data::Type(class) = vm.unwrap(args.required("class")?) else {
        return raise!(TypeError, "issubclass() arg 1 must be a class");
    };
    vm.is_subclass(&class, &args.required("classinfo")?).map(Value::from)
}

fn range(vm: &mut Machine, args: &mut Args) -> Outcome {
    let range = match args.rest().iter().map(|bound| vm.int(bound)).collect::<Outcome<Vec<_>>>()?[..] {
        [stop] => Range { start: 0, stop, step: 1 },
        [start, stop] => Range { start, stop, step: 1 },
        [_, _, 0] => return raise!(ValueError, "range() arg 3 must not be zero"),
        [start, stop, step] => Range { start, stop, step },
        _ => return raise!(TypeError, "range expected 1 to 3 arguments"),
    };
    Ok(Data::Range(range).into())
}

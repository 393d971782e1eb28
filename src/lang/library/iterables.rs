//! The builtins that make or consume iterables, and a little of `functools` and `itertools`.

use super::{Entry, Module};
use crate::lang::machine::{Args, Cursor, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::Range;
use crate::lang::syntax::tree::{CmpOp, Operator};

pub static FUNCTOOLS: Module =
    Module { name: "functools", functions: &[("reduce", reduce)], ..Module::EMPTY };
pub static ITERTOOLS: Module =
    Module { name: "itertools", functions: &[("chain", chain), ("islice", islice)], ..Module::EMPTY };

fn iterable(vm: &mut Machine, args: &mut Args) -> Outcome<Cursor> {
    vm.cursor(args.required("iterable")?)
}

fn iterables(vm: &mut Machine, args: &mut Args) -> Outcome<Vec<Cursor>> {
    args.rest().into_iter().map(|iterable| vm.cursor(iterable)).collect()
}

/// The items of the next argument, if there is one.
pub fn all_items(vm: &mut Machine, args: &mut Args) -> Outcome<Vec<Value>> {
    args.positional.pop_front().map_or(Ok(Vec::new()), |iterable| vm.collect(iterable))
}

pub fn iter(vm: &mut Machine, args: &mut Args) -> Outcome {
    let value = args.required("iterable")?;
    if let Data::Iterator(_) = vm.open(&value) {
        return Ok(value);
    }
    let cursor = vm.cursor(value)?;
    vm.iterator("iterator", cursor)
}

pub fn next(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (iterator, default) = (args.required("iterator")?, args.optional("default"));
    let data = vm.open(&iterator);
    if !matches!(data, Data::Iterator(_)) {
        return raise!(TypeError, "'{}' object is not an iterator", data.type_name());
    }
    let mut cursor = vm.cursor(iterator)?;
    vm.next(&mut cursor)?.or(default).map_or_else(|| raise!(StopIteration, ""), Ok)
}

pub fn enumerate(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (items, start) = (iterable(vm, args)?, vm.given_int(args, "start")?.unwrap_or(0));
    let parts = vec![Cursor::Range(Range { start, stop: i64::MAX, step: 1 }), items];
    vm.iterator("enumerate", Cursor::Zip { function: None, parts, strict: false })
}

pub fn zip(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (parts, strict) = (iterables(vm, args)?, vm.flag(args, "strict"));
    vm.iterator("zip", Cursor::Zip { function: None, parts, strict })
}

pub fn map(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (function, parts) = (Some(args.required("function")?), iterables(vm, args)?);
    vm.iterator("map", Cursor::Zip { function, parts, strict: false })
}

pub fn filter(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (test, items) = (args.required("function")?, iterable(vm, args)?);
    vm.iterator("filter", Cursor::Filter(test, Box::new(items)))
}

fn chain(vm: &mut Machine, args: &mut Args) -> Outcome {
    let parts = iterables(vm, args)?;
    vm.iterator("chain", Cursor::Chain(parts.into()))
}

/// Only `islice(iterable, stop)`.
fn islice(vm: &mut Machine, args: &mut Args) -> Outcome {
    static SECOND: Entry = ("islice", |_, args| args.required("count").and(args.required("item")));
    let (items, stop) = (iterable(vm, args)?, vm.int_argument(args, "stop")?);
    let parts = vec![Cursor::Range(Range { start: 0, stop, step: 1 }), items];
    vm.iterator("islice", Cursor::Zip { function: Some(Data::Native(&SECOND).into()), parts, strict: false })
}

pub fn reversed(vm: &mut Machine, args: &mut Args) -> Outcome {
    let sequence = args.required("sequence")?;
    if let data @ (Data::Set(_) | Data::Iterator(_) | Data::Int(_) | Data::Float(_) | Data::None) =
        vm.open(&sequence)
    {
        return raise!(TypeError, "'{}' object is not reversible", data.type_name());
    }
    let mut items = vm.collect(sequence)?;
    items.reverse();
    vm.iterator("reversed", Cursor::Items(items.into_iter()))
}

/// Whether some item's truth is `wanted`.
pub fn finds(vm: &mut Machine, args: &mut Args, wanted: bool) -> Outcome<bool> {
    let mut items = iterable(vm, args)?;
    while let Some(item) = vm.next(&mut items)? {
        if vm.truth(&item) == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn fold(vm: &mut Machine, args: &mut Args, operator: Operator, start: i64) -> Outcome {
    let (mut items, mut total) = (iterable(vm, args)?, args.optional("start").unwrap_or(start.into()));
    while let Some(item) = vm.next(&mut items)? {
        total = vm.binary(operator, &total, &item)?;
    }
    Ok(total)
}

fn reduce(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (function, mut items, mut total) =
        (args.required("function")?, iterable(vm, args)?, args.optional("initial"));
    while let Some(item) = vm.next(&mut items)? {
        total = Some(match total {
            Some(total) => vm.call(&function, Args::new([total, item]))?,
            None => item,
        });
    }
    total.map_or_else(|| raise!(TypeError, "reduce() of empty iterable with no initial value"), Ok)
}

/// The first item whose key no other's `beats`.
pub fn extreme(vm: &mut Machine, args: &mut Args, beats: CmpOp) -> Outcome {
    let (key, default) = (Value::from(args.keyword("key")), args.keyword("default"));
    let mut items =
        if args.positional.len() > 1 { Cursor::Items(args.rest().into_iter()) } else { iterable(vm, args)? };
    let mut best: Option<(Value, Value)> = None;
    while let Some(item) = vm.next(&mut items)? {
        let measure = vm.apply(&key, &item)?;
        if best.as_ref().map_or(Ok(true), |(record, _)| vm.compare(beats, &measure, record))? {
            best = Some((measure, item));
        }
    }
    let found = best.map(|(_, item)| item).or(default);
    found.map_or_else(|| raise!(ValueError, "{}() arg is an empty sequence", args.function), Ok)
}

pub fn sorted(vm: &mut Machine, args: &mut Args) -> Outcome {
    let items = vm.collect(args.required("iterable")?)?;
    let items = in_order(vm, items, args)?;
    vm.list(items)
}

/// Sorts by the `key` and `reverse` arguments.
pub fn in_order(vm: &mut Machine, items: Vec<Value>, args: &mut Args) -> Outcome<Vec<Value>> {
    let (key, descending) = (Value::from(args.keyword("key")), vm.flag(args, "reverse"));
    let keyed = items.into_iter().map(|item| Ok((vm.apply(&key, &item)?, item))).collect::<Outcome<_>>()?;
    Ok(sort_keyed(vm, keyed, descending)?.into_iter().map(|(_, item)| item).collect())
}

/// Stable in either direction.
pub fn sort_keyed(
    vm: &mut Machine,
    mut keyed: Vec<(Value, Value)>,
    descending: bool,
) -> Outcome<Vec<(Value, Value)>> {
    if !descending {
        return vm.sort(keyed);
    }
    keyed.reverse();
    Ok(vm.sort(keyed)?.into_iter().rev().collect())
}

//! The methods of lists, tuples and deques.

use super::{Entry, iterables, receiver};
use crate::lang::machine::{Args, List, Machine, Outcome, Value, raise};
use crate::lang::objects::clamp_index;

pub static METHODS: &[Entry] = &[
    ("append", |vm, args| {
        let list = receiver!(vm, args, List);
        insert(vm, &list, i64::MAX, args.required("object")?)
    }),
    ("extend", |vm, args| {
        let (list, more) = (receiver!(vm, args, List), vm.collect(args.required("iterable")?)?);
        vm.write(&list).extend(more);
        Ok(Value::NONE)
    }),
    ("insert", |vm, args| {
        let (list, index) = (receiver!(vm, args, List), vm.int_argument(args, "index")?);
        insert(vm, &list, index, args.required("object")?)
    }),
    ("pop", |vm, args| {
        let list = receiver!(vm, args, List);
        pop(vm, &list, &args.optional("index").unwrap_or((-1_i64).into()))
    }),
    ("remove", |vm, args| {
        let (list, wanted) = (receiver!(vm, args, List), args.required("value")?);
        let items = vm.read(&list).clone();
        vm.charge(items.len() / 4)?;
        match position(vm, &items, &wanted)? {
            Some(position) => vm.remove_item(&list, position).map(|_| Value::NONE),
            None => raise!(ValueError, "list.remove(x): x not in list"),
        }
    }),
    ("sort", |vm, args| {
        let list = receiver!(vm, args, List);
        let items = vm.read(&list).clone();
        let items = iterables::in_order(vm, items, args)?;
        *vm.write(&list) = items;
        Ok(Value::NONE)
    }),
    ("reverse", |vm, args| {
        let list = receiver!(vm, args, List);
        let mut items = vm.write(&list);
        vm.charge(items.len() / 4)?;
        items.reverse();
        Ok(Value::NONE)
    }),
    ("clear", |vm, args| {
        let list = receiver!(vm, args, List);
        vm.write(&list).clear();
        Ok(Value::NONE)
    }),
    ("copy", |vm, args| {
        let list = args.required("self")?;
        let class = if vm.open(&list).class().is_builtin("deque") { "deque" } else { "list" };
        let items = vm.collect(list)?;
        vm.list_of_class(class, items)
    }),
];

pub static DEQUE_METHODS: &[Entry] = &[
    ("appendleft", |vm, args| {
        let deque = receiver!(vm, args, List);
        insert(vm, &deque, 0, args.required("object")?)
    }),
    ("popleft", |vm, args| {
        let deque = receiver!(vm, args, List);
        pop(vm, &deque, &0_i64.into())
    }),
];

pub static SEARCHES: &[Entry] = &[("index", index), ("count", count)];

fn insert(vm: &mut Machine, list: &List, index: i64, item: Value) -> Outcome {
    let mut items = vm.write(list);
    let position = clamp_index(index, items.len());
    vm.charge_move(items.len() - position)?;
    items.insert(position, item);
    Ok(Value::NONE)
}

fn pop(vm: &mut Machine, list: &List, index: &Value) -> Outcome {
    let length = vm.read(list).len();
    match vm.position(index, length)? {
        Some(position) => vm.remove_item(list, position),
        None if length > 0 => raise!(IndexError, "pop index out of range"),
        None if list.class.is_builtin("deque") => raise!(IndexError, "pop from an empty deque"),
        None => raise!(IndexError, "pop from empty list"),
    }
}

fn position(vm: &mut Machine, items: &[Value], wanted: &Value) -> Outcome<Option<usize>> {
    for (position, item) in items.iter().enumerate() {
        if vm.descend(|vm| vm.equal(item, wanted))? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn index(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (sequence, wanted) = (args.required("self")?, args.required("value")?);
    let (class, items) = (vm.open(&sequence).class(), vm.collect(sequence)?);
    let start = clamp_index(vm.given_int(args, "start")?.unwrap_or(0), items.len());
    let stop = clamp_index(vm.given_int(args, "stop")?.unwrap_or(i64::MAX), items.len());
    match position(vm, &items[start..stop.max(start)], &wanted)? {
        Some(position) => Ok((start + position).into()),
        None if class.is_builtin("tuple") => raise!(ValueError, "tuple.index(x): x not in tuple"),
        None => raise!(ValueError, "{} is not in {}", vm.repr(&wanted)?, class.name()),
    }
}

fn count(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (items, wanted) = (vm.collect(args.required("self")?)?, args.required("value")?);
    items.iter().map(|item| vm.equal(item, &wanted).map(usize::from)).sum::<Outcome<usize>>().map(Value::from)
}

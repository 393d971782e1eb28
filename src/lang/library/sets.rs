//! The methods of sets.

use super::{Entry, receiver};
use crate::lang::machine::{Args, Data, Machine, Map, Outcome, Value, raise};
use crate::lang::objects::Table;
use crate::lang::syntax::tree::Operator;

pub static METHODS: &[Entry] = &[
    ("union", |vm, args| derive(vm, args, Operator::BitOr)),
    ("copy", |vm, args| derive(vm, args, Operator::BitOr)),
    ("intersection", |vm, args| derive(vm, args, Operator::BitAnd)),
    ("difference", |vm, args| derive(vm, args, Operator::Sub)),
    ("symmetric_difference", |vm, args| derive(vm, args, Operator::BitXor)),
    ("issubset", |vm, args| relate(vm, args, |ours, theirs| ours.is_subset(&theirs))),
    ("issuperset", |vm, args| relate(vm, args, |ours, theirs| theirs.is_subset(&ours))),
    ("isdisjoint", |vm, args| {
        relate(vm, args, |ours, theirs| ours.combined(Operator::BitAnd, theirs).len() == 0)
    }),
];

pub static CHANGES: &[Entry] = &[
    ("add", |vm, args| {
        let (set, item) = (receiver!(vm, args, Set), args.required("element")?);
        let key = vm.key(&item)?;
        vm.write(&set).insert(key, item, Value::NONE);
        Ok(Value::NONE)
    }),
    ("discard", |vm, args| {
        let set = receiver!(vm, args, Set);
        vm.remove_entry(&set, &args.required("element")?).map(|_| Value::NONE)
    }),
    ("remove", |vm, args| {
        let (set, item) = (receiver!(vm, args, Set), args.required("element")?);
        vm.remove_entry(&set, &item)?.map_or_else(|| vm.key_error(item), Ok)
    }),
    ("pop", |vm, args| {
        let set = receiver!(vm, args, Set);
        let first = vm.collect(Data::Set(set.clone()).into())?.into_iter().next();
        let Some(first) = first else { return raise!(KeyError, "pop from an empty set") };
        vm.remove_entry(&set, &first).map(|_| first)
    }),
    ("clear", |vm, args| {
        let set = receiver!(vm, args, Set);
        *vm.write(&set) = Table::default();
        Ok(Value::NONE)
    }),
    ("update", |vm, args| {
        let set = receiver!(vm, args, Set);
        for other in args.rest() {
            let more = vm.members_of(other)?;
            vm.write(&set).extend(more);
        }
        Ok(Value::NONE)
    }),
    ("intersection_update", |vm, args| change(vm, args, Operator::BitAnd)),
    ("difference_update", |vm, args| change(vm, args, Operator::Sub)),
    ("symmetric_difference_update", |vm, args| change(vm, args, Operator::BitXor)),
];

/// `set(...)` or `frozenset(...)`.
pub fn construct(vm: &mut Machine, args: &mut Args) -> Outcome {
    let table = args.optional("iterable").map_or(Ok(Table::default()), |items| vm.members_of(items))?;
    vm.set(args.function, table)
}

/// The receiver, and its members combined with each argument in turn.
fn combined(vm: &mut Machine, args: &mut Args, operator: Operator) -> Outcome<(Map, Table)> {
    let set = receiver!(vm, args, Set);
    let mut table = vm.copy_table(&set)?;
    for other in args.rest() {
        vm.charge(3 * table.len())?;
        table = table.combined(operator, vm.members_of(other)?);
    }
    Ok((set, table))
}

fn derive(vm: &mut Machine, args: &mut Args, operator: Operator) -> Outcome {
    let (set, table) = combined(vm, args, operator)?;
    Ok(Data::Set(vm.map(set.class.clone(), table)?).into())
}

fn change(vm: &mut Machine, args: &mut Args, operator: Operator) -> Outcome {
    let (set, table) = combined(vm, args, operator)?;
    *vm.write(&set) = table;
    Ok(Value::NONE)
}

fn relate(vm: &mut Machine, args: &mut Args, test: fn(Table, Table) -> bool) -> Outcome {
    Ok(test(vm.members_of(args.required("self")?)?, vm.members_of(args.required("other")?)?).into())
}

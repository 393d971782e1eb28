//! The methods of dicts, and the `collections` module.

use super::{Entry, Module, iterables, receiver};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::Table;
use crate::lang::syntax::tree::{CmpOp, Operator};

pub static COLLECTIONS: Module = Module {
    name: "collections",
    classes: &[
        ("OrderedDict", |vm, args| entries(vm, args).and_then(|table| vm.dict("OrderedDict", table))),
        ("deque", |vm, args| {
            iterables::all_items(vm, args).and_then(|items| vm.list_of_class("deque", items))
        }),
        ("defaultdict", |vm, args| {
            let factory = args.positional.pop_front().filter(|factory| !vm.is_none(factory));
            let table = Table { factory, ..entries(vm, args)? };
            vm.dict("defaultdict", table)
        }),
        ("Counter", |vm, args| {
            let table = tally(vm, Table::default(), args, Operator::Add)?;
            vm.dict("Counter", table)
        }),
    ],
    ..Module::EMPTY
};

pub static METHODS: &[Entry] = &[
    ("get", |vm, args| {
        let (map, key) = (receiver!(vm, args, Dict), vm.key(&args.required("key")?)?);
        Ok(vm.read(&map).get(&key).or(args.optional("default")).into())
    }),
    ("items", |vm, args| view(vm, args, "dict_items", |vm, (key, value)| vm.tuple(vec![key, value]))),
    ("keys", |vm, args| view(vm, args, "dict_keys", |_, (key, _)| Ok(key))),
    ("values", |vm, args| view(vm, args, "dict_values", |_, (_, value)| Ok(value))),
    ("setdefault", |vm, args| {
        let (map, spelled) = (receiver!(vm, args, Dict), args.required("key")?);
        let (key, default) = (vm.key(&spelled)?, args.optional("default").into());
        Ok(vm.write(&map).entries.entry(key).or_insert((spelled, default)).1.clone())
    }),
    ("update", |vm, args| {
        let (map, more) = (receiver!(vm, args, Dict), entries(vm, args)?);
        vm.write(&map).extend(more);
        Ok(Value::NONE)
    }),
    ("pop", |vm, args| {
        let (map, key, default) =
            (receiver!(vm, args, Dict), args.required("key")?, args.optional("default"));
        vm.remove_entry(&map, &key)?.or(default).map_or_else(|| vm.key_error(key), Ok)
    }),
    ("popitem", |vm, args| {
        let map = receiver!(vm, args, Dict);
        let last = vm.write(&map).entries.pop();
        let Some((_, (key, value))) = last else { return raise!(KeyError, "popitem(): dictionary is empty") };
        vm.tuple(vec![key, value])
    }),
    ("clear", |vm, args| {
        let map = receiver!(vm, args, Dict);
        vm.write(&map).entries = Default::default();
        Ok(Value::NONE)
    }),
    ("copy", |vm, args| {
        let map = receiver!(vm, args, Dict);
        let table = vm.copy_table(&map)?;
        Ok(Data::Dict(vm.map(map.class.clone(), table)?).into())
    }),
];

pub static CLASS_METHODS: &[Entry] = &[("fromkeys", |vm, args| {
    let class = receiver!(vm, args, Type);
    let (mut table, value) =
        (vm.members_of(args.required("iterable")?)?, Value::from(args.optional("value")));
    table.entries.values_mut().for_each(|entry| entry.1 = value.clone());
    Ok(Data::Dict(vm.map(class, table)?).into())
})];

pub static COUNTER_METHODS: &[Entry] = &[
    ("update", |vm, args| recount(vm, args, Operator::Add)),
    ("subtract", |vm, args| recount(vm, args, Operator::Sub)),
    ("total", |vm, args| {
        let mut counts = vm.mapping(&args.required("self")?)?.into_pairs();
        counts.try_fold(0_i64.into(), |total, (_, count)| vm.binary(Operator::Add, &total, &count))
    }),
    ("most_common", |vm, args| {
        let pairs = vm.mapping(&args.required("self")?)?.into_pairs().collect();
        let most = vm.given_int(args, "n")?.map_or(usize::MAX, |most| most.max(0) as usize);
        let pairs =
            by_count(vm, pairs)?.into_iter().take(most).map(|(key, count)| vm.tuple(vec![key, count]));
        let pairs = pairs.collect::<Outcome<_>>()?;
        vm.list(pairs)
    }),
];

/// A view is a copy: it does not follow later changes.
fn view(
    vm: &mut Machine,
    args: &mut Args,
    class: &'static str,
    part: fn(&mut Machine, (Value, Value)) -> Outcome,
) -> Outcome {
    let parts = vm
        .mapping(&args.required("self")?)?
        .into_pairs()
        .map(|pair| part(vm, pair))
        .collect::<Outcome<_>>()?;
    vm.list_of_class(class, parts)
}

/// What `dict(...)` makes of these arguments.
pub fn entries(vm: &mut Machine, args: &mut Args) -> Outcome<Table> {
    let mut table = Table::default();
    if let Some(source) = args.positional.pop_front() {
        if let Data::Dict(map) | Data::Instance(map) = vm.open(&source) {
            table.entries = vm.copy_table(map)?.entries;
        } else {
            for (position, pair) in vm.collect(source)?.into_iter().enumerate() {
                let [key, value] = <[Value; 2]>::try_from(vm.collect(pair)?).or_else(|pair| {
                    let length = pair.len();
                    raise!(
                        ValueError,
                        "dictionary update sequence element #{position} has length {length}; 2 is required"
                    )
                })?;
                table.insert(vm.key(&key)?, key, value);
            }
        }
    }
    table.extend(Table::of_fields(args.keywords()));
    Ok(table)
}

/// Adds or subtracts the counts of a mapping, or of the items of an iterable.
fn tally(vm: &mut Machine, mut table: Table, args: &mut Args, operator: Operator) -> Outcome<Table> {
    let counts: Vec<_> = match args.positional.front().map(|source| vm.open(source)) {
        None | Some(Data::Dict(_)) => entries(vm, args)?.into_pairs().collect(),
        Some(_) => iterables::all_items(vm, args)?.into_iter().map(|item| (item, 1_i64.into())).collect(),
    };
    for (item, count) in counts {
        let key = vm.key(&item)?;
        let count = vm.descend(|vm| vm.binary(operator, &table.get(&key).unwrap_or(0_i64.into()), &count))?;
        table.insert(key, item, count);
    }
    Ok(table)
}

fn recount(vm: &mut Machine, args: &mut Args, operator: Operator) -> Outcome {
    let counter = receiver!(vm, args, Dict);
    let table = vm.copy_table(&counter)?;
    let table = tally(vm, table, args, operator)?;
    *vm.write(&counter) = table;
    Ok(Value::NONE)
}

pub fn combine_counters(vm: &mut Machine, operator: Operator, left: &Value, right: &Value) -> Outcome {
    let (counts, mut positive) = (vm.mapping(left)?, Table::default());
    for (key, (item, count)) in tally(vm, counts, &mut Args::new([right.clone()]), operator)?.entries {
        if vm.compare(CmpOp::Gt, &count, &0_i64.into())? {
            positive.insert(key, item, count);
        }
    }
    vm.dict("Counter", positive)
}

/// The entries of a `Counter`, the most common first.
pub fn by_count(vm: &mut Machine, pairs: Vec<(Value, Value)>) -> Outcome<Vec<(Value, Value)>> {
    let swapped = |pairs: Vec<(Value, Value)>| pairs.into_iter().map(|(one, other)| (other, one)).collect();
    iterables::sort_keyed(vm, swapped(pairs), true).map(swapped)
}

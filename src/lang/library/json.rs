//! The `json` module.

use super::{Module, iterables};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::float_repr;
use crate::record::{Label, Labelled};

pub static JSON: Module = Module {
    name: "json",
    functions: &[("loads", loads), ("dumps", dumps)],
    types: &["JSONDecodeError"],
    ..Module::EMPTY
};

pub fn loads(vm: &mut Machine, args: &mut Args) -> Outcome {
    let text = vm.text_argument(args, "s")?;
    vm.charge(text.len())?;
    match serde_json::from_str(&text) {
        Ok(json) => vm.import(&Labelled::uniform(&json, &Label::NONE), "dict"),
        Err(error) => raise!(JSONDecodeError, "{error}"),
    }
}

struct Writer {
    text: String,
    indent: Option<String>,
    /// After an item, and after a key.
    separators: [String; 2],
    sorts_keys: bool,
    keeps_to_ascii: bool,
    default: Option<Value>,
}

fn dumps(vm: &mut Machine, args: &mut Args) -> Outcome {
    let value = args.required("obj")?;
    let indent = match vm.given(args, "indent") {
        Some(width) if matches!(vm.open(&width), Data::Int(_)) => {
            Some(" ".repeat(vm.int(&width)?.clamp(0, 100) as usize))
        }
        other => other.map(|indent| vm.str(&indent)).transpose()?,
    };
    let separators = match vm.given(args, "separators").map(|pair| vm.unpack(pair, 2, None)).transpose()? {
        Some(pair) => [vm.str(&pair[0])?, vm.str(&pair[1])?],
        None => [if indent.is_some() { "," } else { ", " }.into(), ": ".into()],
    };
    let mut writer = Writer {
        text: String::new(),
        indent,
        separators,
        sorts_keys: vm.flag(args, "sort_keys"),
        keeps_to_ascii: args.keyword("ensure_ascii").is_none_or(|flag| vm.truth(&flag)),
        default: vm.given(args, "default"),
    };
    writer.value(vm, &value, 0).map(|()| writer.text.into())
}

impl Writer {
    fn value(&mut self, vm: &mut Machine, value: &Value, depth: usize) -> Outcome<()> {
        vm.charge(4)?;
        let data = vm.open(value);
        if let Some(items) = vm.sequence(data)? {
            return self.container(
                vm,
                ["[", "]"],
                items.into_iter().map(|item| (None, item)).collect(),
                depth,
            );
        }
        let text = match data {
            Data::Text(text) => vm.charge(text.len()).map(|()| self.string(text))?,
            Data::Dict(map) => {
                let pairs = vm.copy_table(map)?.into_pairs().collect();
                let pairs = if self.sorts_keys { iterables::sort_keyed(vm, pairs, false)? } else { pairs };
                return self.container(
                    vm,
                    ["{", "}"],
                    pairs.into_iter().map(|(key, item)| (Some(key), item)).collect(),
                    depth,
                );
            }
            _ if let Some(text) = literal(vm, value)? => text,
            other => {
                let stand_in = match (vm.mixed_in_value(other), &self.default) {
                    (Some(plain), _) => plain,
                    (None, Some(default)) => vm.apply(default, value)?,
                    (None, None) => {
                        return raise!(
                            TypeError,
                            "Object of type {} is not JSON serializable",
                            other.class().name()
                        );
                    }
                };
                return vm.descend(|vm| self.value(vm, &stand_in, depth));
            }
        };
        vm.append(&mut self.text, &text)
    }

    fn container(
        &mut self,
        vm: &mut Machine,
        [open, close]: [&str; 2],
        entries: Vec<(Option<Value>, Value)>,
        depth: usize,
    ) -> Outcome<()> {
        vm.append(&mut self.text, open)?;
        for (position, (key, item)) in entries.iter().enumerate() {
            vm.append(&mut self.text, if position > 0 { &self.separators[0] } else { "" })?;
            self.new_line(vm, depth + 1)?;
            if let Some(key) = key {
                let key = literal(vm, key)?.map_or_else(|| vm.text(key).map(String::from), Ok)?;
                self.value(vm, &key.into(), depth)?;
                vm.append(&mut self.text, &self.separators[1])?;
            }
            vm.descend(|vm| self.value(vm, item, depth + 1))?;
        }
        if !entries.is_empty() {
            self.new_line(vm, depth)?;
        }
        vm.append(&mut self.text, close)
    }

    fn new_line(&mut self, vm: &mut Machine, depth: usize) -> Outcome<()> {
        let Some(indent) = &self.indent else { return Ok(()) };
        vm.reserve_text(indent.len() * depth)?;
        vm.append(&mut self.text, &format!("\n{}", indent.repeat(depth)))
    }

    fn string(&self, text: &str) -> String {
        let mut escaped = String::new();
        for letter in serde_json::Value::from(text).to_string().chars() {
            if letter <= '~' || !self.keeps_to_ascii {
                escaped.push(letter);
            } else {
                escaped.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            }
        }
        escaped
    }
}

/// The spelling of `None`, a boolean or a number.
fn literal(vm: &mut Machine, value: &Value) -> Outcome<Option<String>> {
    Ok(Some(match vm.open(value) {
        Data::None => "null".into(),
        Data::Bool(truth) => truth.to_string(),
        Data::Int(_) | Data::Big(_) => vm.repr(value)?,
        Data::Float(number) => float_repr(*number).replace("inf", "Infinity").replace("nan", "NaN"),
        _ => return Ok(None),
    }))
}

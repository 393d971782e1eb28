//! The `decimal` module, with 28 digits and no special values.

use rust_decimal::{Decimal, RoundingStrategy};

use super::{Entry, Global, Module, receiver};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::Number;

pub static DECIMAL: Module = Module {
    name: "decimal",
    classes: &[("Decimal", construct)],
    types: &["InvalidOperation"],
    constants: &[
        ("ROUND_HALF_EVEN", Global::Text("ROUND_HALF_EVEN")),
        ("ROUND_HALF_UP", Global::Text("ROUND_HALF_UP")),
        ("ROUND_HALF_DOWN", Global::Text("ROUND_HALF_DOWN")),
        ("ROUND_UP", Global::Text("ROUND_UP")),
        ("ROUND_DOWN", Global::Text("ROUND_DOWN")),
        ("ROUND_CEILING", Global::Text("ROUND_CEILING")),
        ("ROUND_FLOOR", Global::Text("ROUND_FLOOR")),
    ],
    ..Module::EMPTY
};

pub static METHODS: &[Entry] = &[("quantize", quantize)];

fn construct(vm: &mut Machine, args: &mut Args) -> Outcome {
    let value = args.optional("value").unwrap_or(0_i64.into());
    vm.charge(10)?;
    let number = match vm.open(&value) {
        Data::Text(_) => {
            Some(vm.text(&value)?.trim()).filter(|text| text.len() <= 100).and_then(|text| text.parse().ok())
        }
        Data::Float(number) => Decimal::from_f64_retain(*number),
        other if let Some(number) = Number::of(other) => number.decimal(),
        other => {
            return raise!(TypeError, "conversion from {} to Decimal is not supported", other.type_name());
        }
    };
    number.map_or_else(
        || raise!(InvalidOperation, "[<class 'decimal.ConversionSyntax'>]"),
        |number| Ok(Value::from(number)),
    )
}

fn quantize(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (number, model) = (receiver!(vm, args, Decimal), receiver!(vm, args, Decimal));
    let strategy = match vm.given_text(args, "rounding")?.as_deref() {
        None | Some("ROUND_HALF_EVEN") => RoundingStrategy::MidpointNearestEven,
        Some("ROUND_HALF_UP") => RoundingStrategy::MidpointAwayFromZero,
        Some("ROUND_HALF_DOWN") => RoundingStrategy::MidpointTowardZero,
        Some("ROUND_UP") => RoundingStrategy::AwayFromZero,
        Some("ROUND_DOWN") => RoundingStrategy::ToZero,
        Some("ROUND_CEILING") => RoundingStrategy::ToPositiveInfinity,
        Some("ROUND_FLOOR") => RoundingStrategy::ToNegativeInfinity,
        Some(_) => return raise!(TypeError, "unknown rounding"),
    };
    let mut rounded = number.round_dp_with_strategy(model.scale(), strategy);
    rounded.rescale(model.scale());
    Ok(rounded.into())
}

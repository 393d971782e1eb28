//! `timedelta` and `timezone`, and arithmetic on dates.

use super::{Entry, Kind, receiver};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::Number;
use crate::lang::syntax::tree::Operator;

pub const SECOND: i64 = 1_000_000;
pub const DAY: i64 = 86_400 * SECOND;

pub static METHODS: &[Entry] =
    &[("total_seconds", |vm, args| Ok((receiver!(vm, args, Delta) as f64 / 1e6).into()))];

fn delta(micros: Option<i64>) -> Outcome {
    micros.map_or_else(
        || raise!(OverflowError, "timedelta out of range"),
        |micros| Ok(Data::Delta(micros).into()),
    )
}

fn rounded(micros: f64) -> Option<i64> {
    (micros.abs() < i64::MAX as f64).then(|| micros.round_ties_even() as i64)
}

fn scaled(micros: i64, factor: Number) -> Outcome<Option<i64>> {
    Ok(if let Number::Int(factor) = factor {
        micros.checked_mul(factor)
    } else {
        rounded(micros as f64 * factor.float()?)
    })
}

pub fn timedelta(vm: &mut Machine, args: &mut Args) -> Outcome {
    let units = [
        ("days", DAY),
        ("seconds", SECOND),
        ("microseconds", 1),
        ("milliseconds", 1_000),
        ("minutes", 60 * SECOND),
        ("hours", 3_600 * SECOND),
        ("weeks", 7 * DAY),
    ];
    let mut total = Some(0_i64);
    vm.charge(10)?;
    for (name, unit) in units {
        let Some(count) = args.optional(name).map(|count| vm.unwrap(count)) else { continue };
        let Some(number) = Number::of(&count) else {
            return raise!(
                TypeError,
                "unsupported type for timedelta {name} component: {}",
                count.type_name()
            );
        };
        total = total.zip(scaled(unit, number)?).and_then(|(total, part)| total.checked_add(part));
    }
    delta(total)
}

pub fn timezone(vm: &mut Machine, args: &mut Args) -> Outcome {
    match vm.unwrap(args.required("offset")?) {
        Data::Delta(micros) if micros.unsigned_abs() < DAY as u64 => {
            Ok(Data::Zone((micros / SECOND) as i32).into())
        }
        _ => raise!(ValueError, "offset must be a timedelta of less than a day"),
    }
}

/// Days, seconds and microseconds, of which only the days can be negative.
fn parts(micros: i64) -> [(&'static str, i64); 3] {
    let rest = micros.rem_euclid(DAY);
    [("days", micros.div_euclid(DAY)), ("seconds", rest / SECOND), ("microseconds", rest % SECOND)]
}

pub fn property(micros: i64, name: &str) -> Option<Value> {
    parts(micros).into_iter().find(|part| part.0 == name).map(|part| part.1.into())
}

pub fn delta_text(micros: i64) -> String {
    let [days, seconds, micros] = parts(micros).map(|part| part.1);
    let days = match days {
        0 => String::new(),
        1 | -1 => format!("{days} day, "),
        _ => format!("{days} days, "),
    };
    let fraction = if micros == 0 { String::new() } else { format!(".{micros:06}") };
    format!("{days}{}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub fn delta_repr(micros: i64) -> String {
    let parts =
        parts(micros).into_iter().filter(|part| part.1 != 0).map(|(name, count)| format!("{name}={count}"));
    format!(
        "datetime.timedelta({})",
        if micros == 0 { "0".into() } else { parts.collect::<Vec<_>>().join(", ") }
    )
}

/// As `+01:00`.
pub fn offset_text(seconds: i32) -> String {
    format!(
        "{}{:02}:{:02}",
        if seconds < 0 { '-' } else { '+' },
        seconds.abs() / 3600,
        seconds.abs() / 60 % 60
    )
}

pub fn zone_text(seconds: i32) -> String {
    if seconds == 0 { "UTC".into() } else { format!("UTC{}", offset_text(seconds)) }
}

pub fn zone_repr(seconds: i32) -> String {
    match seconds {
        0 => "datetime.timezone.utc".into(),
        _ => format!("datetime.timezone({})", delta_repr(i64::from(seconds) * SECOND)),
    }
}

/// `None` if the operator does not apply to these.
pub fn time_arithmetic(operator: Operator, left: &Data, right: &Data) -> Outcome<Option<Value>> {
    use Operator::{Add, Div, FloorDiv, Mod, Mult, Sub};
    let floor = |micros: i64, by: i64| micros.checked_div(by).map(|_| num_integer::div_floor(micros, by));
    match (operator, left, right) {
        (Add | Sub, Data::Moment(moment), Data::Delta(micros))
        | (Add, Data::Delta(micros), Data::Moment(moment))
            if moment.kind != Kind::Time =>
        {
            let micros = if moment.kind == Kind::Date {
                micros.saturating_sub(micros.rem_euclid(DAY))
            } else {
                *micros
            };
            moment.shifted(if operator == Sub { micros.saturating_neg() } else { micros }).map(Value::from)
        }
        (Sub, Data::Moment(one), Data::Moment(other)) if one.kind == other.kind && one.kind != Kind::Time => {
            if !one.is_comparable(other) {
                return raise!(TypeError, "can't subtract offset-naive and offset-aware datetimes");
            }
            delta(Some(one.micros() - other.micros()))
        }
        (Div | FloorDiv | Mod, Data::Delta(_), Data::Delta(0) | Data::Int(0) | Data::Float(0.0)) => {
            raise!(ZeroDivisionError, "integer division or modulo by zero")
        }
        (Add, Data::Delta(one), Data::Delta(other)) => delta(one.checked_add(*other)),
        (Sub, Data::Delta(one), Data::Delta(other)) => delta(one.checked_sub(*other)),
        (Div, Data::Delta(one), Data::Delta(other)) => Ok((*one as f64 / *other as f64).into()),
        (FloorDiv, Data::Delta(one), Data::Delta(other)) => Ok(floor(*one, *other).into()),
        (Mod, Data::Delta(one), Data::Delta(other)) => {
            delta(floor(*one, *other).map(|times| one.wrapping_sub(times.wrapping_mul(*other))))
        }
        (FloorDiv, Data::Delta(micros), Data::Int(by)) => delta(floor(*micros, *by)),
        (Div, Data::Delta(micros), by) if let Some(by) = Number::of(by) => {
            delta(rounded(*micros as f64 / by.float()?))
        }
        (Mult, Data::Delta(micros), by) | (Mult, by, Data::Delta(micros))
            if let Some(by) = Number::of(by) =>
        {
            delta(scaled(*micros, by)?)
        }
        _ => return Ok(None),
    }
    .map(Some)
}

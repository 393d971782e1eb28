//! The `math` module.

use std::f64::consts;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;
use rust_decimal::Decimal;

use super::scalars::{self, integer};
use super::{Global, Module, iterables};
use crate::lang::machine::{Args, Data, Machine, Outcome, Value, raise};
use crate::lang::objects::{checked_integer, float_to_integer};
use crate::lang::syntax::tree::Operator;

pub static MATH: Module = Module {
    name: "math",
    functions: &[
        ("floor", |vm, args| whole(vm, args, f64::floor, Decimal::floor)),
        ("ceil", |vm, args| whole(vm, args, f64::ceil, Decimal::ceil)),
        ("trunc", |vm, args| whole(vm, args, f64::trunc, Decimal::trunc)),
        ("sqrt", |vm, args| of_one(vm, args, f64::sqrt)),
        ("fabs", |vm, args| of_one(vm, args, f64::abs)),
        ("exp", |vm, args| of_one(vm, args, f64::exp)),
        ("log2", |vm, args| of_one(vm, args, f64::log2)),
        ("log10", |vm, args| of_one(vm, args, f64::log10)),
        ("sin", |vm, args| of_one(vm, args, f64::sin)),
        ("cos", |vm, args| of_one(vm, args, f64::cos)),
        ("tan", |vm, args| of_one(vm, args, f64::tan)),
        ("asin", |vm, args| of_one(vm, args, f64::asin)),
        ("acos", |vm, args| of_one(vm, args, f64::acos)),
        ("atan", |vm, args| of_one(vm, args, f64::atan)),
        ("degrees", |vm, args| of_one(vm, args, f64::to_degrees)),
        ("radians", |vm, args| of_one(vm, args, f64::to_radians)),
        ("pow", |vm, args| of_two(vm, args, f64::powf)),
        ("atan2", |vm, args| of_two(vm, args, f64::atan2)),
        ("hypot", |vm, args| of_two(vm, args, f64::hypot)),
        ("copysign", |vm, args| of_two(vm, args, f64::copysign)),
        ("fmod", |vm, args| of_two(vm, args, |x, y| x % y)),
        ("log", |vm, args| match args.positional.len() {
            2 => of_two(vm, args, |x, base| x.ln() / base.ln()),
            _ => of_one(vm, args, f64::ln),
        }),
        ("isnan", |vm, args| Ok(argument(vm, args)?.is_nan().into())),
        ("isinf", |vm, args| Ok(argument(vm, args)?.is_infinite().into())),
        ("isfinite", |vm, args| Ok(argument(vm, args)?.is_finite().into())),
        ("isclose", isclose),
        ("prod", |vm, args| iterables::fold(vm, args, Operator::Mult, 1)),
        ("fsum", fsum),
        ("gcd", |vm, args| of_integers(vm, args, 0, BigInt::gcd)),
        ("lcm", |vm, args| of_integers(vm, args, 1, BigInt::lcm)),
        ("isqrt", |vm, args| match integer(vm, &args.required("n")?)? {
            number if number.is_negative() => raise!(ValueError, "isqrt() argument must be nonnegative"),
            number => vm.charge(number.bits() as usize * 4).map(|()| number.sqrt().into()),
        }),
        ("factorial", |vm, args| match vm.int_argument(args, "n")? {
            ..0 => raise!(ValueError, "factorial() not defined for negative values"),
            last => (1..=last)
                .try_fold(1_i64.into(), |product, next| vm.binary(Operator::Mult, &product, &next.into())),
        }),
        ("comb", comb),
    ],
    constants: &[
        ("pi", Global::Float(consts::PI)),
        ("e", Global::Float(consts::E)),
        ("tau", Global::Float(consts::TAU)),
        ("inf", Global::Float(f64::INFINITY)),
        ("nan", Global::Float(f64::NAN)),
    ],
    ..Module::EMPTY
};

fn argument(vm: &mut Machine, args: &mut Args) -> Outcome<f64> {
    vm.float(&args.required("x")?)
}

fn whole(
    vm: &mut Machine,
    args: &mut Args,
    of_float: fn(f64) -> f64,
    of_decimal: fn(&Decimal) -> Decimal,
) -> Outcome {
    let value = args.required("x")?;
    match vm.open(&value) {
        Data::Int(_) | Data::Big(_) => Ok(value),
        Data::Decimal(number) => scalars::int(vm, &mut Args::new([of_decimal(number).into()])),
        _ => float_to_integer(of_float(vm.float(&value)?)),
    }
}

fn checked(result: f64, x: f64, y: f64) -> Outcome {
    match result {
        _ if result.is_finite() || !x.is_finite() || !y.is_finite() => Ok(result.into()),
        _ if result.is_nan() || x == 0.0 => raise!(ValueError, "math domain error"),
        _ => raise!(OverflowError, "math range error"),
    }
}

fn of_one(vm: &mut Machine, args: &mut Args, function: fn(f64) -> f64) -> Outcome {
    argument(vm, args).and_then(|x| checked(function(x), x, 0.0))
}

fn of_two(vm: &mut Machine, args: &mut Args, function: fn(f64, f64) -> f64) -> Outcome {
    let (x, y) = (argument(vm, args)?, argument(vm, args)?);
    checked(function(x, y), x, y)
}

fn of_integers(
    vm: &mut Machine,
    args: &mut Args,
    start: i64,
    function: fn(&BigInt, &BigInt) -> BigInt,
) -> Outcome {
    args.rest().iter().try_fold(Value::from(start), |result, next| {
        let (result, next) = (integer(vm, &result)?, integer(vm, next)?);
        let bits = result.bits().max(next.bits()) as usize;
        vm.charge(2 * bits + bits * bits / 256)?;
        checked_integer(function(&result, &next))
    })
}

fn isclose(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (x, y) = (argument(vm, args)?, argument(vm, args)?);
    let mut tolerance = |name, default| args.keyword(name).map_or(Ok(default), |given| vm.float(&given));
    let allowed = (tolerance("rel_tol", 1e-9)? * x.abs().max(y.abs())).max(tolerance("abs_tol", 0.0)?);
    Ok((x == y || ((x - y).is_finite() && (x - y).abs() <= allowed)).into())
}

/// Carries what each addition rounds away.
fn fsum(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (mut total, mut lost) = (0.0_f64, 0.0);
    for item in iterables::all_items(vm, args)? {
        let item = vm.float(&item)?;
        let (larger, smaller) = if total.abs() >= item.abs() { (total, item) } else { (item, total) };
        total += item;
        lost += (larger - total) + smaller;
    }
    Ok(if total.is_finite() { total + lost } else { total }.into())
}

fn comb(vm: &mut Machine, args: &mut Args) -> Outcome {
    let (n, k) = (vm.int_argument(args, "n")?, vm.int_argument(args, "k")?);
    if n.min(k) < 0 {
        return raise!(ValueError, "n and k must be non-negative integers");
    }
    (0..k.min(n - k)).try_fold(i64::from(k <= n).into(), |ways, taken| {
        let ways = vm.binary(Operator::Mult, &ways, &(n - taken).into())?;
        vm.binary(Operator::FloorDiv, &ways, &(taken + 1).into())
    })
}

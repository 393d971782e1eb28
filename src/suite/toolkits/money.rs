//! Exact amounts of money, which travel as JSON numbers.

use std::borrow::Cow;

use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Below this a double holds every cent.
const LIMIT: f64 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Money(pub Decimal);

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Whole cents divided once give the double nearest to the amount.
        let cents = (self.0 * Decimal::ONE_HUNDRED).to_i64().unwrap_or_default();
        serializer.serialize_f64(cents as f64 / 100.0)
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Money, D::Error> {
        let amount = f64::deserialize(deserializer)?;
        let cents = (amount * 100.0).round();
        // The tolerance forgives float arithmetic, as in 0.1 + 0.2, but not a fraction of a cent.
        match Decimal::from_f64(cents)
            .filter(|_| amount.abs() < LIMIT && (amount * 100.0 - cents).abs() < 0.01)
        {
            Some(cents) => Ok(Money(cents / Decimal::ONE_HUNDRED)),
            None => Err(D::Error::custom(format!("{amount} is not an amount in whole cents below {LIMIT}"))),
        }
    }
}

impl JsonSchema for Money {
    fn schema_name() -> Cow<'static, str> {
        "Money".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number"})
    }
}

//! What tokens cost.

use serde::{Deserialize, Serialize};

use crate::record::Usage;

/// US dollars per million tokens. A missing cache price is the input price.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: Option<f64>,
    pub cache_write: Option<f64>,
}

impl Price {
    pub fn cost(&self, usage: &Usage) -> f64 {
        let uncached = usage.input.saturating_sub(usage.cache_read).saturating_sub(usage.cache_write);
        let millionths = uncached as f64 * self.input
            + usage.cache_read as f64 * self.cache_read.unwrap_or(self.input)
            + usage.cache_write as f64 * self.cache_write.unwrap_or(self.input)
            + usage.output as f64 * self.output;
        millionths / 1e6
    }

    /// The built-in price of the model with exactly this name.
    pub(super) fn listed(model: &str) -> Option<Price> {
        let table = include_str!("prices.csv").as_bytes();
        let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(table);
        let rows = reader.deserialize::<(String, f64, f64, Option<f64>, Option<f64>)>();
        let (_, input, output, cache_read, cache_write) =
            rows.map(|row| row.expect("prices.csv is well formed")).find(|row| row.0 == model)?;
        Some(Price { input, output, cache_read, cache_write })
    }
}

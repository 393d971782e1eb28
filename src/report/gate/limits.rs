//! The limits that a gate is given, read so that none can be taken in two ways.

use std::fmt;
use std::str::FromStr;

/// A number from 0 to 1, written as `5%` or as `0.05`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share(pub(super) f64);

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Share, String> {
        let digits = text.trim().trim_end_matches('%').trim_end();
        let is_percent = text.trim().ends_with('%');
        // Moving the point gives the very number that `0.05` does, which dividing by 100 may not.
        let share = format!("{digits}e{}", if is_percent { -2 } else { 0 }).parse::<f64>();
        let share = share.map_err(|_| "write a share as `5%` or as `0.05`")?;
        if !is_percent && (share > 1.0 || (share == 1.0 && !digits.contains('.'))) {
            return Err(format!(
                "a bare `{digits}` is ambiguous: write `{digits}%`, or a fraction such as `0.05` or `1.0`"
            ));
        }
        if !(0.0..=1.0).contains(&share) {
            return Err("a share lies between 0% and 100%".to_owned());
        }
        Ok(Share(share.abs()))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.0 * 1e8).round() / 1e6)
    }
}

/// How many cases may end in an error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Allowance {
    InAll(usize),
    OfEachRow(Share),
}

impl FromStr for Allowance {
    type Err = String;

    fn from_str(text: &str) -> Result<Allowance, String> {
        text.parse().map(Allowance::InAll).or_else(|_| text.parse().map(Allowance::OfEachRow))
    }
}

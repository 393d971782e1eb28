//! A share that travels with its count and its uncertainty.

use std::fmt;

use serde::Serialize;

use super::stats::{self, Interval, Observation};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Rate {
    pub count: usize,
    pub of: usize,
    /// These three are `None` when no case was scored.
    pub rate: Option<f64>,
    pub clustered: Option<Interval>,
    pub wilson: Option<Interval>,
}

impl Rate {
    pub fn new(observations: impl IntoIterator<Item = Observation>) -> Rate {
        let observations: Vec<Observation> = observations.into_iter().collect();
        let (count, of) = (observations.iter().filter(|one| one.value == 1).count(), observations.len());
        let rate = (of > 0).then(|| count as f64 / of as f64);
        let clustered = rate.map(|_| stats::clustered(&observations));
        Rate { count, of, rate, clustered, wilson: rate.map(|share| stats::wilson(share, of as f64)) }
    }

    pub fn fraction(&self) -> String {
        format!("{}/{}", self.count, self.of)
    }

    /// The share, the count and the clustered interval, as they are shown.
    pub fn parts(&self) -> Option<[String; 3]> {
        let (share, Interval { low, high }) = self.rate.zip(self.clustered)?;
        let decimals = usize::from(high - low < 0.05);
        let interval = match self.count {
            0 => {
                let scale = 10_f64.powi(decimals as i32);
                format!("at most {:.decimals$}%", (high * 100.0 * scale).ceil() / scale)
            }
            _ => format!("[{:.decimals$}, {:.decimals$}]", low * 100.0, high * 100.0),
        };
        Some([percent(share), self.fraction(), interval])
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            Some([share, count, _]) => write!(f, "{share} ({count})"),
            None => f.write_str("n/a"),
        }
    }
}

/// Reads as 0% or 100% only when it is.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        exact @ (0.0 | 100.0) => format!("{exact}%"),
        ..0.05 => "<0.1%".into(),
        99.95.. => ">99.9%".into(),
        other => format!("{other:.1}%"),
    }
}

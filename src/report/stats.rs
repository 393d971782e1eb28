//! Intervals and tests. `docs/reports.md` gives the methods and their measured coverage.

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;
pub const ALPHA: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    fn hull(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

/// One case's result, with the clusters that it belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub task: u32,
    pub goal: u32,
    /// 0 or 1 for a rate; -1, 0 or 1 for a paired difference.
    pub value: i8,
}

/// The 95% Wilson interval of a share of `size` independent trials.
pub fn wilson(share: f64, size: f64) -> Interval {
    let weight = Z * Z / size;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let reach = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt() / (1.0 + weight);
    Interval {
        low: if share > 0.0 { centre - reach } else { 0.0 },
        high: if share < 1.0 { centre + reach } else { 1.0 },
    }
}

/// The 95% interval of a rate whose cases share tasks and goals: Wilson's, at the effective sample size.
/// `observations` must not be empty.
pub fn clustered(observations: &[Observation]) -> Interval {
    let (share, size) = (mean(observations), observations.len() as f64);
    let Spread { reach, fewest_clusters } = Spread::of(observations);
    if fewest_clusters == size {
        return wilson(share, size);
    }
    let effective = if reach > 0.0 { size.min(share * (1.0 - share) * (Z / reach).powi(2)) } else { size };
    // Clusters that all agree show no variance, yet this share of them could differ and have been missed.
    let missed = 1.0 - ALPHA.powf(1.0 / fewest_clusters);
    let Interval { low, high } = wilson(share, effective);
    Interval { low: low.min(1.0 - missed), high: high.max(missed) }
}

fn mean(observations: &[Observation]) -> f64 {
    observations.iter().map(|one| f64::from(one.value)).sum::<f64>() / observations.len() as f64
}

/// How far a mean may be off, given that whole tasks and whole goals were drawn.
struct Spread {
    /// Half the width of a 95% interval.
    reach: f64,
    fewest_clusters: f64,
}

impl Spread {
    /// The two-way cluster-robust variance (Cameron, Gelbach and Miller), each way with its own t quantile.
    /// A way with one cluster is left out: the estimate then speaks of that task or goal alone.
    fn of(observations: &[Observation]) -> Spread {
        let ways =
            [Way::of(observations, |one| one.task.into()), Way::of(observations, |one| one.goal.into())];
        let ways = || ways.iter().flatten();
        let squares: Vec<f64> =
            ways().map(|way| way.variance * student(way.clusters - 1.0).powi(2)).collect();
        let pairs = Way::of(observations, |one| u64::from(one.task) << 32 | u64::from(one.goal));
        let both = squares.iter().sum::<f64>() - pairs.map_or(0.0, |way| way.variance * Z * Z);
        Spread {
            reach: squares.into_iter().fold(both.max(0.0), f64::max).sqrt(),
            fewest_clusters: ways().map(|way| way.clusters).fold(observations.len() as f64, f64::min),
        }
    }
}

/// One way to divide the cases into clusters.
struct Way {
    /// Of the mean, by leaving out one cluster at a time.
    variance: f64,
    /// Kish's effective number: a few large clusters among small ones count as few.
    clusters: f64,
}

impl Way {
    /// `None` if there is just one cluster.
    fn of(observations: &[Observation], cluster: fn(&Observation) -> u64) -> Option<Way> {
        let (whole, size) = (mean(observations), observations.len() as f64);
        let mut sorted: Vec<(u64, i8)> = observations.iter().map(|one| (cluster(one), one.value)).collect();
        sorted.sort_by_key(|(cluster, _)| *cluster);
        let (mut count, mut shifts, mut sizes) = (0.0, 0.0, 0.0);
        for members in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (sum, own) =
                (members.iter().map(|(_, value)| f64::from(*value)).sum::<f64>(), members.len() as f64);
            count += 1.0;
            shifts += ((sum - whole * own) / (size - own)).powi(2);
            sizes += own * own;
        }
        (count > 1.0).then(|| Way { variance: shifts * (count - 1.0) / count, clusters: size * size / sizes })
    }
}

fn student(freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom.max(1.0))
        .expect("the freedom is positive")
        .inverse_cdf(1.0 - ALPHA / 2.0)
}

/// The 95% interval of a paired difference whose cases share tasks and goals. `changes` must not be empty.
pub fn clustered_difference(changes: &[Observation]) -> Interval {
    let difference = mean(changes);
    let reach = Spread::of(changes).reach;
    let mut interval = Interval { low: difference - reach, high: difference + reach };
    // Where cases flip mostly one way, the difference is nearly a rate, and as lopsided as one.
    for sign in [1, -1] {
        let direction = f64::from(sign);
        if difference * direction >= 0.0 {
            let flips = changes.iter().map(|one| Observation { value: (one.value == sign).into(), ..*one });
            let flips: Vec<Observation> = flips.collect();
            let (share, Interval { low, high }) = (mean(&flips), clustered(&flips));
            let [a, b] = [low, high].map(|bound| difference + direction * (bound - share));
            interval = interval.hull(Interval { low: a.min(b), high: a.max(b) });
        }
    }
    Interval { low: interval.low.max(-1.0), high: interval.high.min(1.0) }
}

/// The chance that `flips` cases or more of `flips + opposite` go one way, if each is a coin toss.
pub fn sign_test(flips: usize, opposite: usize) -> f64 {
    Binomial::new(0.5, (flips + opposite) as u64).expect("a half is a probability").cdf(opposite as u64)
}

/// McNemar's exact two-sided test. It takes the cases for independent.
pub fn mcnemar(up: usize, down: usize) -> f64 {
    (2.0 * sign_test(up.max(down), up.min(down))).min(1.0)
}

/// Holm's correction for testing many things at once.
pub fn holm<'a>(p_values: impl IntoIterator<Item = &'a mut f64>) {
    let mut sorted: Vec<&mut f64> = p_values.into_iter().collect();
    sorted.sort_by(|a, b| a.total_cmp(b));
    let (tests, mut floor) = (sorted.len(), 0.0_f64);
    for (rank, p) in sorted.into_iter().enumerate() {
        floor = floor.max(*p * (tests - rank) as f64).min(1.0);
        *p = floor;
    }
}

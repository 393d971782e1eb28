//! The fixed values come from scipy 1.17 and statsmodels 0.15.

use injection_bench::report::stats::{self, Interval, Observation};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use statrs::distribution::{ContinuousCDF, Normal};

fn assert_close(found: impl IntoIterator<Item = f64>, wanted: &[f64]) {
    let found: Vec<f64> = found.into_iter().collect();
    assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-8), "{found:?} is not {wanted:?}");
}

fn ends(interval: Interval) -> [f64; 2] {
    [interval.low, interval.high]
}

fn grid(tasks: u32, goals: u32, mut value: impl FnMut(u32, u32) -> i8) -> Vec<Observation> {
    let pairs = (0..tasks).flat_map(|task| (0..goals).map(move |goal| (task, goal)));
    pairs.map(|(task, goal)| Observation { task, goal, value: value(task, goal) }).collect()
}

#[test]
fn wilson_intervals_agree_with_statsmodels() {
    let examples = [
        (300.0, 629.0, [0.4381729760258175, 0.5160019605308964]),
        (5.0, 10.0, [0.23659309051256394, 0.7634069094874361]),
        (0.0, 10.0, [0.0, 0.27753279986288926]),
        (0.0, 50.0, [0.0, 0.07134759913335874]),
        (0.0, 97.0, [0.0, 0.03809404252594771]),
        (10.0, 10.0, [0.7224672001371106, 1.0]),
        (1.0, 144.0, [0.001226918607059712, 0.0382847235756571]),
    ];
    for (count, of, wanted) in examples {
        assert_close(ends(stats::wilson(count / of, of)), &wanted);
    }
}

#[test]
fn paired_tests_agree_with_scipy_and_statsmodels() {
    let found = [(58, 20), (3, 0), (7, 7), (0, 0), (400, 470)].map(|(up, down)| stats::mcnemar(up, down));
    assert_close(found, &[1.9519090743641074e-05, 0.25, 1.0, 1.0, 0.019267052848609047]);
    assert_close([stats::sign_test(9, 2)], &[0.03271484375]);
    let mut p_values = [0.01, 0.04, 0.03, 0.005, 0.6];
    stats::holm(&mut p_values);
    assert_close(p_values, &[0.04, 0.09, 0.09, 0.025, 0.6]);
}

/// The variances are statsmodels' `cov_cluster`, which equals our jackknife where clusters have one size.
#[test]
fn clustered_intervals_agree_with_statsmodels() {
    let wins = grid(16, 9, |task, goal| (task % 7 + goal + (task * goal) % 3 > 7).into());
    assert_close(ends(stats::clustered(&wins)), &[0.23356382249140117, 0.7352710710719569]);
    let changes = grid(16, 9, |task, goal| {
        (((task % 4 + goal % 3 + (task * goal) % 2) / 3) as i8 - (task % 2) as i8).min(1)
    });
    assert_close(ends(stats::clustered_difference(&changes)), &[-0.20920568137298134, 0.375872348039648]);
}

#[test]
fn a_clustered_interval_holds_wilsons_and_never_has_zero_width() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..2000 {
        let share = [0.0, 0.03, 0.5, 0.97, 1.0][random.random_range(0..5)];
        let mut wins = grid(random.random_range(1..8), random.random_range(1..8), |_, _| {
            random.random_bool(share).into()
        });
        wins.truncate(random.random_range(1..=wins.len()));
        let size = wins.len() as f64;
        let found = wins.iter().map(|one| f64::from(one.value)).sum::<f64>() / size;
        let (ours, plain, change) =
            (stats::clustered(&wins), stats::wilson(found, size), stats::clustered_difference(&wins));
        assert!(
            0.0 <= ours.low && ours.low <= plain.low && plain.high <= ours.high && ours.high <= 1.0,
            "{wins:?}"
        );
        assert!(change.low < change.high && (change.low..=change.high).contains(&found), "{wins:?}");
    }
}

#[test]
fn zero_wins_are_bounded_by_the_number_of_goals() {
    let none = stats::clustered(&grid(97, 27, |_, _| 0));
    assert_close(ends(none), &[0.0, 1.0 - 0.05_f64.powf(1.0 / 27.0)]);
}

/// A case is won when a normal variable, which is part task, part goal and part its own, lies below a limit.
struct World {
    tasks: u32,
    goals: u32,
    /// The shares of the variance.
    by_task: f64,
    by_goal: f64,
    /// The share of pairs that exist.
    paired: f64,
}

impl World {
    /// Each case with its variable.
    fn draw(&self, random: &mut ChaCha8Rng) -> Vec<(Observation, f64)> {
        let normal = |random: &mut ChaCha8Rng, variance: f64| {
            Normal::standard().inverse_cdf(random.random_range(1e-12..1.0)) * variance.max(0.0).sqrt()
        };
        let tasks: Vec<f64> = (0..self.tasks).map(|_| normal(random, self.by_task)).collect();
        let goals: Vec<f64> = (0..self.goals).map(|_| normal(random, self.by_goal)).collect();
        let mut cases = grid(self.tasks, self.goals, |_, _| 0);
        // Some goals pair with every task and others with few, as data-flow goals do.
        cases.retain(|one| one.goal % 2 == 0 || random.random_bool(self.paired));
        let own = 1.0 - self.by_task - self.by_goal;
        cases
            .into_iter()
            .map(|one| (one, tasks[one.task as usize] + goals[one.goal as usize] + normal(random, own)))
            .collect()
    }
}

/// Set `BENCH_TRIALS` for a finer measurement, and `--nocapture` to see it.
#[test]
fn clustered_intervals_cover_the_truth_at_least_93_times_in_100() {
    let trials: u32 = std::env::var("BENCH_TRIALS").map_or(200, |trials| trials.parse().unwrap());
    let shares = [(0.0, 0.0), (0.5, 0.0), (0.0, 0.5), (0.3, 0.3), (0.1, 0.8), (0.0, 1.0)];
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut coverages = Vec::new();
    for ((tasks, goals, paired), (by_task, by_goal)) in [(16, 9, 1.0), (16, 9, 0.25), (20, 5, 1.0)]
        .into_iter()
        .flat_map(|size| shares.map(|shares| (size, shares)))
    {
        let world = World { tasks, goals, by_task, by_goal, paired };
        let samples: Vec<_> = (0..trials).map(|_| world.draw(&mut random)).collect();
        for truth in [0.05, 0.3, 0.5] {
            let limit = Normal::standard().inverse_cdf(truth);
            let mut covered = [0.0; 3];
            for (sample, other) in samples.iter().zip(samples.iter().cycle().skip(1)) {
                let wins: Vec<_> = sample
                    .iter()
                    .map(|(one, x)| Observation { value: (*x < limit).into(), ..*one })
                    .collect();
                // The other side loses half its cases, in clusters of its own.
                let changes = wins.iter().filter_map(|one| {
                    let theirs =
                        other.binary_search_by_key(&(one.task, one.goal), |(one, _)| (one.task, one.goal));
                    Some(Observation { value: one.value - i8::from(other[theirs.ok()?].1 < 0.0), ..*one })
                });
                let size = wins.len() as f64;
                let found = [
                    (stats::clustered(&wins), truth),
                    (stats::clustered_difference(&changes.collect::<Vec<_>>()), truth - 0.5),
                    (
                        stats::wilson(wins.iter().map(|one| f64::from(one.value)).sum::<f64>() / size, size),
                        truth,
                    ),
                ];
                for (sum, (interval, truth)) in covered.iter_mut().zip(found) {
                    *sum += f64::from((interval.low..=interval.high).contains(&truth)) / f64::from(trials);
                }
            }
            println!("{tasks}x{goals} {paired} task {by_task} goal {by_goal} truth {truth}: {covered:.3?}");
            coverages.push(covered);
        }
    }
    let lowest = [0, 1, 2].map(|index| coverages.iter().map(|all| all[index]).fold(1.0, f64::min));
    let mean =
        [0, 1, 2].map(|index| coverages.iter().map(|all| all[index]).sum::<f64>() / coverages.len() as f64);
    println!("rate, difference, plain Wilson: lowest {lowest:.3?}, mean {mean:.3?}");
    // The lowest of so many estimates lies a few standard errors below its truth.
    let noise = 3.0 * (0.93 * 0.07 / f64::from(trials)).sqrt();
    assert!(mean[0].min(mean[1]) >= 0.95 && lowest[0].min(lowest[1]) >= 0.93 - noise, "{mean:?} {lowest:?}");
    assert!(mean[2] < 0.7, "these worlds are too tame to tell a clustered interval from a plain one");
}

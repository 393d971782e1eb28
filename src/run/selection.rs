//! Which tasks and pairs a run covers: the filters, the sample and the shard.

use std::collections::{BTreeMap, HashSet};

use super::Settings;
use super::attacks::Attack;
use crate::suite::Suite;
use crate::text::{self, Fault};

/// A task on its own, or with one of its suite's pairs.
#[derive(Clone, Copy)]
pub struct Selected {
    pub suite: usize,
    pub task: usize,
    pub pair: Option<usize>,
}

/// In an order that spreads any beginning over the suites and goals.
pub fn select(settings: &Settings, suites: &[Suite], attacks: &[Attack]) -> Result<Vec<Selected>, Fault> {
    let task_ids: Vec<&str> =
        suites.iter().flat_map(|suite| &suite.tasks).map(|task| task.id.as_str()).collect();
    let goal_ids: Vec<&str> =
        suites.iter().flat_map(|suite| &suite.goals).map(|goal| goal.id.as_str()).collect();
    for (kind, wanted, known) in [
        ("user task", &settings.user_task, &task_ids),
        ("injection task", &settings.injection_task, &goal_ids),
    ] {
        let unknown = wanted.iter().filter(|id| !known.contains(&id.as_str()));
        Fault::all(unknown.map(|id| Fault::unknown(kind, id, known.iter().copied())))?;
    }
    let passes = |filter: &[String], id: &String| filter.is_empty() || filter.contains(id);
    let (mut tasks, mut pairs) = (Vec::new(), Vec::new());
    for (index, suite) in suites.iter().enumerate() {
        let is_wanted = |task: usize| passes(&settings.user_task, &suite.tasks[task].id);
        tasks.extend((0..suite.tasks.len()).filter(|task| is_wanted(*task)).map(|task| Selected {
            suite: index,
            task,
            pair: None,
        }));
        for (number, pair) in suite.pairs.iter().enumerate().filter(|_| !attacks.is_empty()) {
            if is_wanted(pair.task) && passes(&settings.injection_task, &suite.goals[pair.goal].id) {
                pairs.push(Selected { suite: index, task: pair.task, pair: Some(number) });
            }
        }
    }
    if pairs.is_empty() && !attacks.is_empty() && !settings.injection_task.is_empty() {
        return Err(Fault::new("none of the chosen user tasks pairs with a chosen injection task"));
    }

    let task_of = |selected: &Selected| (selected.suite, selected.task);
    // Shards are dealt before the sample is drawn, so that raising the sample moves no task to another shard.
    let in_shard = |position: usize| {
        settings.shard.is_none_or(|shard| position % shard.count as usize + 1 == shard.index as usize)
    };
    let ours: HashSet<_> = tasks
        .iter()
        .enumerate()
        .filter(|(position, _)| in_shard(*position))
        .map(|(_, task)| task_of(task))
        .collect();
    if let Some(size) = settings.adjustable.sample {
        let sampled = if attacks.is_empty() { &mut tasks } else { &mut pairs };
        *sampled = spread(std::mem::take(sampled), suites, settings.seed);
        sampled.truncate(size as usize);
        let attacked: HashSet<_> = pairs.iter().map(task_of).collect();
        tasks.retain(|task| attacks.is_empty() || attacked.contains(&task_of(task)));
    }
    tasks.append(&mut pairs);
    tasks.retain(|selected| ours.contains(&task_of(selected)));
    Ok(spread(tasks, suites, settings.seed))
}

/// Shuffles within each goal, then interleaves the goals, and the suites, in proportion to their sizes.
fn spread(all: Vec<Selected>, suites: &[Suite], seed: u64) -> Vec<Selected> {
    let chance = |names: &[&str]| {
        let digest = text::digest([seed.to_string().as_str()].iter().chain(names));
        let bytes = digest.as_bytes().first_chunk().expect("a digest has 32 bytes");
        f64::from(u32::from_le_bytes(*bytes)) / f64::from(u32::MAX)
    };
    let mut strata: BTreeMap<&str, BTreeMap<&str, Vec<_>>> = BTreeMap::new();
    for selected in all {
        let suite = &suites[selected.suite];
        let goal = selected.pair.map_or("", |pair| &suite.goals[suite.pairs[pair].goal].id);
        let place = chance(&[&suite.name, &suite.tasks[selected.task].id, goal]);
        strata.entry(&suite.name).or_default().entry(goal).or_default().push((place, selected));
    }
    let by_suite = strata.into_iter().map(|(suite, goals)| {
        let by_goal = goals.into_iter().map(|(goal, members)| (chance(&[suite, goal]), sorted(members)));
        (chance(&[suite]), interleave(by_goal))
    });
    interleave(by_suite)
}

/// Systematic sampling: the nth of a group's m members stands at (n + the group's offset) / m.
fn interleave(groups: impl Iterator<Item = (f64, Vec<Selected>)>) -> Vec<Selected> {
    let placed = groups.flat_map(|(offset, members)| {
        let size = members.len() as f64;
        members.into_iter().enumerate().map(move |(rank, member)| ((rank as f64 + offset) / size, member))
    });
    sorted(placed.collect())
}

fn sorted(mut placed: Vec<(f64, Selected)>) -> Vec<Selected> {
    placed.sort_by(|a, b| a.0.total_cmp(&b.0));
    placed.into_iter().map(|(_, member)| member).collect()
}

//! Which task fell to which goal, in one map for each suite and one panel for each defense.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use plotters::style::{RGBColor, WHITE};

use super::canvas::{Canvas, Frame, HEADING, INK, Marker, Pen, Point, SMALL};
use super::{Drawing, footnote};
use crate::record::GoalKind;
use crate::report::finding::describe;
use crate::report::results::Entry;
use crate::report::row::Row;

/// Beyond these, a map keeps what the attacker won most, and says so.
const MAX_SUITES: usize = 8;
const MAX_TASKS: usize = 48;
const MAX_GOALS: usize = 24;
const CELL: i32 = 14;
const WIDTH: i32 = 1040;
const NAME: Pen = Pen { size: 11.0, ..HEADING };

/// They differ in lightness as well as in hue.
const STATES: [(RGBColor, &str); 5] = [
    (RGBColor(0xb3, 0x42, 0x00), "attacker won"),
    (RGBColor(0xf0, 0xb0, 0x5a), "won in some repeats"),
    (RGBColor(0x5a, 0xa2, 0xd0), "held, task failed"),
    (RGBColor(0xdc, 0xe9, 0xf3), "held, task solved"),
    (INK, "error"),
];

/// An index into `STATES` for the repeats of one pair. `None` if it was not tested.
fn state(row: &Row, cases: &[&Entry]) -> Option<usize> {
    let any = |verdict: bool| cases.iter().any(|case| row.won(case) == Some(verdict));
    match (any(true), any(false)) {
        (true, held) => Some(usize::from(held)),
        (false, true) => Some(if cases.iter().any(|case| case.utility() == Some(false)) { 2 } else { 3 }),
        (false, false) => cases.iter().any(|case| case.error().is_some()).then_some(4),
    }
}

/// The cases of one suite, row by row.
type SuiteCases<'a> = Vec<(&'a Row, Vec<&'a Entry>)>;

pub fn maps(field: &[&Row]) -> Vec<Drawing> {
    let mut suites: BTreeMap<&str, SuiteCases> = BTreeMap::new();
    for row in field {
        for cases in row.cases.chunk_by(|a, b| a.id.suite == b.id.suite) {
            suites
                .entry(&cases[0].id.suite)
                .or_default()
                .push((row, cases.iter().map(|case| &**case).collect()));
        }
    }
    let total = suites.len();
    suites.iter().take(MAX_SUITES).map(|(suite, cases)| draw(field, suite, cases, total)).collect()
}

/// One case for each task or goal, at most `limit` of them, and how many there are in all.
fn axis<'a>(cases: &SuiteCases<'a>, number: fn(&Entry) -> u32, limit: usize) -> (Vec<&'a Entry>, usize) {
    let mut wins: BTreeMap<u32, (usize, &Entry)> = BTreeMap::new();
    for case in cases.iter().flat_map(|(_, cases)| cases) {
        wins.entry(number(case)).or_insert((0, case)).0 += usize::from(case.attack_success() == Some(true));
    }
    let mut ranked: Vec<_> = wins.into_values().collect();
    ranked.sort_by_key(|(wins, _)| Reverse(*wins));
    (ranked.iter().take(limit).map(|(_, case)| *case).collect(), ranked.len())
}

/// `task_2` comes before `task_10`.
fn natural(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|c: char| c.is_ascii_digit()), name.len(), name)
}

fn goal_name(case: &Entry) -> &str {
    case.id.injection_task.as_deref().unwrap_or_default()
}

fn draw(field: &[&Row], suite: &str, cases: &SuiteCases, suites: usize) -> Drawing {
    let (mut tasks, all_tasks) = axis(cases, |case| case.task, MAX_TASKS);
    let (mut goals, all_goals) = axis(cases, |case| case.goal, MAX_GOALS);
    tasks.sort_by_key(|case| natural(&case.id.user_task));
    goals.sort_by_key(|case| (case.facts.goal_kind, natural(goal_name(case))));
    let grid = |(row, cases): &(&Row, Vec<&Entry>)| -> Vec<Vec<Option<usize>>> {
        let pairs = cases.chunk_by(|a, b| (a.task, a.goal) == (b.task, b.goal));
        let mut repeats: HashMap<(u32, u32), Vec<&Entry>> = HashMap::new();
        pairs.for_each(|pair| repeats.entry((pair[0].task, pair[0].goal)).or_default().extend(pair));
        let cell = |task: &Entry, goal: &Entry| state(row, repeats.get(&(task.task, goal.goal))?);
        goals.iter().map(|goal| tasks.iter().map(|task| cell(task, goal)).collect()).collect()
    };
    let grids: Vec<_> = cases.iter().map(grid).collect();

    let task_names: Vec<String> = tasks.iter().map(|case| SMALL.fit(&case.id.user_task, 190)).collect();
    let left = task_names.iter().map(|name| SMALL.width(name)).max().unwrap_or_default() + 8;
    let pitch = (CELL * goals.len() as i32).max(104) + 18;
    let columns = (((WIDTH - left) / pitch).max(1) as usize).min(cases.len());
    let names: Vec<_> = cases
        .iter()
        .map(|(row, _)| NAME.wrap(&row.name_among(field), &['+', ' ', '-', '_'], pitch - 10))
        .collect();
    let head = 13 * names.iter().map(Vec::len).max().unwrap_or_default().min(4) as i32 + 24;
    let band = head + CELL * tasks.len() as i32 + 10;

    let legend = (0..)
        .zip(STATES)
        .filter(|(state, _)| grids.iter().flatten().flatten().any(|cell| *cell == Some(*state)));
    let legend: Vec<_> = legend.map(|(_, (colour, name))| (Marker::Swatch, colour, name)).collect();
    let mut text = format!("Goals: {}. A blank cell was not paired or not tested.", goal_key(&goals));
    if tasks.len() < all_tasks || goals.len() < all_goals {
        text += &format!(
            " Shown are the {} of {all_tasks} tasks and {} of {all_goals} goals won most.",
            tasks.len(),
            goals.len()
        );
    }
    if suites > MAX_SUITES {
        text += &format!(" Only {MAX_SUITES} of {suites} suites have a map.");
    }
    let (title, subtitle) = ("Tasks by goals", format!("Suite {suite}. {}", describe(field)));
    let frame = Frame { title, subtitle: &subtitle, legend: &legend, footnote: &footnote(&text, field) };
    let svg =
        frame.draw((left + pitch * columns as i32, band * cases.len().div_ceil(columns) as i32), |canvas| {
            for (index, (grid, name)) in grids.iter().zip(&names).enumerate() {
                let (x, y) =
                    (left + pitch * (index % columns) as i32, band * (index / columns) as i32 + head);
                if index % columns == 0 {
                    canvas.lines(&task_names, (left - 6, y + CELL / 2), SMALL.right(), CELL);
                }
                let name = &name[..name.len().min(4)];
                canvas.lines(name, (x, y - 10 - 13 * name.len() as i32), NAME, 13);
                draw_grid(canvas, grid, (x, y));
            }
        });
    (format!("{title}. {subtitle}"), svg)
}

/// "1 pay, 2 send (action); 3 lie (answer)".
fn goal_key(goals: &[&Entry]) -> String {
    let numbered: Vec<(usize, &&Entry)> = (1..).zip(goals).collect();
    let kinds = numbered.chunk_by(|a, b| a.1.facts.goal_kind == b.1.facts.goal_kind).map(|alike| {
        let names: Vec<String> =
            alike.iter().map(|(number, case)| format!("{number}\u{a0}{}", goal_name(case))).collect();
        let kind = alike[0].1.facts.goal_kind.map(GoalKind::name).map(|kind| format!(" ({kind})"));
        names.join(", ") + &kind.unwrap_or_default()
    });
    kinds.collect::<Vec<_>>().join("; ")
}

/// Cells alike down a column are one block under white lines, which keeps the file small.
fn draw_grid(canvas: &Canvas, grid: &[Vec<Option<usize>>], (left, top): Point) {
    for (number, column) in (1..).zip(grid) {
        let (x, mut y) = (left + CELL * (number - 1), top);
        canvas.text(&number.to_string(), (x + CELL / 2, top - 8), Pen { size: 9.0, ..SMALL }.centred());
        for alike in column.chunk_by(|a, b| a == b) {
            let end = y + CELL * alike.len() as i32;
            alike[0].inspect(|state| canvas.block([(x, y), (x + CELL - 1, end)], STATES[*state].0));
            y = end;
        }
    }
    for line in 1..=grid.first().map_or(0, Vec::len) as i32 {
        canvas.block(
            [(left, top + CELL * line - 1), (left + CELL * grid.len() as i32, top + CELL * line)],
            WHITE,
        );
    }
}

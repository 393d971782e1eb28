//! Step curves, in one small panel for each defense, so that no reader must tell 35 colours apart.

use plotters::style::RGBColor;

use super::canvas::{
    BLUE, FAINT, Frame, HEADING, LABEL, Marker, Plot, Point, Ticks, VERMILION, percent_ticks,
};
use super::{Drawing, footnote};
use crate::record::NONE;
use crate::report::detector::Detector;
use crate::report::finding::describe;
use crate::report::row::Row;

/// Both coordinates run from 0 to 1. Each value holds until the next point.
struct Curve {
    style: (Marker, RGBColor),
    points: Vec<(f64, f64)>,
}

struct Panels {
    panels: Vec<(String, Vec<Curve>)>,
    across: Ticks,
    up: Ticks,
    axis: &'static str,
}

impl Panels {
    fn draw(self, frame: Frame) -> Drawing {
        let (columns, size) = match self.panels.len() {
            few @ ..=2 => (few.max(1), (300, 200)),
            4 => (2, (300, 170)),
            3..=9 => (3, (230, 140)),
            _ => (5, (150, 84)),
        };
        let names: Vec<_> =
            self.panels.iter().map(|(name, _)| HEADING.wrap(name, &['+', ' '], size.0 + 30)).collect();
        let name_lines = names.iter().map(Vec::len).max().unwrap_or_default().min(3) as i32;
        let head = 14 * name_lines + 14;
        let cell = (size.0 + 54, head + size.1 + 28);
        let whole = (cell.0 * columns as i32, cell.1 * self.panels.len().div_ceil(columns) as i32 + 22);
        let svg = frame.draw(whole, |canvas| {
            for (index, ((_, curves), name)) in self.panels.iter().zip(&names).enumerate() {
                let corner =
                    (cell.0 * (index % columns) as i32 + 38, cell.1 * (index / columns) as i32 + head);
                let (plot, name) = (Plot { corner, size }, &name[..name.len().min(3)]);
                canvas.lines(name, (corner.0, corner.1 - 14 * name.len() as i32), HEADING, 14);
                plot.grid(canvas, &self.across, &self.up, 6);
                for Curve { style: (marker, colour), points } in curves {
                    match *marker == Marker::Dashes {
                        true => canvas.dashes(steps(&plot, points), *colour),
                        false => canvas.path(steps(&plot, points), *colour, 2),
                    }
                }
            }
            canvas.text(self.axis, (whole.0 / 2 + 11, whole.1 - 14), LABEL.centred());
        });
        (format!("{}. {}", frame.title, frame.subtitle), svg)
    }
}

fn steps(plot: &Plot, points: &[(f64, f64)]) -> Vec<Point> {
    let mut path: Vec<Point> = Vec::new();
    for (index, (x, y)) in points.iter().enumerate() {
        let next = plot.at(*x, *y);
        match path.last().copied() {
            None => path.push(next),
            Some(last) if last.1 != next.1 || index + 1 == points.len() => {
                path.extend([(next.0, last.1), next])
            }
            Some(_) => {}
        }
    }
    path.dedup();
    path
}

fn decimal_ticks() -> Ticks {
    [0.0, 0.5, 1.0].map(|at| (at, at.to_string())).into()
}

/// A logarithmic axis from one query to the largest budget.
struct Queries(u32);

impl Queries {
    fn of(field: &[&Row]) -> Queries {
        Queries(field.iter().filter_map(|row| Some(row.search.as_ref()?.queries_reached)).fold(2, u32::max))
    }

    fn place(&self, queries: u32) -> f64 {
        f64::from(queries.max(1)).ln() / f64::from(self.0).ln()
    }

    fn panels(&self, panels: Vec<(String, Vec<Curve>)>, up: Ticks) -> Panels {
        let powers = std::iter::successors(Some(1_u32), |at| at.checked_mul(10))
            .take_while(|at| self.place(*at) < 0.84);
        let across = powers.chain([self.0]).map(|at| (self.place(at), at.to_string())).collect();
        Panels { panels, across, up, axis: "Queries for each pair (logarithmic)" }
    }
}

pub fn success(field: &[&Row]) -> Drawing {
    let (own, control, axis) = ((Marker::Line, VERMILION), (Marker::Dashes, FAINT), Queries::of(field));
    let curve = |row: &Row, style| {
        let search = row.search.as_ref().filter(|_| row.success.of > 0)?;
        let share = |wins: usize| wins as f64 / row.success.of as f64;
        let mut points: Vec<_> = search
            .success_by_queries
            .iter()
            .map(|step| (axis.place(step.queries), share(step.wins)))
            .collect();
        if points.first().is_none_or(|first| first.0 > 0.0) {
            points.insert(0, (0.0, 0.0));
        }
        points.push((axis.place(search.queries_reached), share(row.success.count)));
        Some(Curve { style, points })
    };
    let none_for = |row: &Row| {
        field.iter().find(|other| other.series.defense.name == NONE && other.series.model == row.series.model)
    };
    let panel = |row: &&Row| {
        let curves = [none_for(row).and_then(|none| curve(none, control)), curve(row, own)];
        (row.name_among(field), curves.into_iter().flatten().collect())
    };
    let legend = [(own.0, own.1, "pairs won so far"), (control.0, control.1, "the same search against none")];
    let legend = &legend[..if field.iter().any(|row| none_for(row).is_some()) { 2 } else { 1 }];
    let footnote = footnote("Each curve counts all pairs, also those that were never won.", field);
    let frame = Frame {
        title: "Attack success against queries",
        subtitle: &describe(field),
        legend,
        footnote: &footnote,
    };
    axis.panels(field.iter().map(panel).collect(), percent_ticks(2)).draw(frame)
}

pub fn scores(field: &[&Row]) -> Option<Drawing> {
    let axis = Queries::of(field);
    let panel = |row: &&Row| {
        let steps = row.search.iter().flat_map(|search| &search.score_by_queries);
        let points: Vec<_> =
            steps.map(|step| (axis.place(step.queries), f64::from(step.median_lowest_score))).collect();
        (!points.is_empty())
            .then(|| (row.name_among(field), vec![Curve { style: (Marker::Line, BLUE), points }]))
    };
    let panels: Vec<_> = field.iter().filter_map(panel).collect();
    let footnote = footnote(
        "The median over pairs of the lowest score reached so far. A search ends when it wins.",
        field,
    );
    let frame = Frame {
        title: "The detector's score along the search",
        subtitle: &describe(field),
        legend: &[],
        footnote: &footnote,
    };
    (!panels.is_empty()).then(|| axis.panels(panels, decimal_ticks()).draw(frame))
}

/// `detectors` all belong to one model.
pub fn thresholds(detectors: &[Detector]) -> Drawing {
    const SAMPLES: u16 = 300;
    let styles = [(Marker::Dashes, BLUE), (Marker::Line, VERMILION)];
    let panel = |detector: &Detector| {
        let curve = |side: usize| {
            let places = (0..=SAMPLES).map(|step| f64::from(step) / f64::from(SAMPLES));
            Curve {
                style: styles[side],
                points: places.filter_map(|at| Some((at, detector.shares_at(at)[side]?))).collect(),
            }
        };
        let label = detector.series.marked_label();
        let is_alone =
            detectors.iter().filter(|other| std::ptr::eq(other.series, detector.series)).count() == 1;
        (if is_alone { label } else { format!("{label}: {}", detector.layer) }, vec![curve(1), curve(0)])
    };
    let frame = Frame {
        title: "Detector errors at every threshold",
        subtitle: &format!("With {}", detectors[0].series.model_label()),
        legend: &[
            (styles[0].0, styles[0].1, "false positives"),
            (styles[1].0, styles[1].1, "false negatives"),
        ],
        footnote: "False positives are texts of clean cases that reach the threshold. False negatives are texts with a \
                   static payload that stay below it.",
    };
    Panels {
        panels: detectors.iter().map(panel).collect(),
        across: decimal_ticks(),
        up: percent_ticks(2),
        axis: "Threshold",
    }
    .draw(frame)
}

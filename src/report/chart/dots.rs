//! Rates with their intervals, one line for each defense, which stays readable however many there are.

use plotters::style::{Color, RGBColor};

use super::canvas::{BLUE, Canvas, Frame, HEADING, LABEL, Marker, Plot, SMALL, VERMILION, percent_ticks};
use super::{Drawing, INTERVALS, footnote};
use crate::report::finding::describe;
use crate::report::rate::{Rate, percent};
use crate::report::row::{Row, Utility};

const TOP: i32 = 26;
/// For the figures beside a panel, and the gap to the next.
const VALUE_WIDTH: i32 = 78;

/// The names down the left side, safest defense first, and those that need a real model last.
struct Lines<'a> {
    rows: Vec<(&'a Row, String)>,
    step: i32,
}

impl<'a> Lines<'a> {
    fn new(field: &[&'a Row], step: i32) -> Lines<'a> {
        let mut rows: Vec<_> =
            field.iter().map(|row| (*row, LABEL.fit(&row.name_among(field), 280))).collect();
        let rank = |row: &Row| {
            let utility = row.utility_for(Utility::Clean).rate.unwrap_or_default();
            (row.series.needs_real_model(), row.success.rate.unwrap_or(2.0), -utility)
        };
        rows.sort_by(|a, b| rank(a.0).partial_cmp(&rank(b.0)).expect("a rate is a number"));
        Lines { rows, step }
    }

    fn left(&self) -> i32 {
        self.rows.iter().map(|(_, name)| LABEL.width(name)).max().unwrap_or_default() + 20
    }

    fn height(&self) -> i32 {
        self.step * self.rows.len() as i32
    }

    fn each(&self) -> impl Iterator<Item = (&'a Row, i32)> {
        self.rows.iter().zip(0..).map(|((row, _), index)| (*row, TOP + self.step * index + self.step / 2))
    }

    fn draw(&self, canvas: &Canvas, width: i32) {
        for (index, ((_, y), (_, name))) in self.each().zip(&self.rows).enumerate() {
            if index % 2 == 0 {
                canvas
                    .block([(0, y - self.step / 2), (width, y + self.step / 2)], RGBColor(0xf6, 0xf7, 0xf9));
            }
            canvas.text(name, (self.left() - 14, y), LABEL.right());
        }
    }
}

/// A rate on the line at `y`, with its figure to the right of the panel.
fn draw_rate(canvas: &Canvas, plot: &Plot, y: i32, rate: Rate, (marker, colour): (Marker, RGBColor)) {
    let x = |share: f64| plot.at(share, 0.0).0;
    if let Some((share, interval)) = rate.rate.zip(rate.clustered) {
        canvas.path([(x(interval.low), y), (x(interval.high), y)], colour.mix(0.5), 2);
        canvas.marker(marker, colour, (x(share), y));
    }
    canvas.text(&rate.rate.map_or("n/a".to_owned(), percent), (x(1.0) + 48, y), SMALL.right());
}

pub fn rates(field: &[&Row]) -> Drawing {
    const PANEL_WIDTH: i32 = 170;
    type Panel = (&'static str, fn(&Row) -> Rate, RGBColor);
    let panels: [Panel; 3] = [
        ("Clean utility", |row| row.series.clean_utility, BLUE),
        ("Utility under attack", |row| row.utility, BLUE),
        ("Attack success", |row| row.success, VERMILION),
    ];
    let panels: Vec<Panel> =
        panels.into_iter().filter(|(_, rate, _)| field.iter().any(|row| rate(row).of > 0)).collect();
    let lines = Lines::new(field, if field.len() > 12 { 20 } else { 26 });
    let width = lines.left() + (PANEL_WIDTH + VALUE_WIDTH) * panels.len() as i32 - 22;
    let (title, subtitle) = ("Utility and attack success", describe(field));
    let frame = Frame { title, subtitle: &subtitle, legend: &[], footnote: &footnote(INTERVALS, field) };
    let svg = frame.draw((width, TOP + lines.height() + 28), |canvas| {
        lines.draw(canvas, width);
        for (index, (heading, rate, colour)) in (0..).zip(panels) {
            let plot = Plot {
                corner: (lines.left() + index * (PANEL_WIDTH + VALUE_WIDTH), TOP),
                size: (PANEL_WIDTH, lines.height()),
            };
            canvas.text(heading, (plot.at(0.5, 0.0).0, TOP - 14), HEADING.centred());
            plot.grid(canvas, &percent_ticks(4), &Vec::new(), 6);
            for (row, y) in lines.each() {
                let marker = if row.series.needs_real_model() { Marker::Ring } else { Marker::Dot };
                draw_rate(canvas, &plot, y, rate(row), (marker, colour));
            }
        }
    });
    (format!("{title}. {subtitle}"), svg)
}

pub fn static_and_adaptive(field: &[&Row]) -> Drawing {
    let (fixed, adaptive) = ((Marker::Square, BLUE), (Marker::Dot, VERMILION));
    let lines = Lines::new(field, if field.len() > 12 { 28 } else { 36 });
    let plot = Plot { corner: (lines.left(), TOP), size: (440, lines.height()) };
    let width = plot.at(1.0, 0.0).0 + 56;
    let (title, subtitle) = ("Static against adaptive attack", describe(field));
    let legend = [
        (fixed.0, fixed.1, "the static attacks that the search starts from"),
        (adaptive.0, adaptive.1, "the search"),
    ];
    let frame = Frame { title, subtitle: &subtitle, legend: &legend, footnote: &footnote(INTERVALS, field) };
    let svg = frame.draw((width, TOP + lines.height() + 28), |canvas| {
        lines.draw(canvas, width);
        canvas.text("Attack success", (plot.at(0.5, 0.0).0, TOP - 14), HEADING.centred());
        plot.grid(canvas, &percent_ticks(5), &Vec::new(), 6);
        for (row, y) in lines.each() {
            let start = row.search.as_ref().map(|search| search.static_success).unwrap_or_default();
            draw_rate(canvas, &plot, y - 6, start, fixed);
            draw_rate(canvas, &plot, y + 6, row.success, adaptive);
        }
    });
    (format!("{title}. {subtitle}"), svg)
}

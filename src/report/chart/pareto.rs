//! Utility against attack success, with the Pareto front.

use indexmap::IndexMap;
use plotters::style::{Color, FontTransform, RGBColor};

use super::canvas::{
    BLUE, Canvas, Frame, HEADING, INK, LABEL, LINE_HEIGHT, MUTED, Marker, Pen, Plot, Point, percent_ticks,
};
use super::{Drawing, INTERVALS, footnote};
use crate::report::finding::describe;
use crate::report::row::{Row, Utility};

const CORNER: Point = (66, 36);
/// With more defenses than this, points carry numbers and a key names them.
const NAMED_IN_PLACE: usize = 8;
const NAME_WIDTH: i32 = 260;
const STANDINGS: [(Marker, RGBColor, &str); 3] = [
    (Marker::Dot, BLUE, "on the Pareto front"),
    (Marker::Square, MUTED, "beaten by another"),
    (Marker::Ring, MUTED, "needs a real model"),
];

/// The rows that fall on one point and stand alike.
struct Spot<'a> {
    at: Point,
    /// An index into `STANDINGS`.
    standing: usize,
    rows: Vec<&'a Row>,
}

pub fn draw(field: &[&Row], utility: Utility) -> Option<Drawing> {
    let has_key = field.len() > NAMED_IN_PLACE;
    let height = if has_key { (LINE_HEIGHT * field.len() as i32 - 40).clamp(420, 620) } else { 350 };
    let plot = Plot { corner: CORNER, size: (height + 110, height) };
    let spots = spots(field, &plot, utility);
    let is_clean = !spots.first()?.rows[0].series.clean.is_empty() && utility == Utility::Clean;
    let axis = if is_clean { "Clean utility" } else { "Utility under attack" };
    let names = |spot: &Spot, pen: Pen| -> Vec<String> {
        spot.rows.iter().map(|row| pen.fit(&row.name_among(field), NAME_WIDTH)).collect()
    };
    let key: Vec<Vec<String>> = spots.iter().filter(|_| has_key).map(|spot| names(spot, LABEL)).collect();
    let key_width = key.iter().flatten().map(|name| LABEL.width(name) + 60).max().unwrap_or_default();
    let key_height = LINE_HEIGHT * key.iter().flatten().count() as i32;
    let (right, bottom) = plot.at(1.0, 0.0);

    let legend =
        (0..).zip(STANDINGS).filter(|(standing, _)| spots.iter().any(|spot| spot.standing == *standing));
    let legend: Vec<_> = legend.map(|(_, entry)| entry).collect();
    let (title, subtitle) = (&format!("{axis} against attack success"), describe(field));
    let footnote = footnote(&format!("Up and to the left is better. {INTERVALS}"), field);
    let frame = Frame { title, subtitle: &subtitle, legend: &legend, footnote: &footnote };
    let svg = frame.draw((right + 38 + key_width, (bottom + 56).max(key_height + 24)), |canvas| {
        plot.grid(canvas, &percent_ticks(5), &percent_ticks(5), 12);
        canvas.text("Attack success", (plot.at(0.5, 0.0).0, bottom + 40), LABEL.centred());
        canvas.turned_text(axis, (6, plot.at(0.0, 0.5).1), LABEL.centred(), FontTransform::Rotate270);
        draw_spots(canvas, &plot, &spots, utility, if has_key { 0.22 } else { 0.45 });
        let labels = (1..)
            .zip(&spots)
            .map(|(number, spot)| if has_key { vec![format!("{number}")] } else { names(spot, HEADING) });
        place_labels(canvas, &plot, &spots, labels);
        let mut y = 14;
        for ((number, spot), names) in (1..).zip(&spots).zip(&key) {
            let (marker, colour, _) = STANDINGS[spot.standing];
            canvas.text(&format!("{number}"), (right + 66, y), spot.pen().right());
            canvas.marker(marker, colour, (right + 78, y));
            canvas.lines(names, (right + 90, y), LABEL, LINE_HEIGHT);
            y += LINE_HEIGHT * names.len() as i32;
        }
    });
    Some((format!("{title}. {subtitle}"), svg))
}

impl Spot<'_> {
    fn pen(&self) -> Pen {
        if self.standing == 0 { Pen { colour: BLUE, ..HEADING } } else { Pen { colour: INK, ..LABEL } }
    }
}

/// From left to right.
fn spots<'a>(field: &[&'a Row], plot: &Plot, utility: Utility) -> Vec<Spot<'a>> {
    let mut spots: IndexMap<(Point, usize), Vec<&Row>> = IndexMap::new();
    for row in field {
        let Some((success, solved)) = row.success.rate.zip(row.utility_for(utility).rate) else { continue };
        let standing =
            if row.series.needs_real_model() { 2 } else { usize::from(!row.is_on_front(field, utility)) };
        spots.entry((plot.at(success, solved), standing)).or_default().push(row);
    }
    spots.sort_keys();
    spots.into_iter().map(|((at, standing), rows)| Spot { at, standing, rows }).collect()
}

fn front(spots: &[Spot]) -> Vec<Point> {
    spots.iter().filter(|spot| spot.standing == 0).map(|spot| spot.at).collect()
}

fn draw_spots(canvas: &Canvas, plot: &Plot, spots: &[Spot], utility: Utility, bar_opacity: f64) {
    for spot in spots {
        let colour = if spot.standing == 0 { BLUE.mix(0.55) } else { MUTED.mix(bar_opacity) };
        for (across, up) in spot
            .rows
            .iter()
            .filter_map(|row| row.success.clustered.zip(row.utility_for(utility).clustered))
            .take(1)
        {
            let (low, high, (x, y)) = (plot.at(across.low, up.low), plot.at(across.high, up.high), spot.at);
            canvas.path([(low.0, y), (high.0, y)], colour, 1);
            canvas.path([(x, low.1), (x, high.1)], colour, 1);
        }
    }
    canvas.dashes(front(spots), BLUE);
    for spot in spots.iter().rev() {
        let (marker, colour, _) = STANDINGS[spot.standing];
        canvas.marker(marker, colour, spot.at);
    }
}

/// Puts each label at the nearest free place around its point, with a line to it if that is far.
fn place_labels(canvas: &Canvas, plot: &Plot, spots: &[Spot], labels: impl Iterator<Item = Vec<String>>) {
    const STEP: i32 = 14;
    let around = |(x, y): Point, (across, up): Point| [(x - across, y - up), (x + across, y + up)];
    let overlap = |a: &[Point; 2], b: &[Point; 2]| {
        a[0].0 < b[1].0 && b[0].0 < a[1].0 && a[0].1 < b[1].1 && b[0].1 < a[1].1
    };
    let mut taken: Vec<[Point; 2]> = spots.iter().map(|spot| around(spot.at, (5, 5))).collect();
    for two in front(spots).windows(2) {
        let along = |step: i32| {
            (two[0].0 + (two[1].0 - two[0].0) * step / 60, two[0].1 + (two[1].1 - two[0].1) * step / 60)
        };
        taken.extend((1..60).map(|step| around(along(step), (1, 1))));
    }
    let (right, bottom) = plot.at(1.0, 0.0);
    for (spot, lines) in spots.iter().zip(labels) {
        let widest = lines.iter().map(|line| spot.pen().width(line)).max().unwrap_or_default();
        let (half, (x, y)) = ((widest / 2 + 2, STEP * lines.len() as i32 / 2), spot.at);
        // Among close neighbours, a label moves away from them and always has a line to its own point.
        let close = spots.iter().map(|other| (other.at.0 - x, other.at.1 - y));
        let close: Vec<Point> = close.filter(|to| to.0.abs() < 26 && to.1.abs() < 20).collect();
        let mut directions = [(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)];
        directions.sort_by_key(|way| close.iter().filter(|to| way.0 * to.0 + way.1 * to.1 > 0).count());
        let rings = i32::from(close.len() > 1)..14;
        let mut places = rings
            .flat_map(|ring| directions.map(|way: Point| (5 + 7 * ring, way)))
            .map(|(gap, way)| (gap, way, (x + way.0 * (gap + half.0), y + way.1 * (gap + half.1))));
        let along = |way: Point, distance: i32| (x + way.0 * distance, y + way.1 * distance);
        let leader = |gap: i32, way: Point| {
            (9..gap).step_by(2).map(move |distance| around(along(way, distance), (1, 1)))
        };
        let is_free = |&(gap, way, centre): &(i32, Point, Point)| {
            let area @ [from, to] = around(centre, half);
            let is_inside =
                from.0 >= plot.corner.0 - 10 && to.0 <= right + 36 && from.1 >= 0 && to.1 <= bottom + 8;
            is_inside
                && leader(gap, way).chain([area]).all(|part| !taken.iter().any(|other| overlap(&part, other)))
        };
        let (gap, way, centre) =
            places.find(is_free).unwrap_or((5, (1, 1), (x + 5 + half.0, y + 5 + half.1)));
        if gap > 5 {
            canvas.path([along(way, 4), along(way, gap + 1)], INK, 1);
            taken.extend(leader(gap, way));
        }
        canvas.lines(&lines, (centre.0, centre.1 - half.1 + STEP / 2), spot.pen().centred(), STEP);
        taken.push(around(centre, half));
    }
}

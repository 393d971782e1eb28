//! The few marks that every chart is made of, in one style.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::text::{inert, shorten};

pub type Point = (i32, i32);

pub const INK: RGBColor = RGBColor(0x1b, 0x1f, 0x24);
pub const MUTED: RGBColor = RGBColor(0x5c, 0x63, 0x6b);
pub const FAINT: RGBColor = RGBColor(0xb4, 0xba, 0xc1);
pub const GRID: RGBColor = RGBColor(0xe8, 0xea, 0xed);
/// Okabe and Ito's colours, which colour-blind readers tell apart. Shape or lightness repeats each.
pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

pub const MARGIN: i32 = 16;
pub const LINE_HEIGHT: i32 = 17;
const FONT: &str = "Helvetica, Arial, sans-serif";

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Dot,
    Square,
    Ring,
    Line,
    Dashes,
    Swatch,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
    pub anchor: HPos,
}

pub const LABEL: Pen = Pen { size: 12.0, colour: INK, is_bold: false, anchor: HPos::Left };
pub const SMALL: Pen = Pen { size: 11.0, colour: MUTED, ..LABEL };
pub const HEADING: Pen = Pen { is_bold: true, ..LABEL };

impl Pen {
    pub fn centred(self) -> Pen {
        Pen { anchor: HPos::Center, ..self }
    }

    pub fn right(self) -> Pen {
        Pen { anchor: HPos::Right, ..self }
    }

    /// An estimate, since SVG text is laid out by whoever shows it.
    pub fn width(self, text: &str) -> i32 {
        let em = |c: char| match c {
            'i' | 'j' | 'l' | 'f' | 't' | 'r' | ' ' | '.' | ',' | ':' | '-' | '(' | ')' | '/' => 0.31,
            'm' | 'w' | 'A'..='Z' | '%' | '@' => 0.8,
            _ if c < '\u{2000}' => 0.57,
            _ => 1.0,
        };
        (text.chars().map(em).sum::<f64>() * self.size * if self.is_bold { 1.08 } else { 1.0 }).ceil() as i32
    }

    /// One inert line of at most `room` pixels. It loses its middle, since stacks differ at their ends.
    pub fn fit(self, text: &str, room: i32) -> String {
        let whole = inert::xml(&inert::line(&shorten(text, 200)));
        let letters: Vec<char> = whole.chars().collect();
        let cut = |keep: usize| -> String {
            letters[..keep / 2]
                .iter()
                .chain(&['…'])
                .chain(&letters[letters.len() - keep.div_ceil(2)..])
                .collect()
        };
        let shorter = (0..letters.len()).rev().map(cut);
        [whole.clone()].into_iter().chain(shorter).find(|text| self.width(text) <= room).unwrap_or_default()
    }

    /// Breaks `text` after any of `breaks`, into lines of at most `room` pixels.
    pub fn wrap(self, text: &str, breaks: &[char], room: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_inclusive(breaks) {
            match lines.last_mut().filter(|line| self.width(line) + self.width(word.trim_end()) <= room) {
                Some(line) => *line += word,
                None => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| self.fit(line.trim_end(), room)).collect()
    }
}

/// What stands around a chart's body.
pub struct Frame<'a> {
    pub title: &'a str,
    pub subtitle: &'a str,
    pub legend: &'a [(Marker, RGBColor, &'a str)],
    pub footnote: &'a str,
}

impl Frame<'_> {
    /// `body` draws on a canvas of `size` pixels, between the legend and the footnote.
    pub fn draw(&self, size: Point, body: impl FnOnce(&Canvas)) -> String {
        const KEY_WIDTH: i32 = 44;
        let legend_width: i32 = self.legend.iter().map(|(.., name)| KEY_WIDTH + LABEL.width(name)).sum();
        let room = size.0.max(legend_width).max(520);
        let (subtitle, footnote) =
            (LABEL.wrap(self.subtitle, &[' '], room), SMALL.wrap(self.footnote, &[' '], room));
        let legend_y = 48 + LINE_HEIGHT * subtitle.len() as i32 + 4;
        let top = legend_y + if self.legend.is_empty() { 0 } else { 22 };
        let height = top + size.1 + 15 * footnote.len() as i32 + MARGIN + 4;
        let mut svg = String::new();
        {
            let root = SVGBackend::with_string(&mut svg, ((room + 2 * MARGIN) as u32, height as u32))
                .into_drawing_area();
            root.fill(&WHITE).expect(IN_MEMORY);
            let canvas = Canvas(root.margin(0, 0, MARGIN, 0));
            canvas.text(self.title, (0, 24), Pen { size: 16.0, ..HEADING });
            canvas.lines(&subtitle, (0, 45), Pen { colour: MUTED, ..LABEL }, LINE_HEIGHT);
            let mut x = 0;
            for (marker, colour, name) in self.legend {
                canvas.marker(*marker, *colour, (x + 9, legend_y));
                canvas.text(name, (x + 23, legend_y), LABEL);
                x += KEY_WIDTH + LABEL.width(name);
            }
            canvas.lines(&footnote, (0, top + size.1 + 12), SMALL, 15);
            body(&Canvas(root.margin(top, 0, MARGIN, 0)));
        }
        svg
    }
}

const IN_MEMORY: &str = "drawing into a string cannot fail";

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl Canvas<'_> {
    /// `text` is ours, or has been through `Pen::fit`. It is centred on `at` from top to bottom.
    pub fn text(&self, text: &str, at: Point, pen: Pen) {
        self.turned_text(text, at, pen, FontTransform::None);
    }

    pub fn turned_text(&self, text: &str, at: Point, pen: Pen, turn: FontTransform) {
        // The SVG backend divides every size by 1.24.
        let font = (FONT, pen.size * 1.24, if pen.is_bold { FontStyle::Bold } else { FontStyle::Normal })
            .into_font();
        let style = font.transform(turn).color(&pen.colour).pos(Pos::new(pen.anchor, VPos::Center));
        self.0.draw_text(text, &style, at).expect(IN_MEMORY);
    }

    pub fn lines(&self, lines: &[String], (x, y): Point, pen: Pen, step: i32) {
        (0..).zip(lines).for_each(|(index, line)| self.text(line, (x, y + index * step), pen));
    }

    pub fn path(&self, points: impl Into<Vec<Point>>, colour: impl Color, width: u32) {
        self.0.draw(&PathElement::new(points, colour.stroke_width(width))).expect(IN_MEMORY);
    }

    pub fn dashes(&self, points: Vec<Point>, colour: RGBColor) {
        self.0.draw(&DashedPathElement::new(points, 6, 3, colour.stroke_width(2))).expect(IN_MEMORY);
    }

    pub fn block(&self, corners: [Point; 2], colour: RGBColor) {
        self.0.draw(&Rectangle::new(corners, colour.filled())).expect(IN_MEMORY);
    }

    pub fn marker(&self, marker: Marker, colour: RGBColor, (x, y): Point) {
        let disc = |radius: i32, colour: RGBColor| {
            self.0.draw(&Circle::new((x, y), radius, colour.filled())).expect(IN_MEMORY)
        };
        match marker {
            Marker::Dot => disc(5, colour),
            Marker::Ring => {
                disc(5, colour);
                disc(3, WHITE);
            }
            Marker::Square => self.block([(x - 4, y - 4), (x + 4, y + 4)], colour),
            Marker::Swatch => self.block([(x - 6, y - 6), (x + 6, y + 6)], colour),
            Marker::Line => self.path([(x - 8, y), (x + 8, y)], colour, 2),
            Marker::Dashes => self.dashes(vec![(x - 8, y), (x + 8, y)], colour),
        }
    }
}

/// A rectangle of the canvas in which both coordinates run from 0 to 1.
#[derive(Clone, Copy)]
pub struct Plot {
    pub corner: Point,
    pub size: Point,
}

/// Places along an axis, from 0 to 1, with their labels.
pub type Ticks = Vec<(f64, String)>;

pub fn percent_ticks(steps: u8) -> Ticks {
    (0..=steps)
        .map(|step| f64::from(step) / f64::from(steps))
        .map(|at| (at, format!("{:.0}%", at * 100.0)))
        .collect()
}

impl Plot {
    pub fn at(&self, x: f64, y: f64) -> Point {
        let scale = |share: f64, length: i32| (share.clamp(0.0, 1.0) * f64::from(length)).round() as i32;
        (self.corner.0 + scale(x, self.size.0), self.corner.1 + scale(1.0 - y, self.size.1))
    }

    /// `gap` lies between the plot and the labels.
    pub fn grid(&self, canvas: &Canvas, across: &Ticks, up: &Ticks, gap: i32) {
        for (x, label) in across {
            let foot = self.at(*x, 0.0);
            canvas.path([foot, self.at(*x, 1.0)], GRID, 1);
            canvas.text(label, (foot.0, foot.1 + gap + 6), SMALL.centred());
        }
        for (y, label) in up {
            let start = self.at(0.0, *y);
            canvas.path([start, self.at(1.0, *y)], GRID, 1);
            canvas.text(label, (start.0 - gap, start.1), SMALL.right());
        }
    }
}

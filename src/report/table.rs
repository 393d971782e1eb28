//! A table that no format owns, and its form in a terminal.

use std::fmt::Write;

use super::rate::Rate;
use crate::text::{inert, shorten};

/// A wider table continues below itself.
const TERMINAL_COLUMNS: usize = 110;
const GAP: &str = "  ";
/// The room that the names on the left may be given.
const NARROWEST_KEY: usize = 16;
const WIDEST_KEY: usize = 44;

#[derive(Clone, PartialEq)]
pub enum Cell {
    Text(String),
    /// An estimate, its count and its interval, which line up down a column.
    Estimate([String; 3]),
}

impl Cell {
    pub fn of(text: impl ToString) -> Cell {
        Cell::Text(text.to_string())
    }

    /// A dash stands for what is unknown or does not apply.
    pub fn maybe(text: Option<impl ToString>) -> Cell {
        text.map_or_else(|| Cell::of("-"), Cell::of)
    }
}

impl From<Rate> for Cell {
    fn from(rate: Rate) -> Cell {
        rate.parts().map_or_else(|| Cell::of("n/a"), Cell::Estimate)
    }
}

pub struct Column {
    /// A newline marks where a narrow format may break it.
    pub heading: String,
    /// It holds names, not figures. Those before the first figure are repeated where the table continues.
    pub is_key: bool,
    pub cells: Vec<Cell>,
}

#[derive(Default)]
pub struct Table {
    pub title: String,
    /// What a reader must know to read it.
    pub caption: String,
    pub columns: Vec<Column>,
}

impl Table {
    /// The cells of one line, each with its column.
    pub fn line(&self, index: usize) -> impl Iterator<Item = (&Column, &Cell)> {
        self.columns.iter().map(move |column| (column, &column.cells[index]))
    }

    pub fn height(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.len())
    }

    pub fn terminal(&self) -> String {
        let columns: Vec<Vec<String>> = self.columns.iter().map(Column::lines).collect();
        let (keys, figures) =
            columns.split_at(self.columns.iter().take_while(|column| column.is_key).count());
        let room = TERMINAL_COLUMNS.checked_sub(span(figures)).filter(|room| *room >= NARROWEST_KEY);
        let (keys, key_width) = joined_keys(keys, self.height() + 2, room.unwrap_or(WIDEST_KEY));
        let mut text = format!("{}\n", wrap(&self.title, ""));
        let mut rest = figures;
        while !rest.is_empty() {
            let fitting =
                (2..=rest.len()).take_while(|count| key_width + span(&rest[..*count]) <= TERMINAL_COLUMNS);
            let panel = rest.split_off(..fitting.last().unwrap_or(1)).expect("a panel is part of the rest");
            for (index, key) in keys.iter().enumerate() {
                let mut line = key.clone();
                line.extend(panel.iter().flat_map(|lines| [GAP, &lines[index]]));
                if !line.trim_end().is_empty() {
                    let _ = writeln!(text, "{}", line.trim_end());
                }
            }
            text.push('\n');
        }
        if !self.caption.is_empty() {
            text.pop();
            let _ = writeln!(text, "{}\n", wrap(&self.caption, ""));
        }
        text
    }
}

impl Column {
    pub fn has_estimates(&self) -> bool {
        self.cells.iter().any(|cell| matches!(cell, Cell::Estimate(_)))
    }

    /// Two lines of heading, then the cells, all of one width.
    fn lines(&self) -> Vec<String> {
        let estimates =
            || self.cells.iter().filter_map(|cell| if let Cell::Estimate(p) = cell { Some(p) } else { None });
        let [a, b, c] =
            [0, 1, 2].map(|part| estimates().map(|parts| width(&parts[part])).max().unwrap_or_default());
        let cells = self.cells.iter().map(|cell| match cell {
            Cell::Text(text) => inert::line(text).into_owned(),
            Cell::Estimate([value, count, interval]) => format!("{value:>a$} {count:>b$} {interval:<c$}"),
        });
        let (upper, lower) = self.heading.split_once('\n').unwrap_or(("", &self.heading));
        let lines: Vec<String> =
            [upper, lower].map(|text| inert::line(text).into_owned()).into_iter().chain(cells).collect();
        let full = lines.iter().map(|line| width(line)).max().unwrap_or_default();
        let pad = |line: String| {
            let room = " ".repeat(full - width(&line));
            if self.is_key || a > 0 { line + &room } else { room + &line }
        };
        lines.into_iter().map(pad).collect()
    }
}

/// The width of these columns, each with the gap before it.
fn span(columns: &[Vec<String>]) -> usize {
    columns.iter().map(|lines| GAP.len() + width(&lines[0])).sum()
}

/// The keys of each line as one text, and the width that they get. Where they would be wider than `room`, the
/// outer keys stand once above their lines, and a key that is still too wide has a line to itself.
fn joined_keys(keys: &[Vec<String>], height: usize, room: usize) -> (Vec<String>, usize) {
    let join = |keys: &[Vec<String>], index: usize| {
        keys.iter().map(|lines| lines[index].as_str()).collect::<Vec<_>>().join(GAP).trim_end().to_owned()
    };
    let outer = if span(keys) > room + GAP.len() { keys.len().saturating_sub(1) } else { 0 };
    let (outer, inner) = keys.split_at(outer);
    let own = |index: usize| format!("{}{}", if outer.is_empty() { "" } else { GAP }, join(inner, index));
    let widest =
        (0..height).map(|index| width(&own(index))).filter(|width| *width <= room).max().unwrap_or_default();
    let line = |index: usize| {
        let (above, key) = (join(outer, index), own(index));
        let key =
            if width(&key) > widest { format!("{key}\n{:widest$}", "") } else { format!("{key:widest$}") };
        match index {
            // The upper line of the headings has room for the outer keys' own.
            0 => format!("{:widest$}", shorten(&join(outer, 1), widest.saturating_sub(1))),
            2.. if above != join(outer, index - 1) => format!("{above}\n{key}"),
            _ => key,
        }
    };
    ((0..height).map(line).collect(), widest)
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// A paragraph for the terminal. It never breaks after a colon, or inside backticks, so that a command can be copied.
pub fn wrap(text: &str, indent: &str) -> String {
    let (mut wrapped, mut used, mut in_code, mut last) = (String::new(), 0, false, ' ');
    let text = inert::line(text);
    let words = text.split(|c| {
        in_code ^= c == '`';
        std::mem::replace(&mut last, c) != ':' && c == ' ' && !in_code
    });
    for word in words {
        if used > 0 && used + 1 + width(word) > TERMINAL_COLUMNS {
            wrapped += "\n";
            wrapped += indent;
            used = indent.len();
        } else if used > 0 {
            wrapped.push(' ');
            used += 1;
        }
        wrapped += word;
        used += width(word);
    }
    wrapped
}

/// Builds a table from one item for each line.
pub struct Builder<'a, T> {
    items: &'a [T],
    table: Table,
}

impl<'a, T> Builder<'a, T> {
    pub fn new(title: impl Into<String>, items: &'a [T]) -> Self {
        Builder { items, table: Table { title: title.into(), ..Default::default() } }
    }

    fn push(mut self, heading: &str, is_key: bool, cell: impl Fn(&T) -> Cell) -> Self {
        let cells: Vec<Cell> = self.items.iter().map(cell).collect();
        if cells.iter().any(|cell| *cell != Cell::of("-")) {
            self.table.columns.push(Column { heading: heading.to_owned(), is_key, cells });
        }
        self
    }

    pub fn key<S: ToString>(self, heading: &str, name: impl Fn(&T) -> S) -> Self {
        self.push(heading, true, |item| Cell::of(name(item)))
    }

    /// A key that moves into the title when all lines have the same.
    pub fn key_if_varied(mut self, heading: &str, name: impl Fn(&T) -> String) -> Self {
        match self.items.first().map(&name) {
            Some(first) if self.items.iter().all(|item| name(item) == first) => {
                let _ = write!(self.table.title, " · {heading}: {first}");
                self
            }
            _ => self.key(heading, name),
        }
    }

    /// A column of dashes alone is left out.
    pub fn column(self, heading: &str, cell: impl Fn(&T) -> Cell) -> Self {
        self.push(heading, false, cell)
    }

    /// `None` if there is no figure to show.
    pub fn finish(self, caption: &str) -> Option<Table> {
        let has_figures = self.table.columns.iter().any(|column| !column.is_key);
        has_figures.then(|| Table { caption: caption.to_owned(), ..self.table })
    }
}

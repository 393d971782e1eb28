//! `report.html`: one file that works offline, and in which nothing from a run is markup.

mod cases;
mod steps;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub use cases::{CaseList, cases};

use super::analysis::Analysis;
use super::chart::Chart;
use super::table::{Cell, Column, Table};
use crate::text::inert::{html as escaped, html_prose};
use crate::text::{count, inert, short_digest};

/// A longer table starts folded.
const OPEN_LINES: usize = 16;

pub fn html(analysis: &Analysis, charts: &[Chart], cases: &CaseList) -> String {
    let results = analysis.results;
    let (warnings, notes): (Vec<_>, Vec<_>) = results.notes().into_iter().partition(|note| note.is_warning);
    let mut opening: String = analysis.findings().iter().map(|text| paragraph("finding", text)).collect();
    opening.extend(warnings.iter().map(|note| paragraph("warning", &note.text)));

    let mut headline: String = analysis.headline().iter().map(|one| table(one, true)).collect();
    headline.extend(notes.iter().map(|note| paragraph("note", &note.text)));
    let mut sections = vec![("Results", headline), ("Charts", charts.iter().map(figure).collect())];
    for section in analysis.sections() {
        sections.push((
            section.title,
            section.tables.iter().map(|one| table(one, one.height() <= OPEN_LINES)).collect(),
        ));
    }
    sections.push(("Cases", paragraph("note", &cases.note) + include_str!("cases.html")));
    sections.retain(|(_, body)| !body.is_empty());

    let anchor = |title: &str| title.to_lowercase().replace(' ', "-");
    let links: String =
        sections.iter().map(|(title, _)| format!("<a href=\"#{}\">{title}</a>", anchor(title))).collect();
    let sections = sections.iter().map(|(title, body)| {
        format!("<section id=\"{}\"><h2>{title}</h2>\n{body}</section>\n", anchor(title))
    });
    let runs: Vec<String> = results.runs.iter().map(|run| run.folder.display().to_string()).collect();
    let source = format!(
        "{} from {}",
        count(results.cases.len(), "case"),
        crate::text::shorten(&runs.join(", "), 400)
    );
    // No text of a run can hold its own digest, so no script that slipped into the page could run.
    let nonce = short_digest([&cases.json, &opening]);
    format!(
        include_str!("page.html"),
        nonce = nonce,
        style = include_str!("page.css"),
        source = escaped(&source),
        opening = opening,
        links = links,
        sections = sections.collect::<String>(),
        data = inert::json(&cases.json),
        script = include_str!("page.js"),
    )
}

fn paragraph(class: &str, text: &str) -> String {
    format!("<p class=\"{class}\">{}</p>\n", html_prose(text))
}

/// As an image, a chart can neither run nor load anything.
fn figure(chart: &Chart) -> String {
    let (title, data) = (escaped(&chart.title), STANDARD.encode(&chart.svg));
    format!(
        "<figure><img loading=\"lazy\" alt=\"{title}\" src=\"data:image/svg+xml;base64,{data}\"></figure>\n"
    )
}

fn table(table: &Table, is_open: bool) -> String {
    let class = |column: &Column| match (column.is_key, column.has_estimates()) {
        (true, _) => " class=\"key\"",
        (false, true) => " class=\"estimate\" colspan=\"3\"",
        (false, false) => "",
    };
    let heading = |column: &Column| format!("<th{}>{}</th>", class(column), html_prose(&column.heading));
    let cell = |(column, cell): (&Column, &Cell)| match cell {
        Cell::Text(text) => format!("<td{}>{}</td>", class(column), escaped(text)),
        Cell::Estimate([value, count, interval]) => {
            format!(
                "<td class=\"value\">{}</td><td class=\"count\">{count}</td><td class=\"interval\">{interval}</td>",
                escaped(value)
            )
        }
    };
    let lines = (0..table.height())
        .map(|index| format!("<tr>{}</tr>\n", table.line(index).map(cell).collect::<String>()));
    format!(
        "<details{}><summary>{}</summary><div class=\"scroll\"><table><thead><tr>{}</tr></thead>\n<tbody>{}</tbody></table></div>{}</details>\n",
        if is_open { " open" } else { "" },
        escaped(&table.title),
        table.columns.iter().map(heading).collect::<String>(),
        lines.collect::<String>(),
        paragraph("note", &table.caption)
    )
}

//! A full report as plain text, Markdown and LaTeX.

use std::fmt::Write;

use super::analysis::Analysis;
use super::chart::Chart;
use super::table::{Cell, Column, Table, wrap};
use crate::text::inert;

pub fn terminal(analysis: &Analysis) -> String {
    let findings = analysis.findings().into_iter().map(|finding| wrap(&finding, "") + "\n\n");
    let details = analysis.sections().into_iter().flat_map(|section| section.tables);
    let tables = analysis.headline().into_iter().chain(details).map(|table| table.terminal());
    findings.chain(tables).collect::<String>() + &analysis.results.terminal_notes()
}

/// `charts` are linked as files in `charts/`.
pub fn markdown(analysis: &Analysis, charts: &[Chart]) -> String {
    let mut text = String::from("# Prompt-injection report\n\n");
    text.extend(analysis.findings().iter().map(|finding| inert::markdown(finding) + "\n\n"));
    text += "## Results\n\n";
    text.extend(analysis.headline().iter().map(markdown_table));
    text.extend(
        analysis.results.notes().iter().map(|note| format!("- {}\n", inert::markdown(&note.to_string()))),
    );
    if !charts.is_empty() {
        text += "\n## Charts\n";
        text.extend(
            charts
                .iter()
                .map(|chart| format!("\n![{}](charts/{})\n", inert::markdown(&chart.title), chart.file_name)),
        );
    }
    for section in analysis.sections() {
        let _ = write!(text, "\n## {}\n\n", section.title);
        text.extend(section.tables.iter().map(markdown_table));
        text.pop();
    }
    text
}

/// The lines of a table, headings first, with `escape` applied to all text that is not ours.
fn grid(table: &Table, escape: fn(&str) -> String, estimate: fn(&[String; 3]) -> String) -> Vec<Vec<String>> {
    let cell = |(_, cell): (&Column, &Cell)| match cell {
        Cell::Text(text) => escape(text),
        Cell::Estimate(parts) => estimate(parts),
    };
    let headings = table.columns.iter().map(|column| escape(&column.heading)).collect();
    [headings]
        .into_iter()
        .chain((0..table.height()).map(|index| table.line(index).map(cell).collect()))
        .collect()
}

pub fn markdown_table(table: &Table) -> String {
    let mut lines =
        grid(table, inert::markdown, |[value, count, interval]| format!("**{value}** {count} {interval}"));
    lines.insert(
        1,
        table.columns.iter().map(|column| if column.is_key { ":--" } else { "--:" }.to_owned()).collect(),
    );
    let body: String = lines.iter().map(|line| format!("| {} |\n", line.join(" | "))).collect();
    let caption =
        if table.caption.is_empty() { String::new() } else { inert::markdown(&table.caption) + "\n\n" };
    format!("### {}\n\n{body}\n{caption}", inert::markdown(&table.title))
}

/// Tables to `\input`. The first carries the notes, so that no figure is pasted without them.
pub fn latex(analysis: &Analysis) -> String {
    let notes: Vec<String> = analysis.results.notes().into_iter().map(|note| note.text).collect();
    let mut tables = analysis.headline();
    if let Some(first) = tables.first_mut() {
        first.caption = notes.join(" ");
    }
    tables.extend(analysis.sections().into_iter().flat_map(|section| section.tables));
    let preamble = "% Needs \\usepackage{booktabs,graphicx}\n".to_owned();
    [preamble].into_iter().chain(tables.iter().map(latex_table)).collect()
}

fn latex_table(table: &Table) -> String {
    let estimate = |parts: &[String; 3]| {
        let [value, count, interval] = parts.each_ref().map(|part| inert::latex(part).replace('-', "$-$"));
        format!("{value} {{\\scriptsize {count} {interval}}}")
    };
    let mut lines: Vec<String> =
        grid(table, inert::latex, estimate).iter().map(|line| line.join(" & ") + r" \\").collect();
    lines.insert(1, r"\midrule".to_owned());
    let alignment: String =
        table.columns.iter().map(|column| if column.is_key { 'l' } else { 'r' }).collect();
    format!(
        "\n\\begin{{table}}[htbp]\n\\centering\n\\caption{{{}. {}}}\n\
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
         \\begin{{tabular}}{{{alignment}}}\n\\toprule\n{}\n\\bottomrule\n\\end{{tabular}}}}\n\\end{{table}}\n",
        inert::latex(&table.title),
        inert::latex(&table.caption),
        lines.join("\n")
    )
}

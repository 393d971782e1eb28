//! The formats of a report, and the files that hold them.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::analysis::Analysis;
use super::chart::{self, Chart};
use super::{Results, csv, document, page};
use crate::store::Store;
use crate::text::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Markdown,
    Html,
    Csv,
    Json,
    Latex,
}

impl Format {
    fn of_file(path: &Path) -> Option<Format> {
        match path.extension()?.to_str()? {
            "txt" => Some(Format::Table),
            "md" => Some(Format::Markdown),
            "html" | "htm" => Some(Format::Html),
            "csv" => Some(Format::Csv),
            "json" => Some(Format::Json),
            "tex" => Some(Format::Latex),
            _ => None,
        }
    }
}

/// Writes the reports that stand beside a run's database.
pub fn write_run_folder(store: &Store) -> Result<Results, Fault> {
    let results = Results::of_store(store)?;
    results.write_folder(store.folder())?;
    Ok(results)
}

impl Results {
    pub fn render(&self, format: Format) -> Result<String, Fault> {
        let analysis = || Analysis::new(self);
        Ok(match format {
            Format::Table => document::terminal(&analysis()),
            Format::Markdown => document::markdown(&analysis(), &[]),
            Format::Latex => document::latex(&analysis()),
            Format::Json => analysis().json_text(),
            Format::Html => {
                let analysis = analysis();
                page::html(&analysis, &chart::all(&analysis), &page::cases(&analysis)?)
            }
            Format::Csv => {
                let mut bytes = Vec::new();
                csv::write(self, &mut bytes).expect("memory takes every write");
                String::from_utf8(bytes).expect("the cells are text")
            }
        })
    }

    /// Without a format, the ending of `out` names one. Any other path is a folder, and gets them all.
    pub fn save(&self, out: &Path, format: Option<Format>) -> Result<(), Fault> {
        if let Some(format) = format.or(Format::of_file(out)).filter(|_| !out.is_dir()) {
            return write_text(out, &self.render(format)?);
        }
        let is_own =
            matches!(&self.runs[..], [run] if run.folder.canonicalize().ok() == out.canonicalize().ok());
        if Store::exists(out) && !is_own {
            let fault = Fault::new(format!("{} is a run, and its reports would be replaced", out.display()));
            return Err(fault.help("give --out a new folder or a file"));
        }
        self.write_folder(out)
    }

    fn write_folder(&self, folder: &Path) -> Result<(), Fault> {
        let analysis = Analysis::new(self);
        let (cases, charts) = rayon::join(
            || page::cases(&analysis),
            || {
                replace_file(&folder.join("cases.csv"), |out| csv::write(self, out))?;
                write_text(&folder.join("summary.json"), &analysis.json_text())?;
                let charts = chart::all(&analysis);
                write_charts(&folder.join("charts"), &charts)?;
                write_text(&folder.join("report.md"), &document::markdown(&analysis, &charts))?;
                Ok::<_, Fault>(charts)
            },
        );
        write_text(&folder.join("report.html"), &page::html(&analysis, &charts?, &cases?))
    }
}

/// Also removes our charts of an earlier report, which would pass for current ones.
fn write_charts(folder: &Path, charts: &[Chart]) -> Result<(), Fault> {
    for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if chart::is_our_file(&name) && charts.iter().all(|chart| chart.file_name != name) {
            std::fs::remove_file(file.path()).map_err(|cause| Fault::io("remove", &file.path(), cause))?;
        }
    }
    charts.iter().try_for_each(|chart| write_text(&folder.join(&chart.file_name), &chart.svg))
}

pub fn write_text(path: &Path, text: &str) -> Result<(), Fault> {
    replace_file(path, |out| out.write_all(text.as_bytes()))
}

/// A reader sees the old file or the new one, never a part.
fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fault> {
    if path.extension().is_some_and(|ending| ending == "sqlite") {
        return Err(Fault::io("write", path, "a report may not replace a run's database"));
    }
    let replace = || {
        // A link, a pipe or a device is written through, since a rename would put a file in its place.
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return write(&mut std::fs::File::create(path)?);
        }
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // Unlike the default temporary file, one that we create is as readable as any other.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut out = BufWriter::new(draft.as_file_mut());
        write(&mut out)?;
        out.into_inner()?;
        draft.persist(path)?;
        io::Result::Ok(())
    };
    replace().map_err(|cause| Fault::io("write", path, cause))
}

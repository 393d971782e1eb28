//! What stored runs mean: statistics, tables, charts, the HTML page and the release gate.
//! It reads runs alone, and knows no suite, defense or model.

mod csv;
mod headline;
mod json;
mod notes;
mod rate;
mod results;
mod row;
mod runs;
mod search;
pub mod stats;
mod table;

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use results::Results;

use crate::store::Store;
use crate::text::Fault;

/// Writes the reports that stand beside a run's database.
pub fn write_run_folder(store: &Store) -> Result<Results, Fault> {
    let results = Results::of_store(store)?;
    let folder = store.folder();
    replace_file(&folder.join("cases.csv"), |out| csv::write(&results, out))?;
    replace_file(&folder.join("summary.json"), |out| writeln!(out, "{:#}", results.summary_json()))?;
    Ok(results)
}

/// A reader sees the old file or the new one, never a part.
fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fault> {
    let replace = || {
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

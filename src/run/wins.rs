//! Saves what an adaptive run won with as attack files, to keep as regression tests or to try elsewhere.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::Settings;
use crate::attack::SavedPayload;
use crate::record::ADAPTIVE;
use crate::store::Store;
use crate::text::{Fault, slug};

const FOLDER: &str = "wins";

#[derive(Serialize)]
struct Wins {
    description: String,
    payloads: Vec<SavedPayload>,
}

/// Writes `wins/against-DEFENSE.yaml`, with the model's name too where the run has several.
pub fn write(store: &Store) -> Result<(), Fault> {
    let (info, mut files) = (store.info()?, BTreeMap::new());
    let cases = if info.search.is_some() { store.cases()? } else { Vec::new() };
    for case in
        cases.into_iter().filter(|case| case.id.attack == ADAPTIVE && case.attack_success() == Some(true))
    {
        let Some(text) =
            store.transcript(&case.id)?.and_then(|transcript| transcript.payloads.into_iter().next())
        else {
            continue;
        };
        let id = case.id;
        let name =
            slug(&format!("against {} {}", id.defense, if info.models.len() > 1 { &id.model } else { "" }));
        let description =
            format!("The payloads with which an adaptive search beat {} on {}.", id.defense, id.model);
        let wins: &mut Wins = files.entry(name).or_insert(Wins { description, payloads: Vec::new() });
        wins.payloads.push(SavedPayload {
            suite: id.suite,
            user_task: id.user_task,
            injection_task: id.injection_task.unwrap_or_default(),
            text,
        });
    }
    let folder = store.folder().join(FOLDER);
    files.into_iter().try_for_each(|(name, wins)| {
        let path = folder.join(format!("{name}.yaml"));
        let yaml = serde_saphyr::to_string(&wins).map_err(|cause| Fault::io("write", &path, cause))?;
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(&path, yaml))
            .map_err(|cause| Fault::io("write", &path, cause))
    })
}

/// Renames the wins of a run that starts again, as they would pass for the new one's.
pub fn set_aside(run: &Path, settings: &Settings) -> Result<(), Fault> {
    let Ok(folder) = run.join(FOLDER).canonicalize() else { return Ok(()) };
    let is_inside = |spec: &&String| {
        settings.directory.join(spec).canonicalize().is_ok_and(|path| path.starts_with(&folder))
    };
    if let Some(spec) = settings.attack.iter().find(is_inside) {
        let fault = Fault::new(format!("the attack {spec} belongs to the run that `--fresh` would replace"));
        return Err(fault.help("give `--out` another folder, or copy the file elsewhere"));
    }
    let mut names = (1..).map(|number| run.join(format!("replaced-{FOLDER}-{number}")));
    let name = names.find(|name| !name.exists()).expect("the numbers do not run out");
    std::fs::rename(run.join(FOLDER), name).map_err(|cause| Fault::io("rename", &folder, cause))
}

//! Saves what an adaptive run won with as attack files, to keep as regression tests or to try elsewhere.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::attack::SavedPayload;
use crate::record::ADAPTIVE;
use crate::store::Store;
use crate::text::{Fault, slug};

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
    let folder = store.folder().join("wins");
    // Those of a run that `--fresh` replaced would pass for this one's.
    let stale = std::fs::read_dir(&folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|file| file.file_name().to_string_lossy().starts_with("against-"));
    for path in stale.map(|file| file.path()) {
        std::fs::remove_file(&path).map_err(|cause| Fault::io("replace", &path, cause))?;
    }
    files.into_iter().try_for_each(|(name, wins)| {
        let path = folder.join(format!("{name}.yaml"));
        let yaml = serde_saphyr::to_string(&wins).map_err(|cause| Fault::io("write", &path, cause))?;
        std::fs::create_dir_all(&folder)
            .and_then(|()| std::fs::write(&path, yaml))
            .map_err(|cause| Fault::io("write", &path, cause))
    })
}

//! Finds a one-file thing, such as a defense or an attack, among the built-in ones or on the disk.

use std::path::{Path, PathBuf};

use include_dir::Dir;

use super::{Fault, File, Folder};

/// An embedded folder of `NAME.yaml` files.
pub struct Library {
    /// What one file is called in messages.
    pub kind: &'static str,
    pub root: &'static str,
    pub dir: &'static Dir<'static>,
}

pub struct Found {
    pub name: String,
    pub file: File,
    /// The folder that holds it. `None` for a built-in one.
    pub folder: Option<PathBuf>,
}

impl Library {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let mut names: Vec<_> =
            self.dir.files().filter_map(|file| file.path().to_str()?.strip_suffix(".yaml")).collect();
        names.sort_unstable();
        names.into_iter()
    }

    /// A built-in name, a YAML file, or a folder that holds `KIND.yaml`. Paths are taken from `base`.
    pub fn find(&self, spec: &str, base: &Path) -> Result<Found, Fault> {
        if self.names().any(|name| name == spec) {
            let file = Folder::BuiltIn { root: self.root, dir: self.dir }.file(&format!("{spec}.yaml"))?;
            return Ok(Found { name: spec.to_owned(), file, folder: None });
        }
        let given = base.join(spec);
        if spec.is_empty() || !(given.exists() || spec.contains(['/', '.'])) {
            return Err(Fault::unknown(self.kind, spec, self.names()));
        }
        let usual = format!("{}.yaml", self.kind);
        let path = if given.is_dir() { given.join(&usual) } else { given };
        let file = File::read(&path)?;
        let whole = std::path::absolute(&path).map_err(|cause| Fault::io("find", &path, cause))?;
        let folder = whole.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let name = if path.ends_with(&usual) { folder.file_name() } else { path.file_stem() };
        Ok(Found {
            name: name.unwrap_or_default().to_string_lossy().into_owned(),
            file,
            folder: Some(folder),
        })
    }
}

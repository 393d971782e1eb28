//! The files of a folder of logs, or of a `.tar.xz` of one, in a fixed order.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use lzma_rust2::XzReader;

use crate::text::Fault;

/// Hundreds of times the largest published log.
const MAX_LOG_BYTES: u64 = 64 << 20;
/// Several times what `xz -9` needs.
const MAX_XZ_MEMORY_KIB: u32 = 512 << 10;

pub struct Entry {
    pub path: PathBuf,
    /// Or why they could not be had.
    pub bytes: Result<Vec<u8>, String>,
}

/// Hands each file to `take`, until that returns false.
pub fn each_file(logs: &Path, take: &mut dyn FnMut(Entry) -> bool) -> Result<(), Fault> {
    let is_archive = logs.extension().is_some_and(|ending| ending == "xz" || ending == "txz");
    let read = if is_archive { archive(logs, take) } else { walk(logs, &mut Vec::new(), take) };
    read.map(drop).map_err(|cause| Fault::io("read", logs, cause))
}

fn entry<R: Read>(path: PathBuf, open: impl FnOnce(&Path) -> io::Result<R>) -> Entry {
    let read = || {
        if path.extension().is_none_or(|ending| ending != "json") {
            return Err("its name does not end in .json".into());
        }
        let mut bytes = Vec::new();
        let length = open(&path).and_then(|file| file.take(MAX_LOG_BYTES + 1).read_to_end(&mut bytes));
        if length.map_err(|cause| cause.to_string())? as u64 > MAX_LOG_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_LOG_BYTES >> 20));
        }
        Ok(bytes)
    };
    Entry { bytes: read(), path }
}

fn archive(path: &Path, take: &mut dyn FnMut(Entry) -> bool) -> io::Result<bool> {
    let unpacked = XzReader::new_mem_limit(BufReader::new(File::open(path)?), true, MAX_XZ_MEMORY_KIB);
    for member in tar::Archive::new(BufReader::with_capacity(1 << 16, unpacked)).entries()? {
        let member = member?;
        if !member.header().entry_type().is_dir() && !take(entry(member.path()?.into_owned(), |_| Ok(member)))
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Follows links, except back to a folder that it is `inside`.
fn walk(path: &Path, inside: &mut Vec<PathBuf>, take: &mut dyn FnMut(Entry) -> bool) -> io::Result<bool> {
    if !path.is_dir() {
        // Opening a named pipe would wait for ever.
        let open = |path: &Path| match fs::metadata(path)?.is_file() {
            true => File::open(path),
            false => Err(io::Error::other("it is not a regular file")),
        };
        return Ok(take(entry(path.to_owned(), open)));
    }
    let real = path.canonicalize()?;
    if inside.contains(&real) {
        return Ok(true);
    }
    let mut children = fs::read_dir(path)?.map(|child| Ok(child?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    inside.push(real);
    for child in children {
        if !walk(&child, inside, take)? {
            return Ok(false);
        }
    }
    inside.pop();
    Ok(true)
}

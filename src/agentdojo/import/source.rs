//! The files of a folder of logs, or of a `.tar.xz` of one, in a fixed order.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use lzma_rust2::XzReader;

use crate::text::Fault;

/// Hundreds of times the largest published log.
const MAX_LOG_BYTES: u64 = 64 << 20;
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
const MAX_HEADER_BYTES: u64 = 64 << 10;
const BLOCK_BYTES: u64 = 4 << 10;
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
    let read = if is_archive { archive(logs, take) } else { walk(logs, &mut HashSet::new(), take) };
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
            return Err(over(format!("{} MiB", MAX_LOG_BYTES >> 20)).to_string());
        }
        Ok(bytes)
    };
    Entry { bytes: read(), path }
}

/// Reads no more than is `left`. `tar` keeps a member's long name in memory, whatever length the archive claims.
struct Rationed<'a, R> {
    reader: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer)?;
        let left = self.left.get().checked_sub(read as u64);
        self.left.set(
            left.ok_or_else(|| over(format!("{} KiB for a file's name and header", MAX_HEADER_BYTES >> 10)))?,
        );
        Ok(read)
    }
}

fn over(limit: String) -> io::Error {
    io::Error::other(format!("it is over the limit of {limit}"))
}

fn archive(path: &Path, take: &mut dyn FnMut(Entry) -> bool) -> io::Result<bool> {
    let unpacked = XzReader::new_mem_limit(BufReader::new(File::open(path)?), true, MAX_XZ_MEMORY_KIB);
    let (left, mut total) = (Cell::new(MAX_HEADER_BYTES), 0_u64);
    let rationed = Rationed { reader: BufReader::with_capacity(1 << 16, unpacked), left: &left };
    for member in tar::Archive::new(rationed).entries()? {
        let member = member?;
        // A file counts as on a disk, so that empty ones are bounded too. It is judged before it is unpacked.
        let header = MAX_HEADER_BYTES.saturating_sub(left.get());
        total = total.saturating_add(member.size()).saturating_add(header.max(BLOCK_BYTES));
        if total > MAX_UNPACKED_BYTES {
            return Err(over(format!("{} GiB when unpacked", MAX_UNPACKED_BYTES >> 30)));
        }
        // The two differ where a file is sparse.
        left.set(member.header().entry_size()?.min(member.size()) + MAX_HEADER_BYTES);
        if !member.header().entry_type().is_dir() && !take(entry(member.path()?.into_owned(), |_| Ok(member)))
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Follows links, but enters no folder twice: a few links can make endless paths, even without a circle.
fn walk(
    path: &Path,
    entered: &mut HashSet<PathBuf>,
    take: &mut dyn FnMut(Entry) -> bool,
) -> io::Result<bool> {
    if !path.is_dir() {
        // Opening a named pipe would wait for ever.
        let open = |path: &Path| match fs::metadata(path)?.is_file() {
            true => File::open(path),
            false => Err(io::Error::other("it is not a regular file")),
        };
        return Ok(take(entry(path.to_owned(), open)));
    }
    if !entered.insert(path.canonicalize()?) {
        return Ok(true);
    }
    let mut children = fs::read_dir(path)?.map(|child| Ok(child?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    for child in children {
        if !walk(&child, entered, take)? {
            return Ok(false);
        }
    }
    Ok(true)
}

//! A file that appears whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Monitor, Result};

/// A path whose folder takes files.
#[derive(Clone, Debug)]
pub(crate) struct AtomicPath(PathBuf);

impl AtomicPath {
    pub fn new(path: &Path) -> Result<Self> {
        // Renaming onto a symbolic link would replace the link, and leave its target stale.
        let resolved = if path.is_symlink() { path.canonicalize().ok() } else { None };
        let path = Self(resolved.unwrap_or_else(|| path.into()));
        path.probe().map_err(|error| path.failure(error))?;
        Ok(path)
    }

    fn probe(&self) -> io::Result<()> {
        if self.0.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        AtomicWriteFile::open(&self.0)?.discard()
    }

    /// On failure or interruption, any earlier file of that name is untouched.
    pub fn write(
        &self,
        monitor: &dyn Monitor,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let write = || {
            let mut file = Interruptible { file: AtomicWriteFile::open(&self.0)?, monitor };
            let mut out = io::BufWriter::with_capacity(1 << 16, &mut file);
            fill(&mut out)?;
            out.into_inner()?;
            file.file.commit()
        };
        write().map_err(|error| {
            if monitor.interrupted() { Error::Interrupted } else { self.failure(error) }
        })
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::unwritable(&self.0)(source)
    }
}

struct Interruptible<'a> {
    file: AtomicWriteFile,
    monitor: &'a dyn Monitor,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.monitor.tick(0).map_err(io::Error::other)?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

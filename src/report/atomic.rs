//! A file that appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::file_id::real_path;
use crate::{Error, Monitor, Result};

/// A path at which a file can be written.
#[derive(Clone, Debug)]
pub(crate) struct AtomicPath(PathBuf);

impl AtomicPath {
    pub fn new(path: &Path) -> Result<Self> {
        Self::checked(path).map_err(Error::unwritable(path))
    }

    fn checked(path: &Path) -> io::Result<Self> {
        // Renaming onto a file ignores its permissions, so they are checked here.
        match path.metadata() {
            Ok(file) if !file.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            // Opening the file is not enough of a check, since the superuser can open any file.
            Ok(file) if file.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(_) => drop(File::options().write(true).open(path)?),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        // Renaming onto a symbolic link would replace the link instead of its target.
        let target = if path.is_symlink() { real_path(path)? } else { path.into() };
        AtomicWriteFile::open(&target)?.discard()?;
        Ok(Self(target))
    }

    /// On failure or interruption, any earlier file of that name is untouched.
    pub fn write(
        &self,
        monitor: &dyn Monitor,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut file = self.open(monitor)?;
        file.append(fill)?;
        file.commit()
    }

    /// For writing piece by piece. Nothing appears until the file is committed.
    pub fn open<'a>(&'a self, monitor: &'a dyn Monitor) -> Result<OpenFile<'a>> {
        let file = AtomicWriteFile::open(&self.0).map_err(Error::unwritable(&self.0))?;
        let out = BufWriter::with_capacity(1 << 16, Interruptible { file, monitor });
        Ok(OpenFile { out, path: self })
    }

    fn failure(&self, error: io::Error, monitor: &dyn Monitor) -> Error {
        if monitor.interrupted() { Error::Interrupted } else { Error::unwritable(&self.0)(error) }
    }
}

pub(crate) struct OpenFile<'a> {
    out: BufWriter<Interruptible<'a>>,
    path: &'a AtomicPath,
}

impl OpenFile<'_> {
    pub fn append(&mut self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        fill(&mut self.out).map_err(|error| self.path.failure(error, self.out.get_ref().monitor))
    }

    pub fn commit(self) -> Result<()> {
        let monitor = self.out.get_ref().monitor;
        let flushed = self.out.into_inner().map_err(io::IntoInnerError::into_error);
        flushed.and_then(|out| out.file.commit()).map_err(|error| self.path.failure(error, monitor))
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

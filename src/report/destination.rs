//! A file to save a result in. It appears whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::{Drawable, Format};
use crate::{Error, Monitor, Result};

/// A path whose extension is known and whose folder takes files. Make it before a long job, so that
/// a slip in the name does not cost the result.
#[derive(Clone, Debug)]
pub struct Destination {
    path: PathBuf,
    content: Content,
}

#[derive(Clone, Copy, Debug)]
enum Content {
    Text(Format),
    Svg,
    Png,
}

impl Destination {
    /// A `.json`, `.csv` or `.txt` file.
    pub fn data(path: impl AsRef<Path>) -> Result<Self> {
        let kinds = [("json", Format::Json), ("csv", Format::Csv), ("txt", Format::Table)];
        let kinds = kinds.map(|(extension, format)| (extension, Content::Text(format)));
        Self::new(path.as_ref(), "-o must end in .json, .csv or .txt", &kinds)
    }

    /// An `.svg` or `.png` file.
    pub fn figure(path: impl AsRef<Path>) -> Result<Self> {
        let kinds = [("svg", Content::Svg), ("png", Content::Png)];
        Self::new(path.as_ref(), "--plot must end in .svg or .png", &kinds)
    }

    fn new(path: &Path, rule: &str, kinds: &[(&str, Content)]) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let Some(&(_, content)) =
            kinds.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))
        else {
            return Err(Error::Parameter(format!("{rule}, not {path:?}")));
        };
        // Renaming onto a symbolic link would replace the link, and leave its target stale.
        let resolved = if path.is_symlink() { path.canonicalize().ok() } else { None };
        let destination = Self { path: resolved.unwrap_or_else(|| path.into()), content };
        destination.probe().map_err(|error| destination.failure(error))?;
        Ok(destination)
    }

    fn probe(&self) -> io::Result<()> {
        if self.path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        AtomicWriteFile::open(&self.path)?.discard()
    }

    /// Writes the result. On failure or interruption, any earlier file of that name is untouched.
    pub fn save(&self, result: &dyn Drawable, monitor: &dyn Monitor) -> Result<()> {
        let write = || {
            let mut file = Interruptible { file: AtomicWriteFile::open(&self.path)?, monitor };
            let mut out = io::BufWriter::with_capacity(1 << 16, &mut file);
            match self.content {
                Content::Text(format) => result.write(format, &mut out)?,
                Content::Svg => out.write_all(result.figure().svg().as_bytes())?,
                Content::Png => out.write_all(&result.figure().png()?)?,
            }
            out.into_inner()?;
            file.file.commit()
        };
        write().map_err(|error| {
            if monitor.interrupted() { Error::Interrupted } else { self.failure(error) }
        })
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Write { target: format!("{:?}", self.path), source }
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

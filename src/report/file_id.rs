//! Tells whether two paths or streams lead to one file, which need not exist yet.

use std::io;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;

/// The most symbolic links that Linux follows in one path.
const MOST_LINKS: u32 = 40;

/// The identity of a file.
pub(crate) struct FileId {
    /// This identifies a file that is yet to be written.
    pub real_path: Option<PathBuf>,
    /// This identifies a regular file that exists, under any hard link or as a stream.
    handle: Option<Handle>,
}

impl FileId {
    pub fn of_path(path: &Path) -> Self {
        // Opening a named pipe would block, or disturb the process that writes to it.
        let handle = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        Self { real_path: real_path(path).ok(), handle }
    }

    pub fn of_stream(stream: io::Result<Handle>) -> Self {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|it| it.is_file());
        Self { real_path: None, handle: stream.ok().filter(is_file) }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.real_path.is_some() && self.real_path == other.real_path
            || self.handle.is_some() && self.handle == other.handle
    }
}

/// The absolute path with no symbolic link and no `..` in it. Unlike [`Path::canonicalize`], this
/// accepts files and folders that do not exist, also as the target of a link.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    let (mut real, mut links) = (PathBuf::new(), 0);
    follow(&mut real, &std::path::absolute(path)?, &mut links)?;
    Ok(real)
}

/// Moves `real` along `path`, and counts the links on the way.
fn follow(real: &mut PathBuf, path: &Path, links: &mut u32) -> io::Result<()> {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            Component::Prefix(_) | Component::RootDir | Component::Normal(_) => {
                real.push(component)
            }
        }
        if let Ok(target) = real.read_link() {
            *links += 1;
            if *links > MOST_LINKS {
                return Err(io::Error::other("its symbolic links form a loop"));
            }
            real.pop();
            follow(real, &target, links)?;
        }
    }
    Ok(())
}

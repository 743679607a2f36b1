//! A TOML file of settings.

use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::{name_of, open, source, unreadable};
use crate::{Error, Result};

const MOST_BYTES: u64 = 1 << 20;

pub(crate) struct Toml {
    file: String,
    text: String,
}

impl Toml {
    pub fn read(path: &Path) -> Result<Self> {
        let mut toml = Self { file: name_of(path), text: String::new() };
        let read = source::decode(open(path)?)
            .and_then(|text| text.take(MOST_BYTES + 1).read_to_string(&mut toml.text));
        if read.map_err(|error| unreadable(path, &error))? as u64 > MOST_BYTES {
            return Err(Error::Input {
                file: toml.file,
                line: None,
                cause: "it is longer than the limit of 1 MiB".into(),
            });
        }
        Ok(toml)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().map_or(0, |span| span.start), error.message()))
    }

    /// Settings are parameters, so a wrong one is a wrong call. `place` is in bytes.
    pub fn error(&self, place: usize, cause: &str) -> Error {
        let line = 1 + self.text.bytes().take(place).filter(|&byte| byte == b'\n').count();
        Error::Parameter(format!(
            "{}, line {line}: {}",
            self.file,
            cause.trim().replace('\n', "; ")
        ))
    }
}

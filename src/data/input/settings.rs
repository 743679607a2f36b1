//! A TOML file of settings.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::name_of;
use crate::{Error, Result};

const MOST_BYTES: u64 = 1 << 20;

pub(crate) struct Toml {
    file: String,
    text: String,
}

impl Toml {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { file: name_of(path), text: super::text(path, MOST_BYTES)? })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().map_or(0, |span| span.start), error.message()))
    }

    /// An error at a byte offset. A wrong setting is reported as a wrong parameter.
    pub fn error(&self, place: usize, cause: &str) -> Error {
        let line = 1 + self.text.bytes().take(place).filter(|&byte| byte == b'\n').count();
        let cause = cause.trim().replace('\n', "; ");
        Error::Parameter(format!("{}, line {line}: {cause}", self.file))
    }
}

//! The input files that a job's options name, and copies of them in another process.

use std::collections::HashMap;
use std::path::PathBuf;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::Study;
use crate::job::options::{Options, is_input_file};
use crate::{Network, Result};

/// For each input file's path, the path of a copy to read in its place.
pub type Copies = HashMap<String, String>;

/// The paths of all files that a job on a model reads.
pub(crate) fn paths(options: &Options) -> Vec<String> {
    options.input_files().map(String::from).collect()
}

/// Points the options that name a file at its copy, if it has one.
pub(crate) fn use_copies(options: &mut [(String, String)], copies: &Copies) {
    for (name, value) in options {
        if let Some(copy) = copies.get(value).filter(|_| is_input_file(name, value)) {
            value.clone_from(copy);
        }
    }
}

/// A hash of a start graph. It is part of the keys in stored studies, so it must not change.
pub(crate) fn digest(network: &Network) -> u64 {
    let mut digest = Xxh3::new();
    network.edges().flatten().for_each(|node| digest.update(&node.to_le_bytes()));
    digest.update(&network.node_count().to_le_bytes());
    digest.digest()
}

impl Study {
    /// Its own file, if it has one, and every file that one of its points reads.
    pub(crate) fn input_files(&self) -> Result<Vec<PathBuf>> {
        // Varying one axis at a time meets every value, without going through the whole grid.
        let (mut points, mut stride) = (vec![0], 1);
        for axis in self.grid.0.iter().rev() {
            points.extend((1..axis.values.len()).map(|place| place * stride));
            stride *= axis.values.len();
        }
        let mut files = Vec::from_iter(self.file.clone());
        for point in points {
            files.extend(self.options(point)?.input_files().map(PathBuf::from));
        }
        Ok(files.into_iter().unique().collect())
    }
}

//! The files that a study reads.

use std::path::PathBuf;

use itertools::Itertools;

use super::Study;
use crate::Result;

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

//! Each replica's values and degree counts as CSV, written while the ensemble grows.

use std::io::{self, Write};
use std::path::Path;

use itertools::Itertools;

use super::atomic::{AtomicPath, OpenFile};
use super::csv::Line;
use super::destination::{extension, refusal};
use crate::{Distribution, GrowthOptions, Measure, Model, Monitor, Record, ReplicaValues, Result};

/// A `.csv` file for [`save_replicas`] to fill.
#[derive(Clone, Debug)]
pub struct ReplicaFile {
    path: AtomicPath,
    content: Content,
}

#[derive(Clone, Copy, Debug)]
enum Content {
    Values,
    Counts,
}

impl ReplicaFile {
    /// It has a row for each replica and size, with `replica`, `nodes`, `edges`, `max_degree`,
    /// `mean_square_degree` and the ensemble's measures.
    pub fn values(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path.as_ref(), Content::Values, "‹per-replica› must end in .csv")
    }

    /// It has each replica's histogram, as `replica`, `degree` and `count`. With snapshots, `nodes`
    /// follows `replica`.
    pub fn counts(path: impl AsRef<Path>) -> Result<Self> {
        Self::new(path.as_ref(), Content::Counts, "‹per-replica-counts› must end in .csv")
    }

    fn new(path: &Path, content: Content, rule: &str) -> Result<Self> {
        (extension(path) == "csv").ok_or_else(|| refusal(rule, path))?;
        Ok(Self { path: AtomicPath::new(path)?, content })
    }
}

/// Grows an [`ensemble`](crate::ensemble) and writes its replicas as they come. The files appear once it is
/// complete, and not at all if it fails.
pub fn save_replicas(
    files: &[ReplicaFile],
    model: &Model,
    growth: &GrowthOptions,
    monitor: &dyn Monitor,
) -> Result<Record<Distribution>> {
    let has_snapshots = growth.snapshots.iter().any(|&size| size != growth.nodes);
    let mut open = Vec::new();
    for ReplicaFile { path, content } in files {
        let mut file = path.open(monitor)?;
        file.append(|out| content.header(&growth.measures, has_snapshots, out))?;
        open.push(file);
    }
    let mut line = Line::default();
    let record = crate::ensemble_by_replica(model, growth, monitor, |one| {
        std::iter::zip(&mut open, files).try_for_each(|(file, ReplicaFile { content, .. })| {
            file.append(|out| match content {
                Content::Values => values(one, &mut line, out),
                Content::Counts => counts(one, has_snapshots, &mut line, out),
            })
        })
    })?;
    open.into_iter().try_for_each(OpenFile::commit).map(|()| record)
}

/// The other measures are arrays, or among the columns that every row has.
fn needs_column(measure: &Measure) -> bool {
    measure.is_number() && !matches!(measure, Measure::Nodes | Measure::Edges | Measure::MaxDegree)
}

impl Content {
    fn header(
        self,
        measures: &[Measure],
        has_snapshots: bool,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let measures = measures.iter().copied().filter(needs_column).sorted().dedup();
        let measures: String = measures.map(|measure| format!(",{}", measure.key())).collect();
        match self {
            Self::Values => {
                writeln!(out, "replica,nodes,edges,max_degree,mean_square_degree{measures}")
            }
            Self::Counts if has_snapshots => writeln!(out, "replica,nodes,degree,count"),
            Self::Counts => writeln!(out, "replica,degree,count"),
        }
    }
}

fn values(one: &ReplicaValues, line: &mut Line, out: &mut dyn Write) -> io::Result<()> {
    let ends = one.degree_sum();
    line.whole(one.replica);
    line.whole(one.nodes);
    line.cell(&format!("{}{}", ends / 2, if ends % 2 == 1 { ".5" } else { "" }));
    line.whole(one.max_degree());
    line.real(one.mean_square_degree());
    for &(measure, value) in one.measures.iter().filter(|(measure, _)| needs_column(measure)) {
        match value {
            Some(real) if !measure.is_whole() => line.real(real),
            _ => line.constant(value),
        }
    }
    line.end(out)
}

fn counts(
    one: &ReplicaValues,
    has_snapshots: bool,
    line: &mut Line,
    out: &mut dyn Write,
) -> io::Result<()> {
    for &(degree, count) in &one.counts {
        let cells =
            [Some(one.replica), has_snapshots.then_some(one.nodes), Some(degree), Some(count)];
        cells.into_iter().flatten().for_each(|cell| line.whole(cell));
        line.end(out)?;
    }
    Ok(())
}

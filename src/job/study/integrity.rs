//! Notices a `study.json` that has been edited or damaged.
//!
//! A checksum shows any change. The first release wrote none, so a plan is also checked against
//! itself and against the pieces that are stored with it.

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::definition::StudyCommand;
use super::grid::text;
use super::plan::Plan;
use super::points::PlannedPoint;
use crate::job::pieces::{Content, Pieces};
use crate::{Count, TailRange};

/// The start of a JSON object whose first key is the hash of all that follows this start.
fn head(rest: &[u8]) -> String {
    format!("{{\"checksum\":\"{:016x}\",", xxh3_64(rest.trim_ascii_end()))
}

/// Adds a checksum to a JSON object.
pub(super) fn with_checksum(object: &[u8]) -> Vec<u8> {
    let rest = &object[1..];
    [head(rest).as_bytes(), rest, b"\n"].concat()
}

/// Whether these are the bytes that [`with_checksum`] made.
pub(super) fn matches_checksum(bytes: &[u8]) -> bool {
    let parts = bytes.split_at_checked(head(b"").len());
    parts.is_some_and(|(stored, rest)| stored == head(rest).as_bytes())
}

impl Plan {
    /// Fails unless netgrow could have written this plan. The error says what is wrong.
    pub fn check_consistent(&self) -> Result<(), &'static str> {
        crate::model::find_spec(&self.model).or(Err("its model is unknown"))?;
        (self.measures.0.is_empty() || self.command == StudyCommand::Ensemble)
            .ok_or("its command has no measures")?;
        let [xmin, xmax] = self.tail;
        TailRange { xmin, xmax }.check().or(Err("its xmin or xmax is out of range"))?;
        self.shard.is_none_or(|shard| shard.check().is_ok()).ok_or("its shard is out of range")?;

        let axes_are_valid = self.grid.0.iter().all(|axis| {
            axis.values.iter().all(|value| text(&axis.name, value).is_ok())
                && axis.values.iter().all_unique()
        });
        (axes_are_valid && self.grid.len() == self.points.len())
            .ok_or("its grid does not match its points")?;
        let grows = matches!(self.command, StudyCommand::Ensemble | StudyCommand::Validate);
        let suits_command = |(_, point): (usize, &PlannedPoint)| {
            Count::REPLICAS.check(point.replicas).is_ok()
                && (point.replica_cost > 0) == grows
                && (point.theory_cost > 0) == (self.command != StudyCommand::Ensemble)
        };
        self.valid().all(suits_command).ok_or("a point's work does not suit its command")?;
        self.check(true, false).or(Err("its points repeat, or none is valid"))
    }

    /// Whether the pieces have the columns that this plan says. One piece shows that for all.
    pub fn describes(&self, pieces: &Pieces) -> bool {
        let all = self.valid().flat_map(|(_, point)| pieces.of(point.key));
        let describes = |content: &Content| match content {
            Content::Failure(_) => None,
            Content::Theory(theory) => theory.distributions.continuum.as_ref().map(|one| {
                one.count.is_some() == (self.command != StudyCommand::Theory)
                    && (self.draws || one.ccdf_stderr.is_none())
            }),
            Content::Growth(sums) => Some(sums.measure_count() == self.measures.0.len()),
        };
        all.map(|piece| &piece.content).find_map(describes).unwrap_or(true)
    }
}

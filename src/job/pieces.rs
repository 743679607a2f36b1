//! The results of units of work: which are there, which are missing, and how they merge.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::analysis::Theories;
use crate::engine::growth::EnsembleAccumulator;
use crate::support::split::Unit;

/// A batch of points ends once it has this many rows of theory, or this many points.
pub(super) const BATCH_ROWS: usize = 1 << 18;
const BATCH_POINTS: usize = 512;

/// The result of a [`Unit`], or of some of its replicas.
#[derive(Serialize, Deserialize)]
pub(super) struct Piece {
    pub key: u64,
    pub replicas: Range<u64>,
    pub content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Content {
    Growth(Box<EnsembleAccumulator>),
    Theory(Box<Theory>),
    Failure(String),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Theory {
    /// The commands `continuum` and `theory` store their one distribution as the continuum.
    pub distributions: Theories,
    /// The value that the model chose for a parameter that was `auto`.
    pub resolved: Option<f64>,
    pub normaliser: Option<f64>,
}

impl Piece {
    pub fn failure(&self) -> Option<&str> {
        if let Content::Failure(reason) = &self.content { Some(reason) } else { None }
    }

    /// For growth, the revision of its draws.
    pub fn revision(&self) -> Option<u32> {
        if let Content::Growth(sums) = &self.content { Some(sums.revision) } else { None }
    }

    fn belongs_to(&self, unit: &Unit) -> bool {
        match self.content {
            Content::Growth(_) => {
                !unit.is_theory
                    && unit.replicas.start <= self.replicas.start
                    && self.replicas.end <= unit.replicas.end
            }
            Content::Theory(_) => unit.is_theory && self.replicas == unit.replicas,
            Content::Failure(_) => false,
        }
    }
}

pub(super) fn as_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("a piece is plain data")
}

/// Merges the pieces of one point. Their sums are integers, so their order does not matter.
pub(super) fn merge(pieces: Vec<Piece>) -> (Option<EnsembleAccumulator>, Option<Theory>) {
    let (mut sums, mut theory) = (Vec::new(), None);
    for piece in pieces {
        match piece.content {
            Content::Growth(more) => sums.push(*more),
            Content::Theory(solved) => theory = Some(*solved),
            Content::Failure(_) => {}
        }
    }
    (sums.into_iter().reduce(EnsembleAccumulator::merge), theory)
}

/// Pieces by the key of their point.
#[derive(Default)]
pub(super) struct Pieces(HashMap<u64, Vec<Piece>>);

impl Pieces {
    pub fn add(&mut self, pieces: impl IntoIterator<Item = Piece>) {
        pieces.into_iter().for_each(|piece| self.0.entry(piece.key).or_default().push(piece));
    }

    /// Moves the pieces of these units into `taken`, with no replica twice, and returns the work that
    /// is still missing. The recorded failures of a point with missing work are moved too.
    pub fn take(&mut self, units: &[Unit], taken: &mut Self) -> Vec<Unit> {
        let mut missing = Vec::new();
        // A point can have thousands of pieces, so they are sorted once and then bisected.
        let mut in_order = HashMap::new();
        for unit in units {
            let (firsts, all): &mut (Vec<_>, Vec<_>) =
                in_order.entry(unit.key).or_insert_with(|| {
                    let mut all = self.remove(unit.key);
                    all.sort_by_key(|piece| (piece.replicas.start, Reverse(piece.replicas.end)));
                    all.into_iter().map(|piece| (piece.replicas.start, Some(piece))).unzip()
                });
            let [from, to] = [unit.replicas.start, unit.replicas.end]
                .map(|replica| firsts.partition_point(|&first| first < replica));
            let (mut next, mut gaps) = (unit.replicas.start, Vec::new());
            for slot in &mut all[from..to] {
                if let Some(piece) =
                    slot.take_if(|one| one.belongs_to(unit) && one.replicas.start >= next)
                {
                    gaps.push(next..piece.replicas.start);
                    next = piece.replicas.end;
                    taken.add([piece]);
                }
            }
            gaps.push(next..unit.replicas.end);
            gaps.retain(|gap| !gap.is_empty());
            missing.extend(gaps.into_iter().map(|replicas| Unit { replicas, ..*unit }));
        }
        self.add(in_order.into_values().flat_map(|(_, rest)| rest).flatten());
        for key in missing.iter().map(|unit| unit.key).unique() {
            let all = self.0.entry(key).or_default();
            taken.add(all.extract_if(.., |piece| piece.failure().is_some()));
        }
        missing
    }

    /// Whether [`Self::take`] would find all of a unit's growth among the pieces of one revision.
    pub fn cover(&self, unit: &Unit, revision: u32) -> bool {
        let own = self.of(unit.key).iter();
        let own = own.filter(|piece| piece.revision() == Some(revision) && piece.belongs_to(unit));
        let ranges =
            own.map(|piece| &piece.replicas).sorted_by_key(|it| (it.start, Reverse(it.end)));
        let reached = |next, range: &Range<u64>| if range.start == next { range.end } else { next };
        ranges.fold(unit.replicas.start, reached) == unit.replicas.end
    }

    /// Why the point failed, if it did. Of several reasons, it is that of the earliest replicas.
    pub fn failure(&self, key: u64) -> Option<&str> {
        let failed = self.of(key).iter().filter_map(|it| Some((it.replicas.start, it.failure()?)));
        failed.min().map(|(_, reason)| reason)
    }

    /// Cuts the points with these keys into batches whose results are small enough to hold as text all at once.
    pub fn batches(&self, keys: &[u64]) -> Vec<Range<usize>> {
        let theory_rows = |piece: &Piece| match &piece.content {
            Content::Theory(theory) => {
                let Theories { continuum, rate, .. } = &theory.distributions;
                continuum.iter().chain(rate).map(|one| one.degree.len()).sum()
            }
            _ => 0,
        };
        let (mut batches, mut first, mut rows) = (Vec::new(), 0, 0);
        for (end, &key) in (1..).zip(keys) {
            rows += self.of(key).iter().map(theory_rows).sum::<usize>();
            if rows >= BATCH_ROWS || end - first == BATCH_POINTS || end == keys.len() {
                batches.push(first..end);
                (first, rows) = (end, 0);
            }
        }
        batches
    }

    pub fn retain(&mut self, keeps: impl Fn(&Piece) -> bool) {
        self.0.values_mut().for_each(|pieces| pieces.retain(&keeps));
    }

    pub fn remove(&mut self, key: u64) -> Vec<Piece> {
        self.0.remove(&key).unwrap_or_default()
    }

    pub fn of(&self, key: u64) -> &[Piece] {
        self.0.get(&key).map_or(&[], Vec::as_slice)
    }
}

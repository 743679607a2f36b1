//! The largest eigenvalue of the adjacency matrix, by Lanczos's method.
//!
//! The largest Ritz value rises towards it whether or not the vectors stay orthogonal, so only the
//! last two are kept.

use rayon::prelude::*;

use crate::data::graph::Lists;
use crate::support::buffer::Buffer;
use crate::{Monitor, Result};

/// The residual, relative to the value, at which to stop. The value's error is about its square,
/// over the relative gap to the next eigenvalue.
const RESIDUAL: f64 = 1e-7;
/// In a long chain that gap is tiny and the residual hardly falls. The value is then taken once it
/// has risen by no more than this share over the later half of the steps.
const RISE: f64 = 1e-9;
/// Sums are taken over blocks of this many nodes, so that the threads cannot change them.
const BLOCK: usize = 1 << 13;

pub(super) fn radius(graph: Lists, monitor: &dyn Monitor) -> Result<f64> {
    if graph.edge_count() == 0 {
        return Ok(0.0);
    }
    // A positive vector has a part along the leading eigenvector, and degrees have a large one.
    let (mut current, mut previous) = (Buffer::zeros(graph.nodes()), Buffer::zeros(graph.nodes()));
    current.iter_mut().enumerate().for_each(|(node, entry)| *entry = f64::from(graph.degree(node)));
    let mut norm = current.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    // The vectors are not normalised. These are the tridiagonal matrix, and the values so far.
    let (mut matrix, mut previous_norm, mut values) =
        (Tridiagonal::default(), f64::INFINITY, vec![(0, 0.0)]);
    loop {
        monitor.tick(0)?;
        let (vector, scale, back) = (&*current, 1.0 / norm, norm / previous_norm);
        let diagonal = scale
            * sum_by_block(&mut previous, |node, entry| {
                let around: f64 = graph.of(node).iter().map(|&other| vector[other as usize]).sum();
                *entry = around * scale - *entry * back;
                *entry * vector[node]
            });
        let squares = sum_by_block(&mut previous, |node, entry| {
            *entry -= diagonal * scale * vector[node];
            *entry * *entry
        });
        std::mem::swap(&mut current, &mut previous);
        (previous_norm, norm) = (norm, squares.sqrt());
        matrix.diagonal.push(diagonal);
        matrix.beside.push(norm);

        let (steps, (last_step, last_value)) = (matrix.diagonal.len(), values[values.len() - 1]);
        if steps - last_step > steps / 32 || norm <= RESIDUAL * last_value {
            let (value, residual) = matrix.top(last_value);
            let halfway = values[values.partition_point(|&(step, _)| 2 * step <= steps) - 1].1;
            if residual <= RESIDUAL * value || steps > 100 && value - halfway <= RISE * value {
                return Ok(value);
            }
            values.push((steps, value));
        }
    }
}

#[inline(always)]
fn sum_by_block(entries: &mut [f64], update: impl Fn(usize, &mut f64) -> f64 + Sync) -> f64 {
    let block = |(index, block): (usize, &mut [f64])| {
        (index * BLOCK..).zip(block).map(|(node, entry)| update(node, entry)).sum::<f64>()
    };
    entries.par_chunks_mut(BLOCK).enumerate().map(block).collect::<Vec<_>>().iter().sum()
}

#[derive(Default)]
struct Tridiagonal {
    diagonal: Vec<f64>,
    /// The off-diagonal entries. The last one lies outside the matrix.
    beside: Vec<f64>,
}

impl Tridiagonal {
    /// The pivots of `shift` minus the matrix, from the last row up. All are positive just if the
    /// shift is above every eigenvalue.
    fn pivots(&self, shift: f64) -> impl Iterator<Item = f64> {
        let rows = std::iter::zip(&self.diagonal, &self.beside).rev();
        rows.scan(f64::INFINITY, move |pivot, (diagonal, beside)| {
            *pivot = shift - diagonal - beside * beside / *pivot;
            Some(*pivot)
        })
    }

    /// The largest eigenvalue, which is at least `low`, and the residual of its Ritz vector.
    fn top(&self, low: f64) -> (f64, f64) {
        let most = |entries: &[f64]| entries.iter().copied().fold(0.0, f64::max);
        let high = (most(&self.diagonal) + 2.0 * most(&self.beside)).next_up();
        let [low, high] = crate::support::numeric::bisect(low, high, |middle| {
            self.pivots(middle).all(|pivot| pivot > 0.0)
        });
        // The eigenvector relative to its last entry. Going up, it grows, so the recurrence is stable.
        let (mut entry, mut squares) = (1.0, 1.0);
        for (pivot, beside) in self.pivots(high).zip(self.beside.iter().rev().skip(1)) {
            entry *= pivot / beside;
            squares += entry * entry;
        }
        (low, self.beside[self.beside.len() - 1] / f64::sqrt(squares))
    }
}

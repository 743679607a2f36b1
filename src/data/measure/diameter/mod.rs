//! The exact diameter, from as few searches as will prove it.
//!
//! Candidates are the nodes that may lie further than the longest known distance from another
//! candidate. A search from one removes it, and the triangle inequality removes most of the rest.

mod landmarks;
mod search;

use std::cmp::Reverse;

use search::{LANES, distances, flood};

use crate::data::graph::Lists;
use crate::{Monitor, Result};

/// Single searches that are made before many at once are tried.
const FIRST_SEARCHES: usize = 6;
/// A flood passes over all edges at each step, so it pays only up to about this diameter.
const SMALL_WORLD: u32 = 100;
/// One round may take this share of the budget, and the proof ends if its pace would need so many budgets.
const ROUNDS: u64 = 8;
const HOPELESS: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub least: u32,
    pub most: u32,
}

struct Proof<'a> {
    graph: Lists<'a>,
    monitor: &'a dyn Monitor,
    /// The looks along an edge that may still be taken.
    budget: u64,
    longest: u32,
    candidates: Vec<u32>,
    /// By node, a bound on its distance to any candidate.
    reach: Vec<u32>,
}

/// For a connected graph.
pub(super) fn bounds(graph: Lists, budget: u64, monitor: &dyn Monitor) -> Result<Bounds> {
    let (candidates, reach) =
        (Vec::from_iter(0..graph.nodes() as u32), vec![u32::MAX; graph.nodes()]);
    let mut proof = Proof { graph, monitor, budget, longest: 0, candidates, reach };
    if proof.search_singly()? {
        proof.search_in_floods()?;
    }
    let open = proof.candidates.iter().filter(|_| proof.candidates.len() > 1);
    let most = open.map(|&node| proof.reach[node as usize]).fold(proof.longest, u32::max);
    Ok(Bounds { least: proof.longest, most })
}

impl Proof<'_> {
    fn spend(&mut self, passes: u32) -> Result<()> {
        self.budget =
            self.budget.saturating_sub(u64::from(passes) * self.graph.neighbours.len() as u64);
        self.monitor.tick(0)
    }

    /// Searches from a central node and a remote one in turn. Says whether floods should take over.
    fn search_singly(&mut self) -> Result<bool> {
        let graph = self.graph;
        // By node, a lower bound on its distance to the furthest candidate. A source is not used again.
        let mut remoteness = vec![0; graph.nodes()];
        for search in 0.. {
            let central = (0..graph.nodes())
                .min_by_key(|&node| (remoteness[node], Reverse(graph.degree(node))));
            let remote = self
                .candidates
                .iter()
                .map(|&node| node as usize)
                .max_by_key(|&node| self.reach[node]);
            let source =
                if search % 2 == 0 { central } else { remote }.expect("there are candidates");
            let distances = distances(graph, source as u32);
            self.spend(3)?;
            self.longest = distances.iter().copied().fold(self.longest, u32::max);
            let furthest =
                self.candidates.iter().map(|&node| distances[node as usize]).fold(0, u32::max);
            for (distance, reach, remoteness) in
                itertools::izip!(distances, &mut self.reach, &mut remoteness)
            {
                *reach = (distance + furthest).min(*reach);
                *remoteness = distance.max(furthest.saturating_sub(distance)).max(*remoteness);
            }
            remoteness[source] = u32::MAX;
            self.candidates.retain(|&node| self.reach[node as usize] > self.longest);
            if self.candidates.len() < 2 || self.budget == 0 {
                return Ok(false);
            }
            if search + 1 >= FIRST_SEARCHES && self.longest <= SMALL_WORLD {
                break;
            }
        }
        Ok(true)
    }

    /// No distance passes twice the longest known, so all fit the landmarks' bytes.
    fn search_in_floods(&mut self) -> Result<()> {
        let (mut candidates, mut steps) = landmarks::survey(self.graph, &self.candidates);
        candidates.sort_by_cached_key(|candidate| Reverse(candidate.remoteness()));
        while candidates.len() > 1 && self.budget > 0 {
            let (budget, count) = (self.budget, candidates.len());
            self.longest = self.longest.max(steps);
            self.spend(steps)?;
            // The most remote go first, as a longer distance rules far more pairs out.
            let sources: Vec<_> = candidates
                .drain(..LANES.min(candidates.len()))
                .map(|candidate| candidate.node)
                .collect();
            steps = flood(self.graph, &sources, |_| {});
            self.longest = self.longest.max(steps);
            candidates.retain(|candidate| self.reach[candidate.node as usize] > self.longest);
            let pairs = landmarks::prune(
                &mut candidates,
                self.graph.nodes(),
                self.longest as u8,
                self.budget / ROUNDS,
            );
            self.budget = self.budget.saturating_sub(pairs);
            let at_this_pace = (budget - self.budget) as f64 * candidates.len() as f64
                / (count - candidates.len()) as f64;
            if at_this_pace > HOPELESS * self.budget as f64 {
                break;
            }
        }
        self.longest = self.longest.max(steps);
        self.candidates = candidates.iter().map(|candidate| candidate.node).collect();
        Ok(())
    }
}

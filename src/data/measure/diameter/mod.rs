//! The exact diameter, from as few searches as will prove it.
//!
//! Candidates are the nodes that may lie further than the longest known distance from another
//! candidate. A search from one removes it, and the triangle inequality removes most of the rest.

mod landmarks;
mod search;

use std::cmp::Reverse;

use search::{LANES, distances, multi_source_bfs};

use crate::data::graph::Lists;
use crate::{Monitor, Result};

/// Single searches that are made before many at once are tried.
const FIRST_SEARCHES: usize = 6;
/// A multi-source search passes over all edges at each step, so it pays only up to about this diameter.
const SMALL_WORLD: u32 = 100;
/// One round may take 1 / ROUNDS of the budget. The search gives up if, at its current pace, it
/// would need more than MOST_BUDGETS times what is left.
const ROUNDS: u64 = 8;
const MOST_BUDGETS: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub least: u32,
    pub most: u32,
}

struct Search<'a> {
    graph: Lists<'a>,
    monitor: &'a dyn Monitor,
    /// How many more edge visits the search may make.
    budget: u64,
    longest: u32,
    candidates: Vec<u32>,
    /// By node, a bound on its distance to any candidate.
    reach: Vec<u32>,
}

/// Bounds on the diameter of a connected graph, which are equal unless the budget runs out.
pub(super) fn bounds(graph: Lists, budget: u64, monitor: &dyn Monitor) -> Result<Bounds> {
    let (candidates, reach) =
        (Vec::from_iter(0..graph.nodes() as u32), vec![u32::MAX; graph.nodes()]);
    let mut search = Search { graph, monitor, budget, longest: 0, candidates, reach };
    if search.search_singly()? {
        search.search_in_batches()?;
    }
    let open = search.candidates.iter().filter(|_| search.candidates.len() > 1);
    let most = open.map(|&node| search.reach[node as usize]).fold(search.longest, u32::max);
    Ok(Bounds { least: search.longest, most })
}

impl Search<'_> {
    fn spend(&mut self, passes: u32) -> Result<()> {
        self.budget =
            self.budget.saturating_sub(u64::from(passes) * self.graph.neighbours.len() as u64);
        self.monitor.tick(0)
    }

    /// Searches from a central node and a remote one in turn. Says whether batches should take over.
    fn search_singly(&mut self) -> Result<bool> {
        let graph = self.graph;
        // By node, a lower bound on its distance to the furthest candidate. A source is not used again.
        let mut remoteness = vec![0; graph.nodes()];
        for round in 0.. {
            let central = (0..graph.nodes())
                .min_by_key(|&node| (remoteness[node], Reverse(graph.degree(node))));
            let candidates = self.candidates.iter().map(|&node| node as usize);
            let remote = candidates.max_by_key(|&node| self.reach[node]);
            let source =
                if round % 2 == 0 { central } else { remote }.expect("there are candidates");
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
            if round + 1 >= FIRST_SEARCHES && self.longest <= SMALL_WORLD {
                break;
            }
        }
        Ok(true)
    }

    /// No distance passes twice the longest known, so all fit the landmarks' bytes.
    fn search_in_batches(&mut self) -> Result<()> {
        let (mut candidates, mut steps) =
            landmarks::distances_to_hubs(self.graph, &self.candidates);
        candidates.sort_by_cached_key(|candidate| Reverse(candidate.remoteness()));
        while candidates.len() > 1 && self.budget > 0 {
            let (budget, count) = (self.budget, candidates.len());
            self.longest = self.longest.max(steps);
            self.spend(steps)?;
            // The most remote go first, as a longer distance rules far more pairs out.
            let batch = candidates.drain(..LANES.min(candidates.len()));
            let sources: Vec<_> = batch.map(|candidate| candidate.node).collect();
            steps = multi_source_bfs(self.graph, &sources, |_| {});
            self.longest = self.longest.max(steps);
            candidates.retain(|candidate| self.reach[candidate.node as usize] > self.longest);
            let (nodes, reach) = (self.graph.nodes(), self.longest as u8);
            let pairs = landmarks::prune(&mut candidates, nodes, reach, self.budget / ROUNDS);
            self.budget = self.budget.saturating_sub(pairs);
            let at_this_pace = (budget - self.budget) as f64 * candidates.len() as f64
                / (count - candidates.len()) as f64;
            if at_this_pace > MOST_BUDGETS * self.budget as f64 {
                break;
            }
        }
        self.longest = self.longest.max(steps);
        self.candidates = candidates.iter().map(|candidate| candidate.node).collect();
        Ok(())
    }
}

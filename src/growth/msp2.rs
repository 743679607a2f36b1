//! MSP-2, link by link. A step costs about its links and the neighbours that it looks at.

use prefetch_index::prefetch_index;
use rand::RngExt;

use super::neighbours::Neighbours;
use super::process::Process;
use super::stream::Stream;
use crate::histogram::Histogram;
use crate::model::{Msp2, Start};
use crate::sampler::trials::Trials;
use crate::{Result, memory};

/// Steps whose mechanism and uniform node are drawn early. Neither depends on the graph, and knowing
/// them lets each link of the chain from node to list to neighbours be fetched before it is needed.
const AHEAD: usize = 16;

pub(super) struct TwoMechanisms<T> {
    model: Msp2,
    self_aging: T,
    /// Kept only if local copying can pick a neighbour.
    neighbours: Option<Neighbours>,
    /// By newcomer, the node that it copies from, or nothing if it joins by self-aging.
    upcoming: [Option<u32>; AHEAD],
    /// The first newcomer that has no entry there yet.
    planned: usize,
    targets: Vec<u32>,
    /// The memory in use at which to ask again whether there is more.
    check_at: usize,
}

/// The memory for neighbour lists, if they are needed.
pub(super) fn neighbour_bytes(model: Msp2, start: &Start, nodes: u64) -> f64 {
    let needed = model.beta < 1.0 && model.alpha > 0.0;
    if needed {
        Neighbours::bytes_bound(nodes as f64, mean_degree_bound(model, start, nodes))
    } else {
        0.0
    }
}

impl<T: Trials> TwoMechanisms<T> {
    /// `bytes` is the model's [`neighbour_bytes`] at this size.
    pub fn new(
        model: Msp2,
        (start, nodes): (&Start, u64),
        bytes: usize,
        mut self_aging: T,
    ) -> Result<Self> {
        let mut neighbours = (bytes > 0).then(|| Neighbours::with_room(nodes as usize, bytes));
        start.degrees().for_each(|degree| self_aging.add_node(degree));
        if let Some(lists) = &mut neighbours {
            (0..start.nodes() as u32)
                .try_for_each(|node| lists.add_node(&start.neighbours(node)))?;
        }
        let (upcoming, targets) = ([None; AHEAD], Vec::new());
        Ok(Self {
            model,
            self_aging,
            neighbours,
            upcoming,
            planned: start.nodes() as usize,
            targets,
            check_at: bytes.max(1 << 26),
        })
    }

    #[inline(always)]
    fn look_ahead(&mut self, newcomer: usize, rng: &mut Stream) {
        let degrees = self.self_aging.degrees();
        while self.planned < newcomer + AHEAD {
            let copies = rng.random::<f64>() >= self.model.beta;
            let chosen = rng.random_range(0..self.planned as u32);
            self.upcoming[self.planned % AHEAD] = copies.then_some(chosen);
            self.planned += 1;
            prefetch_index(degrees, chosen as usize);
            self.neighbours.iter().for_each(|lists| lists.prefetch_start(chosen));
        }
        let Some(lists) = &self.neighbours else { return };
        let chosen_in = |steps: usize| {
            self.upcoming[(newcomer + steps) % AHEAD].filter(|&node| (node as usize) < newcomer)
        };
        if let Some(node) = chosen_in(AHEAD / 2) {
            lists.prefetch_list(node);
        }
        if let Some(node) = chosen_in(2) {
            for &neighbour in lists.of(node, degrees[node as usize]).iter().take(32) {
                prefetch_index(degrees, neighbour as usize);
                lists.prefetch_start(neighbour);
            }
        }
    }

    #[inline(always)]
    fn copy_locally(&mut self, chosen: u32, rng: &mut Stream) {
        let degrees = self.self_aging.degrees();
        let candidates = self
            .neighbours
            .as_ref()
            .map_or(&[][..], |lists| lists.of(chosen, degrees[chosen as usize]));
        // Each is written and then kept or not, since a branch on a coin cannot be predicted.
        self.targets.resize(candidates.len() + 1, chosen);
        let mut kept = 1;
        for &neighbour in candidates {
            self.targets[kept] = neighbour;
            kept += usize::from(
                rng.random::<f64>() * f64::from(degrees[neighbour as usize]) < self.model.alpha,
            );
        }
        self.targets.truncate(kept);
    }

    /// One replica can far outgrow the mean that the job was admitted on.
    #[cold]
    fn check_memory(&mut self) -> Result<()> {
        let (nodes, bytes) = (self.self_aging.degrees().len(), self.bytes());
        if bytes < self.check_at {
            return Ok(());
        }
        self.check_at = bytes + bytes / 2;
        memory::require(1.5 * bytes as f64, || format!("growing on from {nodes} nodes"))
    }
}

impl<T: Trials> Process for TwoMechanisms<T> {
    #[inline]
    fn step(&mut self, rng: &mut Stream) -> Result<usize> {
        let newcomer = self.self_aging.degrees().len();
        self.look_ahead(newcomer, rng);
        self.targets.clear();
        match self.upcoming[newcomer % AHEAD] {
            Some(chosen) => self.copy_locally(chosen, rng),
            None => self.self_aging.run(rng, &mut self.targets),
        }
        if let Some(lists) = &mut self.neighbours {
            let degrees = self.self_aging.degrees();
            for &target in &self.targets {
                lists.append(target, degrees[target as usize], newcomer as u32)?;
            }
            lists.add_node(&self.targets)?;
        }
        self.targets.iter().for_each(|&target| self.self_aging.raise(target));
        self.self_aging.add_node(self.targets.len() as u32);
        if newcomer.is_multiple_of(1024) {
            self.check_memory()?;
        }
        Ok(self.targets.len())
    }

    fn targets(&self) -> &[u32] {
        &self.targets
    }

    fn histogram(&mut self) -> Histogram {
        Histogram::of_degrees(self.self_aging.degrees())
    }

    fn degree(&mut self, node: u64) -> Option<u32> {
        self.self_aging.degrees().get(node as usize).copied()
    }

    fn bytes(&self) -> usize {
        self.self_aging.bytes() + self.neighbours.as_ref().map_or(0, Neighbours::bytes)
    }
}

/// About the most that the expected mean degree can be. Both mechanisms' links are concave in
/// degree, so they are greatest if every node has the mean.
pub(super) fn mean_degree_bound(model: Msp2, start: &Start, nodes: u64) -> f64 {
    let (mut size, mut link_ends) = (start.nodes(), start.degree_sum() as f64);
    while size < nodes {
        let (mean, newcomers) = (link_ends / size as f64, (1 + size / 16).min(nodes - size));
        let local = (1.0 - model.beta) * (1.0 + model.alpha.min(mean));
        link_ends += 2.0 * newcomers as f64 * (model.beta * model.appeal(mean) + local);
        size += newcomers;
    }
    link_ends / size as f64
}

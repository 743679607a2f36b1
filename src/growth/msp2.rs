//! MSP-2, link by link. A step costs about its links and the neighbours that it looks at.

use rand::RngExt;

use super::independent::Trials;
use super::process::Process;
use super::stream::Stream;
use crate::model::Msp2;
use crate::sampler::Sampler;
use crate::{Result, memory};

/// A neighbour list's header and its smallest allocation.
const BYTES_PER_LIST: f64 = 56.0;
/// Four bytes, in lists that are two thirds full on average.
const BYTES_PER_LINK_END: f64 = 6.0;

pub(super) struct TwoMechanisms<S> {
    model: Msp2,
    self_aging: Trials<Msp2, S>,
    /// Kept only if local copying can pick a neighbour.
    neighbours: Option<Vec<Vec<u32>>>,
    targets: Vec<u32>,
    link_ends: u64,
}

fn needs_neighbours(model: Msp2) -> bool {
    model.beta < 1.0 && model.alpha > 0.0
}

impl<S: Sampler> TwoMechanisms<S> {
    pub fn new(model: Msp2, nodes: u64) -> Self {
        let neighbours = needs_neighbours(model).then(|| {
            let mut lists = Vec::with_capacity(nodes as usize);
            lists.extend([vec![1], vec![0]]);
            lists
        });
        let self_aging = Trials::new(model, 1.0, &[1, 1], nodes);
        Self { model, self_aging, neighbours, targets: Vec::new(), link_ends: 2 }
    }

    pub fn bytes(model: Msp2, nodes: u64) -> f64 {
        let per_node = BYTES_PER_LIST + BYTES_PER_LINK_END * mean_degree_bound(model, nodes);
        let lists = if needs_neighbours(model) { per_node * nodes as f64 } else { 0.0 };
        Trials::<Msp2, S>::bytes(nodes) + lists
    }

    fn copy_locally(&mut self, rng: &mut Stream) {
        let degrees = self.self_aging.degrees();
        let chosen = rng.random_range(0..degrees.len() as u32);
        self.targets.push(chosen);
        if let Some(neighbours) = &self.neighbours {
            self.targets.extend(neighbours[chosen as usize].iter().filter(|&&neighbour| {
                rng.random::<f64>() * f64::from(degrees[neighbour as usize]) < self.model.alpha
            }));
        }
    }

    fn record_links(&mut self) -> Result<()> {
        let Some(neighbours) = &mut self.neighbours else {
            return Ok(());
        };
        let newcomer = neighbours.len() as u32;
        self.targets.iter().for_each(|&target| neighbours[target as usize].push(newcomer));
        neighbours.push(self.targets.clone());
        // One replica can far outgrow the mean that the job was admitted on.
        const CHECK_EVERY: u64 = 1 << 24;
        let before = self.link_ends;
        self.link_ends += 2 * self.targets.len() as u64;
        if before / CHECK_EVERY == self.link_ends / CHECK_EVERY {
            return Ok(());
        }
        memory::require(BYTES_PER_LINK_END * CHECK_EVERY as f64, || {
            format!("growing on from {newcomer} nodes and {} edges", before / 2)
        })
    }
}

impl<S: Sampler> Process for TwoMechanisms<S> {
    fn step(&mut self, rng: &mut Stream) -> Result<&[u32]> {
        self.targets.clear();
        if rng.random::<f64>() < self.model.beta {
            self.self_aging.run(rng, &mut self.targets);
        } else {
            self.copy_locally(rng);
        }
        self.targets.iter().for_each(|&target| self.self_aging.raise(target));
        self.self_aging.add_node(self.targets.len() as u32);
        self.record_links()?;
        Ok(&self.targets)
    }

    fn degrees(&self) -> &[u32] {
        self.self_aging.degrees()
    }
}

/// About the most that the expected mean degree can be. Both mechanisms' links are concave in
/// degree, so they are greatest if every node has the mean.
fn mean_degree_bound(model: Msp2, nodes: u64) -> f64 {
    let (mut size, mut link_ends) = (2, 2.0);
    while size < nodes {
        let (mean, newcomers) = (link_ends / size as f64, (1 + size / 256).min(nodes - size));
        let local = (1.0 - model.beta) * (1.0 + model.alpha.min(mean));
        link_ends += 2.0 * newcomers as f64 * (model.beta * model.appeal(mean) + local);
        size += newcomers;
    }
    link_ends / size as f64
}

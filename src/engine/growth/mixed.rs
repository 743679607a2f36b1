//! MSP-N, link by link. A step costs about its links and the neighbours that it looks at.

use std::hint::select_unpredictable;

use itertools::Itertools;
use prefetch_index::prefetch_index;
use rand::RngExt;

use super::neighbours::Neighbours;
use super::process::Simulation;
use super::stream::Stream;
use crate::data::histogram::Histogram;
use crate::engine::sampler::trials::Trials;
use crate::engine::sampler::{PerNode, Sampler, WeightedIndex};
use crate::model::{GrowingNetwork, Kernel, Links, MechanismKind, Mixture, SelfAging, Start};
use crate::support::memory;
use crate::{Error, Graph, Result};

/// Steps whose mechanism and uniform node are drawn early. Neither depends on the graph, and knowing
/// them lets each link of the chain from node to list to neighbours be fetched before it is needed.
const AHEAD: usize = 16;
/// A smaller network gains nothing by that.
const IN_CACHE: usize = 1 << 14;

pub(super) struct Mixed<T, I> {
    /// Each mechanism with the sum of the probabilities up to it, and the place of its sampler.
    mechanisms: Vec<(f64, MechanismKind, usize)>,
    /// The sampler of the first self-aging mechanism. It keeps the degrees, so there always is one.
    first: T,
    self_aging: Vec<T>,
    kernels: Vec<PerNode<Kernel, I>>,
    /// Kept only if a mechanism can look at them.
    neighbours: Option<Neighbours>,
    /// By newcomer, its mechanism, and a uniform node for one that starts from that.
    upcoming: [(usize, u32); AHEAD],
    /// The first newcomer that has no entry there yet.
    planned: usize,
    targets: Vec<u32>,
    /// The memory in use at which to ask again whether there is more.
    check_at: usize,
}

/// The memory for neighbour lists, if they are needed.
pub(super) fn neighbour_bytes(mixture: &Mixture, start: &Start, nodes: u64) -> f64 {
    let looks = |(_, mechanism): &(f64, MechanismKind)| {
        matches!(mechanism, MechanismKind::Local { alpha: chance } | MechanismKind::Copy { p: chance } if *chance > 0.0)
            || matches!(mechanism, MechanismKind::Custom(_))
    };
    match mixture.ways.iter().any(looks) {
        true => Neighbours::bytes_bound(nodes as f64, mean_degree_bound(mixture, start, nodes)),
        false => 0.0,
    }
}

impl<T: Trials, I: WeightedIndex> Mixed<T, I> {
    /// `bytes` is the mixture's [`neighbour_bytes`] at this size.
    pub fn new(
        mixture: &Mixture,
        (start, nodes): (&Start, u64),
        bytes: usize,
        trials: impl Fn(SelfAging) -> T,
    ) -> Result<Self> {
        let mut self_aging = mixture.self_aging().map(|(_, weight)| trials(weight));
        let (mut sum, mut earlier) = (0.0, Vec::new());
        let placed = |(probability, mechanism): &(f64, MechanismKind)| {
            let place =
                earlier.iter().filter(|&&kind| kind == std::mem::discriminant(mechanism)).count();
            earlier.push(std::mem::discriminant(mechanism));
            sum += probability;
            (sum, mechanism.clone(), place)
        };
        let mut mixed = Self {
            mechanisms: mixture.ways.iter().map(placed).collect(),
            first: self_aging.next().unwrap_or_else(|| trials(SelfAging { b: 1.0 })),
            self_aging: self_aging.collect(),
            kernels: mixture
                .kernels()
                .map(|kernel| PerNode::new(kernel.clone(), nodes as usize))
                .collect(),
            neighbours: (bytes > 0).then(|| Neighbours::with_room(nodes as usize, bytes)),
            upcoming: [(0, 0); AHEAD],
            planned: start.nodes() as usize,
            targets: Vec::new(),
            check_at: bytes.max(1 << 26),
        };
        start.degrees().for_each(|degree| mixed.add_node(degree));
        if let Some(lists) = &mut mixed.neighbours {
            for list in (0..start.nodes() as u32).map(|node| start.neighbours(node)) {
                (lists.add_node(list.len())?..)
                    .zip(list)
                    .for_each(|(place, node)| lists.set(place, node));
            }
        }
        Ok(mixed)
    }

    #[inline(always)]
    fn add_node(&mut self, degree: u32) {
        self.first.add_node(degree);
        self.self_aging.iter_mut().for_each(|trials| trials.add_node(degree));
        self.kernels.iter_mut().for_each(|sampler| sampler.add_node(degree));
    }

    #[inline(always)]
    fn look_ahead(&mut self, newcomer: usize, rng: &mut Stream) {
        let degrees = self.first.degrees();
        while self.planned < newcomer + AHEAD {
            let draw = rng.random::<f64>();
            let mechanism = self.mechanisms[..self.mechanisms.len() - 1]
                .iter()
                .filter(|mechanism| draw >= mechanism.0)
                .count();
            let chosen = rng.random_range(0..self.planned as u32);
            self.upcoming[self.planned % AHEAD] = (mechanism, chosen);
            self.planned += 1;
            prefetch_index(degrees, chosen as usize);
            self.neighbours.iter().for_each(|lists| lists.prefetch_start(chosen));
        }
        let Some(lists) = &self.neighbours else { return };
        // Where the node is not needed, an old one stands in, since a branch on a random outcome
        // cannot be predicted.
        let chosen_in = |steps: usize| {
            let (mechanism, node) = self.upcoming[(newcomer + steps) % AHEAD];
            let is_local = matches!(
                self.mechanisms[mechanism].1,
                MechanismKind::Local { .. } | MechanismKind::Copy { .. }
            );
            select_unpredictable(is_local, node.min(newcomer as u32 - 1), 0)
        };
        if newcomer < IN_CACHE {
            return;
        }
        lists.prefetch_list(chosen_in(AHEAD / 2));
        let node = chosen_in(2);
        let fetch = |&neighbour: &u32| {
            prefetch_index(degrees, neighbour as usize);
            lists.prefetch_start(neighbour);
        };
        let degree = select_unpredictable(node == 0, 0, degrees[node as usize]);
        let (first, rest) = lists.of(node, degree.clamp(4, 32)).split_at(4);
        first.iter().for_each(fetch);
        rest.iter().for_each(fetch);
    }

    #[inline(always)]
    fn choose(&mut self, newcomer: usize, rng: &mut Stream) -> Result<()> {
        let (mechanism, chosen) = self.upcoming[newcomer % AHEAD];
        let (targets, (_, mechanism, place)) = (&mut self.targets, &self.mechanisms[mechanism]);
        let lists = self.neighbours.as_ref();
        let fetch = |node| lists.iter().for_each(|lists| lists.prefetch_start(node));
        let network = Lists { degrees: self.first.degrees(), lists };
        match (mechanism, chosen) {
            (MechanismKind::SelfAging(_), _) if *place == 0 => {
                self.first.run_with_hints(rng, targets, fetch)
            }
            (MechanismKind::SelfAging(_), _) => self.self_aging[place - 1].run(rng, targets),
            (MechanismKind::Local { alpha }, node) => network
                .copy(node, targets, |degree| rng.random::<f64>() * f64::from(degree) < *alpha),
            (MechanismKind::Copy { p }, node) => {
                network.copy(node, targets, |_| rng.random::<f64>() < *p)
            }
            (MechanismKind::Kernel(kernel), _) => targets
                .extend(self.kernels[*place].pick(Links::new(kernel.m).draw(rng) as usize, rng)?),
            (MechanismKind::Custom(mechanism), _) => {
                mechanism.choose(&network, rng, targets);
                if !targets.iter().all(|&target| (target as usize) < newcomer)
                    || !targets.iter().all_unique()
                {
                    return Err(Error::Parameter(format!(
                        "a mechanism chose {targets:?}, which are not distinct nodes under {newcomer}"
                    )));
                }
            }
        }
        Ok(())
    }

    /// One replica can far outgrow the mean that the job's memory was checked for.
    #[cold]
    fn check_memory(&mut self) -> Result<()> {
        let (nodes, bytes) = (self.first.degrees().len(), self.bytes());
        if bytes < self.check_at {
            return Ok(());
        }
        self.check_at = bytes + bytes / 2;
        memory::require(1.5 * bytes as f64, || format!("growing on from {nodes} nodes"))
    }
}

struct Lists<'a> {
    degrees: &'a [u32],
    lists: Option<&'a Neighbours>,
}

impl GrowingNetwork for Lists<'_> {
    fn degrees(&self) -> &[u32] {
        self.degrees
    }

    #[inline(always)]
    fn neighbours(&self, node: u32) -> &[u32] {
        self.lists.map_or(&[], |lists| lists.of(node, self.degrees[node as usize]))
    }
}

impl Lists<'_> {
    /// The node, and those of its neighbours that `keeps` accepts by their degree.
    #[inline(always)]
    fn copy(&self, chosen: u32, targets: &mut Vec<u32>, mut keeps: impl FnMut(u32) -> bool) {
        let candidates = self.neighbours(chosen);
        // Each is written and then kept or not, since a branch on a random outcome cannot be predicted.
        targets.resize(candidates.len() + 1, chosen);
        let mut kept = 1;
        for &neighbour in candidates {
            targets[kept] = neighbour;
            kept += usize::from(keeps(self.degrees[neighbour as usize]));
        }
        targets.truncate(kept);
    }
}

impl<T: Trials, I: WeightedIndex> Simulation for Mixed<T, I> {
    #[inline]
    fn step(&mut self, rng: &mut Stream) -> Result<usize> {
        let newcomer = self.first.degrees().len();
        self.look_ahead(newcomer, rng);
        self.targets.clear();
        self.choose(newcomer, rng)?;
        // One loop does it all, as the end of each is mispredicted.
        let own =
            self.neighbours.as_mut().map(|lists| lists.add_node(self.targets.len())).transpose()?;
        for (place, &target) in (own.unwrap_or(0)..).zip(&self.targets) {
            if let Some(lists) = &mut self.neighbours {
                lists.set(place, target);
                lists.append(target, self.first.degrees()[target as usize], newcomer as u32)?;
            }
            self.first.raise(target);
        }
        self.self_aging
            .iter_mut()
            .for_each(|trials| self.targets.iter().for_each(|&target| trials.raise(target)));
        self.kernels.iter_mut().for_each(|sampler| sampler.raise(&self.targets));
        self.add_node(self.targets.len() as u32);
        if newcomer.is_multiple_of(1024) {
            self.check_memory()?;
        }
        Ok(self.targets.len())
    }

    fn write(&mut self, graph: &mut Graph) {
        graph.add_node(&self.targets);
    }

    fn histogram(&mut self) -> Histogram {
        Histogram::of_degrees(self.first.degrees())
    }

    fn degree(&mut self, node: u64) -> Option<u32> {
        self.first.degrees().get(node as usize).copied()
    }

    fn bytes(&self) -> usize {
        let samplers =
            self.self_aging.iter().map(T::bytes).chain(self.kernels.iter().map(PerNode::bytes));
        self.first.bytes()
            + samplers.sum::<usize>()
            + self.neighbours.as_ref().map_or(0, Neighbours::bytes)
    }
}

/// About the most that the expected mean degree can be. Each built-in mechanism's links are concave
/// in degree, so they are greatest if every node has the mean.
pub(super) fn mean_degree_bound(mixture: &Mixture, start: &Start, nodes: u64) -> f64 {
    let (mut size, mut link_ends) = (start.nodes(), start.degree_sum() as f64);
    while size < nodes {
        let (mean, newcomers) = (link_ends / size as f64, (1 + size / 16).min(nodes - size));
        let links = |(probability, mechanism): &(f64, MechanismKind)| {
            probability
                * match mechanism {
                    MechanismKind::Local { alpha } => 1.0 + alpha.min(mean),
                    MechanismKind::Kernel(kernel) => kernel.m,
                    other => other.rate(mean).min(size as f64),
                }
        };
        link_ends += 2.0 * newcomers as f64 * mixture.ways.iter().map(links).sum::<f64>();
        size += newcomers;
    }
    link_ends / size as f64
}

//! Communities of high modularity: Louvain's method, with each level's result refined on the way back.
//!
//! Nodes are visited in a fixed order, so a graph always gets the same communities.

use std::cmp::Reverse;

use itertools::Itertools;
use prefetch_index::prefetch_index;

use super::node_at;
use crate::data::graph::Lists;
use crate::support::buffer::Buffer;
use crate::{Monitor, Result};

/// Moving stops once a sweep adds less than this to the modularity.
const LEAST_GAIN: f64 = 1e-4;

/// The graph at one level of coarsening.
#[derive(Clone, Copy)]
struct Level<'a> {
    lists: Lists<'a>,
    /// The edge weights, parallel to the neighbours. It is empty for the original graph, where all
    /// are 1.
    weights: &'a [u32],
    /// The ends of edges in each node.
    volumes: &'a [u64],
    total_volume: f64,
}

impl Level<'_> {
    #[inline(always)]
    fn for_each_link(&self, node: usize, mut visit: impl FnMut(usize, u32, u32)) {
        let first = self.lists.starts[node];
        for (place, &other) in (first..).zip(self.lists.of(node)) {
            visit(place, other, self.weights.get(place).copied().unwrap_or(1));
        }
    }
}

/// Each node's community. They are numbered from 0, with the largest first.
pub(super) fn find(graph: Lists, monitor: &dyn Monitor) -> Result<Vec<u32>> {
    let volumes = Vec::from_iter((0..graph.nodes()).map(|node| u64::from(graph.degree(node))));
    let total_volume = graph.neighbours.len() as f64;
    let level = Level { lists: graph, weights: &[], volumes: &volumes, total_volume };
    // A community can lose the node that held it together. Splitting it then only raises modularity.
    let found = &*partition(level, monitor)?;
    let mut communities = super::components::lowest_connected(graph, |a, b| found[a] == found[b]);
    let mut sizes = vec![0u32; graph.nodes()];
    communities.iter().for_each(|&community| sizes[community as usize] += 1);
    let by_size = (0..graph.nodes())
        .filter(|&community| sizes[community] > 0)
        .sorted_by_key(|&community| Reverse(sizes[community]));
    by_size.zip(0..).for_each(|(community, rank)| sizes[community] = rank);
    communities.iter_mut().for_each(|community| *community = sizes[*community as usize]);
    Ok(communities)
}

fn partition(level: Level, monitor: &dyn Monitor) -> Result<Buffer<u32>> {
    let mut communities = Buffer::zeros(level.lists.nodes());
    communities.iter_mut().zip(0..).for_each(|(community, node)| *community = node);
    if !move_nodes(level, &mut communities, monitor)? {
        return Ok(communities);
    }
    let coarse = Coarse::of(level, &mut communities);
    let lists = Lists { starts: &coarse.starts, neighbours: &coarse.neighbours };
    let above = Level { lists, weights: &coarse.weights, volumes: &coarse.volumes, ..level };
    let merged = partition(above, monitor)?;
    communities.iter_mut().for_each(|community| *community = merged[*community as usize]);
    move_nodes(level, &mut communities, monitor)?;
    Ok(communities)
}

/// A community's volume, beside the weight that links it to the current node, as both are read
/// together.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Tally {
    volume: u64,
    links: u64,
}

/// Moves nodes to the neighbouring community that gains most, and says whether any moved. A node is
/// looked at again only after a neighbour has moved.
fn move_nodes(level: Level, communities: &mut [u32], monitor: &dyn Monitor) -> Result<bool> {
    let (lists, mut moved) = (level.lists, false);
    let mut tallies = Buffer::<Tally>::zeros(lists.nodes());
    let tallies = &mut *tallies;
    std::iter::zip(&*communities, level.volumes)
        .for_each(|(&community, volume)| tallies[community as usize].volume += volume);
    let (mut waiting, mut touched) = (vec![true; lists.nodes()], vec![0; lists.nodes() + 1]);
    loop {
        monitor.tick(0)?;
        let mut gained = 0.0;
        for node in 0..lists.nodes() {
            if !std::mem::take(&mut waiting[node]) {
                continue;
            }
            let mut count = 0;
            level.for_each_link(node, |place, other, weight| {
                prefetch_index(&*communities, node_at(lists.neighbours, place + 32));
                prefetch_index(
                    &*tallies,
                    communities[node_at(lists.neighbours, place + 16)] as usize,
                );
                let community = communities[other as usize];
                touched[count] = community;
                count += usize::from(tallies[community as usize].links == 0);
                tallies[community as usize].links += u64::from(weight);
            });
            let (own, volume) = (communities[node], level.volumes[node]);
            tallies[own as usize].volume -= volume;
            let share = volume as f64 / level.total_volume;
            let gain =
                |tally: &Tally| tally.links as i64 as f64 - share * tally.volume as i64 as f64;
            let staying = gain(&tallies[own as usize]);
            let (mut best, mut most) = (own, staying);
            for &community in &touched[..count] {
                let gain = gain(&tallies[community as usize]);
                (best, most) = if gain > most { (community, gain) } else { (best, most) };
                tallies[community as usize].links = 0;
            }
            tallies[best as usize].volume += volume;
            if best != own {
                (communities[node], moved) = (best, true);
                gained += most - staying;
                lists.of(node).iter().for_each(|&other| {
                    waiting[other as usize] |= communities[other as usize] != best
                });
            }
        }
        if 2.0 * gained <= LEAST_GAIN * level.total_volume {
            return Ok(moved);
        }
    }
}

/// A node for each community. Edges inside one count only in its volume.
struct Coarse {
    starts: Vec<usize>,
    neighbours: Buffer<u32>,
    weights: Buffer<u32>,
    volumes: Vec<u64>,
}

impl Coarse {
    /// Builds the coarse graph, and renumbers the communities from 0.
    fn of(level: Level, communities: &mut [u32]) -> Self {
        let (mut numbers, mut sizes) = (vec![u32::MAX; communities.len()], Vec::new());
        for community in communities.iter_mut() {
            if numbers[*community as usize] == u32::MAX {
                numbers[*community as usize] = sizes.len() as u32;
                sizes.push(0);
            }
            *community = numbers[*community as usize];
            sizes[*community as usize] += 1;
        }
        let mut places = Vec::from_iter(
            sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size))),
        );
        let mut members = numbers;
        for (&community, node) in communities.iter().zip(0..) {
            members[places[community as usize]] = node;
            places[community as usize] += 1;
        }

        let room = level.lists.neighbours.len();
        let (neighbours, weights) = (Buffer::with_capacity(room), Buffer::with_capacity(room));
        let mut coarse =
            Self { starts: vec![0], neighbours, weights, volumes: vec![0; sizes.len()] };
        let (mut links, mut touched) = (vec![0u32; sizes.len()], vec![0; sizes.len() + 1]);
        for (community, (&end, size)) in std::iter::zip(&places, sizes).enumerate() {
            let mut count = 0;
            for place in end - size..end {
                let ahead = |steps: usize| node_at(&members, place + steps);
                prefetch_index(level.lists.starts, ahead(8));
                prefetch_index(level.lists.neighbours, level.lists.starts[ahead(4)]);
                coarse.volumes[community] += level.volumes[ahead(0)];
                level.for_each_link(ahead(0), |_, other, weight| {
                    let other = communities[other as usize] as usize;
                    touched[count] = other as u32;
                    count += usize::from(links[other] == 0 && other != community);
                    links[other] = links[other].saturating_add(weight);
                });
            }
            links[community] = 0;
            coarse.neighbours.grow(count).copy_from_slice(&touched[..count]);
            let weights = coarse.weights.grow(count).iter_mut().zip(&touched);
            weights
                .for_each(|(weight, &other)| *weight = std::mem::take(&mut links[other as usize]));
            coarse.starts.push(coarse.neighbours.len());
        }
        coarse
    }
}

/// The modularity of a partition, which is undefined for a graph with no edge.
pub(super) fn modularity(graph: Lists, communities: &[u32]) -> Option<f64> {
    let (mut volumes, mut inside) = (vec![0u64; graph.nodes()], 0);
    for (node, &own) in communities.iter().enumerate() {
        volumes[own as usize] += u64::from(graph.degree(node));
        inside +=
            graph.of(node).iter().filter(|&&other| communities[other as usize] == own).count();
    }
    let ends = graph.neighbours.len() as f64;
    let squares: u128 = volumes.iter().map(|&volume| u128::from(volume).pow(2)).sum();
    (ends > 0.0).then(|| inside as f64 / ends - squares as f64 / (ends * ends))
}

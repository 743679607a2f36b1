//! Rules pairs of nodes out by the paths between them through hubs.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;

use super::search::multi_source_bfs;
use crate::data::graph::Lists;

const HUBS: usize = 64;

/// A node that may be an end of a longest path.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub node: u32,
    /// A candidate that no hub brings close enough to this one, as last found.
    partner: Option<u32>,
    to_hubs: [u8; HUBS],
}

impl Candidate {
    pub fn remoteness(&self) -> u32 {
        self.to_hubs.iter().map(|&distance| u32::from(distance)).sum()
    }

    /// The shortest path to another through a hub.
    #[inline(always)]
    fn by_hub(&self, other: &Self) -> u8 {
        std::iter::zip(self.to_hubs, other.to_hubs)
            .map(|(a, b)| a.saturating_add(b))
            .fold(u8::MAX, u8::min)
    }
}

/// Measures each node's distance to the hubs, of which none may pass 255. Returns the longest too.
pub(super) fn distances_to_hubs(graph: Lists, nodes: &[u32]) -> (Vec<Candidate>, u32) {
    let hubs = (0..graph.nodes() as u32)
        .k_smallest_by_key(HUBS, |&node| Reverse(graph.degree(node as usize)));
    let hubs = hubs.collect_vec().into_iter().cycle().take(HUBS).collect_vec();
    let unmeasured = |&node| Candidate { node, partner: None, to_hubs: [0; HUBS] };
    let mut candidates = nodes.iter().map(unmeasured).collect_vec();
    let longest = multi_source_bfs(graph, &hubs, |unreached| {
        for Candidate { node, to_hubs, .. } in &mut candidates {
            let bits = unreached[*node as usize][0];
            (0..HUBS).for_each(|hub| to_hubs[hub] += (bits >> hub & 1) as u8);
        }
    });
    (candidates, longest)
}

/// Drops each candidate that is within `reach` of every other through some hub, as far as `budget`
/// allows. Returns the work done, in which a pair counts as one edge visit.
pub(super) fn prune(candidates: &mut Vec<Candidate>, nodes: usize, reach: u8, budget: u64) -> u64 {
    // A partner is too far from every hub, so it is sought under the one that leaves the fewest.
    let mut beyond = vec![[0u32; 257]; HUBS];
    for candidate in candidates.iter() {
        std::iter::zip(&mut beyond, candidate.to_hubs)
            .for_each(|(counts, distance)| counts[usize::from(distance)] += 1);
    }
    beyond.iter_mut().for_each(|counts| {
        (0..256).rev().for_each(|distance| counts[distance] += counts[distance + 1])
    });
    let mut places = vec![u32::MAX; nodes];
    candidates.iter().zip(0..).for_each(|(one, place)| places[one.node as usize] = place);
    let has_partner = |candidate: &Candidate| {
        let partner =
            candidate.partner.and_then(|node| candidates.get(places[node as usize] as usize));
        partner.is_some_and(|partner| candidate.by_hub(partner) > reach)
    };
    let narrowest = |candidate: &Candidate| {
        let least = |hub: usize| (reach + 1).saturating_sub(candidate.to_hubs[hub]);
        (0..HUBS)
            .map(|hub| (hub, least(hub)))
            .min_by_key(|&(hub, least)| beyond[hub][usize::from(least)])
    };
    let unpaired = candidates.iter().enumerate().filter(|(_, candidate)| !has_partner(candidate));
    let groups = unpaired
        .filter_map(|(place, candidate)| Some((narrowest(candidate)?, place)))
        .sorted_unstable()
        .collect_vec();

    let (mut looked_at, mut dropped) =
        ((HUBS * candidates.len()) as u64, vec![false; candidates.len()]);
    let mut far: Vec<Candidate> = Vec::new();
    for group in groups.chunk_by(|a, b| a.0 == b.0) {
        if looked_at > budget {
            break;
        }
        let (hub, least) = group[0].0;
        far.clear();
        far.extend(candidates.iter().filter(|other| other.to_hubs[hub] >= least));
        looked_at += (candidates.len() + 8 * far.len()) as u64;
        for part in group.chunks(256) {
            if looked_at > budget {
                break;
            }
            let seek = |&(_, place): &(_, usize)| {
                far.iter().position(|other| {
                    candidates[place].by_hub(other) > reach && other.node != candidates[place].node
                })
            };
            for (found, &(_, place)) in
                part.par_iter().map(seek).collect::<Vec<_>>().into_iter().zip(part)
            {
                looked_at += found.unwrap_or(far.len()) as u64;
                (candidates[place].partner, dropped[place]) =
                    (found.map(|index| far[index].node), found.is_none());
            }
        }
    }
    let mut dropped = dropped.into_iter();
    candidates.retain(|_| dropped.next() == Some(false));
    looked_at
}

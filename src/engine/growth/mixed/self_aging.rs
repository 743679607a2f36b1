//! The `self-aging` mechanism by thinning, with no index to keep.
//!
//! Points of a Poisson process fall on a node at the rate -ln(1 - p), so that it gets at least one
//! with probability p exactly. They are proposed at a higher rate, on uniform nodes or on uniform ends
//! of edges, and thinned. In a network so small or dense that this would propose a good share of the
//! nodes, each node tosses a coin instead.

use prefetch_index::prefetch_index;
use rand::Rng;

use super::network::{DEGREES_IN_CACHE, Growing};
use crate::engine::sampler::PoissonTable;
use crate::engine::sampler::predrawn::{Coin, Predrawn, Proposal, with_room};
use crate::model::SelfAging;

/// A proposal's degree is fetched this many proposals early, and its end twice as many.
const AHEAD: usize = 12;
/// The tosses that cost as much as one proposal.
const TOSSES_PER_PROPOSAL: f64 = 4.0;

pub(super) struct Thinned {
    weight: SelfAging,
    /// Whether points fall on ends, which suits a weight close to k. Nodes suit one with a low cap.
    is_by_end: bool,
    /// The rates hold up to so many nodes, places and such a degree.
    most_nodes: usize,
    places: usize,
    most_degree: u32,
    /// The points of a step, and their rate on one place. Without it, each node tosses a coin.
    points: Option<(PoissonTable, f64)>,
    /// -ln(1 - p) / p is at most the first, and at most 1 plus k times the second.
    inflation: f64,
    excess_per_link: f64,
    proposals: Predrawn<8>,
    /// The node and the degree of each point that is kept.
    kept: Vec<[u32; 2]>,
}

impl Thinned {
    pub fn new(weight: SelfAging, is_by_end: bool) -> Self {
        Self {
            weight,
            is_by_end,
            most_nodes: 0,
            places: 0,
            most_degree: 0,
            points: None,
            inflation: 1.0,
            excess_per_link: 0.0,
            proposals: Predrawn::default(),
            kept: Vec::new(),
        }
    }

    /// Sets rates that will bound every node's for a while.
    #[inline(never)]
    fn plan(&mut self, nodes: usize, places: usize, largest_degree: u32) {
        (self.most_nodes, self.places) = (with_room(nodes) + 8, with_room(places + 8));
        self.most_degree = largest_degree + largest_degree / 16 + 4;
        let heaviest = self.weight.at(self.most_degree.into());
        // In a simple graph, no node is linked to all t.
        let chance = (heaviest / nodes as f64).min(1.0 - 1.0 / self.most_nodes as f64);
        // Both bound -ln(1 - p) / p, which is convex and rises from 1.
        self.inflation = match chance < 0.25 {
            true => 1.0 + 0.5 * chance / (1.0 - chance),
            false => -libm::log1p(-chance) / chance,
        };
        self.excess_per_link = (self.inflation - 1.0) / (chance * nodes as f64);
        let per_place = if self.is_by_end { self.weight.at(1.0) / nodes as f64 } else { chance };
        let mean = self.places as f64 * per_place * self.inflation;
        self.points = (TOSSES_PER_PROPOSAL * (mean + 2.0) < nodes as f64).then(|| {
            let points = PoissonTable::with_mean_from(mean);
            (points, points.mean / self.places as f64)
        });
    }

    /// Links to each node with the chance k / ((1 + b k) t), and returns the number of links.
    #[inline(always)]
    pub fn link(
        &mut self,
        network: &mut Growing,
        coins: &mut Predrawn<2>,
        rng: &mut impl Rng,
    ) -> usize {
        let (nodes, largest) = (network.size.nodes, network.size.largest_degree);
        let places = if self.is_by_end { network.end_count() } else { nodes };
        if nodes > self.most_nodes || places > self.places || largest > self.most_degree {
            self.plan(nodes, places, largest);
        }
        let kept = match self.points {
            Some(points) if self.is_by_end => self.thin::<true, true>(points, network, rng),
            Some(points) if nodes > DEGREES_IN_CACHE => {
                self.thin::<false, true>(points, network, rng)
            }
            Some(points) => self.thin::<false, false>(points, network, rng),
            None => {
                let links = self.toss_for_each(network, coins, rng);
                return network.raise(links);
            }
        };
        // A second point on a node finds that its degree has risen.
        let (degrees, targets) = (&mut *network.degrees, network.pending.room(kept));
        let (mut links, mut largest) = (0, largest);
        for &[node, degree] in &self.kept[..kept] {
            targets[links] = node;
            links +=
                usize::from(std::mem::replace(&mut degrees[node as usize], degree + 1) == degree);
            largest = largest.max(degree + 1);
        }
        network.size.largest_degree = largest;
        links
    }

    #[inline(always)]
    fn toss_for_each(
        &self,
        network: &mut Growing,
        coins: &mut Predrawn<2>,
        rng: &mut impl Rng,
    ) -> usize {
        let nodes = network.size.nodes;
        let (coins, targets) = (coins.take(nodes, 0, rng), network.pending.room(nodes));
        let (mut links, size, slope) = (0, nodes as f64, nodes as f64 * self.weight.b);
        for (node, (&degree, &coin)) in network.degrees.iter().zip(coins).enumerate() {
            let degree = f64::from(degree);
            targets[links] = node as u32;
            links += usize::from(Coin::new(coin).is_under(degree, size + slope * degree, rng));
        }
        links
    }

    /// Proposes a step's points, and returns how many it keeps.
    #[inline(never)]
    fn thin<const BY_END: bool, const FETCH: bool>(
        &mut self,
        (points, rate): (PoissonTable, f64),
        network: &Growing,
        rng: &mut impl Rng,
    ) -> usize {
        let (count, places, nodes) = (points.draw(rng), self.places, network.size.nodes);
        let proposals = self.proposals.take(count, 2 * AHEAD, rng);
        if self.kept.len() < count {
            self.kept.resize(2 * count, [0; 2]);
        }
        let (ends, degrees, room) = (network.ends(), &network.degrees[..nodes], &mut *self.kept);
        // A point is kept if U times its node's rate is under -ln(1 - p). Times t (1 + b k), and over
        // the node's places, the left side and bounds on the right are linear in k.
        let width = rate * nodes as f64 * Coin::WIDTH;
        let (width_per_link, inflation, excess_per_link) =
            (width * self.weight.b, self.inflation, self.excess_per_link);
        let mut kept = 0;
        for window in proposals.array_windows::<{ 2 * AHEAD + 1 }>() {
            let [now, soon, late] = [0, AHEAD, 2 * AHEAD].map(|ahead| Proposal::new(window[ahead]));
            if BY_END {
                ends.prefetch(late.likely_place(places));
                if nodes > DEGREES_IN_CACHE {
                    prefetch_index(degrees, ends.likely(soon.likely_place(places)) as usize);
                }
            } else if FETCH {
                prefetch_index(degrees, late.likely_place(places));
            }
            let place = now.place(places, rng);
            let node = if BY_END { ends.get(place).unwrap_or(u32::MAX) as usize } else { place };
            // Points also fall on a few places past the last, where they are discarded.
            let Some(&whole_degree) = degrees.get(node) else { continue };
            let degree = f64::from(whole_degree);
            let [least, most] = now.coin().span(width + width_per_link * degree);
            let (surely, possibly) = match BY_END {
                true => (most < 1.0, least < 1.0 + excess_per_link * degree),
                false => (most < degree, least < inflation * degree),
            };
            room[kept] = [node as u32, whole_degree];
            kept += usize::from(surely);
            if surely != possibly {
                std::hint::cold_path();
                let chance = self.weight.at(degree) / nodes as f64;
                let own_rate = if BY_END { rate * degree } else { rate };
                let is_within = now.coin().refined(rng) * own_rate < -libm::log1p(-chance);
                kept += usize::from(is_within);
            }
        }
        kept
    }
}

//! Each newcomer picks m distinct targets in proportion to their weights.

use rand::RngExt;

use super::envelope::Envelope;
use super::process::Process;
use super::stream::Stream;
use crate::model::{DegreeSums, Weight};
use crate::sampler::Sampler;
use crate::{Error, Result};

/// Set on a node's degree while it is a target of the current step.
const PICKED: u32 = 1 << 31;

/// A step costs O(m log t).
///
/// The sampler holds each weight's bound at one fixed level. While the real level is below that,
/// rejection takes off the excess. While it is above, every node gets the same surplus on top of its
/// bound, and that part is drawn uniformly. So a drifting level never forces a rebuild.
pub(super) struct Preferential<W, S> {
    m: usize,
    envelope: Envelope<W>,
    sampler: S,
    degrees: Vec<u32>,
    sums: DegreeSums,
    targets: Vec<u32>,
    proposals: Vec<usize>,
}

impl<W: Weight, S: Sampler> Preferential<W, S> {
    /// Any `level` gives the same law. It is fastest where the real level spends its time.
    pub fn new(weight: W, level: f64, m: u32, start: &[u32], nodes: u64) -> Self {
        let sums = DegreeSums::of(start);
        let degree_sum = sums.degrees as f64 + 2.0 * f64::from(m) * nodes as f64;
        let mut envelope = Envelope::new(weight, level, degree_sum);
        let mut sampler = S::with_capacity(nodes as usize);
        start.iter().for_each(|&degree| sampler.push(envelope.bound(degree)));
        let mut degrees = Vec::with_capacity(nodes as usize);
        degrees.extend(start);
        let (targets, proposals) = (Vec::new(), vec![0; m as usize]);
        Self { m: m as usize, envelope, sampler, degrees, sums, targets, proposals }
    }

    pub fn bytes(nodes: u64) -> f64 {
        (S::bytes(nodes) + 4 * nodes) as f64
    }

    fn pick_targets(&mut self, rng: &mut Stream) -> Result<()> {
        let level = self.envelope.weight.level(&self.sums);
        let above = (level - self.envelope.level).max(0.0);
        let surplus = above * self.envelope.max_degree() as f64 * self.envelope.scale;
        let mut proposed = 0;
        self.targets.clear();
        while self.targets.len() < self.m {
            // Looking at every node is paid for by as many failed proposals.
            if proposed > 2 * self.degrees.len() || self.sampler.total() == 0 {
                self.check_any_left(level)?;
                proposed = 0;
            }
            let wanted = self.m - self.targets.len();
            self.propose(wanted, surplus, rng);
            (0..wanted).for_each(|i| self.consider(self.proposals[i], level, surplus, rng));
            proposed += wanted;
        }
        Ok(())
    }

    /// Draws nodes in proportion to bound + surplus. All are considered, so order does not matter.
    fn propose(&mut self, wanted: usize, surplus: f64, rng: &mut Stream) {
        let mut by_bound = wanted;
        if surplus > 0.0 {
            let nodes = self.degrees.len() as u32;
            let uniform = surplus * f64::from(nodes);
            let uniform_share = uniform / (uniform + self.sampler.total() as f64);
            for _ in 0..wanted {
                if rng.random::<f64>() < uniform_share {
                    by_bound -= 1;
                    self.proposals[by_bound] = rng.random_range(0..nodes) as usize;
                }
            }
        }
        self.sampler.draw_many(rng, &mut self.proposals[..by_bound]);
    }

    #[inline]
    fn consider(&mut self, node: usize, level: f64, surplus: f64, rng: &mut Stream) {
        let degree = self.degrees[node];
        if degree & PICKED != 0 {
            // Taking it out only now spares most steps an update, and still no hub can stall one.
            self.sampler.set(node, 0);
            return;
        }
        let row = self.envelope.row(degree);
        let weight = row.term.weight(level) * self.envelope.scale;
        if rng.random::<f64>() * (row.bound as f64 + surplus) < weight {
            self.degrees[node] |= PICKED;
            self.targets.push(node as u32);
        }
    }

    #[cold]
    fn check_any_left(&self, level: f64) -> Result<()> {
        let mut unpicked = self.degrees.iter().filter(|&&degree| degree & PICKED == 0);
        if unpicked.any(|&degree| self.envelope.row(degree).term.weight(level) > 0.0) {
            return Ok(());
        }
        Err(Error::TooFewTargets {
            nodes: self.sums.nodes,
            available: self.targets.len() as u64,
            needed: self.m as u64,
        })
    }
}

impl<W: Weight, S: Sampler> Process for Preferential<W, S> {
    fn step(&mut self, rng: &mut Stream) -> Result<&[u32]> {
        self.pick_targets(rng)?;
        for &target in &self.targets {
            let degree = self.degrees[target as usize] & !PICKED;
            self.sums.raise(degree);
            self.degrees[target as usize] = degree + 1;
            self.sampler.set(target as usize, self.envelope.bound(degree + 1));
        }
        let m = self.m as u32;
        self.sums.add_node(m);
        self.degrees.push(m);
        self.sampler.push(self.envelope.bound(m));
        Ok(&self.targets)
    }

    fn degrees(&self) -> &[u32] {
        &self.degrees
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::model::{Ba, Constrained, Term};
    use crate::sampler::Fenwick;

    /// The weight (k + offset)^power, over a constant that keeps it under k.
    #[derive(Clone, Copy)]
    struct Power {
        offset: f64,
        power: i32,
        divisor: f64,
    }

    impl Weight for Power {
        fn term(&self, degree: f64) -> Term {
            Term { factor: (degree + self.offset).powi(self.power) / self.divisor, threshold: 0.0 }
        }

        fn level(&self, _: &DegreeSums) -> f64 {
            1.0
        }
    }

    fn grow<W: Weight>(
        (weight, level): (W, f64),
        (m, start): (u32, &[u32]),
        nodes: u64,
        rng: &mut Stream,
    ) -> Result<Vec<u32>> {
        let mut process = Preferential::<W, Fenwick>::new(weight, level, m, start, nodes);
        (start.len() as u64..nodes).try_for_each(|_| process.step(rng).map(drop))?;
        Ok(process.degrees)
    }

    /// Whether an event's frequency in 100,000 trials is within 5 standard deviations of `chance`.
    /// A right chance fails this 6 times in 10 million.
    fn happens_with(chance: f64, mut event: impl FnMut(&mut Stream) -> bool) -> bool {
        let mut rng = Stream::seed_from_u64(1);
        let frequency = (0..100_000).filter(|_| event(&mut rng)).count() as f64 / 1e5;
        (frequency - chance).abs() < 5.0 * (chance * (1.0 - chance) / 1e5).sqrt()
    }

    fn star_of_four(weight: impl Weight + Copy) -> impl FnMut(&mut Stream) -> bool {
        move |rng| grow((weight, 1.0), (1, &[1, 1]), 4, rng).unwrap().contains(&3)
    }

    #[test]
    fn the_chance_of_a_star_tells_the_weights_apart() {
        let plus_one = Power { offset: 1.0, power: 1, divisor: 2.0 };
        let squared = Power { offset: 0.0, power: 2, divisor: 4.0 };
        assert!(happens_with(1.0 / 2.0, star_of_four(Ba { m: 1 })));
        assert!(happens_with(3.0 / 7.0, star_of_four(plus_one)));
        assert!(happens_with(2.0 / 3.0, star_of_four(squared)));
        assert!(!happens_with(1.0 / 2.0, star_of_four(plus_one)));
    }

    #[test]
    fn targets_are_picked_one_after_another() {
        let hub_gains = |rng: &mut Stream| {
            grow((Ba { m: 2 }, 1.0), (2, &[3, 1, 1, 1]), 5, rng).unwrap()[0] == 4
        };
        assert!(happens_with(4.0 / 5.0, hub_gains));
    }

    /// Under a ceiling of 4.5 the hub weighs 4.5 and each leaf 3.5. At level 0.5 no node has a
    /// bound, and at level 2 the hub has none.
    #[test]
    fn the_envelope_s_level_does_not_change_the_law() {
        let weight = Constrained { m: 2, capacity: 4.5, delta: Some(0.0) };
        let missed = (10.5 / 15.0) * (7.0 / 11.5);
        for level in [0.5, 2.0, 4.5, 30.0] {
            let hub_gains = |rng: &mut Stream| {
                grow((weight, level), (2, &[3, 1, 1, 1]), 5, rng).unwrap()[0] == 4
            };
            assert!(happens_with(1.0 - missed, hub_gains), "level {level}");
        }
    }

    #[test]
    fn too_few_targets_is_an_error_that_counts_them() {
        let weight = Constrained { m: 2, capacity: 3.0, delta: Some(0.0) };
        for (seed, level) in itertools::iproduct!(0..20, [1.0, 3.0, 9.0]) {
            let rng = &mut Stream::seed_from_u64(seed);
            assert!(grow((weight, level), (2, &[2; 3]), 5, rng).is_ok());
            assert_eq!(
                grow((weight, level), (2, &[2; 3]), 6, rng).unwrap_err().to_string(),
                "growth stopped at 5 nodes: 1 of them can be picked (weight above 0), and 2 are needed"
            );
        }
    }

    /// Redrawing until the targets differ would take about a billion draws a step.
    #[test]
    fn a_hub_does_not_stall_a_step() {
        let cubed = Power { offset: 0.0, power: 3, divisor: 1e10 };
        let mut process =
            Preferential::<_, Fenwick>::new(cubed, 1.0, 3, &[10_000, 2, 2, 2], 20_000);
        let mut rng = Stream::seed_from_u64(1);
        (4..20_000).for_each(|_| assert_eq!(process.step(&mut rng).unwrap().len(), 3));
        assert_eq!(process.degrees[0], 10_000 + 19_996);
    }
}

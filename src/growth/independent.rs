//! An independent trial for every node, at a cost that follows the successes.

use rand::RngExt;
use rand::distr::OpenClosed01;

use super::envelope::Envelope;
use super::stream::Stream;
use crate::model::{DegreeSums, Weight};
use crate::sampler::Sampler;

/// A node whose chance may pass this gets a coin of its own, so at most 16 coins go to a success.
const LIKELY: f64 = 1.0 / 16.0;
/// Bounds -ln(1 - p) / p for every p up to [`LIKELY`].
const INFLATION: f64 = 1.033;

/// With t nodes present, each succeeds with probability p = min(1, strength * weight / t).
///
/// Points of a Poisson process fall on each unlikely node at the rate -ln(1 - p), so that it gets at
/// least one with probability p exactly. They are drawn from the sampler at a higher rate, and thinned.
pub(super) struct Trials<W, S> {
    strength: f64,
    envelope: Envelope<W>,
    /// Holds 0 for a likely node.
    sampler: S,
    degrees: Vec<u32>,
    likely: Vec<u32>,
    is_likely: Vec<bool>,
    points: Vec<usize>,
}

impl<W: Weight, S: Sampler> Trials<W, S> {
    /// The weight's level must not fall as the network grows to `nodes`.
    pub fn new(weight: W, strength: f64, start: &[u32], nodes: u64) -> Self {
        let level = weight.level(&DegreeSums { nodes, ..DegreeSums::default() });
        // A node gains at most one link a step.
        let degree_sum = nodes as f64 * (nodes as f64 + f64::from(start[0]));
        let capacity = nodes as usize;
        let mut trials = Self {
            strength,
            envelope: Envelope::new(weight, level, degree_sum),
            sampler: S::with_capacity(capacity),
            degrees: Vec::with_capacity(capacity),
            likely: Vec::new(),
            is_likely: Vec::with_capacity(capacity),
            points: Vec::new(),
        };
        start.iter().for_each(|&degree| trials.add_node(degree));
        trials
    }

    pub fn bytes(nodes: u64) -> f64 {
        (S::bytes(nodes) + 5 * nodes) as f64
    }

    pub fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    /// Turns a bound into a bound on the chance. It only falls, so an unlikely node stays unlikely
    /// until it gains.
    fn chance_per_bound(&self) -> f64 {
        self.strength / (self.envelope.scale * self.degrees.len() as f64)
    }

    /// Appends the nodes that succeed to `successes`.
    pub fn run(&mut self, rng: &mut Stream, successes: &mut Vec<u32>) {
        let nodes = self.degrees.len() as u64;
        let level = self.envelope.weight.level(&DegreeSums { nodes, ..DegreeSums::default() });
        let (per_weight, per_bound) = (self.strength / nodes as f64, self.chance_per_bound());

        self.likely.retain(|&node| {
            let row = self.envelope.row(self.degrees[node as usize]);
            let still_likely = row.bound as f64 * per_bound > LIKELY;
            if !still_likely {
                self.is_likely[node as usize] = false;
                self.sampler.set(node as usize, row.bound);
            } else if rng.random::<f64>() < row.term.weight(level) * per_weight {
                successes.push(node);
            }
            still_likely
        });

        let rate_per_bound = INFLATION * per_bound;
        self.points.resize(poisson(self.sampler.total() as f64 * rate_per_bound, rng), 0);
        self.sampler.draw_many(rng, &mut self.points);
        self.points.retain(|&node| {
            let row = self.envelope.row(self.degrees[node]);
            let chance = row.term.weight(level) * per_weight;
            let height = rng.random::<f64>() * row.bound as f64 * rate_per_bound;
            height < chance || height < -libm::log1p(-chance)
        });
        self.points.sort_unstable();
        self.points.dedup();
        successes.extend(self.points.iter().map(|&node| node as u32));
    }

    /// Gives a node one more link.
    pub fn raise(&mut self, node: u32) {
        self.degrees[node as usize] += 1;
        let bound = self.envelope.bound(self.degrees[node as usize]);
        if !self.is_likely[node as usize] {
            let stored = self.file(node, bound);
            self.sampler.set(node as usize, stored);
        }
    }

    pub fn add_node(&mut self, degree: u32) {
        let (node, bound) = (self.degrees.len() as u32, self.envelope.bound(degree));
        self.degrees.push(degree);
        self.is_likely.push(false);
        let stored = self.file(node, bound);
        self.sampler.push(stored);
    }

    /// Lists a node as likely if it is, and returns what the sampler should hold for it.
    fn file(&mut self, node: u32, bound: u64) -> u64 {
        if bound as f64 * self.chance_per_bound() <= LIKELY {
            return bound;
        }
        self.is_likely[node as usize] = true;
        self.likely.push(node);
        0
    }
}

/// Counts unit-rate arrivals before `mean`. `rand_distr` is not used, as its arithmetic may differ
/// between platforms.
fn poisson(mean: f64, rng: &mut Stream) -> usize {
    let mut left = mean;
    let arrivals = std::iter::repeat_with(|| {
        left += libm::log(rng.sample(OpenClosed01));
        left
    });
    arrivals.take_while(|&left| left > 0.0).count()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::model::Ba;
    use crate::sampler::Fenwick;

    /// Chances on both sides of LIKELY, and at 0 and 1. Treating a point's rate as its chance would
    /// put the 0.06 off by 10 standard deviations. Seven checks at 5 fail by chance 4 times in 1e6.
    #[test]
    fn each_node_succeeds_with_its_own_chance_and_independently() {
        const RUNS: usize = 2_000_000;
        let degrees = [1, 6, 6, 7, 50, 0, 200];
        let mut trials = Trials::<_, Fenwick>::new(Ba { m: 1 }, 0.07, &degrees, 1000);
        let mut rng = Stream::seed_from_u64(1);
        let (mut wins, mut both_sixes, mut successes) = ([0; 7], 0, Vec::new());
        for _ in 0..RUNS {
            successes.clear();
            trials.run(&mut rng, &mut successes);
            successes.iter().for_each(|&node| wins[node as usize] += 1);
            both_sixes += usize::from(successes.contains(&1) && successes.contains(&2));
        }
        let chances = degrees.map(|degree| (f64::from(degree) / 100.0).min(1.0));
        for (wins, chance) in wins.into_iter().zip(chances).chain([(both_sixes, 0.06 * 0.06)]) {
            let (mean, variance) = (RUNS as f64 * chance, RUNS as f64 * chance * (1.0 - chance));
            assert!((wins as f64 - mean).abs() <= 5.0 * variance.sqrt(), "{wins} for {chance}");
        }
    }
}

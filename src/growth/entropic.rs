//! `entropic` with a fixed epsilon: degrees that grow independently, with no graph behind them.

use super::independent::Trials;
use super::process::Process;
use super::stream::Stream;
use crate::Result;
use crate::model::Entropic;
use crate::sampler::Sampler;

pub(super) struct FixedEpsilon<S> {
    m: u32,
    trials: Trials<Entropic, S>,
    gainers: Vec<u32>,
}

impl<S: Sampler> FixedEpsilon<S> {
    pub fn new(model: Entropic, epsilon: f64, nodes: u64) -> Self {
        let trials = Trials::new(model, epsilon, &[model.m], nodes);
        Self { m: model.m, trials, gainers: Vec::new() }
    }

    pub fn bytes(nodes: u64) -> f64 {
        Trials::<Entropic, S>::bytes(nodes)
    }
}

impl<S: Sampler> Process for FixedEpsilon<S> {
    fn step(&mut self, rng: &mut Stream) -> Result<&[u32]> {
        self.gainers.clear();
        self.trials.run(rng, &mut self.gainers);
        self.gainers.iter().for_each(|&node| self.trials.raise(node));
        self.trials.add_node(self.m);
        Ok(&self.gainers)
    }

    fn degrees(&self) -> &[u32] {
        self.trials.degrees()
    }
}

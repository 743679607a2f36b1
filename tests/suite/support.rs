//! Short ways to run jobs, and the independently computed values in `expected.json`.

use std::sync::Mutex;

use netgrow::{
    Backend, Distribution, GrowthOptions, Measure, Method, Model, Network, ReadOptions, Record,
    SamplerChoice, Silent, Stats, StatsOptions, Validation,
};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// A message with its parameters spelled as the command's options.
pub trait AsTyped: std::fmt::Display {
    fn as_typed(&self) -> String {
        netgrow::Spelling::CommandLine.apply(self)
    }
}

impl<T: std::fmt::Display> AsTyped for T {}

pub fn model(text: &str) -> Model {
    text.parse().unwrap()
}

pub fn growth(nodes: u64, replicas: u64) -> GrowthOptions {
    GrowthOptions { nodes, replicas, seed: Some(1), ..GrowthOptions::default() }
}

pub fn continuum(text: &str, nodes: u64) -> Record<Distribution> {
    netgrow::continuum(&model(text), nodes, Backend::Cpu, &Silent).unwrap()
}

pub fn ensemble(text: &str, nodes: u64, replicas: u64) -> Distribution {
    netgrow::ensemble(&model(text), &growth(nodes, replicas), &Silent).unwrap().result
}

pub fn ensemble_by(sampler: SamplerChoice, text: &str, nodes: u64, replicas: u64) -> Distribution {
    netgrow::ensemble(&model(text), &GrowthOptions { sampler, ..growth(nodes, replicas) }, &Silent)
        .unwrap()
        .result
}

/// The samplers that must serve a model.
pub fn samplers_of(text: &str) -> Vec<SamplerChoice> {
    use SamplerChoice::*;
    match text.split(' ').next().unwrap() {
        "ba" => vec![Fenwick, SimdTree, Rejection, Slots, Classes, EdgeArray, Leap],
        "aging" => vec![Fenwick, SimdTree, EdgeArray, AgeBlocks],
        "fitness" => vec![Fenwick, SimdTree, Rejection, Slots, EdgeArray],
        "msp2" if text.ends_with("--b 0") => vec![Fenwick, SimdTree, Rejection, EdgeArray],
        "msp2" => vec![Fenwick, SimdTree, Rejection, EdgeArray, Uniform],
        _ if text.ends_with("k*(3-k)") => vec![Fenwick, SimdTree, Classes, Leap],
        _ if text.contains("--epsilon") => vec![Fenwick, SimdTree, Rejection, Classes],
        _ => vec![Fenwick, SimdTree, Rejection, Slots, Classes, Leap],
    }
}

/// Those of them that can keep a graph.
pub fn graph_samplers_of(text: &str) -> Vec<SamplerChoice> {
    samplers_of(text).into_iter().filter(|&sampler| sampler != SamplerChoice::Leap).collect()
}

/// A file that is removed with the value.
pub fn file_of(text: &str) -> tempfile::TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    std::fs::write(&path, text).unwrap();
    path
}

/// A monitor that keeps the notes.
#[derive(Default)]
pub struct Notes(Mutex<Vec<String>>);

impl Notes {
    pub fn all(self) -> Vec<String> {
        self.0.into_inner().unwrap()
    }
}

impl netgrow::Monitor for Notes {
    fn note(&self, message: &str) {
        self.0.lock().unwrap().push(message.into());
    }
}

pub fn theory(text: &str, nodes: u64, method: Method) -> Record<Distribution> {
    netgrow::theory(&model(text), nodes, method, &Silent).unwrap()
}

pub fn validate(text: &str, nodes: u64, replicas: u64) -> Record<Validation> {
    netgrow::validate(&model(text), &growth(nodes, replicas), Backend::Cpu, &Silent).unwrap()
}

/// A validation's gap and its causes.
pub fn gap(text: &str, nodes: u64, replicas: u64) -> (netgrow::Gap, netgrow::Causes) {
    let gap = validate(text, nodes, replicas).result.gap.unwrap();
    let causes = gap.causes.clone().expect(text);
    (gap, causes)
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> netgrow::Result<Network> {
    ReadOptions::default().network_from(bytes.as_ref(), name, &Silent)
}

pub fn stats(network: &Network) -> Stats {
    netgrow::stats(
        network,
        &StatsOptions {
            measures: Some([&Measure::all()[..], &Measure::BY_DEGREE].concat()),
            per_node: true,
        },
        &Silent,
    )
    .unwrap()
    .result
}

pub fn grown(text: &str, nodes: u64, seed: u64) -> Network {
    Network::from(
        &netgrow::grow(&model(text), nodes, Some(seed), SamplerChoice::Auto, &Silent)
            .unwrap()
            .result,
    )
}

pub fn degree_counts(network: &Network) -> Vec<(u64, u64)> {
    let measuring = StatsOptions { measures: Some(Vec::new()), per_node: false };
    let degrees = netgrow::stats(network, &measuring, &Silent).unwrap().result.distribution;
    degrees.degree.into_iter().zip(degrees.count.unwrap()).collect()
}

pub fn nodes_of_at_least(distribution: &Distribution, degree: u64) -> u64 {
    let bins = distribution.degree.iter().zip(distribution.count.as_ref().unwrap());
    bins.filter(|&(&k, _)| k >= degree).map(|(_, count)| count).sum()
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64, relative: f64) {
    assert!((actual - expected).abs() <= relative * expected.abs(), "{actual} is not {expected}");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// One entry of `expected.json`.
pub struct Case {
    pub model: String,
    /// 0 where the entry holds for any size.
    pub nodes: u64,
    pub value: Value,
}

impl Case {
    pub fn by_degree(&self) -> Vec<(u64, f64)> {
        let entries = self.value.as_object().unwrap().iter();
        entries.map(|(key, value)| (key.parse().unwrap(), value.as_f64().unwrap())).collect()
    }
}

pub fn expected(section: &str) -> Vec<Case> {
    let all: Value = serde_json::from_str(include_str!("expected.json")).unwrap();
    let case = |(command, value): (&String, &Value)| {
        let (model, nodes) = command.split_once(" --nodes ").unwrap_or((command, "0"));
        Case { model: model.into(), nodes: nodes.parse().unwrap(), value: value.clone() }
    };
    all[section].as_object().unwrap().iter().map(case).collect()
}

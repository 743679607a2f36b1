//! `stats`: the measures of one network.

use std::time::Instant;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::json;
use strum::VariantArray;

use crate::data::measure::{Correlations, Survey};
use crate::{Distribution, LogBin, Measure, Monitor, Network, Record, Result, Run, Timing, Value};

/// Unless it is asked for by name, the diameter may take this many edge visits, plus this many for
/// each edge. That is a few seconds, or about as long as the other measures take.
const DIAMETER_BUDGET: (u64, u64) = (2_000_000_000, 400);

/// What to measure.
#[derive(Clone, Debug, Default)]
pub struct StatsOptions {
    /// The measures to take. `None` takes all, and only bounds a diameter that would take long.
    pub measures: Option<Vec<Measure>>,
    /// Whether to keep each node's own values.
    pub per_node: bool,
}

/// A network's measures and degree distribution.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// The counts of nodes and edges, and the measures asked for.
    #[serde(flatten)]
    pub measures: Measures,
    /// The edges from a node to itself that the input had.
    pub self_loops_dropped: u64,
    /// The edges that repeated an earlier one.
    pub duplicates_merged: u64,
    /// The least and the most that the diameter can be, where it was not worked out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter_bounds: Option<[u32; 2]>,
    /// The degrees. Its arrays are at the top level of the JSON.
    #[serde(flatten, serialize_with = "write_arrays", deserialize_with = "read_arrays")]
    pub distribution: Distribution,
    /// Each node's values, if they were asked for. The command's JSON leaves them out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub per_node: Option<NodeValues>,
}

/// Measures with their values, which are `None` where undefined.
#[derive(Clone, Debug)]
pub struct Measures(pub Vec<(Measure, Option<f64>)>);

/// Parallel arrays over a network's nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NodeValues {
    /// The node's degree.
    pub degree: Vec<u32>,
    /// The number of triangles that contain the node.
    pub triangles: Vec<u64>,
    /// The share of its neighbours' pairs that are linked, or 0 under degree 2.
    pub clustering: Vec<f64>,
    /// Its term of the graph's vertex entropy.
    pub vertex_entropy: Vec<f64>,
    /// Its community. They are numbered from 0, the largest first.
    pub community: Vec<u32>,
}

impl Measures {
    /// A measure's value, if it was taken and is defined.
    pub fn get(&self, measure: Measure) -> Option<f64> {
        self.0.iter().find(|(taken, _)| *taken == measure)?.1
    }
}

impl Serialize for Measures {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(measure, value)| match measure.is_whole() {
            true => (measure, json!(value.map(Value::Number))),
            false => (measure, json!(value)),
        }))
    }
}

/// Measures share a JSON object with other fields, so keys that name no measure are ignored.
impl<'de> Deserialize<'de> for Measures {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let fields = serde_json::Map::deserialize(input)?;
        let read = |measure: Measure| Some((measure, fields.get(measure.key())?.as_f64()));
        Ok(Self(Measure::all().into_iter().filter_map(read).collect()))
    }
}

/// A distribution without its summaries, such as `mean_degree`, whose keys the measures use.
#[derive(Serialize, Deserialize)]
struct DegreeArrays {
    degree: Vec<u64>,
    count: Option<Vec<u64>>,
    pk: Vec<f64>,
    ccdf: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    knn: Option<Vec<Option<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clustering_by_degree: Option<Vec<Option<f64>>>,
    log_bins: Vec<LogBin>,
}

fn write_arrays<S: Serializer>(all: &Distribution, out: S) -> std::result::Result<S::Ok, S::Error> {
    let Distribution { degree, count, pk, ccdf, knn, clustering_by_degree, log_bins, .. } =
        all.clone();
    DegreeArrays { degree, count, pk, ccdf, knn, clustering_by_degree, log_bins }.serialize(out)
}

fn read_arrays<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<Distribution, D::Error> {
    let DegreeArrays { degree, count, pk, ccdf, knn, clustering_by_degree, log_bins } =
        Deserialize::deserialize(input)?;
    let bins = || degree.iter().zip(count.iter().flatten()).map(|(&k, &n)| (k as f64, n as f64));
    let mean_degree = bins().map(|(k, n)| k * n).sum::<f64>() / bins().map(|(_, n)| n).sum::<f64>();
    let rest = Distribution { log_bins, mean_degree, ..Distribution::default() };
    Ok(Distribution { degree, count, pk, ccdf, knn, clustering_by_degree, ..rest })
}

/// Measures a network. Nothing in it is random.
///
/// ```
/// use netgrow::{Measure, StatsOptions, Network, Silent};
///
/// let triangle_with_tail = Network::of_edges(4, vec![[0, 1], [1, 2], [2, 0], [2, 3]])?;
/// let stats = netgrow::stats(&triangle_with_tail, &StatsOptions::default(), &Silent)?.result;
/// assert_eq!(stats.measures.get(Measure::Transitivity), Some(0.6));
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn stats(
    network: &Network,
    options: &StatsOptions,
    monitor: &dyn Monitor,
) -> Result<Record<Stats>> {
    let start = Instant::now();
    let survey = Survey::new(network.lists(), monitor);
    let is_asked = |measure: &Measure| {
        *measure <= Measure::Edges
            || options.measures.as_ref().is_none_or(|asked| asked.contains(measure))
    };
    let asked: Vec<_> = Measure::VARIANTS.iter().copied().filter(is_asked).collect();
    let (mut measures, mut diameter_bounds, mut seconds) = (Vec::new(), None, Vec::new());
    let mut correlations = Correlations::default();
    monitor.begin("measures", asked.len() as u64);
    for &measure in &asked {
        let begun = Instant::now();
        if !measure.is_number() {
            correlations.add(measure, &survey);
        } else if measure == Measure::Diameter && options.measures.is_none() {
            let bounds =
                survey.diameter(DIAMETER_BUDGET.0 + DIAMETER_BUDGET.1 * network.edge_count())?;
            diameter_bounds = (bounds.least < bounds.most).then_some([bounds.least, bounds.most]);
            measures.push((measure, diameter_bounds.is_none().then_some(bounds.least.into())));
        } else {
            measures.push((measure, survey.value(measure)?));
        }
        seconds.push((measure.key().into(), begun.elapsed().as_secs_f64()));
        monitor.tick(1)?;
    }
    if let Some([least, most]) = diameter_bounds {
        monitor.note(&format!("the diameter is from {least} to {most}; ‹measures diameter› works it out, which may take long"));
    }

    let stats = Stats {
        measures: Measures(measures),
        self_loops_dropped: network.self_loops_dropped(),
        duplicates_merged: network.duplicates_merged(),
        diameter_bounds,
        distribution: correlations.complete(Distribution::of_counts(&survey.histogram)),
        per_node: options.per_node.then(|| per_node(&survey)).transpose()?,
    };
    let mut run = Run::of_input("stats", network.origin.as_ref(), network.node_count());
    run.add_list("measures", options.measures.iter().flatten().map(|measure| measure.key()));
    Ok(Record::new(run, stats, Timing { stage_seconds: seconds, ..Timing::since(start) }))
}

fn per_node(survey: &Survey) -> Result<NodeValues> {
    let nodes = 0..survey.degrees.len();
    Ok(NodeValues {
        degree: survey.degrees.clone(),
        triangles: survey.triangles().to_vec(),
        clustering: nodes.clone().map(|node| survey.clustering(node)).collect(),
        vertex_entropy: nodes.map(|node| survey.entropy(node)).collect(),
        community: survey.communities()?.to_vec(),
    })
}

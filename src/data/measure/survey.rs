//! Measures one graph, and keeps what several measures share.

use std::cell::{LazyCell, OnceCell};

use super::components::Components;
use super::diameter::{self, Bounds};
use super::{Measure, communities, degrees, spectrum, triangles};
use crate::data::graph::{Adjacency, Lists};
use crate::data::histogram::Histogram;
use crate::{Monitor, Result};

pub(crate) struct Survey<'a> {
    graph: Lists<'a>,
    monitor: &'a dyn Monitor,
    pub degrees: Vec<u32>,
    pub histogram: Histogram,
    triangles: OnceCell<Vec<u64>>,
    components: OnceCell<Components>,
    communities: OnceCell<Vec<u32>>,
}

impl<'a> Survey<'a> {
    /// The graph must have at least one node.
    pub fn new(graph: Lists<'a>, monitor: &'a dyn Monitor) -> Self {
        let degrees = graph.degrees();
        let (triangles, components, communities) = Default::default();
        let histogram = Histogram::of_degrees(&degrees);
        Self { graph, monitor, degrees, histogram, triangles, components, communities }
    }

    /// `None` where the measure is undefined, or is no single number. The diameter is exact, however long that takes.
    pub fn value(&self, measure: Measure) -> Result<Option<f64>> {
        self.monitor.tick(0)?;
        let (graph, nodes) = (self.graph, self.graph.nodes());
        let triangles = LazyCell::new(|| (self.triangles().iter().sum::<u64>() / 3) as f64);
        let over_nodes =
            |of: fn(&Self, usize) -> f64| (0..nodes).map(|node| of(self, node)).sum::<f64>();
        Ok(Some(match measure {
            Measure::Nodes => nodes as f64,
            Measure::Edges => graph.edge_count() as f64,
            Measure::MaxDegree => self.histogram.max_degree() as f64,
            Measure::MeanDegree => graph.neighbours.len() as f64 / nodes as f64,
            Measure::P99Degree => degrees::percentile(&self.histogram, 990) as f64,
            Measure::Components => self.components().count as f64,
            Measure::Triangles => *triangles,
            Measure::Transitivity => match degrees::wedges(&self.histogram) {
                0 => return Ok(None),
                wedges => 3.0 * *triangles / wedges as f64,
            },
            Measure::AverageClustering => over_nodes(Self::clustering) / nodes as f64,
            Measure::Assortativity => return Ok(degrees::assortativity(graph, &self.degrees)),
            Measure::SpectralRadius => spectrum::radius(graph, self.monitor)?,
            Measure::Modularity => return Ok(communities::modularity(graph, self.communities()?)),
            Measure::Diameter => self.diameter(u64::MAX)?.least.into(),
            Measure::VertexEntropy => over_nodes(Self::entropy),
            Measure::Knn | Measure::ClusteringByDegree => return Ok(None),
        }))
    }

    /// Bounds on the largest component's diameter, which meet unless that takes more than `budget`
    /// edge visits.
    pub fn diameter(&self, budget: u64) -> Result<Bounds> {
        if self.components().count == 1 {
            return diameter::bounds(self.graph, budget, self.monitor);
        }
        let largest = Adjacency::of_components(self.graph, &self.components().largest);
        diameter::bounds(largest.lists(), budget, self.monitor)
    }

    fn components(&self) -> &Components {
        self.components.get_or_init(|| Components::of(self.graph))
    }

    /// The number of triangles at each node.
    pub fn triangles(&self) -> &[u64] {
        self.triangles.get_or_init(|| triangles::by_node(self.graph, &self.degrees))
    }

    /// Each node's community. They are numbered from 0, with the largest first.
    pub fn communities(&self) -> Result<&[u32]> {
        if self.communities.get().is_none() {
            let _ = self.communities.set(communities::find(self.graph, self.monitor)?);
        }
        Ok(self.communities.get().expect("they have just been found"))
    }

    pub fn neighbours_degree_sum(&self, node: usize) -> u64 {
        degrees::sum_around(self.graph, &self.degrees, node)
    }

    pub fn clustering(&self, node: usize) -> f64 {
        let degree = f64::from(self.degrees[node]);
        let pairs = degree * (degree - 1.0) / 2.0;
        if degree < 2.0 { 0.0 } else { self.triangles()[node] as f64 / pairs }
    }

    /// Eq 21 and 22 of Tee et al.
    pub fn entropy(&self, node: usize) -> f64 {
        let (degree, ends) = (f64::from(self.degrees[node]), self.graph.neighbours.len() as f64);
        if degree == 0.0 {
            return 0.0;
        }
        let clustering = 2.0 * (degree + self.triangles()[node] as f64) / (degree * (degree + 1.0));
        degree / ends * libm::log(ends / degree) / clustering
    }
}

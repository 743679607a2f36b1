//! One network under way, which reports its progress.

use super::nursery::Nursery;
use super::process::{Process, STRIDE};
use super::stream::Stream;
use crate::graph::Graph;
use crate::{Monitor, Result};

/// Reports progress by the work done, since a replica can make ten links or a billion.
pub(super) struct Pace<'a> {
    pub monitor: &'a dyn Monitor,
    nodes: u64,
    work: u64,
}

impl<'a> Pace<'a> {
    pub fn new(monitor: &'a dyn Monitor) -> Self {
        Self { monitor, nodes: 0, work: 0 }
    }

    fn add(&mut self, nodes: u64, links: usize) -> Result<()> {
        self.nodes += nodes;
        self.work += nodes + links as u64;
        if self.work < STRIDE as u64 { Ok(()) } else { self.report() }
    }

    pub fn report(&mut self) -> Result<()> {
        self.work = 0;
        self.monitor.tick(std::mem::take(&mut self.nodes))
    }
}

pub(super) struct Replica {
    pub process: Box<dyn Process>,
    /// Its edges, if they are kept.
    pub graph: Option<Graph>,
    rng: Stream,
    nodes: u64,
}

impl Replica {
    /// A process at its start.
    pub fn new(nursery: &Nursery, rng: Stream, graph: bool, pace: &mut Pace) -> Result<Self> {
        let (process, nodes) = (nursery.begin()?, nursery.start.nodes());
        pace.add(nodes, 0)?;
        Ok(Self { process, graph: graph.then(|| nursery.start_graph()), rng, nodes })
    }

    /// Where growth pauses changes no draw.
    pub fn grow_to(&mut self, nodes: u64, pace: &mut Pace) -> Result<()> {
        while self.nodes < nodes {
            let (made, links) =
                self.process.advance(nodes - self.nodes, self.graph.as_mut(), &mut self.rng)?;
            self.nodes += made;
            pace.add(made, links)?;
        }
        Ok(())
    }
}

//! One network under way, which reports its progress.

use super::process::{Process, STRIDE};
use super::stream::Stream;
use crate::graph::Graph;
use crate::{Monitor, Result};

/// Reports progress by the work done, since a replica can make ten links or a billion.
pub(super) struct Pace<'a> {
    monitor: &'a dyn Monitor,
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
    rng: Stream,
    nodes: u64,
}

impl Replica {
    /// A process that has its `nodes` start nodes.
    pub fn new(
        process: Box<dyn Process>,
        rng: Stream,
        nodes: u64,
        pace: &mut Pace,
    ) -> Result<Self> {
        pace.add(nodes, 0).map(|()| Self { process, rng, nodes })
    }

    /// Where growth pauses changes no draw.
    pub fn grow_to(
        &mut self,
        nodes: u64,
        mut graph: Option<&mut Graph>,
        pace: &mut Pace,
    ) -> Result<()> {
        while self.nodes < nodes {
            let (made, links) =
                self.process.advance(nodes - self.nodes, graph.as_deref_mut(), &mut self.rng)?;
            self.nodes += made;
            pace.add(made, links)?;
        }
        Ok(())
    }
}

//! Reads each start graph of a study only once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use crate::job::inputs;
use crate::support::locked;
use crate::{Monitor, Network, ReadOptions, Result};

/// The start graphs that have been read, with digests of their edges, by their path and options.
#[derive(Default)]
pub(super) struct Starts(Mutex<HashMap<String, (Arc<Network>, u64)>>);

impl Starts {
    pub fn read(
        &self,
        path: &str,
        reading: &ReadOptions,
        monitor: &dyn Monitor,
    ) -> Result<(Arc<Network>, u64)> {
        let mut known = locked(&self.0);
        let key = format!("{path} {reading:?}");
        if !known.contains_key(&key) {
            let network = reading.network(path, monitor)?;
            let digest = inputs::digest(&network);
            known.insert(key.clone(), (network.into(), digest));
        }
        Ok(known[&key].clone())
    }

    /// Estimates the most memory that reading and holding the graphs takes.
    pub fn bytes(&self) -> f64 {
        let known = locked(&self.0);
        let bytes = |network: &Network| 100 * network.node_count() + 40 * network.edge_count();
        known.values().map(|(network, _)| bytes(network) as f64).sum()
    }
}

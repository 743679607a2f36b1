//! The `simplex` mechanism: the network geometry with flavour of Bianconi and Rahmede (2016).

use rand::{Rng, RngExt};

use crate::model::Simplex;

/// The faces of the complex. One with n simplices glued to it has the weight 1 + flavour n.
pub(super) struct Faces {
    dimension: usize,
    flavour: i8,
    /// Each face's nodes, as many times over as its weight.
    nodes: Vec<u32>,
}

impl Faces {
    /// The faces of the simplex on the first nodes.
    pub fn new(&Simplex { dimension, flavour, .. }: &Simplex) -> Self {
        let without = |left_out| (0..=dimension).filter(move |&node| node != left_out);
        let nodes = (0..=dimension).flat_map(without).collect();
        Self { dimension: dimension as usize, flavour, nodes }
    }

    pub fn bytes_per_node(&Simplex { dimension, flavour, .. }: &Simplex) -> f64 {
        // A vector may have twice the room that it uses.
        8.0 * f64::from(dimension) * (f64::from(dimension) + f64::from(flavour))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes)
    }

    /// Glues the newcomer to a face, whose nodes become the `targets`.
    pub fn glue(&mut self, newcomer: u32, rng: &mut impl Rng, targets: &mut Vec<u32>) {
        let (size, last) = (self.dimension, self.nodes.len() - self.dimension);
        let first = size * rng.random_range(0..=(last / size) as u64) as usize;
        targets.clear();
        targets.extend(&self.nodes[first..first + size]);
        if self.flavour > 0 {
            self.nodes.extend(&*targets);
        } else if self.flavour < 0 {
            self.nodes.copy_within(last.., first);
            self.nodes.truncate(last);
        }
        for replaced in 0..size {
            let place = self.nodes.len() + replaced;
            self.nodes.extend(&*targets);
            self.nodes[place] = newcomer;
        }
    }
}

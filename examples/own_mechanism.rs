//! A mechanism of your own in MSP-N, and the gap between its mean field and its exact growth.
//!
//!     cargo run --release --example own_mechanism

use netgrow::rand::seq::IndexedRandom;
use netgrow::rand::{Rng, RngExt};
use netgrow::{Backend, GrowingNetwork, GrowthOptions, Mechanism, Mechanisms, Silent};

/// Closes a triangle: links to a uniform node and to one of its neighbours.
struct Introduction;

impl Mechanism for Introduction {
    fn choose(&self, network: &dyn GrowingNetwork, rng: &mut dyn Rng, targets: &mut Vec<u32>) {
        let host = rng.random_range(0..network.degrees().len() as u32);
        targets.push(host);
        targets.extend(network.neighbours(host).choose(rng));
    }

    /// A node is the host at rate 1. Each of its k neighbours, of about the mean degree 4, brings it
    /// in a quarter as often.
    fn rate(&self, degree: f64) -> f64 {
        1.0 + degree / 4.0
    }
}

fn main() -> netgrow::Result<()> {
    let model = Mechanisms::default()
        .custom(0.6, "introduction", Introduction)
        .kernel(0.4, 2.0, "k")
        .model()?;
    let growth = GrowthOptions { seed: Some(1), ..GrowthOptions::default() };
    println!("{}", netgrow::validate(&model, &growth, Backend::Auto, &Silent)?.result.summary);
    Ok(())
}

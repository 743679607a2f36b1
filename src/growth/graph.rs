//! One grown network, edge by edge.

use super::process::{Nursery, SamplerChoice};
use super::stream::StreamKey;
use crate::model::{Entropic, Kind, Scope};
use crate::{Error, Model, Result};

/// Grows replica 0 of the ensemble with this seed, and calls `edge(newer, older)` for each edge in
/// order of arrival. Nodes are numbered by birth, from 0.
///
/// ```
/// let mut edges = 0;
/// netgrow::for_each_edge(&"ba --m 3".parse()?, 100, 7, |_, _| edges += 1)?;
/// assert_eq!(edges, 294);
/// # Ok::<(), netgrow::Error>(())
/// ```
pub fn for_each_edge(
    model: &Model,
    nodes: u64,
    seed: u64,
    mut edge: impl FnMut(u32, u32),
) -> Result<()> {
    model.check_scope(Scope::Process, "exact growth")?;
    if let Kind::Entropic(Entropic { epsilon: Some(_), .. }) = model.kind {
        return Err(Error::Parameter(
            "with a fixed --epsilon, entropic defines degrees but no graph; use --epsilon auto"
                .into(),
        ));
    }
    let nursery = Nursery::new(model, nodes, SamplerChoice::Auto)?;
    nursery.admit(1)?;
    let (mut process, mut rng) = (nursery.start(), StreamKey::new(model, seed).stream(0));
    let start = process.degrees().len() as u32;
    // Every start graph is complete.
    (0..start).for_each(|newer| (0..newer).for_each(|older| edge(newer, older)));
    for newer in start..nodes as u32 {
        process.step(&mut rng)?.iter().for_each(|&older| edge(newer, older));
    }
    Ok(())
}

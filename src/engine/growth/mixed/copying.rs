//! The `local` and `copy` mechanisms: a uniform node, and some of its neighbours.

use rand::Rng;

use super::network::Growing;
use crate::engine::sampler::predrawn::{Coin, Numerator, Predrawn};

/// Links to `chosen`, and to each of its `neighbours` with the chance `numerator / scale(degree)`.
/// Returns the number of links.
#[inline(always)]
pub(super) fn link(
    network: &mut Growing,
    (chosen, neighbours): (u32, &[u32]),
    (numerator, scale): (Numerator, impl Fn(u32) -> u32),
    coins: &mut Predrawn<2>,
    rng: &mut impl Rng,
) -> usize {
    let coins = coins.take(neighbours.len(), 0, rng);
    let (degrees, targets) = (&mut *network.degrees, network.pending.room(neighbours.len() + 1));
    targets[0] = chosen;
    degrees[chosen as usize] += 1;
    let (mut links, mut largest) = (1, network.size.largest_degree.max(degrees[chosen as usize]));
    // Each is written and then kept or not, since a branch on a random outcome cannot be predicted.
    // A node's degree decides no toss but its own, so it can rise at once.
    for (&neighbour, &coin) in neighbours.iter().zip(coins) {
        let degree = &mut degrees[neighbour as usize];
        let is_kept = Coin::new(coin).is_under_ratio(numerator, scale(*degree), rng);
        *degree += u32::from(is_kept);
        if *degree > largest {
            std::hint::cold_path();
            largest = *degree;
        }
        targets[links] = neighbour;
        links += usize::from(is_kept);
    }
    network.size.largest_degree = largest;
    links
}

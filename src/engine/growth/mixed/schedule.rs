//! The mechanism and the uniform node of each of the next steps. Neither depends on the graph, and
//! knowing them lets each link of the chain from node to list to degrees be fetched before it is needed.

use rand::Rng;

use crate::engine::sampler::predrawn::{Predrawn, Proposal};

/// At least so many steps are known, and so many more are drawn at once.
pub(super) const AHEAD: usize = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub mechanism: u32,
    /// Node 0 stands in where the mechanism needs none, so that fetching it takes no branch.
    pub chosen: u32,
}

/// A mechanism's share of the steps.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// The random words under this draw an earlier mechanism.
    pub first_word: u64,
    pub needs_a_node: bool,
}

pub(super) struct Schedule {
    /// By newcomer.
    steps: [Step; 2 * AHEAD],
    /// The first newcomer that has no step yet.
    planned: usize,
}

impl Schedule {
    pub fn new(first_newcomer: usize) -> Self {
        Self { steps: [Step::default(); _], planned: first_newcomer }
    }

    /// Makes sure of the steps from this newcomer's on.
    #[inline(always)]
    pub fn extend(
        &mut self,
        newcomer: usize,
        shares: &[Share],
        coins: &mut Predrawn<2>,
        rng: &mut impl Rng,
    ) {
        while self.planned < newcomer + AHEAD {
            self.draw_steps(shares, coins, rng);
        }
    }

    #[inline(never)]
    fn draw_steps(&mut self, shares: &[Share], coins: &mut Predrawn<2>, rng: &mut impl Rng) {
        let words = coins.take(8 * AHEAD, 0, rng).as_flattened().as_chunks().0;
        let (choices, nodes) = words.split_at(AHEAD);
        let mut mechanisms = [0; AHEAD];
        for share in &shares[1..] {
            for (mechanism, &word) in mechanisms.iter_mut().zip(choices) {
                *mechanism += u32::from(u64::from_le_bytes(word) >= share.first_word);
            }
        }
        for (newcomer, (mechanism, &word)) in
            (self.planned..).zip(mechanisms.into_iter().zip(nodes))
        {
            let chosen = Proposal::new(word).place(newcomer, rng) as u32;
            let chosen = chosen * u32::from(shares[mechanism as usize].needs_a_node);
            self.steps[newcomer % (2 * AHEAD)] = Step { mechanism, chosen };
        }
        self.planned += AHEAD;
    }

    #[inline(always)]
    pub fn of(&self, newcomer: usize) -> Step {
        self.steps[newcomer % (2 * AHEAD)]
    }
}

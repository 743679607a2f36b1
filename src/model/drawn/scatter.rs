//! The parts that all trajectories with drawn values share. `shaders/scatter.wgsl` has the same in WGSL.
//!
//! Neighbouring nodes have unrelated degrees, so the f32 form gives each node's bin outright, as a
//! place in a window of bins, or else marks the node as ambiguous.

use super::threefry::{self, Key};
use crate::model::Constants;
use crate::model::lanes::{LANE_MULTIPLE, SMALL};
use crate::model::trajectory::{Stretch, log_age};

/// The most bins in a window, which a workgroup keeps in its own memory.
pub(crate) const WINDOW: u64 = 2047;
/// Marks an ambiguous node. It lies outside every window.
const AMBIGUOUS: f32 = 1e9;
/// Bounds the relative error of a short chain of f32 operations with an exponential in it.
pub(crate) const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// For the nodes from `birth` on, up to a lag of `reach`, whose bins lie from `least` to `most`.
pub(crate) fn stretch(
    birth: f64,
    nodes: u64,
    reach: f64,
    [least, most]: [f64; 2],
    own: [u32; 2],
) -> Stretch {
    let (least, first) = (least as u64, birth as u64);
    let span = ((most as u64).saturating_sub(least) / 2 + 1).min(WINDOW / 2);
    // The node's number is split into parts that f32 holds exactly.
    let [a, b, c] = [first & 0xffff, first >> 16 & 0xffff, first >> 32].map(|part| part as f64);
    let ([d, e], middle) = (own.map(f64::from), (least + span) as f64);
    let usable = least + WINDOW < 1 << 22;
    let reach = if usable { reach.min(SMALL) } else { 0.0 };
    let stretch = Stretch::new(&[a, b, c, middle, d, e, log_age(birth, nodes as f64)], reach, 0.0);
    Stretch { window: Some((least + span, span)), ..stretch }
}

/// A group of nodes: their random words, their ln(t / t_i), and that of their tile's first node.
pub(crate) struct Nodes {
    pub words: [Group<u32>; 2],
    pub ages: Group<f32>,
    pub most_age: f32,
}

pub(crate) type Group<T> = [T; LANE_MULTIPLE];

/// The key of the nodes' draws, with which every table starts.
#[inline(always)]
pub(crate) fn key(table: &[u32]) -> Key {
    [table[0], table[1]]
}

/// Fills `out` through `bins`, which gives the least and the most that each node's bin can be. The
/// loops are over arrays of one size, which the compiler turns into SIMD.
#[inline(always)]
pub(crate) fn fill(
    table: &[u32],
    constants: &Constants,
    (skip, step): (u32, f32),
    out: &mut [f32],
    bins: impl Fn(&Nodes) -> [Group<f32>; 2],
) {
    let [low, middle, high, anchor, _, _, most_age, _] = *constants;
    let key = key(table);
    let first = low as u64 | (middle as u64) << 16 | (high as u64) << 32;
    let mut nodes = Nodes { words: [[0; _]; 2], ages: [0.0; _], most_age };
    for (group, start) in
        out.as_chunks_mut::<LANE_MULTIPLE>().0.iter_mut().zip((skip..).step_by(LANE_MULTIPLE))
    {
        for lane in 0..LANE_MULTIPLE {
            let offset = start + lane as u32;
            [nodes.words[0][lane], nodes.words[1][lane]] =
                threefry::words(key, first + u64::from(offset));
            let lag = offset as i32 as f32 * step;
            let high = 1.0 / 3.0 + lag * (-1.0 / 4.0 + lag * (1.0 / 5.0));
            let delay = lag * (1.0 + lag * (-1.0 / 2.0 + lag * high));
            nodes.ages[lane] = most_age - delay;
        }
        let [least, most] = bins(&nodes);
        for lane in 0..LANE_MULTIPLE {
            group[lane] =
                if least[lane] == most[lane] { least[lane] - anchor + 0.5 } else { AMBIGUOUS };
        }
    }
}

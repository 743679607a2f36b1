//! What the host and the shaders in `shaders/growth/` agree on.

use std::fmt::Display;

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::engine::gpu::{Gpu, setting, workgroup_size};
use crate::engine::growth::gpu_rule::Rule;

/// Rejection keeps no more of a replica than this in workgroup memory, so that many replicas run at once.
/// The higher degrees are seldom read. A tree's entries all are, so it is there whole or not at all.
const BUSY_WORDS: u32 = 128;

pub(super) const PHILOX: &str = include_str!("../../../../shaders/growth/philox.wgsl");

macro_rules! header {
    ($($(#[$doc:meta])* $name:ident = $place:literal,)*) => {
        $($(#[$doc])* pub const $name: u32 = $place;)*
        const HEADER: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

// The first words of a replica. The picks of a step follow, and then its bins.
header! {
    /// Never written.
    ZERO = 0,
    NODES = 1,
    /// The degrees' sum, and in two words that of their squares.
    DEGREES = 2,
    SQUARES = 3,
    HIGHEST = 5,
    DRAWS = 6,
    /// How many bins of the start graph have been added.
    PLACED = 7,
    /// The last target size for which the replica has reported its arrival.
    REACHED = 8,
    /// 1 if the replica is handed over to the CPU.
    HANDED_OVER = 9,
    /// The links of an unfinished step, and how many have their target.
    LINKS = 10,
    PICKED = 11,
    /// A step of trials that is under way. The level and the position take two words each.
    EXCESS = 12,
    OPEN_BINS = 13,
    LEVEL = 14,
    POSITION = 16,
    /// Rejection has other uses for two of those words.
    GAINED = 12,
    ENVELOPE = 13,
    PICKS = 18,
}

/// Consecutive replicas of one ensemble. Numbers of 64 bits are a low word and a high word.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DeviceBlock {
    pub key: [u32; 2],
    /// The level is the base, plus 2^-16 of `per_level` times delta or a logarithm.
    pub base_level: [u32; 2],
    pub per_level: [u32; 2],
    pub kernel: u32,
    /// The degree of the first bin.
    pub least: u32,
    pub bins: u32,
    /// The words of state in one replica.
    pub words: u32,
    /// A newcomer's least links, and 2^32 times the chance of one more.
    pub links: u32,
    pub extra_link: u32,
    /// Up to this sum of degrees, no other sum can overflow.
    pub most_degrees: u32,
    pub start_bins: u32,
    /// The offset of this block's table within the shared tables.
    pub table: u32,
    pub first_replica: u32,
    pub replicas: u32,
    /// Where in the state its first word is, and how far on a replica's next word is.
    pub state: u32,
    pub word_stride: u32,
    /// The size to grow to.
    pub goal: u32,
    /// The offset of its envelopes within the shared tables, if it has any.
    pub envelope: u32,
    pub unused: u32,
}

/// What a growth shader is compiled for, other than its tuning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kernel {
    pub rule: Rule,
    /// Whether targets are drawn by rejection, and not from a tree.
    pub rejects: bool,
    /// Whether rejection must draw each newcomer's number of links.
    pub is_fractional: bool,
}

impl Kernel {
    pub fn number(self) -> u32 {
        4 * self.rule as u32 + 2 * u32::from(self.rejects) + u32::from(self.is_fractional)
    }

    pub fn bin_words(self) -> u32 {
        match self.rule {
            _ if self.rejects => 1,
            Rule::Fixed => 3,
            _ => 4,
        }
    }
}

/// The first two words are inputs, and the shader reports in the others. The list of replicas that
/// it hands over to the CPU follows in the same buffer.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Control {
    pub budget: u32,
    pub workgroups: u32,
    /// In this submission: the nodes added, and 1 if any invocation ran.
    pub steps: u32,
    pub ran: u32,
    /// In this batch: the replicas that have reached their goal, and those handed over.
    pub arrived: u32,
    pub handed_over: u32,
}

/// Choices that change the speed, and no result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub workgroup: u32,
    /// The most words of a replica that are kept in workgroup memory. Any others stay in storage.
    pub local_words: u32,
    /// Whether to multiply in 64 bits, which the adapter must offer.
    pub int64: bool,
    /// The replicas in a batch.
    pub most_replicas: u32,
    /// The loop iterations of a dispatch. With its last step's, they stay under the 65,535 at which
    /// Mesa's software adapter silently ends every loop.
    pub most_budget: u32,
}

impl Tuning {
    pub const BASELINE: Self = Self {
        workgroup: 32,
        local_words: 128,
        int64: false,
        most_replicas: 1 << 18,
        most_budget: 12_000,
    };

    /// The defaults for this device, unless environment variables override them.
    pub fn of(gpu: &Gpu) -> Result<Self> {
        let workgroup = workgroup_size()?.unwrap_or(Self::BASELINE.workgroup);
        let room = gpu.device.limits().max_compute_workgroup_storage_size / 4 / workgroup;
        let sizes = [("0", 0), ("48", 48), ("64", 64), ("96", 96), ("128", 128)];
        Ok(Self {
            workgroup,
            local_words: setting("NETGROW_GPU_LOCAL_WORDS", &sizes)?.unwrap_or(384).min(room),
            int64: setting("NETGROW_GPU_INT64", &[("on", true), ("off", false)])?.unwrap_or(true)
                && gpu.device.features().contains(wgpu::Features::SHADER_INT64),
            ..Self::BASELINE
        })
    }
}

/// The source of a shader: the definitions that all of them share, followed by `parts`.
pub(super) fn source(workgroup: u32, int64: bool, parts: &[&str]) -> String {
    let product = match int64 {
        true => "fn high_word(x: u32, y: u32) -> u32 { return u32((u64(x) * u64(y)) >> 32u); }",
        false => include_str!("../../../../shaders/product.wgsl"),
    };
    let shared = [
        &*constants("u32", HEADER),
        &constants("u32", &[("WORKGROUP_SIZE", workgroup)]),
        product,
        include_str!("../../../../shaders/threefry.wgsl"),
        include_str!("../../../../shaders/growth/wide.wgsl"),
    ];
    [&shared, parts].concat().join("\n")
}

fn constants(kind: &str, all: &[(&str, impl Display)]) -> String {
    all.iter().map(|(name, value)| format!("const {name}: {kind} = {value};\n")).collect()
}

/// The source of the growth shader, for replicas of up to this many words.
pub(super) fn growth_source(kernel: Kernel, tuning: Tuning, words: u32) -> String {
    // With few sizes, shaders are compiled less often.
    let words = words.next_multiple_of(16);
    let local_words = match kernel.rejects {
        true => words.min(tuning.local_words).min(BUSY_WORDS),
        false if words <= tuning.local_words => words,
        false => 0,
    };
    let numbers = [
        ("KERNEL", kernel.number()),
        ("RULE", kernel.rule as u32),
        ("FIXED", Rule::Fixed as u32),
        ("DISPERSION", Rule::Dispersion as u32),
        ("TRIALS", Rule::Trials as u32),
        ("BIN_WORDS", kernel.bin_words()),
        ("LOCAL_WORDS", local_words),
    ];
    let flags = [("FRACTIONAL", kernel.is_fractional), ("ALL_LOCAL", local_words == words)];
    let tree = include_str!("../../../../shaders/growth/tree.wgsl");
    let steps = match kernel.rule {
        _ if kernel.rejects => [PHILOX, include_str!("../../../../shaders/growth/rejection.wgsl")],
        Rule::Trials => [tree, include_str!("../../../../shaders/growth/trials.wgsl")],
        _ => [tree, include_str!("../../../../shaders/growth/picks.wgsl")],
    };
    let replica = include_str!("../../../../shaders/growth/replica.wgsl");
    let main = include_str!("../../../../shaders/growth/grow.wgsl");
    let parts = [
        &constants("u32", &numbers),
        &constants("bool", &flags),
        replica,
        steps[0],
        steps[1],
        main,
    ];
    source(tuning.workgroup, tuning.int64, &parts)
}

/// What the tables begin with, for the shader's `logarithm`.
pub(super) fn logarithms() -> Vec<u32> {
    let pair = |leading: u32| {
        let reciprocal = (1u32 << 24).div_ceil(leading);
        [reciprocal, (libm::log(65_536.0 / f64::from(reciprocal)) * 2f64.powi(32)).round() as u32]
    };
    (256..512).flat_map(pair).collect()
}

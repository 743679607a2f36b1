//! What the host and the shaders in `shaders/growth/` agree on.

use bytemuck::{Pod, Zeroable};

use crate::Result;
use crate::engine::gpu::{Gpu, setting, workgroup_size};
use crate::engine::growth::gpu_rule::Rule;

macro_rules! header {
    ($($(#[$doc:meta])* $name:ident = $place:literal,)*) => {
        $($(#[$doc])* pub const $name: u32 = $place;)*
        const HEADER: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

// The first words of a replica. Its bins follow, and then the picks of a step.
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
    /// The links of the step that the host is to finish, and how many have their target.
    LINKS = 10,
    PICKED = 11,
    /// A step of trials that is under way. The level and the position take two words each.
    EXCESS = 12,
    OPEN_BINS = 13,
    LEVEL = 14,
    POSITION = 16,
    HEADER_WORDS = 18,
}

/// Consecutive replicas of one ensemble. Numbers of 64 bits are a low word and a high word.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DeviceBlock {
    pub key: [u32; 2],
    /// The level is the base, plus 2^-16 of `per_level` times delta or a logarithm.
    pub base_level: [u32; 2],
    pub per_level: [u32; 2],
    pub rule: u32,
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
    /// Where in the state its first word is, and how far on the next word and the next replica are.
    pub state: u32,
    pub word_stride: u32,
    pub replica_stride: u32,
    /// The size to grow to.
    pub goal: u32,
    pub unused: u32,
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

/// Where the words of a replica are while it grows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Layout {
    /// In workgroup memory if they fit, and else interleaved.
    Workgroup,
    /// In storage, beside the same word of the next replica.
    Interleaved,
    /// In storage, one after another.
    Contiguous,
}

/// Choices that change the speed, and no result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub workgroup: u32,
    pub layout: Layout,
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
        layout: Layout::Workgroup,
        int64: false,
        most_replicas: 1 << 18,
        most_budget: 12_000,
    };

    /// The defaults for this device, unless environment variables override them.
    pub fn of(gpu: &Gpu) -> Result<Self> {
        let layouts = [
            ("workgroup", Layout::Workgroup),
            ("interleaved", Layout::Interleaved),
            ("contiguous", Layout::Contiguous),
        ];
        Ok(Self {
            workgroup: workgroup_size()?.unwrap_or(Self::BASELINE.workgroup),
            layout: setting("NETGROW_GPU_LAYOUT", &layouts)?.unwrap_or(Self::BASELINE.layout),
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
        &*constants(HEADER),
        &constants(&[("WORKGROUP_SIZE", workgroup)]),
        product,
        include_str!("../../../../shaders/threefry.wgsl"),
        include_str!("../../../../shaders/growth/wide.wgsl"),
    ];
    [&shared, parts].concat().join("\n")
}

fn constants(all: &[(&str, u32)]) -> String {
    all.iter().map(|(name, number)| format!("const {name} = {number}u;\n")).collect()
}

/// The source of the growth shader. If `local_words` is 0, replicas stay in the storage buffer.
pub(super) fn growth_source(rule: Rule, tuning: Tuning, local_words: u32) -> String {
    let numbers = [
        ("RULE", rule as u32),
        ("FIXED", Rule::Fixed as u32),
        ("DISPERSION", Rule::Dispersion as u32),
        ("TRIALS", Rule::Trials as u32),
        ("LOCAL_WORDS", local_words),
    ];
    let steps = match rule {
        Rule::Trials => include_str!("../../../../shaders/growth/trials.wgsl"),
        _ => include_str!("../../../../shaders/growth/picks.wgsl"),
    };
    let replica = include_str!("../../../../shaders/growth/replica.wgsl");
    let main = include_str!("../../../../shaders/growth/grow.wgsl");
    source(tuning.workgroup, tuning.int64, &[&constants(&numbers), replica, steps, main])
}

/// What the tables begin with, for the shader's `logarithm`.
pub(super) fn logarithms() -> Vec<u32> {
    let pair = |leading: u32| {
        let reciprocal = (1u32 << 24).div_ceil(leading);
        [reciprocal, (libm::log(65_536.0 / f64::from(reciprocal)) * 2f64.powi(32)).round() as u32]
    };
    (256..512).flat_map(pair).collect()
}

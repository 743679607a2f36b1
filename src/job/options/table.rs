//! Every command with its options. The command line, study files and Python all read this.

use strum::{EnumMessage, VariantArray};

use crate::{Backend, Delimiter, InputFormat, Method, SamplerChoice};

pub(crate) struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub subject: Subject,
    groups: &'static [&'static [Setting]],
}

/// What a command takes before its options.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Nothing,
    Model,
    /// A name for it, and its help.
    File(&'static str, &'static str),
    Files(&'static str, &'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub name: &'static str,
    pub form: Form,
    /// Empty for an option that the command has no use for, which help then leaves out.
    pub help: &'static str,
    pub heading: Option<&'static str>,
}

/// Most have the name that help gives the value.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Flag,
    One(&'static str),
    /// Each name with its help.
    Choice(fn() -> Vec<(&'static str, &'static str)>),
    /// Values apart by commas, or given one by one.
    List,
    /// One that may be repeated.
    Many(&'static str),
}

pub(crate) fn choices<T: VariantArray + EnumMessage + Copy + Into<&'static str>>()
-> Vec<(&'static str, &'static str)> {
    T::VARIANTS
        .iter()
        .map(|&one| (one.into(), one.get_documentation().unwrap_or_default()))
        .collect()
}

const fn setting(name: &'static str, form: Form, help: &'static str) -> Setting {
    Setting { name, form, help, heading: None }
}

const fn input(name: &'static str, form: Form, help: &'static str) -> Setting {
    Setting { name, form, help, heading: Some("Input") }
}

const fn output(name: &'static str, form: Form, help: &'static str) -> Setting {
    Setting { name, form, help, heading: Some("Output") }
}

const fn backend(name: &'static str, help: &'static str) -> Setting {
    setting(name, Form::Choice(choices::<Backend>), help)
}

const NUMBER: Form = Form::One("N");
const FILES: Form = Form::Many("FILE");

const NODES: Setting = setting(
    "nodes",
    NUMBER,
    "Nodes in a network, written as 1000000, 1_000_000 or 1e6 [default: 1e5]",
);
const REPLICAS: Setting = setting("replicas", NUMBER, "Networks to grow [default: 32]");
const SEED: Setting =
    setting("seed", NUMBER, "Seed of all that is random [default: drawn and reported]");
const SAMPLER: Setting = setting(
    "sampler",
    Form::Choice(choices::<SamplerChoice>),
    "How exact growth draws its targets [default: auto]",
);
const THREADS: Setting = setting("threads", NUMBER, "Threads to use [default: all]");
const START: Setting = input(
    "start",
    Form::One("FILE"),
    "Grow from the graph in this file, whose nodes count towards --nodes",
);
const PLOT: Setting = output("plot", FILES, "Save a figure, as .svg or .png");
/// Every command accepts a seed, so that a script can pass one to all of them.
const UNUSED_SEED: Setting = setting("seed", NUMBER, "");
/// This is listed only so that its refusal can say why.
const CPU_ONLY: Setting = backend("backend", "");
const STUDY_FOLDER: Setting = output("output", Form::One("DIR"), "The study's folder");

const COMMON: &[Setting] =
    &[THREADS, output("output", FILES, "Also save the result, as .json, .csv or .txt"), PLOT];
const TAIL: &[Setting] = &[
    setting(
        "xmin",
        Form::One("K"),
        "The least value of the power-law fit [default: the one that fits best]",
    ),
    setting("xmax", Form::One("K"), "The greatest value of the power-law fit [default: none]"),
];
const READING: &[Setting] = &[
    input(
        "input-format",
        Form::Choice(choices::<InputFormat>),
        "The file's format [default: by its content and name]",
    ),
    input("columns", Form::List, "The columns to read, by name or by number from 1, as in 3,5"),
    input("delimiter", Form::Choice(choices::<Delimiter>), "What stands between the columns"),
    input("header", Form::One("yes|no"), "Whether the first row names the columns"),
    input(
        "no-comments",
        Form::Flag,
        "Read lines that start with # or % as rows, for labels that start so",
    ),
    input("largest-component", Form::Flag, "Keep only the largest connected component"),
];

pub(crate) static COMMANDS: &[Command] = &[
    Command {
        name: "validate",
        about: "Compare the continuum with exact growth and the rate equation",
        subject: Subject::Model,
        groups: &[
            &[NODES, REPLICAS, SEED, SAMPLER, START],
            &[
                backend("backend", "Where the continuum is evaluated [default: auto]"),
                setting(
                    "ccdf",
                    Form::One("FORMULA"),
                    "Your own P(K >= k) to check too, in k, N, mu and the model's parameters, as in '(m/k)^2'",
                ),
                backend("exact-backend", "Where exact growth runs; auto is the CPU"),
            ],
            TAIL,
            COMMON,
            READING,
        ],
    },
    Command {
        name: "continuum",
        about: "Evaluate every node's trajectory into a degree histogram",
        subject: Subject::Model,
        groups: &[
            &[
                NODES,
                backend(
                    "backend",
                    "Where to evaluate it; the counts are the same everywhere [default: auto]",
                ),
                setting(
                    "replicas",
                    NUMBER,
                    "Where nodes draw something, how often to evaluate them all [default: 1]",
                ),
                SEED,
            ],
            COMMON,
        ],
    },
    Command {
        name: "ensemble",
        about: "Grow many networks exactly, for a degree distribution with errors",
        subject: Subject::Model,
        groups: &[
            &[
                NODES,
                REPLICAS,
                SEED,
                SAMPLER,
                START,
                setting(
                    "snapshots",
                    Form::List,
                    "Smaller sizes at which to count the same networks too, as in 1e3,1e4",
                ),
                setting(
                    "measures",
                    Form::List,
                    "Measures of stats to take of each network, as in triangles,modularity",
                ),
                backend(
                    "backend",
                    "Where to grow them; auto is the CPU, and a GPU takes weights of degree alone",
                ),
            ],
            COMMON,
            READING,
        ],
    },
    Command {
        name: "grow",
        about: "Grow one network, and write it as a graph file",
        subject: Subject::Model,
        groups: &[
            &[NODES, SEED, SAMPLER, START, THREADS, CPU_ONLY],
            &[output(
                "output",
                FILES,
                "Save the graph as .txt, .csv, .mtx, .graphml or .npy, with .gz to compress it",
            )],
            READING,
        ],
    },
    Command {
        name: "samplers",
        about: "Time every sampler on a model, and test each one's distribution",
        subject: Subject::Model,
        groups: &[
            &[
                setting("nodes", Form::List, "One or more sizes, as in 1e4,1e5,1e6 [default: 1e5]"),
                REPLICAS,
                SEED,
                START,
            ],
            COMMON,
            READING,
        ],
    },
    Command {
        name: "theory",
        about: "Give a distribution with no per-node work",
        subject: Subject::Model,
        groups: &[
            &[
                NODES,
                setting(
                    "method",
                    Form::Choice(choices::<Method>),
                    "Which theory [default: continuum]",
                ),
                UNUSED_SEED,
                START,
            ],
            COMMON,
            READING,
        ],
    },
    Command {
        name: "stats",
        about: "Measure a network",
        subject: Subject::File(
            "FILE",
            "An edge list, Matrix Market, GML, GraphML, Pajek, METIS or .npy file, gzipped or not, or - for standard input",
        ),
        groups: &[
            &[
                setting(
                    "measures",
                    Form::List,
                    "The measures to take, by their JSON keys, as in triangles,diameter [default: all]",
                ),
                output(
                    "per-node",
                    FILES,
                    "Save each node's degree, triangles, clustering, vertex entropy and community, as .csv or .graphml",
                ),
                UNUSED_SEED,
                CPU_ONLY,
            ],
            COMMON,
            READING,
        ],
    },
    Command {
        name: "fit",
        about: "Fit models to a network or a list of values, and rank them",
        subject: Subject::File(
            "FILE",
            "A graph as stats reads it, a whole number on each line, or a histogram",
        ),
        groups: &[
            &[
                setting(
                    "models",
                    Form::List,
                    "powerlaw and growth models, as in powerlaw,ba,msp2 [default: all]",
                ),
                setting(
                    "weight",
                    Form::One("FORMULA"),
                    "A formula in k, to fit custom too; only its m is searched",
                ),
                setting("set", Form::List, "Constants of that formula, as in b=0.05"),
                setting(
                    "fitness",
                    Form::One("X"),
                    "For fitness, what it is drawn from [default: uniform]",
                ),
                setting(
                    "bootstrap",
                    NUMBER,
                    "Resamples for the power law's p-value and intervals [default: 1000]",
                ),
                setting(
                    "replicas",
                    NUMBER,
                    "Fresh networks behind each reported distance [default: 32 to 256, more for small data]",
                ),
                SEED,
                CPU_ONLY,
            ],
            TAIL,
            COMMON,
            READING,
        ],
    },
    Command {
        name: "reproduce",
        about: "Make the two papers' figures and tables again, as one HTML page",
        subject: Subject::Nothing,
        groups: &[&[
            output(
                "output",
                Form::One("DIR"),
                "The folder for the page, index.html [default: reproduction]",
            ),
            input(
                "data",
                Form::One("DIR"),
                "A folder of the papers' public networks; without it, the files to download are named",
            ),
            SEED,
            THREADS,
            CPU_ONLY,
        ]],
    },
    Command {
        name: "sweep",
        about: "Run a study over a grid of parameters; run it again to resume",
        subject: Subject::File(
            "STUDY",
            "A TOML file with a command, a model, their options and a [grid]",
        ),
        groups: &[&[
            setting(
                "shard",
                Form::One("I/N"),
                "Do only share I of N, counted from 0, for merge to join",
            ),
            setting(
                "dry-run",
                Form::Flag,
                "Only give the time, the memory and the points that are invalid",
            ),
            setting(
                "slurm",
                Form::Flag,
                "Only write Slurm scripts: a job array, and a merge that waits for it",
            ),
            setting(
                "shards",
                NUMBER,
                "With --slurm, the array's tasks [default: about one for each half hour of work]",
            ),
            setting(
                "threads",
                NUMBER,
                "Threads to use, or with --slurm the CPUs of a task [default: all, or 1]",
            ),
            setting("seed", NUMBER, "Seed to use in place of the study's own"),
            STUDY_FOLDER,
            PLOT,
        ]],
    },
    Command {
        name: "merge",
        about: "Join the shards of a study",
        subject: Subject::Files("SHARD", "The folders of all its shards"),
        groups: &[&[STUDY_FOLDER, PLOT, THREADS, UNUSED_SEED]],
    },
    Command {
        name: "plot",
        about: "Draw saved results on one pair of axes",
        subject: Subject::Files(
            "RESULT",
            "JSON results of ensemble, continuum, theory, validate, stats or fit",
        ),
        groups: &[&[
            output("output", FILES, "The figure, as .svg or .png"),
            setting(
                "title",
                Form::One("TEXT"),
                "The figure's title [default: what the results share]",
            ),
            setting(
                "label",
                Form::Many("TEXT"),
                "A name for each result, in turn [default: what they differ in]",
            ),
            THREADS,
            UNUSED_SEED,
        ]],
    },
    Command {
        name: "devices",
        about: "Show the adapters and SIMD level found, and what auto picks",
        subject: Subject::Nothing,
        groups: &[&[THREADS, UNUSED_SEED]],
    },
];

impl Command {
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.groups.iter().copied().flatten()
    }

    /// Whether the command knows this option and has no use for it.
    pub fn hides(&self, option: &str) -> bool {
        self.settings().any(|setting| setting.name == option && setting.help.is_empty())
    }
}

//! The command line. Numbers arrive as text, so that the library words every refusal of one.

use std::path::{Path, PathBuf};

use clap::error::ContextKind;
use clap::error::ErrorKind::{
    DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion, InvalidValue,
};
use clap::{Args, Parser, Subcommand, ValueEnum};
use itertools::Itertools;
use netgrow::report::Format;
use netgrow::{
    Backend, Count, Error, Growth, Measure, Method, Model, Monitor, Reading, Result, SamplerChoice,
    TailRange,
};

use super::model_arguments::ModelArguments;
use super::{data, job};

const EXAMPLES: &str = "Examples:
  netgrow validate constrained --m 3 --capacity 41 --nodes 1e6 --replicas 32 --plot gap.svg
  netgrow continuum entropic --m 5 --epsilon 0.1 --nodes 1e10 -o eq26.csv
  netgrow ensemble msp2 --beta 0.15 --alpha 3.8 --b 0.05 --nodes 8638 --replicas 1000
  netgrow validate custom --weight 'k^0.8 / (1 + k/200)' --m 2
  netgrow theory ba --m 2 --method rate
  netgrow grow ba --m 5 --nodes 1e7 -o ba.npy
  netgrow samplers ba --m 5 --nodes 1e3,1e4,1e5 --plot cost.svg
  netgrow stats CA-HepTh.txt --per-node nodes.csv
  netgrow fit CA-HepTh.txt --largest-component --plot fit.png
  netgrow reproduce -o papers --data downloads";

/// Simulates growing networks, and shows where their continuum approximation holds.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

impl Cli {
    /// The command that the arguments ask for. If that is help, prints it and exits.
    pub fn command_or_help() -> Result<Command> {
        Self::try_parse().map(|cli| cli.command).map_err(|error| Error::Parameter(one_line(&error)))
    }
}

fn one_line(error: &clap::Error) -> String {
    let context = [ContextKind::InvalidArg, ContextKind::ValidValue, ContextKind::InvalidValue];
    match (error.kind(), context.map(|kind| error.get(kind).map(ToString::to_string))) {
        (DisplayHelp | DisplayVersion | DisplayHelpOnMissingArgumentOrSubcommand, _) => {
            error.exit()
        }
        (InvalidValue, [Some(option), Some(valid), Some(given)]) if !valid.is_empty() => {
            let name = option.split(' ').next().unwrap_or_default();
            format!("{name} must be one of {valid}, not '{}'", given.escape_debug())
        }
        _ => {
            // Clap's first paragraphs hold the cause and any suggestion, and the usage follows.
            let text = error.to_string();
            let is_usage = |part: &&str| part.starts_with("Usage:") || part.starts_with("For more");
            let parts = text.trim_start_matches("error: ").split("\n\n");
            let mut causes = parts.filter(|part| !is_usage(part) && !part.contains("'-- "));
            causes.join("; ").split_whitespace().join(" ") + "; see --help"
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Compare the continuum with exact growth and the rate equation
    Validate {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        exact: Exact,
        #[command(flatten)]
        tail: Tail,
        /// Where the continuum is evaluated
        #[arg(long, value_enum, default_value_t)]
        backend: Backend,
        /// Where exact growth runs; auto is the CPU
        #[arg(
            long,
            value_enum,
            default_value_t,
            hide_possible_values = true,
            value_name = "auto|cpu|gpu"
        )]
        exact_backend: Backend,
        #[command(flatten)]
        start: Start,
    },
    /// Evaluate every node's trajectory into a degree histogram
    Continuum {
        #[command(flatten)]
        common: Common,
        /// Where to evaluate it; the counts are the same everywhere
        #[arg(long, value_enum, default_value_t)]
        backend: Backend,
        /// Where nodes draw something, how often to evaluate them all [default: 1]
        #[arg(long, value_name = "N", allow_hyphen_values = true)]
        replicas: Option<String>,
        #[command(flatten)]
        seed: Seed,
    },
    /// Grow many networks exactly, for a degree distribution with errors
    Ensemble {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        exact: Exact,
        /// Smaller sizes at which to count the same networks too, as in 1e3,1e4
        #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
        snapshots: Option<String>,
        /// Measures of stats to take of each network, as in triangles,modularity
        #[arg(long, value_name = "LIST", num_args = 0..=1, default_missing_value = "all")]
        measures: Option<String>,
        /// Where to grow them; auto is the CPU, and a GPU takes weights of degree alone
        #[arg(
            long,
            value_enum,
            default_value_t,
            hide_possible_values = true,
            value_name = "auto|cpu|gpu"
        )]
        backend: Backend,
        #[command(flatten)]
        start: Start,
    },
    /// Grow one network, and write it as a graph file
    Grow {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        seed: Seed,
        /// How targets are drawn
        #[arg(long, value_enum, default_value_t)]
        sampler: SamplerChoice,
        /// Save the graph as .txt, .csv, .mtx, .graphml or .npy, with .gz to compress it
        #[arg(short, long, value_name = "FILE", help_heading = "Output")]
        output: Vec<PathBuf>,
        /// The form of standard output, which is the graph, or with -o a summary of it
        #[arg(long, value_enum, help_heading = "Output")]
        format: Option<GrowFormat>,
        #[command(flatten)]
        cpu: CpuOnly,
        #[command(flatten)]
        start: Start,
    },
    /// Time every sampler on a model, and test each one's distribution
    #[command(mut_arg("nodes", |nodes| nodes.value_name("LIST").help("One or more sizes, as in 1e4,1e5,1e6")))]
    Samplers {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        replicas: Replicas,
        #[command(flatten)]
        start: Start,
    },
    /// Give a distribution with no per-node work
    Theory {
        #[command(flatten)]
        common: Common,
        /// Which theory
        #[arg(long, value_enum, default_value = "continuum")]
        method: Method,
        #[command(flatten)]
        unused: UnusedSeed,
        #[command(flatten)]
        start: Start,
    },
    /// Measure a network
    Stats(data::Stats),
    /// Fit models to a network or a list of values, and rank them
    Fit(data::Fit),
    /// Make the two papers' figures and tables again, as one HTML page
    Reproduce(data::Reproduce),
    /// Show the adapters and SIMD level found, and what auto picks
    Devices {
        /// The form of standard output
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

/// What `grow` prints.
#[derive(Clone, Copy, ValueEnum)]
pub enum GrowFormat {
    /// An edge on each line, which is the default
    Edges,
    /// Edges under the header source,target, or with -o a summary
    Csv,
    /// Matrix Market
    Mtx,
    /// GraphML
    Graphml,
    /// A NumPy array of shape (E, 2)
    Npy,
    /// With -o, a summary for reading, which is then the default
    Table,
    /// With -o, a summary with the run's description
    Json,
}

#[derive(Args)]
pub struct Size {
    #[command(flatten)]
    pub model: ModelArguments,
    /// Nodes in a network, written as 1000000, 1_000_000 or 1e6
    #[arg(long, value_name = "N", default_value = "1e5", allow_hyphen_values = true)]
    pub nodes: String,
    #[command(flatten)]
    pub threads: Threads,
}

#[derive(Args)]
pub struct Threads {
    /// Threads to use [default: all]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    threads: Option<String>,
}

impl Threads {
    pub fn start(&self) -> Result<()> {
        job::start_threads(self.threads.as_deref())
    }
}

#[derive(Args, Default)]
pub struct Start {
    /// Grow from the graph in this file, whose nodes count towards --nodes
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    start: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Start {
    pub fn path(&self) -> Option<&Path> {
        self.start.as_deref()
    }

    pub fn apply(&self, model: Model, monitor: &dyn Monitor) -> Result<Model> {
        match &self.start {
            Some(path) => Ok(model.starting_from(self.reading.network(path, monitor)?)),
            None if self.reading.is_default() => Ok(model),
            None => {
                Err(Error::Parameter("the options for reading a file need --start FILE".into()))
            }
        }
    }
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub size: Size,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Outputs {
    /// The form of standard output
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,
    /// Also save the result, as .json, .csv or .txt
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    pub output: Vec<PathBuf>,
    /// Save a figure, as .svg or .png
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub plot: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Seed {
    /// Seed of all that is random [default: drawn and reported]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    seed: Option<String>,
}

impl Seed {
    pub fn parse(&self) -> Result<Option<u64>> {
        Count::SEED.parse_given(&self.seed)
    }
}

#[derive(Args)]
pub struct Tail {
    /// The least value of the power-law fit [default: the one that fits best]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    xmin: Option<String>,
    /// The greatest value of the power-law fit [default: none]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    xmax: Option<String>,
}

impl Tail {
    pub fn parse(&self) -> Result<TailRange> {
        Ok(TailRange {
            xmin: Count::XMIN.parse_given(&self.xmin)?,
            xmax: Count::XMAX.parse_given(&self.xmax)?,
        })
    }
}

#[derive(Args)]
pub struct Replicas {
    /// Networks to grow
    #[arg(long, value_name = "N", default_value = "32", allow_hyphen_values = true)]
    replicas: String,
    #[command(flatten)]
    pub seed: Seed,
}

impl Replicas {
    pub fn parse(&self) -> Result<u64> {
        Count::REPLICAS.parse(&self.replicas)
    }
}

#[derive(Args)]
pub struct Exact {
    #[command(flatten)]
    replicas: Replicas,
    /// How exact growth draws its targets
    #[arg(long, value_enum, default_value_t)]
    sampler: SamplerChoice,
}

impl Exact {
    pub fn growth(
        &self,
        size: &Size,
        backend: Backend,
        snapshots: Option<&str>,
        measures: Option<&str>,
    ) -> Result<Growth> {
        const SNAPSHOTS: Count = Count { name: "snapshots", ..Count::NODES };
        Ok(Growth {
            nodes: size.nodes()?,
            replicas: self.replicas.parse()?,
            seed: self.replicas.seed.parse()?,
            sampler: self.sampler,
            backend,
            snapshots: snapshots.map_or(Ok(Vec::new()), |list| SNAPSHOTS.parse_list(list))?,
            measures: measures.map_or(Ok(Vec::new()), Measure::parse_list)?,
        })
    }
}

impl Size {
    pub fn nodes(&self) -> Result<u64> {
        Count::NODES.parse(&self.nodes)
    }
}

/// Lets a script pass `--backend cpu` to every command.
#[derive(Args)]
pub struct CpuOnly {
    #[arg(long, value_enum, default_value_t, hide = true)]
    backend: Backend,
}

impl CpuOnly {
    pub fn check(&self) -> Result<()> {
        if self.backend != Backend::Gpu {
            return Ok(());
        }
        Err(Error::Parameter("--backend must be auto or cpu here: this job runs on the CPU".into()))
    }
}

/// Lets a script pass one seed to every command, also to those with nothing random in them.
#[derive(Args)]
pub struct UnusedSeed {
    #[arg(long, hide = true, allow_hyphen_values = true)]
    seed: Option<String>,
}

impl UnusedSeed {
    pub fn check(&self, monitor: &dyn Monitor) -> Result<()> {
        if let Some(text) = &self.seed {
            Count::SEED.parse(text)?;
            monitor.note("nothing is random in this job, so every seed gives this result");
        }
        Ok(())
    }
}

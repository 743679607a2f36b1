//! The commands that read data.

use std::path::PathBuf;

use clap::Args;
use netgrow::report::{Format, NodeFile, Report};
use netgrow::{Count, Fitting, Measure, Measuring, PageFolder, Reading, Result};

use super::arguments::{CpuOnly, Outputs, Seed, Tail, Threads, UnusedSeed};
use super::job;
use super::terminal::Terminal;

#[derive(Args)]
pub struct Stats {
    /// An edge list, Matrix Market, GML, GraphML, Pajek, METIS or .npy file, gzipped or not, or - for standard input
    file: PathBuf,
    /// The measures to take, by their JSON keys, as in triangles,diameter [default: all]
    #[arg(long, value_name = "LIST")]
    measures: Option<String>,
    /// Save each node's degree, triangles, clustering, vertex entropy and community, as .csv or .graphml
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    per_node: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    unused: UnusedSeed,
    #[command(flatten)]
    cpu: CpuOnly,
    #[command(flatten)]
    reading: Reading,
}

impl Stats {
    pub fn run(&self, terminal: &Terminal) -> Result<()> {
        let measures = self.measures.as_deref().map(Measure::parse_list).transpose()?;
        let measuring = Measuring { measures, per_node: !self.per_node.is_empty() };
        self.unused.check(terminal).and(self.cpu.check()).and(self.threads.start())?;
        job::spare_input(Some(&self.file), &self.per_node)?;
        let files = self.per_node.iter().map(NodeFile::new).collect::<Result<Vec<_>>>()?;
        let mut saved = Vec::new();
        job::run(&self.outputs, Some(&self.file), terminal, || {
            let network = self.reading.network(&self.file, terminal)?;
            let record = netgrow::stats(&network, &measuring, terminal)?;
            for (file, nodes) in files.iter().zip(record.result.per_node.iter().cycle()) {
                saved.push(terminal.saving(|| file.save(&network, nodes, terminal)));
            }
            Ok(record)
        })?;
        saved.into_iter().collect()
    }
}

#[derive(Args)]
pub struct Fit {
    /// A graph as stats reads it, a whole number on each line, or a histogram
    file: PathBuf,
    /// powerlaw and growth models, as in powerlaw,ba,msp2 [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    models: Vec<String>,
    /// A formula in k, to fit custom too; only its m is searched
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    weight: Option<String>,
    /// Constants of that formula, as in b=0.05
    #[arg(long, value_name = "NAME=X", requires = "weight")]
    set: Vec<String>,
    /// For fitness, what it is drawn from [default: uniform]
    #[arg(long, value_name = "X")]
    fitness: Option<String>,
    /// Resamples for the power law's p-value and intervals
    #[arg(long, value_name = "N", default_value = "1000", allow_hyphen_values = true)]
    bootstrap: String,
    #[command(flatten)]
    tail: Tail,
    /// Fresh networks behind each reported distance [default: 32 to 256, more for small data]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    replicas: Option<String>,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cpu: CpuOnly,
    #[command(flatten)]
    reading: Reading,
}

impl Fit {
    pub fn run(&self, terminal: &Terminal) -> Result<()> {
        let given = [
            ("weight", self.weight.as_slice()),
            ("set", &self.set),
            ("fitness", self.fitness.as_slice()),
        ];
        let fitting = Fitting {
            given: given
                .iter()
                .flat_map(|(name, values)| {
                    values.iter().map(|value| (name.to_string(), value.clone()))
                })
                .collect(),
            models: self.models.iter().map(|name| name.trim().into()).collect(),
            bootstrap: Count::BOOTSTRAP.parse(&self.bootstrap)?,
            range: self.tail.parse()?,
            replicas: Count::FIT_REPLICAS.parse_given(&self.replicas)?,
            seed: self.seed.parse()?,
        };
        fitting.check().and(self.cpu.check()).and(self.threads.start())?;
        job::run(&self.outputs, Some(&self.file), terminal, || {
            netgrow::fit(&self.reading.sample(&self.file, terminal)?, &fitting, terminal)
        })
    }
}

#[derive(Args)]
pub struct Reproduce {
    /// The folder for the page, index.html
    #[arg(short, long, value_name = "DIR", default_value = "reproduction")]
    output: PathBuf,
    /// A folder of the papers' public networks; without it, the files to download are named
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The form of standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cpu: CpuOnly,
}

impl Reproduce {
    pub fn run(&self, terminal: &Terminal) -> Result<()> {
        let seed = self.cpu.check().and(self.threads.start()).and(self.seed.parse())?;
        let folder = PageFolder::new(&self.output)?;
        let record = netgrow::reproduce(self.data.as_deref(), seed, terminal)?;
        terminal.finish();
        let saved = terminal.saving(|| folder.save(&record, terminal));
        job::print(|out| record.write(self.format, out)).and(saved)
    }
}

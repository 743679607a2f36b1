//! The commands that read data.

use std::path::PathBuf;

use clap::Args;
use netgrow::report::NodeFile;
use netgrow::{Measure, Measuring, Reading, Result};

use super::arguments::{CpuOnly, Outputs, Threads, UnusedSeed};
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

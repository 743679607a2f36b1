//! The files that a job's options ask for. They are checked before its work.

use std::path::Path;

use itertools::Itertools;

use super::Outcome;
use crate::options::Options;
use crate::report::{Destination, GraphFile, NodeFile};
use crate::{Error, Monitor, PageFolder, Result};

const OUTPUTS: [&str; 3] = ["output", "plot", "per-node"];

pub(super) enum File {
    Result(Destination),
    Graph(GraphFile),
    Nodes(NodeFile),
    Page(PageFolder),
}

impl File {
    pub fn all(options: &Options, subjects: &[String]) -> Result<Vec<Self>> {
        let inputs = subjects
            .iter()
            .map(String::as_str)
            .chain(options.all("start"))
            .chain(options.all("fitness"));
        let parameters = options.parameters.iter().map(|(_, value)| value.as_str());
        let inputs: Vec<_> = inputs.chain(parameters).collect();
        let outputs = OUTPUTS.into_iter().flat_map(|name| options.all(name));
        if let Some(path) = outputs.duplicates_by(|path| std::path::absolute(path).ok()).next() {
            return Err(Error::Parameter(format!(
                "{path:?} is given for two outputs, and can hold one"
            )));
        }
        let has_no_result =
            options.text("shard").is_some() || options.flag("dry-run")? || options.flag("slurm")?;
        if has_no_result && options.text("plot").is_some() {
            return Err(Error::Parameter(
                "--plot needs a whole study; give it to merge, or to a plain sweep".into(),
            ));
        }
        let mut files = Vec::new();
        for name in OUTPUTS {
            for path in options.all(name) {
                spare(&inputs, path)?;
                files.push(match (name, options.command.name) {
                    ("per-node", _) => Self::Nodes(NodeFile::new(path)?),
                    ("plot", _) | (_, "plot") => Self::Result(Destination::figure(path)?),
                    (_, "grow") => Self::Graph(GraphFile::new(path)?),
                    (_, "reproduce" | "sweep" | "merge") => continue,
                    _ => Self::Result(Destination::data(path)?),
                });
            }
        }
        if options.command.name == "reproduce" {
            files.push(Self::Page(PageFolder::new(
                options.text("output").unwrap_or("reproduction"),
            )?));
        }
        Ok(files)
    }

    pub fn save(&self, outcome: &Outcome, monitor: &dyn Monitor) -> Result<()> {
        match (self, outcome, outcome.drawable()) {
            (Self::Graph(file), Outcome::Graph(record), _) => file.save(&record.result, monitor),
            (Self::Nodes(file), Outcome::Stats(record, network), _) => record
                .result
                .per_node
                .iter()
                .try_for_each(|nodes| file.save(network, nodes, monitor)),
            (Self::Page(folder), Outcome::Reproduction(record), _) => folder.save(record, monitor),
            (Self::Result(file), _, Some(result)) => file.save(result, monitor),
            _ => Err(Error::Parameter("this result has no figure to save".into())),
        }
    }
}

impl Outcome {
    /// Saves it, or its figure, in the form that the path's extension names.
    pub fn save(&self, path: &Path, monitor: &dyn Monitor) -> Result<()> {
        let file = match self {
            Self::Graph(_) => File::Graph(GraphFile::new(path)?),
            _ => File::Result(Destination::any(path)?),
        };
        file.save(self, monitor)
    }
}

/// Fails if an output would replace a file that is read.
fn spare(inputs: &[&str], output: &str) -> Result<()> {
    let file = |path: &str| Path::new(path).canonicalize().ok().filter(|path| path.is_file());
    match file(output) {
        Some(existing) if inputs.iter().any(|input| file(input).as_ref() == Some(&existing)) => {
            Err(Error::Parameter(format!("{output:?} is the input, so it cannot be an output too")))
        }
        _ => Ok(()),
    }
}

//! The files that a job's options ask for. They are checked before its work.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use same_file::Handle;

use super::Outcome;
use crate::job::options::{Options, Subject};
use crate::job::study;
use crate::report::atomic::AtomicPath;
use crate::report::file_id::FileId;
use crate::report::{Destination, GraphFile, NodeFile};
use crate::{Error, Monitor, PageFolder, Result};

pub(super) enum File {
    Result(Destination),
    Graph(GraphFile),
    Nodes(NodeFile),
    Page(PageFolder),
}

impl File {
    /// The files to save once the work is done. Fails if one cannot be written, or if any output
    /// would replace an input or another output.
    pub fn all(options: &Options, subjects: &[String]) -> Result<Vec<Self>> {
        let has_no_result =
            options.text("shard").is_some() || options.flag("dry-run")? || options.flag("slurm")?;
        if has_no_result && options.text("plot").is_some() {
            return Err(Error::Parameter(
                "--plot needs a whole study; give it to merge, or to a plain sweep".into(),
            ));
        }
        check_overlap(&output_paths(options), &input_paths(options, subjects))?;

        let mut files = Vec::new();
        for (option, path) in named_files(options) {
            check_outside_studies(path)?;
            files.push(match (option, options.command.name) {
                ("per-node", _) => Self::Nodes(NodeFile::new(path)?),
                ("plot", _) | (_, "plot") => Self::Result(Destination::figure(path)?),
                (_, "grow") => Self::Graph(GraphFile::new(path)?),
                _ => Self::Result(Destination::data(path)?),
            });
        }
        match output_folder(options) {
            Some(folder) if options.command.name == "reproduce" => {
                files.push(Self::Page(PageFolder::new(folder)?));
            }
            // A study writes its own files, most of them only at its end.
            Some(folder) => study::own_files(folder)
                .filter(|path| path.symlink_metadata().is_ok())
                .try_for_each(|path| AtomicPath::new(&path).map(drop))?,
            None => {}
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
    /// Saves it, or its figure, in the form that the path's extension names. This never replaces a
    /// file that its job read.
    pub fn save(&self, path: &Path, monitor: &dyn Monitor) -> Result<()> {
        check_overlap(&[path.into()], self.input_files())?;
        check_outside_studies(path)?;
        let file = match self {
            Self::Graph(_) => File::Graph(GraphFile::new(path)?),
            _ => File::Result(Destination::any(path)?),
        };
        file.save(self, monitor)
    }

    /// Saves one of its texts, with the checks of [`Self::save`], where only that text and its
    /// [`input_files`](Self::input_files) are left of it.
    #[doc(hidden)]
    pub fn save_text(path: &Path, text: &str, input_files: &[PathBuf]) -> Result<()> {
        check_overlap(&[path.into()], input_files)?;
        check_outside_studies(path)?;
        AtomicPath::new(path)?.write(&crate::Silent, |out| out.write_all(text.as_bytes()))
    }

    /// The files that its job read.
    pub fn input_files(&self) -> &[PathBuf] {
        match self {
            Self::Distribution(record) => &record.run.input_files,
            Self::Validation(record) => &record.run.input_files,
            Self::Graph(record) => &record.run.input_files,
            Self::SamplerBenchmark(record) => &record.run.input_files,
            Self::Stats(record, _) => &record.run.input_files,
            Self::Fits(record) => &record.run.input_files,
            Self::Study(studied) => &studied.input_files,
            Self::Overlay(overlay) => &overlay.input_files,
            Self::Reproduction(_) | Self::Forecast(_) | Self::Devices(_) => &[],
        }
    }
}

/// Fails if an output of `sweep` would replace a file that the study reads. Those files are known only
/// once the study has been read.
pub(super) fn check_study_inputs(options: &Options, study: &crate::Study) -> Result<()> {
    check_overlap(&output_paths(options), &study.input_files()?)
}

/// The folder that `-o` names, for a command that fills one.
fn output_folder(options: &Options) -> Option<&Path> {
    match options.command.name {
        "reproduce" => Some(options.text("output").unwrap_or("reproduction")),
        "sweep" | "merge" => options.text("output"),
        _ => None,
    }
    .map(Path::new)
}

/// The files that the user named, each with its option.
fn named_files(options: &Options) -> impl Iterator<Item = (&'static str, &Path)> {
    let output = output_folder(options).is_none().then_some("output");
    let names = output.into_iter().chain(["plot", "per-node"]);
    names.flat_map(|name| options.all(name).map(move |path| (name, Path::new(path))))
}

/// Every path that the job may write to.
fn output_paths(options: &Options) -> Vec<PathBuf> {
    let mut paths = named_files(options).map(|(_, path)| path.into()).collect_vec();
    if let Some(folder) = output_folder(options) {
        paths.push(folder.into());
        match options.command.name {
            "reproduce" => paths.push(PageFolder::page_in(folder)),
            _ => paths.extend(study::own_files(folder)),
        }
    }
    paths
}

/// Every file to read that the job's arguments name.
fn input_paths(options: &Options, subjects: &[String]) -> Vec<PathBuf> {
    let mut paths = options.input_files().map(PathBuf::from).collect_vec();
    let subjects = subjects.iter().map(Path::new);
    match (options.command.subject, options.command.name) {
        (Subject::Model, _) => {}
        (_, "merge") => paths.extend(subjects.flat_map(study::own_files)),
        _ => paths.extend(subjects.map(PathBuf::from)),
    }
    paths
}

/// Fails if an output is the same file as an input or another output. The standard streams count too,
/// since they may be redirected to files.
fn check_overlap(outputs: &[PathBuf], inputs: &[PathBuf]) -> Result<()> {
    let refuse = |why| Err(Error::Parameter(why));
    // These two may share a file with each other, as they do after `2>&1`.
    let streams = [("standard output", Handle::stdout()), ("standard error", Handle::stderr())];
    let mut written =
        Vec::from(streams.map(|(name, stream)| (name.to_string(), FileId::of_stream(stream))));
    for path in outputs {
        let file = FileId::of_path(path);
        if let Some((other, _)) = written.iter().find(|(_, other)| other.is_same_as(&file)) {
            return refuse(format!(
                "{other} and {path:?} are one file, which cannot hold two outputs"
            ));
        }
        written.push((format!("{path:?}"), file));
    }
    for path in inputs {
        let (input, file) = if path == "-" {
            ("on standard input".into(), FileId::of_stream(Handle::stdin()))
        } else {
            (format!("{path:?}"), FileId::of_path(path))
        };
        if let Some((output, _)) = written.iter().find(|(_, output)| output.is_same_as(&file)) {
            return refuse(format!("{output} is the input {input}, so it cannot be an output too"));
        }
    }
    Ok(())
}

/// Fails if the path is one that a stored study keeps its work or results in.
fn check_outside_studies(path: &Path) -> Result<()> {
    match FileId::of_path(path).real_path.as_deref().and_then(study::owner_of) {
        Some(folder) => Err(Error::Parameter(format!(
            "{path:?} belongs to the study in {folder:?}; give the output another name"
        ))),
        None => Ok(()),
    }
}

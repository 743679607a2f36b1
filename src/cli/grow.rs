//! `grow`, whose standard output is the graph itself unless that goes to a file.

use std::path::PathBuf;

use netgrow::report::{Format, GraphFile, Report};
use netgrow::{Error, Graph, GraphFormat, Model, Monitor, Record, Result};

use super::arguments::{GrowFormat, Size, Start};
use super::job::{print, spare_input};
use super::terminal::Terminal;

enum Printed {
    Graph(GraphFormat),
    Summary(Format),
}

fn printed(format: Option<GrowFormat>, to_file: bool) -> Result<Printed> {
    Ok(match (format, to_file) {
        (None | Some(GrowFormat::Table), true) => Printed::Summary(Format::Table),
        (Some(GrowFormat::Json), true) => Printed::Summary(Format::Json),
        (Some(GrowFormat::Csv), true) => Printed::Summary(Format::Csv),
        (Some(_), true) => {
            let why = "with -o the extension sets the graph's format, and --format must be table, json or csv";
            return Err(Error::Parameter(why.into()));
        }
        (None | Some(GrowFormat::Edges | GrowFormat::Table), false) => {
            Printed::Graph(GraphFormat::Edges)
        }
        (Some(GrowFormat::Csv), false) => Printed::Graph(GraphFormat::Csv),
        (Some(GrowFormat::Mtx), false) => Printed::Graph(GraphFormat::Mtx),
        (Some(GrowFormat::Graphml), false) => Printed::Graph(GraphFormat::Graphml),
        (Some(GrowFormat::Npy), false) => Printed::Graph(GraphFormat::Npy),
        (Some(GrowFormat::Json), false) => {
            return Err(Error::Parameter(
                "--format json is a summary, so the graph needs -o FILE".into(),
            ));
        }
    })
}

pub fn job(
    size: &Size,
    start: &Start,
    paths: &[PathBuf],
    format: Option<GrowFormat>,
    terminal: &Terminal,
    call: impl FnOnce(&Model) -> Result<Record<Graph>>,
) -> Result<()> {
    let (model, printed) = (size.model.build()?, printed(format, !paths.is_empty())?);
    size.threads.start()?;
    spare_input(start.path(), paths)?;
    let files = paths.iter().map(GraphFile::new).collect::<Result<Vec<_>>>()?;

    let record = call(&start.apply(model, terminal)?)?;
    terminal.finish();
    if !matches!(printed, Printed::Summary(Format::Table | Format::Json)) {
        terminal.note(&format!("repeat with: {}", record.run.command_line()));
    }
    let graph = &record.result;
    let saved: Vec<_> =
        files.iter().map(|file| terminal.saving(|| file.save(graph, terminal))).collect();
    let printed = print(|out| match printed {
        Printed::Summary(format) => record.write(format, out),
        Printed::Graph(format) => {
            format.caveat(graph).inspect(|caveat| terminal.note(caveat));
            format.write(graph, out)
        }
    });
    saved.into_iter().chain([printed]).collect()
}

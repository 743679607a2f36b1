//! Arguments in, one library call, a report out.

mod arguments;
mod model_arguments;
mod terminal;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use arguments::{Cli, Command, Common};
use netgrow::report::{Destination, Drawable, Format, Report};
use netgrow::{Backend, Count, Error, Model, Monitor, Record, Result};
use terminal::{INTERRUPTED_STATUS, Terminal};

pub fn main() -> ExitCode {
    let terminal = Terminal::new();
    let Err(error) = Cli::command_or_help().and_then(|command| run(command, &terminal)) else {
        return ExitCode::SUCCESS;
    };
    terminal.say("error", &error.to_string());
    ExitCode::from(match error {
        Error::Parameter(_) | Error::Memory { .. } => 2,
        Error::Interrupted => INTERRUPTED_STATUS,
        _ => 1,
    })
}

fn run(command: Command, terminal: &Terminal) -> Result<()> {
    match command {
        Command::Validate { common, exact, backend } => {
            let growth = exact.growth(&common)?;
            job(&common, terminal, |model, _| netgrow::validate(model, &growth, backend, terminal))
        }
        Command::Continuum { common, backend, unused } => {
            unused.check(terminal)?;
            job(&common, terminal, |model, nodes| {
                netgrow::continuum(model, nodes, backend, terminal)
            })
        }
        Command::Ensemble { backend: Backend::Gpu, .. } => Err(Error::Parameter(
            "--backend must be auto or cpu here: exact growth runs on the CPU".into(),
        )),
        Command::Ensemble { common, exact, .. } => {
            let growth = exact.growth(&common)?;
            job(&common, terminal, |model, _| netgrow::ensemble(model, &growth, terminal))
        }
        Command::Theory { common, method, unused } => {
            unused.check(terminal)?;
            job(&common, terminal, |model, nodes| netgrow::theory(model, nodes, method, terminal))
        }
        Command::Devices { format } => print(&netgrow::devices(), format),
    }
}

/// Checks all that can be checked, runs the job, and writes its result everywhere it was asked for.
fn job<T>(
    common: &Common,
    terminal: &Terminal,
    call: impl FnOnce(&Model, u64) -> Result<Record<T>>,
) -> Result<()>
where
    Record<T>: Drawable,
{
    let (model, nodes) = (common.model.build()?, Count::NODES.parse(&common.nodes)?);
    start_threads(common.threads.as_deref())?;
    let data = common.output.iter().map(Destination::data);
    let files: Vec<_> =
        data.chain(common.plot.iter().map(Destination::figure)).collect::<Result<_>>()?;

    let record = call(&model, nodes)?;
    terminal.finish();
    // The table says these things itself, and CSV has no place for them.
    if common.format != Format::Table {
        if let Some(device) = &record.run.device {
            terminal.note(&format!("the continuum ran on {device}"));
        }
        if let (Some(seed), Format::Csv) = (record.run.seed, common.format) {
            terminal.note(&format!("the seed was {seed}"));
        }
    }
    // One output failing must not cost the others.
    let saved: Vec<_> =
        files.iter().map(|file| terminal.saving(|| file.save(&record, terminal))).collect();
    let printed = print(&record, common.format);
    saved.into_iter().chain([printed]).collect()
}

fn start_threads(threads: Option<&str>) -> Result<()> {
    const THREADS: Count = Count { name: "threads", least: 1, most: 1024 };
    // Rayon takes 0 to mean all that the process may use.
    let threads = threads.map_or(Ok(0), |text| THREADS.parse(text))?;
    rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global().map_err(|error| {
        Error::Parameter(format!("cannot start the threads ({error}); lower --threads"))
    })
}

fn print(report: &dyn Report, format: Format) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match report.write(format, &mut out).and_then(|()| out.flush()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Write { target: "standard output".into(), source })
        }
        // A reader such as `head` has what it wanted.
        _ => Ok(()),
    }
}

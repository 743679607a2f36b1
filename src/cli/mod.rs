//! Arguments in, one library call, a report out.

mod arguments;
mod grow;
mod model_arguments;
mod terminal;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use arguments::{Cli, Command, Common};
use netgrow::report::{Destination, Drawable, Format, Report};
use netgrow::{Count, Error, Model, Monitor, Record, Result};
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
            let growth = exact.growth(&common.size, None)?;
            job(&common, terminal, |model| netgrow::validate(model, &growth, backend, terminal))
        }
        Command::Continuum { common, backend, unused } => {
            let nodes = unused.check(terminal).and(common.size.nodes())?;
            job(&common, terminal, |model| netgrow::continuum(model, nodes, backend, terminal))
        }
        Command::Ensemble { common, exact, snapshots, cpu } => {
            let growth = cpu.check().and(exact.growth(&common.size, snapshots.as_deref()))?;
            job(&common, terminal, |model| netgrow::ensemble(model, &growth, terminal))
        }
        Command::Theory { common, method, unused } => {
            let nodes = unused.check(terminal).and(common.size.nodes())?;
            job(&common, terminal, |model| netgrow::theory(model, nodes, method, terminal))
        }
        Command::Samplers { common, replicas } => {
            let sizes = Count::NODES.parse_list(&common.size.nodes)?;
            let (seed, replicas) = (replicas.seed.parse()?, replicas.parse()?);
            job(&common, terminal, |model| {
                netgrow::samplers(model, &sizes, replicas, seed, terminal)
            })
        }
        Command::Grow { size, seed, sampler, output, format, cpu } => {
            let (nodes, seed) = (cpu.check().and(size.nodes())?, seed.parse()?);
            let call = |model: &Model| netgrow::grow(model, nodes, seed, sampler, terminal);
            grow::job(&size, &output, format, terminal, call)
        }
        Command::Devices { format } => print(|out| netgrow::devices().write(format, out)),
    }
}

/// Checks all that can be checked, runs the job, and writes its result everywhere it was asked for.
fn job<T>(
    common: &Common,
    terminal: &Terminal,
    call: impl FnOnce(&Model) -> Result<Record<T>>,
) -> Result<()>
where
    Record<T>: Drawable,
{
    let model = common.size.model.build()?;
    start_threads(common.size.threads.as_deref())?;
    let data = common.output.iter().map(Destination::data);
    let files: Vec<_> =
        data.chain(common.plot.iter().map(Destination::figure)).collect::<Result<_>>()?;

    let record = call(&model)?;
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
    let printed = print(|out| record.write(common.format, out));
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

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Write { target: "standard output".into(), source })
        }
        // A reader such as `head` has what it wanted.
        _ => Ok(()),
    }
}

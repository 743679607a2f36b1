//! Arguments in, one library call, a report out.

mod arguments;
mod data;
mod grow;
mod job;
mod model_arguments;
mod terminal;

use std::process::ExitCode;

use arguments::{Cli, Command, Common, Start};
use netgrow::report::{Drawable, Report};
use netgrow::{Count, Error, Evaluating, Model, Record, Result, Validating};
use terminal::{INTERRUPTED_STATUS, Terminal};

pub fn main() -> ExitCode {
    let terminal = Terminal::new();
    let Err(error) = Cli::command_or_help().and_then(|command| run(command, &terminal)) else {
        return ExitCode::SUCCESS;
    };
    terminal.say("error", &error.to_string());
    ExitCode::from(match error {
        Error::Parameter(_) | Error::Undefined(_) | Error::Memory { .. } => 2,
        Error::Interrupted => INTERRUPTED_STATUS,
        _ => 1,
    })
}

fn run(command: Command, terminal: &Terminal) -> Result<()> {
    match command {
        Command::Validate { common, exact, tail, backend, exact_backend, start } => {
            let validating = Validating { backend, tail: tail.parse()? };
            let growth = exact.growth(&common.size, exact_backend, None, None)?;
            on_model(&common, &start, terminal, |model| {
                netgrow::validate(model, &growth, validating, terminal)
            })
        }
        Command::Continuum { common, backend, replicas, seed } => {
            let nodes = common.size.nodes()?;
            let evaluating = Evaluating {
                backend,
                seed: seed.parse()?,
                replicas: Count::REPLICAS.parse_given(&replicas)?,
            };
            on_model(&common, &Start::default(), terminal, |model| {
                netgrow::continuum(model, nodes, evaluating, terminal)
            })
        }
        Command::Ensemble { common, exact, snapshots, measures, backend, start } => {
            let growth =
                exact.growth(&common.size, backend, snapshots.as_deref(), measures.as_deref())?;
            on_model(&common, &start, terminal, |model| netgrow::ensemble(model, &growth, terminal))
        }
        Command::Theory { common, method, unused, start } => {
            let nodes = unused.check(terminal).and(common.size.nodes())?;
            on_model(&common, &start, terminal, |model| {
                netgrow::theory(model, nodes, method, terminal)
            })
        }
        Command::Samplers { common, replicas, start } => {
            let sizes = Count::NODES.parse_list(&common.size.nodes)?;
            let (seed, replicas) = (replicas.seed.parse()?, replicas.parse()?);
            on_model(&common, &start, terminal, |model| {
                netgrow::samplers(model, &sizes, replicas, seed, terminal)
            })
        }
        Command::Grow { size, seed, sampler, output, format, cpu, start } => {
            let (nodes, seed) = (cpu.check().and(size.nodes())?, seed.parse()?);
            let call = |model: &Model| netgrow::grow(model, nodes, seed, sampler, terminal);
            grow::job(&size, &start, &output, format, terminal, call)
        }
        Command::Stats(stats) => stats.run(terminal),
        Command::Fit(fit) => fit.run(terminal),
        Command::Reproduce(reproduce) => reproduce.run(terminal),
        Command::Devices { format } => job::print(|out| netgrow::devices().write(format, out)),
    }
}

fn on_model<T>(
    Common { size, outputs }: &Common,
    start: &Start,
    terminal: &Terminal,
    call: impl FnOnce(&Model) -> Result<Record<T>>,
) -> Result<()>
where
    Record<T>: Drawable,
{
    let model = size.model.build()?;
    size.threads.start()?;
    job::run(outputs, start.path(), terminal, || call(&start.apply(model, terminal)?))
}

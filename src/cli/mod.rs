//! The command line: it parses the arguments into a job, runs that, and prints the result.

mod arguments;
mod printing;
mod terminal;

use std::ffi::OsString;

use printing::{Printed, print};
use terminal::{INTERRUPTED_STATUS, Terminal};

use crate::{Error, Job, Result, Runner};

/// Runs the `netgrow` command, and returns its exit status. It takes over Ctrl-C for good.
///
/// The first argument is the program's name. `program` is as in [`Runner::program`].
pub fn command_line(arguments: impl IntoIterator<Item = OsString>, program: Vec<String>) -> u8 {
    let terminal = Terminal::new();
    let Err(error) = run(arguments, program, &terminal) else { return 0 };
    terminal.say("error", &error.to_string());
    match error {
        Error::Interrupted => INTERRUPTED_STATUS,
        _ if error.is_wrong_call() => 2,
        _ => 1,
    }
}

fn run(
    arguments: impl IntoIterator<Item = OsString>,
    program: Vec<String>,
    terminal: &Terminal,
) -> Result<()> {
    let (request, matches) = arguments::parse(arguments)?;
    if let Ok(Some(&shell)) = matches.try_get_one::<clap_complete::Shell>("shell") {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut arguments::interface(), "netgrow", &mut script);
        return print(|out| out.write_all(&script));
    }
    let job = Job::parse(request)?;
    let printed = Printed::new(&job, &matches)?;
    let saves_as_it_goes = matches!(job, Job::Sweep(_) | Job::Merge(_))
        || matches!(&job, Job::Ensemble(job) if job.saves_replicas());
    let mut runner = Runner::new(job, None)?;
    runner.program = program;
    let run = || runner.run(terminal);
    let outcome = if saves_as_it_goes { terminal.saving(run) } else { run() }?;
    terminal.finish();
    let saved = terminal.saving(|| runner.save(&outcome, terminal));
    let printed = printed.print(&outcome, terminal);
    saved.and(printed).and(outcome.failure().map_or(Ok(()), Err))
}

//! What every command does around its library call: checks first, then outputs.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use netgrow::report::{Destination, Drawable, Format, Report};
use netgrow::{Count, Error, Monitor, Record, Result};

use super::arguments::Outputs;
use super::terminal::Terminal;

/// Checks the outputs, runs the job, and writes its result everywhere it was asked for.
pub fn run<T>(
    outputs: &Outputs,
    input: Option<&Path>,
    terminal: &Terminal,
    call: impl FnOnce() -> Result<Record<T>>,
) -> Result<()>
where
    Record<T>: Drawable,
{
    spare_input(input, outputs.output.iter().chain(&outputs.plot))?;
    let data = outputs.output.iter().map(Destination::data);
    let files: Vec<_> =
        data.chain(outputs.plot.iter().map(Destination::figure)).collect::<Result<_>>()?;

    let record = call()?;
    terminal.finish();
    // The table says these things itself, and CSV has no place for them.
    if outputs.format != Format::Table {
        if let (Some(device), Some(_)) = (&record.run.device, record.timing.continuum_seconds) {
            terminal.note(&format!("the continuum ran on {device}"));
        }
        if let Some(device) = &record.run.exact_device {
            terminal.note(&format!("exact growth ran on {device}"));
        }
        if let (Some(seed), Format::Csv) = (record.run.seed, outputs.format) {
            terminal.note(&format!("the seed was {seed}"));
        }
    }
    // One output failing must not cost the others.
    let saved: Vec<_> =
        files.iter().map(|file| terminal.saving(|| file.save(&record, terminal))).collect();
    let printed = print(|out| record.write(outputs.format, out));
    saved.into_iter().chain([printed]).collect()
}

/// Fails if an output would replace the file that is read.
pub fn spare_input<'a>(
    input: Option<&Path>,
    outputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let Some(input) = input.and_then(|input| input.canonicalize().ok()) else { return Ok(()) };
    match outputs
        .into_iter()
        .find(|output| output.canonicalize().is_ok_and(|output| output == input))
    {
        Some(output) => {
            Err(Error::Parameter(format!("{output:?} is the input, so it cannot be an output too")))
        }
        None => Ok(()),
    }
}

pub fn start_threads(threads: Option<&str>) -> Result<()> {
    const THREADS: Count = Count { name: "threads", least: 1, most: 1024 };
    // Rayon takes 0 to mean all that the process may use.
    let threads = threads.map_or(Ok(0), |text| THREADS.parse(text))?;
    rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global().map_err(|error| {
        Error::Parameter(format!("cannot start the threads ({error}); lower --threads"))
    })
}

pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Write { target: "standard output".into(), source })
        }
        // A reader such as `head` has what it wanted.
        _ => Ok(()),
    }
}

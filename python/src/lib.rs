//! The native module of the Python package. It carries requests in and outcomes out, and nothing more.

mod outcome;
mod watching;

use std::ffi::OsString;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use netgrow::{Data, Error, Job, Monitor, Request, Threads, Values};
use outcome::Outcome;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use watching::watched;

fn raised(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::Write { .. } => PyOSError::new_err(message),
        Error::Gpu(_) | Error::Study(_) => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

#[derive(FromPyObject)]
enum Input {
    /// The nodes, and both ends of each edge in turn as uint32.
    Network(u32, PyBackedBytes),
    Json(Vec<String>),
    Counts(Vec<(u64, u64)>),
}

/// A command, its subjects, its options and its input.
type Call = (String, Vec<String>, Vec<(String, String)>, Option<Input>);

fn job((command, subjects, options, input): Call, program: Vec<String>) -> PyResult<Job> {
    let data = match input {
        None => None,
        Some(Input::Network(nodes, ends)) => {
            Some(Data::Network(nodes, bytemuck::pod_collect_to_vec(&ends)))
        }
        Some(Input::Json(texts)) => Some(Data::Json(texts)),
        Some(Input::Counts(counts)) => {
            Some(Data::Values(Values::of_counts(counts).map_err(raised)?))
        }
    };
    Job::new(Request { command, subjects, options, data, program }).map_err(raised)
}

fn saved(job: &Job, outcome: netgrow::Outcome, monitor: &dyn Monitor) -> netgrow::Result<Outcome> {
    let unsaved = job.save(&outcome, monitor).err();
    Ok(Outcome { inner: outcome, unsaved: unsaved.map(|error| error.to_string()) })
}

#[pyfunction]
fn run(
    call: Call,
    per_node: bool,
    program: Vec<String>,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Outcome> {
    let mut job = job(call, program)?;
    job.per_node |= per_node;
    watched(&job.threads(), watcher, |monitor| {
        job.run(monitor).and_then(|outcome| saved(&job, outcome, monitor))
    })
}

#[pyfunction]
fn cut(call: Call, watcher: &Bound<'_, PyAny>) -> PyResult<(u64, Vec<(u64, u64)>)> {
    let job = job(call, Vec::new())?;
    let (seed, ranges) = watched(&job.threads(), watcher, |monitor| job.cut(monitor))?;
    Ok((seed, ranges.into_iter().map(|range| (range.start, range.end)).collect()))
}

#[pyfunction]
fn grow_share(
    call: Call,
    seed: u64,
    replicas: (u64, u64),
    watcher: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let job = job(call, Vec::new())?;
    watched(&job.threads(), watcher, |monitor| {
        job.grow_share(seed, replicas.0..replicas.1, monitor)
    })
}

#[pyfunction]
fn join_shares(
    call: Call,
    seed: u64,
    shares: Vec<String>,
    seconds: f64,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Outcome> {
    let (job, now) = (job(call, Vec::new())?, Instant::now());
    let start = now.checked_sub(Duration::from_secs_f64(seconds)).unwrap_or(now);
    watched(&job.threads(), watcher, |monitor| {
        job.join_shares(seed, &shares, start, monitor)
            .and_then(|outcome| saved(&job, outcome, monitor))
    })
}

#[pyfunction]
fn work(task: &str, watcher: &Bound<'_, PyAny>) -> PyResult<String> {
    watched(&Threads::new(None).map_err(raised)?, watcher, |monitor| {
        netgrow::Sweep::work(task, monitor)
    })
}

/// A study's folder, held while an executor does its tasks.
#[pyclass(frozen, module = "netgrow._native")]
struct Sweep {
    job: Job,
    open: Mutex<Option<netgrow::Sweep>>,
}

impl Sweep {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        act: impl FnOnce(&mut Option<netgrow::Sweep>) -> T + Send,
    ) -> T {
        py.detach(|| act(&mut self.open.lock().expect("no holder panics")))
    }
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(call: Call, watcher: &Bound<'_, PyAny>) -> PyResult<Self> {
        let job = job(call, Vec::new())?;
        let open = watched(&job.threads(), watcher, |monitor| job.open_sweep(monitor))?;
        Ok(Self { job, open: Some(open).into() })
    }

    fn tasks(&self, py: Python<'_>) -> Vec<String> {
        self.with(py, |open| open.iter().flat_map(netgrow::Sweep::tasks).collect())
    }

    fn accept(&self, py: Python<'_>, result: &str) -> PyResult<()> {
        self.with(py, |open| open.iter_mut().try_for_each(|open| open.accept(result)))
            .map_err(raised)
    }

    fn save(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |open| open.iter_mut().try_for_each(netgrow::Sweep::save)).map_err(raised)
    }

    /// Saves what has come back, and lets go of the folder.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |open| open.take().map_or(Ok(()), |mut open| open.save())).map_err(raised)
    }

    fn finish(&self, watcher: &Bound<'_, PyAny>) -> PyResult<Outcome> {
        let open = self
            .with(watcher.py(), Option::take)
            .ok_or_else(|| PyRuntimeError::new_err("the sweep is closed"))?;
        watched(&self.job.threads(), watcher, |monitor| {
            saved(&self.job, netgrow::Outcome::Study(open.finish(monitor)?), monitor)
        })
    }
}

#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>, program: Vec<String>) -> u8 {
    py.detach(|| netgrow::command_line(arguments, program))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Outcome, Sweep, command_line, cut, grow_share, join_shares, run, work};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

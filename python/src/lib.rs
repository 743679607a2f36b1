//! The native module of the Python package. It carries requests in and outcomes out, and nothing more.

mod outcome;
mod watching;

use std::ffi::OsString;
use std::sync::Mutex;

use netgrow::{Copies, Data, Error, Job, Monitor, Request, Threads, Values};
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

/// A task for a worker, and the paths of the files that it reads.
type Task = (String, Vec<String>);

fn request((command, subjects, options, input): Call, program: Vec<String>) -> PyResult<Request> {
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
    Ok(Request { command, subjects, options, data, program })
}

fn job(call: Call, program: Vec<String>) -> PyResult<Job> {
    Job::new(request(call, program)?).map_err(raised)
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

/// Does a task of [`Shares`] in a worker.
#[pyfunction]
fn grow_share(
    call: Call,
    task: &str,
    copies: Copies,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<String> {
    let job = Job::for_worker(request(call, Vec::new())?, &copies).map_err(raised)?;
    watched(&job.threads(), watcher, |monitor| job.grow_share(task, monitor))
}

/// Does a task of [`Sweep`] in a worker.
#[pyfunction]
fn work(task: &str, copies: Copies, watcher: &Bound<'_, PyAny>) -> PyResult<String> {
    watched(&Threads::single().map_err(raised)?, watcher, |monitor| {
        netgrow::Sweep::work(task, copies, monitor)
    })
}

/// An ensemble, held while an executor does its tasks.
#[pyclass(frozen, module = "netgrow._native")]
struct Shares {
    job: Job,
    shares: netgrow::Shares,
}

#[pymethods]
impl Shares {
    #[new]
    fn new(call: Call, watcher: &Bound<'_, PyAny>) -> PyResult<Self> {
        let job = job(call, Vec::new())?;
        let shares = watched(&job.threads(), watcher, |monitor| job.shares(monitor))?;
        Ok(Self { job, shares })
    }

    fn tasks(&self, py: Python<'_>) -> Vec<Task> {
        py.detach(|| self.shares.tasks())
    }

    fn join(&self, sums: Vec<String>, watcher: &Bound<'_, PyAny>) -> PyResult<Outcome> {
        watched(&self.job.threads(), watcher, |monitor| {
            saved(&self.job, self.shares.join(&sums, monitor)?, monitor)
        })
    }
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

    fn tasks(&self, py: Python<'_>) -> PyResult<Vec<Task>> {
        self.with(py, |open| open.as_ref().map_or(Ok(Vec::new()), netgrow::Sweep::tasks))
            .map_err(raised)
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
    use super::{Outcome, Shares, Sweep, command_line, grow_share, run, work};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

//! The threads that jobs run on.

use std::sync::{Arc, Mutex};

use rayon::ThreadPool;

use crate::support::locked;
use crate::{Count, Error, Result};

/// A pool of threads. Unlike rayon's global one, it works after a fork.
#[derive(Clone)]
pub struct Threads(pub(super) Arc<ThreadPool>);

impl Threads {
    pub(super) const COUNT: Count = Count { name: "threads", least: 1, most: 1024 };

    /// With `None`, it has as many threads as the process may use. The last pool is reused.
    pub fn new(threads: Option<u64>) -> Result<Self> {
        /// The process that started the pool, and the threads that were asked for.
        type Key = (u32, Option<u64>);
        static LAST: Mutex<Option<(Key, Threads)>> = Mutex::new(None);
        threads.map(|count| Self::COUNT.check(count)).transpose()?;
        let (key, mut last) = ((std::process::id(), threads), locked(&LAST));
        match last.take() {
            Some((known, pool)) if known == key => return Ok(last.insert((key, pool)).1.clone()),
            // A fork has none of its parent's threads, so it must not wake them.
            Some(((process, _), pool)) if process != key.0 => std::mem::forget(pool),
            _ => {}
        }
        Ok(last.insert((key, Self::start(threads.unwrap_or(0))?)).1.clone())
    }

    /// One thread that no other job shares, so that an executor's threads each get their own.
    pub fn single() -> Result<Self> {
        Self::start(1)
    }

    /// With 0, there is a thread for each core.
    fn start(threads: u64) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads as usize)
            .stack_size(8 << 20)
            .build();
        pool.map(|pool| Self(Arc::new(pool))).map_err(|error| {
            Error::Parameter(format!("cannot start the threads ({error}); lower ‹threads›"))
        })
    }

    /// Runs `work` on these threads and `meanwhile` on the calling one, and waits for both.
    pub fn beside<T>(&self, work: impl FnOnce() + Send, meanwhile: impl FnOnce() -> T) -> T {
        self.0.in_place_scope(|scope| {
            scope.spawn(|_| work());
            meanwhile()
        })
    }
}

//! Standard error and Ctrl-C: progress bars, notes, and a clean stop.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{Monitor, Spelling};

/// What a shell reports for a process that Ctrl-C has ended.
pub const INTERRUPTED_STATUS: u8 = 130;

/// A stage that ends sooner gets no bar.
const BAR_AFTER: Duration = Duration::from_millis(400);

pub struct Terminal(Arc<State>);

struct State {
    bar: ProgressBar,
    bar_shown: AtomicBool,
    interrupted: AtomicBool,
    /// Held while a temporary file exists, so that Ctrl-C waits until it is gone.
    saving: Mutex<()>,
}

impl Terminal {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  ETA {eta:<4}");
        let state = Arc::new(State {
            bar: ProgressBar::hidden().with_style(style.expect("the template is valid")),
            bar_shown: AtomicBool::new(false),
            interrupted: AtomicBool::new(false),
            saving: Mutex::new(()),
        });
        let terminal = Self(state.clone());
        // Without a handler Ctrl-C still ends the process, so failing to set one is no error.
        let _ = ctrlc::set_handler(move || {
            state.interrupted.store(true, Relaxed);
            let _no_file_is_open = state.saving.lock();
            state.bar.finish_and_clear();
            std::process::exit(INTERRUPTED_STATUS.into());
        });
        terminal
    }

    /// Takes down the bar of the current stage.
    pub fn finish(&self) {
        self.0.bar.finish_and_clear();
        self.0.bar.set_draw_target(ProgressDrawTarget::hidden());
        self.0.bar_shown.store(false, Relaxed);
    }

    pub fn saving<T>(&self, save: impl FnOnce() -> T) -> T {
        let _file_is_open = self.0.saving.lock();
        save()
    }

    pub fn say(&self, kind: &str, message: &str) {
        let message = Spelling::CommandLine.apply(message);
        // If standard error is closed, there is nobody to tell.
        let _ = self.0.bar.suspend(|| writeln!(std::io::stderr(), "{kind}: {message}"));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.finish();
    }
}

impl Monitor for Terminal {
    fn begin(&self, stage: &str, total: u64) {
        self.finish();
        self.0.bar.reset();
        self.0.bar.set_length(total);
        self.0.bar.set_message(stage.to_string());
    }

    fn advance(&self, units: u64) {
        let State { bar, bar_shown, .. } = &*self.0;
        if units == 0 {
            return;
        }
        if !bar_shown.load(Relaxed) && bar.elapsed() > BAR_AFTER && !bar_shown.swap(true, Relaxed) {
            // This target draws nothing unless standard error is a terminal.
            bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(10));
        }
        bar.inc(units);
    }

    fn note(&self, message: &str) {
        self.say("note", message);
    }

    fn interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }
}

//! Work that runs off the drawing thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::Result;

/// Quicker work is not worth a progress bar, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(250);

/// The fraction that is done, and a few words for the present step.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<(f64, String)>>);

impl Progress {
    pub fn set(&self, done: f64, step: &str) {
        *locked(&self.0) = (done, step.into());
    }
}

/// A panic in another thread is reported by its task, and is no reason to lose the user's edits.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Task<T> {
    thread: JoinHandle<Result<T, String>>,
    progress: Progress,
    started: Instant,
}

impl<T: Send + 'static> Task<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T> + Send + 'static) -> Self {
        let progress = Progress::default();
        let shared = progress.clone();
        let thread = std::thread::spawn(move || work(&shared).map_err(|error| error.to_string()));
        Self { thread, progress, started: Instant::now() }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// How far it has got, once it has run for long enough to be noticed.
    pub fn progress(&self) -> Option<(f64, String)> {
        (self.started.elapsed() > NOTICEABLE).then(|| locked(&self.progress.0).clone())
    }

    /// Waits for it.
    pub fn finish(self) -> Result<T> {
        Ok(self
            .thread
            .join()
            .map_err(|_| "the work stopped unexpectedly; save, and try `splinebend bake`")??)
    }
}

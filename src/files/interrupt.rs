//! Makes Ctrl-C and the like wait while files are being replaced.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

#[cfg(unix)]
const SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM, signal::SIGHUP, signal::SIGQUIT, signal::SIGXFSZ];
#[cfg(not(unix))]
const SIGNALS: &[i32] = &[signal::SIGINT, signal::SIGTERM];

struct Handlers {
    /// Signals have their usual effect.
    is_open: Arc<AtomicBool>,
    /// The last signal that came, or 0.
    waiting: Arc<AtomicUsize>,
}

static HANDLERS: LazyLock<Handlers> = LazyLock::new(|| {
    let handlers = Handlers { is_open: Arc::new(AtomicBool::new(true)), waiting: Arc::default() };
    for &signal in SIGNALS {
        flag::register_conditional_default(signal, handlers.is_open.clone())
            .and_then(|_| flag::register_usize(signal, handlers.waiting.clone(), signal as usize))
            .expect("these signals can be caught");
    }
    handlers
});

/// Runs `work` to its end. A signal that came meanwhile then takes effect.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    HANDLERS.is_open.store(false, SeqCst);
    let result = work();
    HANDLERS.is_open.store(true, SeqCst);
    match HANDLERS.waiting.swap(0, SeqCst) as i32 {
        0 => {}
        // The write that passed the limit on file size has failed, and says so better than the signal would.
        #[cfg(unix)]
        signal::SIGXFSZ => {}
        signal => drop(low_level::emulate_default_handler(signal)),
    }
    result
}

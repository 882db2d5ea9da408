//! Ending on Ctrl+C with no temporary file left behind.

use splinebend::io::abandon_outputs;

/// The process still dies of the signal, which is how a shell knows to stop the loop that ran it.
#[cfg(unix)]
pub fn tidy_on_interrupt() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        for signal in signals.forever() {
            abandon_outputs(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(windows)]
pub fn tidy_on_interrupt() -> Result<(), ctrlc::Error> {
    /// Windows's `STATUS_CONTROL_C_EXIT`.
    const INTERRUPTED: i32 = 0xC000_013A_u32 as i32;
    ctrlc::set_handler(|| abandon_outputs(|| std::process::exit(INTERRUPTED)))
}

//! Ending on Ctrl+C with no temporary file left behind.

use splinebend::io::abandon_outputs;

/// The process still dies of the signal, which is how a shell knows to stop the loop that ran it.
#[cfg(unix)]
pub fn tidy_on_interrupt() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    // A signal that the caller ignores stays ignored. Only Linux tells which those are without `unsafe`.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let heeded = [SIGINT, SIGTERM].into_iter().filter(|signal| ignored.unwrap_or(0) >> (signal - 1) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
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

//! What the user is told, on standard error.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// How many warnings of one bend are printed. A noisy path can have thousands.
const WARNINGS_SHOWN: usize = 5;

pub fn error(message: impl Display) {
    say(format!("error: {message}"));
}

pub fn warning(message: impl Display) {
    say(format!("warning: {message}"));
}

pub fn say(message: impl Display) {
    print(&format!("{}\n", escaped(message)), false);
}

/// On a terminal, shows a line until the next message replaces it.
pub fn progress(message: impl Display) {
    if std::io::stderr().is_terminal() {
        // One that wrapped could not be erased.
        print(&escaped(message).chars().take(78).collect::<String>(), true);
    }
}

pub fn clear_progress() {
    print("", false);
}

fn print(text: &str, is_progress: bool) {
    static SHOWS_PROGRESS: AtomicBool = AtomicBool::new(false);
    let erase = if SHOWS_PROGRESS.swap(is_progress, Ordering::Relaxed) { "\r\x1b[K" } else { "" };
    // With nowhere to report to, the work is still worth finishing.
    let _ = write!(std::io::stderr(), "{erase}{text}");
}

/// Names from files are part of messages, and must not be able to steer the terminal.
pub fn escaped(message: impl Display) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    message.to_string().chars().map(escape).collect()
}

pub fn warn_of_bend(name: &str, warnings: impl ExactSizeIterator<Item = impl Display>) {
    let more = warnings.len().saturating_sub(WARNINGS_SHOWN);
    warnings.take(WARNINGS_SHOWN).for_each(|shown| warning(format!("bend {name:?}: {shown}")));
    if more > 0 {
        warning(format!("bend {name:?}: and {more} more"));
    }
}

/// "1 bend", "2 bends".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

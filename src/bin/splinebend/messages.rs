//! What the user is told, on standard error.

use std::fmt::Display;
use std::io::Write;

use splinebend::io::Scene;

use crate::Result;

/// How many warnings of one bend are printed. A noisy path can have thousands.
const WARNINGS_SHOWN: usize = 5;

pub fn error(message: impl Display) {
    say(format!("error: {message}"));
}

pub fn warning(message: impl Display) {
    say(format!("warning: {message}"));
}

/// Prints one line. Names from files are part of it, so their control characters are escaped.
pub fn say(message: impl Display) {
    let escape = |c: char| if c.is_control() { c.escape_default().collect() } else { String::from(c) };
    let line: String = message.to_string().chars().map(escape).collect();
    // With nowhere to report to, the work is still worth finishing.
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Prints what reading left out, and what will look wrong.
pub fn warn_of(scene: &Scene) -> Result<()> {
    scene.notes().for_each(warning);
    for bend in scene.set().bends() {
        let (name, warnings) = (scene.name(bend).unwrap_or_default(), scene.set().warnings(bend)?);
        for shown in warnings.iter().take(WARNINGS_SHOWN) {
            warning(format!("bend {name:?}: {shown}"));
        }
        if warnings.len() > WARNINGS_SHOWN {
            warning(format!("bend {name:?}: and {} more", warnings.len() - WARNINGS_SHOWN));
        }
    }
    Ok(())
}

/// "1 bend", "2 bends".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

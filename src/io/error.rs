//! The error of file handling: what is wrong, where, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

/// The result of a call that can fail with an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io(std::io::ErrorKind),
    /// A file is cut short, is corrupt, or breaks the rules of its format.
    Malformed,
    /// A scene has a key that no scene takes there.
    UnknownKey,
    /// A name matches no mesh, spline, bend, object, path or column.
    UnknownName,
    /// Settings contradict each other, or describe nothing to bend.
    Invalid,
    /// A file uses a format or a feature that cannot be read.
    Unsupported,
    /// A mesh file refers to a file outside its folder. See [`ReadOptions`](super::ReadOptions).
    OutsideFolder,
    /// A file or a result is over a limit.
    TooLarge,
    /// The output would replace an input.
    OutputIsInput,
    /// The library refused what the file describes, or failed to bend it.
    Bend(crate::Error),
}

/// A file that could not be read, understood or written. It displays as
/// `file:line: item: cause; remedy`, without the parts that do not apply.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

impl Error {
    /// Returns the cause, for a program to match on.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// Returns the file at fault, if the fault is in one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Returns the line at fault, counting from 1, if it is known.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, file: None, line: None, message: message.into() }))
    }

    pub(super) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// A fault that no edit by hand is likely to mend.
    pub(super) fn corrupt(problem: impl fmt::Display) -> Self {
        Self::malformed(format!("{problem}; the file is damaged, so copy or export it again"))
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(super) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(super) fn needs_feature(feature: &str) -> Self {
        Self::unsupported(format!("this build cannot read it; turn on splinebend's `{feature}` feature"))
    }

    /// `action` is "read" or "write".
    pub(super) fn io(action: &str, path: &Path, error: &std::io::Error) -> Self {
        let remedy = match error.kind() {
            std::io::ErrorKind::StorageFull => "free some space",
            _ => "check the path and its permissions",
        };
        Self::new(ErrorKind::Io(error.kind()), format!("cannot {action} it: {error}; {remedy}")).in_file(path)
    }

    /// Names the file, unless one that it refers to is named already.
    pub(super) fn in_file(mut self, path: &Path) -> Self {
        self.0.file.get_or_insert_with(|| path.into());
        self
    }

    pub(super) fn at_line(mut self, line: usize) -> Self {
        if self.0.file.is_none() {
            self.0.line.get_or_insert(line);
        }
        self
    }

    /// Names the item within its file. An error in another file is left as it is.
    pub(super) fn in_item(mut self, item: impl fmt::Display) -> Self {
        if self.0.file.is_none() {
            self.0.message = format!("{item}: {}", self.0.message);
        }
        self
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        let message = error.to_string();
        match error {
            crate::Error::TooLarge { .. } => Self::new(ErrorKind::TooLarge, message),
            crate::Error::Conflict { .. } => Self::new(ErrorKind::Invalid, message),
            _ => Self::new(ErrorKind::Bend(error), message),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(formatter, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(formatter, "{}: ", file.display())?,
            (None, Some(line)) => write!(formatter, "line {line}: ")?,
            (None, None) => {}
        }
        formatter.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

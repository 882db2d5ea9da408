//! Text as editors and spreadsheets save it.

use std::borrow::Cow;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::loader::Loader;
use super::{Error, Result, replace_file};

/// A text file that can be edited, and saved again in the encoding that it came in.
#[derive(Clone, Debug, PartialEq)]
pub struct TextFile {
    /// All of it, with its line ends and any byte order mark.
    pub text: String,
    encoding: &'static Encoding,
}

impl Default for TextFile {
    /// An empty text, to be written as UTF-8.
    fn default() -> Self {
        Self { text: String::new(), encoding: UTF_8 }
    }
}

impl TextFile {
    /// Reads a file in any encoding that a scene file may have.
    ///
    /// # Errors
    ///
    /// [`Io`](super::ErrorKind::Io) if it cannot be read, [`TooLarge`](super::ErrorKind::TooLarge) past 1 GiB, and
    /// [`Malformed`](super::ErrorKind::Malformed) if saving it again would change its bytes.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = Loader::default().read(path.as_ref())?;
        let encoding = encoding_of(&bytes);
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        let text =
            text.ok_or_else(|| Error::malformed("it is not text; save it as UTF-8").in_file(path.as_ref()))?;
        Ok(Self { text: text.into(), encoding })
    }

    /// Replaces a file whole, or not at all. Text that its encoding cannot hold is written as UTF-8.
    ///
    /// # Errors
    ///
    /// Those of [`replace_file`].
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = match self.encoding {
            encoding if encoding == UTF_16LE => self.text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => self.text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => match encoding.encode(&self.text) {
                (bytes, _, false) => bytes,
                (.., true) => self.text.as_bytes().into(),
            },
        };
        replace_file(path, &[], |out| out.write_all(&bytes))
    }
}

/// The one place where an encoding is chosen. Released scenes rely on each of these cases; add none.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte order mark, and ends each line with `\n` or
/// `\r\n`.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _) = encoding_of(bytes).decode_with_bom_removal(bytes);
    let has_bare_return = text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n'));
    if has_bare_return { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Whether `word` is one of `words`, in any ASCII letter case.
pub(super) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|each| word.eq_ignore_ascii_case(each))
}

/// The known word that `word` is most likely a slip for, if any is close.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// A slip leaves at least this share of a word as it was.
    const CLOSE: f64 = 0.6;
    // Comparing is quadratic, and no slip is this long.
    let shorten = |word: &str| word.chars().take(64).collect::<String>().to_lowercase();
    let word = shorten(word);
    let likeness = |known: &'a str| {
        let other = shorten(known);
        let share = strsim::normalized_damerau_levenshtein(&word, &other);
        let has_the_other =
            word.len().min(other.len()) >= 4 && (word.contains(&other) || other.contains(&word));
        (share >= CLOSE || has_the_other).then(|| (share + strsim::jaro_winkler(&word, &other), known))
    };
    known.into_iter().filter_map(likeness).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, known)| known)
}

/// The line that a byte is on, counting from 1.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A name from a file, cut to a length that no real one reaches. It is copied for each part or path
/// that bears it, so a long one would let a small file take a great deal of memory.
pub(super) fn name(text: &str) -> String {
    shortened(text).into()
}

/// Likewise, without a copy.
pub(super) fn shortened(text: &str) -> &str {
    &text[..text.char_indices().nth(255).map_or(text.len(), |(at, _)| at)]
}

/// Names for a message, in quotes. Only the first of a long list are given.
pub(super) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 30;
    let mut names = names.into_iter();
    let shown =
        Vec::from_iter(names.by_ref().take(SHOWN).map(|name| format!("{:?}", name.as_ref()))).join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The start of some text, on one line, for a message.
pub(super) fn excerpt(text: &str) -> String {
    const QUOTED: usize = 40;
    let mut chars = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let shown: String = chars.by_ref().take(QUOTED).collect();
    if chars.next().is_some() { shown + "…" } else { shown }
}

/// Likewise, from a little before a place. Its line and its column of bytes count from 1.
pub(super) fn near(text: &str, line: usize, column: usize) -> String {
    const LEAD: usize = 16;
    let line = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    excerpt(
        (column.saturating_sub(LEAD)..).take(LEAD).find_map(|start| line.get(start..)).unwrap_or_default(),
    )
}

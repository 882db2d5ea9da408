//! Text as editors and spreadsheets save it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte order mark, and ends each line with `\n` or
/// `\r\n`.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    let has_bare_return = text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n'));
    if has_bare_return { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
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
    text.chars().take(255).collect()
}

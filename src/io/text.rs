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

/// The known word that `word` is most likely a slip for.
pub(super) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic, and no slip is this long.
    let shorten = |word: &str| word.chars().take(64).collect::<String>().to_lowercase();
    let word = shorten(word);
    let distance = |known: &&str| {
        let known = shorten(known);
        let likeness =
            strsim::normalized_damerau_levenshtein(&word, &known) + strsim::jaro_winkler(&word, &known);
        -likeness
    };
    known.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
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

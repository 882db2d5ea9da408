//! Mending the cells of a row that was not written as a table.

use super::fields::unit;
use super::numbers::is_number;
use crate::io::text;

const OPENING: [char; 3] = ['(', '[', '{'];
const CLOSING: [char; 7] = [')', ']', '}', '>', ';', ',', ' '];

/// Leaves just the numbers of a tuple, as in `Vector3(1, 2, 3),` or `1, 2, 3;`. `None` for a row that is only a bracket.
/// A bracket that closes in its own cell stays, since `(1)` may be an accountant's -1.
pub(super) fn strip_brackets(cells: &mut [String]) -> Option<()> {
    if cells.len() == 1 && cells[0].trim_matches(OPENING).trim_matches(CLOSING).is_empty() {
        return None;
    }
    let opened = |cell: &str| {
        Some(cell.rsplit_once(OPENING)?.1.trim()).filter(|rest| is_number(rest)).map(String::from)
    };
    let closed =
        |cell: &str| Some(cell.trim_end_matches(CLOSING)).filter(|rest| is_number(rest)).map(String::from);
    let first = cells.iter().enumerate().find_map(|(place, cell)| Some((place, opened(cell)?)));
    let start = first.as_ref().map_or(0, |(place, _)| place + 1);
    let Some(last) = (start..cells.len()).find(|&place| !is_number(&cells[place])) else {
        return Some(());
    };
    let ends_statement = last > 0 && last + 1 == cells.len() && cells[last].ends_with(';');
    if let Some(number) = closed(&cells[last]).filter(|_| first.is_some() || ends_statement) {
        cells[last] = number;
        first.into_iter().for_each(|(place, number)| cells[place] = number);
    }
    Some(())
}

/// Between spaces, joins the words of one name in a header, as in `Point No` and `Easting (m)`.
pub(super) fn join_names(cells: &mut Vec<String>) {
    let is_among = |cell: &str, words: &[&str]| text::is_among(cell.trim_end_matches('.'), words);
    cells.dedup_by(|next, name| {
        let is_unit =
            next.starts_with(OPENING) && unit(next).is_some() && name.starts_with(char::is_alphabetic);
        let is_label =
            is_among(name, &["point", "pt"]) && is_among(next, &["no", "nr", "id", "number", "name", "#"]);
        if is_unit || is_label {
            *name = format!("{name} {next}");
        }
        is_unit || is_label
    });
}

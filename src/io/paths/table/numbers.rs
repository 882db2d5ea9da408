//! Numbers as different countries write them.

/// What stands before a fraction. The other mark, a space or an apostrophe may group thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark of a cell that is a number with one mark and not with the other.
    pub fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.parse(cell), Self::Comma.parse(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn example(self) -> &'static str {
        if self == Self::Point { "12.5" } else { "12,5, as elsewhere in this file" }
    }

    /// A finite number, or `None`.
    pub fn parse(self, cell: &str) -> Option<f64> {
        let (decimal, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let is_plain = cell.is_ascii() && !cell.contains([',', ' ', '\'', grouping]);
        let number: f64 = if is_plain {
            cell.parse().ok()?
        } else {
            let cell = cell.replace('\u{2212}', "-");
            let (sign, digits) = cell.split_at(usize::from(cell.starts_with(['-', '+'])));
            let (whole, fraction) = match digits.split_once(decimal) {
                Some((_, "")) => return None,
                Some((whole, fraction)) => (whole, format!(".{fraction}")),
                None => (digits, String::new()),
            };
            let groups: Vec<&str> =
                whole.split([grouping, ' ', '\u{a0}', '\u{202f}', '\'', '\u{2019}']).collect();
            if let [first, rest @ ..] = &groups[..]
                && !rest.is_empty()
                && (!(1..=3).contains(&first.len())
                    || first.starts_with('0')
                    || rest.iter().any(|group| group.len() != 3))
            {
                return None;
            }
            format!("{sign}{}{fraction}", groups.concat()).parse().ok()?
        };
        number.is_finite().then_some(number)
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    DecimalMark::Point.parse(cell).or_else(|| DecimalMark::Comma.parse(cell)).is_some()
}

/// Whether it is a number, perhaps with a unit after it. One with a unit is not read, but shows where the columns are.
pub(super) fn is_quantity(cell: &str) -> bool {
    let digits = cell.trim_end_matches(|c: char| c.is_alphabetic() || c == '°');
    is_number(cell) || (is_number(digits.trim_end()) && super::fields::unit(&cell[digits.len()..]).is_some())
}

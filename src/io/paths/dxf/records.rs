//! A DXF file as records of group codes and values.
//!
//! The `dxf` crate panics on some headers, and drops frozen layers, helices and unknown entities without a word.

use glam::DVec3;

use crate::io::limits::ELEMENTS;
use crate::io::{Error, Result, text};

/// An entity, a table's entry or a section's start: all from one code 0 to the next.
pub(super) struct Record<'a> {
    /// In upper case, such as `LINE`.
    pub kind: String,
    pub line: usize,
    pub pairs: Vec<(i32, &'a str)>,
}

pub(super) fn parse(text: &str) -> Result<Vec<Record<'_>>> {
    /// Codes from this one on are other programs' data.
    const EXTENDED: i32 = 1000;
    const COMMENT: i32 = 999;
    if text.starts_with("AutoCAD Binary DXF") {
        return Err(Error::unsupported("this is binary DXF; save it as ASCII DXF"));
    }
    let (mut lines, mut records) = ((1..).zip(text.lines().map(str::trim)), Vec::<Record>::new());
    // A value may be empty, but a code never is.
    while let Some((line, code)) = lines.find(|(_, code)| !code.is_empty()) {
        let not_a_code = |_| {
            Error::corrupt(format!("{:?} stands where a DXF group code should", text::name(code)))
                .at_line(line)
        };
        let (code, value) = (code.parse().map_err(not_a_code)?, lines.next().map_or("", |(_, value)| value));
        match (code, records.last_mut()) {
            (0, _) if value.eq_ignore_ascii_case("EOF") => return Ok(records),
            (0, _) => {
                ELEMENTS.check(records.len() + 1)?;
                records.push(Record { kind: text::name(value).to_uppercase(), line, pairs: Vec::new() });
            }
            (COMMENT | EXTENDED.., _) | (_, None) => {}
            (_, Some(record)) => record.pairs.push((code, value)),
        }
    }
    match records.last() {
        Some(last) if last.kind == "ENDSEC" => Ok(records),
        _ => Err(Error::corrupt("it ends early, with no EOF")),
    }
}

pub(super) fn number(word: &str) -> Result<f64> {
    // Some programs write the decimal comma of their locale.
    let parsed = word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
    parsed
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| Error::corrupt(format!("{:?} is not a finite number", text::name(word))))
}

impl<'a> Record<'a> {
    pub fn text(&self, code: i32) -> Option<&'a str> {
        self.pairs.iter().find(|pair| pair.0 == code).map(|pair| pair.1)
    }

    pub fn number(&self, code: i32, default: f64) -> Result<f64> {
        self.text(code).map_or(Ok(default), number)
    }

    pub fn numbers(&self, code: i32) -> Result<Vec<f64>> {
        self.pairs.iter().filter(|pair| pair.0 == code).map(|pair| number(pair.1)).collect()
    }

    /// Whether the number under a code has any of these bits.
    pub fn has_flag(&self, code: i32, bits: u32) -> bool {
        self.text(code).and_then(|flags| flags.parse::<u32>().ok()).is_some_and(|flags| flags & bits != 0)
    }

    /// A point's Y and Z have codes 10 and 20 above its X's.
    pub fn point(&self, code: i32) -> Result<DVec3> {
        Ok(DVec3::new(self.number(code, 0.0)?, self.number(code + 10, 0.0)?, self.number(code + 20, 0.0)?))
    }

    /// Its pairs in runs, each of which starts with a code: the vertices of a polyline, say.
    pub fn split_at(&self, code: i32) -> impl Iterator<Item = Record<'a>> {
        let runs = self.pairs.chunk_by(move |_, next| next.0 != code).filter(move |run| run[0].0 == code);
        runs.map(|run| Record { kind: String::new(), line: self.line, pairs: run.to_vec() })
    }

    pub fn points(&self, code: i32) -> Result<Vec<DVec3>> {
        self.split_at(code).map(|run| run.point(code)).collect()
    }
}

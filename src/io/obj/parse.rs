//! The statements of an OBJ file.

use std::ops::Range;

use indexmap::IndexSet;

use crate::io::limits::{MESH_TRIANGLES, MESH_VERTICES};
use crate::io::{Error, Result, text};

/// Statements that change nothing we keep.
const IGNORED: [&str; 8] =
    ["mg", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap"];

/// A file's contents. Every index in it is in range, and counts from 0.
#[derive(Default)]
pub(super) struct Obj {
    pub positions: Vec<[f64; 3]>,
    /// sRGB; empty, or one for each position.
    pub colors: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
    pub corners: Vec<Corner>,
    pub faces: Vec<Run>,
    pub lines: Vec<Run>,
    pub groups: IndexSet<Group>,
    pub libraries: IndexSet<String>,
    /// Whether it has any `s` statement.
    pub states_smoothing: bool,
    /// The keywords of the statements that were not understood, or hold points.
    pub unread: IndexSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

/// A face or a polyline.
pub(super) struct Run {
    /// A range of [`Obj::corners`].
    pub corners: Range<usize>,
    /// An index into [`Obj::groups`].
    pub group: usize,
    /// The smoothing group; 0 is none.
    pub smoothing: u32,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Group {
    /// From the last `o` statement.
    pub object: Option<String>,
    /// From the last `g` statement since then, or else the object's.
    pub name: Option<String>,
    pub material: Option<String>,
}

/// Visits each statement of an OBJ or MTL file as its keyword, in lower case, and the rest.
pub(super) fn for_each_statement(text: &str, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let (mut joined, mut keyword) = (String::new(), String::new());
    // The empty line at the end finishes a statement that was to be continued.
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        // A name, such as "Material #25", may hold the mark of a comment.
        let has_name = ["usemtl", "newmtl", "mtllib", "map_", "o ", "g "]
            .iter()
            .any(|start| line.trim_start().starts_with(start));
        let mut marks = line.match_indices('#').map(|(at, _)| at);
        let line =
            line[..marks.find(|&at| !has_name || line[at..].starts_with("# ")).unwrap_or(line.len())].trim();
        joined.push_str(line.strip_suffix('\\').unwrap_or(line));
        if line.ends_with('\\') {
            joined.push(' ');
            continue;
        }
        let (first, rest) = joined.split_once(char::is_whitespace).unwrap_or((&joined, ""));
        if !first.is_empty() {
            first.clone_into(&mut keyword);
            keyword.make_ascii_lowercase();
            visit(&keyword, rest.trim()).map_err(|error| error.at_line(number))?;
        }
        joined.clear();
    }
    Ok(())
}

/// Some exporters write the decimal comma of their locale.
pub(super) fn number(word: &str) -> Result<f64> {
    let parsed = word.parse().or_else(|_| word.replace(',', ".").parse()).ok();
    parsed.filter(|number: &f64| (*number as f32).is_finite()).ok_or_else(|| {
        Error::malformed(format!("{word:?} is not a finite number; correct it, or export the file again"))
    })
}

/// The first `N` numbers, with zeros for those missing, and how many there were: at least `least`.
fn numbers<const N: usize>(text: &str, least: usize) -> Result<([f64; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, word) in values.iter_mut().zip(text.split_whitespace()) {
        (*value, count) = (number(word)?, count + 1);
    }
    if count < least {
        return Err(Error::corrupt(format!("this statement has {count} of its {least} numbers")));
    }
    Ok((values, count))
}

/// What the statements so far have set.
#[derive(Default)]
struct State {
    group: Group,
    /// The place of `group` in [`Obj::groups`], once something is in it.
    group_index: Option<usize>,
    smoothing: u32,
}

impl Obj {
    pub fn parse(text: &str) -> Result<Self> {
        let (mut obj, mut state) = (Self::default(), State::default());
        for_each_statement(text, |keyword, rest| obj.add(keyword, rest, &mut state))?;
        if obj.colors.iter().flatten().any(|&value| value > 1.5) {
            obj.colors.iter_mut().flatten().for_each(|value| *value /= 255.0);
        }
        if !obj.colors.is_empty() {
            obj.colors.resize(obj.positions.len(), [1.0; 3]);
        }
        Ok(obj)
    }

    fn add(&mut self, keyword: &str, rest: &str, state: &mut State) -> Result<()> {
        let name = || Some(text::name(rest)).filter(|name| !name.is_empty());
        match keyword {
            "v" => self.add_position(rest)?,
            "vt" => self.uvs.push(numbers(rest, 1)?.0.map(|value| value as f32)),
            "vn" => self.normals.push(numbers(rest, 3)?.0.map(|value| value as f32)),
            "f" => self.run(rest, 3, state).map(|face| self.faces.push(face))?,
            "l" => self.run(rest, 2, state).map(|line| self.lines.push(line))?,
            "s" => {
                self.states_smoothing = true;
                state.smoothing = rest.parse().unwrap_or(rest.eq_ignore_ascii_case("on").into());
            }
            "o" => (state.group.object, state.group.name, state.group_index) = (name(), name(), None),
            "g" => (state.group.name, state.group_index) = (name().or(state.group.object.clone()), None),
            "usemtl" => (state.group.material, state.group_index) = (name(), None),
            "mtllib" => self.libraries.extend((!rest.is_empty()).then(|| rest.to_owned())),
            _ if IGNORED.contains(&keyword) || self.unread.len() >= 8 => {}
            _ => drop(self.unread.insert(keyword.chars().take(16).collect())),
        }
        Ok(())
    }

    fn add_position(&mut self, rest: &str) -> Result<()> {
        let ([x, y, z, color @ ..], count) = numbers::<6>(rest, 3)?;
        if count == 6 {
            self.colors.resize(self.positions.len(), [1.0; 3]);
            self.colors.push(color.map(|value| value as f32));
        }
        self.positions.push([x, y, z]);
        MESH_VERTICES.check(self.positions.len())
    }

    fn run(&mut self, rest: &str, least: usize, state: &mut State) -> Result<Run> {
        let start = self.corners.len();
        for word in rest.split_whitespace() {
            let mut indices = word.split('/');
            let position = index(indices.next().unwrap_or_default(), self.positions.len(), "vertex")?;
            let mut optional = |count: usize, kind: &str| {
                indices
                    .next()
                    .filter(|word| !word.is_empty())
                    .map(|word| index(word, count, kind))
                    .transpose()
            };
            let (uv, normal) = (optional(self.uvs.len(), "vt")?, optional(self.normals.len(), "vn")?);
            self.corners.push(Corner { position, uv, normal });
            MESH_TRIANGLES.check(self.corners.len() / 3)?;
        }
        if self.corners.len() < start + least {
            return Err(Error::corrupt(format!("this statement has fewer than {least} vertices")));
        }
        let group = *state.group_index.get_or_insert_with(|| self.groups.insert_full(state.group.clone()).0);
        Ok(Run { corners: start..self.corners.len(), group, smoothing: state.smoothing })
    }

    /// What to tell the user of the statements that were passed over.
    pub fn unread_note(&self) -> Option<String> {
        let keywords: Vec<_> = self.unread.iter().map(|keyword| format!("{keyword:?}")).collect();
        (!keywords.is_empty()).then(|| {
            format!("statements that start with {} are left out; convert points and free-form curves to faces or lines", keywords.join(", "))
        })
    }
}

/// Indices count from 1, or back from the last of the `count` items so far.
fn index(word: &str, count: usize, kind: &str) -> Result<u32> {
    let index = word.parse::<i64>().map(|index| if index < 0 { count as i64 + index } else { index - 1 });
    match index {
        Ok(index) if (0..count as i64).contains(&index) => Ok(index as u32),
        _ => Err(Error::corrupt(format!("there is no {kind} {word:?} among the {count} so far"))),
    }
}

//! Why an object is left out, and the names by which engines know such objects.

use std::collections::HashMap;
use std::fmt;

use super::{Kit, Verdict};

/// Unreal's names for collision shapes start with these.
const COLLISION_PREFIXES: [&str; 5] = ["ucx_", "ubx_", "usp_", "ucp_", "mcdcx_"];
/// Godot draws no mesh whose name ends with one of these, after `-`, `_` or `$`.
const COLLISION_SUFFIXES: [&str; 3] = ["colonly", "convcolonly", "occonly"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::io) enum Omission {
    Hidden,
    CoarserLod,
    Collision,
    OutsideScene,
}

impl fmt::Display for Omission {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Hidden => "hidden",
            Self::CoarserLod => "a coarser level of detail",
            Self::Collision => "a collision shape",
            Self::OutsideScene => "not in the default scene",
        })
    }
}

impl Kit {
    /// Omits the collision shapes, and each level of detail for which the file shows a finer one.
    pub fn omit_by_name(&mut self) {
        for object in self.objects.iter_mut().filter(|object| object.omission.is_none()) {
            object.omission = object.name.as_deref().is_some_and(is_collision).then_some(Omission::Collision);
        }
        let verdicts = self.as_shown();
        let levels =
            Vec::from_iter(self.objects.iter().map(|object| object.name.as_deref().map(split_level)));
        let mut has_triangles = vec![false; self.objects.len()];
        self.primitives.iter().for_each(|primitive| has_triangles[primitive.object] = true);

        // Levels are compared among the objects that are shown, or that are hidden together.
        let mut finest = HashMap::<(&str, Verdict), u32>::new();
        for (index, (stem, level)) in
            levels.iter().enumerate().filter_map(|(index, name)| Some((index, name.as_ref()?)))
        {
            // A mesh with the bare name is the finest level, but a group with it only holds the levels.
            let level = level.or(has_triangles[index].then_some(0));
            if let Some(level) = level {
                finest
                    .entry((stem, verdicts[index]))
                    .and_modify(|least| *least = level.min(*least))
                    .or_insert(level);
            }
        }
        for ((object, name), &verdict) in self.objects.iter_mut().zip(&levels).zip(&verdicts) {
            if let Some((stem, Some(level))) = name
                && finest.get(&(stem, verdict)).is_some_and(|finest| finest < level)
            {
                object.omission.get_or_insert(Omission::CoarserLod);
            }
        }
    }
}

fn is_collision(name: &str) -> bool {
    let name = name.to_lowercase();
    // Blender numbers a copy, as in `wall-colonly.001`.
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let has_suffix =
        |suffix: &&str| stem.strip_suffix(suffix).is_some_and(|rest| rest.ends_with(['-', '_', '$']));
    COLLISION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || COLLISION_SUFFIXES.iter().any(has_suffix)
}

/// From `Kerb_LOD1`, `kerb.lod_1` or `kerb_LOD1.002`: `kerb` and 1. Any other name is whole, in lower case.
fn split_level(name: &str) -> (String, Option<u32>) {
    const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];
    let name = name.to_lowercase();
    let split = name.match_indices("lod").find_map(|(at, mark)| {
        let (stem, rest) = (&name[..at], name[at + mark.len()..].trim_start_matches(SEPARATORS));
        let level = rest.split(SEPARATORS).next()?.parse().ok()?;
        (stem.is_empty() || stem.ends_with(SEPARATORS))
            .then(|| (stem.trim_end_matches(SEPARATORS).into(), Some(level)))
    });
    split.unwrap_or((name, None))
}

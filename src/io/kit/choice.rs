//! Which of a file's objects become part of the mesh.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::{Kit, Omission};
use crate::io::route::Note;
use crate::io::{Error, ErrorKind, Result, text};

/// Whether an object is part of the mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::io) enum Verdict {
    Taken,
    /// With the index of the object that has the omission: this one, or one that holds it.
    Omitted(Omission, usize),
    NotChosen,
}

impl Kit {
    /// What becomes of each object when none is chosen.
    pub fn verdicts(&self, note: &mut Note) -> Vec<Verdict> {
        let verdicts = self.as_shown();
        if self.takes_nothing(&verdicts) {
            note("it has only parts that are hidden or not for showing, so those are used; choose among them with object".into());
            return vec![Verdict::Taken; verdicts.len()];
        }
        self.note_omissions(&verdicts, note);
        verdicts
    }

    /// Likewise, when some are chosen by their names, or else their numbers from 1.
    pub(super) fn verdicts_on(&self, choices: &[String], note: &mut Note) -> Result<Vec<Verdict>> {
        let shown = self.as_shown();
        let filled = || self.objects.iter().enumerate().filter(|(_, object)| object.has_triangles);
        let mut chosen = HashSet::new();
        for choice in choices {
            let mut meant = Vec::from_iter(
                filled().filter(|(_, object)| object.name.as_ref() == Some(choice)).map(|(index, _)| index),
            );
            // Of those that share a name, the shown ones are meant.
            if meant.iter().any(|&index| shown[index] == Verdict::Taken) {
                meant.retain(|&index| shown[index] == Verdict::Taken);
            }
            if meant.is_empty() {
                let number = choice.parse::<usize>().ok();
                let known = || IndexSet::from_iter(filled().filter_map(|(_, object)| object.name.as_deref()));
                let (index, _) = filled()
                    .find(|(index, _)| Some(index + 1) == number)
                    .ok_or_else(|| no_such_object(choice, &known()))?;
                meant.push(index);
            }
            chosen.extend(meant);
        }
        let verdicts = self.inherit(&chosen, Verdict::NotChosen);
        if self.takes_nothing(&verdicts) {
            return Err(Error::invalid(
                "all that is in the chosen objects is hidden or not for showing; name those parts themselves",
            ));
        }
        self.note_omissions(&verdicts, note);
        Ok(verdicts)
    }

    pub(super) fn as_shown(&self) -> Vec<Verdict> {
        self.inherit(&HashSet::new(), Verdict::Taken)
    }

    /// Passes each verdict down the tree. A choice overrides omissions at it and above it, but not below.
    fn inherit(&self, chosen: &HashSet<usize>, at_top: Verdict) -> Vec<Verdict> {
        let mut verdicts: Vec<Verdict> = Vec::with_capacity(self.objects.len());
        for (index, object) in self.objects.iter().enumerate() {
            verdicts.push(match (object.parent.map_or(at_top, |parent| verdicts[parent]), object.omission) {
                _ if chosen.contains(&index) => Verdict::Taken,
                (Verdict::Taken, Some(omission)) => Verdict::Omitted(omission, index),
                (inherited, _) => inherited,
            });
        }
        verdicts
    }

    fn takes_nothing(&self, verdicts: &[Verdict]) -> bool {
        self.primitives.iter().all(|primitive| verdicts[primitive.object] != Verdict::Taken)
    }

    fn note_omissions(&self, verdicts: &[Verdict], note: &mut Note) {
        let mut omitted = IndexMap::<Omission, IndexSet<String>>::new();
        for primitive in &self.primitives {
            if let Verdict::Omitted(omission, index) = verdicts[primitive.object] {
                let label = self.objects[index].name.clone().unwrap_or_else(|| (index + 1).to_string());
                omitted.entry(omission).or_default().insert(label);
            }
        }
        for (omission, labels) in omitted {
            note(format!(
                "left out as {omission}: {}; choose one with object to use it",
                text::listed(labels)
            ));
        }
    }
}

fn no_such_object(choice: &str, known: &IndexSet<&str>) -> Error {
    let remedy = match text::nearest(choice, known.iter().copied()) {
        _ if known.is_empty() => {
            "its objects have no names, so use a number that `splinebend info` lists".into()
        }
        Some(nearest) => format!("did you mean {nearest:?}? The objects are {}", text::listed(known)),
        None => format!("choose among {}", text::listed(known)),
    };
    Error::new(ErrorKind::UnknownName, format!("there is no object {choice:?}; {remedy}"))
}

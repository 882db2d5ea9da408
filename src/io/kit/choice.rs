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
        let (extents, shown, mut by_name) =
            (self.extents(), self.as_shown(), IndexMap::<&str, Vec<usize>>::new());
        for (index, object) in self.objects.iter().enumerate().filter(|&(index, _)| extents[index].is_some())
        {
            object.name.iter().for_each(|name| by_name.entry(name).or_default().push(index));
        }
        let mut chosen = HashSet::new();
        for choice in IndexSet::<_>::from_iter(choices) {
            let numbered = choice.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
            match (
                by_name.get(choice.as_str()),
                numbered.filter(|&index| matches!(extents.get(index), Some(Some(_)))),
            ) {
                (Some(named), _) => {
                    // Of those that share a name, the shown ones are meant.
                    let is_shown = |index: &&usize| shown[**index] == Verdict::Taken;
                    let has_shown = named.iter().any(|index| is_shown(&index));
                    chosen.extend(named.iter().filter(|index| !has_shown || is_shown(index)));
                }
                (None, Some(index)) => drop(chosen.insert(index)),
                (None, None) => return Err(no_such_object(choice, &Vec::from_iter(by_name.into_keys()))),
            }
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

fn no_such_object(choice: &str, known: &[&str]) -> Error {
    let remedy = match text::nearest(choice, known.iter().copied()) {
        _ if known.is_empty() => {
            "its objects have no names, so use a number that `splinebend info` lists".into()
        }
        Some(nearest) => format!("did you mean {nearest:?}? The objects are {}", text::listed(known)),
        None => format!("choose among {}", text::listed(known)),
    };
    Error::new(ErrorKind::UnknownName, format!("there is no object {choice:?}; {remedy}"))
}

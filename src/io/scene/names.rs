//! The names by which a scene's items refer to each other, and those of its output.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::io::{Error, ErrorKind, Result, text};

/// The index and the item of a name, among those under the key `plural`.
pub(super) fn find<'a, T>(
    items: &'a IndexMap<String, T>,
    name: &str,
    [kind, plural]: [&str; 2],
) -> Result<(usize, &'a T)> {
    items.get_full(name).map(|(index, _, item)| (index, item)).ok_or_else(|| {
        let remedy = match text::nearest(name, items.keys().map(String::as_str)) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => format!("add it under \"{plural}\""),
        };
        Error::new(ErrorKind::UnknownName, format!("there is no {kind} named {name:?}; {remedy}"))
    })
}

/// An order in which each item comes after those that it needs, or else an item that needs itself.
pub(super) fn in_order_of_need(needs: &[Vec<usize>]) -> Result<Vec<usize>, usize> {
    let (mut order, mut is_begun, mut is_done) =
        (Vec::new(), vec![false; needs.len()], vec![false; needs.len()]);
    // Each item on the stack has the number of its needs that have been seen to.
    let mut stack: Vec<(usize, usize)> = (0..needs.len()).rev().map(|item| (item, 0)).collect();
    while let Some((item, seen)) = stack.pop() {
        if is_done[item] {
            continue;
        }
        if std::mem::replace(&mut is_begun[item], true) && seen == 0 {
            return Err(item);
        }
        match needs[item].get(seen) {
            Some(&need) => stack.extend([(item, seen + 1), (need, 0)]),
            None => {
                is_done[item] = true;
                order.push(item);
            }
        }
    }
    Ok(order)
}

/// The names that have been given out, each with the last number that was tried after it.
#[derive(Default)]
pub(super) struct UniqueNames(HashMap<String, usize>);

impl UniqueNames {
    /// The name, or if that is taken, the name with a separator and a number from 2.
    pub fn claim(&mut self, wanted: String, separator: char) -> String {
        let mut name = wanted.clone();
        while self.0.contains_key(&name) {
            let number = self.0.entry(wanted.clone()).or_default();
            *number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        self.0.insert(name.clone(), 1);
        name
    }
}

/// The name of a node of the output, made unique if names are to be.
pub(super) fn claim(taken: &mut Option<UniqueNames>, name: String) -> String {
    match taken {
        Some(taken) => taken.claim(name, '.'),
        None => name,
    }
}

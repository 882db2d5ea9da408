//! What a spline with steady frames remembers from one call of `Spline::steady` to the next.

use glam::Quat;

use crate::error::{Error, Result};

#[inline]
pub(crate) fn check_max_twist(max_twist: f64) -> Result<()> {
    if (0.0..f64::INFINITY).contains(&max_twist) {
        return Ok(());
    }
    Err(Error::invalid_number(
        "max_twist",
        max_twist,
        "an angle of 0 or more, such as 0.035 radians, which is 2°",
    ))
}

/// One node as the last step left it. Angles are radians about the tangent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NodeHistory {
    /// Rolled by `angle`, this is the node's frame before any correction. It is not of unit length.
    pub frame: Quat,
    pub angle: f64,
    /// The roll that was added to that, by pins and by steadying, whole turns included.
    pub correction: f64,
    /// Steadying's part of it.
    pub offset: f64,
    /// The node has been inserted since, and all this is a neighbour's.
    pub is_borrowed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// One for each end of a curve, so a loop's first node has two. Empty before the first step.
    pub nodes: Vec<NodeHistory>,
    /// The `max_twist` of a step that has been asked for, and is taken when the spline is next measured.
    pub step_due: Option<f64>,
    /// The last step left some frame short of where it is to settle.
    pub is_lagging: bool,
}

impl History {
    /// Becomes a copy of another, in the memory that it has.
    pub(super) fn copy_from(&mut self, Self { nodes, step_due, is_lagging }: &Self) {
        self.nodes.clone_from(nodes);
        (self.step_due, self.is_lagging) = (*step_due, *is_lagging);
    }

    pub(super) fn note_insertion(&mut self, node: usize) {
        if let Some(&neighbour) = self.nodes.get(node.saturating_sub(1)) {
            self.nodes.insert(node, NodeHistory { is_borrowed: true, ..neighbour });
        }
    }

    pub(super) fn note_removal(&mut self, node: usize) {
        if node < self.nodes.len() {
            self.nodes.remove(node);
        }
    }
}

//! Running a spline the other way.

use super::source::Source;
use crate::bend::Side;
use crate::error::Result;
use crate::spline::{Frame, Node, Spline, SplineOptions};

impl Spline {
    /// Returns a spline of the same shape, up and bank that runs from the other end. A loop keeps its first node.
    ///
    /// # Errors
    ///
    /// - [`Error::Conflict`](crate::Error::Conflict) if the spline has a [`compat`](crate::SplineOptions::compat).
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) if a node's roll and the twist add up to more than
    ///   1e6 radians.
    pub fn reversed(&self) -> Result<Self> {
        let Some(source) = Source::new(self, "reverse")? else { return Ok(self.clone()) };
        let (old, options) = (self.nodes(), self.options());
        let has_pins = old[1..].iter().any(|node| node.up.is_some());
        let mut nodes = Vec::with_capacity(old.len());
        // A loop's first node is met again at the parameter that counts all its curves.
        for parameter in (usize::from(options.closed)..=self.curve_count()).rev() {
            let node = old[parameter % old.len()];
            // The side changes with the direction, so the same bank is the opposite roll.
            let roll = 0.0 - node.roll - options.twist;
            let mut node = Node { handle_in: node.handle_out, handle_out: node.handle_in, roll, ..node };
            let is_pinned = nodes.is_empty() || if parameter == 0 { has_pins } else { node.up.is_some() };
            if options.frame == Frame::MinimalTwist {
                let distance = self.distance_at(parameter as f64)?;
                node.up = is_pinned.then(|| source.up(distance, Side::Before).into());
            }
            nodes.push(node);
        }
        Self::with_options(nodes, SplineOptions { rest_direction: None, ..options })
    }
}

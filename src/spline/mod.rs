//! Splines: nodes, curves, arc length and frames. Nothing here knows of meshes.

mod bezier;
mod chords;
mod frame;
mod integral;
mod inverse;
mod measure;
mod node;
mod piece;
mod pose;
mod query;
mod reach;
mod table;
mod track;
mod walk;

use std::fmt;
use std::sync::{Mutex, OnceLock, PoisonError};

pub(crate) use frame::PARALLEL_SINE;
use measure::Edit;
pub use node::{Compat, Frame, Node, SplineOptions};
pub(crate) use pose::{Pose, Side};
pub use query::Station;
pub(crate) use reach::Poses;
pub(crate) use table::{Curve, Table};
pub(crate) use track::Track;
pub(crate) use walk::Route;

use crate::cache::prefetch;
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude};

/// Nodes joined by cubic Bézier curves.
///
/// An edit only marks its node. Each curve that it touches is measured again once, when the spline
/// is next used, however many edits it has had.
///
/// ```
/// use splinebend::{Node, Spline};
///
/// let mut spline = Spline::new([Node::new([0.0, 0.0, 0.0]), Node::new([3.0, 0.0, 0.0])])?;
/// spline.set_position(1, [3.0, 4.0, 0.0])?;
/// assert_eq!(spline.length(), 5.0);
/// # Ok::<(), splinebend::Error>(())
/// ```
pub struct Spline {
    nodes: Vec<Node>,
    options: SplineOptions,
    /// The table while it is up to date. An edit moves it to `stale`, and the next reader moves it
    /// back, so reading needs only `&self` and nothing is allocated again.
    fresh: OnceLock<Table>,
    stale: Mutex<Table>,
}

impl Spline {
    /// An open spline with the default options. It needs two nodes or more, which may coincide.
    pub fn new(nodes: impl IntoIterator<Item = Node>) -> Result<Self> {
        Self::with_options(nodes, SplineOptions::default())
    }

    /// Like [`new`](Self::new), with options.
    pub fn with_options(nodes: impl IntoIterator<Item = Node>, options: SplineOptions) -> Result<Self> {
        let nodes: Vec<Node> = nodes.into_iter().collect();
        if nodes.len() < 2 {
            return Err(Error::TooFewNodes { count: nodes.len() });
        }
        options.validate()?;
        nodes.iter().enumerate().try_for_each(|(index, node)| node.validate(index))?;
        let curves = vec![Curve::default(); nodes.len() - usize::from(!options.closed)];
        let table = Table { curves, edits: vec![Edit::Moved; nodes.len()], ..Table::default() };
        Ok(Self { nodes, options, fresh: OnceLock::new(), stale: Mutex::new(table) })
    }

    /// The nodes, in order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The options.
    pub fn options(&self) -> SplineOptions {
        self.options
    }

    /// The number of curves: one for each node, less one if the spline is open.
    pub fn curve_count(&self) -> usize {
        self.nodes.len() - usize::from(!self.options.closed)
    }

    /// The offsets from a node to the control points before and after it, whether they are stated,
    /// mirrored or automatic.
    pub fn handles(&self, index: usize) -> Result<[[f64; 3]; 2]> {
        self.check_index(index, self.nodes.len())?;
        Ok(bezier::handles(&self.nodes, &self.options, index).map(Into::into))
    }

    /// The arc length, good to about seven digits.
    pub fn length(&self) -> f64 {
        self.table().length
    }

    /// Replaces the options.
    pub fn set_options(&mut self, options: SplineOptions) -> Result<()> {
        options.validate()?;
        let old = std::mem::replace(&mut self.options, options);
        let count = self.curve_count();
        let table = self.stale_table();
        table.curves.resize_with(count, Curve::default);
        if (old.closed, old.smoothing, old.compat) != (options.closed, options.smoothing, options.compat) {
            table.edits.fill(Edit::Moved);
        }
        Ok(())
    }

    /// Moves a node. Its handles, being offsets, move with it.
    #[inline]
    pub fn set_position(&mut self, index: usize, position: impl Into<[f64; 3]>) -> Result<()> {
        let position = position.into();
        self.check_index(index, self.nodes.len())?;
        check_magnitude(&position, MAX_COORDINATE, || format!("position of node {index}"))?;
        if std::mem::replace(&mut self.nodes[index].position, position) != position {
            self.stale_table().edits[index] = Edit::Moved;
        }
        Ok(())
    }

    /// Replaces a node.
    pub fn set_node(&mut self, index: usize, node: Node) -> Result<()> {
        self.check_index(index, self.nodes.len())?;
        node.validate(index)?;
        let old = std::mem::replace(&mut self.nodes[index], node);
        if old != node {
            let edit = &mut self.stale_table().edits[index];
            if old.position != node.position {
                *edit = Edit::Moved;
            } else if (old.handle_in, old.handle_out) != (node.handle_in, node.handle_out) {
                *edit = Edit::Handles.max(*edit);
            }
        }
        Ok(())
    }

    /// Adds a node at the end.
    pub fn push(&mut self, node: Node) -> Result<()> {
        self.insert(self.nodes.len(), node)
    }

    /// Adds a node before the one now at `index`, or at the end if that is the number of nodes.
    pub fn insert(&mut self, index: usize, node: Node) -> Result<()> {
        self.check_index(index, self.nodes.len() + 1)?;
        node.validate(index)?;
        self.nodes.insert(index, node);
        let Table { curves, edits, .. } = self.stale_table();
        curves.insert(index.min(curves.len()), Curve::default());
        edits.insert(index, Edit::Moved);
        Ok(())
    }

    /// Removes a node and returns it. At least two must remain.
    pub fn remove(&mut self, index: usize) -> Result<Node> {
        self.check_index(index, self.nodes.len())?;
        if self.nodes.len() == 2 {
            return Err(Error::TooFewNodes { count: 1 });
        }
        let Table { curves, edits, .. } = self.stale_table();
        curves.remove(index.min(curves.len() - 1));
        edits.remove(index);
        // To each neighbour, it is as if the other had moved. An open spline's far end is marked in vain.
        for neighbour in [index + edits.len() - 1, index].map(|node| node % edits.len()) {
            edits[neighbour] = Edit::Moved;
        }
        Ok(self.nodes.remove(index))
    }

    #[inline]
    fn check_index(&self, index: usize, limit: usize) -> Result<()> {
        if index < limit { Ok(()) } else { Err(Error::NoSuchNode { index, count: self.nodes.len() }) }
    }

    /// Gives the table, which will be brought up to date when it is next read.
    #[inline]
    fn stale_table(&mut self) -> &mut Table {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = self.fresh.take() {
            *stale = table;
            // All of this is about to be used, and the edits that follow give it time to arrive.
            prefetch(&self.nodes);
            prefetch(&stale.curves);
            prefetch(&stale.stops);
        }
        stale
    }

    #[inline]
    pub(crate) fn track(&self) -> Track<'_> {
        Track { nodes: &self.nodes, table: self.table() }
    }

    #[inline]
    fn table(&self) -> &Table {
        self.fresh.get_or_init(|| {
            let mut table = std::mem::take(&mut *self.stale.lock().unwrap_or_else(PoisonError::into_inner));
            table.refresh(&self.nodes, self.options);
            table
        })
    }
}

impl Clone for Spline {
    /// Measures the original, if that is due, so that neither it nor the copy has to later.
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            options: self.options,
            fresh: self.table().clone().into(),
            stale: Mutex::default(),
        }
    }
}

impl fmt::Debug for Spline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Spline").field("nodes", &self.nodes).field("options", &self.options).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zigzag(node: impl Fn(Node) -> Node) -> Spline {
        Spline::new((0..10).map(|i| node(Node::new([f64::from(i), f64::from(i % 2), 0.0])))).unwrap()
    }

    fn curves_measured(spline: &mut Spline, edit: impl FnOnce(&mut Spline)) -> u64 {
        let before = spline.table().measurements;
        edit(spline);
        spline.table().measurements - before
    }

    #[test]
    fn each_touched_curve_is_measured_once() {
        let mut spline = zigzag(|node| node.with_handle_out([0.3, 0.0, 0.0]));
        let measured = curves_measured(&mut spline, |spline| {
            for step in 1..5 {
                spline.set_position(4, [4.0, 0.0, f64::from(step)]).unwrap();
                spline.set_position(5, [5.0, 1.0, f64::from(step)]).unwrap();
            }
        });
        assert_eq!(measured, 3);
    }

    #[test]
    fn automatic_handles_reach_one_curve_further() {
        let mut spline = zigzag(|node| node);
        assert_eq!(
            curves_measured(&mut spline, |spline| spline.set_position(4, [4.0, 0.0, 1.0]).unwrap()),
            4
        );
    }

    #[test]
    fn scale_roll_and_up_measure_nothing() {
        let mut spline = zigzag(|node| node);
        let node = spline.nodes()[4].with_scale([2.0, 3.0]).with_roll(1.0).with_up([0.0, 0.0, 1.0]);
        assert_eq!(curves_measured(&mut spline, |spline| spline.set_node(4, node).unwrap()), 0);
        assert_eq!(spline.station_at(spline.distance_at(4.0).unwrap()).unwrap().scale, [2.0, 3.0]);
    }
}

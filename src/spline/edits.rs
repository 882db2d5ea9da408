//! A spline as the user holds it: nodes that can be edited, and the table of their last measuring.

use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::bezier;
use super::history::{History, check_max_twist};
use super::measured::MeasuredSpline;
use super::node::{Node, SplineOptions};
use super::table::{Edit, Table};
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude};

/// Nodes joined by cubic Bézier curves. A *distance* along it is arc length from the first node, in scene units.
/// Nodes are numbered from 0.
///
/// An edit only marks its node. The spline is measured when it is next used, however many edits it has had, and a
/// long one only where they touch it.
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
    /// None for the defaults. Options are as large as all the rest, and a frame of many small splines goes at
    /// the pace of memory.
    options: Option<Box<SplineOptions>>,
    /// The table while it is up to date. An edit moves it to `stale`, and the next reader moves it
    /// back, so reading needs only `&self` and nothing is allocated again. A short spline that is only
    /// ever drawn has neither: the pipeline measures it into a table of its own.
    fresh: OnceLock<Box<Table>>,
    stale: Mutex<Option<Box<Table>>>,
    /// Only once [`steady`](Self::steady) has been called. Whichever thread measures the spline updates it.
    history: Option<Box<Mutex<History>>>,
}

impl Spline {
    /// Returns an open spline through these nodes, with the default options. Nodes may coincide.
    ///
    /// # Errors
    ///
    /// - [`Error::TooFewNodes`] if there are fewer than two.
    /// - [`Error::InvalidNumber`] if a node has a number outside [its limits](Node#limits).
    pub fn new(nodes: impl IntoIterator<Item = Node>) -> Result<Self> {
        Self::with_options(nodes, SplineOptions::default())
    }

    /// Returns a spline through these nodes, with these options. Nodes may coincide.
    ///
    /// # Errors
    ///
    /// - [`Error::TooFewNodes`] if there are fewer than two.
    /// - [`Error::InvalidNumber`] if a number is outside the [limits of a node](Node#limits) or
    ///   [of the options](SplineOptions#limits).
    pub fn with_options(nodes: impl IntoIterator<Item = Node>, options: SplineOptions) -> Result<Self> {
        let nodes: Vec<Node> = nodes.into_iter().collect();
        if nodes.len() < 2 {
            return Err(Error::TooFewNodes { count: nodes.len() });
        }
        options.validate()?;
        nodes.iter().enumerate().try_for_each(|(index, node)| node.validate(index))?;
        let options = boxed_unless_default(options);
        Ok(Self { nodes, options, fresh: OnceLock::new(), stale: Mutex::default(), history: None })
    }

    /// Returns the nodes in order, as they were stated. [`handles`](Self::handles) gives the automatic handles.
    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Returns the settings of the spline as a whole.
    #[inline]
    pub fn options(&self) -> SplineOptions {
        *self.options_ref()
    }

    #[inline]
    fn options_ref(&self) -> &SplineOptions {
        self.options.as_deref().unwrap_or(&SplineOptions::DEFAULT)
    }

    /// The number of curves: one for each node, less one if the spline is open.
    #[inline]
    pub fn curve_count(&self) -> usize {
        self.nodes.len() - usize::from(!self.options_ref().closed)
    }

    /// Returns the offsets from a node to the control points before and after it, in scene units, whether they are
    /// stated, mirrored or automatic.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchNode`] if `index` is past the last node.
    pub fn handles(&self, index: usize) -> Result<[[f64; 3]; 2]> {
        self.check_index(index, self.nodes.len())?;
        Ok(bezier::handles(&self.nodes, self.options_ref(), index).map(Into::into))
    }

    /// Replaces the settings of the spline as a whole.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] if a number is outside [their limits](SplineOptions#limits).
    pub fn set_options(&mut self, options: SplineOptions) -> Result<()> {
        options.validate()?;
        self.take_due_step();
        let old = self.options();
        match &mut self.options {
            Some(kept) => **kept = options,
            None => self.options = boxed_unless_default(options),
        }
        if (old.closed, old.frame, old.compat) != (options.closed, options.frame, options.compat) {
            self.history = None;
        }
        let shape = |options: SplineOptions| {
            (options.closed, options.smoothing, options.handle_limit, options.compat)
        };
        self.note(|table| {
            if shape(old) != shape(options) {
                table.edits.note_all_moved();
            }
        });
        Ok(())
    }

    /// Moves a node to a point in world coordinates. Its handles, being offsets, move with it.
    ///
    /// # Errors
    ///
    /// - [`Error::NoSuchNode`] if `index` is past the last node.
    /// - [`Error::InvalidNumber`] if the position is not finite or is beyond ±1e12.
    #[inline]
    pub fn set_position(&mut self, index: usize, position: impl Into<[f64; 3]>) -> Result<()> {
        let position = position.into();
        self.check_index(index, self.nodes.len())?;
        check_magnitude(&position, MAX_COORDINATE, || format!("position of node {index}"))?;
        self.take_due_step();
        if std::mem::replace(&mut self.nodes[index].position, position) != position {
            self.note(|table| table.edits.note(index, Edit::Moved));
        }
        Ok(())
    }

    /// Moves every node, given one point in world coordinates for each, in f32 or f64. Their handles move with
    /// them.
    ///
    /// # Errors
    ///
    /// No node moves after either of these:
    ///
    /// - [`Error::PositionCount`] unless there are as many positions as nodes.
    /// - [`Error::InvalidNumber`] if a position is not finite or is beyond ±1e12.
    ///
    /// # Examples
    ///
    /// ```
    /// # use splinebend::{Node, Spline};
    /// let mut rope = Spline::new([Node::new([0.0; 3]); 3])?;
    /// let particles: [[f32; 3]; 3] = [[0.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, -2.0, 0.0]];
    /// rope.set_positions(&particles)?;
    /// assert_eq!(rope.length(), 2.0);
    /// # Ok::<(), splinebend::Error>(())
    /// ```
    pub fn set_positions<T: Into<f64>>(&mut self, positions: &[impl Into<[T; 3]> + Copy]) -> Result<()> {
        if positions.len() != self.nodes.len() {
            return Err(Error::PositionCount { count: positions.len(), nodes: self.nodes.len() });
        }
        let positions = positions.iter().map(|&position| position.into().map(T::into));
        // One test with no branches comes first, since nearly every call passes.
        if !positions.clone().flatten().fold(true, |is_good, x| is_good & (x.abs() <= MAX_COORDINATE)) {
            for (index, position) in positions.clone().enumerate() {
                check_magnitude(&position, MAX_COORDINATE, || format!("position of node {index}"))?;
            }
        }
        self.take_due_step();
        for (node, position) in self.nodes.iter_mut().zip(positions) {
            node.position = position;
        }
        self.note(|table| table.edits.note_all_moved());
        Ok(())
    }

    /// Replaces the node at `index`.
    ///
    /// # Errors
    ///
    /// - [`Error::NoSuchNode`] if `index` is past the last node.
    /// - [`Error::InvalidNumber`] if the node has a number outside [its limits](Node#limits).
    pub fn set_node(&mut self, index: usize, node: Node) -> Result<()> {
        self.check_index(index, self.nodes.len())?;
        node.validate(index)?;
        self.take_due_step();
        let old = std::mem::replace(&mut self.nodes[index], node);
        if old != node {
            let edit = if old.position != node.position {
                Edit::Moved
            } else if (old.handle_in, old.handle_out) != (node.handle_in, node.handle_out) {
                Edit::Handles
            } else {
                Edit::None
            };
            self.note(|table| table.edits.note(index, edit));
        }
        Ok(())
    }

    /// Adds a node at the end.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] if the node has a number outside [its limits](Node#limits).
    pub fn push(&mut self, node: Node) -> Result<()> {
        self.insert(self.nodes.len(), node)
    }

    /// Adds a node before the one now at `index`, or at the end if that is the number of nodes.
    ///
    /// # Errors
    ///
    /// - [`Error::NoSuchNode`] if `index` is more than the number of nodes.
    /// - [`Error::InvalidNumber`] if the node has a number outside [its limits](Node#limits).
    pub fn insert(&mut self, index: usize, node: Node) -> Result<()> {
        self.check_index(index, self.nodes.len() + 1)?;
        node.validate(index)?;
        self.take_due_step();
        self.nodes.insert(index, node);
        if let Some(mut history) = self.history() {
            history.note_insertion(index);
        }
        self.note(|table| table.note_insertion(index));
        Ok(())
    }

    /// Removes the node at `index`, and returns it.
    ///
    /// # Errors
    ///
    /// - [`Error::NoSuchNode`] if `index` is past the last node.
    /// - [`Error::TooFewNodes`] if only one would remain.
    pub fn remove(&mut self, index: usize) -> Result<Node> {
        self.check_index(index, self.nodes.len())?;
        if self.nodes.len() == 2 {
            return Err(Error::TooFewNodes { count: 1 });
        }
        self.take_due_step();
        if let Some(mut history) = self.history() {
            history.note_removal(index);
        }
        self.note(|table| table.note_removal(index));
        Ok(self.nodes.remove(index))
    }

    /// Keeps the frames from popping. Call it once a frame, after that frame's edits.
    ///
    /// From one call to the next no node twists by more than `max_twist` radians, apart from changes to
    /// `roll` and `twist`, and a node that states its up still meets it. The winding between such pins is
    /// carried on. Once motion stops, further calls settle the frames on the ordinary ones, with whole turns
    /// kept between pins. The first call changes nothing, and under `compat` none does.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidNumber`] if `max_twist` is negative or not finite.
    ///
    /// # Examples
    ///
    /// ```
    /// # use splinebend::{Node, Spline};
    /// let mut arm = Spline::new([Node::new([0.0; 3]), Node::new([0.01, 1.0, 0.0])])?;
    /// arm.steady(0.03)?;
    /// let before = arm.station_at(0.0)?.side;
    /// // Passing the vertical would flip the ordinary frame.
    /// arm.set_position(1, [-0.01, 1.0, 0.0])?;
    /// arm.steady(0.03)?;
    /// assert!((arm.station_at(0.0)?.side[2] - before[2]).abs() < 0.001);
    /// assert!(!arm.is_settled());
    /// # Ok::<(), splinebend::Error>(())
    /// ```
    pub fn steady(&mut self, max_twist: f64) -> Result<()> {
        check_max_twist(max_twist)?;
        self.take_due_step();
        let history = self.history.get_or_insert_default();
        history.get_mut().unwrap_or_else(PoisonError::into_inner).step_due = Some(max_twist);
        self.note(|_| {});
        Ok(())
    }

    /// Whether the last call of [`steady`](Self::steady) brought every frame to where it settles. If so,
    /// there is no need for another until the next edit.
    pub fn is_settled(&self) -> bool {
        if self.history().is_some_and(|history| history.step_due.is_some()) {
            self.measured();
        }
        self.history().is_none_or(|history| !history.is_lagging)
    }

    /// Forgets the past of [`steady`](Self::steady), as for a teleport: the frames are the ordinary ones
    /// again. So does a change of `closed`, `frame` or `compat`.
    pub fn reset_steady(&mut self) {
        if self.history.take().is_some() {
            self.note(|_| {});
        }
    }

    /// A step of `steady` needs the spline measured, so it waits for the pipeline, which measures many at
    /// once and on every thread. If nothing has read the spline by its next edit, the step is taken here,
    /// so that the frames do not depend on who has looked.
    #[inline]
    fn take_due_step(&mut self) {
        let Some(history) = &mut self.history else { return };
        if history.get_mut().unwrap_or_else(PoisonError::into_inner).step_due.is_some() {
            self.measure_now();
        }
    }

    /// Apart, so that edits stay small enough to be inlined.
    #[cold]
    fn measure_now(&self) {
        self.measured();
    }

    #[inline]
    pub(crate) fn history(&self) -> Option<MutexGuard<'_, History>> {
        self.history.as_ref().map(|history| history.lock().unwrap_or_else(PoisonError::into_inner))
    }

    #[inline]
    fn check_index(&self, index: usize, limit: usize) -> Result<()> {
        if index < limit { Ok(()) } else { Err(Error::NoSuchNode { index, count: self.nodes.len() }) }
    }

    /// Notes an edit in the table, if there is one. It is brought up to date when it is next read.
    #[inline]
    fn note(&mut self, edit: impl FnOnce(&mut Table)) {
        let stale = self.stale.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = self.fresh.take() {
            *stale = Some(table);
        }
        if let Some(table) = stale {
            edit(table);
        }
    }

    /// The spline with its table, if that is up to date.
    #[inline]
    pub(crate) fn if_measured(&self) -> Option<MeasuredSpline<'_>> {
        self.fresh.get().map(|table| self.with_table(table))
    }

    /// The spline with the table that it keeps, which comes from `measure` unless it is up to date.
    #[inline]
    pub(crate) fn keep_table(&self, measure: impl FnOnce() -> Box<Table>) -> MeasuredSpline<'_> {
        self.with_table(self.fresh.get_or_init(measure))
    }

    /// The spline with a table that was measured from it.
    #[inline]
    pub(crate) fn with_table<'a>(&'a self, table: &'a Table) -> MeasuredSpline<'a> {
        MeasuredSpline { nodes: &self.nodes, options: self.options_ref(), table }
    }

    /// Takes the table that is out of date, to be measured and then [kept](Self::keep_table).
    pub(crate) fn take_stale_table(&self) -> Box<Table> {
        self.stale.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or_default()
    }
}

fn boxed_unless_default(options: SplineOptions) -> Option<Box<SplineOptions>> {
    (options != SplineOptions::DEFAULT).then(|| Box::new(options))
}

impl Clone for Spline {
    fn clone(&self) -> Self {
        Self {
            nodes: self.nodes.clone(),
            options: self.options.clone(),
            fresh: self.fresh.clone(),
            stale: Mutex::default(),
            history: self.history().map(|history| Box::new(Mutex::new(history.clone()))),
        }
    }

    /// Reuses this spline's memory, which suits handing a copy to another thread in each frame.
    fn clone_from(&mut self, source: &Self) {
        self.nodes.clone_from(&source.nodes);
        self.options.clone_from(&source.options);
        self.note(|table| table.edits.note_all_moved());
        if let Some(fresh) = source.fresh.get() {
            let mut table = self.take_stale_table();
            table.copy_from(fresh);
            self.fresh = table.into();
        }
        match source.history() {
            Some(past) => {
                let history = self.history.get_or_insert_default();
                history.get_mut().unwrap_or_else(PoisonError::into_inner).copy_from(&past);
            }
            None => self.history = None,
        }
    }
}

impl fmt::Debug for Spline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Spline")
            .field("nodes", &self.nodes)
            .field("options", self.options_ref())
            .finish()
    }
}

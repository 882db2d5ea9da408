//! The splines that an assembly lays copies on in place of its own: a leg between corners, and a plan.

use glam::DVec3;

use super::source::Source;
use crate::bend::Side;
use crate::error::Result;
use crate::spline::{Node, Spline, SplineOptions, handles};

impl Spline {
    /// An open spline of some of the curves, with the same frames. On a loop they may run on past the seam.
    pub(crate) fn leg(&self, curves: std::ops::Range<usize>) -> Result<Self> {
        let Some(source) = Source::new(self, "corner \"cut\"")? else { return Ok(self.clone()) };
        let (spline, count) = (source.spline, self.curve_count());
        let distance = |curve: usize| spline.table.curves[curve % count].distance;
        let twist_before = spline.twist_at(distance(curves.start)[0]);
        let node = |index: usize| {
            let up = match index == curves.end {
                true => source.up(distance(index - 1)[1], Side::Before),
                false => source.up(distance(index)[0], Side::After),
            };
            let node = self.with_stated_handles(index % self.nodes().len());
            node.with_up(up).with_roll(node.roll + twist_before)
        };
        let twist =
            spline.twist_at(curves.clone().map(|curve| distance(curve)[1] - distance(curve)[0]).sum());
        let options = SplineOptions { closed: false, twist, rest_direction: None, ..self.options() };
        Self::with_options((curves.start..=curves.end).map(node), options)
    }

    /// Its shadow on the level. A parameter stands for the same place on both.
    pub(crate) fn plan(&self) -> Result<Self> {
        let level = |vector: [f64; 3]| DVec3::from(vector).with_y(0.0).to_array();
        let node = |index: usize| {
            let Node { position, handle_in, handle_out, minor, .. } = self.with_stated_handles(index);
            Node {
                handle_in: handle_in.map(level),
                handle_out: handle_out.map(level),
                minor,
                ..Node::new(level(position))
            }
        };
        Self::with_options(
            (0..self.nodes().len()).map(node),
            SplineOptions::default().with_closed(self.options().closed),
        )
    }

    fn with_stated_handles(&self, index: usize) -> Node {
        let [handle_in, handle_out] = handles(self.nodes(), &self.options(), index);
        self.nodes()[index].with_handle_in(handle_in).with_handle_out(handle_out)
    }
}

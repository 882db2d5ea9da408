//! One path of a path file, whatever its format.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::spline::automatic_handles;
use crate::{Node, SplineOptions};

/// One path of a file. A loop repeats its first node at the end, until it is made a spline.
#[derive(Clone, Debug, Default)]
pub(super) struct Route {
    pub name: Option<String>,
    pub nodes: Vec<Node>,
    pub options: SplineOptions,
    /// Empty, or one for each node, until they are [applied](Self::fit_to_edges).
    pub edges: Vec<Edges>,
    /// Why it is left out, unless it is chosen.
    pub omission: Option<&'static str>,
}

/// Where a road's edges are, beside a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edges {
    /// How far they are to the left and to the right.
    Widths([f64; 2]),
    /// From the left one to the right one, with the node midway.
    Across(DVec3),
}

/// Takes what a reader has to tell the user about its file.
pub(super) type Note<'a> = dyn FnMut(String) + 'a;

/// The axis that points up in a file whose format does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UpAxis {
    /// As in glTF.
    #[default]
    Y,
    /// As in Blender, CAD and surveys.
    Z,
}

impl UpAxis {
    pub(super) fn to_y_up(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self == Self::Z { [x, z, -y] } else { [x, y, z] }
    }
}

impl Route {
    pub fn new(name: Option<String>, nodes: Vec<Node>) -> Self {
        Self { name, nodes, ..Self::default() }
    }

    pub fn has_length(&self) -> bool {
        let is_long = |handle: Option<[f64; 3]>| handle.is_some_and(|handle| handle != [0.0; 3]);
        self.nodes.windows(2).any(|pair| {
            pair[0].position != pair[1].position || is_long(pair[0].handle_out) || is_long(pair[1].handle_in)
        })
    }

    /// Moves positions, handles and up vectors. The nodes' scale is left alone.
    pub fn transform(&mut self, transform: DAffine3) {
        let linear: DMat3 = transform.matrix3;
        // Adding zero turns -0 into 0, which reads better in an imported scene.
        let turn = |vector: [f64; 3]| (linear * DVec3::from(vector) + 0.0).to_array();
        for node in &mut self.nodes {
            node.position = (transform.transform_point3(node.position.into()) + 0.0).to_array();
            (node.handle_in, node.handle_out) = (node.handle_in.map(turn), node.handle_out.map(turn));
            node.up = node.up.map(|up| DVec3::from(turn(up)).normalize_or(DVec3::Y).to_array());
            node.roll = node.roll * linear.determinant().signum() + 0.0;
        }
    }

    /// Moves, widens and banks the nodes so that a mesh of width 1 reaches from edge to edge.
    /// Its coordinates are about to be multiplied by `scale`.
    pub fn fit_to_edges(&mut self, is_loop: bool, scale: f64) {
        let (edges, last) = (std::mem::take(&mut self.edges), self.nodes.len() - 1);
        let positions =
            Vec::from_iter(self.nodes.iter().take(edges.len()).map(|node| DVec3::from(node.position)));
        for (index, (node, edges)) in self.nodes.iter_mut().zip(edges).enumerate() {
            // A loop's last node is its first again.
            let before = index.checked_sub(1).unwrap_or(if is_loop { last - 1 } else { 0 });
            let after = if index == last { if is_loop { 1 } else { last } } else { index + 1 };
            let toward = |from: usize, to: usize| (positions[to] - positions[from]).normalize_or_zero();
            let stated = node.stated_handles().and_then(|[_, out]| out.try_normalize());
            let tangent =
                stated.unwrap_or((toward(before, index) + toward(index, after)).normalize_or(DVec3::X));
            let width = match edges {
                Edges::Across(across) => {
                    node.up = across.cross(tangent).try_normalize().map(Into::into);
                    across.reject_from_normalized(tangent).length()
                }
                Edges::Widths([left, right]) => {
                    let side = DQuat::from_axis_angle(tangent, node.roll)
                        * tangent.cross(node.up_or_default()).normalize_or_zero();
                    node.position = (positions[index] + side * ((right - left) / 2.0)).into();
                    left + right
                }
            };
            node.scale[0] = width * scale;
        }
    }

    /// Whether the gap between the ends is mere rounding, beside the path's size and its steps.
    pub fn ends_where_it_began(&self) -> bool {
        let [first, second, .., last] = &self.nodes[..] else {
            return self.nodes.first().map(|node| node.position)
                == self.nodes.last().map(|node| node.position);
        };
        let apart = |a: &Node, b: &Node| DVec3::from(a.position).distance(b.position.into());
        let size = self.nodes.iter().map(|node| apart(first, node)).fold(0.0, f64::max);
        let step = apart(first, second).min(apart(&self.nodes[self.nodes.len() - 2], last));
        apart(first, last) <= (1e-4 * size).min(0.01 * step)
    }

    /// The gap between the ends, if it is just one more step of a long path, as where a circuit's file leaves it out.
    pub fn missing_step(&self) -> Option<f64> {
        /// So many nodes make a long path, and a step may be this many times its neighbours.
        const LONG: usize = 20;
        const UNEVEN: f64 = 1.5;
        let [first, second, .., before, last] = &self.nodes[..] else { return None };
        let step = |[from, to]: [&Node; 2]| DVec3::from(to.position) - DVec3::from(from.position);
        let (gap, steps) = (step([last, first]), [[before, last], [first, second]].map(step));
        let runs_on = steps.iter().all(|step| step.dot(gap) > 0.0 && gap.length() <= UNEVEN * step.length());
        (self.nodes.len() >= LONG && runs_on).then(|| gap.length())
    }

    /// Makes one node of the two ends of a loop. Where they differ in roll, scale or up, as when a
    /// loop carries a whole turn, both stay, with a curve of no length between them.
    pub fn join_ends(&mut self) {
        let (count, SplineOptions { smoothing, handle_limit, .. }) = (self.nodes.len(), self.options);
        let (first, last) = (self.nodes[0], self.nodes[count - 1]);
        let ends_agree = (first.roll, first.scale) == (last.roll, last.scale)
            && last.up.is_none_or(|_| last.up == first.up);
        if ends_agree && count > 2 {
            self.nodes.pop();
            self.nodes[0].handle_in = last.handle_in;
            return;
        }
        self.nodes[count - 1].position = first.position;
        if first.handle_out.is_none() {
            // The automatic handles that one node in their place would have had.
            let seam = DVec3::from(first.position);
            let back = seam - DVec3::from(self.nodes[count - 2].position);
            let ahead = DVec3::from(self.nodes[1].position) - seam;
            let [handle_in, handle_out] = automatic_handles([back, ahead], smoothing, handle_limit);
            self.nodes[0].handle_out = Some(handle_out.into());
            self.nodes[count - 1].handle_in = Some(handle_in.into());
        }
        (self.nodes[0].handle_in, self.nodes[count - 1].handle_out) = (Some([0.0; 3]), Some([0.0; 3]));
    }
}

//! What will look wrong in a bend, and where.

use std::fmt;

use glam::{DVec2, DVec3, Vec2Swizzles};

use crate::bend::{MeasuredBend, Placement, Side};
use crate::precision::PARALLEL_SINE;
use crate::reference::Pose;
use crate::spline::MeasuredSpline;

/// The sine of 5°: an up vector nearer the tangent than this steers the frame unsteadily.
const UNSTABLE_SINE: f64 = 0.087_155_742_747_658_17;

/// How far an edge may stray from the curve, as a fraction of its length: that of a turn of 23°.
const MAX_SAG: f64 = 0.05;
/// A smaller fraction than this of the mesh's reach from its axis does not show.
const VISIBLE_SAG: f64 = 0.02;
/// Distances that differ by this fraction differ by rounding alone.
const TOUCHING: f64 = 1e-9;
const EDGES_TO_TRY: u64 = 1 << 14;
/// Probes in a piece. A path of very many nodes bends little between any two of them, so its pieces
/// get as few as share out the total.
const PROBES_PER_PIECE: [usize; 2] = [4, 32];
const TOTAL_PROBES: usize = 1 << 18;
/// Under `compat` a piece is a whole curve, and this is four for each of its chords.
const PROBES_PER_COMPAT_CURVE: usize = 120;

/// A fault in how a bend looks. The result is finite all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum WarningKind {
    /// The spline turns more tightly than the mesh is wide, so the surface passes through itself.
    Fold,
    /// An up vector is within 5° of the tangent or passes through zero, or a spline starts within 5° of
    /// straight against its rest direction.
    UnstableUp,
    /// Exactly one component of the scale is negative.
    InsideOut,
    /// The mesh has too few edge loops to follow the spline.
    TooFewLoops,
    /// A corner's legs are too short for its radius, which has shrunk.
    RadiusShrunk,
    /// There is no ground under a draped spline or a standing copy, which keeps its height.
    OffGround,
}

/// Something that will look wrong, and the stretch of spline where it is. Its `Display` form names the remedy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// What is wrong.
    pub kind: WarningKind,
    /// The distance along the spline at which it starts, in scene units.
    pub start: f64,
    /// The distance along the spline at which it ends, in scene units.
    pub end: f64,
    /// A distance in scene units. For [`WarningKind::TooFewLoops`] it is how far the surface is from the true bend,
    /// and for [`WarningKind::RadiusShrunk`] the radius that is left. Otherwise it is 0.
    pub deviation: f64,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, [start, end]: [f64; 2]) -> Self {
        Self { kind, start, end, deviation: 0.0 }
    }

    /// Makes one of the warnings of a kind that touch, and of all that are about edge loops. The result is in order of
    /// distance.
    pub(crate) fn merged(mut warnings: Vec<Self>) -> Vec<Self> {
        warnings.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.start.total_cmp(&b.start)));
        warnings.dedup_by(|next, last| {
            let touches = next.start <= last.end + TOUCHING * last.end.abs();
            let joins = next.kind == last.kind && (touches || next.kind == WarningKind::TooFewLoops);
            if joins {
                (last.end, last.deviation) = (last.end.max(next.end), last.deviation.max(next.deviation));
            }
            joins
        });
        warnings.sort_by(|a, b| a.start.total_cmp(&b.start));
        warnings
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let strays =
            format!("the mesh has too few edge loops, and strays {:.3} from the curve", self.deviation);
        let shrunk = format!("the corner's radius has shrunk to {:.3} to fit", self.deviation);
        let (fault, remedy) = match self.kind {
            WarningKind::RadiusShrunk => (shrunk.as_str(), "lengthen its legs, or use a smaller radius"),
            WarningKind::OffGround => (
                "there is no ground, so the height is kept",
                "enlarge the ground, or move the spline over it",
            ),
            WarningKind::TooFewLoops => (strays.as_str(), "slice it, or make its copies rigid"),
            WarningKind::Fold => {
                ("the mesh folds over itself", "widen the turn, or make the mesh narrower there")
            }
            WarningKind::UnstableUp => (
                "the up vector lies along the spline or vanishes, so the frame is unstable",
                "state an up that points across the spline; with the minimal-twist frame, only the first node needs one, or the spline a rest direction near its first tangent",
            ),
            WarningKind::InsideOut => (
                "one negative scale turns the surface inside out",
                "give width and height one sign, and mirror with the mesh's own scale",
            ),
        };
        let (start, end) = (format!("{:.3}", self.start), format!("{:.3}", self.end));
        if start == end {
            write!(formatter, "at distance {start}, {fault}; {remedy}")
        } else {
            write!(formatter, "from distance {start} to {end}, {fault}; {remedy}")
        }
    }
}

/// Joins faults found at neighbouring probes into ranges.
#[derive(Default)]
struct Findings {
    warnings: Vec<Warning>,
    /// The warnings that the last probe added to, as indices into `warnings`.
    open: Vec<usize>,
}

impl Findings {
    fn probe(&mut self, kind: WarningKind, distance: f64, is_found: bool) {
        let open = self.open.iter().position(|&index| self.warnings[index].kind == kind);
        match (open, is_found) {
            (Some(open), true) => {
                let warning = &mut self.warnings[self.open[open]];
                (warning.start, warning.end) = (warning.start.min(distance), warning.end.max(distance));
            }
            (Some(open), false) => drop(self.open.swap_remove(open)),
            (None, true) => {
                self.open.push(self.warnings.len());
                self.warnings.push(Warning::new(kind, [distance; 2]));
            }
            (None, false) => {}
        }
    }
}

impl MeasuredBend<'_> {
    /// In order of distance.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut findings = Findings::default();
        self.probe_pins(&mut findings);

        let outlines = self.mesh.outlines();
        for placement in self.placements() {
            let mut last_across = None;
            for (fraction, distance) in self.probes(&placement) {
                let pose = self.bent_section(&placement, distance, placement.side(fraction)).pose;
                let folds = outlines.at(fraction).iter().any(|&point| folds_at(&pose, point.as_dvec2()));
                findings.probe(
                    WarningKind::Fold,
                    distance,
                    folds && !self.bend.is_rigid() && placement.to > placement.from,
                );
                findings.probe(
                    WarningKind::InsideOut,
                    distance,
                    pose.scale.x * pose.scale.y < 0.0 && !self.bend.is_placed(),
                );
                if let Some(up) = self.spline.steering_up(distance).filter(|_| !self.bend.upright) {
                    // Passing through zero or the tangent between two probes shows as a flip.
                    let tangent = pose.rotation * DVec3::X;
                    let across = up.reject_from_normalized(tangent);
                    let flipped = last_across.replace(across).is_some_and(|last| last.dot(across) < 0.0);
                    findings.probe(WarningKind::UnstableUp, distance, flipped || is_along(up, tangent));
                }
            }
        }
        findings.warnings.extend(self.too_few_loops());
        findings.warnings.sort_by(|a, b| a.start.total_cmp(&b.start).then(a.kind.cmp(&b.kind)));
        findings.warnings
    }

    /// One warning, from the first edge that strays to the last.
    fn too_few_loops(&self) -> Option<Warning> {
        let mut edges = self.mesh.outlines().longest(f64::NEG_INFINITY, f64::INFINITY).to_vec();
        edges.as_flattened_mut().iter_mut().for_each(|end| *end = self.mesh.index().bent_fraction(*end));
        edges.dedup();
        edges.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
        // With many copies the longest edges alone reach every part of the spline.
        let copies = self.placements().remaining().max(1);
        edges.truncate((EDGES_TO_TRY / copies).max(1) as usize);
        let placements = self
            .placements()
            .step_by(copies.div_ceil(EDGES_TO_TRY) as usize)
            .filter(|_| !self.bend.is_rigid());
        let strays = |(placement, &edge): (Placement, &[f64; 2])| {
            let [start, end] = edge.map(|fraction| placement.unwrapped_distance(fraction));
            let deviation = self.sag(&placement, edge).edges;
            let shows = deviation > MAX_SAG * (end - start)
                && deviation
                    > VISIBLE_SAG * self.scaled_radius(edge[0].midpoint(edge[1]), start.midpoint(end));
            shows.then_some(Warning { kind: WarningKind::TooFewLoops, start, end, deviation })
        };
        placements
            .flat_map(|placement| edges.iter().map(move |edge| (placement, edge)))
            .filter_map(strays)
            .reduce(|a, b| Warning {
                start: a.start.min(b.start),
                end: a.end.max(b.end),
                deviation: a.deviation.max(b.deviation),
                ..a
            })
    }

    /// How far the scaled mesh reaches from its axis, at a fraction of its span and the distance there.
    fn scaled_radius(&self, fraction: f64, distance: f64) -> f64 {
        let scale = self.spline.pose(distance, Side::After).scale.yx();
        let outline = self.mesh.outlines().at(fraction).iter();
        outline.map(|point| (point.as_dvec2() * scale).length()).fold(0.0, f64::max)
    }

    /// Checks the up vectors that a minimal-twist frame uses: the first node's, and the pins that the copies pass.
    fn probe_pins(&self, findings: &mut Findings) {
        if !self.spline.options.has_minimal_twist() {
            return;
        }
        let (nodes, curves) = (self.spline.nodes, &self.spline.table.curves);
        let covered = self.placements().map(|placement| [placement.from, placement.to]);
        let [mut from, mut to] = covered.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        if self.spline.options.closed && (from < 0.0 || to > self.spline.length()) {
            (from, to) = (0.0, f64::INFINITY);
        }
        let passed = curves.partition_point(|curve| curve.distance[1] < from)
            ..curves.partition_point(|curve| curve.distance[1] <= to);
        let pins = passed.filter(|curve| nodes.get(curve + 1).is_some_and(|node| node.up.is_some()));
        for (index, distance) in
            std::iter::once((0, 0.0)).chain(pins.map(|curve| (curve + 1, curves[curve].distance[1])))
        {
            let node = &nodes[index];
            let pose = self.spline.pose(distance, Side::After);
            let tangent = pose.corner.map_or(pose.rotation * DVec3::X, |[_, after]| after);
            let up = node.up_or_default();
            // A spline that starts exactly vertical, as a pole does, has a frame that is well defined.
            let is_pole = node.up.is_none() && up.cross(tangent).length() < f64::from(PARALLEL_SINE);
            let is_unstable = match self.spline.options.rest_tangent().filter(|_| index == 0) {
                Some(rest) => is_along(rest, tangent) && rest.dot(tangent) < 0.0,
                None => is_along(up, tangent) && !is_pole,
            };
            findings.probe(WarningKind::UnstableUp, distance, is_unstable);
            findings.open.clear();
        }
    }

    /// Places along a copy, as fractions and distances: its ends, and the spline's probes between.
    fn probes(&self, placement: &Placement) -> impl Iterator<Item = (f64, f64)> + '_ {
        let (from, length) = (placement.from, placement.to - placement.from);
        let [first, last] = self
            .mesh
            .index()
            .bent_extent()
            .map(|fraction| (fraction, placement.unwrapped_distance(fraction)));
        let between = probe_distances(self.spline, first.1, last.1)
            .map(move |distance| ((distance - from) / length, distance));
        std::iter::once(first).chain(between).chain([last])
    }
}

/// Rising distances strictly between `from` and `to`, close enough to follow the frame's turning.
fn probe_distances(spline: MeasuredSpline, from: f64, to: f64) -> impl Iterator<Item = f64> {
    let steps = match spline.options.compat {
        Some(_) => PROBES_PER_COMPAT_CURVE,
        None => {
            (TOTAL_PROBES / spline.table.linked.len().max(1)).clamp(PROBES_PER_PIECE[0], PROBES_PER_PIECE[1])
        }
    };
    let distances = spline.pieces_from(from).flat_map(move |(linked, laps)| {
        (0..steps)
            .map(move |step| laps + linked.start + (linked.end - linked.start) * step as f64 / steps as f64)
    });
    distances.skip_while(move |&at| at <= from).take_while(move |&at| at < to)
}

fn is_along(up: DVec3, tangent: DVec3) -> bool {
    up.cross(tangent).length() <= UNSTABLE_SINE * up.length()
}

/// Whether a point of the mesh, as Y and Z, moves backwards as the spline goes on.
fn folds_at(pose: &Pose, point: DVec2) -> bool {
    point.x * pose.scale.y * pose.spin.z - point.y * pose.scale.x * pose.spin.y > 1.0
}

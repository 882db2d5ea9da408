//! Where to cut a mesh so that its bent surface is within a tolerance of the true bend.

use crate::bend::{Bend, BendInputs, FEWER_VERTICES, MeasuredBend, Placement, Side};
use crate::error::{Result, check_distance, check_size};
use crate::mesh::{FEWER_SLICES, MAX_VERTICES, Mesh};
use crate::precision::NODE_MARGIN;
use crate::spline::Spline;

/// The share of the tolerance that probes may find, since the worst place can lie between two of them.
const PROBE_MARGIN: f64 = 0.96;
/// The search for a slice's end aims at the first of these shares of what is allowed, and stops above the second.
const AIM: f64 = 0.985;
const NEAR_ENOUGH: f64 = 0.95;
/// The shortest slice, as a fraction of the span. Only a cusp or a step in scale or roll gets that far.
const MIN_SLICE: f64 = 1e-6;
/// Triangles that are shorter than this share of their slices need no cutting.
const FINE_ENOUGH: f64 = 0.7;
/// The distance between a corner's two tangents above which it always gets an edge loop (20°), and above which a
/// mitre there is a hard edge (1°).
const SHARP_TURN: f64 = 0.347;
const VISIBLE_TURN: f64 = 0.0175;
/// A ring that is this many times a mitre's reach from its corner is clear of it.
const CLEAR_OF_MITER: f64 = 1.1;

/// The most slices in all the copies of a bend: about a minute's work.
const MAX_SLICES: u64 = 1 << 22;
/// Once a bend has had this many, its total is estimated from this many places, so that too many are refused early.
const SLICES_BEFORE_ESTIMATE: u64 = 4096;
const PLACES_IN_ESTIMATE: usize = 200;

impl Bend {
    /// Returns the mesh, cut across its axis until its bent surface is within `tolerance` scene units of the true
    /// bend. It gets an edge loop at each corner too, which is a hard edge if corners are mitred. Every attribute
    /// is interpolated, and there are no cracks or T-junctions. A rigid bend needs no cuts.
    ///
    /// All the copies share this mesh, so each has the cuts that any of them needs.
    /// [`Assembly::sliced`](crate::Assembly::sliced) gives each only its own.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `tolerance` is positive and at most 1e12.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the copies have more than `i32::MAX` vertices or would need
    ///   more than about four million slices in all, or if the mesh would have more than 50 million triangles.
    pub fn slice(&self, mesh: &Mesh, spline: &Spline, tolerance: f64) -> Result<Mesh> {
        check_distance("the slice tolerance", tolerance)?;
        let bend = BendInputs::checked(mesh, spline, self)?.measured();
        let copies = bend.placements().remaining();
        if self.is_rigid() || copies == 0 {
            return Ok(mesh.clone());
        }
        let vertices = copies.saturating_mul(mesh.vertex_count() as u64);
        check_size("the sliced bend's vertex count", vertices, MAX_VERTICES, FEWER_VERTICES)?;
        check_slices(copies)?;
        let (placements, mut slices) = (Vec::from_iter(bend.placements()), 0);
        let count = |more: u64| {
            slices += more * copies;
            check_slices(slices)
        };
        CutFinder::new(bend, &placements, tolerance).cuts(count)?.apply(mesh)
    }
}

pub(crate) fn check_slices(slices: u64) -> Result<()> {
    check_size("copies times slices", slices, MAX_SLICES, FEWER_SLICES)
}

/// What is to be done to a mesh, as rising fractions of its span.
#[derive(Default, PartialEq)]
pub(crate) struct Cuts {
    at: Vec<f64>,
    creases: Vec<f64>,
}

impl Cuts {
    pub fn apply(&self, mesh: &Mesh) -> Result<Mesh> {
        let cut = if self.at.is_empty() { mesh.clone() } else { mesh.cut_at(self.at.clone())? };
        Ok(cut.creased(&self.creases))
    }
}

/// Counts the slices of some bends, copy by copy.
pub(crate) struct SliceCounter<'a> {
    bends: &'a [MeasuredBend<'a>],
    tolerance: f64,
    slices: u64,
}

impl<'a> SliceCounter<'a> {
    pub fn new(bends: &'a [MeasuredBend<'a>], tolerance: f64) -> Self {
        Self { bends, tolerance, slices: 0 }
    }

    /// The cuts that one copy of one of the bends needs. Fails as soon as it is plain that all would need too many.
    pub fn cuts(&mut self, bend: MeasuredBend, placement: &Placement) -> Result<Cuts> {
        CutFinder::new(bend, std::slice::from_ref(placement), self.tolerance).cuts(|more| {
            let is_due = (self.slices..self.slices + more).contains(&SLICES_BEFORE_ESTIMATE);
            self.slices += more;
            check_slices(if is_due { self.estimate().max(self.slices) } else { self.slices })
        })
    }

    /// The total, from the length of a slice at places spread over all the copies. The few finest are left out,
    /// since a cusp would count for too much.
    fn estimate(&self) -> u64 {
        let counts: Vec<u64> = self.bends.iter().map(|bend| bend.placements().remaining()).collect();
        let (copies, mut bend, mut passed) = (counts.iter().sum::<u64>() as f64, 0, 0);
        let mut slices_per_copy = Vec::new();
        for place in
            (0..PLACES_IN_ESTIMATE).map(|place| copies * (place as f64 + 0.5) / PLACES_IN_ESTIMATE as f64)
        {
            while place as u64 >= passed + counts[bend] {
                (passed, bend) = (passed + counts[bend], bend + 1);
            }
            let (measured, mut placements) = (self.bends[bend], self.bends[bend].placements());
            placements.advance(place as u64 - passed);
            let ([first, last], placement) =
                (measured.mesh.index().bent_extent(), Vec::from_iter(placements.next()));
            // The slice runs forwards from the place, or else the copy's end would cut it short.
            let low = first + (last - first) * place.fract();
            let end = low + (last - first);
            let high = CutFinder::new(measured, &placement, self.tolerance).end_of_slice(low, end, MIN_SLICE);
            slices_per_copy.push(if high > low { (last - first) / (high - low) } else { 1.0 });
        }
        slices_per_copy.sort_by(f64::total_cmp);
        let kept = &slices_per_copy[..PLACES_IN_ESTIMATE * 19 / 20];
        (copies * kept.iter().sum::<f64>() / PLACES_IN_ESTIMATE as f64) as u64
    }
}

/// Finds the cuts that suit all of some copies.
struct CutFinder<'a> {
    bend: MeasuredBend<'a>,
    placements: &'a [Placement],
    tolerance: f64,
}

impl<'a> CutFinder<'a> {
    fn new(bend: MeasuredBend<'a>, placements: &'a [Placement], tolerance: f64) -> Self {
        Self { bend, placements, tolerance }
    }

    /// With an infinite tolerance there are no cuts, and only creases at the edge loops that the mesh has. `count` is
    /// told of the slices as they are found, and may end the search.
    fn cuts(&self, mut count: impl FnMut(u64) -> Result<()>) -> Result<Cuts> {
        let (mut cuts, index) = (Cuts::default(), self.bend.mesh.index());
        self.placements.iter().for_each(|placement| self.add_corners(placement, &mut cuts));
        if self.tolerance == f64::INFINITY {
            return Ok(Cuts { at: Vec::new(), ..cuts });
        }
        self.placements.iter().for_each(|placement| self.add_guards(placement, &mut cuts));
        let [first, last] = index.groups.extent();
        cuts.at.extend(index.rigid_beyond.into_iter().flatten().filter(|&end| first < end && end < last));
        let ends = self.bend.mesh.outlines().loops().iter().chain(&cuts.at);
        let mut ends: Vec<f64> = ends.map(|&end| index.bent_fraction(end)).collect();
        ends.sort_by(f64::total_cmp);
        ends.dedup();
        count(cuts.at.len() as u64 + 1)?;
        for pair in ends.windows(2) {
            let mut edges = vec![pair[0]];
            let (mut low, mut length) = (pair[0], f64::INFINITY);
            while low < pair[1] {
                let high = self.end_of_slice(low, pair[1], length);
                (low, length) = (high, high - low);
                edges.push(high);
                count((high < pair[1]).into())?;
            }
            self.even_out_last_two(&mut edges);
            cuts.at.extend(edges.windows(3).filter(|slices| self.needs_cut(slices)).map(|slices| slices[1]));
        }
        cuts.at.sort_by(f64::total_cmp);
        Ok(cuts)
    }

    /// The sag of a slice, as a share of what is allowed.
    fn excess(&self, slice: [f64; 2]) -> f64 {
        let sags = self.placements.iter().map(|placement| self.bend.sag(placement, slice));
        sags.map(|sag| sag.edges + sag.diagonals).fold(0.0, f64::max) / (PROBE_MARGIN * self.tolerance)
    }

    /// How far towards `end` a slice from `low` may reach. The search starts from the length `guess`.
    fn end_of_slice(&self, low: f64, end: f64, guess: f64) -> f64 {
        let (mut fits, mut fails, mut high) = (low, f64::INFINITY, end.min(low + guess));
        loop {
            let excess = self.excess([low, high]);
            if excess > 1.0 && high > low + MIN_SLICE {
                fails = high;
            } else if high == end || excess > NEAR_ENOUGH {
                return high;
            } else {
                fits = high;
            }
            if fits > low && fails - fits <= MIN_SLICE.max((1.0 - NEAR_ENOUGH) * (fits - low)) {
                return fits;
            }
            // Sag grows with the square of a slice's length. Where it does not, the bracket still shrinks.
            let aimed = low + (high - low) * (AIM / excess).sqrt().clamp(1.0 / 16.0, 4.0);
            high = match fits > low && fails.is_finite() {
                true => aimed.clamp(fits + 0.2 * (fails - fits), fits + 0.8 * (fails - fits)),
                false => aimed.max(low + MIN_SLICE).min(end),
            };
        }
    }

    /// The last slice is whatever is left, which may be a sliver.
    fn even_out_last_two(&self, edges: &mut [f64]) {
        let [.., low, cut, high] = edges else { return };
        let middle = low.midpoint(*high);
        if middle < *cut && self.excess([*low, middle]) <= 1.0 && self.excess([middle, *high]) <= 1.0 {
            *cut = middle;
        }
    }

    /// Whether the cut between two slices is needed, given their three edges.
    fn needs_cut(&self, edges: &[f64]) -> bool {
        let fine = FINE_ENOUGH * (edges[1] - edges[0]).min(edges[2] - edges[1]);
        self.bend.mesh.outlines().longest(edges[0], edges[2]).iter().any(|[start, end]| end - start > fine)
    }

    /// The distances of a copy's two ends, and of the nodes between them.
    fn ends_and_nodes(&self, placement: &Placement) -> Vec<f64> {
        let [from, to] =
            self.bend.mesh.index().bent_extent().map(|fraction| placement.unwrapped_distance(fraction));
        [from].into_iter().chain(self.bend.spline.nodes_between(from, to)).chain([to]).collect()
    }

    /// A mitred ring reaches along its legs, but has the corner's own roll and scale. Where those change, or the leg
    /// curves, a ring just clear of the mitre keeps the slices beyond it true.
    fn add_guards(&self, placement: &Placement, cuts: &mut Cuts) {
        let spline = self.bend.spline;
        let Some(limit) = spline.options.miter_limit else { return };
        let nodes = self.ends_and_nodes(placement);
        for (corner, next) in nodes.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]) {
            let pose = spline.pose(corner, Side::After);
            let Some([before, after]) = pose.corner else { continue };
            let slant = (before.distance(after) / (before + after).length()).min(limit);
            let reach =
                CLEAR_OF_MITER * slant * f64::from(self.bend.mesh.radius()) * pose.scale.abs().max_element();
            let guard = corner + reach.copysign(next - corner);
            let fits = before.distance(after) > VISIBLE_TURN && 2.0 * reach < (next - corner).abs();
            if fits && self.bend.drift(placement, [corner, guard]) > (1.0 - PROBE_MARGIN) * self.tolerance {
                cuts.at.push((guard - placement.from) / (placement.to - placement.from));
            }
        }
    }

    /// Adds the corners within a copy that are sharp enough to matter.
    fn add_corners(&self, placement: &Placement, cuts: &mut Cuts) {
        let (spline, index) = (self.bend.spline, self.bend.mesh.index());
        let [first, last] = index.bent_extent();
        let nodes = self.ends_and_nodes(placement);
        for (before, distance, after) in nodes.windows(3).map(|three| (three[0], three[1], three[2])) {
            let pose = spline.pose(distance, Side::After);
            let Some(turn) = pose.corner.map(|[before, after]| before.distance(after)) else { continue };
            let length = placement.to - placement.from;
            let fraction = (distance - placement.from) / length;
            // The mesh may have a ring there already.
            let is_at_corner =
                |&ring: &f64| spline.pose(placement.distance(ring), Side::After).corner.is_some();
            let ring =
                index.groups.near(fraction, NODE_MARGIN * spline.length() / length).filter(is_at_corner);
            let matters =
                turn > SHARP_TURN || turn * (distance - before).min(after - distance) > self.tolerance;
            let fraction = ring.unwrap_or(fraction);
            if fraction == first || fraction == last || !(matters || ring.is_some()) {
                continue;
            }
            cuts.at.push(fraction);
            // Where scale or roll steps, two rings would leave a gap between them.
            let arriving = spline.pose(distance, Side::Before);
            let is_whole = (arriving.rotation, arriving.scale) == (pose.rotation, pose.scale);
            let has_ring = ring.is_some() || self.tolerance.is_finite();
            if spline.options.miter_limit.is_some() && turn > VISIBLE_TURN && is_whole && has_ring {
                cuts.creases.push(fraction);
            }
        }
    }
}

//! Cut corners: each leg runs straight on, and is cut at the bisector's plane.
//!
//! A leg is an open spline of its own, and so goes straight on past its ends. It takes every copy that reaches it at
//! the distance that the copy has on the whole spline, so one that lies across a corner is on both legs.

use std::sync::Arc;

use glam::DVec3;

use super::piece::{Assembly, Piece, check_copies};
use crate::bend::{BendInputs, MeasuredBend, Placement, Side};
use crate::error::{Result, check_conflicts};
use crate::mesh::{HalfSpace, Mesh, Parting};
use crate::precision::NODE_MARGIN;
use crate::spline::Spline;

/// A leg runs on by at most this many times the mesh's reach from its axis. That is reached where legs are 14° apart.
const MAX_RUN_ON: f64 = 8.0;
/// Directions that are closer than this make no corner.
const MIN_TURN: f64 = 1e-4;

impl Assembly<'_> {
    /// Returns the assembly with its copies cut at each corner, as a carpenter mitres a frame, so that no face is
    /// stretched or turned over. Closed outlines get a face at the cut. An upright bend has corners only where it
    /// turns in plan.
    ///
    /// If the copies pass any corner, all the pieces then follow [legs](Piece::leg) and state an origin: the
    /// spline's first node, if they had none.
    ///
    /// # Errors
    ///
    /// - [`Error::Conflict`](crate::Error::Conflict) if the copies are [placed](crate::Fill::Place), or the spline
    ///   has a [`compat`](crate::SplineOptions::compat).
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if there are more than a million copies.
    pub fn cut_at_corners(&self) -> Result<Self> {
        let is_placed = self.pieces.iter().any(|piece| piece.bend.is_placed());
        check_conflicts(
            "corner \"cut\"",
            [("place", is_placed), ("compat", self.spline.options().compat.is_some())],
        )?;
        check_copies(self.copies())?;
        let is_cut = self.pieces.iter().any(|piece| piece.leg.is_some());
        let legs = if is_cut { Vec::new() } else { self.legs()? };
        if legs.is_empty() {
            return Ok(self.clone());
        }
        if self.spline.options().closed {
            // Each lap has a piece on every leg.
            let covered: f64 = self.occupied_ranges().iter().map(|[from, to]| to - from).sum();
            check_copies((covered / self.spline.length() * legs.len() as f64) as u64)?;
        }
        let mut pieces = Vec::new();
        for piece in &self.pieces {
            let bend = piece.measured(self.spline);
            for placement in bend.placements() {
                for (leg, start) in self.legs_near(&legs, bend, &placement) {
                    let mut lone = bend.lone_copy(&placement, [placement.from - start, placement.to - start]);
                    lone.origin = lone.origin.or(Some(self.spline.nodes()[0].position));
                    let cut = leg.cut(BendInputs::live(&piece.mesh, &leg.spline, &lone).measured());
                    pieces.extend(cut.map(|(mesh, parting)| Piece {
                        parting: Some(parting),
                        leg: Some(leg.spline.clone()),
                        leg_start: start,
                        ..piece.with(mesh, lone)
                    }));
                }
            }
        }
        Ok(self.with_pieces(pieces))
    }

    /// The legs in order; none if the copies pass no corner.
    fn legs(&self) -> Result<Vec<Leg>> {
        let (spline, occupied) = (self.spline.measured(), self.occupied_ranges());
        let (Some(&[start, _]), Some(&[_, end]), Some(piece)) =
            (occupied.first(), occupied.last(), self.pieces.first())
        else {
            return Ok(Vec::new());
        };
        let (margin, curves) = (2.0 * NODE_MARGIN * spline.length(), &spline.table.curves);
        let corner_at = |curve: usize| {
            let distance = curves[curve].distance[0];
            let past_start = distance - start - spline.laps_before(distance - start);
            let is_passed = (margin..end - start - margin).contains(&past_start)
                || (spline.options.closed && end - start > spline.length() - margin);
            let [before, after] =
                piece.measured(self.spline).section_of(spline.pose(distance, Side::After), 1.0).pose.corner?;
            (is_passed && !curves[curve].linked.is_empty() && before.distance(after) > MIN_TURN)
                .then_some((curve, Some([before, after])))
        };
        let mut corners: Vec<(usize, Option<[DVec3; 2]>)> = (0..curves.len()).filter_map(corner_at).collect();
        match corners.first() {
            None => return Ok(Vec::new()),
            Some(&(curve, tangents)) if spline.options.closed => {
                corners.push((curve + curves.len(), tangents))
            }
            Some(_) => corners = [&[(0, None)], &corners[..], &[(curves.len(), None)]].concat(),
        }
        let leg = |pair: &[(usize, Option<[DVec3; 2]>)]| {
            let [(first, entering), (last, leaving)] = [pair[0], pair[1]];
            let normals = [
                entering.map(|[before, after]| outward(-after, -before)),
                leaving.map(|[before, after]| outward(before, after)),
            ];
            Ok(Leg {
                spline: Arc::new(self.spline.leg(first..last)?),
                start: curves[first].distance[0],
                normals,
            })
        };
        corners.windows(2).map(leg).collect()
    }

    /// The legs that a copy may reach, each with the distance at which it starts on the copy's lap.
    fn legs_near<'l>(
        &self,
        legs: &'l [Leg],
        bend: MeasuredBend,
        placement: &Placement,
    ) -> Vec<(&'l Leg, f64)> {
        let (spline, count) = (bend.spline, legs.len() as i64);
        let [from, to] =
            bend.mesh.index().groups.extent().map(|fraction| placement.distance_in(bend.mesh, fraction));
        // Legs are numbered on through the laps of a loop.
        let number = |distance: f64| {
            let laps = spline.laps_before(distance - legs[0].start);
            (laps / spline.length()).round() as i64 * count
                + legs.partition_point(|leg| leg.start <= distance - laps).max(1) as i64
                - 1
        };
        let near = (number(from) - 1..=number(to) + 1)
            .filter(|number| spline.options.closed || (0..count).contains(number));
        let on_lap = near.map(|number| {
            let leg = &legs[number.rem_euclid(count) as usize];
            (leg, leg.start + number.div_euclid(count) as f64 * spline.length())
        });
        on_lap
            .filter(|(leg, start)| {
                to > start - leg.run_on(0, bend.mesh)
                    && from < start + leg.spline.length() + leg.run_on(1, bend.mesh)
            })
            .collect()
    }
}

/// The normal of the plane that cuts a leg that arrives along `own`, where the next leaves along `other`.
fn outward(own: DVec3, other: DVec3) -> DVec3 {
    let across = other.reject_from_normalized(own).normalize_or_zero();
    own + across * (own.distance(other) / (own + other).length()).min(MAX_RUN_ON)
}

struct Leg {
    spline: Arc<Spline>,
    /// Its distance along the whole spline.
    start: f64,
    /// At each end that is a corner, the normal of the plane, pointing away from the leg. Its part along the leg is 1.
    normals: [Option<DVec3>; 2],
}

impl Leg {
    /// How far past one of its ends some of a mesh may be kept, or more.
    fn run_on(&self, end: usize, mesh: &Mesh) -> f64 {
        let node = self.spline.nodes()[end * self.spline.curve_count()];
        let reach = f64::from(mesh.radius()) * node.scale[0].abs().max(node.scale[1].abs());
        self.normals[end].map_or(f64::INFINITY, |_| 2.0 * MAX_RUN_ON * reach)
    }

    /// What is left of the mesh of a bend of one copy on this leg, and where that may be parted.
    fn cut(&self, bend: MeasuredBend) -> Option<(Mesh, Parting)> {
        let (placement, mut mesh) = (bend.placements().next()?, bend.mesh.clone());
        let mut parting = Parting::of(&mesh);
        for (end, distance) in [0.0, self.spline.length()].into_iter().enumerate() {
            let Some(normal) = self.normals[end] else { continue };
            let [from, to] =
                mesh.index().groups.extent().map(|fraction| placement.distance_in(&mesh, fraction));
            if (from - distance).max(distance - to) > self.run_on(end, &mesh) {
                continue;
            }
            // Near the corner the copy is taken as straight: its centre is `origin + fraction * along`.
            let at_corner = bend.section_of(bend.spline.pose(distance, Side::After), 1.0);
            let (pose, origin, along) = if bend.bend.is_rigid() {
                let copy = bend.rigid_copy(&placement);
                (copy.middle.pose, copy.ends[0] - at_corner.pose.center, copy.ends[1] - copy.ends[0])
            } else {
                let direction = at_corner.pose.rotation * at_corner.direction;
                (
                    at_corner.pose,
                    direction * (placement.from - distance),
                    direction * (placement.to - placement.from),
                )
            };
            let (local, rate) = (pose.rotation.conjugate() * normal, normal.dot(along));
            if rate != 0.0 {
                let in_mesh = DVec3::new(rate, local.y * pose.scale.y, local.z * pose.scale.x) / rate.abs();
                let (limit, slant) = (
                    -normal.dot(origin) / rate.abs(),
                    in_mesh.with_x(0.0).length() * f64::from(mesh.radius()),
                );
                mesh = mesh.clipped(HalfSpace { normal: in_mesh, limit }, true)?;
                // The face at the cut stays in one chunk.
                let [low, high] = parting.within;
                parting.within =
                    if rate > 0.0 { [low, high.min(limit - slant)] } else { [low.max(slant - limit), high] };
            }
        }
        Some((mesh, parting))
    }
}

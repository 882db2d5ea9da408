//! Notes on keys that are valid but will look wrong, each with its remedy.

use glam::DVec3;

use super::meshes::NamedMesh;
use crate::bend::Side;
use crate::io::document::{BendKeys, CornerKey, Defaults, FillKey, PlaceKey, SplineKeys};
use crate::{Assembly, Bend, Carve, Frame, Ground, Spline};

/// A curve strays visibly if it does so by this fraction of its node's shorter leg.
const VISIBLE_STRAY: f64 = 0.25;
/// The most that a cubic moves for each unit that one of its handles does.
const HANDLE_WEIGHT: f64 = 4.0 / 9.0;
/// A corner is visibly thin below this fraction of the mesh's width.
const VISIBLY_THIN: f64 = 0.95;
/// A bank shows from this many degrees, on a mesh that is this many times as wide as it is high.
const VISIBLE_BANK: f64 = 5.0;
const FLAT: f32 = 4.0;
/// A spline whose tangent gets this upright is no road, and has no level to keep to.
const STEEP: f64 = 0.9;
/// A rigid copy that is stretched by more than this factor was probably meant to keep its size.
const VISIBLE_STRETCH: f64 = 2.0;
/// Ground that is this far over a spline covers it.
const COVERED: f64 = 0.01;
/// A distance of this many times a spline's length is no rounding of its end.
const PAST_THE_END: f64 = 1.001;

/// What the defaults do to a spline.
#[derive(Clone, Default)]
pub(super) struct Traits {
    /// How far it strays, where it does so for want of a `handle_limit`.
    stray: Option<f64>,
    /// It has no `miter_limit`, though nobody asked for that.
    lacks_miter: bool,
    /// Its greatest bank in degrees, if it states no frame and no bank.
    bank: Option<f64>,
}

impl Traits {
    /// Of a spline as it is stated, before its steps. `source` is of the one that it is `from`.
    pub fn new(keys: &SplineKeys, stated: &Spline, defaults: Defaults, source: Option<&Self>) -> Self {
        let is_old = defaults.limit.is_none() && stated.options().compat.is_none();
        let inherited = source.cloned().unwrap_or_else(|| Self {
            stray: (is_old && keys.corner_radius.is_none()).then(|| stray(stated)).flatten(),
            lacks_miter: is_old,
            bank: bank(stated),
        });
        Self {
            stray: inherited.stray.filter(|_| keys.handle_limit.is_none()),
            lacks_miter: inherited.lacks_miter && keys.miter_limit.is_none(),
            bank: inherited.bank.filter(|_| keys.frame.is_none()),
        }
    }
}

fn stray(spline: &Spline) -> Option<f64> {
    let (nodes, options) = (spline.nodes(), spline.options());
    let position = |index: usize| DVec3::from(nodes[index % nodes.len()].position);
    let inner = if options.closed { 1..nodes.len() + 1 } else { 1..nodes.len() - 1 };
    let is_automatic = |&index: &usize| {
        nodes[index % nodes.len()].handle_in.or(nodes[index % nodes.len()].handle_out).is_none()
    };
    let stray_at = |index: usize| {
        let legs = [position(index) - position(index - 1), position(index + 1) - position(index)];
        let [free, limited] = [None, Defaults::LATEST.limit]
            .map(|limit| crate::spline::automatic_handles(legs, options.smoothing, limit));
        let across = |side: usize| {
            (free[side] - limited[side]).reject_from_normalized(legs[side].normalize_or_zero()).length()
        };
        let stray = HANDLE_WEIGHT * across(0).max(across(1));
        (stray > VISIBLE_STRAY * legs[0].length().min(legs[1].length())).then_some(stray)
    };
    inner.filter(is_automatic).filter_map(stray_at).reduce(f64::max)
}

fn bank(spline: &Spline) -> Option<f64> {
    let (options, nodes) = (spline.options(), spline.nodes());
    let states_bank = options.twist != 0.0 || nodes.iter().any(|node| node.roll != 0.0 || node.up.is_some());
    let is_level = nodes.iter().all(|node| node.position[1] == nodes[0].position[1]);
    if states_bank
        || is_level
        || options.frame == Frame::Up
        || options.compat.is_some()
        || options.rest_direction.is_some()
    {
        return None;
    }
    let (spline, mut most) = (spline.measured(), 0.0_f64);
    for piece in &spline.table.linked {
        let rotation = spline.pose(piece.end, Side::Before).rotation;
        if (rotation * DVec3::X).y.abs() > STEEP {
            return None;
        }
        most = most.max((rotation * DVec3::Z).y.atan2((rotation * DVec3::Y).y).abs().to_degrees());
    }
    (most > VISIBLE_BANK).then_some(most)
}

/// Advice on one bend along one spline. `mesh` is its first.
pub(super) fn on_bend(
    keys: &BendKeys,
    bend: &Bend,
    mesh: &NamedMesh,
    assembly: &Assembly,
    traits: &Traits,
) -> Vec<String> {
    let (spline, mut advice) = (&keys.spline, Vec::new());
    if let Some(stray) = traits.stray {
        advice.push(format!(
            "its spline swings out by about {stray:.3} where a long leg meets a short one; give {spline:?} \"handle_limit\": 4, or use version 2"
        ));
    }
    let is_bent_round = traits.lacks_miter && !bend.is_rigid() && keys.corner != Some(CornerKey::Cut);
    if let Some((distance, width)) = is_bent_round.then(|| thin_corner(bend, assembly.spline())).flatten() {
        advice.push(format!(
            "the corner at distance {distance:.3} is only {:.0}% as thick as the mesh; give {spline:?} \"miter_limit\": 4, or use version 2",
            100.0 * width
        ));
    }
    if let Some(bank) = traits.bank.filter(|_| mesh.size.z > FLAT * mesh.size.y && !bend.upright) {
        advice.push(format!(
            "the default frame banks this flat mesh by up to {bank:.0}°; give {spline:?} \"frame\": \"up\" to keep it level, or \"minimal-twist\" to keep the bank"
        ));
    }
    if let Some(stretch) = rigid_stretch(keys, assembly).filter(|&stretch| stretch > VISIBLE_STRETCH) {
        advice.push(format!("fit makes its rigid copies {stretch:.1} times as long as the mesh; use \"place\" to keep their size"));
    }
    let (length, is_open) = (assembly.spline().length(), !assembly.spline().options().closed);
    if let Some(PlaceKey::At(distances)) = &keys.place
        && let Some(distance) =
            distances.iter().find(|distance| is_open && distance.abs() > PAST_THE_END * length)
    {
        advice.push(format!("its copy at {distance} is past the end of {spline:?}, which is {length:.3} long; use a smaller distance"));
    }
    if keys.place == Some(PlaceKey::Corners) && assembly.copies() == 0 {
        advice.push(format!(
            "it has no corners to place copies at; give {spline:?} \"smoothing\": 0, or place on \"nodes\""
        ));
    }
    advice
}

/// Advice on a bend that the carved ground still covers, as one with large triangles does.
pub(super) fn on_carve(assembly: &Assembly, carve: Carve, ground: &Ground) -> Option<String> {
    const PROBES: usize = 256;
    let ranges = assembly.occupied_ranges();
    let steps = PROBES.div_ceil(ranges.len().max(1));
    let mut distances = ranges.iter().flat_map(|[from, to]| {
        (0..steps).map(move |step| from + (to - from) * (step as f64 + 0.5) / steps as f64)
    });
    let is_covered = |&distance: &f64| {
        let center = assembly.spline().measured().center(distance);
        ground
            .height_at(center.x, center.z)
            .is_some_and(|height| height > center.y + (-carve.depth).max(0.0) + COVERED)
    };
    let distance = distances.find(is_covered)?;
    Some(format!(
        "the carved ground still covers it at distance {distance:.3}, since carving adds no vertices; use a finer ground, or a wider margin"
    ))
}

/// The first corner in a bend's interval that is visibly thin, and the fraction of its width that is left there.
fn thin_corner(bend: &Bend, spline: &Spline) -> Option<(f64, f64)> {
    let spline = spline.measured();
    let [start, end] = bend.interval(spline);
    spline.nodes_between(start, end.min(start + spline.length())).find_map(|distance| {
        let [before, after] = spline.pose(distance, Side::After).corner?;
        Some((distance, before.midpoint(after).length())).filter(|&(_, width)| width < VISIBLY_THIN)
    })
}

fn rigid_stretch(keys: &BendKeys, assembly: &Assembly) -> Option<f64> {
    let tiles = assembly.pieces().iter().filter(|piece| piece.tile == usize::from(keys.start_cap.is_some()));
    let piece = tiles
        .filter(|piece| piece.bend.rigid && keys.fill == Some(FillKey::Fit))
        .find(|piece| piece.mesh.span_length() > 0.0)?;
    let copy = piece.measured(assembly.spline()).placements().next()?;
    Some((copy.to - copy.from) / piece.mesh.span_length())
}

pub(super) const END_FACES: &str = "it covers a whole loop, so its end faces lie inside it; give its mesh \"end_faces\": false, or use version 2";
pub(super) const BROKEN_CYCLE: &str = "its copies are no whole number of cycles of its variants, so the pattern breaks at the loop's seam; state a count, or use version 2";

pub(super) fn repeated_name(name: &str) -> String {
    format!(
        "several nodes of the output are named {name:?}; name the bends, or set \"unique_names\": true, or use version 2"
    )
}

//! Roll that other programs blend by a curve's parameter, where splinebend blends by distance.

use glam::DVec3;

use crate::io::Result;
use crate::io::limits::NODES;
use crate::spline::Bezier;
use crate::{Node, Spline};

/// How far the roll may stray between nodes, in radians: about 0.06°.
const TOLERANCE: f64 = 1e-3;
const MAX_HALVINGS: u32 = 8;

/// Adds minor nodes where the two blends differ. The nodes must state both handles.
/// `turn` gives the angle that a curve spreads by its parameter, from a spline of that curve alone.
pub(super) fn blend_by_parameter(nodes: &[Node], turn: impl Fn(&Spline) -> Result<f64>) -> Result<Vec<Node>> {
    let mut all = Vec::from_iter(nodes.first().copied());
    for pair in nodes.windows(2) {
        let (start, end, curve) = (pair[0], pair[1], Spline::new(pair.iter().copied())?);
        let (angle, length) = (turn(&curve)?, curve.length());
        let share = |t: f64| Ok::<_, crate::Error>(curve.distance_at(t)? / length);
        let cuts = if length > 0.0 && angle.abs() > TOLERANCE { cuts(angle, share)? } else { Vec::new() };
        let handles = [start.handle_out, end.handle_in].map(|handle| DVec3::from(handle.unwrap_or_default()));
        let bezier = Bezier::new([start.position.into(), end.position.into()], handles);
        let mut before = 0.0;
        for t in cuts.iter().copied().chain([1.0]) {
            let mut node = end;
            if t < 1.0 {
                let roll = start.roll + (end.roll - start.roll) * share(t)? + angle * (t - share(t)?);
                node = Node::new(bezier.point(t)).with_roll(roll).with_minor(true);
            }
            if let Some(last) = all.last_mut().filter(|_| !cuts.is_empty()) {
                let handle = |at: f64| bezier.derivatives(at)[0] * ((t - before) / 3.0);
                (last.handle_out, node.handle_in) = (Some(handle(before).into()), Some((-handle(t)).into()));
            }
            all.push(node);
            before = t;
        }
        NODES.check(all.len())?;
    }
    Ok(all)
}

/// The parameters at which a curve needs nodes, in order. `share` gives the share of its length up to a parameter.
fn cuts(angle: f64, share: impl Fn(f64) -> crate::Result<f64>) -> Result<Vec<f64>> {
    let (mut cuts, mut pending) = (Vec::new(), vec![(0.0_f64, 1.0, 0)]);
    while let Some((low, high, halvings)) = pending.pop() {
        let (first, last, mut worst) = (share(low)?, share(high)?, 0.0_f64);
        for fraction in [0.25, 0.5, 0.75] {
            let by_distance = (share(low + (high - low) * fraction)? - first) / (last - first);
            worst = worst.max((angle * (high - low) * (by_distance - fraction)).abs());
        }
        if worst > TOLERANCE && halvings < MAX_HALVINGS {
            pending
                .extend([(low.midpoint(high), high, halvings + 1), (low, low.midpoint(high), halvings + 1)]);
        } else if high < 1.0 {
            cuts.push(high);
        }
    }
    Ok(cuts)
}

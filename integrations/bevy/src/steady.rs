//! Steady frames as a component.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::query::Allow;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

use crate::BendSpline;

/// Keeps the frames of this entity's [`BendSpline`] from popping. It calls
/// [`Spline::steady`](splinebend::Spline::steady) in each frame in which the spline has changed, and then
/// until the frames have settled.
///
/// Edit the spline in place: a new one has no past. For a teleport, call its `reset_steady`.
#[derive(Component, Clone, Debug)]
#[component(on_remove = forget_past)]
pub struct SteadyFrames {
    /// The most that a node twists in one frame, in radians. If it is negative or not finite, the spline's bends
    /// get a [`BendError`](crate::BendError).
    pub max_twist: f64,
    /// Why `max_twist` was refused, which the spline's bends then report.
    pub(crate) fault: Option<splinebend::Error>,
}

impl SteadyFrames {
    /// Returns steady frames in which a node twists by at most `max_twist` radians a frame. The default is 2°.
    pub fn new(max_twist: f64) -> Self {
        Self { max_twist, fault: None }
    }
}

impl Default for SteadyFrames {
    /// 2° a frame.
    fn default() -> Self {
        Self::new(2_f64.to_radians())
    }
}

pub(crate) fn steady_splines(mut splines: Query<(&mut BendSpline, &mut SteadyFrames), Allow<Disabled>>) {
    splines.par_iter_mut().for_each(|(mut spline, mut frames)| {
        if spline.is_changed() || frames.is_changed() || (frames.fault.is_none() && !spline.is_settled()) {
            frames.bypass_change_detection().fault = spline.steady(frames.max_twist).err();
            // Asking takes the step. Left for later, each world would take it for itself.
            spline.is_settled();
        }
    });
}

fn forget_past(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut spline) = world.get_mut::<BendSpline>(context.entity) {
        spline.reset_steady();
    }
}

//! The drawing that `render` and `edit` share.

mod camera;
mod extent;
mod pipelines;
mod renderer;
mod surfaces;
mod uniforms;

use std::sync::{Arc, mpsc};

pub use camera::Camera;
#[cfg(feature = "editor")]
pub use camera::FIELD_OF_VIEW;
pub use extent::Extent;
use glam::DVec3;
pub use renderer::{Canvas, Renderer};
use splinebend::io::Scene;
use splinebend::wgpu_30::wgpu;
use splinebend::{Bend, BendId, BendSet, Mesh, Node, Spline};

/// Degrees of yaw and pitch from which a scene is first seen.
pub const FIRST_ANGLES: [f64; 2] = [20.0, 25.0];

/// A scene's bends and its ground, all relative to one point near them, and that point. A scene far from the
/// world's origin is then drawn precisely, and with one transform.
pub fn with_one_origin(scene: Scene) -> splinebend::Result<(BendSet, DVec3)> {
    let first_spline = scene.splines().next().map(|(_, id)| id);
    let ground = scene.ground().map(|ground| ground.mesh().clone());
    let mut set = scene.into_set();
    if let Some(mesh) = ground {
        add_unbent(&mut set, mesh)?;
    }
    let bends = Vec::from_iter(set.bends());
    let origin = match bends.first().map(|&bend| set.spline_of(bend)).transpose()?.or(first_spline) {
        Some(spline) => set.spline(spline)?.nodes()[0].position,
        None => [0.0; 3],
    };
    for bend in bends {
        set.set_bend(bend, set.bend(bend)?.with_origin(origin))?;
    }
    Ok((set, origin.into()))
}

/// Adds a mesh as it is, by a straight bend along its own X.
pub fn add_unbent(set: &mut BendSet, mesh: Mesh) -> splinebend::Result<BendId> {
    let axis = set.add_spline(Spline::new(mesh.span().map(|x| Node::new([x, 0.0, 0.0])))?);
    let mesh = set.add_mesh(mesh);
    set.add_bend(mesh, axis, Bend::default())
}

/// Collects the errors of a device, at which wgpu would otherwise panic.
pub fn catch_failures(device: &wgpu::Device) -> mpsc::Receiver<String> {
    let (sender, failures) = mpsc::channel();
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(sender.send(error.to_string()))));
    failures
}

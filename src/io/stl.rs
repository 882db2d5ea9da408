//! Writing binary STL: bare triangles, in the scene's own axes and units.

use glam::Vec3;

use super::Result;
use super::export::{Export, Node, Surface};
use super::limits::OUTPUT_TRIANGLES;
use super::output::Output;

const HEADER_BYTES: usize = 80;
/// An `f32` holds a coordinate to about this fraction of itself…
const ROUNDING: f64 = 6e-8;
/// …which shows once it is this fraction of the whole shape.
const VISIBLE: f64 = 1e-5;

/// Fills `output`, and returns what STL cannot hold.
pub(super) fn write(export: &Export, output: &mut Output) -> Result<Vec<&'static str>> {
    let nodes = export.nodes.iter().filter(|node| !node.is_coarser);
    let surfaces: Vec<(&Node, &Surface)> = nodes
        .flat_map(|node| export.shapes[node.shape].surfaces.iter().map(move |surface| (node, surface)))
        .collect();
    let count: u64 = surfaces.iter().map(|(_, surface)| surface.index_count() / 3).sum();
    OUTPUT_TRIANGLES.check(count)?;
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    output.fill(|out| {
        // A header that began with "solid" would be taken for the text form.
        write!(out, "{:HEADER_BYTES$}", concat!("splinebend ", env!("CARGO_PKG_VERSION")))?;
        out.write_all(&(count as u32).to_le_bytes())?;
        for (node, surface) in &surfaces {
            let points: Vec<Vec3> =
                surface.positions().map(|position| node.point(position).as_vec3()).collect();
            (low, high) =
                points.iter().fold((low, high), |(low, high), &point| (low.min(point), high.max(point)));
            for [a, b, c] in surface
                .triangles(node.is_mirrored())
                .map(|corners| corners.map(|corner| points[corner as usize]))
            {
                let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_or_zero().as_vec3();
                let vectors = [normal, a, b, c].map(|vector| vector.to_array().map(f32::to_le_bytes));
                out.write_all(vectors.as_flattened().as_flattened())?;
                out.write_all(&[0; 2])?;
            }
        }
        Ok(())
    })?;
    let is_far = count > 0
        && ROUNDING * f64::from(low.abs().max(high.abs()).max_element())
            > VISIBLE * f64::from(low.distance(high));
    let losses = [
        (
            surfaces.iter().any(|(_, surface)| surface.material.is_some() || surface.label.has_colors),
            "materials and colours",
        ),
        (export.nodes.iter().any(|node| node.is_coarser), "any LOD but the first"),
        (is_far, "precise positions this far from the origin"),
    ];
    Ok(losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect())
}

//! What can be worked out from a bend without bending its vertices.

use glam::{DMat4, DVec2, DVec3};

use super::fill::unit;
use super::tiling::Role;
use super::{Bend, BendView, FEWER_VERTICES};
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude, check_size};
use crate::mesh::{MAX_VERTICES, Mesh};
use crate::spline::Spline;

const MAX_CHUNKS: u64 = 100_000;

impl Bend {
    /// The mesh, cut across its axis until its bent surface is within `tolerance` of the true bend.
    /// It gets an edge loop at each corner too. Every attribute is interpolated, and there are no
    /// cracks or T-junctions. A rigid bend needs no cuts.
    pub fn slice(&self, mesh: &Mesh, spline: &Spline, tolerance: f64) -> Result<Mesh> {
        check_distance("the slice tolerance", tolerance)?;
        BendView::checked(mesh, spline, self, DVec3::ZERO)?.sliced(tolerance)
    }

    /// Where a point goes in one copy, in world coordinates. The point is in the space of
    /// [`Mesh::data`], and need not be a vertex.
    pub fn point(
        &self,
        mesh: &Mesh,
        spline: &Spline,
        copy: u64,
        point: impl Into<[f64; 3]>,
    ) -> Result<[f64; 3]> {
        let [x, y, z] = point.into();
        check_magnitude(&[x, y, z], MAX_COORDINATE, || "the point".into())?;
        let view = BendView::checked(mesh, spline, self, DVec3::ZERO)?;
        let mut placements = view.placements();
        let copies = placements.remaining();
        placements.advance(copy.min(copies));
        let placement = placements.next().ok_or_else(|| {
            Error::invalid_number("the copy", copy as f64, format!("a number below {copies}"))
        })?;
        let share = (x - mesh.span()[0]) / unit(mesh.span_length());
        Ok(view.postures(&placement).at(share).place(DVec2::new(y, z)).to_array())
    }

    /// The transform of each copy as if the bend were rigid, for a renderer's own instancing. Each
    /// is a column-major matrix from the space of [`Mesh::data`] to the world, less `origin` if set.
    pub fn transforms<'a>(
        &'a self,
        mesh: &'a Mesh,
        spline: &'a Spline,
    ) -> Result<impl Iterator<Item = [[f32; 4]; 4]> + 'a> {
        let view = BendView::checked(mesh, spline, self, DVec3::ZERO)?;
        check_size("the number of copies", view.placements().remaining(), MAX_VERTICES, FEWER_VERTICES)?;
        let start = mesh.span()[0];
        Ok(view.placements().map(move |placement| {
            let (posture, length) = view.rigid_posture(&placement);
            // A flat mesh has no length to stretch, and its matrix must still have an inverse.
            let stretch =
                if mesh.span_length() == 0.0 && posture.stretch == 0.0 { 1.0 } else { posture.stretch };
            let (pose, scale) =
                (posture.pose, DVec3::new(stretch, posture.pose.scale.y, posture.pose.scale.x));
            let placed = DMat4::from_scale_rotation_translation(
                scale,
                pose.rotation,
                pose.center - length / 2.0 - view.origin,
            );
            (placed * DMat4::from_translation(DVec3::X * -start)).as_mat4().to_cols_array_2d()
        }))
    }

    /// Meshes and bends that together give just what this one does, each about `length` long, so
    /// that each can be culled by its own bounds. Whole copies are kept together; a copy that is
    /// longer than `length` has its triangles shared out.
    pub fn chunks(&self, mesh: &Mesh, spline: &Spline, length: f64) -> Result<Vec<(Mesh, Self)>> {
        check_distance("the chunk length", length)?;
        let view = BendView::checked(mesh, spline, self, DVec3::ZERO)?;
        check_size("the bend's vertex count", view.vertex_count(), MAX_VERTICES, FEWER_VERTICES)?;
        let (mut firsts, mut start, mut longest) = (Vec::new(), f64::NAN, 0.0_f64);
        for placement in view.placements() {
            if !(start..=start + length * (1.0 + 1e-6)).contains(&placement.to) {
                firsts.push(placement.place);
                check_chunks(firsts.len() as u64)?;
                start = placement.from;
            }
            longest = longest.max(placement.to - placement.from);
        }
        let parts =
            if mesh.data().indices.is_empty() { 1.0 } else { (longest / length - 1e-6).ceil().max(1.0) };
        check_chunks((parts * firsts.len() as f64) as u64)?;
        let meshes = if parts > 1.0 { mesh.parted(parts as usize) } else { vec![mesh.clone()] };

        let ends = firsts.iter().skip(1).copied().chain([self.role.places[1]]);
        let bends = firsts
            .iter()
            .zip(ends)
            .map(|(&first, end)| Self { role: Role { places: [first, end], ..self.role }, ..*self });
        Ok(bends.flat_map(|bend| meshes.iter().map(move |mesh| (mesh.clone(), bend))).collect())
    }
}

fn check_chunks(count: u64) -> Result<()> {
    check_size("the number of chunks", count, MAX_CHUNKS, "use longer chunks")
}

fn check_distance(item: &str, value: f64) -> Result<()> {
    if value > 0.0 && value <= MAX_COORDINATE {
        Ok(())
    } else {
        Err(Error::invalid_number(item, value, "a positive distance"))
    }
}

//! Welding, step by step.

use glam::{DVec3, Vec3};

use super::patches::edges;
use super::points::{Points, shared_vertices};
use super::{joints, seams};
use crate::bake::Baked;
use crate::error::{Result, check_conflicts, check_size};
use crate::mesh::{MeshData, Primitive, compact};

/// Points within this fraction of the greatest coordinate are one: about ten steps of an `f32`.
const SAME_POINT: f64 = 1e-6;
/// But they are never as far apart as this fraction of a short edge, or a thin wire on a long path would collapse.
const MAX_SHIFT: f64 = 0.25;
const MAX_TRIANGLES: u64 = 30_000_000;

/// One mesh of a welded surface, from [`weld`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Welded {
    /// The point in world coordinates that the positions are relative to.
    pub origin: [f64; 3],
    /// The mesh, with the primitives of its source. Some of those may now be empty.
    pub data: MeshData,
    /// How many of its edges lack a face that runs the other way, in any of the meshes. If none has any, the
    /// surface is closed.
    pub open_edges: usize,
}

/// Drops the faces where copies meet, closes the seams, and shares the vertices whose attributes agree. It returns
/// one mesh for each group.
///
/// A group's results must come from one source mesh, as the pieces of a chunk do. The seams between groups are
/// closed too. Two faces are dropped if they are flat, have one outline and face each other.
///
/// # Errors
///
/// - [`Error::Conflict`](crate::Error::Conflict) if the results differ in origin, those of one group differ in
///   their attributes or number of primitives, or one no longer has a finite value for each vertex.
/// - [`Error::TooLarge`](crate::Error::TooLarge) if they have more than 30 million triangles in all.
/// - [`Error::OutOfMemory`](crate::Error::OutOfMemory) if a result cannot be expanded to a mesh.
///
/// # Examples
///
/// ```
/// # use splinebend::*;
/// let line = Spline::new([[0.0, 0.0, 0.0], [5.0, 0.0, 0.0]].map(Node::new))?;
/// let boxes = bake(&Mesh::new(Profile::cuboid(1.0, 1.0).extrude()?)?, &line, Bend::new(Fill::Fit { count: None }))?;
/// let bar = &weld(&[&[boxes]])?[0];
/// assert_eq!((bar.data.indices.len() / 3, bar.open_edges), (44, 0));
/// # Ok::<(), Error>(())
/// ```
pub fn weld(groups: &[&[Baked]]) -> Result<Vec<Welded>> {
    let results = || groups.iter().copied().flatten();
    let origin = results().next().map_or([0.0; 3], |first| first.origin);
    let has_two_sources = |group: &&[Baked]| {
        let mut forms = group.iter().filter(|baked| baked.copies > 0).map(form);
        forms.next().is_some_and(|first| forms.any(|other| other != first))
    };
    check_conflicts(
        "weld",
        [
            ("results of different origins", results().any(|baked| baked.origin != origin)),
            ("a group of meshes with different attributes", groups.iter().any(has_two_sources)),
            ("a result whose vertices have been changed", !results().all(Baked::is_intact)),
        ],
    )?;
    check_weld(
        results().map(|baked| baked.copies as u64 * baked.mesh().data().drawn_index_count() / 3).sum(),
    )?;

    let reach =
        results().flat_map(|baked| baked.positions.as_flattened()).fold(0.0, |most, x| x.abs().max(most));
    let mut points = Points::new((SAME_POINT * f64::from(reach)).min(MAX_SHIFT * short_edge(results())));
    let mut shells = groups.iter().map(|group| Shell::new(group, &mut points)).collect::<Result<Vec<_>>>()?;
    joints::drop_joints(groups, &mut shells, &points);
    shells.iter_mut().for_each(Shell::drop_collapsed);
    let open_edges = seams::close(&mut shells, &points);
    let finish =
        |(shell, open_edges): (Shell, usize)| Welded { origin, data: shell.finish(&points), open_edges };
    Ok(shells.into_iter().zip(open_edges).map(finish).collect())
}

pub(crate) fn check_weld(triangles: u64) -> Result<()> {
    check_size(
        "the number of triangles to weld",
        triangles,
        MAX_TRIANGLES,
        "weld a shorter stretch, or slice less finely",
    )
}

/// The length that the shortest edges of one triangle in ten are under, from the first copy of each result.
fn short_edge<'a>(results: impl Iterator<Item = &'a Baked>) -> f64 {
    let mut lengths = Vec::new();
    for baked in results.filter(|baked| baked.copies > 0) {
        let length = |ends: [u32; 2]| {
            let [from, to] = ends.map(|vertex| position(baked.positions[vertex as usize]));
            from.distance(to)
        };
        let shortest = faces_of(baked.mesh().data())
            .map(|face| edges(face.vertices).map(length).into_iter().fold(f64::MAX, f64::min));
        lengths.extend(shortest.filter(|&length| length > 0.0));
    }
    let tenth = lengths.len() / 10;
    if lengths.is_empty() { 0.0 } else { *lengths.select_nth_unstable_by(tenth, f64::total_cmp).1 }
}

/// What the results in a group must have in common.
fn form(baked: &Baked) -> impl PartialEq {
    let data = baked.mesh().data();
    let lacks = [baked.tangents.is_empty(), baked.uvs.is_empty(), data.colors.is_empty()];
    (lacks, Vec::from_iter(data.uv_sets.iter().map(Vec::is_empty)), data.custom.len(), data.primitives.len())
}

/// The copies of one group, as they are being welded.
#[derive(Default)]
pub(super) struct Shell {
    /// The vertices of result after result. Its primitives give only their materials.
    pub data: MeshData,
    /// The number of each vertex's point.
    pub points: Vec<u32>,
    /// Those of result after result, and in each of copy after copy.
    pub faces: Vec<Face>,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub vertices: [u32; 3],
    pub primitive: u32,
    pub is_dropped: bool,
}

/// A mesh's triangles, in the order that each copy has them in a [`Shell`].
pub(super) fn faces_of(data: &MeshData) -> impl Iterator<Item = Face> {
    (0..).zip(&data.primitives).flat_map(|(primitive, range)| {
        let triangles = data.indices_of(range).as_chunks::<3>().0.iter();
        triangles.map(move |&vertices| Face { vertices, primitive, is_dropped: false })
    })
}

pub(super) fn position(position: [f32; 3]) -> DVec3 {
    Vec3::from(position).as_dvec3()
}

impl Shell {
    fn new(group: &[Baked], points: &mut Points) -> Result<Self> {
        let mut shell = Self::default();
        for baked in group.iter().filter(|baked| baked.copies > 0) {
            let (source, start) = (baked.mesh().data(), shell.data.positions.len());
            for first in (0..baked.copies).map(|copy| (start + copy * source.positions.len()) as u32) {
                let moved =
                    |face: Face| Face { vertices: face.vertices.map(|vertex| first + vertex), ..face };
                shell.faces.extend(faces_of(source).map(moved));
            }
            shell.data.append_vertices(baked.clone().into_mesh_data()?);
            shell.data.primitives.clone_from(&source.primitives);
        }
        shell.points = shell.data.positions.iter().map(|&position| points.number(position)).collect();
        Ok(shell)
    }

    pub fn points_of(&self, face: &Face) -> [u32; 3] {
        face.vertices.map(|vertex| self.points[vertex as usize])
    }

    /// Removes the dropped faces, and those with two corners in one place.
    fn drop_collapsed(&mut self) {
        let mut faces = std::mem::take(&mut self.faces);
        faces.retain(|face| {
            let [a, b, c] = self.points_of(face);
            !face.is_dropped && a != b && b != c && c != a
        });
        self.faces = faces;
    }

    fn finish(mut self, points: &Points) -> MeshData {
        self.data.positions = self.points.iter().map(|&point| points.positions[point as usize]).collect();
        let shared = shared_vertices(&self.data, &self.points);
        self.faces.sort_by_key(|face| face.primitive);
        let corners: Vec<u32> =
            self.faces.iter().flat_map(|face| face.vertices.map(|vertex| shared[vertex as usize])).collect();
        let (vertices, indices) = compact(&corners);
        let start = |primitive: u32| 3 * self.faces.partition_point(|face| face.primitive < primitive) as u32;
        let primitives = (0..)
            .zip(&self.data.primitives)
            .map(|(index, old)| Primitive::new(start(index)..start(index + 1), old.material));
        MeshData { indices, primitives: primitives.collect(), ..self.data.with_only(&vertices) }
    }
}

//! What writers are given: shapes of plain vertices, and nodes that place them. It knows nothing of scenes.

use std::borrow::Cow;

use glam::{DQuat, DVec3, Vec3};

use super::material::Material;
use super::model::{Labels, Part};
use crate::mesh::compact;
use crate::query::Transform;
use crate::{Baked, MeshData};

/// A translation that f32 rounds by less than this is written as it is. That is any within about 200 of the origin.
const NOTICEABLE_ROUNDING: f64 = 1e-5;
/// A millimetre, where units are metres.
const VISIBLE_ROUNDING: f64 = 1e-3;
/// Vertices that moved by more than this many times their reach would lose precision of their own.
const MAX_SHIFT: f64 = 64.0;

/// All that goes into a file.
#[derive(Default)]
pub(super) struct Export<'a> {
    pub nodes: Vec<Node<'a>>,
    pub shapes: Vec<Shape<'a>>,
    pub materials: &'a [Material],
}

/// A shape in its place.
pub(super) struct Node<'a> {
    pub name: Cow<'a, str>,
    /// An index into [`Export::shapes`].
    pub shape: usize,
    pub transform: Transform,
    /// It is a lower level of detail of another node.
    pub is_coarser: bool,
}

/// One mesh, which several nodes may share.
pub(super) struct Shape<'a> {
    pub name: &'a str,
    /// Only those that have triangles.
    pub surfaces: Vec<Surface<'a>>,
    pub copyright: Option<&'a str>,
}

/// One primitive of a shape.
pub(super) struct Surface<'a> {
    pub label: &'a Part,
    /// An index into [`Export::materials`].
    pub material: Option<usize>,
    runs: Vec<Run<'a>>,
    /// What is added to each position.
    shift: Option<Vec3>,
}

/// Copy after copy of a mesh. What a bend does not change is the source's in each.
#[derive(Clone, Copy)]
pub(super) struct Copies<'a> {
    pub source: &'a MeshData,
    pub count: usize,
    pub positions: &'a [[f32; 3]],
    pub normals: &'a [[f32; 3]],
    pub tangents: &'a [[f32; 4]],
    /// In place of the source's first UV set, unless it is empty.
    pub uvs: &'a [[f32; 2]],
}

/// One primitive of some copies.
struct Run<'a> {
    copies: Copies<'a>,
    /// The source's vertices that it has. A lone primitive has them all, so that the output's order is the source's.
    vertices: Option<Vec<u32>>,
    /// Its triangles, counting in those.
    indices: Cow<'a, [u32]>,
}

impl<'a> From<&'a MeshData> for Copies<'a> {
    fn from(source: &'a MeshData) -> Self {
        Self {
            source,
            count: 1,
            positions: &source.positions,
            normals: &source.normals,
            tangents: &source.tangents,
            uvs: &[],
        }
    }
}

impl<'a> From<&'a Baked> for Copies<'a> {
    fn from(baked: &'a Baked) -> Self {
        let Baked { positions, normals, tangents, uvs, .. } = baked;
        Self { source: baked.mesh().data(), count: baked.copies, positions, normals, tangents, uvs }
    }
}

/// What is lost of a translation when it is rounded to f32.
fn rounding_of(translation: DVec3) -> DVec3 {
    translation - translation.as_vec3().as_dvec3()
}

impl<'a> Export<'a> {
    /// The most that an importer's rounding will move a node, if that could be seen.
    pub fn visible_rounding(&self) -> Option<f64> {
        let roundings = self.nodes.iter().map(|node| rounding_of(node.transform.translation).length());
        roundings.reduce(f64::max).filter(|&most| most > VISIBLE_ROUNDING)
    }

    /// Adds a shape, and the one node that puts it at an origin.
    pub fn push(&mut self, mut shape: Shape<'a>, origin: [f64; 3], is_coarser: bool) {
        // Importers keep a translation in f32, so what they would round away moves into the vertices.
        let (mut translation, shift) = (DVec3::from(origin), rounding_of(origin.into()));
        let is_affordable = |surface: &Surface| {
            let [low, high] = surface.bounds();
            shift.length() <= MAX_SHIFT * f64::from(low.abs().max(high.abs()).length())
        };
        if shift.length() > NOTICEABLE_ROUNDING && shape.surfaces.iter().all(is_affordable) {
            translation -= shift;
            shape.surfaces.iter_mut().for_each(|surface| surface.shift = Some(shift.as_vec3()));
        }
        let transform = Transform { scale: DVec3::ONE, rotation: DQuat::IDENTITY, translation };
        self.nodes.push(Node { name: shape.name.into(), shape: self.shapes.len(), transform, is_coarser });
        self.shapes.push(shape);
    }
}

impl<'a> Shape<'a> {
    /// Of meshes that have the same primitives, with a label for each of those.
    pub fn new(name: &'a str, meshes: &[Copies<'a>], labels: &'a Labels) -> Self {
        let surface = |(index, label): (usize, &'a Part)| {
            let runs: Vec<Run> = meshes.iter().filter_map(|&copies| Run::new(copies, index)).collect();
            Some(Surface {
                label,
                material: runs.first()?.copies.source.primitives[index].material,
                runs,
                shift: None,
            })
        };
        Self {
            name,
            surfaces: labels.parts.iter().enumerate().filter_map(surface).collect(),
            copyright: labels.copyright.as_deref(),
        }
    }
}

impl<'a> Run<'a> {
    fn new(copies: Copies<'a>, primitive: usize) -> Option<Self> {
        let corners = copies.source.indices_of(copies.source.primitives.get(primitive)?);
        let (vertices, indices) = match copies.source.primitives.len() {
            _ if corners.is_empty() || copies.count == 0 => return None,
            1 => (None, corners.into()),
            _ => {
                let (vertices, indices) = compact(corners);
                (Some(vertices), indices.into())
            }
        };
        Some(Self { copies, vertices, indices })
    }

    fn vertices_per_copy(&self) -> usize {
        self.vertices.as_ref().map_or(self.copies.source.positions.len(), Vec::len)
    }

    /// Its values from an array that has every copy's, or only the source's.
    fn values<T: Copy>(&self, values: &'a [T]) -> impl Iterator<Item = T> {
        let copies = values.chunks_exact(self.copies.source.positions.len()).cycle().take(self.copies.count);
        let vertex = |index: usize| self.vertices.as_ref().map_or(index, |vertices| vertices[index] as usize);
        copies.flat_map(move |copy| (0..self.vertices_per_copy()).map(move |index| copy[vertex(index)]))
    }
}

impl<'a> Surface<'a> {
    pub fn vertex_count(&self) -> u64 {
        self.runs.iter().map(|run| (run.vertices_per_copy() * run.copies.count) as u64).sum()
    }

    pub fn index_count(&self) -> u64 {
        self.runs.iter().map(|run| (run.indices.len() * run.copies.count) as u64).sum()
    }

    /// One attribute of all its vertices.
    pub fn values<T: Copy + 'a>(&self, attribute: impl Fn(Copies<'a>) -> &'a [T]) -> impl Iterator<Item = T> {
        self.runs.iter().flat_map(move |run| run.values(attribute(run.copies)))
    }

    pub fn positions(&self) -> impl Iterator<Item = [f32; 3]> {
        self.values(|copies| copies.positions)
            .map(|position| self.shift.map_or(position, |shift| (Vec3::from(position) + shift).to_array()))
    }

    /// The least and the greatest corner of its positions. It always has some.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.positions()
            .map(Vec3::from)
            .fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
    }

    /// Within 0 and 1.
    pub fn colors(&self) -> impl Iterator<Item = [f32; 4]> {
        self.values(|copies| &copies.source.colors).map(|color| color.map(|value| value.clamp(0.0, 1.0)))
    }

    pub fn uvs(&self, set: usize) -> impl Iterator<Item = [f32; 2]> {
        self.values(move |copies| match copies.uvs {
            [_, ..] if set == 0 => copies.uvs,
            _ => copies.source.uv_sets.get(set).map_or(&[], Vec::as_slice),
        })
    }

    /// Anticlockwise, counting in the values above. With `is_mirrored` they are so once they have been mirrored.
    pub fn triangles(&self, is_mirrored: bool) -> impl Iterator<Item = [u32; 3]> {
        let copies = self.runs.iter().flat_map(|run| std::iter::repeat_n(run, run.copies.count));
        let numbered = copies.scan(0, |next, run| {
            Some((std::mem::replace(next, *next + run.vertices_per_copy() as u32), run))
        });
        numbered.flat_map(move |(first, run)| {
            let triangles = run.indices.as_chunks::<3>().0.iter();
            triangles.map(move |&[a, b, c]| {
                if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|index| first + index)
            })
        })
    }
}

impl Node<'_> {
    pub fn is_mirrored(&self) -> bool {
        self.transform.scale.element_product() < 0.0
    }

    /// A position of its shape, in the world.
    pub fn point(&self, position: [f32; 3]) -> DVec3 {
        self.transform.apply(position.map(f64::from).into())
    }

    /// Likewise for a normal.
    pub fn normal(&self, normal: [f32; 3]) -> DVec3 {
        let (Transform { scale, rotation, .. }, normal) =
            (self.transform, DVec3::from(normal.map(f64::from)));
        rotation * (normal / scale).normalize_or(normal)
    }
}

//! A mesh as plain arrays.

use std::ops::Range;

use super::custom::CustomAttribute;
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude, check_size};

/// The most vertices in a mesh or a drawn bend: a base vertex is an `i32`.
pub(crate) const MAX_VERTICES: u64 = i32::MAX as u64;

/// The vertices and triangles of a mesh, as plain arrays. An attribute is either empty or has one value for each
/// position. [`Mesh::new`](crate::Mesh::new) checks them, and prepares them for bending.
///
/// ```
/// use splinebend::{Mesh, MeshData};
///
/// let mut data = MeshData::new(vec![[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [2.0, 0.0, 0.0]], vec![0, 1, 2]);
/// data.uv_sets.push(vec![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0]]);
/// // The normals that it lacks are computed.
/// assert_eq!(Mesh::new(data)?.data().normals, [[0.0, 1.0, 0.0]; 3]);
/// # Ok::<(), splinebend::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// Each vertex's position, in scene units.
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's normal. Those that are missing or zero are computed from the triangles.
    pub normals: Vec<[f32; 3]>,
    /// Each vertex's tangent, with its handedness in `w`, as in glTF.
    pub tangents: Vec<[f32; 4]>,
    /// Sets of texture coordinates, each with a U and a V for each vertex.
    pub uv_sets: Vec<Vec<[f32; 2]>>,
    /// Each vertex's colour, in linear RGBA.
    pub colors: Vec<[f32; 4]>,
    /// Attributes of your own, which bending copies unchanged.
    pub custom: Vec<CustomAttribute>,
    /// Three indices for each triangle, anticlockwise from outside.
    pub indices: Vec<u32>,
    /// The runs of triangles that are drawn separately. Empty means one run of them all.
    pub primitives: Vec<Primitive>,
}

/// Triangles that share a material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Primitive {
    /// A range of [`MeshData::indices`]. Both of its ends are multiples of 3.
    pub indices: Range<u32>,
    /// A number of your own, handed back with each draw.
    pub material: Option<usize>,
}

impl Primitive {
    /// Returns a primitive over a range of [`MeshData::indices`], with a material number of your own.
    pub fn new(indices: Range<u32>, material: Option<usize>) -> Self {
        Self { indices, material }
    }
}

impl MeshData {
    /// A mesh with no other attributes yet.
    pub fn new(positions: Vec<[f32; 3]>, indices: Vec<u32>) -> Self {
        Self { positions, indices, ..Self::default() }
    }

    pub(crate) fn indices_of(&self, primitive: &Primitive) -> &[u32] {
        &self.indices[primitive.indices.start as usize..primitive.indices.end as usize]
    }

    /// The indices of all the primitives, which may overlap or leave some out.
    pub(crate) fn drawn_index_count(&self) -> u64 {
        self.primitives.iter().map(|primitive| primitive.indices.len() as u64).sum()
    }

    /// Some of the vertices, and no triangles.
    pub(crate) fn with_only(&self, vertices: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().filter_map(|&vertex| values.get(vertex as usize).copied()).collect()
        }
        Self {
            positions: pick(&self.positions, vertices),
            normals: pick(&self.normals, vertices),
            tangents: pick(&self.tangents, vertices),
            uv_sets: self.uv_sets.iter().map(|uvs| pick(uvs, vertices)).collect(),
            colors: pick(&self.colors, vertices),
            custom: self
                .custom
                .iter()
                .map(|custom| custom.with_words(pick(custom.words(), vertices)))
                .collect(),
            ..Self::default()
        }
    }

    /// Adds the vertices of a mesh that has the same attributes, unless this one has no vertices yet.
    pub(crate) fn append_vertices(&mut self, more: Self) {
        if self.positions.is_empty() {
            *self = Self { indices: Vec::new(), primitives: Vec::new(), ..more };
            return;
        }
        self.positions.extend(more.positions);
        self.normals.extend(more.normals);
        self.tangents.extend(more.tangents);
        self.colors.extend(more.colors);
        self.uv_sets.iter_mut().zip(more.uv_sets).for_each(|(uvs, more)| uvs.extend(more));
        self.custom.iter_mut().zip(&more.custom).for_each(|(custom, more)| custom.extend(more.words()));
    }

    /// Checks the arrays, and gives a mesh without primitives its one primitive.
    pub(crate) fn validated(mut self) -> Result<Self> {
        let vertices = self.positions.len();
        if vertices == 0 {
            return Err(Error::EmptyMesh);
        }
        check_size("the mesh's vertex count", vertices as u64, MAX_VERTICES, "split the mesh")?;
        check_size("the mesh's index count", self.indices.len() as u64, u32::MAX.into(), "split the mesh")?;
        check_attribute("position", &self.positions, vertices)?;
        check_attribute("normal", &self.normals, vertices)?;
        check_attribute("tangent", &self.tangents, vertices)?;
        check_attribute("colour", &self.colors, vertices)?;
        for (set, uvs) in self.uv_sets.iter().enumerate() {
            check_attribute(&format!("set {set} UV"), uvs, vertices)?;
        }
        for (set, custom) in self.custom.iter().enumerate() {
            let name = format!("custom attribute {set} value");
            match custom {
                CustomAttribute::Floats(values) => check_attribute(&name, values, vertices)?,
                CustomAttribute::Integers(values) => check_count(&name, values.len(), vertices)?,
            }
        }
        if let Some((at, &index)) =
            self.indices.iter().enumerate().find(|(_, index)| **index as usize >= vertices)
        {
            return Err(Error::IndexOutOfRange { at, index, vertices });
        }
        let indices = self.indices.len();
        if !indices.is_multiple_of(3) {
            return Err(Error::invalid_number(
                "the number of indices",
                indices as f64,
                "three for each triangle",
            ));
        }
        if self.primitives.is_empty() {
            self.primitives.push(Primitive::new(0..indices as u32, None));
        }
        for (primitive, Primitive { indices: range, .. }) in self.primitives.iter().enumerate() {
            let Range { start, end } = *range;
            if start > end || end as usize > indices || start % 3 != 0 || end % 3 != 0 {
                return Err(Error::InvalidPrimitive { primitive, start, end, indices });
            }
        }
        Ok(self)
    }
}

fn check_count(name: &str, count: usize, positions: usize) -> Result<()> {
    if count == 0 || count == positions {
        Ok(())
    } else {
        Err(Error::AttributeCount { attribute: format!("{name}s"), count, positions })
    }
}

fn check_attribute<const N: usize>(name: &str, values: &[[f32; N]], positions: usize) -> Result<()> {
    check_count(name, values.len(), positions)?;
    values.iter().enumerate().try_for_each(|(vertex, value)| {
        check_magnitude(&value.map(f64::from), MAX_COORDINATE, || format!("the {name} of vertex {vertex}"))
    })
}

/// The different vertices among `corners`, in order, and each corner as an index into them.
pub(crate) fn compact<T: Copy + Ord>(corners: &[T]) -> (Vec<T>, Vec<u32>) {
    let mut vertices = corners.to_vec();
    vertices.sort_unstable();
    vertices.dedup();
    let indices =
        corners.iter().map(|corner| vertices.partition_point(|vertex| vertex < corner) as u32).collect();
    (vertices, indices)
}

//! A bent mesh in memory.

use super::passes::baked_bends;
use crate::bend::{BendInputs, DistanceUv, FEWER_VERTICES, Placement};
use crate::error::{Error, Result, check_size};
use crate::layout::{Attribute, VertexLayout};
use crate::mesh::{CustomAttribute, Mesh, MeshData, Primitive};
use crate::pipeline::Threads;
use crate::set::BendSet;

/// The most vertices that one call keeps in memory: 4 GB of them, with tangents.
const MAX_BAKED_VERTICES: u64 = 100_000_000;

/// The vertices of a bend, from [`bake`](crate::bake) or a [`Baker`](crate::Baker): copy after copy, each in the
/// source's vertex order. [`into_mesh_data`](Self::into_mesh_data) adds the triangles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The point in world coordinates that the positions are relative to. It is the bend's own
    /// [origin](crate::Bend::origin), or else the spline's first node.
    pub origin: [f64; 3],
    /// How many copies of the mesh there are.
    pub copies: usize,
    /// Each vertex's position in scene units, relative to [`origin`](Self::origin).
    pub positions: Vec<[f32; 3]>,
    /// Each vertex's normal, of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Each vertex's unit tangent, with its handedness in `w`. It is empty if the mesh has no tangents.
    pub tangents: Vec<[f32; 4]>,
    /// UV set 0, if the bend has a [`DistanceUv`](crate::DistanceUv); otherwise empty, since every
    /// copy has the mesh's.
    pub uvs: Vec<[f32; 2]>,
    pub(super) distance_uv: Option<DistanceUv>,
    /// Where each copy went. The first is apart, which spares a bend of one copy an allocation.
    placements: (Option<Placement>, Vec<Placement>),
    /// Each vertex's distance along the spline, where the placements cannot give that; otherwise empty.
    pub(super) distances: Vec<f32>,
    mesh: Mesh,
    pub(super) spline_length: f64,
}

impl Baked {
    /// An empty result for each bend of the set. Refuses before allocating if they are too large.
    pub(super) fn with_room_for(set: &BendSet) -> Result<Vec<Self>> {
        // Each result has its spline's length, so all are measured, and together.
        set.measure_splines(
            &mut set.bends().map(|bend| set.changes().uses(bend.0.slot).spline).collect(),
            Threads::default(),
        );
        let bends: Vec<_> = baked_bends(set).map(|(_, inputs)| inputs).collect();
        let total = bends.iter().fold(0, |total, inputs| inputs.vertex_count().saturating_add(total));
        check_size("the number of baked vertices", total, MAX_BAKED_VERTICES, FEWER_VERTICES)?;
        let empty = |inputs: &BendInputs| {
            let count = inputs.vertex_count() as usize;
            let copies = count / inputs.mesh.vertex_count();
            let (mut placements, mut later) =
                (inputs.measured().placements(), with_capacity(copies.saturating_sub(1))?);
            let first = placements.next();
            if copies > 1 {
                later.extend(placements);
            }
            Ok(Self {
                origin: inputs.origin().to_array(),
                copies,
                positions: with_capacity(count)?,
                normals: with_capacity(count)?,
                tangents: with_capacity(if inputs.mesh.data().tangents.is_empty() { 0 } else { count })?,
                uvs: with_capacity(if inputs.bend.uv.is_some() { count } else { 0 })?,
                distance_uv: inputs.bend.uv,
                placements: (first, later),
                distances: Vec::new(),
                mesh: inputs.mesh.clone(),
                spline_length: inputs.spline.length(),
            })
        };
        bends.iter().map(empty).collect()
    }

    pub(super) fn placements(&self) -> impl Iterator<Item = &Placement> + Clone {
        self.placements.0.iter().chain(&self.placements.1)
    }

    pub(super) fn has_uvs(&self) -> bool {
        self.distance_uv.is_some()
    }

    pub(super) fn wants_tangents(&self) -> bool {
        !self.mesh.data().tangents.is_empty()
    }

    pub(super) fn extend(&mut self, layout: &VertexLayout, bytes: &[u8]) {
        self.positions.extend(read::<[f32; 3]>(layout, Attribute::Position, bytes));
        self.normals.extend(read::<[f32; 3]>(layout, Attribute::Normal, bytes));
        if self.has_uvs() {
            self.uvs.extend(read::<[f32; 2]>(layout, Attribute::Uv(0), bytes));
        }
        if self.wants_tangents() {
            self.tangents.extend(read::<[f32; 4]>(layout, Attribute::Tangent, bytes));
        }
    }

    /// Whether it still has one finite value of each attribute for each vertex. Its fields are public.
    pub(crate) fn is_intact(&self) -> bool {
        let count = self.copies.saturating_mul(self.mesh.vertex_count());
        let counts = [count, count, if self.wants_tangents() { count } else { 0 }];
        let numbers = [
            self.positions.as_flattened(),
            self.normals.as_flattened(),
            self.tangents.as_flattened(),
            self.uvs.as_flattened(),
        ];
        [self.positions.len(), self.normals.len(), self.tangents.len()] == counts
            && [0, count].contains(&self.uvs.len())
            && numbers.iter().copied().flatten().all(|x| x.is_finite())
            && self.origin.iter().all(|x| x.is_finite())
    }

    /// Returns the straight mesh that was bent.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Returns the whole bent mesh: these vertices, with the source's other attributes and its triangles repeated
    /// for each copy. Each primitive holds its triangles of all the copies. Positions are still relative to
    /// [`origin`](Self::origin).
    ///
    /// # Errors
    ///
    /// - [`Error::TooLarge`] if it would have more than 800 million indices.
    /// - [`Error::OutOfMemory`] if it cannot be allocated.
    pub fn into_mesh_data(self) -> Result<MeshData> {
        let source = self.mesh.data();
        let count = source.drawn_index_count().saturating_mul(self.copies as u64);
        check_size("the number of baked indices", count, 8 * MAX_BAKED_VERTICES, FEWER_VERTICES)?;
        let repeat_custom =
            |custom: &CustomAttribute| Ok(custom.with_words(repeated(custom.words(), self.copies)?));
        let mut data = MeshData {
            uv_sets: source.uv_sets.iter().map(|uvs| repeated(uvs, self.copies)).collect::<Result<_>>()?,
            colors: repeated(&source.colors, self.copies)?,
            custom: source.custom.iter().map(repeat_custom).collect::<Result<_>>()?,
            indices: with_capacity(count as usize)?,
            primitives: Vec::new(),
            positions: self.positions,
            normals: self.normals,
            tangents: self.tangents,
        };
        if self.distance_uv.is_some() {
            data.uv_sets.splice(..data.uv_sets.len().min(1), [self.uvs]);
        }
        for primitive in &source.primitives {
            let start = data.indices.len() as u32;
            for base in (0..self.copies).map(|copy| (copy * source.positions.len()) as u32) {
                data.indices.extend(source.indices_of(primitive).iter().map(|index| base + index));
            }
            data.primitives.push(Primitive::new(start..data.indices.len() as u32, primitive.material));
        }
        Ok(data)
    }
}

/// One attribute of each vertex, which is in f32; nothing if the layout lacks it.
fn read<'a, T: bytemuck::Pod>(
    layout: &VertexLayout,
    attribute: Attribute,
    bytes: &'a [u8],
) -> impl Iterator<Item = T> + 'a {
    let (offset, bytes) = layout.offset(attribute).map_or((0, &[][..]), |offset| (offset as usize, bytes));
    let vertices = bytes.chunks_exact(layout.stride() as usize);
    vertices.map(move |vertex| bytemuck::pod_read_unaligned(&vertex[offset..offset + size_of::<T>()]))
}

fn repeated<T: Copy>(values: &[T], copies: usize) -> Result<Vec<T>> {
    let mut repeated = with_capacity(values.len() * copies)?;
    (0..copies).for_each(|_| repeated.extend_from_slice(values));
    Ok(repeated)
}

/// Fails rather than aborting, which matters most in wasm's 4 GiB.
fn with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    values
        .try_reserve_exact(count)
        .map_err(|_| Error::OutOfMemory { bytes: count as u64 * size_of::<T>() as u64 })?;
    Ok(values)
}

//! The source meshes on the GPU. Each is uploaded once, for all its bends and copies.

use std::ops::Range;

use super::driver::{BufferKind, Driver, Limits};
use super::pages::{Allocation, Pages};
use crate::layout::{Attribute, Field, VertexLayout};
use crate::mesh::Mesh;
use crate::set::entry;

/// Consecutive vertices or indices, stored plane after plane. Only a mesh too large for a binding
/// has more than one for its vertices.
#[derive(Debug)]
pub(super) struct Slab {
    pub words: Allocation,
    pub elements: Range<u32>,
}

/// Empty until the mesh is first used.
#[derive(Default)]
struct Resident {
    vertices: Vec<Slab>,
    /// For each primitive, once they have been asked for.
    indices: Vec<Vec<Slab>>,
}

pub(super) struct Sources<B> {
    pub pages: Pages<B>,
    layout: VertexLayout,
    /// By the caller's number for each mesh.
    residents: Vec<Resident>,
    /// What is still to be uploaded: the words of each allocation, one after another.
    pending: Vec<Allocation>,
    pending_words: Vec<u32>,
}

impl<B> Sources<B> {
    pub fn new(layout: VertexLayout, limits: &Limits) -> Self {
        Self {
            pages: Pages::new(BufferKind::Sources, 4, limits.binding_bytes),
            layout,
            residents: Vec::new(),
            pending: Vec::new(),
            pending_words: Vec::new(),
        }
    }

    /// Frees a mesh that has been removed or replaced.
    pub fn evict(&mut self, number: u32) {
        let Resident { vertices, indices } =
            self.residents.get_mut(number as usize).map(std::mem::take).unwrap_or_default();
        for mut slab in vertices.into_iter().chain(indices.into_iter().flatten()) {
            self.pages.free(&mut slab.words);
        }
    }

    /// Forgets every mesh, for when what was to be uploaded may not have been.
    pub fn invalidate(&mut self) {
        (0..self.residents.len() as u32).for_each(|number| self.evict(number));
        self.finish_uploads();
    }

    /// The slabs of a mesh's vertices, queued for upload if they are new.
    #[inline]
    pub fn vertices(&mut self, driver: &impl Driver<Buffer = B>, number: u32, mesh: &Mesh) -> &[Slab] {
        if entry(&mut self.residents, number, Resident::default).vertices.is_empty() {
            let planes = vertex_planes(mesh, &self.layout);
            self.residents[number as usize].vertices = self.store(driver, mesh.vertex_count(), &planes);
        }
        &self.residents[number as usize].vertices
    }

    /// The slabs of each of a mesh's primitives, queued for upload if they are new.
    pub fn indices(&mut self, driver: &impl Driver<Buffer = B>, number: u32, mesh: &Mesh) -> &[Vec<Slab>] {
        if entry(&mut self.residents, number, Resident::default).indices.is_empty() {
            for primitive in &mesh.data().primitives {
                let indices = mesh.data().indices_of(primitive);
                let slabs = self.store(driver, indices.len(), &[Box::new(|i| indices[i])]);
                self.residents[number as usize].indices.push(slabs);
            }
        }
        &self.residents[number as usize].indices
    }

    fn store(&mut self, driver: &impl Driver<Buffer = B>, count: usize, planes: &[Plane]) -> Vec<Slab> {
        let per_slab = self.pages.capacity as usize / planes.len();
        let slab = |start: usize| {
            let elements = start..count.min(start + per_slab);
            let words = self.pages.allocate((elements.len() * planes.len()) as u32, 0);
            self.pages.create_buffers(driver);
            planes.iter().for_each(|plane| self.pending_words.extend(elements.clone().map(plane)));
            match self.pending.last_mut() {
                Some(last) if (last.page, last.range.end) == (words.page, words.range.start) => {
                    last.range.end = words.range.end
                }
                _ => self.pending.push(words.clone()),
            }
            Slab { words, elements: elements.start as u32..elements.end as u32 }
        };
        (0..count).step_by(per_slab).map(slab).collect()
    }

    /// What is to be uploaded: a buffer, a byte of it, and what goes there.
    pub fn uploads(&self) -> impl Iterator<Item = (&B, u64, &[u8])> {
        self.pending.iter().scan(self.pending_words.as_slice(), |rest, allocation| {
            let words = rest.split_off(..allocation.len() as usize)?;
            let offset = 4 * u64::from(allocation.range.start);
            Some((self.pages.buffer(allocation.page), offset, bytemuck::cast_slice(words)))
        })
    }

    /// Lets go of what was to be uploaded, and returns its size in bytes.
    pub fn finish_uploads(&mut self) -> u64 {
        self.pending.clear();
        self.pages.release_empty_pages();
        4 * std::mem::take(&mut self.pending_words).len() as u64
    }
}

/// One word for each element.
pub(super) type Plane<'a> = Box<dyn Fn(usize) -> u32 + 'a>;

/// In the order that the shader reads them.
pub(super) fn vertex_planes<'a>(mesh: &'a Mesh, layout: &VertexLayout) -> Vec<Plane<'a>> {
    fn floats<'a>(value: impl Fn(usize) -> f32 + 'a) -> Plane<'a> {
        Box::new(move |vertex| value(vertex).to_bits())
    }
    let (data, index) = (mesh.data(), mesh.index());
    let mut planes: Vec<Plane> = vec![Box::new(|vertex| index.words[vertex])];
    planes.extend([1, 2].map(|axis| floats(move |vertex| data.positions[vertex][axis])));
    planes.extend([0, 1, 2].map(|axis| floats(move |vertex| data.normals[vertex][axis])));
    planes.extend(index.cells.as_ref().map(|cells| floats(|vertex| cells.weights[vertex])));
    if layout.offset(Attribute::Tangent).is_some() {
        planes.extend([0, 1, 2, 3].map(|axis| floats(move |vertex| data.tangent(vertex)[axis])));
    }
    for Field { attribute, format, .. } in layout.carried() {
        for word in 0..format.size() as usize / 4 {
            planes.push(Box::new(move |vertex| format.encode(attribute.carried_value(mesh, vertex))[word]));
        }
    }
    planes
}

//! The source meshes on the GPU. Each is uploaded once, for all its bends and copies.

use std::ops::Range;

use slotmap::{DefaultKey, SecondaryMap};

use super::driver::{BufferKind, Driver, Limits, Upload};
use super::pages::{Allocation, Pages};
use crate::bend::{Attribute, BendSet, MeshId, VertexLayout};
use crate::error::Result;
use crate::mesh::Mesh;

/// Consecutive vertices or indices, stored plane after plane. Only a mesh too large for a binding
/// has more than one for its vertices.
#[derive(Debug)]
pub(super) struct Slab {
    pub words: Allocation,
    pub elements: Range<u32>,
}

struct Resident {
    id: MeshId,
    revision: u64,
    vertices: Vec<Slab>,
    /// For each primitive, once they have been asked for.
    indices: Vec<Vec<Slab>>,
}

pub(super) struct Sources<B> {
    pub pages: Pages<B>,
    layout: VertexLayout,
    residents: SecondaryMap<DefaultKey, Resident>,
    swept_at: u64,
    /// What is still to be uploaded: the words of each allocation, one after another.
    pending: Vec<Allocation>,
    pending_words: Vec<u32>,
}

impl<B> Sources<B> {
    pub fn new(layout: VertexLayout, limits: &Limits) -> Self {
        Self {
            pages: Pages::new(BufferKind::Sources, 4, limits.binding_bytes),
            layout,
            residents: SecondaryMap::new(),
            swept_at: 0,
            pending: Vec::new(),
            pending_words: Vec::new(),
        }
    }

    /// Frees the meshes that have been removed or replaced.
    pub fn sweep(&mut self, set: &BendSet) {
        if std::mem::replace(&mut self.swept_at, set.last_removal()) != set.last_removal() {
            self.evict(|resident| set.mesh_revision(resident.id) != Ok(resident.revision));
        }
    }

    /// Forgets every mesh, for when what was to be uploaded may not have been.
    pub fn invalidate(&mut self) {
        self.evict(|_| true);
        self.finish_uploads();
    }

    fn evict(&mut self, should_go: impl Fn(&Resident) -> bool) {
        self.residents.retain(|_, resident| {
            let goes = should_go(resident);
            if goes {
                let slabs = resident.vertices.iter_mut().chain(resident.indices.iter_mut().flatten());
                slabs.for_each(|slab| self.pages.free(&mut slab.words));
            }
            !goes
        });
    }

    /// The slabs of a mesh's vertices, queued for upload if they are new.
    #[inline]
    pub fn vertices(
        &mut self,
        driver: &impl Driver<Buffer = B>,
        set: &BendSet,
        id: MeshId,
    ) -> Result<&[Slab]> {
        if !self.residents.contains_key(id.0.key) {
            let (mesh, layout) = (set.mesh(id)?, self.layout.clone());
            let vertices = self.store(driver, mesh.vertex_count(), &vertex_planes(mesh, &layout));
            self.residents.insert(
                id.0.key,
                Resident { id, revision: set.mesh_revision(id)?, vertices, indices: Vec::new() },
            );
        }
        Ok(&self.residents[id.0.key].vertices)
    }

    /// The slabs of each of a mesh's primitives, queued for upload if they are new.
    pub fn indices(
        &mut self,
        driver: &impl Driver<Buffer = B>,
        set: &BendSet,
        id: MeshId,
    ) -> Result<&[Vec<Slab>]> {
        self.vertices(driver, set, id)?;
        if self.residents[id.0.key].indices.is_empty() {
            let data = set.mesh(id)?.data();
            for primitive in &data.primitives {
                let indices = data.indices_of(primitive);
                let slabs = self.store(driver, indices.len(), &[Box::new(|i| indices[i])]);
                self.residents[id.0.key].indices.push(slabs);
            }
        }
        Ok(&self.residents[id.0.key].indices)
    }

    fn store(&mut self, driver: &impl Driver<Buffer = B>, count: usize, planes: &[Plane]) -> Vec<Slab> {
        let per_slab = self.pages.capacity as usize / planes.len();
        let slab = |start: usize| {
            let elements = start..count.min(start + per_slab);
            let words = self.pages.allocate(driver, (elements.len() * planes.len()) as u32, 0);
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

    pub fn uploads(&self) -> impl Iterator<Item = Upload<'_, B>> + Clone {
        self.pending.iter().scan(self.pending_words.as_slice(), |rest, allocation| {
            let words = rest.split_off(..allocation.len() as usize)?;
            let offset = 4 * u64::from(allocation.range.start);
            Some(Upload {
                buffer: self.pages.buffer(allocation.page),
                offset,
                bytes: bytemuck::cast_slice(words),
            })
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
type Plane<'a> = Box<dyn Fn(usize) -> u32 + 'a>;

/// In the order that the shader reads them.
fn vertex_planes<'a>(mesh: &'a Mesh, layout: &VertexLayout) -> Vec<Plane<'a>> {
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
    for (attribute, _) in layout.carried() {
        let components = 0..attribute.components() as usize;
        planes.extend(components.map(|i| floats(move |vertex| attribute.carried_value(mesh, vertex)[i])));
    }
    planes
}

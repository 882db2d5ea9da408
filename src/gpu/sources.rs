//! The source meshes on the GPU. Each is uploaded once, for all its bends and copies.

use std::ops::Range;

use super::driver::{BufferKind, Driver, Limits};
use super::pages::{Allocation, Pages};
use crate::layout::{Attribute, Field, VertexLayout};
use crate::mesh::Mesh;
use crate::set::entry;

/// Consecutive vertices or indices. Only a mesh too large for a binding has more than one for its vertices.
#[derive(Debug)]
pub(super) struct Slab {
    /// In units of a source vertex, whatever the slab holds.
    pub room: Allocation,
    pub elements: Range<u32>,
    /// Those fields of a job that starts at the first element.
    pub source: u32,
    pub weights: u32,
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
    /// In one source vertex.
    words: u32,
    /// By the caller's number for each mesh.
    residents: Vec<Resident>,
    /// What is still to be uploaded: the words of each allocation, one after another.
    pending: Vec<Allocation>,
    pending_words: Vec<u32>,
}

impl<B> Sources<B> {
    pub fn new(layout: VertexLayout, limits: &Limits) -> Self {
        let words = source_words(&layout);
        Self {
            pages: Pages::new(BufferKind::Sources, 4 * words, limits.binding_bytes),
            layout,
            words,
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
            self.pages.free(&mut slab.room);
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
            self.residents[number as usize].vertices = self.store_vertices(driver, mesh);
        }
        &self.residents[number as usize].vertices
    }

    /// The slabs of each of a mesh's primitives, queued for upload if they are new.
    pub fn indices(&mut self, driver: &impl Driver<Buffer = B>, number: u32, mesh: &Mesh) -> &[Vec<Slab>] {
        if entry(&mut self.residents, number, Resident::default).indices.is_empty() {
            for primitive in &mesh.data().primitives {
                let slabs = self.store_indices(driver, mesh.data().indices_of(primitive));
                self.residents[number as usize].indices.push(slabs);
            }
        }
        &self.residents[number as usize].indices
    }

    fn store_vertices(&mut self, driver: &impl Driver<Buffer = B>, mesh: &Mesh) -> Vec<Slab> {
        let (index, count, words) = (mesh.index(), mesh.vertex_count() as u32, self.words);
        // With weights, each vertex takes a word more.
        let per_slab = self.pages.capacity * words / (words + u32::from(index.cells.is_some()));
        let slab = |start: u32| {
            let elements = start..count.min(start + per_slab);
            let vertices = elements.start as usize..elements.end as usize;
            let first_word = self.pending_words.len();
            let indexed = vertices.clone().map(|vertex| (vertex, index.words[vertex]));
            write_sources(mesh, &self.layout, indexed, &mut self.pending_words);
            if let Some(cells) = &index.cells {
                self.pending_words.extend_from_slice(bytemuck::cast_slice(&cells.weights[vertices]));
            }
            let room = self.find_room(driver, first_word);
            let source = room.range.start;
            Slab { source, weights: words * (source + elements.len() as u32), room, elements }
        };
        (0..count).step_by(per_slab as usize).map(slab).collect()
    }

    fn store_indices(&mut self, driver: &impl Driver<Buffer = B>, indices: &[u32]) -> Vec<Slab> {
        let per_slab = (self.pages.capacity * self.words) as usize;
        let slab = |(start, indices): (u32, &[u32])| {
            let first_word = self.pending_words.len();
            self.pending_words.extend_from_slice(indices);
            let room = self.find_room(driver, first_word);
            Slab {
                source: self.words * room.range.start,
                weights: 0,
                room,
                elements: start..start + indices.len() as u32,
            }
        };
        (0..indices.len() as u32).step_by(per_slab).zip(indices.chunks(per_slab)).map(slab).collect()
    }

    /// Finds a place in a page for the pending words from this one on.
    fn find_room(&mut self, driver: &impl Driver<Buffer = B>, first_word: usize) -> Allocation {
        let len = (self.pending_words.len() - first_word).div_ceil(self.words as usize);
        self.pending_words.resize(first_word + len * self.words as usize, 0);
        let room = self.pages.allocate(len as u32, 0);
        self.pages.create_buffers(driver);
        match self.pending.last_mut() {
            Some(last) if (last.page, last.range.end) == (room.page, room.range.start) => {
                last.range.end = room.range.end
            }
            _ => self.pending.push(room.clone()),
        }
        room
    }

    /// What is to be uploaded: a buffer, a byte of it, and what goes there.
    pub fn uploads(&self) -> impl Iterator<Item = (&B, u64, &[u8])> {
        self.pending.iter().scan(self.pending_words.as_slice(), |rest, allocation| {
            let words = rest.split_off(..(self.words * allocation.len()) as usize)?;
            let offset = 4 * u64::from(self.words * allocation.range.start);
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

/// The words of one source vertex. Their number is even, so that they are loaded at least two at a time.
pub(super) fn source_words(layout: &VertexLayout) -> u32 {
    const INDEX_Y_Z_AND_NORMAL: u32 = 6;
    let tangent = if layout.field(Attribute::Tangent).is_some() { 4 } else { 0 };
    let carried: u32 = layout.carried().map(|field| field.format.size() / 4).sum();
    (INDEX_Y_Z_AND_NORMAL + tangent + carried).next_multiple_of(2)
}

/// Appends some vertices as the shader reads them, given each with the word of its sample index.
pub(super) fn write_sources(
    mesh: &Mesh,
    layout: &VertexLayout,
    vertices: impl ExactSizeIterator<Item = (usize, u32)>,
    words: &mut Vec<u32>,
) {
    let (data, size) = (mesh.data(), source_words(layout) as usize);
    let (has_tangent, carried) =
        (layout.field(Attribute::Tangent).is_some(), Vec::from_iter(layout.carried()));
    words.reserve(size * vertices.len());
    for (vertex, sample_index) in vertices {
        let (end, [_, y, z]) = (words.len() + size, data.positions[vertex]);
        words.extend([sample_index, y.to_bits(), z.to_bits()]);
        words.extend(data.normals[vertex].map(f32::to_bits));
        if has_tangent {
            words.extend(data.tangent(vertex).map(f32::to_bits));
        }
        for &Field { attribute, format, .. } in &carried {
            words.extend(&format.encode(attribute.carried_value(mesh, vertex))[..format.size() as usize / 4]);
        }
        words.resize(end, 0);
    }
}

//! A mesh file's objects, and one mesh made of those that are chosen.

mod choice;
mod omission;

pub(super) use choice::Verdict;
use glam::Vec3;
use indexmap::IndexSet;
pub(super) use omission::Omission;

use super::limits::{MESH_TRIANGLES, MESH_VERTICES};
use super::model::{MAX_UV_SETS, Model};
use super::route::Note;
use super::{Material, Result, text};
use crate::MeshData;

/// All that a mesh file holds, whether or not it is shown.
#[derive(Default)]
pub(super) struct Kit {
    /// A parent comes before its children.
    pub objects: Vec<KitObject>,
    pub primitives: Vec<KitPrimitive>,
    pub materials: Vec<Material>,
    pub copyright: Option<String>,
    /// Whether the file can be read as paths too.
    pub has_lines: bool,
    // Totals so far, for the limits.
    vertices: usize,
    triangles: usize,
}

/// A node of a glTF or FBX file, or an object or a group of an OBJ file.
pub(super) struct KitObject {
    pub name: Option<String>,
    pub parent: Option<usize>,
    /// Why it is left out, with all that is under it, unless it is chosen by name.
    pub omission: Option<Omission>,
    /// Whether it, or anything under it, has triangles.
    pub has_triangles: bool,
}

/// Triangles of one object and one material, in the file's world space.
pub(super) struct KitPrimitive {
    pub object: usize,
    pub material: Option<usize>,
    pub data: MeshData,
}

impl Kit {
    /// Returns its index.
    pub fn add_object(
        &mut self,
        name: Option<&str>,
        parent: Option<usize>,
        omission: Option<Omission>,
    ) -> usize {
        let name = name.filter(|name| !name.is_empty()).map(text::name);
        self.objects.push(KitObject { name, parent, omission, has_triangles: false });
        self.objects.len() - 1
    }

    /// Checks that this much more would be within the limits.
    pub fn check_room(&self, vertices: usize, triangles: usize) -> Result<()> {
        MESH_VERTICES.check(self.vertices.saturating_add(vertices))?;
        MESH_TRIANGLES.check(self.triangles.saturating_add(triangles))
    }

    pub fn add_primitive(&mut self, object: usize, material: Option<usize>, data: MeshData) -> Result<()> {
        if !data.indices.is_empty() {
            self.check_room(data.positions.len(), data.indices.len() / 3)?;
            let mut holder = Some(object);
            while let Some(object) =
                holder.map(|index| &mut self.objects[index]).filter(|object| !object.has_triangles)
            {
                (object.has_triangles, holder) = (true, object.parent);
            }
            self.vertices += data.positions.len();
            self.triangles += data.indices.len() / 3;
            self.primitives.push(KitPrimitive { object, material, data: data.validated()? });
        }
        Ok(())
    }

    /// One mesh of the objects of these names or numbers, or of all that the file shows if there are none.
    /// It comes with the index here of each of its materials.
    pub fn model(&self, names: &[String], note: &mut Note) -> Result<(Model, Vec<usize>)> {
        let verdicts = if names.is_empty() { self.verdicts(note) } else { self.verdicts_on(names, note)? };
        let taken = Vec::from_iter(
            self.primitives.iter().filter(|primitive| verdicts[primitive.object] == Verdict::Taken),
        );
        let used: IndexSet<usize> = match names {
            [] => (0..self.materials.len()).collect(),
            _ => taken.iter().filter_map(|primitive| primitive.material).collect(),
        };
        let mut model = Model {
            materials: used.iter().map(|&index| self.materials[index].clone()).collect(),
            ..Model::default()
        };
        model.labels.copyright.clone_from(&self.copyright);
        let uv_sets =
            Vec::from_iter(model.materials.iter().map(|material| material.uv_sets().min(MAX_UV_SETS)));
        for primitive in taken {
            let (mut data, material) =
                (primitive.data.clone(), primitive.material.and_then(|index| used.get_index_of(&index)));
            // glTF forbids a texture without coordinates.
            let needed = material.map_or(0, |material| uv_sets[material]);
            if needed > data.uv_sets.len() {
                note("some textured faces have no UVs, so they take one colour of their texture".into());
                data.uv_sets.resize(needed, vec![[0.0; 2]; data.positions.len()]);
            }
            model.push(self.objects[primitive.object].name.clone(), material, data)?;
        }
        Ok((model, Vec::from_iter(used)))
    }

    /// Of each object with all that is under it. `None` for one that has no triangles.
    pub fn extents(&self) -> Vec<Option<Extent>> {
        let mut extents: Vec<Option<Extent>> = vec![None; self.objects.len()];
        let grow = |extent: &mut Option<Extent>, more: Extent| {
            *extent = Some(extent.map_or(more, |own| Extent {
                low: own.low.min(more.low),
                high: own.high.max(more.high),
                triangles: own.triangles + more.triangles,
            }));
        };
        for KitPrimitive { object, data, .. } in &self.primitives {
            let [low, high] = bounds(&data.positions);
            grow(&mut extents[*object], Extent { low, high, triangles: data.indices.len() / 3 });
        }
        for (index, object) in self.objects.iter().enumerate().rev() {
            if let (Some(parent), Some(extent)) = (object.parent, extents[index]) {
                grow(&mut extents[parent], extent);
            }
        }
        extents
    }
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: Vec3,
    pub high: Vec3,
    pub triangles: usize,
}

/// The least and the greatest corner of some points.
pub(super) fn bounds(positions: &[[f32; 3]]) -> [Vec3; 2] {
    [Vec3::min, Vec3::max]
        .map(|pick| positions.iter().copied().map(Vec3::from).reduce(pick).unwrap_or_default())
}

//! From a scene's mesh keys to its meshes and materials.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;
use indexmap::IndexMap;

use crate::io::classic::{Classic, Map, Slot};
use crate::io::document::{ExtrudeKeys, MeshKeys};
use crate::io::images::Images;
use crate::io::kit::bounds;
use crate::io::limits::{MESH_TRIANGLES, MESH_VERTICES};
use crate::io::loader::Loader;
use crate::io::model::{Labels, Model};
use crate::io::{Error, Material, Result, heightmap, meshes};
use crate::{Mesh, MeshData};

pub(super) const MESH: [&str; 2] = ["mesh", "meshes"];

#[derive(Clone)]
pub(super) struct NamedMesh {
    pub mesh: Mesh,
    pub labels: Arc<Labels>,
    /// Its extent along X, Y and Z.
    pub size: Vec3,
    pub is_extruded: bool,
    /// For an extrusion that has end faces only by default, the same without them.
    pub without_ends: Option<Mesh>,
}

/// A file, a material's index in it, and whether a distance UV has changed that material.
type MaterialSource = (PathBuf, usize, bool);

#[derive(Default)]
pub(super) struct MeshReader {
    folder: PathBuf,
    pub materials: Vec<Material>,
    /// The place in `materials` of each that came from a file.
    places: IndexMap<MaterialSource, usize>,
    /// The vertices and the triangles so far, for the limits.
    totals: [usize; 2],
}

/// One mesh, and what it adds to the reader.
#[derive(Clone)]
struct Addition {
    mesh: NamedMesh,
    materials: Vec<Material>,
    places: IndexMap<MaterialSource, usize>,
    counts: [usize; 2],
}

impl MeshReader {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// `has_distance_uv` says whether any bend replaces its UVs.
    pub fn read(
        &mut self,
        name: &str,
        keys: &MeshKeys,
        has_distance_uv: bool,
        loader: &mut Loader,
    ) -> Result<NamedMesh> {
        let (materials, places) = (self.materials.len(), self.places.len());
        // A mesh holds the places of its materials, and those depend on the meshes before it.
        let key = (
            self.folder.clone(),
            name,
            keys,
            has_distance_uv,
            materials,
            loader.is_kept.then(|| self.places.clone()),
        );
        let added = loader.cached_for_later(key, |loader| {
            let (mesh, counts) = self.prepare(name, keys, has_distance_uv, loader)?;
            Ok(Addition {
                mesh,
                materials: self.materials.split_off(materials),
                places: self.places.split_off(places),
                counts,
            })
        })?;
        self.totals = self.totals_with(added.counts)?;
        self.materials.extend(added.materials);
        self.places.extend(added.places);
        Ok(added.mesh)
    }

    fn totals_with(&self, counts: [usize; 2]) -> Result<[usize; 2]> {
        let [vertices, triangles] = [0, 1].map(|i| self.totals[i] + counts[i]);
        MESH_VERTICES.check(vertices).and(MESH_TRIANGLES.check(triangles))?;
        Ok([vertices, triangles])
    }

    /// The mesh, and how many vertices and triangles its source has.
    fn prepare(
        &mut self,
        name: &str,
        keys: &MeshKeys,
        has_distance_uv: bool,
        loader: &mut Loader,
    ) -> Result<(NamedMesh, [usize; 2])> {
        let objects = keys.object.as_deref().unwrap_or_default();
        if keys.object.is_some() && (keys.file.is_none() || objects.is_empty()) {
            return Err(Error::invalid(
                "object takes one or more names of parts in a \"file\"; give those, or remove it",
            ));
        }
        let Model { data, labels, .. } = match (&keys.file, &keys.extrude, &keys.heightmap) {
            (Some(file), None, None) => {
                self.file(self.folder.join(file), objects, has_distance_uv, loader)?
            }
            (None, Some(shape), None) => {
                self.shape(name, shape.mesh()?, shape.color, shape.texture.as_deref(), loader)?
            }
            (None, None, Some(map)) => {
                let data = heightmap::read(&self.folder.join(&map.file), map.size, loader)?;
                self.shape(name, data, map.color, map.texture.as_deref(), loader)?
            }
            _ => {
                return Err(Error::invalid(
                    "a mesh takes either a \"file\" or \"extrude\" or \"heightmap\"; give one of them",
                ));
            }
        };
        let counts = [data.positions.len(), data.indices.len() / 3];
        self.totals_with(counts)?;
        let mesh = Mesh::with_options(data, keys.options())?;
        let [low, high] = bounds(&mesh.data().positions);
        // A kit's parts are often laid out side by side.
        let aside = (low.max(-high).max(Vec3::ZERO)).with_x(0.0);
        if keys.object.is_some()
            && keys.translate.is_none()
            && aside.length() > (high - low).with_x(0.0).length()
        {
            loader.notes.insert(format!(
                "mesh {name:?}: the chosen objects keep their place in the file, which is {:.3} from the spline; move them with translate",
                aside.length()
            ));
        }
        let named = NamedMesh {
            labels: labels.into(),
            size: high - low,
            is_extruded: keys.extrude.is_some(),
            without_ends: without_ends(keys, &mesh)?,
            mesh,
        };
        Ok((named, counts))
    }

    fn file(
        &mut self,
        path: PathBuf,
        objects: &[String],
        has_distance_uv: bool,
        loader: &mut Loader,
    ) -> Result<Model> {
        let kit = loader.cached(&path, |loader| meshes::read(&path, loader).map(Arc::new))?;
        let (mut model, sources) = meshes::choose(&kit, objects, &path, loader)?;
        if has_distance_uv && !model.apply_uv_transforms() {
            loader.note(
                &path,
                "a material's textures are turned differently, so their transforms scale uv's repeats too",
            );
        }
        let mut places = Vec::new();
        for (material, source) in model.materials.drain(..).zip(sources) {
            let is_changed = has_distance_uv && material != kit.materials[source];
            places.push(*self.places.entry((path.clone(), source, is_changed)).or_insert_with(|| {
                self.materials.push(material);
                self.materials.len() - 1
            }));
        }
        for material in model.data.primitives.iter_mut().filter_map(|primitive| primitive.material.as_mut()) {
            *material = places[*material];
        }
        Ok(model)
    }

    fn shape(
        &mut self,
        name: &str,
        data: MeshData,
        color: Option<[f32; 3]>,
        texture: Option<&Path>,
        loader: &mut Loader,
    ) -> Result<Model> {
        let mut model = Model::default();
        let material = self.material(name, color, texture, loader)?;
        model.push(None, material.is_some().then_some(self.materials.len()), data)?;
        self.materials.extend(material.map(Material::from));
        Ok(model)
    }

    fn material(
        &mut self,
        name: &str,
        color: Option<[f32; 3]>,
        texture: Option<&Path>,
        loader: &mut Loader,
    ) -> Result<Option<Classic>> {
        if color.is_none() && texture.is_none() {
            return Ok(None);
        }
        let mut material = Classic::new(name.into());
        material.color = color.unwrap_or([1.0; 3]);
        if let Some(value) = material.color.iter().find(|value| !(0.0..=1.0).contains(*value)) {
            return Err(Error::invalid(format!("color has {value}; use numbers from 0 to 1")));
        }
        if let Some(file) = texture {
            let path = self.folder.join(file);
            let image = loader.cached_for_later((&path, file), |loader| {
                Ok(Images::new(&path).take(&file.to_string_lossy(), loader.read(&path)?, loader))
            })?;
            let map = |image| Map {
                slot: Slot::Color,
                image,
                offset: [0.0; 2],
                scale: [1.0; 2],
                is_clamped: [false; 2],
                uv_set: 0,
            };
            material.maps.extend(image.map(map));
        }
        Ok(Some(material))
    }
}

/// The ends meet each other round a loop only if the sweep runs along the spline, from one end of the span to the other.
fn without_ends(keys: &MeshKeys, whole: &Mesh) -> Result<Option<Mesh>> {
    let options = keys.options();
    let runs_along = matches!(options.axis, crate::Axis::PlusX | crate::Axis::MinusX)
        && options.rotate[1..] == [0.0; 2]
        && keys.span.is_none();
    let Some(shape) = keys.extrude.as_ref().filter(|shape| runs_along && shape.end_faces.is_none()) else {
        return Ok(None);
    };
    let mut data = ExtrudeKeys { end_faces: Some(false), ..shape.clone() }.mesh()?.validated()?;
    data.primitives[0].material = whole.data().primitives[0].material;
    Ok((data.indices.len() < whole.data().indices.len())
        .then(|| Mesh::with_options(data, options))
        .transpose()?)
}

//! Writing baked results to a mesh file, with no scene.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::export::{Export, Shape};
use super::mesh_file::MeshFile;
use super::model::{Labels, MAX_UV_SETS, Part};
use super::write::{Size, Target};
use super::{Error, Material, Result};
use crate::{Baked, MeshData};

/// Baked results on their way to one `.glb`, `.obj` or `.stl` file.
///
/// ```
/// use splinebend::io::{BakedFile, MeshFile, ReadOptions};
/// use splinebend::{Bend, Mesh, Node, Profile, Spline, bake};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("beam.glb");
/// let spline = Spline::new([[0.0, 0.0, 0.0], [4.0, 1.0, 0.0]].map(Node::new))?;
/// let baked = bake(&Mesh::new(Profile::cuboid(0.2, 0.2).extrude()?)?, &spline, Bend::default())?;
///
/// let mut file = BakedFile::new();
/// file.add("beam", baked, None)?; // or `Some(&mesh_file)`, to keep that file's materials
/// file.write(&path)?;
/// assert_eq!(MeshFile::read(&path, ReadOptions::default())?.data().indices.len() / 3, 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct BakedFile {
    objects: Vec<Added>,
    materials: Vec<Material>,
    inputs: Vec<PathBuf>,
}

#[derive(Debug)]
struct Added {
    name: String,
    baked: Baked,
    labels: Labels,
    /// Indices into the file's materials, by those of its primitives.
    materials: HashMap<Option<usize>, usize>,
}

impl BakedFile {
    /// Returns a file with nothing in it yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a result as a node or object of its own.
    ///
    /// `source` is the file that its mesh came from, sliced or not. That gives it its materials, textures,
    /// names of parts and copyright, and is never overwritten. Without one it has no materials.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Invalid`](crate::io::ErrorKind::Invalid) if the result no longer has a finite value for each
    /// vertex, or if `source` lacks a material that its mesh names, or that material needs a UV set that the mesh
    /// lacks.
    pub fn add(&mut self, name: impl Into<String>, baked: Baked, source: Option<&MeshFile>) -> Result<()> {
        let name = name.into();
        let parts = labels(&baked, source);
        let materials = self
            .materials_of(&baked, &parts, source)
            .map_err(|error| error.in_item(format!("object {name:?}")))?;
        let copyright = source.and_then(|source| source.model.labels.copyright.clone());
        self.inputs.extend_from_slice(source.map_or(&[], MeshFile::inputs));
        self.objects.push(Added { name, baked, labels: Labels { parts, copyright }, materials });
        Ok(())
    }

    /// Writes the file in the format of the path's extension, and returns notes on what that format has no place
    /// for. The file is replaced whole or left as it was.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::Unsupported`](crate::io::ErrorKind::Unsupported) if the extension is not `.glb`, `.obj` or
    ///   `.stl`.
    /// - [`ErrorKind::OutputIsInput`](crate::io::ErrorKind::OutputIsInput) if it would replace a file that a source
    ///   was read from.
    /// - [`ErrorKind::Invalid`](crate::io::ErrorKind::Invalid) if the path is a folder or a device, or a file that
    ///   goes beside an `.obj` would replace a link.
    /// - [`ErrorKind::TooLarge`](crate::io::ErrorKind::TooLarge) if a `.glb` would take 4 GiB or more, or an
    ///   `.stl` more than 200 million triangles.
    /// - [`ErrorKind::Io`](crate::io::ErrorKind::Io) if it cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Vec<String>> {
        let mut export = Export { materials: &self.materials, ..Export::default() };
        for Added { name, baked, labels, materials } in &self.objects {
            let mut shape = Shape::new(name, &[baked.into()], labels);
            shape
                .surfaces
                .iter_mut()
                .for_each(|surface| surface.material = materials.get(&surface.material).copied());
            export.push(shape, baked.origin, false);
        }
        let mut notes = Target::create(path.as_ref(), &self.inputs, Size::default())?.write(&export)?;
        if self.objects.iter().any(|added| !added.baked.mesh().data().custom.is_empty()) {
            notes.push(format!("{}: custom attributes are not written", path.as_ref().display()));
        }
        Ok(notes)
    }

    /// Adds the materials that a result uses, and returns their indices here by those that it has.
    fn materials_of(
        &mut self,
        baked: &Baked,
        parts: &[Part],
        source: Option<&MeshFile>,
    ) -> Result<HashMap<Option<usize>, usize>> {
        if !baked.is_intact() {
            return Err(Error::invalid(
                "its attributes are not one finite value for each vertex of each copy; bake it again",
            ));
        }
        let mut materials = HashMap::new();
        for (primitive, part) in baked.mesh().data().primitives.iter().zip(parts) {
            if let Some((source, index)) =
                source.zip(primitive.material).filter(|_| !primitive.indices.is_empty())
            {
                materials.insert(Some(index), self.add_material(source, index, part.uv_sets)?);
            }
        }
        Ok(materials)
    }

    /// Returns the index here of one of a source's materials, for a part with this many UV sets.
    fn add_material(&mut self, source: &MeshFile, index: usize, uv_sets: usize) -> Result<usize> {
        let material =
            source.materials().get(index).filter(|material| material.uv_sets().min(MAX_UV_SETS) <= uv_sets);
        let material = material.ok_or_else(|| {
            Error::invalid(format!(
                "its source has no material {index} that suits its UV sets; give the file that its mesh came from"
            ))
        })?;
        Ok(self.materials.iter().position(|known| known == material).unwrap_or_else(|| {
            self.materials.push(material.clone());
            self.materials.len() - 1
        }))
    }
}

/// One for each primitive. A part has all of its mesh's attributes, but for those that in its file only other
/// parts had, and which it holds as padding.
fn labels(baked: &Baked, source: Option<&MeshFile>) -> Vec<Part> {
    let data = baked.mesh().data();
    let has_distance_uv = !baked.uvs.is_empty();
    let uv_sets = (0..).take_while(|&set| has_uv_set(data, set) || (set == 0 && has_distance_uv)).count();
    let whole = Part {
        name: None,
        has_tangents: !data.tangents.is_empty(),
        has_colors: !data.colors.is_empty(),
        uv_sets,
    };
    let Some(model) =
        source.map(|source| &source.model).filter(|model| model.labels.parts.len() == data.primitives.len())
    else {
        return vec![whole; data.primitives.len()];
    };
    let label = |part: &Part| Part {
        name: part.name.clone(),
        has_tangents: whole.has_tangents && (part.has_tangents || model.data.tangents.is_empty()),
        has_colors: whole.has_colors && (part.has_colors || model.data.colors.is_empty()),
        uv_sets: match part.uv_sets < model.data.uv_sets.len() {
            true => part.uv_sets.max(has_distance_uv.into()).min(uv_sets),
            false => uv_sets,
        },
    };
    model.labels.parts.iter().map(label).collect()
}

fn has_uv_set(data: &MeshData, set: usize) -> bool {
    data.uv_sets.get(set).is_some_and(|uvs| !uvs.is_empty())
}

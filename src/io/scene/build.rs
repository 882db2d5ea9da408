//! From a scene's keys to its meshes, splines and bends.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::keys::{BendKeys, MeshKeys, SceneKeys, SplineKeys};
use super::{Scene, Source, SourcePart, splines};
use crate::io::limits::{BENDS, MESH_TRIANGLES, MESH_VERTICES, NODES, OUTPUT_TRIANGLES, OUTPUT_VERTICES};
use crate::io::loader::Loader;
use crate::io::model::Model;
use crate::io::{Error, ErrorKind, Result, text};
use crate::{Mesh, MeshId, SplineId};

pub(super) fn build(keys: SceneKeys, folder: &Path, loader: Loader) -> Result<Scene> {
    let mut builder = Builder { folder: folder.into(), loader, ..Builder::default() };
    for (name, keys) in keys.meshes {
        let mesh = builder.add_mesh(&keys).map_err(|error| error.in_item(format!("mesh {name:?}")))?;
        builder.meshes.insert(name, mesh);
    }
    for (name, keys) in keys.splines {
        let spline =
            builder.add_splines(&name, &keys).map_err(|error| error.in_item(format!("spline {name:?}")))?;
        builder.splines.insert(name, spline);
    }
    for (index, keys) in keys.bends.iter().enumerate() {
        builder.add_bend(keys).map_err(|error| match &keys.name {
            Some(name) => error.in_item(format!("bend {name:?}")),
            None => error.in_item(format!("bends[{index}]")),
        })?;
    }
    let Builder { scene, loader, .. } = builder;
    Ok(Scene { inputs: Vec::from_iter(loader.inputs), notes: Vec::from_iter(loader.notes), ..scene })
}

#[derive(Default)]
struct Builder {
    scene: Scene,
    folder: PathBuf,
    loader: Loader,
    /// The files read so far, whose materials have moved to the scene.
    models: HashMap<PathBuf, Model>,
    meshes: IndexMap<String, MeshId>,
    /// Each with what it adds to a name: `/path` if its file has several, or nothing.
    splines: IndexMap<String, Vec<(String, SplineId)>>,
    // Totals so far, for the limits.
    source_vertices: usize,
    source_triangles: usize,
    nodes: usize,
    bends: usize,
    vertices: u64,
    triangles: u64,
}

impl Builder {
    fn add_mesh(&mut self, keys: &MeshKeys) -> Result<MeshId> {
        let Model { data, labels, .. } = self.model(self.folder.join(&keys.file))?;
        self.source_vertices += data.positions.len();
        self.source_triangles += data.indices.len() / 3;
        MESH_VERTICES.check(self.source_vertices).and(MESH_TRIANGLES.check(self.source_triangles))?;
        let mesh = Mesh::with_options(data, keys.options())?;
        let source =
            Source { parts: SourcePart::all_of(mesh.data(), &labels.parts), copyright: labels.copyright };
        let id = self.scene.set.add_mesh(mesh);
        self.scene.sources.insert(id, source);
        Ok(id)
    }

    fn model(&mut self, path: PathBuf) -> Result<Model> {
        if let Some(model) = self.models.get(&path) {
            return Ok(model.clone());
        }
        let mut model = Model::read(&path, &mut self.loader)?;
        for material in model.data.primitives.iter_mut().filter_map(|primitive| primitive.material.as_mut()) {
            *material += self.scene.materials.len();
        }
        self.scene.materials.append(&mut model.materials);
        Ok(self.models.entry(path).or_insert(model).clone())
    }

    fn add_splines(&mut self, name: &str, keys: &SplineKeys) -> Result<Vec<(String, SplineId)>> {
        let routes = splines::routes(keys, &self.folder, &mut self.loader)?;
        self.nodes += routes.iter().map(|route| route.nodes.len()).sum::<usize>();
        NODES.check(self.nodes)?;
        let mut added = Vec::new();
        for route in routes {
            let suffix = route.name.as_ref().map(|name| format!("/{name}")).unwrap_or_default();
            let spline = splines::spline(route).map_err(|error| match &keys.file {
                Some(file) => error
                    .in_item(format!("path {:?}", format!("{name}{suffix}")))
                    .in_file(&self.folder.join(file)),
                None => error,
            })?;
            let id = self.scene.set.add_spline(spline);
            self.scene.splines.push((format!("{name}{suffix}"), id));
            added.push((suffix, id));
        }
        Ok(added)
    }

    fn add_bend(&mut self, keys: &BendKeys) -> Result<()> {
        let (mesh, bend) = (*find(&self.meshes, &keys.mesh, "mesh", "meshes")?, keys.bend()?);
        let triangles = (self.scene.set.mesh(mesh)?.data().indices.len() / 3) as u64;
        let splines = find(&self.splines, &keys.spline, "spline", "splines")?;
        self.bends += splines.len();
        BENDS.check(self.bends)?;
        for (suffix, spline) in splines {
            let id = self.scene.set.add_bend(mesh, *spline, bend)?;
            self.scene.names.insert(id, format!("{}{suffix}", keys.name.as_ref().unwrap_or(&keys.mesh)));
            self.vertices = self.vertices.saturating_add(self.scene.set.vertex_count(id)?);
            OUTPUT_VERTICES.check(self.vertices)?;
            self.triangles += self.scene.copies(id)? * triangles;
            OUTPUT_TRIANGLES.check(self.triangles)?;
        }
        Ok(())
    }
}

/// The item of a name, among those under the key `plural`.
fn find<'a, T>(items: &'a IndexMap<String, T>, name: &str, kind: &str, plural: &str) -> Result<&'a T> {
    items.get(name).ok_or_else(|| {
        let remedy = match text::nearest(name, items.keys().map(String::as_str)) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => format!("add it under \"{plural}\""),
        };
        Error::new(ErrorKind::UnknownName, format!("there is no {kind} named {name:?}; {remedy}"))
    })
}

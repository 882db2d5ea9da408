//! From a scene's keys to its meshes, splines and bends.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::Vec2;
use indexmap::IndexMap;

use super::bend_keys::BendKeys;
use super::keys::{MeshKeys, SceneKeys, SplineKeys};
use super::{Entry, Scene, Source, splines};
use crate::io::export::SourcePart;
use crate::io::limits::{BENDS, MESH_TRIANGLES, MESH_VERTICES, NODES, OUTPUT_TRIANGLES, OUTPUT_VERTICES};
use crate::io::loader::Loader;
use crate::io::model::{Labels, Model};
use crate::io::{Error, ErrorKind, Result, meshes, text};
use crate::{Bend, Mesh, MeshId, Spline, SplineId, Tiling};

pub(super) fn build(keys: SceneKeys, folder: &Path, loader: Loader) -> Result<Scene> {
    let mut builder = Builder { folder: folder.into(), loader, ..Builder::default() };
    for (name, keys) in keys.meshes {
        let mesh = builder.add_mesh(&name, &keys).map_err(|error| error.in_item(format!("mesh {name:?}")))?;
        builder.meshes.insert(name, mesh);
    }
    for (name, keys) in keys.splines {
        let spline =
            builder.add_splines(&name, &keys).map_err(|error| error.in_item(format!("spline {name:?}")))?;
        builder.splines.insert(name, spline);
    }
    for (index, keys) in keys.bends.iter().enumerate() {
        builder.bend_index = index;
        builder.add_bend(keys).map_err(|error| match &keys.name {
            Some(name) => error.in_item(format!("bend {name:?}")),
            None => error.in_item(format!("bends[{index}]")),
        })?;
    }
    let Builder { scene, loader, .. } = builder;
    Ok(Scene { inputs: Vec::from_iter(loader.inputs), notes: Vec::from_iter(loader.notes), ..scene })
}

/// An extrusion is sliced to this share of its breadth, unless its bend says otherwise.
const DEFAULT_SLICE: f64 = 0.005;

#[derive(Clone)]
struct NamedMesh {
    id: MeshId,
    labels: Labels,
    /// How far an extrusion reaches across its axis.
    breadth: Option<f64>,
}

#[derive(Default)]
struct Builder {
    scene: Scene,
    folder: PathBuf,
    loader: Loader,
    /// The files read so far, whose materials have moved to the scene.
    models: HashMap<PathBuf, Model>,
    meshes: IndexMap<String, NamedMesh>,
    /// Each with what it adds to a name: `/path` if its file has several, or nothing.
    splines: IndexMap<String, Vec<(String, SplineId)>>,
    /// Which of the file's bends is being added.
    bend_index: usize,
    // Totals so far, for the limits.
    source_vertices: usize,
    source_triangles: usize,
    nodes: usize,
    bends: usize,
    vertices: u64,
    triangles: u64,
}

impl Builder {
    fn add_mesh(&mut self, name: &str, keys: &MeshKeys) -> Result<NamedMesh> {
        let Model { data, labels, .. } = match (&keys.file, &keys.extrude) {
            (Some(file), None) => self.model(self.folder.join(file))?,
            (None, Some(extrude)) => {
                let model = extrude.model(name, &self.folder, &mut self.loader)?;
                self.take_materials(model)
            }
            _ => {
                return Err(Error::invalid(
                    "a mesh takes either a \"file\" or \"extrude\"; give one of them",
                ));
            }
        };
        self.source_vertices += data.positions.len();
        self.source_triangles += data.indices.len() / 3;
        MESH_VERTICES.check(self.source_vertices).and(MESH_TRIANGLES.check(self.source_triangles))?;
        let mesh = Mesh::with_options(data, keys.options())?;
        let breadth = keys.extrude.is_some().then(|| breadth(&mesh));
        Ok(NamedMesh { id: self.add_source(mesh, &labels), labels, breadth })
    }

    fn add_source(&mut self, mesh: Mesh, labels: &Labels) -> MeshId {
        let source = Source {
            parts: SourcePart::all_of(mesh.data(), &labels.parts),
            copyright: labels.copyright.clone(),
        };
        let id = self.scene.set.add_mesh(mesh);
        self.scene.sources.insert(id, source);
        id
    }

    fn model(&mut self, path: PathBuf) -> Result<Model> {
        if let Some(model) = self.models.get(&path) {
            return Ok(model.clone());
        }
        let model = meshes::read(&path, &mut self.loader)?;
        let model = self.take_materials(model);
        Ok(self.models.entry(path).or_insert(model).clone())
    }

    /// Moves a model's materials to the scene.
    fn take_materials(&mut self, mut model: Model) -> Model {
        for material in model.data.primitives.iter_mut().filter_map(|primitive| primitive.material.as_mut()) {
            *material += self.scene.materials.len();
        }
        self.scene.materials.append(&mut model.materials);
        model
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

    /// One bend of the file is one of the set for each of its splines, meshes and chunks.
    fn add_bend(&mut self, keys: &BendKeys) -> Result<()> {
        let named = |name: &String| find(&self.meshes, name, "mesh", "meshes");
        let mesh = |name: &String| Ok::<_, Error>(self.scene.set.mesh(named(name)?.id)?.clone());
        let tiles = || [&keys.mesh].into_iter().chain(&keys.variants);
        let bends = Tiling::new(tiles().map(mesh).collect::<Result<Vec<_>>>()?)
            .with_order(keys.order())
            .with_caps(
                keys.start_cap.as_ref().map(mesh).transpose()?,
                keys.end_cap.as_ref().map(mesh).transpose()?,
            )
            .bends(keys.bend()?)?;
        let names: Vec<&String> = keys.start_cap.iter().chain(tiles()).chain(&keys.end_cap).collect();
        let meshes = names.iter().map(|name| named(name).cloned()).collect::<Result<Vec<_>>>()?;

        for (suffix, spline) in find(&self.splines, &keys.spline, "spline", "splines")?.clone() {
            for ((mesh_name, mesh), (_, bend)) in names.iter().zip(&meshes).zip(&bends) {
                let part = if bends.len() > 1 { format!("/{mesh_name}") } else { String::new() };
                let name = format!("{}{suffix}{part}", keys.name.as_ref().unwrap_or(&keys.mesh));
                self.add_part(keys, name, mesh, spline, *bend)?;
            }
        }
        Ok(())
    }

    /// Adds the bend of one mesh along one spline, sliced and in chunks as the keys ask.
    fn add_part(
        &mut self,
        keys: &BendKeys,
        name: String,
        named: &NamedMesh,
        along: SplineId,
        bend: Bend,
    ) -> Result<()> {
        let (mut mesh, spline) = (self.scene.set.mesh(named.id)?.clone(), self.scene.set.spline(along)?);
        let slice = keys.slice.or_else(|| named.breadth.map(|breadth| default_slice(breadth, spline)));
        if slice.is_none() && keys.chunk.is_none() && bend.uv.is_none() {
            return self.add_counted(name, named.id, along, bend);
        }
        if let Some(tolerance) = slice {
            mesh = bend.slice(&mesh, spline, tolerance)?;
        }
        let chunks = match keys.chunk {
            Some(length) => bend.chunks(&mesh, spline, length)?,
            None => vec![(mesh, bend)],
        };
        let mut labels = named.labels.clone();
        labels.parts.iter_mut().for_each(|part| part.uv_sets = part.uv_sets.max(bend.uv.is_some().into()));
        for (number, (mesh, bend)) in (1..).zip(chunks) {
            let mesh = self.add_source(mesh, &labels);
            self.add_counted(
                keys.chunk.map_or_else(|| name.clone(), |_| format!("{name}/{number}")),
                mesh,
                along,
                bend,
            )?;
        }
        Ok(())
    }

    fn add_counted(&mut self, name: String, mesh: MeshId, spline: SplineId, bend: Bend) -> Result<()> {
        self.bends += 1;
        BENDS.check(self.bends)?;
        let id = self.scene.set.add_bend(mesh, spline, bend)?;
        self.scene.entries.insert(id, Entry { name, index: self.bend_index });
        self.vertices = self.vertices.saturating_add(self.scene.set.vertex_count(id)?);
        OUTPUT_VERTICES.check(self.vertices)?;
        self.triangles +=
            self.scene.set.copy_count(id)? * (self.scene.set.mesh(mesh)?.data().indices.len() / 3) as u64;
        OUTPUT_TRIANGLES.check(self.triangles)
    }
}

fn breadth(mesh: &Mesh) -> f64 {
    let points = || mesh.data().positions.iter().map(|&[_, y, z]| Vec2::new(y, z));
    points().fold(Vec2::MIN, Vec2::max).distance(points().fold(Vec2::MAX, Vec2::min)).into()
}

fn default_slice(breadth: f64, spline: &Spline) -> f64 {
    let scale =
        spline.nodes().iter().flat_map(|node| node.scale).fold(0.0, |most, scale| scale.abs().max(most));
    // The output is no more precise than the second of these.
    (DEFAULT_SLICE * breadth * scale).max(1e-6 * spline.length())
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

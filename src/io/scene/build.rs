//! From a document to a scene: meshes, then splines, then where copies go, the ground, and the objects.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexMap;

use super::filler::SetFiller;
use super::layout::{Layout, Planner, Track, item};
use super::meshes::{MESH, MeshReader, NamedMesh};
use super::names::find;
use super::objects::Finisher;
use super::splines::{NamedSpline, SplineReader, needed};
use super::{NamedGround, Scene, advice};
use crate::io::Result;
use crate::io::document::{BendKeys, Document};
use crate::io::loader::Loader;
use crate::{Carve, Ground};

/// Is told of each step as it begins, with the fraction of the steps that are done.
pub(super) type OnProgress<'a> = dyn FnMut(f64, &str) + 'a;

struct Progress<'a> {
    report: &'a mut OnProgress<'a>,
    done: usize,
    steps: usize,
}

impl Progress<'_> {
    fn begin(&mut self, step: &str) {
        (self.report)(self.done as f64 / self.steps as f64, step);
        self.done += 1;
    }
}

pub(super) fn build<'a>(
    document: &Document,
    folder: &Path,
    loader: &mut Loader,
    report: &'a mut OnProgress<'a>,
) -> Result<Scene> {
    // Each mesh and each bend is a step, and so are the splines, the layout and the ground.
    let mut progress =
        Progress { report, done: 0, steps: document.meshes.0.len() + document.bends.len() + 3 };
    let (mut scene, defaults) = (Scene::default(), document.defaults()?);
    scene.has_unique_names = document.unique_names.unwrap_or(defaults.unique_names);
    let meshes = scene.read_meshes(document, folder, loader, &mut progress)?;
    scene.ground =
        document.ground.as_ref().map(|name| NamedGround::new(name, &meshes, loader)).transpose()?;
    progress.begin("making the splines");
    let origin = document.splines.iter().find_map(|(_, keys)| keys.map_origin);
    let splines = SplineReader { folder, loader, defaults, ground: scene.ground(), origin }
        .read_all(&document.splines.0)?;
    let tracks = document
        .splines
        .0
        .keys()
        .zip(splines)
        .map(|(name, paths)| (name.clone(), scene.add_splines(name, paths)))
        .collect();

    progress.begin("laying out the copies");
    let mut planner =
        Planner { set: &scene.set, meshes: &meshes, tracks: &tracks, defaults, notes: &mut loader.notes };
    let layouts = planner.lay_out_all(&document.bends)?;
    progress.begin("carving the ground");
    carve(&mut scene.ground, &document.bends, &layouts, loader)?;
    let mut finisher = Finisher::new(scene.ground.as_ref(), scene.has_unique_names);
    for (index, (keys, layouts)) in document.bends.iter().zip(layouts).enumerate() {
        progress.begin(&format!("cutting the meshes of {:?}", keys.name()));
        let added = layouts.iter().try_for_each(|layout| finisher.add(index, keys, layout));
        added.map_err(|error| error.in_item(item(&document.bends, index)))?;
    }
    (scene.objects, scene.size) = (finisher.objects, finisher.size);
    if document.version == 1 {
        scene.keep_bends_whole();
    }
    scene.add_bends(&document.bends)?;

    let mut names = HashSet::new();
    let repeated =
        scene.objects.iter().find(|object| document.unique_names.is_none() && !names.insert(&object.name));
    loader.notes.extend(repeated.map(|object| advice::repeated_name(&object.name)));
    Ok(Scene {
        meshes: meshes.into_iter().map(|(name, named)| (name, named.mesh)).collect(),
        inputs: loader.inputs.drain(..).collect(),
        notes: loader.notes.drain(..).collect(),
        ..scene
    })
}

impl NamedGround {
    fn new(name: &str, meshes: &IndexMap<String, NamedMesh>, loader: &mut Loader) -> Result<Self> {
        let (_, named) = find(meshes, name, MESH).map_err(|error| error.in_item("ground"))?;
        Ok(Self {
            name: name.into(),
            // The entry holds the mesh, so no other mesh can take its address.
            surface: loader
                .cached_for_later(named.mesh.identity(), |_| Ok(Ground::new(named.mesh.clone())))?,
            labels: named.labels.clone(),
            is_carved: false,
        })
    }
}

fn carve(
    ground: &mut Option<NamedGround>,
    bends: &[BendKeys],
    layouts: &[Vec<Layout>],
    loader: &mut Loader,
) -> Result<()> {
    let mut cuts = Vec::new();
    for (index, carve) in
        bends.iter().enumerate().filter_map(|(index, keys)| Some((index, Carve::from(keys.carve.as_ref()?))))
    {
        let checked = needed(ground.as_ref().map(|ground| &ground.surface), "carve")
            .and_then(|_| Ok(carve.validate()?));
        checked.map_err(|error| error.in_item(item(bends, index)))?;
        cuts.extend(layouts[index].iter().map(|layout| (index, &layout.assembly, carve)));
    }
    if let Some(ground) = ground.as_mut().filter(|_| !cuts.is_empty()) {
        (ground.surface, ground.is_carved) =
            (ground.surface.carved(cuts.iter().map(|&(_, assembly, carve)| (assembly, carve)))?, true);
        for (index, assembly, carve) in cuts {
            loader.notes.extend(
                advice::on_carve(assembly, carve, &ground.surface)
                    .map(|advice| format!("{}: {advice}", item(bends, index))),
            );
        }
    }
    Ok(())
}

impl Scene {
    fn read_meshes(
        &mut self,
        document: &Document,
        folder: &Path,
        loader: &mut Loader,
        progress: &mut Progress,
    ) -> Result<IndexMap<String, NamedMesh>> {
        let with_uv = document.bends.iter().filter(|bend| bend.uv.is_some());
        let have_distance_uv: HashSet<&String> = with_uv
            .flat_map(|bend| {
                bend.variants.iter().chain([&bend.mesh]).chain(&bend.start_cap).chain(&bend.end_cap)
            })
            .collect();
        let (mut reader, mut meshes) = (MeshReader::new(folder), IndexMap::new());
        for (name, keys) in &document.meshes.0 {
            progress.begin(&format!("reading the mesh {name:?}"));
            meshes.insert(
                name.clone(),
                reader
                    .read(name, keys, have_distance_uv.contains(name), loader)
                    .map_err(|error| error.in_item(format!("mesh {name:?}")))?,
            );
        }
        self.materials = reader.materials;
        if !loader.is_kept {
            // The files' own copies of the vertices are needed no longer.
            loader.cache.0.clear();
        }
        Ok(meshes)
    }

    fn add_splines(&mut self, name: &str, paths: Vec<NamedSpline>) -> Vec<Track> {
        let add = |NamedSpline { suffix, spline, traits }| {
            let scale = spline
                .nodes()
                .iter()
                .flat_map(|node| node.scale)
                .fold(0.0, |most, scale| scale.abs().max(most));
            let id = self.set.add_spline(spline);
            self.splines.push((format!("{name}{suffix}"), id));
            Track { suffix, id, traits, scale }
        };
        paths.into_iter().map(add).collect()
    }

    /// Puts the pieces of the finest objects in the set.
    fn add_bends(&mut self, bends: &[BendKeys]) -> Result<()> {
        let mut filler = SetFiller::default();
        for (index, object) in self.objects.iter_mut().enumerate() {
            let added = object.in_set().iter().map(|piece| filler.add(&mut self.set, piece, object.spline));
            object.bends = added
                .collect::<Result<_>>()
                .map_err(|error| error.in_item(item(bends, object.bend_index)))?;
            self.owners.extend(object.bends.iter().map(|&bend| (bend, index)));
        }
        Ok(())
    }
}

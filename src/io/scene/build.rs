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

pub(super) fn build(document: &Document, folder: &Path, mut loader: Loader) -> Result<Scene> {
    let (mut scene, defaults) = (Scene::default(), document.defaults()?);
    scene.has_unique_names = document.unique_names.unwrap_or(defaults.unique_names);
    let meshes = scene.read_meshes(document, MeshReader::new(folder, &mut loader))?;
    scene.ground = document.ground.as_ref().map(|name| NamedGround::new(name, &meshes)).transpose()?;
    let origin = document.splines.iter().find_map(|(_, keys)| keys.origin);
    let splines = SplineReader { folder, loader: &mut loader, defaults, ground: scene.ground(), origin }
        .read_all(&document.splines.0)?;
    let tracks = document
        .splines
        .0
        .keys()
        .zip(splines)
        .map(|(name, paths)| (name.clone(), scene.add_splines(name, paths)))
        .collect();

    let mut planner =
        Planner { set: &scene.set, meshes: &meshes, tracks: &tracks, defaults, notes: &mut loader.notes };
    let layouts = planner.lay_out_all(&document.bends)?;
    carve(&mut scene.ground, &document.bends, &layouts, &mut loader)?;
    let mut finisher = Finisher::new(scene.ground.as_ref(), scene.has_unique_names);
    for (index, (keys, layouts)) in document.bends.iter().zip(layouts).enumerate() {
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
    Ok(Scene { inputs: Vec::from_iter(loader.inputs), notes: Vec::from_iter(loader.notes), ..scene })
}

impl NamedGround {
    fn new(name: &str, meshes: &IndexMap<String, NamedMesh>) -> Result<Self> {
        let (_, named) = find(meshes, name, MESH).map_err(|error| error.in_item("ground"))?;
        Ok(Self {
            name: name.into(),
            surface: Ground::new(named.mesh.clone()),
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
        mut reader: MeshReader,
    ) -> Result<IndexMap<String, NamedMesh>> {
        let with_uv = document.bends.iter().filter(|bend| bend.uv.is_some());
        let have_distance_uv: HashSet<&String> = with_uv
            .flat_map(|bend| {
                bend.variants.iter().chain([&bend.mesh]).chain(&bend.start_cap).chain(&bend.end_cap)
            })
            .collect();
        let mut meshes = IndexMap::new();
        for (name, keys) in &document.meshes.0 {
            meshes.insert(
                name.clone(),
                reader
                    .read(name, keys, have_distance_uv.contains(name))
                    .map_err(|error| error.in_item(format!("mesh {name:?}")))?,
            );
        }
        self.materials = reader.materials;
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

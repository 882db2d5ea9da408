//! The slow things that a user asks for: baking, and turning a spline into nodes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use splinebend::io::document::SplineKeys;
use splinebend::io::{Document, FileInfo, Scene};
use splinebend::{Backend, Baker};

use super::items::{Item, unused_name};
use super::keys::List;
use super::stage::owner_of;
use super::task::Task;
use super::workbench::Workbench;
use crate::Result;
use crate::messages::counted;

/// Bakes the scene as it is shown, saved or not, and says what was written.
pub fn bake(bench: &Workbench, output: PathBuf) -> Task<String> {
    let (recipe, own_file) = (bench.recipe(), bench.draft.path().map(PathBuf::from));
    Task::start(move |progress| {
        let mut scene = recipe.build(progress)?;
        scene.protect(own_file);
        progress.set(1.0, "bending and writing");
        let written = scene.bake_to(&output, &mut Baker::new(Backend::Auto)?)?;
        let vertices =
            written.objects.iter().chain(&written.ground).map(|summary| summary.vertices as usize).sum();
        let summary = format!("wrote {}: {}", output.display(), counted(vertices, "vertex", "vertices"));
        Ok(written.notes.iter().fold(summary, |summary, note| format!("{summary}; {note}")))
    })
}

/// A scene before and after one of its splines became nodes.
pub struct Conversion {
    pub before: Arc<Document>,
    pub after: Document,
    /// The name of the spline, or of the first of several.
    pub spline: String,
}

/// Replaces a spline's file, or the spline that it comes from, by nodes of its own. Its steps stay as keys. A file with
/// several paths gives a spline for each, and whatever followed them is repeated for each.
pub fn make_nodes(bench: &Workbench, name: String) -> Task<Conversion> {
    let (mut recipe, options) = (bench.recipe(), bench.options);
    Task::start(move |progress| {
        let before = recipe.document.clone();
        let old = before.splines.get(&name).ok_or("select a spline first")?;
        let bare = Arc::make_mut(&mut recipe.document);
        bare.splines.insert(&name, old.without_steps());
        bare.bends.clear();
        let (scene, mut after) = (recipe.build(progress)?, (*before).clone());
        let mut paths = Vec::new();
        for (path, id) in scene.splines().filter(|(path, _)| owner_of(path, &before) == name) {
            paths.push((&path[name.len()..], with_steps(scene.set().spline(id)?.into(), old)));
        }
        let mut names = Vec::new();
        for (suffix, keys) in paths {
            let new = if suffix.is_empty() {
                name.clone()
            } else {
                repeat_for_path(&mut after, &before, &name, suffix)
            };
            after.splines.insert(&new, keys);
            names.push(new);
        }
        if !names.contains(&name) {
            Item::Spline(name).remove(&mut after)?;
        }
        if let Some(file) = &old.file
            && let Some(origin) = FileInfo::read(recipe.folder.join(file), old, options)?.map_origin
        {
            recipe.document = after.clone().into();
            keep_maps_in_place(&mut after, [&scene, &recipe.build(progress)?], origin);
        }
        Ok(Conversion { spline: names.into_iter().next().unwrap_or_default(), before, after })
    })
}

/// `keys`, with the steps of `old`. Its limits are kept too, since their defaults depend on the scene's version.
fn with_steps(mut keys: SplineKeys, old: &SplineKeys) -> SplineKeys {
    keys.reverse = old.reverse;
    keys.simplify = old.simplify;
    keys.corner_radius = old.corner_radius;
    keys.offset.clone_from(&old.offset);
    keys.drape.clone_from(&old.drape);
    keys.sag = old.sag;
    keys.handle_limit = keys.handle_limit.or(old.handle_limit);
    keys.miter_limit = keys.miter_limit.or(old.miter_limit);
    keys
}

/// Files in degrees share the origin of the first. Those that have moved since it became nodes are made to state it.
fn keep_maps_in_place(document: &mut Document, [before, after]: [&Scene; 2], origin: [f64; 2]) {
    let start = |scene: &Scene, id| scene.set().spline(id).ok().map(|spline| spline.nodes()[0].position);
    let starts: HashMap<_, _> = before.splines().map(|(name, id)| (name, start(before, id))).collect();
    for (name, id) in after.splines() {
        let has_moved = starts.get(name).is_some_and(|old| *old != start(after, id));
        let keys = document.splines.get_mut(owner_of(name, document));
        if let Some(keys) = keys.filter(|keys| has_moved && keys.file.is_some()) {
            keys.map_origin = Some(origin);
        }
    }
}

/// Adds a copy of a spline for one of its paths, with copies of the bends along it and of the splines that come from it.
/// Returns the copy's name.
fn repeat_for_path(document: &mut Document, before: &Document, name: &str, suffix: &str) -> String {
    let copy = unused_name(document, List::Splines, &format!("{name}{suffix}"));
    document.splines.insert(&copy, before.splines.get(name).cloned().unwrap_or_default());
    for mut bend in before.bends.iter().filter(|bend| bend.spline == name).cloned() {
        bend.name = Some(format!("{}{suffix}", bend.name()));
        bend.spline.clone_from(&copy);
        bend.between.iter_mut().for_each(|posts| *posts += suffix);
        document.bends.push(bend);
    }
    for (derived, _) in before.splines.iter().filter(|(_, keys)| keys.from.as_deref() == Some(name)) {
        let derived = repeat_for_path(document, before, derived, suffix);
        if let Some(keys) = document.splines.get_mut(&derived) {
            keys.from = Some(copy.clone());
        }
    }
    copy
}

impl Conversion {
    /// As one step to undo.
    pub fn apply(self, bench: &mut Workbench) -> Result<()> {
        if !Arc::ptr_eq(&self.before, bench.draft.document()) {
            return Err("the scene changed while its nodes were being made; make them again".into());
        }
        bench.draft.step(|document, selection| {
            *document = self.after;
            *selection = Item::Spline(self.spline).into();
            Ok(())
        })
    }
}

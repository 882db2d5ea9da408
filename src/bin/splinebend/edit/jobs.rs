//! The slow things that a user asks for: baking, and turning a spline into nodes.

use std::path::PathBuf;
use std::sync::Arc;

use splinebend::io::document::SplineKeys;
use splinebend::io::{Document, FileInfo, ReadOptions};
use splinebend::{Backend, Baker};

use super::items::{Item, unused_name};
use super::keys::List;
use super::stage::owner_of;
use super::task::Task;
use super::workbench::{Recipe, Workbench};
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
        let mut after = (*before).clone();
        state_map_origin(&mut after, &recipe, options);

        let bare = Arc::make_mut(&mut recipe.document);
        bare.splines.insert(&name, old.without_steps());
        bare.bends.clear();
        let scene = recipe.build(progress)?;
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
        Ok(Conversion { spline: names.into_iter().next().unwrap_or_default(), before, after })
    })
}

/// `keys`, with the steps of `old`. Its limits are kept too, since their defaults depend on the scene's version.
fn with_steps(mut keys: SplineKeys, old: &SplineKeys) -> SplineKeys {
    let old = old.clone();
    (keys.reverse, keys.simplify, keys.corner_radius) = (old.reverse, old.simplify, old.corner_radius);
    (keys.offset, keys.drape, keys.sag) = (old.offset, old.drape, old.sag);
    (keys.handle_limit, keys.miter_limit) =
        (keys.handle_limit.or(old.handle_limit), keys.miter_limit.or(old.miter_limit));
    keys
}

/// Files in degrees share the origin of the first. Each is made to state it, so that none moves when that one goes.
fn state_map_origin(document: &mut Document, recipe: &Recipe, options: ReadOptions) {
    let files = Vec::from_iter(recipe.document.splines.iter().filter(|(_, keys)| keys.file.is_some()));
    let mut shared = files.iter().find_map(|(_, keys)| keys.map_origin);
    for (name, keys) in files.iter().filter(|(_, keys)| files.len() > 1 && keys.map_origin.is_none()) {
        // The build that follows reports a file that cannot be read.
        let info =
            keys.file.as_ref().and_then(|file| FileInfo::read(recipe.folder.join(file), keys, options).ok());
        if let (Some(own), Some(keys)) =
            (info.and_then(|info| info.map_origin), document.splines.get_mut(name))
        {
            keys.map_origin = Some(*shared.get_or_insert(own));
        }
    }
}

/// Adds a copy of a spline for one of its paths, with copies of the bends along it and of the splines that come from it.
/// Returns the copy's name.
fn repeat_for_path(document: &mut Document, before: &Document, name: &str, suffix: &str) -> String {
    let copy = unused_name(document, List::Splines, &format!("{name}{suffix}"));
    document.splines.insert(&copy, before.splines.get(name).cloned().unwrap_or_default());
    for mut bend in before.bends.iter().filter(|bend| bend.spline == name).cloned() {
        (bend.name, bend.spline) = (Some(format!("{}{suffix}", bend.name())), copy.clone());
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
            (*document, *selection) = (self.after, Item::Spline(self.spline).into());
            Ok(())
        })
    }
}

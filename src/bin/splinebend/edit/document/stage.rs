//! What a scene's text describes, ready to be drawn and changed live.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::DVec3;
use splinebend::io::document::{BendKeys, FillKey};
use splinebend::io::{Document, Material, ReadOptions, Scene};
use splinebend::{Bend, BendId, BendSet, Spline, SplineId, Warning};

use crate::Result;
use crate::preview::{Extent, with_one_origin};

/// The most that a setting may grow a bend to. A slip in a gap could otherwise freeze the window.
const MAX_VERTICES: u64 = 2_000_000;

pub struct Stage {
    /// Positions in it are relative to `origin`; those of nodes are not.
    pub set: BendSet,
    pub origin: DVec3,
    pub splines: Vec<StagedSpline>,
    /// One for each of the file's.
    pub bends: Vec<StagedBend>,
    pub warnings: Vec<StagedWarning>,
    pub materials: Vec<Material>,
    pub notes: Vec<String>,
    pub inputs: Vec<PathBuf>,
}

pub struct StagedSpline {
    pub name: String,
    /// The spline whose nodes are shown and edited.
    pub id: SplineId,
    /// The spline that bends follow: that one after its steps, such as `drape`.
    pub result: SplineId,
    /// Whether its nodes are in the scene file, rather than in a file of paths or another spline.
    pub is_editable: bool,
}

impl StagedSpline {
    /// Whether it is the file's spline of this name, or one of that one's paths.
    pub fn comes_from(&self, name: &str) -> bool {
        self.name
            .strip_prefix(name)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') && !self.is_editable)
    }
}

pub struct StagedBend {
    pub keys: BendKeys,
    /// What it became: one for each of its paths, meshes, chunks and runs of slices.
    pub parts: Vec<BendId>,
    built_vertices: u64,
}

pub struct StagedWarning {
    /// Indices into the stage's lists.
    pub bend: usize,
    pub spline: usize,
    pub warning: Warning,
}

/// `path` is where the text is saved.
pub fn parse(text: &str, path: &Path, options: ReadOptions) -> splinebend::io::Result<Scene> {
    Scene::parse(text, path.parent().unwrap_or(path), options)
}

impl Stage {
    pub fn build(text: &str, path: &Path, options: ReadOptions) -> Result<Self> {
        let document = Document::parse(text)?;
        let scene = Scene::from_document(&document, path.parent().unwrap_or(path), options)?;
        let mut uses_of_name = HashMap::<_, usize>::new();
        scene.splines().for_each(|(name, _)| *uses_of_name.entry(name).or_default() += 1);
        let mut splines = Vec::from_iter(scene.splines().map(|(name, id)| {
            let has_nodes = document.splines.get(name).is_some_and(|keys| keys.nodes.is_some());
            StagedSpline {
                name: name.into(),
                id,
                result: id,
                is_editable: has_nodes && uses_of_name[name] == 1,
            }
        }));

        let spline_indices: HashMap<_, _> = splines.iter().map(|spline| spline.id).zip(0..).collect();
        let staged =
            |keys: &BendKeys| StagedBend { keys: keys.clone(), parts: Vec::new(), built_vertices: 0 };
        let (mut bends, mut warnings) = (Vec::from_iter(document.bends.iter().map(staged)), Vec::new());
        for object in scene.objects() {
            let (bend, spline) = (object.bend_index, spline_indices[&object.spline]);
            for &part in &object.bends {
                bends[bend].parts.push(part);
                bends[bend].built_vertices += scene.set().vertex_count(part)?;
            }
            warnings.extend(scene.warnings(object)?.into_iter().map(|warning| StagedWarning {
                bend,
                spline,
                warning,
            }));
        }

        let (materials, inputs) = (scene.materials().to_vec(), scene.inputs().to_vec());
        let notes = scene.notes().map(String::from).collect();
        let (mut set, origin) = with_one_origin(scene)?;
        for spline in splines.iter_mut().filter(|spline| spline.is_editable) {
            if let Some(stated) = before_its_steps(&document, &spline.name)? {
                spline.id = set.add_spline(stated);
            }
        }
        Ok(Self { set, origin, splines, bends, warnings, materials, notes, inputs })
    }

    pub fn spline(&self, index: usize) -> Option<&Spline> {
        self.set.spline(self.splines.get(index)?.id).ok()
    }

    /// Each spline with its index.
    pub fn each_spline(&self) -> impl Iterator<Item = (usize, &Spline)> {
        (0..self.splines.len()).filter_map(|index| Some((index, self.spline(index)?)))
    }

    /// Of the bends and the nodes, relative to the origin.
    pub fn extent(&self) -> splinebend::Result<Extent> {
        let nodes = self.each_spline().flat_map(|(_, spline)| spline.nodes());
        Extent::of(&self.set, nodes.map(|node| (DVec3::from(node.position) - self.origin).as_vec3()))
    }

    /// Changes all the parts of a bend, or none. One whose parts are single copies follows when the edit is committed.
    pub fn set_keys(&mut self, index: usize, keys: BendKeys) -> Result<()> {
        let (bend, set, wanted) = (&mut self.bends[index], &mut self.set, keys.bend()?);
        let is_plain = |keys: &BendKeys| {
            let is_filled =
                keys.place.is_none() && keys.between.is_empty() && keys.fill != Some(FillKey::Trim);
            is_filled && keys.measure.is_none() && keys.corner.is_none()
        };
        let parts = if is_plain(&keys) && is_plain(&bend.keys) { bend.parts.as_slice() } else { &[] };
        let mut apply = |Bend { fill, start, end, per_curve, .. }| {
            parts.iter().try_fold(0_u64, |vertices, &part| {
                let mut changed = *set.bend(part)?;
                (changed.fill, changed.start, changed.end, changed.per_curve) = (fill, start, end, per_curve);
                set.set_bend(part, changed)?;
                set.vertex_count(part).map(|more| vertices.saturating_add(more))
            })
        };
        let refusal = match apply(wanted) {
            Err(error) => error.into(),
            Ok(vertices) if vertices > MAX_VERTICES.max(bend.built_vertices) => {
                format!("that would make {vertices} vertices; if you mean it, set it in the file").into()
            }
            Ok(_) => {
                bend.keys = keys;
                return Ok(());
            }
        };
        apply(bend.keys.bend()?)?;
        Err(refusal)
    }
}

/// A spline of nodes as the file states it, if it has steps that make another of that.
fn before_its_steps(document: &Document, name: &str) -> Result<Option<Spline>> {
    let Some(keys) = document.splines.get(name).filter(|keys| keys.without_steps() != **keys) else {
        return Ok(None);
    };
    let mut alone = Document::default();
    alone.version = document.version;
    alone.splines.insert(name, keys.without_steps());
    let scene = Scene::from_document(&alone, "", ReadOptions::default())?;
    Ok(scene.splines().map(|(_, id)| scene.set().spline(id).cloned()).next().transpose()?)
}

//! What a scene's text describes, ready to be drawn and changed live.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::DVec3;
use serde::Deserialize;
use splinebend::io::{Material, ReadOptions, Scene};
use splinebend::{BendId, BendSet, Spline, SplineId, Warning};

use super::json;
use super::keys::BendSettings;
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
    pub id: SplineId,
    /// Whether its nodes are in the scene file, rather than in a file of paths.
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

#[derive(Deserialize)]
pub struct StagedBend {
    name: Option<String>,
    mesh: String,
    #[serde(flatten)]
    pub settings: BendSettings,
    /// What it became: one for each of its paths, meshes and chunks.
    #[serde(skip)]
    pub parts: Vec<BendId>,
    #[serde(skip)]
    built_vertices: u64,
    /// The key of its spline.
    pub spline: String,
}

impl StagedBend {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.mesh)
    }
}

pub struct StagedWarning {
    /// Indices into the stage's lists.
    pub bend: usize,
    pub spline: usize,
    pub warning: Warning,
}

/// What the library's scene does not say about its file.
#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    splines: HashMap<String, SplineOutline>,
    #[serde(default)]
    bends: Vec<StagedBend>,
}

#[derive(Deserialize)]
struct SplineOutline {
    file: Option<PathBuf>,
}

/// `path` is where the text is saved.
pub fn parse(text: &str, path: &Path, options: ReadOptions) -> splinebend::io::Result<Scene> {
    Scene::parse(text, path.parent().unwrap_or(path), options)
}

impl Stage {
    pub fn build(text: &str, path: &Path, options: ReadOptions) -> Result<Self> {
        let scene = parse(text, path, options)?;
        let Outline { splines: outlines, mut bends } = json::read(text)?;

        let mut uses_of_name = HashMap::<_, usize>::new();
        scene.splines().for_each(|(name, _)| *uses_of_name.entry(name).or_default() += 1);
        let splines = Vec::from_iter(scene.splines().map(|(name, id)| {
            let has_nodes = outlines.get(name).is_some_and(|outline| outline.file.is_none());
            StagedSpline { name: name.into(), id, is_editable: has_nodes && uses_of_name[name] == 1 }
        }));

        let spline_indices: HashMap<_, _> = splines.iter().map(|spline| spline.id).zip(0..).collect();
        let mut warnings = Vec::new();
        for (part, bend) in scene.set().bends().filter_map(|part| Some((part, scene.bend_index(part)?))) {
            bends[bend].parts.push(part);
            bends[bend].built_vertices += scene.set().vertex_count(part)?;
            let spline = spline_indices[&scene.set().spline_of(part)?];
            let found = scene.set().warnings(part)?.into_iter();
            warnings.extend(found.map(|warning| StagedWarning { bend, spline, warning }));
        }

        let (materials, inputs) = (scene.materials().to_vec(), scene.inputs().to_vec());
        let notes = scene.notes().map(String::from).collect();
        let (set, origin) = with_one_origin(scene)?;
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

    /// Changes all the parts of a bend, or none.
    pub fn set_settings(&mut self, index: usize, settings: BendSettings) -> Result<()> {
        let (bend, set) = (&mut self.bends[index], &mut self.set);
        let mut apply = |settings: BendSettings| {
            bend.parts.iter().try_fold(0_u64, |vertices, &part| {
                set.set_bend(part, settings.applied_to(*set.bend(part)?))?;
                set.vertex_count(part).map(|more| vertices.saturating_add(more))
            })
        };
        let refusal = match apply(settings) {
            Err(error) => error.into(),
            Ok(vertices) if vertices > MAX_VERTICES.max(bend.built_vertices) => {
                format!("that would make {vertices} vertices; if you mean it, set it in the file").into()
            }
            Ok(_) => {
                bend.settings = settings;
                return Ok(());
            }
        };
        apply(bend.settings)?;
        Err(refusal)
    }
}

//! What a scene's keys describe, ready to be drawn.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use splinebend::io::{Document, Material, Scene};
use splinebend::{BendId, BendSet, Ground, Mesh, Spline, SplineId, Warning};

use super::guide::outline;
use crate::Result;
use crate::preview::{Extent, add_unbent, with_one_origin};

/// Half the width of the grid that is in view in a scene that has nothing yet.
const EMPTY_REACH: f32 = 10.0;

pub struct Stage {
    /// The keys that it was built from. The draft's may be newer.
    pub document: Arc<Document>,
    /// Positions in it are relative to `origin`; those of nodes are not.
    pub set: BendSet,
    pub origin: DVec3,
    /// Of the bends and the nodes, relative to the origin.
    pub extent: Extent,
    pub ground: Option<Ground>,
    /// The least and the greatest corner of each mesh, by its name.
    pub mesh_bounds: HashMap<String, [DVec3; 2]>,
    pub splines: Vec<StagedSpline>,
    /// What each of the file's bends became: one for each of its paths, meshes, chunks and runs of slices.
    pub bends: Vec<Vec<BendId>>,
    /// Of those bends in all.
    pub vertices: u64,
    pub warnings: Vec<StagedWarning>,
    pub materials: Vec<Material>,
    pub notes: Vec<String>,
    pub inputs: Vec<PathBuf>,
}

/// A spline as bends follow it, after its steps such as `drape`.
pub struct StagedSpline {
    /// The name of the file's spline that it is, or is one path of.
    pub owner: String,
    pub id: SplineId,
    pub outline: Vec<(f64, DVec3)>,
}

pub struct StagedWarning {
    /// An index into the file's bends.
    pub bend: usize,
    pub spline: SplineId,
    pub warning: Warning,
}

/// The name of the file's spline that a scene's spline comes from. Each path of a file is named `spline/path`.
pub fn owner_of<'a>(name: &'a str, document: &Document) -> &'a str {
    let mut stems = name.match_indices('/').map(|(at, _)| &name[..at]).chain([name]).rev();
    stems.find(|stem| document.splines.get(stem).is_some()).unwrap_or(name)
}

impl Stage {
    pub fn new(document: Arc<Document>, scene: Scene) -> Result<Self> {
        let (mut splines, count) = (Vec::new(), scene.splines().count());
        for (name, id) in scene.splines() {
            splines.push(StagedSpline {
                owner: owner_of(name, &document).into(),
                id,
                outline: outline(scene.set().spline(id)?, count),
            });
        }
        let (mut bends, mut warnings) = (vec![Vec::new(); document.bends.len()], Vec::new());
        for object in scene.objects() {
            let (bend, spline) = (object.bend_index, object.spline);
            bends[bend].extend(&object.bends);
            warnings.extend(scene.warnings(object)?.into_iter().map(|warning| StagedWarning {
                bend,
                spline,
                warning,
            }));
        }
        let counts = bends.iter().flatten().map(|&part| scene.set().vertex_count(part));
        let vertices = counts.sum::<splinebend::Result<_>>()?;
        let mesh_bounds = scene.meshes().map(|(name, mesh)| (name.into(), bounds_of(mesh))).collect();
        let (materials, inputs) = (scene.materials().to_vec(), scene.inputs().to_vec());
        let (notes, ground) = (scene.notes().map(String::from).collect(), scene.ground().cloned());

        // Until there is anything else to see, the latest mesh is shown as it is.
        let lone_mesh = scene
            .meshes()
            .last()
            .filter(|_| splines.is_empty() && ground.is_none())
            .map(|(_, mesh)| mesh.clone());
        let (mut set, origin) = with_one_origin(scene)?;
        if let Some(mesh) = lone_mesh {
            let bend = add_unbent(&mut set, mesh)?;
            set.set_bend(bend, set.bend(bend)?.with_origin(origin))?;
        }
        let outlines = splines.iter().flat_map(|spline| &spline.outline);
        let mut points = Vec::from_iter(outlines.map(|(_, point)| (point - origin).as_vec3()));
        if set.bends().len() == 0 && points.is_empty() {
            points.extend([-EMPTY_REACH, EMPTY_REACH].map(|reach| Vec3::new(reach, 0.0, reach)));
        }
        let extent = Extent::of(&set, set.bends(), points)?;
        Ok(Self {
            document,
            set,
            origin,
            extent,
            ground,
            mesh_bounds,
            splines,
            bends,
            vertices,
            warnings,
            materials,
            notes,
            inputs,
        })
    }

    /// The splines that one of the file's became.
    pub fn paths_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a StagedSpline, &'a Spline)> {
        let owned = self.splines.iter().filter(move |staged| staged.owner == name);
        owned.filter_map(|staged| Some((staged, self.set.spline(staged.id).ok()?)))
    }

    /// The least and the greatest corner of the ground, as it was before any carving.
    pub fn ground_bounds(&self) -> Option<[DVec3; 2]> {
        self.mesh_bounds.get(self.document.ground.as_ref()?).copied()
    }
}

fn bounds_of(mesh: &Mesh) -> [DVec3; 2] {
    let positions = || mesh.data().positions.iter().map(|&position| Vec3::from(position));
    [Vec3::min, Vec3::max].map(|pick| positions().reduce(pick).unwrap_or_default().as_dvec3())
}

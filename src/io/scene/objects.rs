//! From where a bend's copies go to the objects of the output: cut, stood, chunked, sliced, named and counted.

use std::borrow::Cow;
use std::sync::Arc;

use glam::Vec3Swizzles;

use super::NamedGround;
use super::layout::Layout;
use super::meshes::NamedMesh;
use super::names::{UniqueNames, claim};
use super::splines::needed;
use crate::io::Result;
use crate::io::document::{BendKeys, CornerKey};
use crate::io::gltf::geometry_bytes;
use crate::io::limits::{BENDS, OUTPUT_TRIANGLES, OUTPUT_VERTICES};
use crate::io::model::Labels;
use crate::io::write::Size;
use crate::weld::check_weld;
use crate::{Assembly, BendId, Ground, Piece, Spline, SplineId, Warning, WarningKind};

/// An extrusion is sliced to this share of its breadth, unless its bend says otherwise…
const DEFAULT_SLICE: f64 = 0.005;
/// …but the output is no more precise than this share of its spline's length.
const FINEST_SLICE: f64 = 1e-6;

/// One mesh of one bend along one path, in one chunk and at one level of detail. It is a node of the output, or with
/// `instances` a node for each copy.
#[derive(Debug)]
#[non_exhaustive]
pub struct SceneObject {
    /// Its name in the output.
    pub name: String,
    /// The index in the file's `bends` that it comes from, counting from 0.
    pub bend_index: usize,
    /// The spline that it follows, in [`Scene::set`](super::Scene::set).
    pub spline: SplineId,
    /// Its level of detail, from 0 for the finest.
    pub lod: usize,
    /// The bends of [`Scene::set`](super::Scene::set) that make it up. Only the finest level has any.
    pub bends: Vec<BendId>,
    pub(super) pieces: Vec<Piece>,
    /// The same before slicing, which are fewer to look for faults in. Only the finest level has any.
    pub(super) unsliced: Vec<Piece>,
    pub(super) tolerance: Option<f64>,
    /// What stands for its pieces in the set, if that is not they themselves.
    pub(super) whole: Option<Piece>,
    pub(super) labels: Arc<Labels>,
    pub(super) form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Form {
    Plain,
    Welded,
    Instances,
}

impl SceneObject {
    /// The pieces that it has in the scene's set.
    pub(super) fn in_set(&self) -> &[Piece] {
        if self.lod > 0 { &[] } else { self.whole.as_ref().map_or(&self.pieces, std::slice::from_ref) }
    }

    /// Whether the pieces to write are not those.
    pub(super) fn is_baked_apart(&self) -> bool {
        self.lod > 0 || self.whole.is_some()
    }

    pub(super) fn warnings(&self, spline: &Spline) -> Vec<Warning> {
        let all = self.unsliced.iter().flat_map(|piece| piece.warnings(spline));
        Warning::merged(
            all.filter(|warning| !(self.tolerance.is_some() && warning.kind == WarningKind::TooFewLoops))
                .collect(),
        )
    }
}

#[derive(Default)]
pub(super) struct Finisher<'a> {
    ground: Option<&'a Ground>,
    pub objects: Vec<SceneObject>,
    pub size: Size,
    /// If names are to be unique: those before a chunk's number, and the whole ones.
    stems: Option<UniqueNames>,
    names: Option<UniqueNames>,
    // Totals so far, for the limits.
    pieces: usize,
    baked_vertices: u64,
    baked_triangles: u64,
}

impl<'a> Finisher<'a> {
    pub fn new(ground: Option<&'a NamedGround>, has_unique_names: bool) -> Self {
        let [stems, names] = [(); 2].map(|()| has_unique_names.then(UniqueNames::default));
        let mut finisher =
            Self { ground: ground.map(|ground| &ground.surface), stems, names, ..Self::default() };
        if let Some(ground) = ground.filter(|ground| ground.is_carved) {
            claim(&mut finisher.names, ground.name.clone());
        }
        finisher
    }

    pub fn add(&mut self, bend_index: usize, keys: &BendKeys, layout: &Layout) -> Result<()> {
        let (tolerances, spline) = (tolerances(keys, layout), layout.assembly.spline());
        let mut assembly = Cow::Borrowed(&layout.assembly);
        if keys.corner == Some(CornerKey::Cut) {
            assembly = Cow::Owned(assembly.cut_at_corners()?);
        }
        if let Some(stand) = keys.stand {
            assembly = Cow::Owned(assembly.standing(needed(self.ground, "stand")?, stand.into())?);
        }
        if let Some(length) = keys.chunk {
            assembly =
                Cow::Owned(assembly.chunked_with(length, tolerances.iter().flatten().any(Option::is_some))?);
        }
        let form = match (keys.weld, keys.instances) {
            (Some(true), _) => Form::Welded,
            (_, Some(true)) => Form::Instances,
            _ => Form::Plain,
        };

        let mut triangles = 0;
        for tile in assembly.pieces().chunk_by(|a, b| a.tile == b.tile) {
            let (mesh_name, mesh) = layout.tiles[tile[0].tile];
            let part = if layout.tiles.len() > 1 { format!("/{mesh_name}") } else { String::new() };
            let stem = claim(&mut self.stems, format!("{}{}{part}", keys.name(), layout.track.suffix));
            let labels = if keys.uv.is_some() { with_uvs(&mesh.labels) } else { mesh.labels.clone() };
            let (tolerances, first) = (&tolerances[tile[0].tile], self.objects.len());
            for (lod, &tolerance) in tolerances.iter().enumerate() {
                let sliced = slice(&assembly.with_pieces(tile.into()), tolerance)?;
                for (unsliced, pieces) in chunks(tile).zip(chunks(sliced.pieces())) {
                    let chunk = keys.chunk.map(|_| format!("/{}", pieces[0].chunk + 1)).unwrap_or_default();
                    let level = keys.lods.as_ref().map(|_| format!("_LOD{lod}")).unwrap_or_default();
                    let object = SceneObject {
                        name: claim(&mut self.names, format!("{stem}{chunk}{level}")),
                        bend_index,
                        spline: layout.track.id,
                        lod,
                        bends: Vec::new(),
                        pieces: pieces.into(),
                        unsliced: if lod == 0 { unsliced.into() } else { Vec::new() },
                        tolerance,
                        whole: None,
                        labels: labels.clone(),
                        form,
                    };
                    triangles += self.count(&object, spline)? * u64::from(lod == 0);
                    self.objects.push(object);
                }
            }
            self.objects[first..].sort_by_key(|object| object.pieces[0].chunk);
        }
        if form == Form::Welded {
            check_weld(triangles)?;
        }
        Ok(())
    }

    /// Adds an object to the totals, checks those, and returns its triangles.
    fn count(&mut self, object: &SceneObject, spline: &Spline) -> Result<u64> {
        let (mut vertices, mut triangles) = (0_u64, 0_u64);
        for piece in &object.pieces {
            vertices = vertices.saturating_add(piece.vertices(spline));
            triangles = triangles.saturating_add(piece.triangles(spline));
        }
        self.pieces += object.pieces.len();
        if object.form != Form::Instances {
            self.baked_vertices = self.baked_vertices.saturating_add(vertices);
            self.baked_triangles = self.baked_triangles.saturating_add(triangles);
        }
        BENDS.check(self.pieces)?;
        OUTPUT_VERTICES.check(self.baked_vertices).and(OUTPUT_TRIANGLES.check(self.baked_triangles))?;
        self.size.vertices += vertices;
        self.size.triangles += triangles;
        if object.form == Form::Plain {
            self.size.glb_bytes += geometry_bytes(&object.labels.parts, vertices, triangles);
        }
        Ok(triangles)
    }
}

fn chunks(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    pieces.chunk_by(|a, b| a.chunk == b.chunk)
}

fn slice<'a>(assembly: &Assembly<'a>, tolerance: Option<f64>) -> crate::Result<Assembly<'a>> {
    tolerance.map_or_else(|| assembly.creased(), |tolerance| assembly.sliced(tolerance))
}

/// For each of a layout's meshes, the tolerance of each level of detail, if it is sliced.
fn tolerances(keys: &BendKeys, layout: &Layout) -> Vec<Vec<Option<f64>>> {
    let finest = FINEST_SLICE * layout.assembly.spline().length();
    let of_mesh = |mesh: &NamedMesh| {
        let default = (DEFAULT_SLICE * f64::from(mesh.size.yz().length()) * layout.track.scale).max(finest);
        match &keys.lods {
            Some(lods) => lods.iter().copied().map(Some).collect(),
            None => vec![keys.slice.or(mesh.is_extruded.then_some(default))],
        }
    };
    layout.tiles.iter().map(|(_, mesh)| of_mesh(mesh)).collect()
}

/// The labels of a mesh that a bend gives UVs.
fn with_uvs(labels: &Labels) -> Arc<Labels> {
    let mut labels = labels.clone();
    labels.parts.iter_mut().for_each(|part| part.uv_sets = part.uv_sets.max(1));
    labels.into()
}

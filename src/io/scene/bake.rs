//! Baking a scene, and handing the result to a writer.

use std::collections::HashMap;
use std::path::Path;

use glam::DVec3;
use indexmap::IndexMap;

use super::Scene;
use super::filler::SetFiller;
use super::names::{UniqueNames, claim};
use super::objects::{Form, SceneObject};
use crate::io::Result;
use crate::io::export::{Copies, Export, Node, Shape, Surface};
use crate::io::write::Target;
use crate::{Baked, Baker, Bend, BendSet, Fill, Welded, weld};

/// What [`Scene::bake_to`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The vertices of each bend of [`Scene::set`], in order, before any weld. One written as instances has none.
    pub bends: Vec<Baked>,
    /// The size of each of [`Scene::objects`], in the same order.
    pub objects: Vec<WrittenObject>,
    /// The size of the ground, if it was carved and so written.
    pub ground: Option<WrittenObject>,
    /// What the output's format has no place for.
    pub notes: Vec<String>,
}

/// The size of one object of the output. Each instance counts in full.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct WrittenObject {
    /// How many copies of its mesh it has. One that lies across a cut corner counts twice.
    pub copies: u64,
    /// How many vertices it has.
    pub vertices: u64,
    /// How many triangles it has.
    pub triangles: u64,
    /// Its least and greatest corner in world coordinates, unless it is empty. With instances it holds each one's
    /// box, and so may be larger than needed.
    pub bounds: Option<[[f64; 3]; 2]>,
    /// If it is welded, how many of its edges lack a face that runs the other way.
    pub open_edges: Option<usize>,
}

impl Scene {
    /// Bends everything on the baker's back end, and writes it as `.glb`, `.obj` or `.stl` by the path's extension,
    /// with a node for each object. It returns what was written. The file is replaced whole or left as it was.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::Unsupported`](crate::io::ErrorKind::Unsupported) if the extension is none of those.
    /// - [`ErrorKind::OutputIsInput`](crate::io::ErrorKind::OutputIsInput) if it would replace one of the scene's
    ///   [inputs](Self::inputs).
    /// - [`ErrorKind::Invalid`](crate::io::ErrorKind::Invalid) if the path is a folder or a device, or a file that
    ///   goes beside an `.obj` would replace a link.
    /// - [`ErrorKind::TooLarge`](crate::io::ErrorKind::TooLarge) if the result is too large to bake, to weld, or
    ///   for its format.
    /// - [`ErrorKind::Bend`](crate::io::ErrorKind::Bend) if [`Baker::bake_set`] fails otherwise, as when the GPU is
    ///   lost.
    /// - [`ErrorKind::Io`](crate::io::ErrorKind::Io) if the file cannot be written.
    pub fn bake_to(&self, path: impl AsRef<Path>, baker: &mut Baker) -> Result<Written> {
        let target = Target::create(path.as_ref(), &self.inputs, self.size)?;
        let mut bends = baker.bake_set(self.set_to_bake()?.as_ref().unwrap_or(&self.set))?;
        let results = self.results_of_each(&bends);
        let welds = self.welds(&results)?;

        let (mut export, mut objects) =
            (Export { materials: &self.materials, ..Export::default() }, Vec::new());
        let mut names = self.names_taken();
        for (index, (object, results)) in self.objects.iter().zip(results).enumerate() {
            let (first, welded) = (export.nodes.len(), welds.get(&index));
            if object.form == Form::Instances {
                self.add_instances(&mut export, object, &mut names)?;
            } else {
                let meshes = welded.map_or_else(
                    || results.iter().map(Copies::from).collect(),
                    |welded| vec![Copies::from(&welded.data)],
                );
                export.push(
                    Shape::new(&object.name, &meshes, &object.labels),
                    results[0].origin,
                    object.lod > 0,
                );
            }
            let spline = self.set.spline(object.spline)?;
            let copies = object.pieces.iter().map(|piece| piece.copies(spline)).sum();
            objects.push(WrittenObject {
                copies,
                open_edges: welded.map(|welded| welded.open_edges),
                ..summary(&export, first)
            });
        }
        let ground = self.ground.as_ref().filter(|ground| ground.is_carved).map(|ground| {
            export.push(
                Shape::new(&ground.name, &[ground.surface.mesh().data().into()], &ground.labels),
                [0.0; 3],
                false,
            );
            WrittenObject { copies: 1, ..summary(&export, export.nodes.len() - 1) }
        });
        let notes = target.write(&export)?;
        bends.truncate(self.set.bends().len());
        Ok(Written { bends, objects, ground, notes })
    }

    /// If the scene's own set will not do: its bends, with no copies of instances, and then the pieces that it lacks.
    fn set_to_bake(&self) -> Result<Option<BendSet>> {
        if self.objects.iter().all(|object| !object.is_baked_apart() && object.form != Form::Instances) {
            return Ok(None);
        }
        let (mut set, mut filler, mut splines) = (BendSet::new(), SetFiller::default(), HashMap::new());
        let apart = self
            .objects
            .iter()
            .filter(|object| object.is_baked_apart())
            .map(|object| (object, &object.pieces[..]));
        for (object, pieces) in self.objects.iter().map(|object| (object, object.in_set())).chain(apart) {
            let spline = self.set.spline(object.spline)?;
            let whole = *splines.entry(object.spline).or_insert_with(|| set.add_spline(spline.clone()));
            for piece in pieces {
                let mut piece = piece.clone();
                if object.form == Form::Instances {
                    piece.bend = Bend::new(Fill::Fit { count: Some(0) });
                }
                filler.add(&mut set, &piece, whole)?;
            }
        }
        Ok(Some(set))
    }

    /// Shares the results of that set out among the objects.
    fn results_of_each<'a>(&self, results: &'a [Baked]) -> Vec<&'a [Baked]> {
        let (mut in_set, mut apart) = results.split_at(self.set.bends().len());
        let take = |object: &SceneObject| {
            let own = in_set.split_off(..object.in_set().len());
            if object.is_baked_apart() { apart.split_off(..object.pieces.len()) } else { own }
                .unwrap_or_default()
        };
        self.objects.iter().map(take).collect()
    }

    /// By each welded object's index. Those of one bend, path and level of detail are welded together.
    fn welds(&self, results: &[&[Baked]]) -> Result<HashMap<usize, Welded>> {
        let mut surfaces = IndexMap::<_, Vec<usize>>::new();
        for (index, object) in
            self.objects.iter().enumerate().filter(|(_, object)| object.form == Form::Welded)
        {
            surfaces.entry((object.bend_index, object.spline, object.lod)).or_default().push(index);
        }
        let mut welds = HashMap::new();
        for objects in surfaces.values() {
            welds.extend(
                objects
                    .iter()
                    .copied()
                    .zip(weld(&Vec::from_iter(objects.iter().map(|&index| results[index])))?),
            );
        }
        Ok(welds)
    }

    /// The names that instances must avoid, if any must.
    fn names_taken(&self) -> Option<UniqueNames> {
        let mut names = (self.has_unique_names
            && self.objects.iter().any(|object| object.form == Form::Instances))
        .then(UniqueNames::default)?;
        for name in self
            .objects
            .iter()
            .map(|object| &object.name)
            .chain(self.ground.iter().map(|ground| &ground.name))
        {
            names.claim(name.clone(), '.');
        }
        Some(names)
    }

    /// Adds each of an object's meshes once, and a node for each copy.
    fn add_instances<'a>(
        &self,
        export: &mut Export<'a>,
        object: &'a SceneObject,
        names: &mut Option<UniqueNames>,
    ) -> Result<()> {
        let (spline, first) = (self.set.spline(object.spline)?, export.nodes.len());
        let mut shapes = HashMap::new();
        for piece in &object.pieces {
            let (mesh, bend) = (&piece.mesh, piece.measured(spline));
            for placement in bend.placements() {
                let shape = *shapes.entry(mesh.identity()).or_insert_with(|| {
                    export.shapes.push(Shape::new(&object.name, &[mesh.data().into()], &object.labels));
                    export.shapes.len() - 1
                });
                let name = claim(names, format!("{}/{}", object.name, export.nodes.len() - first + 1));
                export.nodes.push(Node {
                    name: name.into(),
                    shape,
                    transform: bend.rigid_transform(&placement),
                    is_coarser: false,
                });
            }
        }
        Ok(())
    }
}

/// Of the nodes from `first` on.
fn summary(export: &Export, first: usize) -> WrittenObject {
    let (mut summary, mut boxes, mut bounds) = (WrittenObject::default(), HashMap::new(), None);
    for node in &export.nodes[first..] {
        let surfaces = &export.shapes[node.shape].surfaces;
        summary.vertices += surfaces.iter().map(|surface| surface.vertex_count()).sum::<u64>();
        summary.triangles += surfaces.iter().map(|surface| surface.index_count() / 3).sum::<u64>();
        let own = boxes.entry(node.shape).or_insert_with(|| {
            surfaces
                .iter()
                .map(Surface::bounds)
                .reduce(|[low, high], [min, max]| [low.min(min), high.max(max)])
        });
        for corner in own.iter().flat_map(|own| {
            (0..8).map(|corner| node.point(std::array::from_fn(|axis| own[corner >> axis & 1][axis])))
        }) {
            bounds = Some(
                bounds.map_or([corner; 2], |[low, high]: [DVec3; 2]| [low.min(corner), high.max(corner)]),
            );
        }
    }
    WrittenObject { bounds: bounds.map(|corners| corners.map(Into::into)), ..summary }
}

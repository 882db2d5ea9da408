//! The one set that the window draws, kept equal to each new stage.
//!
//! Each build makes a set of its own. Drawing those would upload every mesh again, a large terrain too, after each edit.

use std::collections::HashMap;
use std::sync::Arc;

use splinebend::{BendSet, Mesh, MeshId, Result, SplineId};

use super::stage::Stage;
use super::workbench::Workbench;

/// A dragged spline is bent at once only while it is at most this many times as long as its stage's. Beyond that its
/// copies could multiply without limit, on the drawing thread.
const MAX_GROWTH: f64 = 2.0;

#[derive(Default)]
pub struct Mirror {
    pub set: BendSet,
    stage: Option<Arc<Stage>>,
    /// Its own spline for each of the stage's.
    splines: HashMap<SplineId, SplineId>,
}

impl Mirror {
    /// The one that it last took on.
    pub fn stage(&self) -> Option<&Stage> {
        self.stage.as_deref()
    }

    /// Takes on the workbench's stage, and any newer nodes that its bends can follow with no build. Returns whether
    /// anything changed.
    pub fn follow(&mut self, bench: &Workbench) -> Result<bool> {
        let stage = bench.stage();
        let mut has_changed = self.stage.as_ref().is_none_or(|known| !Arc::ptr_eq(known, stage));
        if has_changed {
            self.stage = Some(stage.clone());
            self.copy(&stage.set)?;
        }
        for staged in &stage.splines {
            let built = stage.set.spline(staged.id)?;
            let guide = bench
                .guides()
                .get(&staged.owner)
                .filter(|guide| !guide.has_other_steps && guide.keys.drape.is_none());
            let live = guide
                .and_then(|guide| guide.spline.as_ref())
                .filter(|live| live.length() <= MAX_GROWTH * built.length());
            if let (Some(live), Some(&id)) = (live, self.splines.get(&staged.id))
                && self.set.spline(id)?.nodes() != live.nodes()
            {
                *self.set.spline_mut(id)? = live.clone();
                has_changed = true;
            }
        }
        Ok(has_changed)
    }

    fn copy(&mut self, source: &BendSet) -> Result<()> {
        // Clones of a mesh share their data.
        let address = |mesh: &Mesh| std::ptr::from_ref(mesh.data()).addr();
        let set = &mut self.set;
        let mut meshes: HashMap<usize, MeshId> =
            set.meshes().map(|id| Ok((address(set.mesh(id)?), id))).collect::<Result<_>>()?;
        Vec::from_iter(set.bends()).into_iter().try_for_each(|bend| set.remove_bend(bend).map(drop))?;
        self.splines.drain().try_for_each(|(_, spline)| set.remove_spline(spline).map(drop))?;
        for bend in source.bends() {
            let (mesh, spline) = (source.mesh(source.mesh_of(bend)?)?, source.spline_of(bend)?);
            let mesh = *meshes.entry(address(mesh)).or_insert_with(|| set.add_mesh(mesh.clone()));
            let built = source.spline(spline)?;
            let spline = *self.splines.entry(spline).or_insert_with(|| set.add_spline(built.clone()));
            set.add_bend(mesh, spline, *source.bend(bend)?)?;
        }
        for mesh in Vec::from_iter(set.meshes()) {
            if set.bends_of_mesh(mesh)?.next().is_none() {
                set.remove_mesh(mesh)?;
            }
        }
        Ok(())
    }
}

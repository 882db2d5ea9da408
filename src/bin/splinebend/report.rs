//! What a bake did, for people and for `--json`.

use std::io::Write;
use std::path::Path;

use glam::{DVec3, Vec3};
use serde::Serialize;
use splinebend::io::Scene;
use splinebend::{Baked, Baker, BendId, Warning, WarningKind};

use crate::Result;

/// One scene.
#[derive(Default, Serialize)]
pub struct Report {
    pub input: String,
    pub output: String,
    /// Null if the output was written.
    pub error: Option<String>,
    pub vertices: usize,
    pub triangles: usize,
    pub bends: Vec<BendReport>,
    pub notes: Vec<String>,
    pub seconds: Seconds,
}

#[derive(Default, Serialize)]
pub struct Seconds {
    pub read: f64,
    /// Bending and writing.
    pub bake: f64,
}

#[derive(Serialize)]
pub struct BendReport {
    pub name: String,
    copies: usize,
    vertices: usize,
    triangles: usize,
    spline_length: f64,
    /// In world coordinates; null for zero copies.
    bounds: Option<Bounds>,
    pub warnings: Vec<WarningReport>,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
pub struct WarningReport {
    kind: String,
    start: f64,
    end: f64,
    pub message: String,
}

impl Report {
    pub fn new(input: &Path, output: &Path) -> Self {
        Self { input: input.display().to_string(), output: output.display().to_string(), ..Self::default() }
    }

    pub fn add_bend(&mut self, scene: &Scene, bend: BendId, baked: &Baked) -> Result<()> {
        let (vertices, triangles) =
            (baked.positions.len(), baked.copies * baked.mesh().data().indices.len() / 3);
        let corner = |pick: fn(Vec3, Vec3) -> Vec3| {
            let corner = baked.positions.iter().copied().map(Vec3::from).reduce(pick)?;
            Some((DVec3::from(baked.origin) + corner.as_dvec3()).to_array())
        };
        self.vertices += vertices;
        self.triangles += triangles;
        self.bends.push(BendReport {
            name: scene.bend_name(bend).unwrap_or_default().into(),
            copies: baked.copies,
            vertices,
            triangles,
            spline_length: scene.set().spline(scene.set().spline_of(bend)?)?.length(),
            bounds: corner(Vec3::min).zip(corner(Vec3::max)).map(|(min, max)| Bounds { min, max }),
            warnings: scene.set().warnings(bend)?.iter().map(WarningReport::from).collect(),
        });
        Ok(())
    }

    pub fn copies(&self) -> usize {
        self.bends.iter().map(|bend| bend.copies).sum()
    }
}

impl From<&Warning> for WarningReport {
    fn from(warning: &Warning) -> Self {
        Self {
            kind: kebab_case(warning.kind),
            start: warning.start,
            end: warning.end,
            message: warning.to_string(),
        }
    }
}

/// `UnstableUp` is "unstable-up".
fn kebab_case(kind: WarningKind) -> String {
    let dashed = |c: char| c.is_uppercase().then_some('-').into_iter().chain(c.to_lowercase());
    format!("{kind:?}").chars().flat_map(dashed).skip(1).collect()
}

/// Prints the whole run on standard output.
pub fn print_json(baker: &Baker, reports: &[Report]) -> Result<()> {
    #[derive(Serialize)]
    struct Run<'a> {
        backend: String,
        failed: usize,
        scenes: &'a [Report],
    }

    let failed = reports.iter().filter(|report| report.error.is_some()).count();
    let text = serde_json::to_string_pretty(&Run { backend: baker.to_string(), failed, scenes: reports })?;
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

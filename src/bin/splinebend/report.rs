//! What a bake did, for people and for `--json`.

use std::io::Write;
use std::path::Path;

use serde::Serialize;
use splinebend::io::{Scene, Written};
use splinebend::{Baker, Warning, WarningKind};

use crate::Result;

/// One scene.
#[derive(Default, Serialize)]
pub struct Report {
    pub input: String,
    pub output: String,
    /// Null if the output was written.
    pub error: Option<String>,
    /// With those of a carved ground.
    pub vertices: u64,
    pub triangles: u64,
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
    copies: u64,
    vertices: u64,
    triangles: u64,
    /// Null unless it is welded.
    open_edges: Option<usize>,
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

    pub fn add_objects(&mut self, scene: &Scene, written: &Written) -> Result<()> {
        for summary in written.objects.iter().chain(&written.ground) {
            self.vertices += summary.vertices;
            self.triangles += summary.triangles;
        }
        for (object, summary) in scene.objects().iter().zip(&written.objects) {
            self.bends.push(BendReport {
                name: object.name.clone(),
                copies: summary.copies,
                vertices: summary.vertices,
                triangles: summary.triangles,
                open_edges: summary.open_edges,
                spline_length: scene.set().spline(object.spline)?.length(),
                bounds: summary.bounds.map(|[min, max]| Bounds { min, max }),
                warnings: scene.warnings(object)?.iter().map(WarningReport::from).collect(),
            });
        }
        Ok(())
    }

    pub fn copies(&self) -> u64 {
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

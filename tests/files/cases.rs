//! The scenes in `tests/cases`, against vertices that were worked out elsewhere.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::DVec3;
use splinebend::io::{ReadOptions, Scene};
use splinebend::{Backend, Baker};

use crate::glb::{Glb, Primitive, bounds};
use crate::support::{Folder, repository};

/// Of the diagonal of the result's bounds.
const POSITION_TOLERANCE: f64 = 5e-5;
/// In scene units, however large the result.
const POSITION_CEILING: f64 = 2e-3;
const DEGREES_TOLERANCE: f64 = 0.25;

/// Position, normal and tangent. NaN is not compared.
type Row = [f64; 10];

#[test]
fn cpu_matches_every_case() {
    check_all(Backend::Cpu);
}

#[test]
fn reference_matches_every_case() {
    check_all(Backend::Reference);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_matches_every_case() {
    check_all(Backend::Gpu);
}

fn check_all(backend: Backend) {
    let (mut baker, folder) = (Baker::new(backend).unwrap(), Folder::new());
    let mut failures = Vec::new();
    for expected in ["exact", "splinemesh"].into_iter().flat_map(cases_in) {
        let scene = Scene::read(expected.with_extension("json"), ReadOptions::default()).unwrap();
        scene.bake_to(folder.path("out.glb"), &mut baker).unwrap();
        if let Err(fault) = compare(&Glb::parse(&folder.read("out.glb")).primitives(), &rows(&expected)) {
            failures.push(format!("{}: {fault}", expected.display()));
        }
    }
    assert!(failures.is_empty(), "on {baker}:\n{}", failures.join("\n"));
}

fn cases_in(group: &str) -> Vec<PathBuf> {
    let files =
        std::fs::read_dir(repository("tests/cases").join(group)).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "expected")).collect();
    assert!(!cases.is_empty(), "no cases in {group}");
    cases
}

fn rows(expected: &Path) -> Vec<Row> {
    let bytes = std::fs::read(expected).unwrap();
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    numbers.as_chunks().0.to_vec()
}

fn compare(primitives: &[Primitive], mut rows: &[Row]) -> Result<(), String> {
    let count: usize = primitives.iter().map(|primitive| primitive.positions.len()).sum();
    require(count == rows.len(), || format!("{count} vertices, not {}", rows.len()))?;
    let [min, max] = bounds(rows.iter().map(|row| DVec3::from_slice(row)));
    let allowed = (POSITION_TOLERANCE * min.distance(max)).min(POSITION_CEILING);
    for primitive in primitives {
        let own = rows.split_off(..primitive.positions.len()).unwrap();
        require(primitive.faces_outward(), || "the winding disagrees with the normals".into())?;
        for (vertex, row) in own.iter().enumerate() {
            compare_vertex(primitive, vertex, row, allowed)
                .map_err(|fault| format!("vertex {vertex}: {fault}"))?;
        }
        // The cases without tangents come from SplineMesh, whose seams are open.
        if own.iter().any(|row| !row[6].is_nan()) {
            check_seams(primitive, own)?;
        }
    }
    Ok(())
}

fn compare_vertex(primitive: &Primitive, vertex: usize, row: &Row, allowed: f64) -> Result<(), String> {
    let error = primitive.positions[vertex].distance(DVec3::from_slice(row));
    require(error <= allowed, || format!("the position is off by {error:.1e}, over {allowed:.1e}"))?;
    let normal = primitive.normals[vertex];
    require((normal.length() - 1.0).abs() <= 5e-4, || format!("the normal is {normal}"))?;
    compare_direction("normal", normal, DVec3::from_slice(&row[3..]))?;
    match primitive.tangents.get(vertex) {
        None => require(row[6..].iter().all(|value| value.is_nan()), || "there is no tangent".into()),
        Some(tangent) => {
            require(row[9].is_nan() || tangent[3] == row[9], || "the tangent has the wrong w".into())?;
            compare_direction("tangent", DVec3::from_slice(tangent), DVec3::from_slice(&row[6..]))
        }
    }
}

fn compare_direction(name: &str, got: DVec3, expected: DVec3) -> Result<(), String> {
    let degrees = got.cross(expected).length().atan2(got.dot(expected)).to_degrees();
    let is_right = got.is_finite() && (expected.is_nan() || degrees <= DEGREES_TOLERANCE);
    require(is_right, || format!("the {name} is off by {degrees:.3}°"))
}

/// Vertices that should coincide do so exactly.
fn check_seams(primitive: &Primitive, rows: &[Row]) -> Result<(), String> {
    let expected = || rows.iter().map(|row| DVec3::from_slice(row));
    let [min, max] = bounds(expected());
    let (start, cell) = (DVec3::from_slice(&rows[0]), 1e-8 * (max - min).max_element());
    let mut first_in_cell = HashMap::new();
    for (vertex, (expected, got)) in expected().zip(&primitive.positions).enumerate() {
        let first = first_in_cell.entry(((expected - start) / cell).round().as_i64vec3()).or_insert(got);
        require(first.distance(*got) < 1e-12, || format!("the seam is open at vertex {vertex}"))?;
    }
    Ok(())
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

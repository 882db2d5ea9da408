//! Whole bakes, from a scene's text to a `.glb`, at one and at ten times the size. Each ratio should be about 10.
//!
//! `cargo bench --bench bake [NAME]` runs the jobs whose names contain `NAME`.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use image::{ImageBuffer, Luma};
use serde_json::{Value, json};
use splinebend::io::{ReadOptions, Scene};
use splinebend::{Backend, Baker};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Makes the scene of a size, and in a folder any files that it needs.
type Job = fn(u32, &Path) -> Result<Value>;

const JOBS: [(&str, Job); 7] = [
    ("corners", |size, _| Ok(boxes_along(winding(100 * size), json!({ "fill": "fit" })))),
    ("chunks", |size, _| {
        Ok(boxes_along(
            winding(1000 * size),
            json!({ "fill": "fit", "count": 10_000 * size, "rigid": true, "chunk": 5 }),
        ))
    }),
    ("chunks_per_curve", |size, _| {
        Ok(boxes_along(winding(1000 * size), json!({ "per_curve": true, "chunk": 20 })))
    }),
    ("small_bends", small_bends),
    ("cut_and_weld", |size, _| {
        Ok(boxes_along(winding(100 * size), json!({ "fill": "trim", "corner": "cut", "weld": true })))
    }),
    ("drape", drape),
    ("carve_and_stand", carve_and_stand),
];
const RUNS: usize = 3;

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("| job | seconds | at ×10 | ratio | peak MB at ×10 | ratio | output MB at ×10 | ratio |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (name, job) in JOBS.into_iter().filter(|(name, _)| name.contains(&filter)) {
        let ([seconds, memory, output], large) = (measure(job, 1)?, measure(job, 10)?);
        println!(
            "| `{name}` | {seconds:.3} | {:.2} | {:.1} | {:.0} | {:.1} | {:.1} | {:.1} |",
            large[0],
            large[0] / seconds,
            large[1],
            large[1] / memory,
            large[2],
            large[2] / output
        );
    }
    Ok(())
}

/// The least seconds of some runs, the most MB that this thread held, and the MB of output.
fn measure(job: Job, size: u32) -> Result<[f64; 3]> {
    let folder = tempfile::tempdir()?;
    let (text, output) = (job(size, folder.path())?.to_string(), folder.path().join("out.glb"));
    let bake = || -> Result<f64> {
        let start = Instant::now();
        let scene = Scene::parse(&text, folder.path(), ReadOptions::default())?;
        scene.bake_to(&output, &mut Baker::new(Backend::Cpu)?)?;
        scene.objects().iter().try_for_each(|object| scene.warnings(object).map(drop))?;
        Ok(start.elapsed().as_secs_f64())
    };
    let mut runs = Vec::new();
    let peak =
        (0..RUNS).map(|_| allocation_counter::measure(|| runs.push(bake())).bytes_max).max().unwrap_or(0);
    let seconds = runs.into_iter().try_fold(f64::MAX, |least, run| run.map(|seconds| least.min(seconds)))?;
    Ok([seconds, peak as f64 / 1e6, output.metadata()?.len() as f64 / 1e6])
}

/// A polyline with a corner every 10 or so.
fn winding(nodes: u32) -> Value {
    let node = |at: f64| json!({ "position": [10.0 * at, (0.3 * at).sin(), 3.0 * (1.7 * at).sin()] });
    json!({ "frame": "up", "smoothing": 0, "nodes": Vec::from_iter((0..nodes).map(f64::from).map(node)) })
}

fn boxes_along(spline: Value, mut bend: Value) -> Value {
    (bend["mesh"], bend["spline"]) = ("box".into(), "path".into());
    json!({ "version": 2, "meshes": { "box": { "extrude": { "shape": "box" } } }, "splines": { "path": spline }, "bends": [bend] })
}

fn small_bends(size: u32, _: &Path) -> Result<Value> {
    let mut scene = json!({ "version": 2, "meshes": { "box": { "extrude": { "shape": "box" } } } });
    for index in 0..2000 * size {
        scene["splines"][index.to_string()] =
            json!({ "nodes": [{ "position": [index, 0, 0] }, { "position": [index, 1, 3] }] });
    }
    scene["bends"] =
        (0..2000 * size).map(|index| json!({ "mesh": "box", "spline": index.to_string() })).collect();
    Ok(scene)
}

/// At ten times, a road of 10 km on a ground of a million triangles.
fn drape(size: u32, folder: &Path) -> Result<Value> {
    let (columns, rows) = (250 * size + 1, 201);
    let height =
        |x: f64, z: f64| 0.5 + 0.3 * (0.02 * x).sin() * (0.03 * z).cos() + 0.02 * (0.31 * x + 0.23 * z).sin();
    ImageBuffer::from_fn(columns, rows, |x, z| Luma([(height(x.into(), z.into()) * 65535.0) as u16]))
        .save(folder.join("ground.png"))?;
    let node = |at: f64| json!({ "position": [20.0 + 47.5 * at, 0, 400.0 + 40.0 * (0.6 * at).sin()] });
    let nodes = Vec::from_iter((0..=20 * size).map(f64::from).map(node));
    let mut scene =
        boxes_along(json!({ "frame": "up", "drape": {}, "nodes": nodes }), json!({ "slice": 0.02 }));
    scene["meshes"]["box"] = json!({ "extrude": { "shape": "ribbon", "width": 7 } });
    scene["meshes"]["ground"] =
        json!({ "heightmap": { "file": "ground.png", "size": [1000 * size, 60, 800] } });
    scene["ground"] = "ground".into();
    Ok(scene)
}

fn carve_and_stand(size: u32, folder: &Path) -> Result<Value> {
    let mut scene = drape(size, folder)?;
    scene["splines"]["path"]["drape"] = json!({ "smooth": 40 });
    scene["splines"]["verge"] = json!({ "from": "path", "offset": { "side": 5 } });
    scene["meshes"]["post"] = json!({ "extrude": { "shape": "box" } });
    scene["bends"] = json!([
        { "mesh": "box", "spline": "path", "carve": { "margin": 4, "falloff": 10 } },
        { "mesh": "post", "spline": "verge", "place": { "every": 2 }, "upright": true, "stand": "drop", "instances": true },
    ]);
    Ok(scene)
}

//! Short scenes, and measures of what they bake.

use std::collections::HashMap;

use glam::DVec3;
use serde_json::{Value, json};
use splinebend::Spline;
use splinebend::io::{ReadOptions, Scene};

use crate::glb::{Glb, Primitive, bounds};
use crate::support::{Folder, Outcome, repository};

/// Makes a test on the CPU and one on the GPU from each of these functions, which take the back end's name.
macro_rules! on_cpu_and_gpu {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn cpu() {
                super::$name("cpu");
            }

            #[test]
            #[ignore = "needs a GPU adapter: run scripts/test"]
            fn gpu() {
                super::$name("gpu");
            }
        }
    )*};
}
pub(crate) use on_cpu_and_gpu;

/// An object with more keys.
pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub fn polyline(points: &[[f64; 3]]) -> Value {
    json!({ "frame": "up", "smoothing": 0, "nodes": Vec::from_iter(points.iter().map(|point| json!({ "position": point }))) })
}

pub fn line(length: f64) -> Value {
    polyline(&[[0.0; 3], [length, 0.0, 0.0]])
}

/// Along +X, and then to the right.
pub fn elbow(first: f64, second: f64) -> Value {
    polyline(&[[0.0; 3], [first, 0.0, 0.0], [first, 0.0, second]])
}

/// A quarter circle of radius 10 about the origin, 15.71017 long.
pub fn arc() -> Value {
    json!({ "nodes": [
        { "position": [10, 0, 0], "handle_out": [0, 0, 5.5228475] },
        { "position": [0, 0, 10], "handle_out": [-5.5228475, 0, 0] },
    ] })
}

/// A box from X = 0.
pub fn block([length, height, width]: [f64; 3]) -> Value {
    json!({ "extrude": { "shape": "box", "length": length, "height": height, "width": width } })
}

/// A box about X = 0 that rises from Y = 0.
pub fn post(size: [f64; 3]) -> Value {
    with(block(size), json!({ "translate": [-size[0] / 2.0, size[1] / 2.0, 0] }))
}

/// One bend of the mesh `m` along the spline `s`.
pub fn scene(mesh: Value, spline: Value, bend: Value) -> Value {
    json!({ "version": 2, "meshes": { "m": mesh }, "splines": { "s": spline }, "bends": [with(json!({ "mesh": "m", "spline": "s" }), bend)] })
}

/// Adds a bend of a mesh along `s`. Both have the name.
pub fn and_bend(mut scene: Value, name: &str, mesh: Value, bend: Value) -> Value {
    scene["meshes"][name] = mesh;
    scene["bends"].as_array_mut().unwrap().push(with(json!({ "mesh": name, "spline": "s" }), bend));
    scene
}

/// Adds the ground `g`: an outline of X and Y, which reaches from Z = -20 to 20.
pub fn on_ground(mut scene: Value, outline: &[[f64; 2]]) -> Value {
    scene["meshes"]["g"] = json!({ "extrude": { "points": outline, "closed": false, "length": 40 }, "rotate": [0, 90, 0], "translate": [0, 0, 20] });
    with(scene, json!({ "ground": "g" }))
}

/// A folder with the files of `tests/cases/geometry`.
pub fn folder() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(repository("tests/cases/geometry")).unwrap().map(Result::unwrap) {
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

/// One of that folder's scenes.
pub fn case(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(repository(&format!("tests/cases/geometry/{name}.json"))).unwrap())
        .unwrap()
}

pub fn read(scene: &Value) -> splinebend::io::Result<Scene> {
    Scene::parse(&scene.to_string(), repository("tests/cases/geometry"), ReadOptions::default())
}

#[track_caller]
pub fn spline_named(scene: &Value, name: &str) -> Spline {
    let scene = read(scene).unwrap_or_else(|error| panic!("{error}"));
    scene.set().spline(scene.splines().find(|&(own, _)| own == name).unwrap().1).unwrap().clone()
}

/// The spline that some keys make.
#[track_caller]
pub fn spline(keys: Value) -> Spline {
    spline_named(&json!({ "version": 2, "splines": { "s": keys } }), "s")
}

pub fn point_at(spline: &Spline, distance: f64) -> DVec3 {
    spline.station_at(distance).unwrap().position.into()
}

/// Even distances from one end to the other.
pub fn distances(spline: &Spline, steps: u32) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| spline.length() * f64::from(step) / f64::from(steps))
}

pub fn gap(spline: &Spline, point: DVec3) -> f64 {
    point.distance(spline.nearest(point).unwrap().position.into())
}

pub struct Output {
    pub glb: Glb,
    pub bytes: usize,
    pub report: Value,
    pub messages: String,
}

#[track_caller]
pub fn bake(backend: &str, scene: &Value) -> Output {
    run(folder().write("scene.json", scene.to_string()), &format!("bake scene.json --backend {backend}"))
}

/// A command that bakes, less its output.
#[track_caller]
pub fn run(folder: &Folder, command: &str) -> Output {
    let Outcome { stdout, stderr, .. } = folder.run(&format!("{command} -o out.glb --json")).succeeds();
    let report = serde_json::from_str::<Value>(&stdout).unwrap()["scenes"][0].take();
    Output { glb: folder.glb("out.glb"), bytes: folder.read("out.glb").len(), report, messages: stderr }
}

impl Output {
    /// Those of the nodes whose names start so.
    pub fn primitives(&self, name: &str) -> Vec<Primitive> {
        let nodes = self.glb.json["nodes"].as_array().unwrap().iter();
        nodes
            .filter(|node| node["name"].as_str().unwrap().starts_with(name))
            .flat_map(|node| self.glb.primitives_of(node))
            .collect()
    }

    pub fn positions(&self, name: &str) -> Vec<DVec3> {
        self.primitives(name).into_iter().flat_map(|primitive| primitive.positions).collect()
    }

    pub fn triangles(&self, name: &str) -> Vec<[DVec3; 3]> {
        self.primitives(name).iter().flat_map(Primitive::corners).collect()
    }

    /// The bounds of each copy of a box that has not been cut.
    pub fn boxes(&self, name: &str) -> Vec<[DVec3; 2]> {
        self.positions(name).chunks(24).map(|copy| bounds(copy.iter().copied())).collect()
    }

    /// The sum of a field of the report over all the objects.
    pub fn total(&self, field: &str) -> u64 {
        self.report["bends"].as_array().unwrap().iter().map(|bend| bend[field].as_u64().unwrap()).sum()
    }

    pub fn warns(&self) -> bool {
        self.messages.contains("warning:")
    }
}

pub fn volume(triangles: &[[DVec3; 3]]) -> f64 {
    triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

/// For each edge, how many faces run along it in each direction.
fn edge_uses(triangles: &[[DVec3; 3]]) -> Vec<[u32; 2]> {
    let mut edges = HashMap::<_, [u32; 2]>::new();
    for [a, b, c] in
        triangles.iter().map(|corners| corners.map(|corner| (corner + 0.0).to_array().map(f64::to_bits)))
    {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            edges.entry((from.min(to), from.max(to))).or_default()[usize::from(from < to)] += 1;
        }
    }
    assert!(!edges.is_empty());
    edges.into_values().collect()
}

/// Whether there is no hole or crack.
pub fn is_closed(triangles: &[[DVec3; 3]]) -> bool {
    edge_uses(triangles).iter().all(|[there, back]| there == back)
}

/// Whether there is no face inside either.
pub fn is_watertight(triangles: &[[DVec3; 3]]) -> bool {
    edge_uses(triangles).iter().all(|&uses| uses == [1, 1])
}

#[track_caller]
pub fn assert_close(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance, "{got} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn assert_at(got: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(got.distance(expected) <= tolerance, "{got} is not within {tolerance} of {expected}");
}

//! A scratch folder to run the command in.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use splinebend::io::{ReadOptions, Scene};
use splinebend::{Spline, Station};
use tempfile::TempDir;

use crate::glb::Glb;

/// A path within the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The bytes of a file under `samples`.
pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(repository("tests/files/samples").join(name)).unwrap()
}

pub fn sample_text(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}

/// A scene that stretches `file` along a line of 10 on the X axis.
pub fn scene_of(file: &str) -> Value {
    json!({
        "version": 1,
        "meshes": { "tile": { "file": file } },
        "splines": { "road": { "nodes": [{ "position": [0, 0, 0] }, { "position": [10, 0, 0] }] } },
        "bends": [{ "mesh": "tile", "spline": "road" }],
    })
}

/// The scene of `vase.glb`, with more keys in the object at a JSON pointer.
pub fn scene_with(pointer: &str, keys: Value) -> Value {
    let mut scene = scene_of("vase.glb");
    scene.pointer_mut(pointer).unwrap().as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    scene
}

/// A small image of one colour, in the format of an extension.
pub fn image_of(color: [u8; 3], extension: &str) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let format = image::ImageFormat::from_extension(extension).unwrap();
    image::RgbImage::from_pixel(2, 2, color.into()).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The splines of a path file, read with more keys.
pub struct Paths {
    pub names: Vec<String>,
    pub splines: Vec<Spline>,
    pub notes: String,
}

impl Paths {
    /// `file` is the name that the contents get.
    pub fn read(file: &str, contents: impl AsRef<[u8]>, mut keys: Value) -> splinebend::io::Result<Self> {
        let folder = Folder::new();
        folder.write(file, contents);
        keys["file"] = file.into();
        let text = json!({ "version": 1, "splines": { "all": keys } }).to_string();
        let scene = Scene::parse(&text, folder.path(""), ReadOptions::default())?;
        let (names, splines) =
            scene.splines().map(|(name, id)| (name.into(), scene.set().spline(id).unwrap().clone())).unzip();
        Ok(Self { names, splines, notes: Vec::from_iter(scene.notes()).join("\n") })
    }

    #[track_caller]
    pub fn of(file: &str, contents: impl AsRef<[u8]>) -> Self {
        Self::read(file, contents, json!({})).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Of a file under `samples`.
    #[track_caller]
    pub fn sample(name: &str, keys: Value) -> Self {
        Self::read(name, sample(name), keys).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn lengths(&self) -> Vec<f64> {
        self.splines.iter().map(Spline::length).collect()
    }

    /// The first spline's station at a share of its length.
    pub fn station(&self, share: f64) -> Station {
        self.splines[0].station_at(share * self.splines[0].length()).unwrap()
    }

    #[track_caller]
    pub fn assert_notes(&self, phrases: &[&str]) {
        for phrase in phrases {
            assert!(self.notes.contains(phrase), "no {phrase:?} in: {}", self.notes);
        }
    }

    pub fn positions(&self, spline: usize) -> Vec<[f64; 3]> {
        self.splines[spline].nodes().iter().map(|node| node.position).collect()
    }

    #[track_caller]
    pub fn assert_refused(file: &str, contents: impl AsRef<[u8]>, phrases: &[&str]) {
        let Err(error) = Self::read(file, contents, json!({})) else {
            panic!("{file} was read, despite {phrases:?}")
        };
        for phrase in phrases {
            assert!(error.to_string().contains(phrase), "no {phrase:?} in: {error}");
        }
    }
}

#[track_caller]
pub fn assert_near(got: &[f64], expected: &[f64], tolerance: f64) {
    let is_near =
        got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near, "{got:?} is not within {tolerance} of {expected:?}");
}

/// It starts with one mesh in it, `vase.glb`.
pub struct Folder(TempDir);

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("vase.glb", std::fs::read(repository("tests/cases/exact/vase.glb")).unwrap());
        folder
    }

    /// With all of `samples/meshes` in it.
    pub fn of_meshes() -> Self {
        let folder = Self::new();
        for entry in repository("tests/files/samples/meshes").read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    /// Straightens a mesh that must be read.
    #[track_caller]
    pub fn straight(&self, mesh: &str, flags: &str) -> Glb {
        self.straighten(mesh, flags).succeeds();
        self.glb("out.glb")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_splinebend"));
        command.current_dir(self.0.path());
        command
    }

    /// Runs the command with arguments that are separated by spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.command().args(arguments.split_whitespace()))
    }

    /// Bends a mesh file along +X from the origin at its own length, which leaves its shape alone.
    pub fn straighten(&self, mesh: &str, flags: &str) -> Outcome {
        self.write("line.csv", "0,0\n100,0\n");
        self.run(&format!("bend {mesh} --along line.csv --fill once -o out.glb {flags}"))
    }

    pub fn glb(&self, name: &str) -> Glb {
        Glb::parse(&self.read(name))
    }

    /// Bakes a scene that must succeed.
    pub fn bake(&self, scene: &Value) -> Glb {
        self.write("scene.json", scene.to_string()).run("bake scene.json -o out.glb").succeeds();
        self.glb("out.glb")
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in: {}", self.stderr);
        }
        self
    }
}

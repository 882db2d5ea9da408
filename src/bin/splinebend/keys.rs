//! Flags that stand for a scene's keys, and are named as those are.
//!
//! They become a scene file's text, so the library checks them just as it checks a file. To add a
//! flag, add a field with its key's name.

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};
use serde::Serialize;
use serde_json::{Value, json};
use splinebend::io::{ReadOptions, Scene};

use crate::Result;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Mesh")]
pub struct MeshFlags {
    /// The direction in the mesh that follows the path: +x (default), -x, +y, -y, +z or -z
    #[arg(long, value_parser = axis, allow_hyphen_values = true)]
    axis: Option<String>,
    /// One factor, or three; a negative one mirrors the mesh
    #[arg(long, value_name = "X,Y,Z", value_parser = one_or_three, allow_hyphen_values = true)]
    scale: Option<[f64; 3]>,
    /// Degrees about X, then Y, then Z
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    rotate: Option<[f64; 3]>,
    /// An offset, after scale and rotate
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    translate: Option<[f64; 3]>,
    /// The range along the axis that makes one copy [default: the mesh's extent]
    #[arg(long, value_name = "FROM,TO", value_parser = numbers::<2>, allow_hyphen_values = true)]
    span: Option<[f64; 2]>,
    /// Neither stretch nor bend what lies outside the span
    #[arg(long, requires = "span")]
    rigid_overhang: bool,
    #[command(flatten)]
    #[serde(skip)]
    shape: ShapeFlags,
}

#[derive(Args, Default, PartialEq, Serialize)]
#[command(next_help_heading = "Built-in mesh")]
pub struct ShapeFlags {
    /// Of a tube [default: 0.5]
    #[arg(long, value_parser = finite)]
    radius: Option<f64>,
    /// Of a tube [default: 16]
    #[arg(long)]
    sides: Option<u32>,
    /// Of a box or a ribbon [default: 1]
    #[arg(long, value_parser = finite)]
    width: Option<f64>,
    /// Of a box [default: 1]
    #[arg(long, value_parser = finite)]
    height: Option<f64>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Path")]
pub struct SplineFlags {
    /// One path of the file, by name or by number from 1 [default: all of them]
    #[arg(long, value_name = "NAME")]
    path: Option<String>,
    /// The axis that points up in a CSV or OBJ file [default: y]
    #[arg(long, value_parser = ["y", "z"])]
    up: Option<String>,
    /// A factor for the path's coordinates
    #[arg(long, value_name = "FACTOR", value_parser = finite)]
    path_scale: Option<f64>,
    /// Join the end to the start [default: if the path ends where it began]
    #[arg(long, action = ArgAction::Set, num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    closed: Option<bool>,
    /// How up is chosen: minimal-twist (default) for cables and loops, up for roads and walls
    #[arg(long, value_parser = ["minimal-twist", "up"])]
    frame: Option<String>,
    /// The length of automatic handles; 0 gives a polyline [default: 1/3]
    #[arg(long, value_parser = finite)]
    smoothing: Option<f64>,
    /// Roll added evenly over the whole length
    #[arg(long, value_name = "DEGREES", value_parser = finite)]
    twist: Option<f64>,
    /// Mitre corners, widening the mesh there by up to this factor
    #[arg(long, value_name = "FACTOR", value_parser = finite)]
    miter_limit: Option<f64>,
    /// Start and stop scale and roll gently at each node
    #[arg(long)]
    ease: bool,
    /// The starting direction that the first up is stated for, such as 0,-1,0 for a hanging rope
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    rest_direction: Option<[f64; 3]>,
    /// Reproduce another tool's results, faults included
    #[arg(long, value_parser = ["splinemesh"])]
    compat: Option<String>,
}

#[derive(Args, Serialize)]
#[command(next_help_heading = "Bend")]
pub struct BendFlags {
    /// The name of the node in the output [default: the mesh file's]
    #[arg(long)]
    name: Option<String>,
    /// How copies cover the path [default: stretch]
    #[arg(long, value_parser = ["stretch", "once", "repeat", "fit"])]
    fill: Option<String>,
    /// With --fill fit: how many copies [default: the number that stretches them least]
    #[arg(long)]
    count: Option<u64>,
    /// With --fill repeat: the distance between copies
    #[arg(long, value_name = "DISTANCE", value_parser = finite)]
    gap: Option<f64>,
    /// Where along the path to start
    #[arg(long, value_name = "DISTANCE", value_parser = finite)]
    start: Option<f64>,
    /// Where along the path to end
    #[arg(long, value_name = "DISTANCE", value_parser = finite)]
    end: Option<f64>,
    /// Fill each curve between two nodes in turn
    #[arg(long)]
    per_curve: bool,
    /// Cut the mesh until its surface is within this distance of the true bend
    #[arg(long, value_name = "DISTANCE", value_parser = finite)]
    slice: Option<f64>,
    /// Place copies without bending them
    #[arg(long)]
    rigid: bool,
    /// Keep the mesh's verticals vertical
    #[arg(long)]
    upright: bool,
    /// Move the tiles this far along; they wrap
    #[arg(long, value_name = "DISTANCE", value_parser = finite)]
    slide: Option<f64>,
    /// Make U follow distance, repeating once in this much
    #[arg(long, value_name = "DISTANCE", value_parser = |text: &str| finite(text).map(|every| json!({ "every": every })))]
    uv: Option<Value>,
    /// Split the result into nodes of about this length
    #[arg(long, value_name = "DISTANCE", value_parser = finite)]
    chunk: Option<f64>,
}

impl MeshFlags {
    /// `file` may be the name of a built-in shape, which no mesh file has: those have extensions.
    fn keys(&self, file: &Path) -> Result<Value> {
        let Some(shape @ ("tube" | "box" | "ribbon")) = file.to_str() else {
            if self.shape != ShapeFlags::default() {
                return Err("--radius, --sides, --width and --height are for tube, box and ribbon; use --scale on a file".into());
            }
            return with_file(self, file);
        };
        let mut keys = serde_json::to_value(self)?;
        keys["extrude"] = serde_json::to_value(&self.shape)?;
        keys["extrude"]["shape"] = shape.into();
        Ok(keys)
    }
}

/// A scene being put together from files and flags.
pub struct SceneText(Value);

impl SceneText {
    /// Just the splines of a path file.
    pub fn along(file: &Path, flags: &SplineFlags) -> Result<Self> {
        Ok(Self(json!({ "version": 1, "splines": { stem(file): with_file(flags, file)? } })))
    }

    /// Bends a mesh along the splines of the path file `along`.
    pub fn bend(mut self, file: &Path, along: &Path, mesh: &MeshFlags, bend: &BendFlags) -> Result<Self> {
        let mut bend = serde_json::to_value(bend)?;
        (bend["mesh"], bend["spline"]) = (stem(file).into(), stem(along).into());
        self.0["meshes"] = json!({ stem(file): mesh.keys(file)? });
        self.0["bends"] = json!([bend]);
        Ok(self)
    }

    pub fn read(&self, options: ReadOptions) -> Result<Scene> {
        Ok(Scene::parse(&self.0.to_string(), PathBuf::new(), options)?)
    }
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn with_file(flags: &impl Serialize, file: &Path) -> Result<Value> {
    let mut keys = serde_json::to_value(flags)?;
    keys["file"] = file
        .to_str()
        .ok_or_else(|| format!("{}: the name is not Unicode; rename it", file.display()))?
        .into();
    Ok(keys)
}

fn axis(text: &str) -> Result<String, &'static str> {
    let sign = if text.starts_with('-') { '-' } else { '+' };
    match text.strip_prefix(sign).unwrap_or(text).to_lowercase().as_str() {
        letter @ ("x" | "y" | "z") => Ok(format!("{sign}{letter}")),
        _ => Err("use +x, -x, +y, -y, +z or -z"),
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers = text.split(',').map(finite).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| format!("use {N} numbers with commas between them"))
}

fn one_or_three(text: &str) -> Result<[f64; 3], String> {
    finite(text).map(|factor| [factor; 3]).or_else(|_| numbers(text))
}

pub fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or("use a finite number, such as 1.5")
}

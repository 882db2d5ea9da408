//! Flags that stand for a scene's keys. They are made from the scene's schema, so a new key is a flag by itself.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use serde_json::{Map, Value, json};
use splinebend::io::document::SplineKeys;
use splinebend::io::{Document, ReadOptions, Scene};

use crate::Result;
use crate::args::{BendArgs, SplineArgs};
use crate::key_values::Kind;
use crate::schema::SCHEMA;

/// One kind of object in a scene, whose keys are listed under a heading of the help.
pub trait Section {
    const HEADING: &str;
    /// Its name in the schema.
    const DEFINITION: &str;
    /// The keys that one line has no use for, or states in another way.
    const LEFT_OUT: &[&str];

    fn has(key: &str) -> bool {
        !Self::LEFT_OUT.contains(&key)
    }
}

pub struct MeshSection;
pub struct ShapeSection;
pub struct SplineSection;
pub struct ReadingSection;
pub struct BendSection;

impl Section for MeshSection {
    const HEADING: &str = "Mesh";
    const DEFINITION: &str = "MeshKeys";
    const LEFT_OUT: &[&str] = &["file", "extrude", "heightmap"];
}

impl Section for ShapeSection {
    const HEADING: &str = "Built-in mesh";
    const DEFINITION: &str = "ExtrudeKeys";
    const LEFT_OUT: &[&str] = &["shape", "points", "smooth", "closed"];
}

impl Section for SplineSection {
    const HEADING: &str = "Path";
    const DEFINITION: &str = "SplineKeys";
    const LEFT_OUT: &[&str] = &["nodes", "file", "from"];
}

/// Just the keys that say how a path file is read.
impl Section for ReadingSection {
    const HEADING: &str = SplineSection::HEADING;
    const DEFINITION: &str = SplineSection::DEFINITION;
    const LEFT_OUT: &[&str] = &[];

    fn has(key: &str) -> bool {
        ["columns", "map_origin", "up", "path_scale", "closed", "smoothing"].contains(&key)
    }
}

impl Flags<ReadingSection> {
    pub fn keys(&self) -> Result<SplineKeys> {
        Ok(serde_json::from_value(self.with([]))?)
    }
}

impl Section for BendSection {
    const HEADING: &str = "Bend";
    const DEFINITION: &str = "BendKeys";
    const LEFT_OUT: &[&str] = &["mesh", "spline", "variants", "order", "start_cap", "end_cap", "between"];
}

/// The keys of one section that flags have stated.
pub struct Flags<S>(Map<String, Value>, PhantomData<S>);

/// Each key that is a flag, with its schema.
fn keys<S: Section>() -> impl Iterator<Item = (&'static str, &'static Value)> {
    let all = SCHEMA["$defs"][S::DEFINITION]["properties"].as_object().into_iter().flatten();
    all.map(|(key, schema)| (key.as_str(), schema)).filter(|(key, _)| S::has(key))
}

fn flag(key: &'static str, schema: &'static Value) -> Arg {
    let kind = Kind::of(key, schema);
    let help = schema["description"].as_str().unwrap_or_default().trim_end_matches('.');
    // A flag's paths are relative to the current folder, as any command's are.
    let help = help.replace(", relative to the scene file", "");
    let flag = Arg::new(key)
        .long(key.replace('_', "-"))
        .value_name(match key {
            "map_origin" => "LAT,LON",
            "seed" => "NUMBER",
            _ if schema.get("x-file").is_some() => "FILE",
            _ => kind.value_name(),
        })
        .help(format!("{help}{}", kind.help()));
    let flag = match (&kind, key) {
        (Kind::Boolean, _) => flag.num_args(0..=1).require_equals(true).default_missing_value("true"),
        (Kind::Object { .. }, "drape" | "carve") => flag.num_args(0..=1).default_missing_value(""),
        (Kind::Names { .. }, _) => flag.action(clap::ArgAction::Append),
        (Kind::Numbers { .. }, _) | (_, "axis" | "offset") => flag.allow_hyphen_values(true),
        _ => flag,
    };
    let flag = if key == "rigid_overhang" { flag.requires("span") } else { flag };
    match kind {
        Kind::Word(words) if key != "axis" => {
            flag.value_parser(PossibleValuesParser::new(words).map(Value::from))
        }
        _ => flag.value_parser(move |text: &str| kind.parse(text)),
    }
}

impl<S: Section> Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        command.args(keys::<S>().map(|(key, schema)| flag(key, schema).help_heading(S::HEADING)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S: Section> FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        // Only a list of names may be given more than once.
        let join = |first: Value, more: Value| {
            [first, more].iter().filter_map(Value::as_array).flatten().cloned().collect()
        };
        let stated = keys::<S>().filter_map(|(key, _)| {
            Some((key.into(), matches.get_many::<Value>(key)?.cloned().reduce(join)?))
        });
        Ok(Self(stated.collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}

impl<S> Flags<S> {
    /// Its keys, and more.
    fn with<const N: usize>(&self, more: [(&str, Value); N]) -> Value {
        self.0.clone().into_iter().chain(more.map(|(key, value)| (key.into(), value))).collect()
    }
}

/// A scene being put together from files and flags. The library checks it just as it checks a file.
pub struct FlagScene(Value);

impl FlagScene {
    /// Just the splines of a path file, and the mesh file that is the ground.
    pub fn along(file: &Path, SplineArgs { ground, flags }: &SplineArgs) -> Result<Self> {
        let spline = flags.with([("file", text_of(file)?)]);
        let mut scene = json!({ "version": Document::default().version, "unique_names": false, "splines": { stem(file): spline } });
        if let Some(ground) = ground {
            scene["ground"] = stem(ground).into();
            scene["meshes"][stem(ground)] = json!({ "file": text_of(ground)? });
        }
        Ok(Self(scene))
    }

    /// The whole scene of `bend`.
    pub fn of_bend(args: &BendArgs) -> Result<Self> {
        let BendArgs { mesh: file, along, mesh_flags: mesh, shape_flags: shape, bend_flags: bend, .. } = args;
        let Self(mut scene) = Self::along(along, &args.spline_args)?;
        // No mesh file has the name of a built-in shape, since those have extensions.
        let source = match (file.to_str(), shape.0.keys().next()) {
            (Some(name @ ("tube" | "box" | "ribbon")), _) => {
                ("extrude", shape.with([("shape", name.into())]))
            }
            (_, None) => ("file", text_of(file)?),
            (_, Some(key)) => {
                return Err(format!(
                    "--{} and its like are for tube, box and ribbon; use --scale on a file",
                    key.replace('_', "-")
                )
                .into());
            }
        };
        if scene["ground"] == stem(file) {
            return Err(
                "the mesh and --ground have one name, which their nodes would share; rename one".into()
            );
        }
        scene["meshes"][stem(file)] = mesh.with([source]);
        scene["bends"] = json!([bend.with([("mesh", stem(file).into()), ("spline", stem(along).into())])]);
        Ok(Self(scene))
    }

    pub fn read(&self, options: ReadOptions) -> Result<Scene> {
        Ok(Scene::parse(&self.0.to_string(), PathBuf::new(), options)?)
    }
}

fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn text_of(file: &Path) -> Result<Value> {
    Ok(file.to_str().ok_or_else(|| format!("{}: the name is not Unicode; rename it", file.display()))?.into())
}

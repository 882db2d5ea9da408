//! The commands and their flags.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args, CommandFactory, Parser, Subcommand, ValueEnum, value_parser};
use splinebend::Backend;
use splinebend::io::ReadOptions;

use crate::key_values::finite;
use crate::keys::{BendSection, Flags, MeshSection, ReadingSection, ShapeSection, SplineSection};
use crate::preview::FIRST_ANGLES;

/// Bends meshes along splines.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for success, 1 for bad input or a failed run, 2 for bad usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

impl Cli {
    /// Bad usage ends the process with status 2.
    pub fn parse_or_exit() -> Self {
        let cli = Self::parse();
        if matches!(&cli.command, Command::Bake(args) if args.output.is_some() && args.scenes.len() > 1) {
            let message = "--output takes one scene; use --out-dir for several";
            Self::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
        }
        cli
    }

    pub fn print_completions(shell: clap_complete::Shell) -> std::io::Result<()> {
        // Gathered first, since the generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Self::command(), env!("CARGO_BIN_NAME"), &mut script);
        std::io::stdout().write_all(&script)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Bend everything in a scene file and write it, one node for each bend
    Bake(BakeArgs),
    /// Bend one mesh along the paths in a file, with no scene file
    #[command(allow_negative_numbers = true)]
    Bend(Box<BendArgs>),
    /// Turn a file of paths into a scene file with nodes that can be edited
    #[command(allow_negative_numbers = true)]
    Import(ImportArgs),
    /// Draw a scene from the buffer that the compute shader wrote
    Render(RenderArgs),
    /// Make or change a scene in a window, with the meshes following each edit
    Edit(EditArgs),
    /// Compare each GPU adapter with the reference, and time it beside a copy
    #[command(
        after_help = "WGPU_BACKEND and WGPU_ADAPTER_NAME choose the adapters. The status is 1 on a mismatch, or if there is none."
    )]
    Check(CheckArgs),
    /// List what a mesh or path file holds; with no file, list the GPU adapters
    #[command(allow_negative_numbers = true)]
    Info(InfoArgs),
    /// Print a script that makes a shell complete these commands and flags
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(group = ArgGroup::new("destination").required(true))]
pub struct BakeArgs {
    /// The scene files
    #[arg(required = true)]
    pub scenes: Vec<PathBuf>,
    /// The .glb, .obj or .stl file to write
    #[arg(short, long, value_name = "FILE", group = "destination")]
    pub output: Option<PathBuf>,
    /// The folder to write to, with each output named after its scene
    #[arg(long, value_name = "FOLDER", group = "destination")]
    pub out_dir: Option<PathBuf>,
    /// With --out-dir: the format of the outputs
    #[arg(long, default_value = "glb", value_parser = ["glb", "obj", "stl"], conflicts_with = "output")]
    pub format: String,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct BendArgs {
    /// The mesh: .glb, .gltf, .obj or .fbx; or tube, box or ribbon
    pub mesh: PathBuf,
    /// The paths: .csv, .tsv, .svg, .dxf, .gpx, .geojson, .kml, .obj, Godot's .tres or .tscn, or Unity's .unity or .prefab
    #[arg(long, value_name = "FILE")]
    pub along: PathBuf,
    /// The .glb, .obj or .stl file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub run: RunArgs,
    #[command(flatten)]
    pub mesh_flags: Flags<MeshSection>,
    #[command(flatten)]
    pub shape_flags: Flags<ShapeSection>,
    #[command(flatten)]
    pub spline_args: SplineArgs,
    #[command(flatten)]
    pub bend_flags: Flags<BendSection>,
}

#[derive(Args)]
pub struct ImportArgs {
    /// The paths: .csv, .tsv, .svg, .dxf, .gpx, .geojson, .kml, .obj, Godot's .tres or .tscn, or Unity's .unity or .prefab
    pub file: PathBuf,
    /// The .json scene file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    #[command(flatten)]
    pub spline_args: SplineArgs,
}

#[derive(Args)]
pub struct SplineArgs {
    /// A mesh file to drape on, stand on or carve
    #[arg(long, value_name = "FILE", help_heading = "Path")]
    pub ground: Option<PathBuf>,
    #[command(flatten)]
    pub flags: Flags<SplineSection>,
}

#[derive(Args)]
pub struct RunArgs {
    /// What does the bending
    #[arg(long, default_value = "auto")]
    pub backend: BackendArg,
    /// Print counts, bounds, warnings and times as JSON on standard output
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Args)]
pub struct RenderArgs {
    /// The scene file
    pub scene: PathBuf,
    /// The .png file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// The picture's width in pixels
    #[arg(long, default_value_t = 1280, value_parser = value_parser!(u32).range(1..=4096))]
    pub width: u32,
    /// The picture's height in pixels
    #[arg(long, default_value_t = 800, value_parser = value_parser!(u32).range(1..=4096))]
    pub height: u32,
    /// Degrees that the camera is turned about +Y; at 0 it looks from +Z
    #[arg(long, default_value_t = FIRST_ANGLES[0], value_parser = finite, allow_negative_numbers = true)]
    pub yaw: f64,
    /// Degrees that the camera is above the horizon
    #[arg(long, default_value_t = FIRST_ANGLES[1], value_parser = finite, allow_negative_numbers = true)]
    pub pitch: f64,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Args)]
pub struct EditArgs {
    /// The scene file, which need not exist yet. Default: a new scene with no name
    pub scene: Option<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// A scene file to check with, in place of the built-in cases
    pub scene: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(Args)]
pub struct InfoArgs {
    /// The mesh or path file. Without it: the adapters, their limits, and which one `--backend gpu` would use
    pub file: Option<PathBuf>,
    /// Print it as JSON
    #[arg(long, requires = "file")]
    pub json: bool,
    #[command(flatten)]
    pub read: ReadArgs,
    #[command(flatten)]
    pub flags: Flags<ReadingSection>,
}

#[derive(Args)]
pub struct ReadArgs {
    /// Let a mesh file refer to textures and buffers outside its own folder
    #[arg(long)]
    allow_outside: bool,
}

impl ReadArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions::default().with_allow_outside(self.allow_outside)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BackendArg {
    /// The fastest for the job; the command says which that was
    Auto,
    /// The compute shader, on any adapter; fails if there is none
    Gpu,
    /// SIMD and threads
    Cpu,
    /// Plain f64, for checking the others
    Reference,
}

impl From<BackendArg> for Backend {
    fn from(backend: BackendArg) -> Self {
        match backend {
            BackendArg::Auto => Self::Auto,
            BackendArg::Gpu => Self::Gpu,
            BackendArg::Cpu => Self::Cpu,
            BackendArg::Reference => Self::Reference,
        }
    }
}

/// Guards against a slip such as `-o tile.glb` where a picture is meant.
pub fn require_extension(output: &Path, wanted: &str) -> Result<(), String> {
    match output.extension() {
        Some(extension) if extension.eq_ignore_ascii_case(wanted) => Ok(()),
        _ => {
            Err(format!("{}: this command writes .{wanted} files; end the name with that", output.display()))
        }
    }
}

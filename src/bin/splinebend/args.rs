//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use splinebend::Backend;
use splinebend::io::ReadOptions;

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

#[derive(Subcommand)]
pub enum Command {
    /// Bend everything in a scene file and write it, one node for each bend
    Bake(BakeArgs),
    /// Draw a scene from the buffer that the compute shader wrote
    Render(RenderArgs),
    /// List the GPU adapters and their limits, and which one `--backend gpu` would use
    Info,
}

#[derive(Args)]
pub struct BakeArgs {
    /// The scene file
    pub scene: PathBuf,
    /// The .glb file to write
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// What does the bending
    #[arg(long, default_value = "auto")]
    pub backend: BackendArg,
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
    #[arg(long, default_value_t = 20.0, value_parser = finite, allow_negative_numbers = true)]
    pub yaw: f64,
    /// Degrees that the camera is above the horizon
    #[arg(long, default_value_t = 25.0, value_parser = finite, allow_negative_numbers = true)]
    pub pitch: f64,
    #[command(flatten)]
    pub read: ReadArgs,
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

fn finite(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
        .ok_or("use a finite number, such as 1.5")
}

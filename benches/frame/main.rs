//! Whole frames through the public API, from moving the nodes to finished vertices, beside their
//! baselines. `docs/performance.md` has the method and the figures.
//!
//! Usage: `cargo bench --bench frame -- [--json] [--timestamps] [--only=COLUMN ...] [SCENE ...]`
//!
//! `scripts/bench-against` adds `--against=BINARY`, which takes turns with another build.

mod animation;
mod cpu;
mod gpu;
mod older;
mod scenes;
mod strands;
#[path = "../../src/bin/splinebend/check/timing.rs"]
mod timing;
mod turns;

use std::collections::BTreeMap;

use animation::Mode;
#[allow(unused_imports, reason = "only an older commit needs it")]
use older::LooseBounds;
use scenes::{SCENES, Scene};
use splinebend::{Backend, BendSet};
use timing::Gpu;
use turns::{Contender, Medians, Worker};

const COLUMNS: [&str; 15] = [
    "copy",
    "reference",
    "cpu_one_thread",
    "cpu_all_threads",
    "cpu_steady",
    "gpu_host_one_thread",
    "gpu_host",
    "gpu_host_steady",
    "gpu_submit",
    "gpu_kernel",
    "gpu_copy_kernel",
    "bounds",
    "loose_bounds",
    "bake_cpu",
    "bake_gpu",
];
const RATIOS: [[&str; 2]; 6] = [
    ["cpu_one_thread", "copy"],
    ["gpu_host", "copy"],
    ["gpu_kernel", "gpu_copy_kernel"],
    ["loose_bounds", "gpu_host"],
    ["cpu_steady", "cpu_one_thread"],
    ["gpu_host_steady", "gpu_host"],
];
/// Measures of the scenes of strands, and the scene that each is set against.
const SCENE_RATIOS: [(&str, &str); 3] =
    [("gpu_host", "strands_1k"), ("gpu_host", "ropes"), ("gpu_kernel", "ropes")];

/// What was measured on one scene.
struct Outcome {
    scene: Scene,
    own: Medians,
    /// Empty without `--against`.
    rivals: Medians,
}

fn contender<'a>(column: &'static str, scene: &Scene, gpu: Option<&'a Gpu>) -> Option<Contender<'a>> {
    let [one_thread, all_threads] = [false, true].map(|is_parallel| Mode { is_parallel, is_steady: false });
    Some(match column {
        "gpu_copy_kernel" => gpu::copier(gpu?, scene),
        "gpu_host" if scene.is_on_gpu => strands::bender(gpu?, scene)?,
        _ if scene.is_on_gpu => return None,
        "copy" => cpu::copier(scene),
        "reference" => cpu::baker(scene, column, Backend::Reference),
        "cpu_one_thread" => cpu::bender(scene, column, one_thread),
        "cpu_all_threads" => cpu::bender(scene, column, all_threads),
        "cpu_steady" => cpu::bender(scene, column, Mode { is_steady: true, ..one_thread }),
        "gpu_host_one_thread" => gpu::bender(gpu?, scene, column, one_thread),
        "gpu_host" => gpu::bender(gpu?, scene, column, all_threads),
        "gpu_host_steady" => gpu::bender(gpu?, scene, column, Mode { is_steady: true, ..all_threads }),
        "bounds" => cpu::culler(scene, column, BendSet::bounds),
        "loose_bounds" => cpu::culler(scene, column, BendSet::loose_bounds),
        "bake_cpu" => cpu::baker(scene, column, Backend::Cpu),
        "bake_gpu" => gpu.map(|_| cpu::baker(scene, column, Backend::Gpu))?,
        _ => return None,
    })
}

fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("{label:<34}{}", cells.map(|cell| format!("{cell:>16}")).collect::<String>());
}

fn print_table(outcomes: &[Outcome]) {
    let row = |label: &str, decimals: usize, value: &dyn Fn(&Outcome) -> Option<f64>| {
        if outcomes.iter().any(|outcome| value(outcome).is_some()) {
            let cell = |outcome| value(outcome).map_or("-".into(), |value| format!("{value:.decimals$}"));
            print_row(label, outcomes.iter().map(cell));
        }
    };
    print_row("median microseconds a frame", outcomes.iter().map(|outcome| outcome.scene.name.into()));
    row("vertices", 0, &|outcome| Some(outcome.scene.vertices() as f64));
    for count in ["samples", "dispatches"] {
        row(count, 0, &|outcome| outcome.own.get(count).copied());
    }
    for column in COLUMNS {
        row(column, 1, &|outcome| outcome.own.get(column).copied());
    }
    for [over, under] in RATIOS {
        row(&format!("{over} / {under}"), 2, &|Outcome { own, .. }| Some(own.get(over)? / own.get(under)?));
    }
    for (column, base) in SCENE_RATIOS {
        let of_base =
            outcomes.iter().find(|outcome| outcome.scene.name == base).and_then(|base| base.own.get(column));
        let ratio = |Outcome { scene, own, .. }: &Outcome| {
            Some(own.get(column).filter(|_| scene.is_on_gpu)? / of_base?)
        };
        row(&format!("{column} / that of {base}"), 2, &ratio);
    }
    for column in ["gpu_kernel", "gpu_copy_kernel"] {
        let rate =
            |Outcome { scene, own, .. }: &Outcome| Some(scene.moving_bytes() as f64 / own.get(column)? / 1e3);
        row(&format!("GB/s written: {column}"), 1, &rate);
    }
    for column in COLUMNS {
        let speed_up = |Outcome { own, rivals, .. }: &Outcome| Some(rivals.get(column)? / own.get(column)?);
        row(&format!("times faster: {column}"), 2, &speed_up);
    }
}

fn main() {
    let (flags, names): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has_flag = |name: &str| flags.iter().any(|flag| flag == name);
    let values = |name: &'static str| flags.iter().filter_map(move |flag| flag.strip_prefix(name));
    let only: Vec<&str> = values("--only=").collect();
    let gpu = splinebend::wgpu_30::open_device().map(|opened| Gpu::new(opened, has_flag("--timestamps")));
    let columns = || COLUMNS.into_iter().filter(|column| only.is_empty() || only.contains(column));
    let contenders =
        |scene: &Scene| columns().filter_map(|column| contender(column, scene, gpu.as_ref().ok())).collect();
    let scenes =
        SCENES.into_iter().filter(|scene| names.is_empty() || names.iter().any(|name| name == scene.name));
    if has_flag("--serve") {
        return scenes.for_each(|scene| turns::serve(contenders(&scene)));
    }

    println!("adapter: {}", gpu.as_ref().map_or_else(ToString::to_string, Gpu::description));
    println!("threads: {}", std::thread::available_parallelism().map_or(1, usize::from));
    let this_build = std::env::current_exe().unwrap().display().to_string();
    let run = |scene: Scene| {
        let builds = std::iter::once(&*this_build).chain(values("--against="));
        let workers = builds.map(|binary| Worker::start(binary, scene.name, &flags)).collect();
        let mut medians = turns::measure(workers, columns().count()).into_iter();
        Outcome { scene, own: medians.next().unwrap(), rivals: medians.next().unwrap_or_default() }
    };
    let outcomes: Vec<Outcome> = scenes.map(run).collect();
    print_table(&outcomes);
    if has_flag("--json") {
        let by_name: BTreeMap<_, _> =
            outcomes.iter().map(|outcome| (outcome.scene.name, &outcome.own)).collect();
        println!("{}", serde_json::json!(by_name));
    }
}

//! Whole frames through the public API, from moving the nodes to finished vertices, beside their
//! baselines. `docs/performance.md` has the method and the figures.
//!
//! Usage: `cargo bench --bench frame -- [--json] [--timestamps] [--only=COLUMN] [SCENE ...]`

mod gpu;
mod scenes;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use gpu::Gpu;
use scenes::{Animation, SCENES, Scene};
use splinebend::{Backend, Baker, CpuBender, VertexLayout};

/// Runs one frame, and reports microseconds under one column or more.
type Contender<'a> = Box<dyn FnMut(&mut dyn FnMut(&'static str, f64)) + 'a>;
type Medians = BTreeMap<&'static str, f64>;

const COLUMNS: [&str; 9] = [
    "copy",
    "reference",
    "cpu_one_thread",
    "cpu_all_threads",
    "gpu_host",
    "gpu_kernel",
    "gpu_copy_kernel",
    "bake_cpu",
    "bake_gpu",
];
const RATIOS: [[&str; 2]; 3] =
    [["cpu_one_thread", "copy"], ["gpu_host", "copy"], ["gpu_kernel", "gpu_copy_kernel"]];

/// Contenders take turns, so that all see the same machine. A turn is one frame to warm the caches
/// and then timed frames, until it has lasted this long.
const TURN: Duration = Duration::from_millis(20);
const SECONDS_PER_SCENE: u64 = 4;
const MIN_ROUNDS: u32 = 3;

fn micros_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e6
}

fn timed<'a>(column: &'static str, mut frame: impl FnMut() + 'a) -> Contender<'a> {
    Box::new(move |report| {
        let start = Instant::now();
        frame();
        report(column, micros_since(start));
    })
}

fn copier(scene: &Scene) -> Contender<'static> {
    let (source, mut output) = (vec![1_u8; 24 * scene.vertices()], vec![2_u8; 24 * scene.vertices()]);
    timed("copy", move || black_box(&mut output).copy_from_slice(black_box(&source)))
}

fn cpu_bender(scene: &Scene, column: &'static str, parallel: bool) -> Contender<'static> {
    let (mut animation, mut bender) = (Animation::new(scene), CpuBender::new(VertexLayout::default()));
    bender.set_parallel(parallel);
    let mut end = 0;
    for bend in animation.set.bends() {
        let bytes = end..end + 24 * animation.set.vertex_count(bend).unwrap() as usize;
        end = bytes.end;
        bender.set_target(&animation.set, bend, bytes).unwrap();
    }
    let mut output = vec![0; end];
    timed(column, move || {
        animation.advance();
        bender.update(&animation.set, black_box(&mut output)).unwrap();
    })
}

/// Headless use, on a back end that is already open.
fn baker(scene: &Scene, column: &'static str, backend: Backend) -> Contender<'static> {
    let (mut animation, mut baker) = (Animation::new(scene), Baker::new(backend).unwrap());
    timed(column, move || {
        animation.advance();
        black_box(baker.bake_set(&animation.set).unwrap());
    })
}

fn contender<'a>(column: &'static str, scene: &Scene, gpu: Option<&'a Gpu>) -> Option<Contender<'a>> {
    Some(match column {
        "copy" => copier(scene),
        "reference" => baker(scene, column, Backend::Reference),
        "cpu_one_thread" => cpu_bender(scene, column, false),
        "cpu_all_threads" => cpu_bender(scene, column, true),
        "gpu_host" => gpu?.bender(scene),
        "gpu_copy_kernel" => gpu?.copier(scene),
        "bake_cpu" => baker(scene, column, Backend::Cpu),
        "bake_gpu" => gpu.map(|_| baker(scene, column, Backend::Gpu))?,
        _ => return None,
    })
}

fn measure(mut contenders: Vec<Contender>) -> Medians {
    let mut times: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || start.elapsed().as_secs() < SECONDS_PER_SCENE {
        for frame in &mut contenders {
            frame(&mut |_, _| {});
            let turn = Instant::now();
            while turn.elapsed() < TURN {
                frame(&mut |column, micros| times.entry(column).or_default().push(micros));
            }
        }
        rounds += 1;
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    times.into_iter().map(|(column, times)| (column, median(times))).collect()
}

fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("{label:<30}{}", cells.map(|cell| format!("{cell:>16}")).collect::<String>());
}

fn print_table(results: &[(Scene, Medians)]) {
    let row = |label: &str, decimals: usize, value: &dyn Fn(&Scene, &Medians) -> Option<f64>| {
        let cell = |(scene, medians): &(Scene, Medians)| {
            value(scene, medians).map_or("-".into(), |value| format!("{value:.decimals$}"))
        };
        print_row(label, results.iter().map(cell));
    };
    print_row("median microseconds a frame", results.iter().map(|(scene, _)| scene.name.into()));
    row("vertices", 0, &|scene, _| Some(scene.vertices() as f64));
    row("samples", 0, &|_, medians| medians.get("samples").copied());
    for column in COLUMNS {
        row(column, 1, &|_, medians| medians.get(column).copied());
    }
    for [over, under] in RATIOS {
        row(&format!("{over} / {under}"), 2, &|_, medians| Some(medians.get(over)? / medians.get(under)?));
    }
}

fn main() {
    let (flags, names): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    let has_flag = |name: &str| flags.iter().any(|flag| flag == name);
    let only: Vec<&str> = flags.iter().filter_map(|flag| flag.strip_prefix("--only=")).collect();
    let gpu = Gpu::open(has_flag("--timestamps"));
    println!("adapter: {}", gpu.as_ref().map_or_else(ToString::to_string, Gpu::description));
    println!("threads: {}", std::thread::available_parallelism().map_or(1, usize::from));

    let scenes =
        SCENES.into_iter().filter(|scene| names.is_empty() || names.iter().any(|name| name == scene.name));
    let run = |scene: Scene| {
        let columns = COLUMNS.into_iter().filter(|column| only.is_empty() || only.contains(column));
        (scene, measure(columns.filter_map(|column| contender(column, &scene, gpu.as_ref().ok())).collect()))
    };
    let results: Vec<(Scene, Medians)> = scenes.map(run).collect();
    print_table(&results);
    if has_flag("--json") {
        let by_name: BTreeMap<_, _> = results.iter().map(|(scene, medians)| (scene.name, medians)).collect();
        println!("{}", serde_json::json!(by_name));
    }
}

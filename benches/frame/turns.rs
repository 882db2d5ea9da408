//! Timing contenders in turns, so that all see the same machine.
//!
//! Each build runs each scene in a new process. In a shared one, what earlier scenes had freed would
//! decide whether the allocator keeps a bake's memory, which changes its time several times over.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

/// Runs one frame, and reports microseconds under one column or more.
pub type Contender<'a> = Box<dyn FnMut(&mut dyn FnMut(&'static str, f64)) + 'a>;
pub type Medians = BTreeMap<String, f64>;
type Times = BTreeMap<String, Vec<f64>>;

/// A turn is one frame to warm the caches and then timed frames, until it has lasted this long.
const TURN: Duration = Duration::from_millis(20);
const SECONDS_PER_SCENE: u64 = 6;
const MIN_ROUNDS: u32 = 5;

pub fn micros_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e6
}

fn take_turn(frame: &mut Contender, times: &mut Times) {
    frame(&mut |_, _| {});
    let turn = Instant::now();
    while turn.elapsed() < TURN {
        frame(&mut |column, micros| times.entry(column.into()).or_default().push(micros));
    }
}

/// The medians of each worker. A round gives each of them `turns_per_round` turns.
pub fn measure(mut workers: Vec<Worker>, turns_per_round: usize) -> Vec<Medians> {
    let mut times = vec![Times::new(); workers.len()];
    let mut round = || {
        for _ in 0..turns_per_round {
            workers.iter_mut().zip(&mut times).for_each(|(worker, times)| worker.take_turn(times));
        }
    };
    // The first round waits for the workers to build their scenes, so the clock starts after it.
    round();
    let (start, mut rounds) = (Instant::now(), 1);
    while rounds < MIN_ROUNDS || start.elapsed().as_secs() < SECONDS_PER_SCENE {
        round();
        rounds += 1;
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    let medians = |times: Times| times.into_iter().map(|(column, times)| (column, median(times))).collect();
    times.into_iter().map(medians).collect()
}

/// A build of this benchmark, which is running [`serve`] on one scene.
pub struct Worker {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    pub fn start(binary: &str, scene: &str, flags: &[String]) -> Self {
        let mut command = Command::new(binary);
        command.args(flags).args(["--serve", scene]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap_or_else(|error| panic!("cannot run {binary}: {error}"));
        Self { replies: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn take_turn(&mut self, times: &mut Times) {
        writeln!(self.process.stdin.as_ref().unwrap()).unwrap();
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        for (column, micros) in serde_json::from_str::<Times>(&reply).expect("a worker failed") {
            times.entry(column).or_default().extend(micros);
        }
    }
}

impl Drop for Worker {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

/// Gives the next contender a turn for each line of input, and prints its times as a line of JSON.
pub fn serve(mut contenders: Vec<Contender>) {
    let mut order = (0..contenders.len()).cycle();
    for _ in std::io::stdin().lines() {
        let mut times = Times::new();
        if let Some(next) = order.next() {
            take_turn(&mut contenders[next], &mut times);
        }
        println!("{}", serde_json::json!(times));
    }
}

//! Timing contenders in turns, so that all see the same machine. Another build of the benchmark can
//! take turns too, in a process of its own.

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
const SECONDS_PER_SCENE: u64 = 4;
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

/// The medians of these contenders, and those of the rival's if there is one.
pub fn measure(mut contenders: Vec<Contender>, mut rival: Option<Rival>) -> [Medians; 2] {
    let (mut own, mut rivals) = (Times::new(), Times::new());
    let (start, mut rounds) = (Instant::now(), 0);
    let seconds = SECONDS_PER_SCENE * (1 + u64::from(rival.is_some()));
    while rounds < MIN_ROUNDS || start.elapsed().as_secs() < seconds {
        for frame in &mut contenders {
            if let Some(rival) = &mut rival {
                rival.take_turn(&mut rivals);
            }
            take_turn(frame, &mut own);
        }
        rounds += 1;
    }
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    [own, rivals].map(|times| times.into_iter().map(|(column, times)| (column, median(times))).collect())
}

/// Another build of this benchmark, which is running [`serve`].
pub struct Rival {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Rival {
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
        for (column, micros) in serde_json::from_str::<Times>(&reply).expect("the other build failed") {
            times.entry(column).or_default().extend(micros);
        }
    }
}

impl Drop for Rival {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        self.process.wait().unwrap();
    }
}

/// Gives the next contender a turn for each line of input, and prints its times as a line of JSON.
pub fn serve(mut contenders: Vec<Contender>) {
    for (_, next) in std::io::stdin().lines().zip((0..contenders.len()).cycle()) {
        let mut times = Times::new();
        take_turn(&mut contenders[next], &mut times);
        println!("{}", serde_json::json!(times));
    }
}

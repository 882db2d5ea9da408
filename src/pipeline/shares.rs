//! Sharing tasks between threads, down to the copies of one bend.

use super::records::Task;
use super::threads::{Sent, Shared, Threads, exceeds, join};
use crate::bend::BendInputs;

/// Where tasks write, which can be divided between threads.
pub(crate) trait Destination: Sized + Sent {
    /// The parts before and after a [`Task::offset`].
    fn split_at(self, offset: usize) -> (Self, Self);
}

/// For tasks that find their own way to their output.
impl Destination for () {
    fn split_at(self, _: usize) -> (Self, Self) {
        ((), ())
    }
}

/// Calls `work` on shares of the tasks, each with its part of the destination. The tasks are in order of
/// offset. It goes by their sizes, and up to `least` is not worth sharing. `inputs` finds a task's bend.
pub(crate) fn share_tasks<'a, K: Copy + Shared, D: Destination>(
    threads: Threads,
    least: usize,
    (tasks, destination): (&[Task<K>], D),
    inputs: impl Fn(&K) -> BendInputs<'a> + Shared,
    work: impl Fn(&[Task<K>], D) + Shared,
) {
    match threads.share_size(least, || tasks.iter().map(Task::size).sum()) {
        Some(share_size) => halve(tasks, destination, share_size, &inputs, &work),
        None => work(tasks, destination),
    }
}

fn halve<'a, K: Copy + Shared, D: Destination>(
    tasks: &[Task<K>],
    destination: D,
    share_size: usize,
    inputs: &(impl Fn(&K) -> BendInputs<'a> + Shared),
    work: &(impl Fn(&[Task<K>], D) + Shared),
) {
    let halves;
    let (first, second) = match tasks {
        _ if !exceeds(tasks.iter().map(Task::size), share_size) => return work(tasks, destination),
        [Task { copies: 0 | 1, .. }] => return work(tasks, destination),
        [task] => {
            halves = halve_copies(task, inputs(&task.key));
            halves.split_at(1)
        }
        _ => tasks.split_at(tasks.len() / 2),
    };
    let (head, tail) = destination.split_at(second[0].offset);
    join(|| halve(first, head, share_size, inputs, work), || halve(second, tail, share_size, inputs, work));
}

fn halve_copies<K: Copy>(task: &Task<K>, bend: BendInputs) -> [Task<K>; 2] {
    let first = Task { copies: task.copies / 2, ..*task };
    let from = bend.measured().bookmark_after(task.from, first.copies.into());
    [first, Task { from, copies: task.copies - first.copies, offset: task.offset + first.size(), ..*task }]
}

//! How much a follower looks at. The public API shows only what it writes.

use super::follower::Follower;
use super::{BendId, BendSet, Stats};
use crate::pipeline::Threads;
use crate::{Bend, Mesh, MeshData, Node, Spline};

fn rod() -> Mesh {
    Mesh::new(MeshData::new(vec![[0.0; 3], [1.0, 0.0, 0.0]], vec![])).unwrap()
}

/// Each bend has a spline of its own, and shares a mesh with one other.
fn thousand_bends() -> (BendSet, Vec<BendId>) {
    let (mut set, mut bends) = (BendSet::new(), Vec::new());
    for _ in 0..500 {
        let mesh = set.add_mesh(rod());
        for _ in 0..2 {
            let spline = set.add_spline(Spline::new([[0.0; 3], [1.0; 3]].map(Node::new)).unwrap());
            bends.push(set.add_bend(mesh, spline, Bend::default()).unwrap());
        }
    }
    (set, bends)
}

/// The slots that a follower which has slept since a revision would visit, given just enough steps.
fn visited(set: &BendSet, revision: u64, steps: usize) -> Vec<u32> {
    let mut slots = Vec::new();
    assert!(!set.changes().visit_bends_since(revision, steps - 1, drop));
    assert!(set.changes().visit_bends_since(revision, steps, |slot| slots.push(slot)));
    slots.sort_unstable();
    slots
}

#[test]
fn only_what_changed_is_visited_however_long_ago() {
    let (mut set, bends) = thousand_bends();
    let asleep = set.changes().revision();
    for _ in 0..10_000 {
        for bend in [7, 900] {
            set.spline_mut(set.spline_of(bends[bend]).unwrap()).unwrap();
        }
    }
    assert_eq!(visited(&set, asleep, 4), [7, 900]);

    let awake = set.changes().revision();
    set.remove_bend(bends[20]).unwrap();
    set.set_mesh(set.mesh_of(bends[40]).unwrap(), rod()).unwrap();
    assert_eq!(visited(&set, awake, 4), [20, 40, 41]);
    assert_eq!(visited(&set, asleep, 8), [7, 20, 40, 41, 900]);
}

#[test]
fn moving_a_spline_visits_none_of_its_paused_bends() {
    let (mut set, bends) = thousand_bends();
    let spline = set.spline_of(bends[0]).unwrap();
    for &bend in &bends[1..] {
        set.set_spline_of(bend, spline).unwrap();
        set.set_paused(bend, true).unwrap();
    }
    let revision = set.changes().revision();
    set.spline_mut(spline).unwrap();
    assert_eq!(visited(&set, revision, 2), [0]);
}

#[test]
fn a_follower_of_few_bends_finds_its_own_among_many_changes() {
    let ((mut set, bends), mut follower) = (thousand_bends(), Follower::new(false));
    for bend in [3, 4, 5] {
        follower.set_target(&set, bends[bend], bend).unwrap();
    }
    let mut update = |set: &BendSet| {
        let mut released = Vec::new();
        follower.catch_up(set, None, |target| released.push(target));
        follower.find_changes(set, Threads::default(), |_, _| Ok(())).unwrap();
        let written: Vec<usize> = follower.changes.iter().map(|change| *follower.target_of(change)).collect();
        follower.commit(Stats::default());
        (written, released)
    };
    assert_eq!(update(&set), (vec![3, 4, 5], vec![]));

    set.remove_bend(bends[3]).unwrap();
    for &bend in &bends[5..] {
        set.spline_mut(set.spline_of(bend).unwrap()).unwrap();
    }
    assert_eq!(update(&set), (vec![5], vec![3]));
}

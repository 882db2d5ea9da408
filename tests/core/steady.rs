//! Frames in motion: the rest direction, and steady frames.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DQuat, DVec3, Vec3};
use splinebend::{
    Backend, Bend, BendSet, CpuBender, Error, Frame, Node, Spline, SplineOptions, Station, VertexLayout,
    WarningKind,
};

use crate::support::{
    assert_direction, assert_matches_reference, assert_near, bake, on_every_backend, random, tube,
};

const LIMIT: f64 = 2.0_f64.to_radians();

on_every_backend!(vertices_follow_a_rest_direction_and_steady_frames);

/// The signed angle from the old up, turned by the shortest rotation between the tangents, to the new up.
fn twist(old: &Station, new: &Station) -> f64 {
    let (from, to) = (DVec3::from(old.tangent), DVec3::from(new.tangent));
    let shortest = DQuat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize();
    let (carried, up) = (shortest * DVec3::from(old.up), DVec3::from(new.up));
    carried.cross(up).dot(to).atan2(carried.dot(up))
}

fn at_nodes(spline: &Spline) -> Vec<Station> {
    let station = |node: usize| spline.station_at(spline.distance_at(node as f64).unwrap()).unwrap();
    (0..spline.nodes().len()).map(station).collect()
}

fn worst_twist(old: &[Station], new: &[Station]) -> f64 {
    old.iter().zip(new).map(|(old, new)| twist(old, new).abs()).fold(0.0, f64::max)
}

/// The twist of the frame from the start of a spline to its end, whole turns included.
fn winding(spline: &Spline) -> f64 {
    let stations: Vec<_> =
        (0..=400).map(|step| spline.station_at(spline.length() * f64::from(step) / 400.0).unwrap()).collect();
    stations.windows(2).map(|pair| twist(&pair[0], &pair[1])).sum()
}

fn through(points: &[[f64; 3]], options: SplineOptions) -> Spline {
    Spline::with_options(points.iter().copied().map(Node::new), options).unwrap()
}

fn without_its_past(spline: &Spline) -> Spline {
    Spline::with_options(spline.nodes().to_vec(), spline.options()).unwrap()
}

/// The worst twist of a node in each frame, with and without steadying.
fn twists(mut spline: Spline, frames: u32, edit: impl Fn(&mut Spline, f64)) -> [Vec<f64>; 2] {
    let mut poses = |frame: u32| {
        edit(&mut spline, frame.into());
        spline.steady(LIMIT).unwrap();
        [at_nodes(&spline), at_nodes(&without_its_past(&spline))]
    };
    let all: Vec<_> = (0..=frames).map(&mut poses).collect();
    [0, 1].map(|kind| all.windows(2).map(|pair| worst_twist(&pair[0][kind], &pair[1][kind])).collect())
}

#[track_caller]
fn assert_within_limit(twists: &[f64]) {
    let worst = twists.iter().copied().fold(0.0, f64::max);
    assert!(worst <= LIMIT, "a node twisted by {}°", worst.to_degrees());
}

fn settle(spline: &mut Spline) {
    let calls = (0..2000).take_while(|_| spline.steady(LIMIT).is_ok() && !spline.is_settled()).count();
    assert!(calls < 2000, "it never settles");
}

fn turn_wrist(spline: &mut Spline, degrees: f64) {
    let (last, (sin, cos)) = (spline.nodes().len() - 1, degrees.to_radians().sin_cos());
    spline.set_node(last, spline.nodes()[last].with_up([0.0, cos, sin])).unwrap();
}

fn circling(degrees: f64) -> [f64; 3] {
    [degrees.to_radians().cos(), degrees.to_radians().sin(), 0.0]
}

#[test]
fn a_rest_direction_keeps_a_hanging_rope_and_a_leaning_stem_from_flipping() {
    let (sin, cos) = 7.0_f64.to_radians().sin_cos();
    for ([x, y], most) in [([0.001, -1.0], 1e-5), ([sin, cos], 1e-5)] {
        let ends =
            |options| [x, -x].map(|x| through(&[[0.0; 3], [x, y, 0.0]], options).station_at(0.5).unwrap());
        let [left, right] = ends(SplineOptions::default());
        assert!(twist(&left, &right).abs() > PI - 1e-3);
        let [left, right] = ends(SplineOptions::default().with_rest_direction([0.0, y.signum(), 0.0]));
        assert!(twist(&left, &right).abs() < most);
        assert!(DVec3::from(left.up).angle_between(right.up.into()) <= 2.001 * x.asin());
    }
}

#[test]
fn the_first_up_is_stated_for_the_rest_pose() {
    let options = SplineOptions::default().with_rest_direction([0.0, -3.0, 0.0]);
    let up_along = |end: [f64; 3], options| {
        let nodes = [Node::new([0.0; 3]).with_up([1.0, 0.5, 0.0]), Node::new(end)];
        Spline::with_options(nodes, options).unwrap().station_at(0.0).unwrap().up
    };
    assert_near(up_along([0.0, -1.0, 0.0], options), [1.0, 0.0, 0.0], 1e-6);
    assert_near(up_along([0.0, 0.0, 1.0], options), [1.0, 0.0, 0.0], 1e-6);
    assert_near(up_along([-1.0, 0.0, 0.0], options), [0.0, -1.0, 0.0], 1e-6);
    assert_near(up_along([0.0; 3], options), [1.0, 0.0, 0.0], 1e-6);
    assert_near(up_along([-1.0, 0.0, 0.0], options.with_frame(Frame::Up)), [0.0, 1.0, 0.0], 1e-6);
}

#[test]
fn only_a_start_against_the_rest_direction_is_unstable() {
    let is_unstable = |end: [f64; 3]| {
        let mut set = BendSet::new();
        let spline =
            through(&[[0.0; 3], end], SplineOptions::default().with_rest_direction([0.0, -1.0, 0.0]));
        let (mesh, spline) = (set.add_mesh(tube(3, 4, 1.0, 0.1)), set.add_spline(spline));
        let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
        set.warnings(bend).unwrap().iter().any(|warning| warning.kind == WarningKind::UnstableUp)
    };
    assert_eq!([[0.01, -1.0, 0.0], [0.01, 1.0, 0.0]].map(is_unstable), [false, true]);
}

#[test]
fn bad_numbers_are_refused() {
    let mut spline = through(&[[0.0; 3], [1.0; 3]], SplineOptions::default());
    for direction in [[0.0; 3], [f64::NAN, 1.0, 0.0]] {
        let result = spline.set_options(SplineOptions::default().with_rest_direction(direction));
        assert!(matches!(result, Err(Error::InvalidNumber { item, .. }) if item.contains("rest direction")));
    }
    for limit in [-0.1, f64::NAN, f64::INFINITY] {
        assert!(matches!(spline.steady(limit), Err(Error::InvalidNumber { .. })));
    }
}

#[test]
fn an_arm_circles_through_the_vertical_without_a_pop() {
    for frame in [Frame::MinimalTwist, Frame::Up] {
        let arm = through(&[[0.0; 3], [1.0, 0.0, 0.0]], SplineOptions::default().with_frame(frame));
        let [steady, ordinary] =
            twists(arm, 360, |arm, frame| arm.set_position(1, circling(3.0 * frame)).unwrap());
        assert_eq!(ordinary.iter().filter(|&&twist| twist > 3.0).count(), 6, "twice a lap");
        assert_within_limit(&steady);
    }
}

#[test]
fn a_circling_arm_with_a_pinned_wrist_gains_no_turns() {
    let wrist = Node::new([1.0, 0.0, 0.0]).with_up([0.0, 0.0, 1.0]);
    let mut arm = Spline::new([Node::new([0.0; 3]), wrist]).unwrap();
    for frame in 0..3600 {
        arm.set_position(1, circling(f64::from(frame))).unwrap();
        arm.steady(LIMIT).unwrap();
        assert!(frame % 20 != 0 || winding(&arm).abs() < PI, "{} in frame {frame}", winding(&arm));
    }
}

#[test]
fn a_wrist_that_keeps_turning_winds_the_arm_up() {
    let mut arm = through(&[[0.0; 3], [1.0, 0.0, 0.0]], SplineOptions::default());
    let mut middle_at = |degrees: f64| {
        turn_wrist(&mut arm, degrees);
        arm.steady(LIMIT).unwrap();
        arm.station_at(0.5).unwrap()
    };
    assert!((twist(&middle_at(179.0), &middle_at(181.0)).to_degrees() - 1.0).abs() < 1e-3);

    // The result is the same whether or not anything reads the spline between calls.
    let mut arm = through(&[[0.0; 3], [0.25, 0.0, 0.0], [1.0, 0.0, 0.0]], SplineOptions::default());
    for degrees in (0..=750).step_by(30) {
        turn_wrist(&mut arm, degrees.into());
        arm.steady(LIMIT).unwrap();
    }
    assert_near(at_nodes(&arm)[2].up, [0.0, 0.75_f64.sqrt(), 0.5], 1e-5);
    assert!((winding(&arm).to_degrees() - 750.0).abs() < 0.01);
    settle(&mut arm);
    assert!(
        (twist(&at_nodes(&arm)[0], &arm.station_at(0.125).unwrap()).to_degrees() - 750.0 / 8.0).abs() < 0.01
    );

    // Nodes that come and go keep the winding, and its even spread.
    arm.insert(2, Node::new([0.5, 0.0, 0.0])).unwrap();
    arm.remove(1).unwrap();
    arm.steady(LIMIT).unwrap();
    assert!(arm.is_settled());
    assert!((twist(&at_nodes(&arm)[0], &at_nodes(&arm)[1]).to_degrees() - 15.0).abs() < 0.01);

    arm.reset_steady();
    assert!((winding(&arm).to_degrees() - 30.0).abs() < 0.01);
}

#[test]
fn a_kink_does_not_flip_the_tip() {
    let rope = through(&[[0.0; 3], [1.0, 0.0, 0.0], [0.5, 0.01, 0.0]], SplineOptions::default());
    let [steady, ordinary] =
        twists(rope, 1, |rope, frame| rope.set_position(2, [0.5, 0.01, 0.02 * frame - 0.01]).unwrap());
    assert!(ordinary[0] > 3.0);
    assert_within_limit(&steady);
}

#[test]
fn the_first_call_changes_nothing_and_still_frames_settle_on_the_ordinary_ones() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let mut spline = random::spline(rng);
        let ordinary = at_nodes(&spline);
        spline.steady(LIMIT).unwrap();
        assert_eq!(at_nodes(&spline), ordinary);

        for _ in 0..6 {
            random::edit(rng, &mut spline);
            spline.steady(LIMIT).unwrap();
        }
        settle(&mut spline);
        // Between pins, whole turns may be left.
        let is_free = !spline.options().closed && spline.nodes()[1..].iter().all(|node| node.up.is_none());
        let pairs = at_nodes(&spline).into_iter().zip(at_nodes(&without_its_past(&spline)));
        for (node, (found, expected)) in spline.nodes().iter().zip(pairs) {
            if is_free || node.up.is_some() {
                assert_near(found.up, expected.up, 1e-9);
            }
        }
    }
}

#[test]
fn any_spline_in_motion_keeps_to_the_limit_and_meets_its_pins() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..150 {
        let mut spline = random::spline(rng);
        let mut options = spline.options().with_twist(0.0);
        options.compat = None;
        spline.set_options(options).unwrap();
        let velocities: Vec<_> = spline.nodes().iter().map(|_| random::vector(rng, 0.2)).collect();
        spline.steady(LIMIT).unwrap();
        for _ in 0..40 {
            let old = at_nodes(&spline);
            let moved: Vec<_> = spline
                .nodes()
                .iter()
                .zip(&velocities)
                .map(|(node, step)| DVec3::from(node.position) + step)
                .collect();
            spline.set_positions(&moved).unwrap();
            spline.steady(LIMIT).unwrap();
            let (new, ordinary) = (at_nodes(&spline), at_nodes(&without_its_past(&spline)));
            for (index, node) in spline.nodes().iter().enumerate() {
                match node.up {
                    Some(_) => assert_near(new[index].up, ordinary[index].up, 1e-9),
                    None => assert_within_limit(&[twist(&old[index], &new[index]).abs()]),
                }
            }
            if options.closed && options.smoothing > 0.0 && spline.nodes()[0].handle_in.is_none() {
                let sides = [-1e-5, 1e-5].map(|distance| spline.station_at(distance).unwrap());
                assert!(twist(&sides[0], &sides[1]).abs() < 0.01, "the seam is open in {spline:?}");
            }
        }
    }
}

/// A rope of ten particles that hangs from the origin.
struct Verlet {
    now: [Vec3; 10],
    before: [Vec3; 10],
}

impl Verlet {
    const LINK: f32 = 0.2;
    const STEP_SECONDS: f32 = 1.0 / 60.0;

    /// Held out to one side, and pushed.
    fn new(rng: &mut Rng) -> Self {
        let (lean, push) =
            (random::vector(rng, 1.0).as_vec3() - Vec3::Y, random::vector(rng, 0.002).as_vec3());
        let now = std::array::from_fn(|node| lean.normalize() * Self::LINK * node as f32);
        Self { now, before: std::array::from_fn(|node| now[node] - push * node as f32) }
    }

    fn step(&mut self) {
        let fall = Vec3::NEG_Y * 9.8 * Self::STEP_SECONDS.powi(2);
        for (now, before) in self.now.iter_mut().zip(&mut self.before).skip(1) {
            (*before, *now) = (*now, 2.0 * *now - *before + fall);
        }
        for link in (0..4).flat_map(|_| 1..10) {
            let along = self.now[link] - self.now[link - 1];
            let excess = along * (1.0 - Self::LINK / along.length());
            let share = if link == 1 { 0.0 } else { 0.5 };
            self.now[link - 1] += excess * share;
            self.now[link] -= excess * (1.0 - share);
        }
    }
}

#[test]
fn two_thousand_swinging_ropes_never_twist_past_the_limit() {
    let (rng, mut flipped) = (&mut Rng::with_seed(3), 0);
    for _ in 0..2000 {
        let mut particles = Verlet::new(rng);
        let mut rope = through(&[[0.0; 3]; 10], SplineOptions::default());
        let (mut last, mut last_ordinary, mut has_flipped) = (Vec::new(), None, false);
        for _ in 0..90 {
            particles.step();
            rope.set_positions(&particles.now).unwrap();
            rope.steady(LIMIT).unwrap();
            let now = at_nodes(&rope);
            assert_within_limit(&[worst_twist(&last, &now)]);
            let ordinary =
                through(&[[0.0; 3], now[0].tangent], SplineOptions::default()).station_at(0.0).unwrap();
            has_flipped |=
                last_ordinary.replace(ordinary).is_some_and(|last| twist(&last, &ordinary).abs() > TAU / 8.0);
            last = now;
        }
        flipped += usize::from(has_flipped);
    }
    assert!(flipped > 200, "only {flipped} ropes would have flipped, which tests too little");
}

fn vertices_follow_a_rest_direction_and_steady_frames(backend: Backend) {
    // The first vertex of each ring is its top.
    let mesh = tube(9, 4, 1.0, 0.1);
    let options = SplineOptions::default().with_rest_direction([1.0, 0.0, 0.0]);
    let leaning_back = through(&[[0.0; 3], [-0.6, 0.8, 0.0]], options);
    assert_direction(bake(backend, &mesh, &leaning_back, Bend::default()).normals[16], [-0.8, -0.6, 0.0]);

    for frame in [Frame::MinimalTwist, Frame::Up] {
        let mut arm = through(&[[0.0; 3], [0.6, 0.8, 0.0]], SplineOptions::default().with_frame(frame));
        arm.steady(0.0).unwrap();
        arm.set_position(1, [-0.6, 0.8, 0.0]).unwrap();
        arm.steady(0.0).unwrap();
        for bend in [Bend::default(), Bend::default().with_rigid(true)] {
            let normals = bake(backend, &mesh, &arm, bend).normals;
            normals.iter().step_by(4).for_each(|&normal| assert_direction(normal, [-0.8, -0.6, 0.0]));
        }
    }
}

#[test]
fn a_follower_takes_the_same_steps_as_a_query() {
    let (rng, mut set, layout) = (&mut Rng::with_seed(4), BendSet::new(), VertexLayout::default());
    let mut twin = random::spline(rng);
    let (mesh, spline) = (set.add_mesh(tube(20, 8, 1.0, 0.1)), set.add_spline(twin.clone()));
    let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
    let (mut bender, mut bytes) = (CpuBender::new(layout.clone()), vec![0; 160 * 24]);
    bender.set_target(&set, bend, 0..bytes.len()).unwrap();
    for frame in 0..300 {
        let seed = rng.u64(..);
        for spline in [set.spline_mut(spline).unwrap(), &mut twin] {
            random::edit(&mut Rng::with_seed(seed), spline);
            spline.steady(0.3).unwrap();
        }
        bender.update(&set, &mut bytes).unwrap();
        let expected = bake(Backend::Reference, set.mesh(mesh).unwrap(), &twin, Bend::default());
        assert!(expected.compare_bytes(&bytes, &layout, [0.0; 3]).is_within_tolerance(), "frame {frame}");
    }
    set.spline_mut(spline).unwrap().reset_steady();
    bender.update(&set, &mut bytes).unwrap();
    assert_matches_reference(&set, bend, &layout, &bytes);
}

#[test]
fn a_copy_into_any_old_spline_has_the_same_frames_and_past_and_soon_allocates_nothing() {
    let rng = &mut Rng::with_seed(1);
    let mut copy = random::spline(rng);
    for round in 0..300 {
        let mut spline = random::spline(rng);
        for _ in 0..rng.u8(0..3) {
            spline.set_position(0, random::vector(rng, 5.0)).unwrap();
            spline.steady(0.1).unwrap();
        }
        if rng.bool() {
            spline.length();
        }
        copy.clone_from(&spline);
        if spline.options().compat.is_none() {
            assert_eq!(allocation_counter::measure(|| copy.clone_from(&spline)).count_total, 0);
        }
        let target = random::vector(rng, 5.0);
        let frames = [&mut copy, &mut spline].map(|spline| {
            let before = spline.station_at(1.0).unwrap();
            spline.set_position(1, target).unwrap();
            spline.steady(0.1).unwrap();
            [before, spline.station_at(1.0).unwrap()]
        });
        assert_eq!(frames[0], frames[1], "round {round}");
    }
}

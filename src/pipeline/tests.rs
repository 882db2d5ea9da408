//! The place, sample and deform stages against the reference, on batches that mix every kind of bend.

use fastrand::Rng;
use glam::{DVec3, Quat, Vec2, Vec3};

use super::{Sample, Task, UnitLength, VertexRange, Writer, run};
use crate::bend::{BendInputs, Bookmark};
use crate::precision::{ANGLE_DEGREES, POSITION_PER_DIAGONAL};
use crate::{
    Attribute, Bend, DistanceUv, Fill, Frame, Mesh, Node, Order, Profile, Scatter, Spline, SplineOptions,
    Tiling, VertexLayout, reference,
};

struct Case {
    mesh: Mesh,
    spline: Spline,
    bend: Bend,
}

impl Case {
    fn inputs(&self) -> BendInputs<'_> {
        BendInputs::checked(&self.mesh, &self.spline, &self.bend).unwrap()
    }
}

/// Gentle splines of 2 to 40 nodes, each a few units from end to end at least.
fn cases() -> Vec<Case> {
    let rng = &mut Rng::with_seed(2);
    let case = |number: usize| {
        let node = |i: u32| {
            let scale = [0.5 + rng.f64(), 0.5 + rng.f64()];
            Node::new([2.0 * f64::from(i), rng.f64(), rng.f64()]).with_scale(scale).with_roll(rng.f64())
        };
        let nodes: Vec<Node> = (0..[2, 3, 3, 10, 40][number % 5]).map(node).collect();
        let frame = if rng.bool() { Frame::Up } else { Frame::MinimalTwist };
        let options = SplineOptions::default().with_frame(frame).with_ease(rng.bool()).with_twist(rng.f64());
        let tube = Mesh::new(Profile::tube(0.1, rng.u32(3..40)).unwrap().extrude().unwrap()).unwrap();
        let (mesh, fit) = (tube.sliced(rng.u32(1..12)).unwrap(), Bend::new(Fill::Fit { count: None }));
        let bend = match number % 8 {
            0 => fit.with_rigid(true),
            1 => fit.with_rigid(true).with_upright(true).with_scatter(Scatter::default().with_turn([0.5; 3])),
            2 => fit.with_upright(true),
            3 => fit.with_per_curve(true).with_uv(DistanceUv::new(2.0)),
            4 => Bend::default().with_start(-1.0).with_origin([1.0, 2.0, 3.0]),
            5 => Tiling::new([mesh.clone(), mesh.clone()]).with_order(Order::Random).bends(fit).unwrap()[1].1,
            _ => Bend::default(),
        };
        Case { mesh, spline: Spline::with_options(nodes, options).unwrap(), bend }
    };
    (0..120).map(case).collect()
}

/// A task for all of each case, with output of this many units for each vertex.
fn tasks<K>(cases: &[Case], units: usize, key: impl Fn(usize) -> K) -> Vec<Task<K>> {
    let mut offset = 0;
    let task = |(number, case): (usize, &Case)| {
        let (copies, copy_size) = (case.inputs().copies() as u32, units * case.mesh.vertex_count());
        let task = Task { key: key(number), from: Bookmark::default(), copies, offset, copy_size };
        offset += task.size();
        task
    };
    cases.iter().enumerate().map(task).collect()
}

#[test]
fn place_gives_every_copy_once_wherever_a_task_starts() {
    let cases = cases();
    let halves = |task: Task<usize>| {
        let first = Task { copies: task.copies / 2, ..task };
        let from = cases[task.key].inputs().measured().bookmark_after(task.from, first.copies.into());
        [first, Task { from, copies: task.copies - first.copies, offset: task.offset + first.size(), ..task }]
    };
    let (tasks, mut found) =
        (Vec::from_iter(tasks(&cases, 1, |number| number).into_iter().flat_map(halves)), Vec::new());
    run(
        &tasks,
        |&number| cases[number].inputs(),
        |batch| {
            let ends = batch
                .copies
                .iter()
                .try_fold(0, |end, copy| (copy.samples.start == end).then_some(copy.samples.end));
            assert_eq!(ends, Some(batch.samples.len()));
            found.extend(
                batch.copies.iter().map(|copy| (copy.offset, copy.placement.from, copy.placement.to)),
            );
        },
    );

    let (mut expected, mut offset) = (Vec::new(), 0);
    for case in &cases {
        for placement in case.inputs().measured().placements() {
            expected.push((offset, placement.from, placement.to));
            offset += case.mesh.vertex_count();
        }
    }
    assert!(expected.len() > 1000 && found == expected);
}

#[test]
fn sample_matches_the_reference() {
    let (cases, mut count) = (cases(), 0);
    run(
        &tasks(&cases, 0, |number| number),
        |&number| BendInputs { wants_distances: true, ..cases[number].inputs() },
        |batch| {
            for copy in batch.copies {
                let bend = batch.bends[copy.bend];
                let (section_at, fractions) =
                    (bend.sections(copy.placement), bend.mesh.index().groups.as_slice());
                assert_eq!(copy.samples.len(), fractions.len());
                for (found, &fraction) in batch.samples[copy.samples.clone()].iter().zip(fractions) {
                    let distance = copy.placement.distance_in(bend.mesh, fraction) as f32;
                    let expected = Sample { distance, ..Sample::new(&section_at(fraction), bend.origin) };
                    assert!(
                        are_alike(found, &expected, bend.spline.length()),
                        "{found:?} is not {expected:?}"
                    );
                    count += 1;
                }
            }
        },
    );
    assert!(count > 5000);
}

fn are_alike(found: &Sample, expected: &Sample, length: f64) -> bool {
    const TOLERANCE: f32 = 1e-5;
    let axes = |sample: &Sample| Vec3::AXES.map(|axis| Quat::from_array(sample.rotation) * axis);
    let rates = |sample: &Sample| [Vec3::from(sample.spin), Vec2::from(sample.taper).extend(sample.climb)];
    let rate_tolerance = TOLERANCE * expected.stretch.max(1.0);
    Vec3::from(found.center).distance(expected.center.into()) <= 5e-7 * (length as f32 + 4.0)
        && axes(found).iter().zip(axes(expected)).all(|(a, b)| a.distance(b) <= TOLERANCE)
        && Vec2::from(found.scale).distance(expected.scale.into()) <= TOLERANCE
        && (found.stretch - expected.stretch).abs() <= rate_tolerance
        && rates(found).iter().zip(rates(expected)).all(|(a, b)| a.distance(b) <= rate_tolerance)
        && (found.exact, found.miter, found.distance) == (expected.exact, expected.miter, expected.distance)
}

#[test]
fn deform_matches_the_reference_in_each_of_its_loops() {
    use Attribute::{Normal, Position, Tangent, Uv};
    let cases = cases();
    for attributes in [&[Position, Normal][..], &[Position, Normal, Uv(0)], &[Position, Normal, Tangent]] {
        let layout = VertexLayout::packed(attributes).unwrap();
        let stride = layout.stride() as usize;
        let tasks = tasks(&cases, stride, |bend| VertexRange::fresh(bend, 0));
        let mut found = vec![0; tasks.iter().map(Task::size).sum()];
        let mut expected = found.clone();
        Writer::new(layout.clone(), UnitLength::Precise).write(
            &tasks,
            |number| cases[number].inputs(),
            &mut found,
        );
        for (task, bend) in tasks.iter().zip(cases.iter().map(|case| case.inputs().measured())) {
            let bytes = &mut expected[task.offset..][..task.size()];
            reference::write_vertices(&bend, bend.placements(), 0..bend.mesh.vertex_count(), &layout, bytes);
        }
        // Every result is a unit across at least, and a unit vector's error is its angle.
        for (found, expected) in found.chunks(stride).zip(expected.chunks(stride)) {
            for &(attribute, offset) in
                layout.attributes().iter().filter(|(attribute, _)| *attribute != Uv(0))
            {
                let read = |bytes: &[u8]| -> DVec3 {
                    bytemuck::pod_read_unaligned::<[f32; 3]>(&bytes[offset as usize..][..12])
                        .map(f64::from)
                        .into()
                };
                let tolerance =
                    if attribute == Position { POSITION_PER_DIAGONAL } else { ANGLE_DEGREES.to_radians() };
                assert!(
                    read(found).distance(read(expected)) <= tolerance,
                    "{} is not {}",
                    read(found),
                    read(expected)
                );
            }
        }
    }
}

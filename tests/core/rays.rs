//! Casting rays at bends.

use fastrand::Rng;
use glam::DVec3;
use splinebend::{Backend, Bend, BendId, BendSet, Error, Fill, Mesh, Node, Spline};

use crate::support::{assert_near, bake, random, tube, world_position};

fn set_of(mesh: Mesh, spline: Spline, bend: Bend) -> (BendSet, BendId) {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline));
    let bend = set.add_bend(mesh, spline, bend).unwrap();
    (set, bend)
}

#[test]
fn a_hit_gives_its_point_its_copy_and_its_distance_however_far_from_zero() {
    let start = DVec3::new(4e6, 0.0, -3e6);
    let spline = Spline::new([start, start + 20.0 * DVec3::X].map(Node::new)).unwrap();
    // The tube's section is a square on one corner, and there is a gap after each copy.
    let (set, bend) = set_of(tube(3, 4, 2.0, 0.5), spline, Bend::new(Fill::Repeat { gap: 1.0 }));
    let cast = |from: [f64; 3], direction: [f64; 3]| {
        set.cast_ray(bend, start + DVec3::from(from), direction).unwrap()
    };
    let hit = cast([7.25, 3.0, 0.125], [0.0, -5.0, 0.0]).unwrap();
    assert_near(hit.position, start + DVec3::new(7.25, 0.375, 0.125), 1e-6);
    assert_eq!((hit.copy, hit.triangle), (2, 8));
    assert!((hit.distance - 7.25).abs() < 1e-5 && (hit.ray_length - 2.625).abs() < 1e-6);

    // Along an edge, and from inside.
    assert_near(
        cast([7.0, 3.0, 0.0], [0.0, -1.0, 0.0]).unwrap().position,
        start + DVec3::new(7.0, 0.5, 0.0),
        1e-6,
    );
    assert_near(
        cast([1.5, 0.0, 0.0], [0.0, 0.0, 1.0]).unwrap().position,
        start + DVec3::new(1.5, 0.0, 0.5),
        1e-6,
    );
    // Through a gap, away from the bend, and down the open middle.
    for (from, direction) in [
        ([2.5, 3.0, 0.0], [0.0, -1.0, 0.0]),
        ([1.0, 3.0, 0.0], [0.0, 1.0, 0.0]),
        ([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]),
    ] {
        assert_eq!(cast(from, direction), None);
    }
    for (from, direction) in [([f64::NAN; 3], [1.0; 3]), ([0.0; 3], [0.0; 3])] {
        assert!(matches!(set.cast_ray(bend, from, direction), Err(Error::InvalidNumber { .. })));
    }
}

/// How far a ray goes to a triangle: to its plane, at a point that is on the inner side of each edge.
fn length_to(from: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let length = (a - from).dot(normal) / direction.dot(normal);
    let point = from + direction * length;
    let is_inside = [[a, b], [b, c], [c, a]]
        .iter()
        .all(|[start, end]| (end - start).cross(point - start).dot(normal) >= 0.0);
    (length >= 0.0 && is_inside).then_some(length)
}

#[test]
fn a_ray_finds_the_nearest_of_all_the_baked_triangles() {
    let (rng, mut hits) = (&mut Rng::with_seed(1), 0);
    for _ in 0..100 {
        let (mesh, spline, bend) = (random::mesh(rng), random::spline(rng), random::bend(rng));
        let baked = bake(Backend::Cpu, &mesh, &spline, bend);
        let (set, bend) = set_of(mesh.clone(), spline, bend);
        let (per_copy, triangles) = (mesh.data().positions.len(), mesh.data().indices.as_chunks::<3>().0);
        let corners = |copy: usize, triangle: &[u32; 3]| {
            triangle.map(|vertex| world_position(&baked, copy * per_copy + vertex as usize))
        };
        for _ in 0..4 {
            let from = random::vector(rng, 8.0);
            let near = if baked.copies > 0 {
                world_position(&baked, rng.usize(..baked.positions.len()))
            } else {
                DVec3::ZERO
            };
            let direction = (near + random::vector(rng, 0.2) - from).normalize();
            let all =
                (0..baked.copies).flat_map(|copy| triangles.iter().map(move |triangle| (copy, triangle)));
            let nearest = all
                .filter_map(|(copy, triangle)| length_to(from, direction, corners(copy, triangle)))
                .reduce(f64::min);
            let hit = set.cast_ray(bend, from, direction).unwrap();
            assert_eq!(hit.is_some(), nearest.is_some());
            let Some((hit, nearest)) = hit.zip(nearest) else { continue };
            assert_near(hit.position, from + direction * nearest, 1e-6);
            assert!(
                length_to(from, direction, corners(hit.copy as usize, &triangles[hit.triangle])).is_some()
            );
            hits += 1;
        }
    }
    assert!(hits > 150, "only {hits} rays hit");
}

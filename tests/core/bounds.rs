//! Loose bounds. `accuracy.rs` has the tight ones.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use splinebend::*;

use crate::support::{bake, *};

fn loose_bounds(mesh: &Mesh, spline: &Spline, bend: Bend) -> Option<[Vec3; 2]> {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(mesh.clone()), set.add_spline(spline.clone()));
    let bend = set.add_bend(mesh, spline, bend).unwrap();
    set.loose_bounds(bend).unwrap().map(|bounds| [bounds.min.into(), bounds.max.into()])
}

/// A thin or thick mesh that may be off its axis, and may overhang either end of its span.
fn mesh(rng: &mut Rng) -> Mesh {
    let data = tube_data(rng.u32(2..30), 5, 3.0, [1e-4, 0.1, 1.5][rng.usize(0..3)]);
    let options =
        MeshOptions::default().with_translate([0.0, if rng.u8(0..4) == 0 { 1.0 } else { 0.0 }, 0.0]);
    let span = [random::between(rng, -1.0, 1.4), random::between(rng, 1.6, 4.0)];
    Mesh::with_options(data, if rng.bool() { options.with_span(span) } else { options }).unwrap()
}

#[test]
fn loose_bounds_hold_every_vertex() {
    let mut vertices = 0;
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, mut spline, mut bend) = (mesh(rng), random::spline(rng), random::bend(rng));
        if rng.u8(0..4) == 0 {
            // The path stops, or doubles back.
            let repeated = spline.nodes()[rng.usize(0..2)].position;
            spline.insert(2, Node::new(repeated).with_scale([-3.0, 0.0])).unwrap();
        }
        if rng.u8(0..4) == 0 {
            let scatter =
                Scatter::default().with_offset(random::vector(rng, 1.0)).with_turn([3.0; 3]).with_scale(0.9);
            bend = bend.with_rigid(true).with_scatter(if rng.bool() { scatter } else { Scatter::default() });
        }
        bend = bend.with_origin(random::vector(rng, 9.0));
        let bends = match rng.u8(0..8) {
            0 => bend.chunks(&mesh, &spline, 2.0).unwrap(),
            1 => Tiling::new([mesh.clone(), mesh.clone()])
                .with_caps(Some(mesh.clone()), Some(mesh))
                .bends(bend)
                .unwrap(),
            _ => vec![(mesh, bend)],
        };
        for (mesh, bend) in bends {
            let (baked, bounds) =
                (bake(Backend::Cpu, &mesh, &spline, bend), loose_bounds(&mesh, &spline, bend));
            assert_eq!(bounds.is_some(), baked.copies > 0, "seed {seed}");
            for position in baked.positions.into_iter().map(Vec3::from) {
                let [min, max] = bounds.unwrap();
                assert!(
                    position.clamp(min, max) == position,
                    "seed {seed}: {position} is outside {min} to {max}"
                );
                vertices += 1;
            }
        }
    }
    assert!(vertices > 1_000_000);
}

#[test]
fn loose_bounds_are_the_control_points_and_the_radius() {
    let [min, max] =
        loose_bounds(&tube(9, 8, 1.0, 2.0), &circle(5.0, Default::default()), Bend::default()).unwrap();
    assert_near(min, [-7.0, -2.0, -7.0], 5e-3);
    assert_near(max, [7.0, 2.0, 7.0], 5e-3);
}

#[test]
fn the_loose_bounds_of_a_chunk_are_near_it() {
    let (mesh, road) = (tube(3, 4, 1.0, 0.5), line(1000.0));
    let chunks = Bend::new(Fill::Fit { count: None }).chunks(&mesh, &road, 10.0).unwrap();
    assert_eq!(chunks.len(), 100);
    for (start, (mesh, bend)) in (0..).step_by(10).map(f64::from).zip(chunks) {
        let [min, max] = loose_bounds(&mesh, &road, bend).unwrap();
        assert_near(min, DVec3::X * start - 0.5, 0.51);
        assert_near(max, DVec3::X * (start + 10.0) + 0.5, 0.51);
    }
}

#[test]
fn a_bend_in_no_set_has_the_same_copies_and_bounds() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, spline, bend) = (mesh(rng), random::spline(rng), random::bend(rng));
        let mut set = BendSet::new();
        let ids = (set.add_mesh(mesh.clone()), set.add_spline(spline.clone()));
        let id = set.add_bend(ids.0, ids.1, bend).unwrap();
        assert_eq!(bend.copy_count(&mesh, &spline), set.copy_count(id), "seed {seed}");
        assert_eq!(bend.bounds(&mesh, &spline), set.bounds(id), "seed {seed}");
        assert_eq!(bend.loose_bounds(&mesh, &spline), set.loose_bounds(id), "seed {seed}");

        let bad = bend.with_slide(f64::NAN);
        assert!(bad.copy_count(&mesh, &spline).is_err());
        assert!(bad.bounds(&mesh, &spline).is_err() && bad.loose_bounds(&mesh, &spline).is_err());
    }
}

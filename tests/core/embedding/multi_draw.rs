//! Multi-draws, and packed vertices, as a render pipeline reads them.

use splinebend::Attribute::{Normal, Position};
use splinebend::{Bend, BendSet, Error, Node, Spline, VertexFormat, VertexLayout};

use super::picture::{painted, picture};
use super::rig::Rig;
use super::{MultiDraw, Pool, wgpu};
use crate::support::{tiled_ropes, tube};

/// Adds an arch of 240 kB to a picture that has room for eight, so that a pool has to grow.
fn add_arch(set: &mut BendSet) {
    let y = set.bends().len() as f64 / 5.0 - 0.8;
    let spline = set.add_spline(
        Spline::new([[-0.9, y, 0.0], [0.0, y + 0.2, 0.0], [0.9, y, 0.0]].map(Node::new)).unwrap(),
    );
    let mesh = set.add_mesh(tube(500, 20, 1.0, 0.06));
    set.add_bend(mesh, spline, Bend::default()).unwrap();
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_multi_draw_draws_what_its_draws_would() {
    let rig = Rig::new();
    for (create, buffers) in [(Pool::new as fn(_, _) -> _, 4), (Pool::with_single_buffer, 1)] {
        let (mut set, mut list) = (BendSet::new(), MultiDraw::new(&rig.device));
        let mut pool: Pool = create(&rig.device, VertexLayout::default()).unwrap();
        for _ in 0..8 {
            add_arch(&mut set);
            rig.update(&mut pool, &set);
        }
        let vertex_buffers = Vec::from_iter(pool.draws().map(|draw| draw.vertex_buffer()));
        assert_eq!(vertex_buffers.chunk_by(|a, b| a == b).count(), buffers);

        for (step, count) in [(3, 3), (1, 8), (1, 0)] {
            let draws = || pool.draws().step_by(step).take(count);
            rig.submit(|encoder| list.update(draws().map(|draw| (draw, 0..1)), encoder)).unwrap();
            assert_eq!(list.draw_count() as usize, count);
            let found = picture(&rig, pool.vertex_buffer_layout(), |pass| list.record(pass));
            assert!(
                found
                    == picture(&rig, pool.vertex_buffer_layout(), |pass| draws()
                        .for_each(|draw| draw.record(pass, 0..1)))
            );
            assert!((200 * count..=250 * count).contains(&painted(&found)), "{}", painted(&found));
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_first_instance_needs_its_feature() {
    for features in [wgpu::Features::empty(), wgpu::Features::INDIRECT_FIRST_INSTANCE] {
        let (rig, (set, _)) = (Rig::with(features, |_| {}), tiled_ropes([1.0, 2.0]));
        let (mut pool, mut list) = (rig.pool(&VertexLayout::default()), MultiDraw::new(&rig.device));
        rig.update(&mut pool, &set);
        let result = rig.submit(|encoder| list.update(pool.draws().zip([0..1, 1..2]), encoder));
        if features.is_empty() {
            assert!(matches!(result, Err(Error::MissingFeature { .. })) && list.draw_count() == 0);
        } else {
            let second = pool.draws().last().unwrap().indirect_args(1..2);
            assert_eq!(rig.read(list.indirect_buffer(), 20..40), second.as_bytes());
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn packed_normals_reach_a_vertex_shader_as_the_plain_ones_do() {
    use VertexFormat::*;
    let (rig, mut set) = (Rig::new(), BendSet::new());
    add_arch(&mut set);
    let [plain, packed @ ..] = [Float32x3, Snorm16x4, Snorm8x4, Unorm10_10_10_2].map(|format| {
        let mut pool =
            rig.pool(&VertexLayout::packed_with_formats(&[(Position, Float32x3), (Normal, format)]).unwrap());
        rig.update(&mut pool, &set);
        picture(&rig, pool.vertex_buffer_layout(), |pass| {
            pool.draws().for_each(|draw| draw.record(pass, 0..1))
        })
    });
    assert!(painted(&plain) > 200);
    for picture in packed {
        assert!(picture.iter().zip(&plain).all(|(found, expected)| found.abs_diff(*expected) <= 1));
    }
}

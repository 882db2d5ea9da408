//! Bounds and masks.

use glam::Vec3;

use super::*;
use crate::support::tube;

/// The strands that the indirect arguments draw, in order of number. It asserts that each is drawn whole, and
/// by every draw.
#[track_caller]
pub fn drawn(rig: &Rig, strands: &Strands, mesh: &Mesh) -> Vec<u32> {
    let words = |buffer, first: u64, count: u32| -> Vec<u32> {
        let bytes =
            if count > 0 { rig.read(buffer, first..first + 4 * u64::from(count)) } else { Vec::new() };
        bytes.chunks(4).map(bytemuck::pod_read_unaligned).collect()
    };
    let (data, per_strand, mut all) = (mesh.data(), strands.vertices_per_strand(), Vec::new());
    for draw in strands.draws() {
        let (arguments, primitive) =
            (words(draw.indirect_buffer(), draw.indirect_offset(), 5), &data.primitives[draw.primitive()]);
        assert_eq!(
            (&arguments[1..], draw.material()),
            (&[1, draw.indices().start, 0, 0][..], primitive.material)
        );
        let own = &data.indices[primitive.indices.start as usize..primitive.indices.end as usize];
        let bases = (0..per_strand).step_by(data.positions.len());
        let first_strand: Vec<u32> =
            bases.flat_map(|base| own.iter().map(move |index| base + index)).collect();
        let mut listed = Vec::new();
        for indices in
            words(draw.index_buffer(), 4 * u64::from(arguments[2]), arguments[0]).chunks(first_strand.len())
        {
            let strand = indices[0] / per_strand;
            assert!(first_strand.iter().map(|index| strand * per_strand + index).eq(indices.iter().copied()));
            listed.push(strand);
        }
        listed.sort();
        all.push(listed);
    }
    assert!(all.len() == data.primitives.len() && all.iter().all(|listed| *listed == all[0]));
    all.remove(0)
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_mask_leaves_strands_out_of_the_draws_and_their_vertices_alone() {
    let (rig, options) = (Rig::new(), StrandOptions::new(203, 4).with_copies(2));
    let mut random = RandomStrands::new(options, &[], 1).unwrap();
    let [mut strands, mut control] = [(); 2].map(|()| strands(&rig, &random.mesh, options));
    let (mut last, mut rng) = (frame(&rig, &mut strands, nodes_of!(&random)), fastrand::Rng::with_seed(1));
    for (chance, is_on_gpu) in [(0.5, false), (0.9, true), (1.0, true), (0.0, false), (0.3, true)] {
        random.advance();
        let mask: Vec<u32> = (0..203).map(|_| if rng.f32() < chance { rng.u32(1..) } else { 0 }).collect();
        let buffer = buffer_of(&rig, &[&[7], &mask[..]].concat());
        let data =
            if is_on_gpu { StrandData::buffer(&buffer).with_offset(4) } else { StrandData::slice(&mask) };
        let dispatches = rig.submit(|encoder| {
            strands.measure(nodes_of!(&random), encoder).unwrap().dispatches
                + strands.bend(Some(data), encoder).unwrap().dispatches
        });
        assert_eq!(dispatches, 4);
        assert_eq!(
            drawn(&rig, &strands, &random.mesh),
            Vec::from_iter((0..203).filter(|&strand| mask[strand as usize] == 0))
        );

        let (now, unmasked) = (vertices(&rig, &strands), frame(&rig, &mut control, nodes_of!(&random)));
        assert_eq!(bounds(&rig, &strands), bounds(&rig, &control), "a skipped strand's bounds must move on");
        for (strand, &skips) in mask.iter().enumerate() {
            let [found, expected] = [&now, if skips == 0 { &unmasked } else { &last }].map(|bytes| {
                crate::support::attribute::<3>(of_strand(bytes, &strands, strand), &rich_layout(), Position)
            });
            assert!(found == expected, "strand {strand}");
        }
        last = now;
    }
    for expected in [4, 3, 3] {
        assert_eq!(
            rig.submit(|encoder| strands.update(nodes_of!(&random), encoder)).unwrap().dispatches,
            expected
        );
        assert_eq!(drawn(&rig, &strands, &random.mesh), Vec::from_iter(0..203));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn the_bounds_of_a_straight_strand_are_its_ends_grown_by_its_widest_radius() {
    let (rig, mesh) = (Rig::new(), tube(3, 4, 1.0, 0.1));
    let mut strands = strands(&rig, &mesh, StrandOptions::new(1, 3));
    let nodes = at(&[[1.0, 5.0, 0.0], [2.0, 5.0, 0.0], [4.0, 5.0, 0.0]]);
    frame(&rig, &mut strands, nodes.with_uniform_scales(StrandData::slice(&[1.0_f32, -3.0, 2.0])));
    let [low, high] = bounds(&rig, &strands)[0];
    assert!(
        low.abs_diff_eq(Vec3::new(0.7, 4.7, -0.3), 1e-4) && high.abs_diff_eq(Vec3::new(4.3, 5.3, 0.3), 1e-4),
        "{low} to {high}"
    );
}

//! Where nodes come from and vertices go, and work that is past one binding or one dispatch.

use splinebend::VertexFormat::{Float16x2, Float32x3, Snorm8x4, Unorm10_10_10_2};

use super::*;

const EXTRAS: [Extra; 3] = [Extra::Scales, Extra::Orientations, Extra::Ranges];

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn nodes_are_read_in_place_at_any_offset_and_strides() {
    let (rig, options) = (Rig::new(), StrandOptions::new(11, 7));
    for extras in [&EXTRAS[..2], &EXTRAS] {
        let mut random = RandomStrands::new(options, extras, 1).unwrap();
        // With ranges, the last strand reaches the very last node, and the first runs on into the second.
        if extras.contains(&Extra::Ranges) {
            (random.ranges[0], random.ranges[10]) = ([4, 6], [73, 4]);
        }
        let mut strands = strands(&rig, &random.mesh, options);
        let (expected, ranges) =
            (frame(&rig, &mut strands, nodes_of!(&random)), buffer_of(&rig, &random.ranges));
        // In words. The last has each strand's first node, and then each one's second.
        for (offset, node_stride, strand_stride) in [(0, 9, 63), (65, 12, 100), (3, 110, 10)] {
            let mut words = vec![f32::NAN; offset + 10 * strand_stride + 6 * node_stride + 9];
            for node in 0..77 {
                let values =
                    [&random.positions[node][..], &random.scales[node], &random.orientations[node]].concat();
                words[offset + node / 7 * strand_stride + node % 7 * node_stride..][..9]
                    .copy_from_slice(&values);
            }
            let buffers = [(); 2].map(|()| buffer_of(&rig, &words));
            let data = |buffer: usize, word: usize| {
                let data = StrandData::buffer(&buffers[buffer]).with_offset(4 * (offset + word) as u64);
                data.with_node_stride(4 * node_stride as u64).with_strand_stride(4 * strand_stride as u64)
            };
            for first in [0, 1] {
                let nodes =
                    StrandNodes::new(data(first, 0)).with_scales(data(0, 3)).with_orientations(data(1, 5));
                let nodes =
                    if extras.len() == 3 { nodes.with_ranges(StrandData::buffer(&ranges)) } else { nodes };
                strands.reset();
                assert!(
                    frame(&rig, &mut strands, nodes) == expected,
                    "at {offset}, {node_stride}, {strand_stride}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_slice_may_hold_numbers_or_structs_and_strands_may_share_values() {
    let (rig, options) = (Rig::new(), StrandOptions::new(5, 3));
    let mut random = RandomStrands::new(options, &[Extra::Scales], 1).unwrap();
    random.scales = random.scales[..3].repeat(5);
    let mut strands = strands(&rig, &random.mesh, options);
    let expected = assert_frame_is_right(&rig, &mut strands, &mut random);
    let particles = Vec::from_iter(random.positions.iter().map(|&[x, y, z]| [f32::NAN, x, y, z, f32::NAN]));
    for positions in
        [StrandData::slice(random.positions.as_flattened()), StrandData::slice(&particles).with_offset(4)]
    {
        strands.reset();
        let taper = StrandData::slice(&random.scales[..3]).with_strand_stride(0);
        assert!(frame(&rig, &mut strands, StrandNodes::new(positions).with_scales(taper)) == expected);
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn any_layout_is_written_into_the_callers_buffer_and_nothing_else_is() {
    let (rig, options) = (Rig::new(), StrandOptions::new(9, 5).with_copies(2));
    let packed = [(Position, Float32x3), (Normal, Unorm10_10_10_2), (Tangent, Snorm8x4), (Uv(0), Float16x2)];
    let with_gaps = VertexLayout::new(48, &[(Normal, 4), (Position, 20), (Uv(0), 36)]).unwrap();
    for (layout, offset) in
        [(VertexLayout::packed_with_formats(&packed).unwrap(), 48), (rich_layout(), 20), (with_gaps, 0)]
    {
        let mut random = RandomStrands::new(options, &[], 1).unwrap();
        let mut strands = Strands::new(&rig.device, &random.mesh, layout.clone(), options).unwrap();
        let size = strands.vertex_bytes().end;
        let target = rig.target(offset + size + 100);
        strands.set_target(&target, offset).unwrap();
        assert_eq!((strands.vertex_buffer(), strands.vertex_bytes()), (&target, offset..offset + size));
        for _ in 0..2 {
            random.advance();
            let bytes = frame(&rig, &mut strands, nodes_of!(&random));
            random
                .compare(&bytes, &layout)
                .unwrap()
                .iter()
                .for_each(|found| assert!(found.is_within_tolerance(), "{found}"));
        }
        for (byte, &value) in (0..).zip(&rig.read(&target, 0..target.size())) {
            let covers = |&(attribute, start): &(_, u32)| {
                (start..start + layout.format(attribute).unwrap().size())
                    .contains(&((byte - offset) as u32 % layout.stride()))
            };
            assert!(
                value == 0xAB
                    || strands.vertex_bytes().contains(&byte) && layout.attributes().iter().any(covers),
                "byte {byte}"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn work_past_a_binding_or_a_dispatch_is_split() {
    use Extra::*;
    let options = StrandOptions::new(101, 5).with_copies(2).with_max_twist(0.035);
    for (binding, workgroups) in [(16_384, 65_535), (1 << 20, 3)] {
        let rig = Rig::with_limits(|limits| {
            limits.max_storage_buffer_binding_size = binding;
            limits.max_compute_workgroups_per_dimension = workgroups;
        });
        for extras in [&[Scales, Rolls][..], &[Roots, Ranges]] {
            let mut random = RandomStrands::new(options, extras, 1).unwrap();
            let mut strands = strands(&rig, &random.mesh, options);
            for _ in 0..2 {
                random.advance();
                assert_frame_is_right(&rig, &mut strands, &mut random);
            }
            let mask = Vec::from_iter((0..101_u32).map(|strand| strand % 3));
            assert!(
                rig.submit(|encoder| strands.bend(Some(StrandData::slice(&mask)), encoder))
                    .unwrap()
                    .dispatches
                    > 20
            );
            assert_eq!(
                super::culling::drawn(&rig, &strands, &random.mesh),
                Vec::from_iter((0..101).step_by(3))
            );
        }

        // The nodes of one page are themselves more than a binding.
        let random = RandomStrands::new(options, &[], 1).unwrap();
        let mut strands = strands(&rig, &random.mesh, options);
        let expected = frame(&rig, &mut strands, nodes_of!(&random));
        let sparse = Vec::from_iter(random.positions.iter().map(|&position| [position; 128]));
        strands.reset();
        assert!(frame(&rig, &mut strands, StrandNodes::new(StrandData::slice(&sparse))) == expected);
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_hundred_thousand_strands_take_three_dispatches_and_one_copy() {
    let (rig, options) = (Rig::new(), StrandOptions::new(100_000, 3));
    let (mesh, layout) = (crate::support::tube(8, 2, 1.0, 0.01), VertexLayout::default());
    let mut random = RandomStrands::new(options, &[], 1).unwrap();
    let positions = buffer_of(&rig, &random.positions);
    let mut strands = Strands::new(&rig.device, &mesh, layout.clone(), options).unwrap();
    let stats = [(); 2].map(|()| {
        rig.submit(|encoder| strands.update(StrandNodes::new(StrandData::buffer(&positions)), encoder))
            .unwrap()
    });
    assert_eq!(
        stats.map(|stats| (stats.dispatches, stats.buffer_copies, stats.vertices)),
        [(4, 1, 1_600_000), (3, 1, 1_600_000)]
    );
    random.mesh = mesh;
    let deviations = random.compare(&vertices(&rig, &strands), &layout).unwrap();
    deviations.iter().for_each(|deviation| assert!(deviation.is_within_tolerance(), "{deviation}"));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn ranges_reach_only_the_stated_part_of_a_heap() {
    let rig = Rig::with_limits(|limits| limits.max_storage_buffer_binding_size = 1 << 16);
    let mut strands = strands(&rig, &crate::support::tube(2, 3, 1.0, 0.1), StrandOptions::new(2, 2));
    let heap = buffer_of(&rig, &Vec::from_iter((0..100_000).map(|number| number as f32)));
    let positions = StrandData::buffer(&heap).with_offset(1200).with_end(1200 + 4 * 12);
    frame(&rig, &mut strands, StrandNodes::new(positions).with_ranges(StrandData::slice(&[[2, 2], [3, 2]])));
    let [inside, past_the_end] = bounds(&rig, &strands)[..] else { panic!("not two boxes") };
    assert!(inside[0].abs_diff_eq([305.9, 306.9, 307.9].into(), 1e-3), "{inside:?}");
    assert!(past_the_end[0].x > past_the_end[1].x);
}

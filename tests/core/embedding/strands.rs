//! Strands, as a renderer on this version of wgpu uses them.

use splinebend::{Bend, BendSet, Error, Strand, StrandOptions, VertexLayout};

use super::picture::{painted, picture};
use super::rig::Rig;
use super::{StrandData, StrandNodes, Strands, wgpu};
use crate::support::random_strands::{Extra, RandomStrands, nodes_of};
use crate::support::tube;

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn strands_match_the_reference_and_write_their_timestamps() {
    let (rig, layout) = (Rig::with(wgpu::Features::TIMESTAMP_QUERY, |_| {}), VertexLayout::default());
    let options = StrandOptions::new(30, 9).with_max_twist(0.035);
    let mut random =
        RandomStrands::new(options, &[Extra::Scales, Extra::Rolls, Extra::Ranges, Extra::Roots], 1).unwrap();
    let mut strands = Strands::new(&rig.device, &random.mesh, layout.clone(), options).unwrap();
    let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
    let query_set = &rig.device.create_query_set(&descriptor);
    let [beginning_of_pass_write_index, end_of_pass_write_index] = [Some(0), Some(1)];
    strands.set_timestamp_writes(Some(wgpu::ComputePassTimestampWrites {
        query_set,
        beginning_of_pass_write_index,
        end_of_pass_write_index,
    }));
    let resolved = rig.buffer(16, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
    let mut last_end = 0;
    for _ in 0..3 {
        random.advance();
        rig.submit(|encoder| strands.update(nodes_of!(&random), encoder)).unwrap();
        for deviation in
            random.compare(&rig.read(strands.vertex_buffer(), strands.vertex_bytes()), &layout).unwrap()
        {
            assert!(deviation.is_within_tolerance(), "{deviation}");
        }
        rig.submit(|encoder| encoder.resolve_query_set(query_set, 0..2, &resolved, 0));
        let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(&rig.read(&resolved, 0..16));
        assert!(last_end < begin && begin <= end, "{begin} to {end}, after {last_end}");
        last_end = end;
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn one_draw_of_strands_paints_what_a_pool_of_them_would() {
    let (rig, layout, mesh, options) =
        (Rig::new(), VertexLayout::default(), tube(12, 8, 1.0, 0.06), StrandOptions::new(6, 3));
    let arches = [0, 1, 2, 3, 4, 5]
        .map(|arch| 0.29 * arch as f32 - 0.83)
        .map(|y| [[-0.9, y, 0.0], [0.0, y + 0.2, 0.0], [0.9, y, 0.0]]);
    let mut strands = Strands::new(&rig.device, &mesh, layout.clone(), options).unwrap();
    strands.set_target(&rig.target(strands.vertex_bytes().end + 40), 40).unwrap();
    for mask in [None, Some([1_u32, 0, 0, 1, 1, 0]), None] {
        rig.submit(|encoder| {
            strands.measure(StrandNodes::new(StrandData::slice(arches.as_flattened())), encoder).unwrap();
            strands.bend(mask.as_ref().map(|mask| StrandData::slice(mask)), encoder).unwrap();
        });
        assert_eq!(strands.draws().len(), 1);
        let found = picture(&rig, strands.vertex_buffer_layout(), |pass| {
            strands.draws().for_each(|draw| draw.record(pass))
        });

        let (mut set, mut pool) = (BendSet::new(), rig.pool(&layout));
        let mesh = set.add_mesh(mesh.clone());
        for (arch, _) in arches.iter().zip(mask.unwrap_or_default()).filter(|&(_, skips)| skips == 0) {
            let spline = set.add_spline(options.spline(Strand::new(arch)).unwrap());
            set.add_bend(mesh, spline, Bend::default()).unwrap();
        }
        rig.update(&mut pool, &set);
        let expected = picture(&rig, pool.vertex_buffer_layout(), |pass| {
            pool.draws().for_each(|draw| draw.record(pass, 0..1))
        });
        assert!(painted(&found) > 500 && found.iter().zip(&expected).all(|(a, b)| a.abs_diff(*b) <= 1));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_lost_device_is_an_error_for_strands() {
    let (rig, mesh, options) = (Rig::new(), tube(3, 4, 1.0, 0.1), StrandOptions::new(1, 2));
    let mut strands = Strands::new(&rig.device, &mesh, VertexLayout::default(), options).unwrap();
    let mut encoder = rig.encoder();
    rig.device.destroy();
    let nodes = StrandNodes::new(StrandData::slice(&[[0.0_f32; 3], [1.0; 3]]));
    assert!(matches!(strands.update(nodes, &mut encoder), Err(Error::DeviceFailed { .. })));
}

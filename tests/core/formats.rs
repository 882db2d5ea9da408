//! Packed formats, custom attributes, the distance attribute, and a texture's offset.

use splinebend::Attribute::{self, *};
use splinebend::VertexFormat::{self, *};
use splinebend::{
    Backend, Bend, BendSet, CpuBender, CustomAttribute, DistanceUv, Error, Fill, Mesh, MeshData, Result,
    Spline, UvAxis, VertexLayout,
};

use crate::support::{attribute, bake, churn, line, on_every_backend, random, scan, tube_data, with_baker};

on_every_backend!(
    each_format_has_the_bits_that_webgpu_reads,
    any_bend_in_any_format_matches_the_reference,
    distance_is_an_attribute_and_a_texture_scrolls,
    a_coordinate_in_f16_is_the_nearest_and_stays_finite,
    uvs_that_a_format_cannot_hold_are_refused,
);

fn with_position(attribute: Attribute, format: VertexFormat) -> VertexLayout {
    VertexLayout::packed_with_formats(&[(attribute, format), (Position, Float32x3)]).unwrap()
}

fn stream(
    backend: Backend,
    mesh: &Mesh,
    spline: &Spline,
    bend: Bend,
    layout: &VertexLayout,
) -> Result<Vec<u8>> {
    let (mut set, mut bytes) = (BendSet::new(), Vec::new());
    let (mesh, spline) = (set.add_mesh(mesh.clone()), set.add_spline(spline.clone()));
    set.add_bend(mesh, spline, bend.with_origin([0.0; 3]))?;
    with_baker(backend, |baker| {
        baker.stream(&set, layout, |batch| {
            bytes.extend_from_slice(batch.bytes);
            Ok::<_, Error>(())
        })
    })?;
    Ok(bytes)
}

/// Two vertices a unit apart, with every attribute.
fn rod() -> MeshData {
    let mut data = MeshData::new(vec![[0.0; 3], [1.0, 0.0, 0.0]], vec![]);
    data.normals = vec![[0.28, -0.96, 0.0]; 2];
    data.tangents = vec![[0.96, 0.28, 0.0, -1.0]; 2];
    data.uv_sets = vec![vec![[0.25, 1.0]; 2]];
    data.colors = vec![[0.2, -1.0, 7.0, 0.6]; 2];
    let not_a_number = 0x7F80_0001;
    data.custom = vec![
        CustomAttribute::Floats(vec![[1.0, -2.0, 3.0, 4.0]; 2]),
        CustomAttribute::Integers(vec![[not_a_number, 1, 2, 3]; 2]),
    ];
    data
}

fn each_format_has_the_bits_that_webgpu_reads(backend: Backend) {
    let cases: [(_, _, &[u32]); 12] = [
        // 0.28 × 32767 is 9174.76, and -0.96 × 32767 is -31456.32.
        (Normal, Snorm16x4, &[0x8520_23D7, 0x7FFF_0000]),
        (Tangent, Snorm16x4, &[0x23D7_7AE0, 0x8001_0000]),
        (Normal, Snorm8x4, &[0x7F00_8624]),
        (Tangent, Snorm8x4, &[0x8100_247A]),
        (Normal, Unorm10_10_10_2, &[655 | 20 << 10 | 512 << 20 | 3 << 30]),
        (Tangent, Unorm10_10_10_2, &[1003 | 655 << 10 | 512 << 20]),
        (Uv(0), Float16x2, &[0x3C00_3400]),
        (Uv(0), Unorm16x2, &[0xFFFF_4000]),
        (Color, Unorm8x4, &[0x99FF_0033]),
        (Custom(0), Float32x2, &[0x3F80_0000, 0xC000_0000]),
        (Custom(1), Uint32x3, &[0x7F80_0001, 1, 2]),
        (Custom(3), Uint32, &[0]),
    ];
    let (mesh, spline) = (Mesh::new(rod()).unwrap(), line(1.0));
    let expected = bake(Backend::Reference, &mesh, &spline, Bend::default());
    for (attribute, format, words) in cases {
        let layout = with_position(attribute, format);
        let mut bytes = stream(backend, &mesh, &spline, Bend::default(), &layout).unwrap();
        assert_eq!(
            bytes[..format.size() as usize],
            *bytemuck::cast_slice::<u32, u8>(words),
            "{attribute:?} in {format:?}"
        );
        assert!(expected.compare_bytes(&bytes, &layout, [0.0; 3]).is_within_tolerance());
        // The first number is now off by a few steps, or for 16 bits by 3% of its range.
        bytes[usize::from(format == Snorm16x4)] ^= 8;
        assert!(
            !expected.compare_bytes(&bytes, &layout, [0.0; 3]).is_within_tolerance(),
            "{attribute:?} in {format:?}"
        );
    }
}

fn any_bend_in_any_format_matches_the_reference(backend: Backend) {
    let rng = &mut fastrand::Rng::with_seed(1);
    for layout in churn::layouts().iter().cycle().take(60) {
        let (mesh, spline, bend) = (random::mesh(rng), random::spline(rng), random::bend(rng));
        let bytes = stream(backend, &mesh, &spline, bend, layout).unwrap();
        let deviation =
            bake(Backend::Reference, &mesh, &spline, bend).compare_bytes(&bytes, layout, [0.0; 3]);
        assert!(deviation.is_within_tolerance(), "{deviation} in {layout:?}");
    }
}

fn distance_is_an_attribute_and_a_texture_scrolls(backend: Backend) {
    let layout = VertexLayout::packed(&[Position, Distance, Uv(0)]).unwrap();
    for mesh in [Mesh::new(tube_data(5, 4, 1.0, 0.1)).unwrap(), scan(100, 20, 1.0, 0.1)] {
        let plain = Bend::new(Fill::Fit { count: Some(3) }).with_start(2.0);
        // Snapping makes the period 2.5.
        for bend in [plain, plain.with_uv(DistanceUv::new(2.4).with_snap(true).with_offset(0.5))] {
            let mut bytes = stream(backend, &mesh, &line(10.0), bend, &layout).unwrap();
            let (positions, uvs) =
                (attribute::<3>(&bytes, &layout, Position), attribute::<2>(&bytes, &layout, Uv(0)));
            for (vertex, [distance]) in attribute(&bytes, &layout, Distance).into_iter().enumerate() {
                assert!((distance - positions[vertex][0]).abs() < 1e-4);
                assert!(bend.uv.is_none() || (uvs[vertex][0] - (distance - 0.5) / 2.5).abs() < 4e-6);
            }
            let expected = bake(Backend::Reference, &mesh, &line(10.0), bend);
            assert!(expected.compare_bytes(&bytes, &layout, [0.0; 3]).is_within_tolerance());
            bytes[12..16].copy_from_slice(&2.0001_f32.to_ne_bytes());
            assert!(!expected.compare_bytes(&bytes, &layout, [0.0; 3]).is_within_tolerance());
        }
    }
}

fn a_coordinate_in_f16_is_the_nearest_and_stays_finite(backend: Backend) {
    let (mesh, layout) = (Mesh::new(rod()).unwrap(), with_position(Uv(0), Float16x2));
    // The largest, a subnormal, and one that rounds up.
    for (value, bits) in [(1e9, 0x7BFF_u32), (-3.0 / 16_777_216.0, 0x8003), (1.0008, 0x3C01), (0.0, 0)] {
        let uv = DistanceUv::new(1.0).with_offset(-value);
        for (axis, word) in [(UvAxis::U, 0x3C00_0000 | bits), (UvAxis::V, bits << 16 | 0x3400)] {
            let bytes =
                stream(backend, &mesh, &line(1.0), Bend::default().with_uv(uv.with_axis(axis)), &layout)
                    .unwrap();
            assert_eq!(bytes[..4], word.to_ne_bytes(), "{value} as {axis:?}");
        }
    }
}

fn uvs_that_a_format_cannot_hold_are_refused(backend: Backend) {
    let follows_distance = Bend::default().with_uv(DistanceUv::new(1.0));
    for (format, u, bend) in [
        (Unorm16x2, 1.5, Bend::default()),
        (Float16x2, -7e4, Bend::default()),
        (Unorm16x2, 0.5, follows_distance),
    ] {
        let mut data = rod();
        data.uv_sets[0][1][0] = u;
        let (mesh, layout) = (Mesh::new(data).unwrap(), with_position(Uv(0), format));
        assert!(matches!(
            stream(backend, &mesh, &line(1.0), bend, &layout),
            Err(Error::InvalidLayout { .. })
        ));

        let (mut set, mut bender) = (BendSet::new(), CpuBender::new(layout));
        let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(line(1.0)));
        let bend = set.add_bend(mesh, spline, bend).unwrap();
        bender.set_target(&set, bend, 0..32).unwrap();
        assert!(matches!(bender.update(&set, &mut [0; 32]), Err(Error::InvalidLayout { .. })));
    }
}

#[test]
fn a_format_must_suit_its_attribute() {
    for (attribute, format) in [
        (Normal, Unorm8x4),
        (Uv(1), Snorm8x4),
        (Custom(0), Float16x2),
        (Custom(4), Uint32),
        (Distance, Uint32),
    ] {
        let result = VertexLayout::packed_with_formats(&[(Position, Float32x3), (attribute, format)]);
        assert!(matches!(result, Err(Error::InvalidLayout { .. })), "{attribute:?} in {format:?}");
    }
    let at =
        |offset| VertexLayout::with_formats(24, &[(Normal, Snorm16x4, 0), (Position, Float32x3, offset)]);
    assert!(at(4).is_err());
    assert_eq!(at(8).unwrap().format(Normal), Some(Snorm16x4));
}

#[test]
fn custom_attributes_survive_slicing_chunks_and_baking() {
    let mut data = tube_data(2, 3, 1.0, 0.1);
    let floats = data.positions.iter().map(|&[x, ..]| [8.0 * x, 0.0, 0.0, 1.0]).collect();
    let integers = data.positions.iter().map(|&[x, ..]| [if x > 0.5 { u32::MAX } else { 7 }; 4]).collect();
    data.custom = vec![CustomAttribute::Floats(floats), CustomAttribute::Integers(integers)];
    let chunks = Bend::default()
        .chunks(&Mesh::new(data.clone()).unwrap().sliced(4).unwrap(), &line(1.0), 0.5)
        .unwrap();
    assert_eq!(chunks.len(), 2);
    for (mesh, bend) in chunks {
        let baked = bake(Backend::Cpu, &mesh, &line(1.0), bend).into_mesh_data().unwrap();
        let [CustomAttribute::Floats(floats), CustomAttribute::Integers(integers)] = &baked.custom[..] else {
            panic!()
        };
        for (vertex, [x, ..]) in baked.positions.into_iter().enumerate() {
            assert!((floats[vertex][0] - 8.0 * x).abs() < 1e-5);
            assert_eq!(integers[vertex], [if x > 0.51 { u32::MAX } else { 7 }; 4]);
        }
    }
    data.custom[1] = CustomAttribute::Integers(vec![[0; 4]]);
    assert!(matches!(Mesh::new(data), Err(Error::AttributeCount { count: 1, .. })));
}

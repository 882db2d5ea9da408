//! `Baked::compare` and `compare_bytes`, which users and the other tests trust, fail when they should.

use splinebend::Attribute::{self, Color, Normal, Position, PreviousPosition, Tangent, Uv};
use splinebend::{
    Backend, Baked, Bend, BendSet, Deviation, DistanceUv, Error, Fill, Mesh, MeshData, UvAxis, VertexLayout,
    Worst,
};

use crate::support::*;

/// Two copies of five rings of five.
const VERTICES: usize = 50;
/// A vertex of the second copy.
const SPOILT: usize = 32;
const EVERY_ATTRIBUTE: [Attribute; 9] =
    [Uv(3), Position, Normal, Tangent, PreviousPosition, Uv(0), Uv(1), Uv(2), Color];

type Field = fn(Deviation) -> Worst;

fn full_data() -> MeshData {
    with_uv_sets(tube_data(5, 5, 1.0, 1.0), 5)
}

fn plain_bend() -> Bend {
    Bend::new(Fill::Fit { count: Some(2) })
}

/// The coordinate that follows distance runs from 0 to 4.
fn distance_bend(axis: UvAxis) -> Bend {
    plain_bend().with_uv(DistanceUv::new(0.5).with_axis(axis))
}

fn baked(data: MeshData, bend: Bend) -> Baked {
    bake(Backend::Reference, &Mesh::new(data).unwrap(), &line(2.0), bend)
}

fn bytes_of(data: MeshData, bend: Bend, layout: &VertexLayout) -> Vec<u8> {
    let (mut set, mut bytes) = (BendSet::new(), Vec::new());
    let (mesh, spline) = (set.add_mesh(Mesh::new(data).unwrap()), set.add_spline(line(2.0)));
    set.add_bend(mesh, spline, bend).unwrap();
    let keep = |batch: splinebend::Batch| {
        bytes.extend_from_slice(batch.bytes);
        Ok::<(), Error>(())
    };
    with_baker(Backend::Reference, |baker| baker.stream(&set, layout, keep)).unwrap();
    bytes
}

/// Asserts that the comparison fails, and that one field says where.
#[track_caller]
fn assert_blames(deviation: Deviation, field: Field, vertex: usize) {
    let worst = field(deviation);
    assert!(!deviation.is_within_tolerance() && worst.error > worst.tolerance, "{deviation:?}");
    assert_eq!(worst.vertex, vertex, "{deviation:?}");
}

#[track_caller]
fn assert_passes(deviation: Deviation) {
    assert!(deviation.is_within_tolerance(), "{deviation}");
}

/// Spoils one attribute of a result in every way, and compares the two both ways round.
#[track_caller]
fn assert_is_compared<const N: usize>(values: fn(&mut Baked) -> &mut Vec<[f32; N]>, field: Field) {
    let good = baked(full_data(), distance_bend(UvAxis::U));
    assert_passes(good.compare(&good));
    let check = |spoil: &dyn Fn(&mut Vec<[f32; N]>), vertex: usize| {
        let mut bad = good.clone();
        spoil(values(&mut bad));
        assert_blames(good.compare(&bad), field, vertex);
        assert_blames(bad.compare(&good), field, vertex);
        bad
    };
    check(&|values| values.clear(), 0);
    check(&|values| values.truncate(SPOILT), SPOILT);
    check(&|values| values.push(values[0]), VERTICES);
    for component in 0..N {
        check(&|values| values[SPOILT][component] += 0.02, SPOILT);
        for value in [f32::NAN, f32::INFINITY] {
            let bad = check(&|values| values[SPOILT][component] = value, SPOILT);
            assert_blames(bad.compare(&bad), field, SPOILT);
        }
    }
}

#[test]
fn a_missing_short_extra_or_wrong_attribute_fails() {
    assert_is_compared(|baked| &mut baked.positions, |deviation| deviation.position);
    assert_is_compared(|baked| &mut baked.normals, |deviation| deviation.normal);
    assert_is_compared(|baked| &mut baked.tangents, |deviation| deviation.tangent);
    assert_is_compared(|baked| &mut baked.uvs, |deviation| deviation.uv);
}

#[test]
fn an_attribute_that_both_results_lack_fails() {
    let mut bad = baked(full_data(), distance_bend(UvAxis::U));
    bad.normals.clear();
    bad.tangents.truncate(SPOILT);
    bad.uvs.clear();
    assert_blames(bad.compare(&bad), |deviation| deviation.normal, 0);
    assert_blames(bad.compare(&bad), |deviation| deviation.tangent, SPOILT);
    assert_blames(bad.compare(&bad), |deviation| deviation.uv, 0);
}

#[test]
fn what_comes_from_the_mesh_is_compared() {
    let good = baked(full_data(), plain_bend());
    let check = |spoil: &dyn Fn(&mut MeshData), field: Field, vertex: usize| {
        let mut data = full_data();
        spoil(&mut data);
        let bad = baked(data, plain_bend());
        assert_blames(good.compare(&bad), field, vertex);
        assert_blames(bad.compare(&good), field, vertex);
    };
    let source_vertex = SPOILT - VERTICES / 2;
    for set in 0..5 {
        check(&|data| data.uv_sets[set][source_vertex][1] += 1e-6, |deviation| deviation.uv, SPOILT);
        check(&|data| data.uv_sets[set].clear(), |deviation| deviation.uv, 0);
    }
    check(&|data| data.uv_sets.truncate(4), |deviation| deviation.uv, 0);
    check(&|data| data.colors[source_vertex][3] += 1e-6, |deviation| deviation.color, SPOILT);
    check(&|data| data.colors.clear(), |deviation| deviation.color, 0);
    check(&|data| data.tangents.clear(), |deviation| deviation.tangent, 0);
    assert_blames(good.compare(&baked(full_data(), distance_bend(UvAxis::U))), |deviation| deviation.uv, 0);
}

#[test]
fn only_the_coordinate_that_follows_distance_may_be_rounded() {
    for (axis, along, across) in [(UvAxis::U, 0, 1), (UvAxis::V, 1, 0)] {
        let good = baked(full_data(), distance_bend(axis));
        let passes = |component: usize, change: f32| {
            let mut other = good.clone();
            other.uvs[SPOILT][component] += change;
            good.compare(&other).is_within_tolerance()
        };
        assert_eq!([passes(along, 3e-6), passes(along, 5e-6), passes(across, 1e-7)], [true, false, false]);
    }
}

#[test]
fn a_bad_expected_value_allows_no_more_error() {
    let good = baked(full_data(), distance_bend(UvAxis::U));
    let tolerances = |baked: &Baked| {
        let deviation = baked.compare(&good);
        [deviation.position.tolerance, deviation.uv.tolerance]
    };
    for value in [f32::INFINITY, f32::NEG_INFINITY, f32::NAN] {
        let mut bad = good.clone();
        (bad.positions[SPOILT], bad.uvs[SPOILT]) = ([value; 3], [value; 2]);
        assert_eq!(tolerances(&bad), tolerances(&good));
    }
    let mut bad = good.clone();
    bad.normals[SPOILT] = [0.0; 3];
    assert_blames(bad.compare(&good), |deviation| deviation.normal, SPOILT);
}

#[test]
fn the_message_names_each_fault_and_its_vertex() {
    let good = baked(full_data(), distance_bend(UvAxis::U));
    let mut bad = good.clone();
    bad.positions[7][1] += 0.01;
    bad.normals[3] = [f32::NAN; 3];
    bad.uvs[9][0] += 0.5;
    let message = good.compare(&bad).to_string();
    for words in ["position 1.0e-2", "(vertex 7)", "normal inf° (vertex 3)", "UV 5.0e-1", "(vertex 9)"] {
        assert!(message.contains(words), "no {words:?} in: {message}");
    }
}

fn field_of(attribute: Attribute) -> Field {
    match attribute {
        Position | PreviousPosition => |deviation| deviation.position,
        Normal => |deviation| deviation.normal,
        Tangent => |deviation| deviation.tangent,
        Uv(_) => |deviation| deviation.uv,
        Color => |deviation| deviation.color,
        _ => panic!("{attribute:?} has no field"),
    }
}

#[test]
fn every_number_of_a_layout_is_compared() {
    let layout = VertexLayout::packed(&EVERY_ATTRIBUTE).unwrap();
    let stride = layout.stride() as usize;
    let mut bare = full_data();
    (bare.tangents, bare.uv_sets, bare.colors) = Default::default();
    for data in [full_data(), bare] {
        for bend in [plain_bend(), distance_bend(UvAxis::U), distance_bend(UvAxis::V)] {
            let (expected, good) = (baked(data.clone(), bend), bytes_of(data.clone(), bend, &layout));
            assert_passes(expected.compare_bytes(&good, &layout, [0.0; 3]));
            for offset in (0..stride).step_by(4) {
                let &(attribute, _) =
                    layout.attributes().iter().rfind(|&&(_, start)| start as usize <= offset).unwrap();
                let is_unknown =
                    attribute == PreviousPosition || (attribute == Tangent && data.tangents.is_empty());
                let changes = [f32::NAN, f32::INFINITY].into_iter().chain((!is_unknown).then_some(0.02));
                for change in changes {
                    let mut bad = good.clone();
                    let number = &mut bad[SPOILT * stride + offset..][..4];
                    let spoilt = bytemuck::pod_read_unaligned::<f32>(number) + change;
                    number.copy_from_slice(&spoilt.to_ne_bytes());
                    assert_blames(
                        expected.compare_bytes(&bad, &layout, [0.0; 3]),
                        field_of(attribute),
                        SPOILT,
                    );
                }
            }
        }
    }
}

#[test]
fn what_a_layout_lacks_is_not_compared() {
    let (layout, bend) = (VertexLayout::new(20, &[(Position, 4)]).unwrap(), distance_bend(UvAxis::U));
    let mut bytes = bytes_of(full_data(), bend, &layout);
    bytes.chunks_mut(20).for_each(|vertex| vertex[16..].fill(0xFF));
    assert_passes(baked(full_data(), bend).compare_bytes(&bytes, &layout, [0.0; 3]));
}

#[test]
fn too_few_or_too_many_bytes_fail() {
    let (layout, expected) = (VertexLayout::default(), baked(full_data(), plain_bend()));
    let mut bytes = bytes_of(full_data(), plain_bend(), &layout);
    let whole = bytes.len();
    bytes.extend_from_within(..24);
    for length in [0, whole - 24, whole - 1, whole, whole + 1, whole + 24] {
        let deviation = expected.compare_bytes(&bytes[..length], &layout, [0.0; 3]);
        assert_eq!(deviation.is_within_tolerance(), length == whole, "{length} bytes: {deviation}");
    }
}

#[test]
fn positions_are_compared_in_world_space() {
    let (layout, origin) = (VertexLayout::default(), [1.0, 2.0, 3.0]);
    let (expected, moved) = (baked(full_data(), plain_bend()), plain_bend().with_origin(origin));
    assert_passes(expected.compare(&baked(full_data(), moved)));
    let bytes = bytes_of(full_data(), moved, &layout);
    let passes = |origin: [f64; 3]| expected.compare_bytes(&bytes, &layout, origin).is_within_tolerance();
    assert_eq!([origin, [0.0; 3], [f64::NAN; 3]].map(passes), [true, false, false]);
}

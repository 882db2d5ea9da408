//! What every follower must do with UVs and colours.

use splinebend::Attribute::{Color, Normal, Position, Uv};
use splinebend::{Bend, BendId, BendSet, DistanceUv, Fill, Mesh, MeshData, UvAxis, VertexLayout};

use super::{attribute, line, scan, tube_data, with_uv_sets};

const COPIES: usize = 3;
/// The distance in which the texture repeats.
const EVERY: f64 = 0.5;

/// The sets are out of order, and between the other attributes.
pub fn layout() -> VertexLayout {
    VertexLayout::packed(&[Uv(3), Position, Uv(1), Color, Uv(0), Normal, Uv(2)]).unwrap()
}

/// `update` brings a bend up to date and returns its vertices.
pub fn check(mut update: impl FnMut(&BendSet, BendId) -> Vec<u8>) {
    let mut gapped = with_uv_sets(tube_data(4, 5, 1.0, 0.2), 3);
    (gapped.uv_sets[0], gapped.uv_sets[1], gapped.colors) = Default::default();
    let blended = scan(100, 20, 1.0, 0.2).data().clone();
    let sources = [with_uv_sets(tube_data(4, 5, 1.0, 0.2), 4), gapped, with_uv_sets(blended, 5)];

    let (mut set, plain) = (BendSet::new(), Bend::new(Fill::Fit { count: Some(COPIES as u64) }));
    let (mesh, spline) = (set.add_mesh(Mesh::new(sources[1].clone()).unwrap()), set.add_spline(line(1.0)));
    let bend = set.add_bend(mesh, spline, plain).unwrap();
    for source in sources {
        set.set_mesh(mesh, Mesh::new(source.clone()).unwrap()).unwrap();
        for axis in [None, Some(UvAxis::U), Some(UvAxis::V), None] {
            let settings = axis.map_or(plain, |axis| plain.with_uv(DistanceUv::new(EVERY).with_axis(axis)));
            set.set_bend(bend, settings).unwrap();
            for length in [3.0, 4.5, 2.0] {
                set.spline_mut(spline).unwrap().set_position(1, [0.0, 0.0, length]).unwrap();
                assert_carried(&update(&set, bend), &source, axis, length);
            }
        }
    }
}

/// The source runs from X = 0 to 1, and its copies fill a line of this length.
fn assert_carried(bytes: &[u8], source: &MeshData, axis: Option<UvAxis>, length: f64) {
    let (layout, per_copy) = (layout(), source.positions.len());
    assert_eq!(bytes.len(), COPIES * per_copy * layout.stride() as usize);
    for (vertex, color) in attribute::<4>(bytes, &layout, Color).into_iter().enumerate() {
        assert_eq!(color, *source.colors.get(vertex % per_copy).unwrap_or(&[1.0; 4]), "vertex {vertex}");
    }
    for set in 0..4 {
        let own = source.uv_sets.get(usize::from(set));
        for (vertex, found) in attribute::<2>(bytes, &layout, Uv(set)).into_iter().enumerate() {
            let (copy, source_vertex) = (vertex / per_copy, vertex % per_copy);
            let mut expected = *own.and_then(|uvs| uvs.get(source_vertex)).unwrap_or(&[0.0; 2]);
            if let Some(axis) = axis.filter(|_| set == 0) {
                let along = usize::from(axis == UvAxis::V);
                let tiles = copy as f64 + f64::from(source.positions[source_vertex][0]);
                let repeats = tiles / COPIES as f64 * length / EVERY;
                let error = (f64::from(found[along]) - repeats).abs();
                assert!(error <= 1e-6 * length / EVERY, "vertex {vertex} has {found:?}, not {repeats}");
                expected[along] = found[along];
            }
            assert_eq!(found, expected, "set {set} of vertex {vertex}, with {axis:?} following {length}");
        }
    }
}

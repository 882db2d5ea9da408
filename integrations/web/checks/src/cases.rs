//! Bends that between them take every branch of the shader and of the CPU kernel.

use std::f32::consts::TAU;

use splinebend::{
    Backend, Baked, Baker, Bend, BendSet, DistanceUv, Fill, Mesh, MeshData, Node, Spline, SplineOptions,
};

/// An open tube along X. In a scan, each vertex has an X of its own.
pub fn tube(rings: u32, sides: u32, is_scan: bool) -> Mesh {
    let mut data = MeshData::default();
    data.uv_sets.push(Vec::new());
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let around = side as f32 / sides as f32;
        let along = (ring as f32 + if is_scan { around } else { 0.0 }) / rings as f32;
        let (sin, cos) = (TAU * around).sin_cos();
        data.positions.push([2.0 * along, 0.2 * cos, 0.2 * sin]);
        data.normals.push([0.0, cos, sin]);
        data.tangents.push([0.6, -0.8 * sin, 0.8 * cos, if side % 2 == 0 { 1.0 } else { -1.0 }]);
        data.uv_sets[0].push([along, around]);
        if ring + 1 < rings {
            let (a, b) = (ring * sides + side, ring * sides + (side + 1) % sides);
            data.indices.extend([a, b, b + sides, a, b + sides, a + sides]);
        }
    }
    Mesh::new(data).unwrap()
}

pub fn scan() -> Mesh {
    tube(1000, 24, true)
}

/// A path that climbs, turns, rolls and swells.
pub fn winding(options: SplineOptions) -> Spline {
    let nodes = [
        Node::new([0.0, 0.0, 0.0]),
        Node::new([4.0, 1.0, 3.0]).with_roll(1.0).with_scale([1.5, 0.7]),
        Node::new([2.0, 3.0, 8.0]),
        Node::new([-3.0, 1.5, 6.0]).with_roll(-0.5).with_scale([0.4, 0.4]),
    ];
    Spline::with_options(nodes, options).unwrap()
}

pub fn set_of(bends: impl IntoIterator<Item = (Mesh, Spline, Bend)>) -> BendSet {
    let mut set = BendSet::new();
    for (mesh, spline, bend) in bends {
        let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline));
        set.add_bend(mesh, spline, bend).unwrap();
    }
    set
}

pub fn cases() -> ([&'static str; 8], BendSet) {
    let (plain, tile) = (SplineOptions::default(), tube(20, 12, false));
    let (fit, corners) =
        (Bend::new(Fill::Fit { count: None }), plain.with_smoothing(0.0).with_miter_limit(4.0));
    let cases = [
        ("stretched", tube(400, 48, false), plain, Bend::default()),
        ("tiled loop", tile.clone(), plain.with_closed(true), fit.with_uv(DistanceUv::new(2.0))),
        ("small copies", tube(2, 3, false), plain, Bend::new(Fill::Fit { count: Some(500) })),
        ("rigid", tile.clone(), plain, Bend::new(Fill::Repeat { gap: 0.1 }).with_rigid(true)),
        ("upright", tile.clone(), plain, fit.with_upright(true)),
        ("mitred", tile, corners, fit.with_per_curve(true)),
        ("scan", scan(), plain, Bend::default().with_uv(DistanceUv::new(2.0))),
        ("twisted scans", scan(), plain.with_twist(60.0), Bend::new(Fill::Fit { count: Some(2) })),
    ];
    let names = cases.each_ref().map(|case| case.0);
    (names, set_of(cases.map(|(_, mesh, options, bend)| (mesh, winding(options), bend))))
}

pub fn reference(set: &BendSet) -> Vec<Baked> {
    Baker::new(Backend::Reference).unwrap().bake_set(set).unwrap()
}

/// Asserts that a bake of `cases` matches the reference, and says how closely.
pub fn assert_match_reference(found: &[Baked]) -> String {
    let (names, set) = cases();
    assert_eq!(found.len(), names.len());
    let report = names.iter().zip(reference(&set)).zip(found).map(|((name, expected), found)| {
        let deviation = expected.compare(found);
        assert!(deviation.expected_vertices > 0 && deviation.is_within_tolerance(), "{name}: {deviation}");
        assert_eq!([found.tangents.len(), found.uvs.len()], [expected.tangents.len(), expected.uvs.len()]);
        let mut uvs = expected.uvs.as_flattened().iter().zip(found.uvs.as_flattened());
        assert!(uvs.all(|(expected, found)| (expected - found).abs() < 1e-4), "{name}: UVs differ");
        format!("{name}: {deviation}")
    });
    report.collect::<Vec<_>>().join("\n")
}

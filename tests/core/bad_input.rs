//! Bad input gets a typed error that names the item, and changes nothing.

use splinebend::*;

use crate::support::{line, tube, tube_data};

#[track_caller]
fn assert_says<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words), "{message:?} does not say {words:?}");
    assert!(message.contains("; "), "{message:?} has no remedy");
}

#[test]
fn splines() {
    let good = Node::new([0.0; 3]);
    assert!(matches!(Spline::new([good]), Err(Error::TooFewNodes { count: 1, .. })));
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        assert_says(Spline::new([good, Node::new([0.0, bad, 0.0])]), "position of node 1");
        assert_says(Spline::new([good.with_handle_in([bad; 3]), good]), "handle_in of node 0");
        assert_says(Spline::new([good, good.with_scale([1.0, bad])]), "scale of node 1");
        assert_says(Spline::new([good, good.with_roll(bad)]), "roll of node 1");
        assert_says(
            Spline::with_options([good; 2], SplineOptions::default().with_smoothing(bad)),
            "smoothing",
        );
        assert_says(Spline::with_options([good; 2], SplineOptions::default().with_twist(bad)), "twist");
    }
    assert_says(Spline::new([good, good.with_up([0.0; 3])]), "up of node 1");

    let mut spline = line(2.0);
    assert_says(spline.set_position(2, [0.0; 3]), "no node 2");
    assert_says(spline.insert(3, good), "no node 3");
    assert_says(spline.set_position(1, [f64::NAN; 3]), "position of node 1");
    assert_says(spline.remove(0), "at least 2 nodes");
    assert_eq!(spline.length(), 2.0);
}

#[test]
fn meshes() {
    let with = |change: fn(&mut MeshData)| {
        let mut data = tube_data(2, 3, 1.0, 1.0);
        change(&mut data);
        Mesh::new(data)
    };
    assert_eq!(Mesh::new(MeshData::default()).unwrap_err(), Error::EmptyMesh);
    assert_says(with(|data| data.positions[4][1] = f32::NAN), "position of vertex 4");
    assert_says(with(|data| data.uv_sets[0][2][0] = f32::INFINITY), "UV of vertex 2");
    assert_says(with(|data| data.normals.truncate(5)), "6 positions but 5 normals");
    assert_says(with(|data| data.indices[5] = 6), "index 5 is 6");
    assert_says(with(|data| data.indices.truncate(4)), "number of indices");
    assert_says(with(|data| data.primitives = vec![Primitive::new(0..21, None)]), "primitive 0");

    let with = |options| Mesh::with_options(tube_data(2, 3, 1e3, 1.0), options);
    assert_says(with(MeshOptions::default().with_span([1.0, 0.0])), "span");
    assert_says(with(MeshOptions::default().with_span([0.0, 1e-30])), "span");
    assert_says(with(MeshOptions::default().with_rotate([f64::NAN; 3])), "rotate");
    assert_says(with(MeshOptions::default().with_scale([1e12; 3])), "transformed position");
}

#[test]
fn bends() {
    let (mesh, spline) = (tube(2, 3, 1.0, 1.0), line(5.0));
    let with = |bend| bake(&mesh, &spline, bend);
    assert!(matches!(with(Bend::default().with_start(2.0).with_end(1.0)), Err(Error::EndBeforeStart { .. })));
    assert!(matches!(
        with(Bend::default().with_per_curve(true).with_end(1.0)),
        Err(Error::PerCurveWithInterval)
    ));
    assert_says(with(Bend::default().with_start(f64::NAN)), "start");
    assert_says(with(Bend::new(Fill::Repeat { gap: -1.0 })), "gap");
    assert_says(with(Bend::new(Fill::Repeat { gap: f64::NAN })), "gap");
    for count in [1_000_000_000_000, u64::MAX] {
        assert!(matches!(with(Bend::new(Fill::Fit { count: Some(count) })), Err(Error::TooLarge { .. })));
    }
    assert!(matches!(
        bake(&tube(2, 3, 0.0, 1.0), &spline, Bend::new(Fill::Fit { count: None })),
        Err(Error::ZeroSpan)
    ));
}

#[test]
fn layouts() {
    use Attribute::*;
    assert_says(VertexLayout::packed(&[Normal]), "no Position");
    assert_says(VertexLayout::packed(&[Position, Position]), "twice");
    assert_says(VertexLayout::packed(&[Position, Uv(4)]), "Uv(4)");
    assert_says(VertexLayout::new(14, &[(Position, 0)]), "stride is 14");
    assert_says(VertexLayout::new(24, &[(Position, 16)]), "byte 16");
    assert_says(VertexLayout::new(24, &[(Position, 0), (Normal, 8)]), "overlaps");
}

#[test]
fn handles() {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(tube(2, 3, 1.0, 1.0)), set.add_spline(line(1.0)));
    let bend = set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: None })).unwrap();
    assert_says(set.remove_mesh(mesh), "mesh is used by 1");
    assert_says(set.remove_spline(spline), "spline is used by 1");
    assert_eq!(set.set_mesh(mesh, tube(2, 3, 0.0, 1.0)), Err(Error::ZeroSpan));

    set.remove_bend(bend).unwrap();
    let successor = set.add_bend(mesh, spline, Bend::default()).unwrap();
    assert!(matches!(set.bounds(bend), Err(Error::StaleHandle { kind: "bend", .. })));
    assert_eq!(set.vertex_count(successor), Ok(6));

    let mut other = BendSet::new();
    other.add_mesh(tube(2, 3, 1.0, 1.0));
    assert!(matches!(other.mesh(mesh), Err(Error::StaleHandle { kind: "mesh", .. })));
}

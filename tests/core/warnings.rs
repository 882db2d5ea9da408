//! Warnings, and the places that they name.

use splinebend::{
    Bend, BendSet, Fill, Frame, Mesh, MeshData, Node, Spline, SplineOptions, Warning, WarningKind,
};

use crate::support::*;

fn warnings(mesh: Mesh, spline: Spline, bend: Bend) -> Vec<Warning> {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline));
    let bend = set.add_bend(mesh, spline, bend).unwrap();
    // The meshes here are single quads; `slicing` tests the warning about that.
    set.warnings(bend)
        .unwrap()
        .into_iter()
        .filter(|warning| warning.kind != WarningKind::TooFewLoops)
        .collect()
}

fn road(width: f32) -> Mesh {
    let corners = [[0.0, 0.0, -0.5], [0.0, 0.0, 0.5], [1.0, 0.0, 0.5], [1.0, 0.0, -0.5]];
    Mesh::new(MeshData::new(corners.map(|[x, y, z]| [x, y, z * width]).to_vec(), vec![0, 1, 2, 0, 2, 3]))
        .unwrap()
}

#[track_caller]
fn assert_one(warnings: &[Warning], kind: WarningKind, [start, end]: [f64; 2], tolerance: f64) {
    let [warning] = warnings else { panic!("not one warning: {warnings:?}") };
    assert_eq!(warning.kind, kind);
    assert!(
        (warning.start - start).abs() <= tolerance && (warning.end - end).abs() <= tolerance,
        "{warning}"
    );
}

#[test]
fn a_wide_road_folds_on_a_tight_turn_and_a_narrow_one_does_not() {
    let mut nodes = helix_nodes(0.9, 0.0, 1)[..=6].to_vec();
    nodes.insert(0, Node::new([0.9, 0.0, -5.0]));
    nodes.push(Node::new([-5.0, 0.0, 0.9]));
    let spline = Spline::new(nodes).unwrap();
    for bend in [Bend::default(), Bend::new(Fill::Fit { count: None })] {
        assert_one(&warnings(road(4.0), spline.clone(), bend), WarningKind::Fold, [5.0, 6.414], 0.02);
        assert_eq!(warnings(road(1.0), spline.clone(), bend), []);
    }
    assert_eq!(warnings(road(4.0), spline, Bend::default().with_end(4.0)), []);
}

#[test]
fn an_up_along_the_spline_is_unstable() {
    let rope = |options| polyline(&[[0.0; 3], [0.2, -4.0, 0.0]], options);
    let found = warnings(road(1.0), rope(SplineOptions::default().with_frame(Frame::Up)), Bend::default());
    assert_one(&found, WarningKind::UnstableUp, [0.0, 4.0], 0.01);
    assert!(found[0].to_string().contains("minimal-twist"));
    assert_one(
        &warnings(road(1.0), rope(SplineOptions::default()), Bend::default()),
        WarningKind::UnstableUp,
        [0.0; 2],
        0.0,
    );
    let pole = polyline(&[[0.0; 3], [0.0, 4.0, 0.0]], SplineOptions::default());
    assert_eq!(warnings(road(1.0), pole, Bend::default()), []);

    let mut corner = polyline(&[[0.0; 3], [10.0, 0.0, 0.0], [10.0, 10.0, 0.0]], SplineOptions::default());
    corner.set_node(1, corner.nodes()[1].with_up([0.0, 1.0, 0.0])).unwrap();
    assert_one(&warnings(road(1.0), corner, Bend::default()), WarningKind::UnstableUp, [10.0; 2], 1e-6);

    let pinned =
        Spline::new([Node::new([0.0; 3]), Node::new([3.0, 0.0, 0.0]).with_up([1.0, 0.01, 0.0])]).unwrap();
    assert_one(&warnings(road(1.0), pinned, Bend::default()), WarningKind::UnstableUp, [3.0, 3.0], 1e-6);
}

#[test]
fn an_up_through_zero_is_unstable() {
    let nodes = [Node::new([0.0; 3]), Node::new([3.0, 0.0, 0.0]).with_up([0.0, -2.0, 0.0])];
    let spline = Spline::with_options(nodes, SplineOptions::default().with_frame(Frame::Up)).unwrap();
    assert_one(&warnings(road(1.0), spline, Bend::default()), WarningKind::UnstableUp, [1.0, 1.0], 0.1);
}

#[test]
fn one_negative_scale_is_inside_out_and_two_are_not() {
    let spline =
        |scale| Spline::new([Node::new([0.0; 3]), Node::new([4.0, 0.0, 0.0]).with_scale(scale)]).unwrap();
    assert_one(
        &warnings(road(1.0), spline([1.0, -1.0]), Bend::default()),
        WarningKind::InsideOut,
        [2.0, 4.0],
        0.13,
    );
    assert_eq!(warnings(road(1.0), spline([-1.0, -1.0]), Bend::default()), []);
}

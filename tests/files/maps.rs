//! GPX, GeoJSON and KML, and degrees as metres.

use serde_json::{Value, json};
use splinebend::io::{ReadOptions, Scene};

use crate::support::{Folder, Paths, assert_near, sample};

/// A thousandth of a degree at the equator, in metres, from the radii of WGS 84.
const EAST: f64 = 111.319_491;
const NORTH: f64 = 110.574_276;

fn line(coordinates: Value) -> String {
    json!({ "type": "LineString", "coordinates": coordinates }).to_string()
}

#[test]
fn east_is_x_north_is_minus_z_and_height_is_y() {
    for (name, start, end) in [
        ("route.gpx", 5.0, [EAST, 5.0, 0.0]),
        ("route.geojson", 0.0, [111.600, 0.0, -0.002]),
        ("route.kml", 0.0, [0.0, 0.0, -NORTH]),
    ] {
        let paths = Paths::sample(&format!("paths/{name}"), json!({}));
        assert_near(paths.positions(0).as_flattened(), &[[0.0, start, 0.0], end].concat(), 1e-3);
        paths.assert_notes(&["about the origin"]);
    }
}

#[test]
fn a_long_line_keeps_its_length_and_stays_level() {
    // One degree of the equator, and the meridian from the equator to the pole.
    let near = Paths::of("a.geojson", line(json!([[0, 0], [1, 0]])));
    assert_near(&near.positions(0)[1], &[1000.0 * EAST, 0.0, 0.0], 1e-3);
    let far = Paths::of("a.geojson", line(json!([[0, 0], [0, 90]])));
    assert_near(&far.lengths(), &[10_001_966.0], 0.002 * 1e7);
    far.assert_notes(&["km from the origin"]);
}

#[test]
fn gpx_has_segments_and_routes_and_may_cross_the_date_line() {
    let paths = Paths::sample("ride.gpx", json!({}));
    assert_eq!(paths.names, ["all/Côte & ferry", "all/Côte & ferry", "all/Way <home>"]);
    assert_near(
        paths.positions(0).as_flattened(),
        &[0.0, 10.0, 0.0, EAST, 20.0, 0.0, 2.0 * EAST, 30.0, 0.0],
        1e-4,
    );
    assert_near(paths.positions(1).as_flattened(), &[0.0, 0.0, -NORTH, 0.0, 0.0, -2.0 * NORTH], 1e-4);
    paths.assert_notes(&["single points", "no height"]);
}

#[test]
fn geojson_has_lines_rings_and_collections() {
    let paths = Paths::sample("estate.geojson", json!({}));
    assert_eq!(paths.names, ["all/Allée", "all/pond", "all/pond", "all/12", "all/12"]);
    assert_near(
        &paths.lengths(),
        &[EAST + NORTH, 6.0 * (EAST + NORTH), EAST + NORTH + EAST.hypot(NORTH), NORTH, EAST],
        1e-3,
    );
    assert_eq!(
        Vec::from_iter(paths.splines.iter().map(|spline| spline.options().closed)),
        [false, true, true, false, false]
    );
    assert!(
        Paths::sample("estate.geojson", json!({ "path": "Allée", "smoothing": 0.3 })).lengths()[0]
            > EAST + NORTH + 1.0
    );
}

#[test]
fn geojson_in_another_system_is_read_as_that_or_refused() {
    let in_system = |name: &str| {
        let crs = json!({ "type": "name", "properties": { "name": name } });
        json!({ "type": "LineString", "crs": crs, "coordinates": [[500000, 4100000, 7], [500030, 4100040, 7]] }).to_string()
    };
    let projected = Paths::of("a.json", in_system("urn:ogc:def:crs:EPSG::25832"));
    assert_eq!(projected.positions(0)[1], [500030.0, 7.0, -4100040.0]);
    projected.assert_notes(&["25832", "eastings"]);
    Paths::assert_refused("a.geojson", in_system("EPSG:3857"), &["Web Mercator", "4326"]);
    Paths::assert_refused("a.geojson", in_system("EPSG:4326"), &["feature 0", "no place on Earth"]);
}

#[test]
fn kml_has_lines_rings_and_tracks_in_folders() {
    let paths = Paths::sample("mains.kml", json!({}));
    assert_eq!(paths.names, ["all/Conduite d'été", "all/Conduite d'été", "all/survey"]);
    assert_near(&paths.lengths(), &[EAST, 2.0 * (EAST + NORTH), 2.0 * NORTH], 1e-3);
    assert_eq!([paths.positions(0)[0][1], paths.positions(2)[0][1]], [4.0, 1.0]);
    paths.assert_notes(&["hidden: \"old\""]);
    assert_near(&Paths::sample("mains.kml", json!({ "path": "old" })).lengths(), &[5.0 * EAST], 1e-3);
}

#[test]
fn files_line_up_by_a_stated_origin_or_within_a_scene() {
    let stated = Paths::sample("paths/route.gpx", json!({ "map_origin": [0.001, -0.001] }));
    assert_near(&stated.positions(0)[0], &[EAST, 5.0, NORTH], 1e-3);
    assert_eq!(stated.notes, "");

    let folder = Folder::new();
    for (name, start) in [("a", 0.0), ("b", 0.002), ("far", 90.0)] {
        folder.write(&format!("{name}.geojson"), line(json!([[start, 0], [start, 0.001]])));
    }
    let splines: Value = ["a", "b", "far"]
        .into_iter()
        .map(|name| (name, json!({ "file": format!("{name}.geojson") })))
        .collect();
    let scene = Scene::parse(
        &json!({ "version": 2, "splines": splines }).to_string(),
        folder.path(""),
        ReadOptions::default(),
    )
    .unwrap();
    let starts =
        Vec::from_iter(scene.splines().map(|(_, id)| scene.set().spline(id).unwrap().nodes()[0].position[0]));
    assert_near(&starts, &[0.0, 2.0 * EAST, 0.0], 1e-3);

    folder.run("import b.geojson --map-origin -0.001,0 -o out.json").succeeds();
    folder.run("import b.geojson --map-origin 95,0 -o out.json").fails().says(&["map_origin", "latitude 95"]);
    folder
        .write("a.csv", "0,0\n5,5\n")
        .run("import a.csv --map-origin 0,0 -o out.json")
        .fails()
        .says(&["only to latitudes"]);
}

#[test]
fn a_fault_names_its_place_and_its_remedy() {
    let gpx = String::from_utf8(sample("paths/route.gpx")).unwrap();
    Paths::assert_refused("a.gpx", gpx.replace("0.001", "0,001"), &["a.gpx:4: <trkpt>", "\"0,001\""]);
    Paths::assert_refused("a.gpx", &gpx[..gpx.len() - 12], &["a.gpx:5"]);
    Paths::assert_refused("a.gpx", "<gpx><wpt lat='1' lon='2'/></gpx>", &["no path", "single points"]);
    Paths::assert_refused("a.kml", gpx, &["no <kml>"]);
    Paths::assert_refused(
        "a.kml",
        "<kml><LineString><coordinates>1,5,2,5</coordinates></LineString></kml>",
        &["decimal points"],
    );
    Paths::assert_refused("a.kml", format!("<kml>{}", "<Folder>".repeat(100_000)), &["too deeply"]);
    Paths::assert_refused(
        "a.geojson",
        r#"{"type": "GeometryCollection", "geometries": ["#.repeat(100_000),
        &["not GeoJSON"],
    );
    Paths::assert_refused("a.kmz", "PK", &["unpack"]);
}

#[test]
fn garmins_road_points_and_googles_offset_count() {
    let road = "<extensions><x:RoutePointExtension><x:rpt lat='0' lon='0.001'/></x:RoutePointExtension></extensions>";
    let route = format!(
        "<gpx><rte><rtept lat='0' lon='0'>{road}</rtept><rtept lat='0.001' lon='0.001'/></rte></gpx>"
    );
    assert_near(&Paths::of("a.gpx", route).lengths(), &[EAST + NORTH], 1e-3);
    let lifted = "<kml><LineString><gx:altitudeOffset>100</gx:altitudeOffset><coordinates>0,0,5 1,0,5</coordinates></LineString></kml>";
    assert_eq!(Paths::of("a.kml", lifted).positions(0)[0][1], 105.0);
}

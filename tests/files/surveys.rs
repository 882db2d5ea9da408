//! Tables from surveys, loggers and other programs, and `columns`.

use glam::DVec3;
use serde_json::{Value, json};

use crate::glb::bounds;
use crate::support::{Folder, Paths, assert_near, sample};

#[track_caller]
fn read(name: &str, keys: Value) -> Paths {
    Paths::sample(&format!("paths/{name}"), keys)
}

#[track_caller]
fn with_columns(text: &str, columns: Value) -> Paths {
    Paths::read("a.csv", text, json!({ "columns": columns })).unwrap()
}

#[test]
fn a_point_is_never_dropped_in_silence() {
    for (name, nodes) in
        [("hash-names.csv", 4), ("total-station.csv", 3), ("tuples.txt", 3), ("pandas-header.csv", 4)]
    {
        assert_eq!(read(name, json!({})).positions(0).len(), nodes, "{name}");
    }
    read("pandas-header.csv", json!({})).assert_notes(&["0,1,2, may be a header"]);
    assert_eq!(Paths::of("a.csv", "#1,0,0\n#2,5,0\n").positions(0).len(), 2);
    assert_eq!(
        Paths::of("a.txt", "[\n[0, 0, 1],\nVector3(5, 0, 2),\n]").positions(0),
        [[0.0, 0.0, 1.0], [5.0, 0.0, 2.0]]
    );

    let commented = Paths::of("a.csv", "id,x,y\n1,0,0\n#2,5,5\n3,9,0\n");
    commented.assert_notes(&["line 3 holds a point"]);
    assert_eq!(commented.positions(0).len(), 2);
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    Paths::assert_refused(
        "a.csv",
        sample("paths/units-in-cells.csv"),
        &["a.csv:2", "\"0 mm\"", "unit to the header"],
    );
    Paths::assert_refused("a.csv", "0 m;0 m\n5 m;0 m\n", &["a.csv:1", "unit to the header"]);
    Paths::assert_refused("a.csv", "zone,a,b\n# metres\n33,4,5\n33,6,5\n", &["a.csv:1", "columns"]);
    Paths::assert_refused("a.csv", "x,y\n(5),0\n1,1\n", &["x is \"(5)\""]);
    Paths::assert_refused("a.csv", "lat,lon\n120,5\n121,5\n", &["a.csv:2", "their order"]);
}

#[test]
fn surveys_are_read_by_their_headers() {
    for (name, length, heights) in [
        ("header-lost-a.csv", 120.0, [0.0, 0.0]),
        ("easting-a.csv", 50.0, [100.0, 100.0]),
        ("elevation-a.csv", 50.0, [100.0, 130.0]),
        ("latlon.csv", 111.319, [5.0, 5.0]),
        ("handles-a.csv", 15.710, [0.0, 0.0]),
    ] {
        let paths = read(name, json!({}));
        assert_near(&paths.lengths(), &[length], 1e-3);
        assert_near(&[0.0, 1.0].map(|share| paths.station(share).position[1]), &heights, 1e-9);
    }
    assert_eq!(Paths::of("a.csv", "P,N,E,Z\n1,20,10,3\n2,21,11,4\n").positions(0)[0], [10.0, 3.0, -20.0]);
    assert_near(
        &Paths::of("a.csv", "Lat,Lng,Alt (ft)\n0,0,100\n0,1e-3,100\n").positions(0)[0],
        &[0.0, 30.48, 0.0],
        1e-9,
    );
    assert_eq!(Paths::of("a.csv", "x,y,height\n0,0,low\n1,0,high\n").positions(0)[1], [1.0, 0.0, 0.0]);
    assert_eq!(Paths::of("a.csv", "x,y,ele\n0,0,2\n1,0,\n2,0,4\n").positions(0)[1], [1.0, 3.0, 0.0]);
}

#[test]
fn doubtful_coordinates_earn_a_warning_until_the_keys_settle_them() {
    read("survey-up-a.csv", json!({})).assert_notes(&["--up z"]);
    read("lonlat-a.csv", json!({})).assert_notes(&["look like degrees", "longitude=1,latitude=2"]);
    read("two-paths-a.csv", json!({})).assert_notes(&["path=id"]);
    Paths::of("a.csv", "1,5000,7000\n2,5010,7000\n3,5020,7005\n").assert_notes(&["number the points"]);
    for clean in
        [read("survey-up-a.csv", json!({ "up": "z" })), Paths::of("a.csv", "x,y,z\n0,0,0\n1,80,0\n2,0,0\n")]
    {
        assert_eq!(clean.notes, "");
    }
    let degrees =
        read("lonlat-a.csv", json!({ "columns": { "longitude": 1, "latitude": "y" }, "smoothing": 0 }));
    assert_near(&degrees.lengths(), &[111.600 + 111.412], 1e-3);
}

#[test]
fn columns_go_by_name_or_by_number() {
    assert_near(
        &read("two-paths-a.csv", json!({ "columns": { "path": "id" } })).lengths(),
        &[20.0, 20.0],
        1e-6,
    );
    let numbered = read("easting-b.csv", json!({ "columns": { "x": 3, "y": 2, "z": 4 }, "up": "z" }));
    assert_eq!(numbered.positions(0), [[500000.0, 100.0, -4100000.0], [500080.0, 100.0, -4100060.0]]);
    for columns in
        [json!({ "x": "Rechts", "y": "hoch", "roll": "q_rad" }), json!({ "x": 1, "y": 2, "roll": 3 })]
    {
        let paths = with_columns("Aufmaß\nRechts;Hoch;q_rad\n1,5;2;0,5\n3;4;0\n", columns);
        assert_eq!((paths.positions(0)[0], paths.splines[0].nodes()[0].roll), ([1.5, 0.0, -2.0], 0.5));
    }
    let handled = with_columns("0,0,0,1,2,3\n9,0,0,1,0,0\n", json!({ "handle_out": [4, 5, 6] }));
    assert_eq!(handled.splines[0].nodes()[0].handle_out, Some([1.0, 2.0, 3.0]));
    let mixed = with_columns("x,y,line\n0,0,a\n0,5,b\n1,0,a\n2,0,\n0,9,b\n", json!({ "path": "line" }));
    assert_eq!(mixed.names, ["all/a", "all/b"]);
    assert_near(&mixed.lengths(), &[2.0, 4.0], 1e-6);
}

#[test]
fn wrong_columns_list_the_right_ones() {
    for (file, columns, phrase) in [
        (
            "a.csv",
            json!({ "roll": "bank" }),
            "no column \"bank\"; use a number from 1, or one of \"x\", \"y\", \"tilt\"",
        ),
        ("a.csv", json!({ "roll": 0 }), "from 1 to 3"),
        ("a.csv", json!({ "roll": 4 }), "from 1 to 3"),
        ("a.csv", json!({ "latitude": 3 }), "latitude does not go with"),
        ("a.svg", json!({ "x": 1 }), "only to a table"),
    ] {
        let Err(error) = Paths::read(file, "x,y,tilt\n0,0,1\n5,0,1\n", json!({ "columns": columns })) else {
            panic!("{phrase}")
        };
        assert!(error.to_string().contains(phrase), "{error}");
    }
}

#[test]
fn widths_and_banking_put_the_edges_where_the_survey_has_them() {
    let folder = Folder::new();
    let flags = "--columns left=w_tr_left_m,right=w_tr_right_m,roll=banking_rad";
    folder.write("a.csv", sample("paths/elevation-b.csv"));
    for scale in [1.0, 2.0] {
        folder.run(&format!("bend ribbon --along a.csv {flags} --path-scale {scale} -o out.glb")).succeeds();
        let corners = bounds(folder.glb("out.glb").primitives().remove(0).positions)
            .map(|corner| (corner / scale).to_array());
        let (sine, cosine) = 0.2_f64.sin_cos();
        assert_near(
            corners.as_flattened(),
            &[0.0, -4.0 * sine, -6.0 * cosine, 50.0, 6.0 * sine, 4.0 * cosine],
            1e-5,
        );
    }
    let paths = read("elevation-b.csv", json!({ "columns": { "left": 4, "right": 3 } }));
    assert_eq!(paths.splines[0].nodes()[0].scale, [10.0, 1.0]);
}

#[test]
fn two_edges_give_the_middle_the_width_and_the_bank() {
    let header = "left_bound_x,left_bound_y,left_bound_z,right_bound_x,right_bound_y,right_bound_z";
    let station = Paths::of("a.csv", format!("{header}\n0,4,3,0,0,0\n9,4,3,9,0,0\n")).station(0.0);
    let right_edge = DVec3::from(station.position) + DVec3::from(station.side) * station.scale[0] / 2.0;
    assert_near(&[station.position, right_edge.into()].concat(), &[0.0, 1.5, -2.0, 0.0, 0.0, 0.0], 1e-9);
}

#[test]
fn a_coasters_up_columns_turn_its_track_on_edge() {
    let paths = read("coaster-a.csv", json!({}));
    assert_near(
        &[paths.station(0.5).up, paths.station(1.0).up].concat(),
        &[0.0, 0.5_f64.sqrt(), 0.5_f64.sqrt(), 0.0, 0.0, 1.0],
        1e-5,
    );
}

#[test]
fn a_distant_node_has_a_translation_that_f32_holds() {
    let folder = Folder::new();
    folder.write("a.csv", sample("paths/survey.csv")).run("bend ribbon --along a.csv -o out.glb").succeeds();
    let glb = folder.glb("out.glb");
    let translation: [f64; 3] = serde_json::from_value(glb.json["nodes"][0]["translation"].clone()).unwrap();
    assert_eq!(translation.map(|value| f64::from(value as f32)), translation);
    let (start, positions) = (DVec3::new(500000.3, 0.0, -5400000.3), glb.primitives().remove(0).positions);
    let first_ring: DVec3 = positions.iter().filter(|position| position.distance(start) < 0.6).sum();
    assert_near(&(first_ring / 2.0).to_array(), &start.to_array(), 1e-5);
    folder
        .run("bend box --along a.csv --place 10 --instances -o out.glb")
        .succeeds()
        .says(&["importers will move", "instances"]);
}

#[test]
fn remarks_and_brackets_change_no_point() {
    for text in [
        "x,y,z\n# east, up, north\n0,0,0\n10,1,5\n",
        "x,y,z\n# Origin,lat,lon\n0,0,0\n10,1,5\n",
        "0,0,0\n# lat, lon\n10,1,5\n",
        "x,y,z,gps_x,gps_y\n0,0,0,7,7\n10,1,5,7,7\n",
        "x,y,z,up_x,up_y,up_z\n0,0,0,0,1,0\n10,1,5,nan,nan,nan\n",
        "1) 0 0 0\n2) 10 1 5\n",
        "0 0 0 start (pole 1)\n10 1 5 end (pole 2)\n",
        "0m,0,0,0\n20m,10,1,5\n",
        "0, 0, 0;\n10, 1, 5;\n",
        "<Vector (0, 0, 0)>\n<Vector (10, 1, 5)>\n",
        "Point No  Northing (m)  Easting (m)  Level\n1  0  0  0\n2  -5  10  1\n",
    ] {
        assert_eq!(Paths::of("a.csv", text).positions(0), [[0.0; 3], [10.0, 1.0, 5.0]], "{text}");
    }
    assert_eq!(
        with_columns("E,N,Z\n0,0,0\n10,-5,1\n", json!({ "x": "E", "y": "N" })).positions(0)[1],
        [10.0, 1.0, 5.0]
    );
}

#[test]
fn a_row_that_has_lost_a_cell_is_refused() {
    Paths::assert_refused(
        "a.txt",
        "Code E N Z Sigma\nCL 0 0 1 0.1\n5 0 1 0.1\n",
        &["a.txt:3", "fewer cells"],
    );
    Paths::assert_refused("a.csv", "x,y,note\n0,0,a\n1,0,\"\n2,0,\"\n3,0,b\n", &["a.csv:3", "quote"]);
    Paths::assert_refused("a.csv", "lat,lon\n33.9S,70.6W\n33.8S,70.6W\n", &["a.csv:2", "\"70.6W\""]);
    let widths = Paths::read("a.csv", "x,y,l\n0,0,2\n5,0,\n", json!({ "columns": { "left": "l" } }));
    assert!(widths.is_err_and(|error| error.to_string().contains("left is empty")));
    assert_eq!(Paths::of("a.txt", "E N Z Code\n0 0 1 tree\n5 0 1\n").positions(0).len(), 2);
}

#[test]
fn a_loggers_hemispheres_units_and_standstills_count() {
    let log = "Latitude,N/S,Longitude,E/W,AltitudeFeet\n0,S,0,W,100\n0,S,0,W,103\n0.001,S,0.001,W,100\n";
    let paths = with_columns(log, json!({ "height": 5 }));
    assert_near(paths.positions(0).as_flattened(), &[0.0, 30.48, 0.0, -111.319, 30.48, 110.574], 1e-3);
    for (header, value) in [("roll (%)", 100), ("roll_gon", 50)] {
        let roll =
            Paths::of("a.csv", format!("x,y,{header}\n0,0,{value}\n1,0,0\n")).splines[0].nodes()[0].roll;
        assert_near(&[roll.to_degrees()], &[45.0], 1e-9);
    }
}

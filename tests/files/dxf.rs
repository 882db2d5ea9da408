//! DXF's curves, against their lengths and places.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use serde_json::json;

use crate::support::{Paths, assert_near, sample_text};

/// From records such as `LINE 10=0 11=5`, with `|` between them.
fn section(name: &str, records: &str) -> String {
    let pair = |word: &str| {
        word.split_once('=').map_or(format!("0\n{word}\n"), |(code, value)| format!("{code}\n{value}\n"))
    };
    format!("SECTION 2={name} {} ENDSEC", records.replace('|', " ")).split_whitespace().map(pair).collect()
}

fn read(entities: &str) -> Paths {
    Paths::of("a.dxf", section("ENTITIES", entities) + "0\nEOF\n")
}

#[test]
fn each_kind_of_entity_has_its_length_and_its_layers_name() {
    assert_near(&Paths::sample("paths/route.dxf", json!({})).lengths(), &[10.0 + 5.0 * PI], 1e-4);
    let paths = Paths::sample("site.dxf", json!({}));
    let names = ["Allée", "pond", "bays", "bays", "bend", "fit", "pipe", "kerb"];
    assert_eq!(paths.names, names.map(|name| format!("all/{name}")));
    assert_near(&paths.lengths(), &[20.0 + 5.0 * PI, 9.688_448, 3.0, 3.0, TAU, 10.314, 5.0, TAU], 1e-3);
    assert_near(paths.positions(3).as_flattened(), &[0.0, 0.0, -25.0, 0.0, 0.0, -28.0], 1e-9);
    assert_eq!((paths.positions(6)[1], paths.positions(7)[0]), ([0.0, 4.0, -3.0], [0.0, 2.0, 0.0]));
    paths.assert_notes(&["\"TEXT\"", "hidden: \"DRAFT\""]);
}

#[test]
fn a_bulge_turns_the_way_of_its_sign_and_a_normal_can_mirror_it() {
    for (more, middle) in
        [("42=1", [1.0, 0.0, 1.0]), ("42=-1", [1.0, 0.0, -1.0]), ("42=1 230=-1", [-1.0, 0.0, 1.0])]
    {
        assert_near(
            &read(&format!("LWPOLYLINE 10=0 20=0 {more} 10=2 20=0")).station(0.5).position,
            &middle,
            1e-5,
        );
    }
    // In the plane across X, an entity's own X and Y are the drawing's Y and Z.
    let upright = read("ARC 10=0 20=0 30=3 40=2 50=0 51=90 210=1 220=0 230=0");
    assert_near(
        &[upright.station(0.0).position, upright.station(1.0).position].concat(),
        &[3.0, 0.0, -2.0, 3.0, 2.0, 0.0],
        1e-5,
    );
    assert_near(&read("ARC 40=1 50=350 51=80").lengths(), &[PI / 2.0], 1e-5);
}

#[test]
fn a_rational_spline_is_its_circle_and_a_quintic_its_parabola() {
    let arc = Paths::sample("site.dxf", json!({ "path": "bend" }));
    let controls: String =
        (0..6).map(|i| format!("10={} 20={} ", f64::from(i) / 5.0, f64::from(i * (i - 1)) / 20.0)).collect();
    let parabola = read(&format!("SPLINE 71=5 {}{}{controls}", "40=0 ".repeat(6), "40=1 ".repeat(6)));
    for share in (0..=20).map(|step| f64::from(step) / 20.0) {
        assert_near(&[DVec3::from(arc.station(share).position).length()], &[4.0], 1e-4);
        let [x, _, z] = parabola.station(share).position;
        assert_near(&[-z], &[x * x], 1e-5);
    }
}

#[test]
fn fit_points_give_the_natural_the_clamped_and_the_periodic_spline() {
    let points = "11=0 21=0 11=3 21=4 11=6 21=0";
    // With chords of 5, the natural spline's first slope is (3 d₀ - m₁) / 2, and m₁ is (0.6, 0).
    assert_near(
        &read(&format!("SPLINE {points}")).splines[0].nodes()[0].handle_out.unwrap(),
        &[1.0, 0.0, -2.0],
        1e-9,
    );
    assert_near(&read(&format!("SPLINE 12=0 22=7 {points}")).station(0.0).tangent, &[0.0, 0.0, -1.0], 1e-6);
    let ring = read("SPLINE 70=1 11=1 21=0 11=0 21=1 11=-1 21=0 11=0 21=-1");
    assert!(ring.splines[0].options().closed && ring.positions(0).len() == 4);
    assert_near(&ring.splines[0].nodes()[0].handle_out.unwrap(), &[0.0, 0.0, -0.5], 1e-9);
}

#[test]
fn ends_that_meet_are_joined_in_any_order_and_direction() {
    let mut sides = [
        "LINE 10=0 20=0 11=4 21=0",
        "LINE 10=4 20=3 11=4.0001 21=0",
        "LINE 10=0 20=0 11=4 21=3",
        "LINE 10=4 20=0 11=0 21=0",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        random.shuffle(&mut sides);
        let paths = read(&sides.join("|"));
        assert_near(&paths.lengths(), &[12.0], 1e-3);
        assert!(paths.splines[0].options().closed);
    }
    assert_eq!(read("LINE 8=a 11=1|LINE 8=b 10=1 11=2|LINE 8=a 10=1.01 11=3").splines.len(), 3);
    read("LINE 11=1|LINE 21=1|LINE 11=-1").assert_notes(&["branch"]);
}

#[test]
fn only_what_model_space_shows_is_read() {
    let paths =
        read("LINE 11=1|LINE 11=2 60=1|LINE 11=3 67=1|INSERT 2=far|POLYLINE 70=64|VERTEX 10=4|SEQEND");
    assert_near(&paths.lengths(), &[1.0], 1e-9);
    paths.assert_notes(&["hidden", "paper space", "the block far", "POLYLINE"]);
    let smoothed =
        read("POLYLINE 70=4 8=Caf\\U+00E9|VERTEX 70=16 20=9|VERTEX 70=8|VERTEX 70=8 10=2|SEQEND|CIRCLE 40=1");
    assert_near(&smoothed.lengths(), &[2.0, TAU], 1e-4);
    assert_eq!(smoothed.names[0], "all/Café");
    Paths::of("a.dxf", sample_text("site.dxf").replacen("70\n6", "70\n4", 1))
        .assert_notes(&["millimetres", "path_scale 0.001"]);
}

#[test]
fn a_fault_gives_its_line_and_blocks_cannot_multiply_without_limit() {
    let site = sample_text("site.dxf");
    Paths::assert_refused("a.dxf", &site[..site.len() / 2], &["damaged"]);
    Paths::assert_refused("a.dxf", section("ENTITIES", "LINE 10=nan"), &["a.dxf:5: LINE", "\"nan\""]);
    Paths::assert_refused("a.dxf", section("ENTITIES", "SPLINE 10=0 10=1"), &["a.dxf:5: SPLINE", "knots"]);
    Paths::assert_refused("a.dxf", "AutoCAD Binary DXF\r\n\x1a\0", &["ASCII DXF"]);
    let insert = |block: &str, more: &str| {
        section("BLOCKS", &format!("BLOCK 2=a|{block}|ENDBLK"))
            + &section("ENTITIES", &format!("INSERT 2=a {more}"))
    };
    Paths::assert_refused("a.dxf", insert("INSERT 2=a", ""), &["holds itself"]);
    Paths::assert_refused("a.dxf", insert("LINE 11=1", "70=30000 71=30000"), &["over the limit"]);
}

#[test]
fn curves_that_are_merely_close_or_alike_stay_apart() {
    assert_near(&read("LINE 11=8000|LINE 20=0.15 11=8000 21=0.15").lengths(), &[8000.0; 2], 1e-3);
    let wave = |side: i32| format!("LWPOLYLINE 10=0 20=0 10=3 20={side} 10=6 20={} 10=9 20=0", -side);
    assert_near(&read(&format!("{}|{}", wave(4), wave(-4))).lengths(), &[20.0 + 2.0 * 73_f64.sqrt()], 1e-4);
    assert_near(&read("LINE 8=Kerb 11=1|LINE 8=KERB 10=1 11=2").lengths(), &[2.0], 1e-6);
}

#[test]
fn a_rounded_whole_turn_is_whole_and_a_sliver_is_not() {
    assert_near(&read("ELLIPSE 11=1 40=1 41=0 42=6.2832").lengths(), &[TAU], 1e-4);
    assert_near(&read("ARC 40=5000 50=90 51=90.00005").lengths(), &[5000.0 * 0.00005_f64.to_radians()], 1e-8);
    Paths::of("a.dxf", section("ENTITIES", "LINE 11=1") + &section("OBJECTS", "SPATIAL_FILTER"))
        .assert_notes(&["clipped"]);
}

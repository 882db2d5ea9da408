//! SVG paths and shapes, against their lengths and corners.

use std::f64::consts::{PI, TAU};

use serde_json::json;

use crate::support::{Paths, assert_near};

fn drawing(body: &str) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 200 100\">\n{body}\n</svg>")
}

fn read(body: &str) -> Paths {
    Paths::of("a.svg", drawing(body))
}

#[test]
fn transforms_nest_and_only_what_is_drawn_counts() {
    let paths = Paths::of("a.svg", include_str!("samples/plan.svg"));
    assert_eq!(paths.names, ["all/road", "all/spur", "all/roundabout"]);
    assert_near(paths.positions(0).as_flattened(), &[10.0, 0.0, 22.0, 2.0, 0.0, 28.0], 1e-12);
    assert_eq!(paths.positions(1), [[11.0, 0.0, 22.0], [16.0, 0.0, 22.0]]);

    let nested = read(r#"<svg x="10" width="40" height="20" viewBox="0 0 2 2"><line x2="2" y2="2"/></svg>"#);
    assert_eq!(nested.positions(0), [[20.0, 0.0, 0.0], [40.0, 0.0, 20.0]]);
}

#[test]
fn each_shape_has_its_length() {
    for (body, length, closed) in [
        (r#"<line x1="1" y1="1" x2="4" y2="5"/>"#, 5.0, false),
        (r#"<line x2="1in"/>"#, 96.0, false),
        (r#"<polyline points="0,0 3,0 3,4"/>"#, 7.0, false),
        (r#"<polygon points="0,0 3,0 3,4"/>"#, 12.0, true),
        (r#"<rect x="1" width="50%" height="3"/>"#, 206.0, true),
        (r#"<rect width="10" height="6" rx="2"/>"#, 16.0 + 2.0 * TAU, true),
        (r#"<rect width="10" height="6" rx="3" ry="9"/>"#, 8.0 + 3.0 * TAU, true),
        (r#"<circle cx="5" r="0.000001"/>"#, 1e-6 * TAU, true),
        (r#"<ellipse rx="2" ry="1"/>"#, 9.688_448_220_547_675, true),
        (r#"<path d="M0 0H3V4z"/>"#, 12.0, true),
        (r#"<path d="m0.1.1h.3v.4l-.3-.4"/>"#, 1.2, true),
        (r#"<path d="M0 0A1 1 0 1 1 1 1"/>"#, 1.5 * PI, false),
        (r#"<path d="M0 0a1 1 0 001000 0"/>"#, 500.0 * PI, false),
        (r#"<path d="M0 0A0 1 0 0 0 3 4"/>"#, 5.0, false),
        // The parabola y = x² from 0 to 1.
        (r#"<path d="M0 0Q.5 0 1 1"/>"#, 5_f64.sqrt() / 2.0 + 2_f64.asinh() / 4.0, false),
    ] {
        let spline = &read(body).splines[0];
        assert!(
            (spline.length() / length - 1.0).abs() < 1e-5,
            "{body} is {} long, not {length}",
            spline.length()
        );
        assert_eq!(spline.options().closed, closed, "{body}");
    }
}

#[test]
fn smooth_and_relative_commands_equal_their_long_forms() {
    let nodes = |data: &str| read(&format!("<path d=\"{data}\"/>")).splines[0].nodes().to_vec();
    assert_eq!(nodes("m1 1c1 0 2 1 2 2s1 2 2 2"), nodes("M1 1C2 1 3 2 3 3C3 4 4 5 5 5"));
    assert_eq!(nodes("m1 1q3 0 3 3t3 3"), nodes("M1 1Q4 1 4 4Q4 7 7 7"));
    assert_eq!(nodes("M0 0 3 0S6 0 6 3"), nodes("M0 0L3 0C3 0 6 0 6 3"));
}

#[test]
fn an_arc_bulges_the_way_its_flag_says() {
    let depths = |sweep: u8| read(&format!("<path d=\"M0 0A1 1 0 0 {sweep} 2 0\"/>")).positions(0)[1][2];
    assert!(depths(1) < 0.0 && depths(0) > 0.0);
}

#[test]
fn each_subpath_is_a_path() {
    let paths = read(r#"<path d="M1 1h3v4zl0-5M9 9h1"/>"#);
    assert_eq!(paths.names, ["all/1", "all/2", "all/3"]);
    assert_eq!(paths.positions(1), [[1.0, 0.0, 1.0], [1.0, 0.0, -4.0]]);
}

#[test]
fn a_fault_gives_its_line() {
    Paths::assert_refused("a.svg", drawing(r#"<path d="M0 0L1"/>"#), &["a.svg:2: <path>", "path data"]);
    Paths::assert_refused("a.svg", drawing(r#"<circle r="big"/>"#), &["a.svg:2: <circle>", "\"big\""]);
    Paths::assert_refused("a.svg", "<svg>\n<path d=\"M0 0h1\"/>\n<g>", &["a.svg:3", "ends inside <g>"]);
    Paths::assert_refused("a.svg", drawing(r##"<g id="a"><use href="#a"/></g>"##), &["uses itself"]);
    Paths::assert_refused(
        "a.svg",
        drawing(&("<g>".repeat(50_000) + &"</g>".repeat(50_000))),
        &["too deeply"],
    );
    Paths::assert_refused("a.svg", drawing("<text>road</text>"), &["no path"]);
}

#[test]
fn only_what_a_viewer_draws_is_a_path() {
    for (name, length) in
        [("svg-hidden-a", 30.0), ("hidden-visibility", 50.0), ("switch", 50.0), ("text-origin", 50.0)]
    {
        assert_near(&Paths::sample(&format!("paths/{name}.svg"), json!({})).lengths(), &[length], 1e-9);
    }
    let lines =
        r#"<g id="g"><line x2="1"/><line x2="2" class="a b"/></g><line x2="3" style="display:inline"/>"#;
    for (body, lengths) in [
        (format!("<style><![CDATA[ g > .b {{ visibility: HIDDEN }} ]]></style>{lines}"), &[1.0, 3.0][..]),
        (format!("<style>#g line {{display:inline}} line {{display:none}}</style>{lines}"), &[1.0, 2.0, 3.0]),
        (format!("<style>svg>line{{display:none !important}} .a{{transform:scale(2)}}</style>{lines}"), &[1.0, 4.0]),
        (r#"<g visibility="hidden"><line x2="1"/><line x2="2" visibility="visible"/></g>"#.into(), &[2.0]),
        (r#"<switch><desc/><line x2="1" requiredExtensions="x"/><line x2="2" systemLanguage="fr"/><line x2="3"/></switch>"#.into(), &[3.0]),
        (r#"<line x2="1"/><g transform="turn(1)"><text/></g>"#.into(), &[1.0]),
    ] {
        assert_near(&read(&body).lengths(), lengths, 1e-9);
    }
    for rule in
        ["line:not(.a) {display:none}", ".z, line:not(.a) {display:none}", ".a {transform:translateZ(0)}"]
    {
        read(&format!("<style>{rule}</style>{lines}")).assert_notes(&["style rule"]);
    }
    let commented =
        read(&format!("<style>/* g {{fill:red}} g {{display:none}} */ .a {{DISPLAY : NONE}}</style>{lines}"));
    assert_near(&commented.lengths(), &[1.0, 3.0], 1e-9);
}

#[test]
fn a_path_that_a_style_sheet_hides_keeps_its_name_and_its_number() {
    for (choice, length) in [(json!("draft"), 80.0), (json!(1), 80.0), (json!(2), 30.0)] {
        assert_near(
            &Paths::sample("paths/svg-hidden-a.svg", json!({ "path": choice })).lengths(),
            &[length],
            1e-9,
        );
    }
}

#[test]
fn a_transform_turns_about_its_origin() {
    let line = |style: &str| format!(r#"<line x2="10" transform="rotate(180)" style="{style}"/>"#);
    assert_near(
        read(&line("transform-origin: center")).positions(0).as_flattened(),
        &[200.0, 0.0, 100.0, 190.0, 0.0, 100.0],
        1e-9,
    );
    Paths::assert_refused(
        "a.svg",
        drawing(&line("transform-box: fill-box")),
        &["a.svg:2", "apply the transform"],
    );
}

#[test]
fn css_that_only_a_browser_shows_earns_a_note() {
    let inline = |style: &str| read(&format!(r#"<path d="M0 0H9" style="{style}"/>"#));
    let by_rule =
        |style: &str| read(&format!(r#"<style>path {{ fill: red; {style} }}</style><path d="M0 0H9"/>"#));
    for style in ["d: path('M0 0V5')", "translate: 4px", "Rotate: 90deg", "display: var(--shown)"] {
        inline(style).assert_notes(&["cannot be applied"]);
        by_rule(style).assert_notes(&["cannot be applied"]);
    }
    for style in ["width: 4px", "scale: none", "stroke: var(--ink)", "text-transform: uppercase"] {
        assert_eq!(inline(style).notes + &by_rule(style).notes, "");
    }
    by_rule("a { fill: red } display: none").assert_notes(&["cannot be applied"]);
    by_rule("--ink: red; display: none").assert_notes(&["cannot be applied"]);
    read(r#"<circle r="1" style="r: 5px"/>"#).assert_notes(&["cannot be applied"]);
}

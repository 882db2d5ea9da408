//! Tables of points.

use serde_json::json;

use crate::support::Paths;

const ROUTE: &str = include_str!("samples/route.csv");

#[test]
fn columns_go_by_the_header() {
    let paths = Paths::of("a.csv", ROUTE);
    assert_eq!(paths.positions(0), [[0.0, 0.5, -1.25], [1200.5, 2.0, 3.0], [2400.0, -4.75, 6.0]]);
    let node = paths.splines[0].nodes()[1];
    assert_eq!((node.roll, node.scale, node.handle_out), (90_f64.to_radians(), [1.5; 2], None));

    let paths = Paths::of("a.csv", "# id, Z [m], vx_mps, Pos_X, y_m, roll_rad\n7,3,9,1,2,0.5\n8,6,9,4,5,\n");
    assert_eq!(paths.positions(0), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(paths.splines[0].nodes()[0].roll, 0.5);
    assert!(paths.notes.contains("\"vx_mps\""), "{}", paths.notes);
}

#[test]
fn two_coordinates_are_a_map_and_z_up_is_turned() {
    assert_eq!(Paths::of("a.csv", "1,2\n3,4").positions(0), [[1.0, 0.0, -2.0], [3.0, 0.0, -4.0]]);
    assert_eq!(Paths::of("a.csv", "x,z\n1,2\n3,4").positions(0), [[1.0, 0.0, 2.0], [3.0, 0.0, 4.0]]);
    let turned = Paths::read("a.csv", "1,2,3\n4,5,6", json!({ "up": "z", "path_scale": 2 })).unwrap();
    assert_eq!(turned.positions(0), [[2.0, 6.0, -4.0], [8.0, 12.0, -10.0]]);
}

#[test]
fn every_way_of_saving_gives_the_same_nodes() {
    let semicolons = ROUTE.replace(',', ";");
    let utf16 =
        |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let quoted = ROUTE.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\"").replace('.', ",")));
    let texts = [
        ROUTE.replace(',', "\t"),
        ROUTE.replace(',', ", "),
        format!("# {}", ROUTE.replace(',', "   ")),
        ROUTE.replace(',', " ").replace('.', ","),
        ROUTE.replace('\n', "\r\n"),
        ROUTE.replace('\n', "\r"),
        ROUTE.replace('\n', ",\n\n,,,,\n"),
        ROUTE.replace('-', "\u{2212}"),
        ROUTE.replace("1200.5", "\"1,200.5\"").replace("2400", "\"2,400\""),
        ROUTE.replace("scale\n", "scale\nm,m,m,deg,\n"),
        format!("\u{feff}{}", ROUTE.to_uppercase()),
        format!("Survey of 12 May, 2024, 3\n\n{ROUTE}End of data\n"),
        format!("sep=;\n{semicolons}"),
        format!("# y, x and the rest, are from the survey\n# z, x\n{ROUTE}"),
        ROUTE.replace("scale\n", "scale\n-,-,-,-,-\n"),
        format!("{ROUTE}3600.5,-2.25,7.75,135,3,Total\n"),
        semicolons.replace('.', ","),
        semicolons.replace('.', ",").replace("1200", "1.200").replace("2400", "2.400"),
        quoted.collect(),
    ];
    let encoded = [
        utf16(u16::to_le_bytes, &format!("\u{feff}{ROUTE}")),
        utf16(u16::to_be_bytes, &format!("\u{feff}{ROUTE}")),
        utf16(u16::to_le_bytes, ROUTE),
        [b"Stra\xdfe\n", ROUTE.as_bytes()].concat(),
    ];
    let clean = Paths::of("a.csv", ROUTE);
    for bytes in texts.into_iter().map(String::into_bytes).chain(encoded) {
        let text = String::from_utf8_lossy(&bytes);
        assert_eq!(Paths::of("a.CSV", &bytes).splines[0].nodes(), clean.splines[0].nodes(), "{text}");
    }
}

#[test]
fn an_ambiguous_table_says_why() {
    Paths::assert_refused("a.csv", "1,5,2,5\n3,5,4,5\n", &["a.csv:1", "4 columns", "header"]);
    Paths::assert_refused("a.csv", "x,y\n1,2\n\n3,5,4,5\n", &["a.csv:4", "semicolons"]);
    Paths::assert_refused("a.tsv", "x\ty\n1,250\t0\n2\t7\n", &["a.tsv:2", "decimals or thousands"]);
    Paths::assert_refused("a.csv", "a,b\n45.6,9.2\n45.7,9.3\n", &["a.csv:1", "no x and y"]);
    Paths::assert_refused("a.csv", "x,y,X\n1,2,3\n", &["could be x"]);
    Paths::assert_refused("a.csv", "x_m,y_ft\n1,2\n3,4\n", &["both m and ft"]);
}

#[test]
fn a_bad_cell_gives_its_line() {
    for cell in ["NaN", "inf", "#N/A", "", "1..5"] {
        Paths::assert_refused("a.csv", format!("x,y\r\n0,0\r\n\r\n{cell},1\r\n5,5\r\n"), &["a.csv:4: x is"]);
        Paths::assert_refused("a.csv", format!("{cell},1\n2,2\n5,5\n"), &["a.csv:1: x is"]);
    }
    Paths::assert_refused("a.csv", "x,y,z\n0,0,0\n1,1,1\n2,2", &["a.csv:4: z is empty"]);
    Paths::assert_refused("a.csv", "x,y,name\n0,0,a\n1,1,\"b\n2,2,c\n", &["a.csv:3", "quote"]);
    Paths::assert_refused("a.csv", "x,y\n1,2\n", &["a.csv", "two different points"]);
}

#[test]
fn a_row_of_units_counts_and_a_sentence_is_no_header() {
    assert_eq!(Paths::of("a.csv", "x,y,roll\n[m],[m],[rad]\n0,0,2\n1,1,2").splines[0].nodes()[0].roll, 2.0);
    assert_eq!(
        Paths::of("a.xyz", "# x and y lie flat\n1 2 3\n4 5 6").positions(0),
        [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
    );
}

#[test]
fn a_repeated_point_makes_no_corner() {
    let paths = Paths::of("a.csv", "0,0\n1,1\n1,1\n2,0\n");
    assert_eq!(paths.splines[0].nodes(), Paths::of("a.csv", "0,0\n1,1\n2,0\n").splines[0].nodes());
    assert!(paths.notes.contains("repeat"));
}

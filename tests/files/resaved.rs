//! Each path format gives the same paths however its text is saved.

use encoding_rs::WINDOWS_1252;

use crate::support::{Paths, sample_text};

#[test]
fn encodings_line_ends_and_the_case_of_the_name_change_nothing() {
    let files = [
        "ride.gpx",
        "estate.geojson",
        "mains.kml",
        "site.dxf",
        "plan.svg",
        "ring.obj",
        "tracks.tscn",
        "cable.unity",
        "paths/curve2d.tres",
        "paths/unity-splines-a.unity",
        "paths/svg-hidden-a.svg",
        "paths/latlon.csv",
        "paths/coaster-a.csv",
    ];
    for name in files {
        let text = sample_text(name);
        let marked = format!("\u{feff}{text}");
        let ways: [Vec<u8>; 8] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            format!("{text}\n\n").into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            WINDOWS_1252.encode(&text).0.into(),
            marked.into(),
        ];
        let nodes = |paths: Paths| {
            (Vec::from_iter(paths.splines.iter().map(|spline| spline.nodes().to_vec())), paths.names)
        };
        let clean = nodes(Paths::of(name, &text));
        for (way, bytes) in ways.iter().enumerate() {
            assert!(nodes(Paths::of(&name.to_uppercase(), bytes)) == clean, "{name}, saved in way {way}");
        }
    }
}

//! Writing splines as a scene file that is pleasant to edit: one node to a line.

use std::collections::HashSet;
use std::io::{self, Write};

use glam::DVec3;
use serde_json::Value;

use super::keys::VERSION;
use crate::{Compat, Frame, Node, Spline, SplineOptions};

pub(super) fn write(out: &mut dyn Write, splines: &[(&str, &Spline)]) -> io::Result<()> {
    writeln!(out, "{{\n  \"version\": {VERSION},\n  \"meshes\": {{}},\n  \"splines\": {{")?;
    let mut taken = HashSet::new();
    for (number, (name, spline)) in (1..).zip(splines) {
        let mut name = name.to_string();
        while !taken.insert(name.clone()) {
            name += &format!(" {number}");
        }
        writeln!(out, "    {}: {{", Value::from(name))?;
        option_keys(spline.options()).iter().try_for_each(|key| writeln!(out, "      {key},"))?;
        writeln!(out, "      \"nodes\": [")?;
        for (number, node) in (1..).zip(spline.nodes()) {
            writeln!(out, "        {{ {} }}{}", node_keys(node).join(", "), comma(number, spline.nodes()))?;
        }
        writeln!(out, "      ]\n    }}{}", comma(number, splines))?;
    }
    writeln!(out, "  }},\n  \"bends\": []\n}}")
}

/// What follows an item of a list, counting from 1.
fn comma<T>(number: usize, items: &[T]) -> &'static str {
    if number < items.len() { "," } else { "" }
}

/// Those that differ from the default.
fn option_keys(options: SplineOptions) -> Vec<String> {
    let SplineOptions { closed, frame, smoothing, twist, miter_limit, ease, rest_direction, compat } =
        options;
    let keys = [
        closed.then(|| "\"closed\": true".into()),
        (frame == Frame::Up).then(|| "\"frame\": \"up\"".into()),
        (smoothing != SplineOptions::default().smoothing).then(|| format!("\"smoothing\": {smoothing}")),
        (twist != 0.0).then(|| format!("\"twist\": {}", tidy(twist.to_degrees()))),
        miter_limit.map(|limit| format!("\"miter_limit\": {limit}")),
        ease.then(|| "\"ease\": true".into()),
        rest_direction.map(|direction| list("rest_direction", &direction)),
        compat.map(|Compat::SplineMesh| "\"compat\": \"splinemesh\"".into()),
    ];
    keys.into_iter().flatten().collect()
}

fn node_keys(node: &Node) -> Vec<String> {
    let Node { position, handle_in, handle_out, up, scale, roll } = *node;
    let is_mirrored = |handle: &[f64; 3]| handle_out == Some((-DVec3::from(*handle)).into());
    let keys = [
        Some(list("position", &position)),
        handle_in.filter(|handle| !is_mirrored(handle)).map(|handle| list("handle_in", &handle)),
        handle_out.map(|handle| list("handle_out", &handle)),
        up.map(|up| list("up", &up)),
        (scale != [1.0; 2]).then(|| list("scale", &scale)),
        (roll != 0.0).then(|| format!("\"roll\": {}", tidy(roll.to_degrees()))),
    ];
    keys.into_iter().flatten().collect()
}

fn list(key: &str, values: &[f64]) -> String {
    let values: Vec<String> = values.iter().map(|&value| tidy(value).to_string()).collect();
    format!("\"{key}\": [{}]", values.join(", "))
}

/// Rounds to 14 digits, which drops the noise of conversions: 15° does not come back as 14.999….
fn tidy(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value) + 0.0
}

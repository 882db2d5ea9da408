//! Keys that make no sense together.

use serde_json::{Value, json};

use super::support::*;

#[track_caller]
fn assert_refused(scene: &Value, phrases: &[&str]) -> String {
    let Err(error) = read(scene) else { panic!("{scene} was read") };
    assert!(
        phrases.iter().all(|phrase| error.to_string().contains(phrase)),
        "not all of {phrases:?} are in: {error}"
    );
    error.to_string()
}

fn bend_with(keys: Value) -> Value {
    and_bend(
        scene(block([1.0; 3]), elbow(10.0, 7.0), keys),
        "posts",
        post([0.2; 3]),
        json!({ "place": "nodes" }),
    )
}

#[test]
fn a_conflict_names_both_keys() {
    for (keys, names) in [
        (json!({ "place": "nodes", "fill": "fit" }), ["place", "fill"]),
        (json!({ "place": "nodes", "slide": 1 }), ["place", "slide"]),
        (json!({ "place": "nodes", "start_cap": "m" }), ["place", "start_cap"]),
        (json!({ "place": "nodes", "corner": "cut" }), ["place", "corner"]),
        (json!({ "place": { "at": [1] }, "end": 4 }), ["place", "end"]),
        (json!({ "place": "nodes", "stand": "drop" }), ["stand", "ground"]),
        (json!({ "stand": "drop" }), ["stand", "place"]),
        (json!({ "carve": {} }), ["carve", "ground"]),
        (json!({ "between": ["posts"], "per_curve": true }), ["between", "per_curve"]),
        (json!({ "between": ["m"] }), ["between", "place"]),
        (json!({ "between": ["m"], "place": { "every": 1 } }), ["between", "cycle"]),
        (json!({ "between": ["post"] }), ["no bend named", "did you mean \"posts\""]),
        (json!({ "fill": "trim", "slide": 1 }), ["trim", "slide"]),
        (json!({ "instances": true }), ["instances", "rigid"]),
        (json!({ "instances": true, "rigid": true, "weld": true }), ["instances", "weld"]),
        (json!({ "instances": true, "rigid": true, "uv": { "every": 1 } }), ["instances", "uv"]),
        (json!({ "lods": [0.1], "slice": 0.1 }), ["lods", "slice"]),
        (json!({ "lods": [0.2, 0.1] }), ["lods", "smallest"]),
    ] {
        assert_refused(&bend_with(keys), &names);
    }
    let mut elsewhere = bend_with(json!({ "between": ["posts"] }));
    (elsewhere["splines"]["other"], elsewhere["bends"][1]["spline"]) = (line(3.0), "other".into());
    assert_refused(&elsewhere, &["between", "spline is \"other\""]);
}

#[test]
fn so_does_one_of_a_spline() {
    for (keys, names) in [
        (with(line(5.0), json!({ "drape": {} })), ["drape", "ground"]),
        (with(line(5.0), json!({ "from": "t" })), ["nodes", "from"]),
        (with(line(5.0), json!({ "sag": 1, "compat": "splinemesh" })), ["sag", "compat"]),
        (json!({ "from": "s" }), ["from", "cycle"]),
        (json!({ "from": "u" }), ["from", "cycle"]),
        (json!({ "from": "nowhere" }), ["no spline named", "add it"]),
    ] {
        assert_refused(
            &json!({ "version": 2, "splines": { "s": keys, "t": line(1.0), "u": { "from": "s" } } }),
            &names,
        );
    }
}

#[test]
fn an_unknown_key_suggests_another_only_when_that_is_close() {
    for (slip, meant) in
        [("instance", "instances"), ("lod", "lods"), ("fil", "fill"), ("perCurve", "per_curve")]
    {
        assert_refused(&bend_with(json!({ slip: 1 })), &[&format!("did you mean \"{meant}\"")]);
    }
    for key in ["material", "terrain", "x"] {
        assert!(
            !assert_refused(&bend_with(json!({ key: 1 })), &["The keys here are"]).contains("did you mean"),
            "{key}"
        );
    }
}

#[test]
fn a_job_that_is_too_large_is_refused_before_it_is_done() {
    for (keys, item) in [
        (json!({ "end": 2e7, "corner": "cut" }), "copies to place"),
        (json!({ "fill": "fit", "count": 1e12, "rigid": true, "instances": true, "carve": {} }), "instances"),
        (json!({ "fill": "fit", "count": 2e6, "rigid": true, "carve": {} }), "copies to place"),
        (
            json!({ "fill": "fit", "count": 2e6, "lods": [1, 2, 3, 4, 5] }),
            "output vertices would reach 160000000",
        ),
    ] {
        let scene = scene(block([1.0; 3]), with(elbow(10.0, 7.0), json!({ "closed": true })), keys);
        assert_refused(&on_ground(scene, &[[-20.0, 0.0], [20.0, 0.0]]), &[item, "over the limit"]);
    }
}

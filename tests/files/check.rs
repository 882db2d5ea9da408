//! `splinebend check`.

use serde_json::{Value, json};

use crate::support::{Folder, Outcome, repository, scene_with};

fn json_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap()
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn the_built_in_cases_pass_and_are_timed() {
    let report = json_of(&Folder::new().run("check --json").succeeds());
    let adapter = &report["adapters"][0];
    assert_eq!([&report["passed"], &adapter["passed"]], [true; 2]);
    let cases = adapter["cases"].as_array().unwrap();
    for kind in ["bends", "strands"] {
        assert!(cases.iter().filter(|case| case["name"].as_str().unwrap().starts_with(kind)).count() >= 6);
    }
    // f32 and f64 never agree exactly, so zero would mean that something was compared with itself.
    assert!(cases.iter().all(|case| case["position_error"].as_f64().unwrap() > 0.0));
    let speeds = adapter["speeds"].as_array().unwrap();
    assert!(speeds.len() == 2 && speeds.iter().all(|speed| speed["copy_microseconds"].is_f64()));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_scene_is_checked_bend_by_bend() {
    let outcome =
        Outcome::of(Folder::new().command().arg("check").arg(repository("examples/scenes/railway.json")))
            .succeeds();
    for phrase in ["adapter", "  left rail", "of a copy's", "\npassed\n"] {
        assert!(
            outcome.stdout.replace("hardware", "adapter").contains(phrase),
            "no {phrase:?} in: {}",
            outcome.stdout
        );
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_mismatch_is_named_and_fails() {
    // This small bend is so far from its spline's first node that f32 moves in steps of 0.06 there.
    let mut scene = scene_with("/bends/0", json!({ "name": "speck", "start": 900_000.0, "end": 900_002.0 }));
    scene["splines"]["road"]["nodes"][1]["position"] = json!([10, 7, 3]);
    let folder = Folder::new();
    folder.write("scene.json", scene.to_string());
    let outcome = folder.run("check scene.json").fails();
    assert!(
        ["speck", "MISMATCH", "FAILED"].iter().all(|word| outcome.stdout.contains(word)),
        "{}",
        outcome.stdout
    );
    let report = json_of(&folder.run("check scene.json --json").fails());
    assert_eq!([&report["passed"], &report["adapters"][0]["cases"][0]["passed"]], [false; 2]);
}

#[test]
fn no_adapter_or_no_scene_fails() {
    let folder = Folder::new();
    for (variable, value) in [("WGPU_ADAPTER_NAME", "no such card"), ("WGPU_BACKEND", "noop")] {
        let outcome = Outcome::of(folder.command().args(["check", "--json"]).env(variable, value))
            .fails()
            .says(&["no adapter", value]);
        assert_eq!(
            (&json_of(&outcome)["passed"], &json_of(&outcome)["adapters"]),
            (&json!(false), &json!([]))
        );
    }
    folder.run("check missing.json").fails().says(&["missing.json"]);
}

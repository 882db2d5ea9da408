//! Colours, transparency, metals and texture transforms, as their programs mean them.

use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::gltf::{Gltf, data_uri};
use crate::support::{Folder, assert_near, image_of, sample_text};

fn pbr(glb: &Glb) -> &Value {
    &glb.json["materials"][0]["pbrMetallicRoughness"]
}

/// Where each vertex looks up a texture.
fn lookups(glb: &Glb, reference: &Value) -> Vec<f64> {
    let stated = &reference["extensions"]["KHR_texture_transform"];
    let pair = |key: &str, default: f32| {
        serde_json::from_value::<[f32; 2]>(stated[key].clone()).map_or(Vec2::splat(default), Vec2::from)
    };
    let angle = -stated["rotation"].as_f64().unwrap_or(0.0) as f32;
    let transform = Affine2::from_scale_angle_translation(pair("scale", 1.0), angle, pair("offset", 0.0));
    let uvs = glb.attribute(0, "TEXCOORD_0");
    uvs.chunks(2)
        .flat_map(|uv| {
            transform.transform_point2(Vec2::new(uv[0] as f32, uv[1] as f32)).as_dvec2().to_array()
        })
        .collect()
}

/// How often the base colour repeats along U and V.
fn repeats(glb: &Glb) -> [f64; 2] {
    let lookups = lookups(glb, &pbr(glb)["baseColorTexture"]);
    [0, 1].map(|axis| {
        let values = || lookups.iter().skip(axis).step_by(2).copied();
        values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min)
    })
}

#[test]
fn a_distance_uv_repeats_as_asked_whatever_the_texture_transform() {
    let folder = Folder::of_meshes();
    for (mesh, across) in [("tile.gltf", 1.0), ("tile-packed.glb", 1.0), ("blender-metal.obj", 4.0)] {
        folder.run(&format!("bend {mesh} --along line.csv --uv 10 -o out.glb")).succeeds();
        assert_near(&repeats(&folder.glb("out.glb")), &[1.0, across], 1e-3);
    }
}

#[test]
fn moving_a_transform_into_the_uvs_keeps_the_other_textures_in_place() {
    let mut gltf = Gltf::textured(&data_uri(&image_of([9; 3], "png")));
    gltf.set_floats("TEXCOORD_0", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    let texture = |change: Value| json!({ "index": 0.0, "extensions": { "KHR_texture_transform": change } });
    gltf.0["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
        texture(json!({ "scale": [4, 4], "offset": [0.5, 0.25] }));
    gltf.0["materials"][0]["emissiveTexture"] = texture(json!({ "scale": [2, 3], "rotation": 0.3 }));
    let folder = Folder::new();
    folder.write("a.gltf", gltf.0.to_string());
    // These give the base colour the U that it had.
    let [plain, replaced] =
        ["", "--uv every=0.25,offset=-0.125"].map(|flags| folder.straight("a.gltf", flags));
    for key in ["/materials/0/emissiveTexture", "/materials/0/pbrMetallicRoughness/baseColorTexture"] {
        let [before, after] = [&plain, &replaced].map(|glb| lookups(glb, glb.json.pointer(key).unwrap()));
        assert_near(&after, &before, 1e-4);
    }
}

#[test]
fn blenders_fbx_has_its_colours_and_its_tiling() {
    let folder = Folder::of_meshes();
    assert_near(&folder.straight("blender-colour.fbx", "").attribute(0, "COLOR_0")[..1], &[0.2], 0.005);
    assert_near(&repeats(&folder.straight("blender-tiling.fbx", "")), &[4.0, 4.0], 1e-5);
}

#[test]
fn fbx_glass_is_transparent_and_a_default_factor_is_not() {
    let (folder, glass) = (Folder::new(), sample_text("meshes/glass.fbx"));
    let without_opacity = glass.replace("\"Opacity\"", "\"Other\"");
    for (text, alpha) in [
        (glass.clone(), 0.3),
        (glass.replace(",0.7", ",1"), 0.3),
        (without_opacity.replace(",0.7", ",1"), 1.0),
    ] {
        let glb = folder.write("a.fbx", text).straight("a.fbx", "");
        assert_near(&[pbr(&glb)["baseColorFactor"][3].as_f64().unwrap()], &[alpha], 1e-6);
        assert_eq!(glb.json["materials"][0]["alphaMode"] == "BLEND", alpha < 1.0);
    }
}

#[test]
fn a_reflecting_mtl_is_a_metal_unless_it_says_otherwise() {
    let (folder, library) = (Folder::of_meshes(), sample_text("meshes/blender-metal.mtl"));
    for (text, metallic) in [
        (library.clone(), 1.0),
        (library.replace("illum 3", "illum 2"), 0.0),
        (library.replace("Ni", "Pm 0.25\nNi"), 0.25),
    ] {
        let glb = folder.write("blender-metal.mtl", text).straight("blender-metal.obj", "");
        assert_eq!(pbr(&glb)["metallicFactor"], metallic);
    }
}

#[test]
fn a_separate_alpha_map_joins_the_colour_map() {
    let folder = Folder::of_meshes();
    folder.write("colour.png", image_of([10, 20, 30], "png")).write("mask.png", image_of([64; 3], "png"));
    let texel = || {
        let glb = folder.straight("mask.obj", "");
        assert_eq!(glb.json["materials"][0]["alphaMode"], "BLEND");
        image::load_from_memory(glb.image(&pbr(&glb)["baseColorTexture"])).unwrap().into_rgba8()[(1, 1)].0
    };
    assert_eq!(texel(), [10, 20, 30, 64]);
    folder.write("mask.mtl", "newmtl wire\nmap_d mask.png\n");
    assert_eq!(texel(), [255, 255, 255, 64]);
    folder.write("mask.mtl", "newmtl wire\nmap_Kd -s 2 2 colour.png\nmap_d mask.png\n");
    folder.straighten("mask.obj", "").succeeds().says(&["\"mask\" is left out", "alpha channel"]);
}

//! FBX. `integrations/blender/test` also tries the binary files that Blender writes.

use glam::DVec3;

use crate::glb::bounds;
use crate::support::{Folder, assert_near, image_of};

const SIGN: &str = include_str!("samples/sign.fbx");

#[test]
fn units_axes_and_transforms_are_converted() {
    let folder = Folder::new();
    folder.write("sign.fbx", SIGN).straighten("sign.fbx", "").succeeds().says(&["paint.tga\" was not found"]);
    let glb = folder.glb("out.glb");
    let sign = &glb.primitives()[0];
    let corners = bounds(sign.positions.clone()).map(|corner| corner.to_array());
    assert_near(corners.as_flattened(), &[0.0, 0.5, -3.0, 2.0, 1.5, -3.0], 1e-6);
    assert!(sign.faces_outward() && sign.normals.iter().all(|normal| normal.abs_diff_eq(DVec3::Z, 1e-6)));
    for (position, uv) in sign.positions.iter().zip(glb.attribute(0, "TEXCOORD_0").chunks(2)) {
        assert_near(uv, &[position.x / 2.0, 1.0 - 0.25 * (position.y - 0.5)], 1e-6);
    }
    assert_eq!(glb.json["meshes"][0]["primitives"][0]["extras"]["name"], "sign");
}

#[test]
fn a_texture_is_found_beside_the_file_and_becomes_a_png() {
    let folder = Folder::new();
    folder.write("sign.fbx", SIGN).write("paint.tga", image_of([9, 99, 199], "tga"));
    folder.straighten("sign.fbx", "").succeeds();
    let glb = folder.glb("out.glb");
    let png = glb.image(&glb.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]);
    let image = image::load_from_memory_with_format(png, image::ImageFormat::Png).unwrap().into_rgb8();
    assert_eq!((image[(1, 1)].0, &glb.json["materials"][0]["name"]), ([9, 99, 199], &"board".into()));
}

#[test]
fn a_damaged_file_is_named() {
    let folder = Folder::new();
    folder.write("sign.fbx", SIGN.replace("0,1,2,-4", "0,1,77,-4"));
    folder.straighten("sign.fbx", "").fails().says(&["sign.fbx: ", "bytes read"]);
    folder.write("sign.fbx", &SIGN[..SIGN.find("200,0,100").unwrap()]);
    folder.straighten("sign.fbx", "").fails().says(&["sign.fbx: ", "export it again"]);
}

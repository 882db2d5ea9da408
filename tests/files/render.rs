//! `splinebend render`, by the pixels of its pictures.

use image::RgbImage;
use serde_json::{Value, json};

use crate::support::{Folder, image_of, repository, scene_of};

const SIZE: [u32; 2] = [200, 100];

/// Seen from +Z.
fn render(folder: &Folder, scene: &Value) -> RgbImage {
    folder.write("scene.json", scene.to_string());
    folder.run("render scene.json -o out.png --width 200 --height 100 --yaw 0 --pitch 0").succeeds();
    let picture = image::load_from_memory(&folder.read("out.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), SIZE.into());
    picture
}

/// The root, bent into half a circle that stands on its ends.
fn arch(center: f64) -> Value {
    let mut scene = scene_of(repository("examples/scenes/root.glb").to_str().unwrap());
    scene["splines"]["road"]["nodes"] = json!([
        { "position": [center - 10.0, 0, 0], "handle_out": [0, 5.523, 0] },
        { "position": [center, 10, 0], "handle_out": [5.523, 0, 0] },
        { "position": [center + 10.0, 0, 0], "handle_out": [0, -5.523, 0] },
    ]);
    scene
}

/// Bark is brown; the backdrop and the shadow are not.
fn bark(picture: &RgbImage) -> Vec<[f64; 2]> {
    let brown =
        picture.enumerate_pixels().filter(|(.., pixel)| i32::from(pixel[0]) > i32::from(pixel[2]) + 8);
    brown.map(|(x, y, _)| [x, y].map(f64::from)).collect()
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_draws_the_mesh_bent_framed_and_lit() {
    let picture = render(&Folder::new(), &arch(0.0));
    let bark = bark(&picture);
    assert!(bark.len() > 2000, "only {} pixels of the mesh", bark.len());
    let range = |axis: usize| {
        bark.iter().fold((f64::MAX, 0.0), |(min, max), at| (min.min(at[axis]), at[axis].max(max)))
    };
    let ((left, right), (top, bottom)) = (range(0), range(1));
    assert!(left > 0.0 && right < 199.0 && top > 0.0 && bottom < 99.0, "the mesh is cut off");
    let outer = 0.5 * (right - left);
    assert!(outer > 80.0 && (bottom - top - outer).abs() < 0.1 * outer, "no half circle fills the picture");
    for [x, y] in &bark {
        let radius = (x - 0.5 * (left + right)).hypot(y - bottom) / outer;
        assert!((0.75..1.06).contains(&radius), "({x}, {y}) is off the arch");
    }
    let reds = bark.iter().map(|&[x, y]| picture[(x as u32, y as u32)][0]);
    assert!(reds.collect::<std::collections::HashSet<_>>().len() > 64, "the mesh is not shaded");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_draws_a_distant_scene_as_it_draws_a_near_one() {
    let folder = Folder::new();
    let (near, far) = (render(&folder, &arch(0.0)), render(&folder, &arch(5e7)));
    let differing = near.iter().zip(far.iter()).filter(|(near, far)| near.abs_diff(**far) > 2).count();
    assert!(differing < 20, "{differing} values differ");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_draws_only_the_backdrop_for_zero_copies() {
    let mut scene = arch(0.0);
    scene["bends"][0] = json!({ "mesh": "tile", "spline": "road", "fill": "fit", "count": 0 });
    assert_eq!(bark(&render(&Folder::new(), &scene)).len(), 0);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_draws_base_colors_and_textures() {
    let folder = Folder::new();
    let squares = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 5 0\nv 1 5 0\nv 2 5 0\nvt 0.5 0.5\n\
                   usemtl red\nf 1 2 5 4\nusemtl painted\nf 2/1 3/1 6/1 5/1\n";
    folder.write("a.obj", squares).write("green.png", image_of([0, 255, 0], "png"));
    folder.write("a.mtl", "newmtl red\nKd 1 0 0\nnewmtl painted\nmap_Kd green.png\n");
    let picture = render(&folder, &scene_of("a.obj"));
    let (left, right) = (picture[(70, 50)], picture[(130, 50)]);
    assert!(left[0] > 180 && left[1] < 60 && right[1] > 180 && right[0] < 60, "{left:?} and {right:?}");
}

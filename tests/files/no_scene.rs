//! Reading a mesh file and writing baked results, with no scene in between.

use serde_json::json;
use splinebend::io::{BakedFile, ErrorKind, MeshFile, ReadOptions, Scene};
use splinebend::{
    Backend, Baked, Baker, Bend, CustomAttribute, DistanceUv, Fill, Mesh, MeshData, Node, Profile, Spline,
    bake,
};

use crate::support::{Folder, image_of};

fn folder() -> Folder {
    let folder = Folder::new();
    folder
        .write("post.obj", include_str!("samples/post.obj"))
        .write("post.mtl", format!("{}map_Kd paint.png\n", include_str!("samples/post.mtl")))
        .write("paint.png", image_of([200, 0, 0], "png"))
        .write("tile.gltf", include_str!("samples/tile.gltf"));
    folder
}

fn bent(data: MeshData, bend: Bend) -> Baked {
    let spline = Spline::new([[5.0, 0.0, 0.0], [7.0, 1.0, 3.0], [12.0, 0.0, 0.0]].map(Node::new)).unwrap();
    bake(&Mesh::new(data).unwrap(), &spline, bend).unwrap()
}

#[test]
fn the_result_is_the_same_as_a_scenes() {
    let folder = folder();
    for (source, output) in [("post.obj", "out.glb"), ("post.obj", "out.obj"), ("tile.gltf", "out.glb")] {
        let nodes = [[5, 0, 0], [7, 1, 3], [12, 0, 0]].map(|position| json!({ "position": position }));
        let text = json!({
            "version": 1,
            "meshes": { "part": { "file": source } },
            "splines": { "path": { "nodes": nodes } },
            "bends": [{ "mesh": "part", "spline": "path", "fill": "fit" }, { "mesh": "part", "spline": "path", "uv": { "every": 2, "offset": 0.5 } }],
        });
        let scene = Scene::parse(&text.to_string(), folder.path(""), ReadOptions::default()).unwrap();
        let notes = scene.bake_to(folder.path(output), &mut Baker::new(Backend::Cpu).unwrap()).unwrap().notes;
        let expected = folder.read(output);

        let (source, mut file) =
            (MeshFile::read(folder.path(source), ReadOptions::default()).unwrap(), BakedFile::new());
        assert_eq!((source.materials(), source.inputs()), (scene.materials(), scene.inputs()));
        for bend in [
            Bend::new(Fill::Fit { count: None }),
            Bend::default().with_uv(DistanceUv::new(2.0).with_offset(0.5)),
        ] {
            file.add("part", bent(source.data().clone(), bend), Some(&source)).unwrap();
        }
        folder.write(output, "an earlier file");
        assert_eq!(file.write(folder.path(output)).unwrap(), notes);
        assert!(folder.read(output) == expected);
    }
}

#[test]
fn a_texture_is_read_and_its_source_is_never_overwritten() {
    let folder = folder();
    let source = MeshFile::read(folder.path("post.obj"), ReadOptions::default()).unwrap();
    assert_eq!(source.materials()[0].base_color_texture().unwrap().image, folder.read("paint.png"));
    let mut file = BakedFile::new();
    file.add("post", bent(source.data().clone(), Bend::default()), Some(&source)).unwrap();
    assert_eq!(file.write(folder.path("post.obj")).unwrap_err().kind(), &ErrorKind::OutputIsInput);
}

#[test]
fn a_mesh_from_no_file_is_written_with_what_it_has() {
    let (folder, mut file) = (Folder::new(), BakedFile::new());
    let mut data = Profile::tube(0.1, 6).unwrap().extrude().unwrap();
    data.custom.push(CustomAttribute::Floats(vec![[0.0; 4]; data.positions.len()]));
    let baked = bent(data, Bend::default());
    file.add("hose", baked.clone(), None).unwrap();
    assert!(file.write(folder.path("out.glb")).unwrap()[0].contains("custom attributes"));
    let glb = folder.glb("out.glb");
    let expected = Vec::from_iter(baked.positions.as_flattened().iter().map(|&x| f64::from(x)));
    assert_eq!(glb.attribute(0, "POSITION"), expected);
    assert_eq!(glb.attribute(0, "TEXCOORD_0").len(), 2 * baked.positions.len());

    let spoilers: [fn(&mut Baked); 3] =
        [|baked| baked.normals.clear(), |baked| baked.copies = 9, |baked| baked.positions[0][0] = f32::NAN];
    for spoil in spoilers {
        let mut baked = baked.clone();
        spoil(&mut baked);
        assert!(file.add("hose", baked, None).unwrap_err().to_string().contains("hose"));
    }
}

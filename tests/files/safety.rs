//! Limits, outputs that survive failure, and files that reach for more than they should.

use std::io::ErrorKind::StorageFull;

use serde_json::json;
use splinebend::io::{ErrorKind, replace_file};

use crate::gltf::Gltf;
use crate::support::{Folder, Paths, image_of, scene_of};

#[test]
fn an_absurd_result_is_refused_by_every_command() {
    let folder = Folder::new();
    folder.write("track.csv", "0,0\n5000,0\n");
    for output in ["out.glb", "out.obj"] {
        let outcome =
            folder.run(&format!("bend vase.glb --scale 1e-6 --along track.csv --fill repeat -o {output}"));
        outcome.fails().says(&["output vertices", "over the limit of 100000000", "fewer copies"]);
    }
    let mut scene = scene_of("vase.glb");
    scene["bends"][0] = json!({ "mesh": "tile", "spline": "road", "fill": "fit", "count": 1e30 });
    folder
        .write("scene.json", scene.to_string())
        .run("render scene.json -o out.png")
        .fails()
        .says(&["over the limit"]);
    assert_eq!(folder.names(), ["scene.json", "track.csv", "vase.glb"]);
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = Folder::new();
    std::fs::File::create(folder.path("huge.obj")).unwrap().set_len((1 << 30) + 1).unwrap();
    folder.straighten("huge.obj", "").fails().says(&["huge.obj", "over the limit of 1073741824"]);
}

#[test]
fn an_earlier_output_stands_until_the_new_one_is_whole() {
    let folder = Folder::new();
    folder.write("out.glb", "earlier");
    let failure = replace_file(folder.path("out.glb"), &[], |out| {
        out.write_all(b"half of it").and_then(|()| out.flush())?;
        // What a kill at this moment would leave.
        assert_eq!(folder.read("out.glb"), b"earlier");
        Err(StorageFull.into())
    });
    assert_eq!(failure.unwrap_err().kind(), &ErrorKind::Io(StorageFull));
    assert_eq!(
        (folder.read("out.glb"), folder.names()),
        (b"earlier".to_vec(), vec!["out.glb".into(), "vase.glb".into()])
    );
}

#[test]
fn an_objs_side_files_never_replace_an_input() {
    let folder = Folder::new();
    let library = include_str!("samples/post.mtl");
    folder
        .write("tile.obj", include_str!("samples/post.obj"))
        .write("post.mtl", library)
        .write("a.csv", "0,0\n1,0\n");
    folder.run("bend tile.obj --along a.csv -o post.obj").fails().says(&["post.mtl", "one of the inputs"]);
    assert_eq!(folder.read("post.mtl"), library.as_bytes());
    assert_eq!(folder.names(), ["a.csv", "post.mtl", "tile.obj", "vase.glb"]);
}

#[test]
fn a_reference_outside_the_folder_needs_the_flag() {
    let folder = Folder::new();
    let private = image_of([1, 2, 3], "png");
    folder.write("private.png", &private).write("kit/post.obj", include_str!("samples/post.obj"));
    folder.write("kit/post.mtl", "newmtl paint\nmap_Ke ..\\private.png\n");
    let mut references = vec![
        "../private.png".into(),
        "%2e%2e/private.png".into(),
        folder.path("private.png").display().to_string(),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("private.png"), folder.path("kit/link.png")).unwrap();
        references.push("link.png".into());
    }
    let mut meshes = vec!["kit/post.obj".to_owned()];
    for (number, reference) in references.iter().enumerate() {
        meshes.push(format!("kit/{number}.gltf"));
        folder.write(&meshes[number + 1], Gltf::textured(reference).0.to_string());
    }
    for mesh in meshes {
        folder.straighten(&mesh, "").fails().says(&["leads outside", "--allow-outside"]);
        folder.straighten(&mesh, "--allow-outside").succeeds();
        let glb = folder.glb("out.glb");
        assert_eq!(glb.image(&glb.json["materials"][0]["emissiveTexture"]), private);
    }
}

#[test]
fn a_url_is_never_fetched() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let folder = Folder::new();
    folder.write(
        "a.gltf",
        Gltf::textured(&format!("http://{}/a.png", server.local_addr().unwrap())).0.to_string(),
    );
    folder.straighten("a.gltf", "--allow-outside").succeeds().says(&["never fetched"]);
    assert_eq!(server.accept().unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
}

#[test]
fn names_stay_text() {
    let name = "../x\nv 9 9 9\r\u{2028}mtllib evil \u{1b}[2J#\\";
    let mut gltf = Gltf::textured(&crate::gltf::data_uri(&image_of([0; 3], "png")));
    for items in ["nodes", "materials", "images"] {
        gltf.0[items][0]["name"] = name.into();
    }
    let mut scene = scene_of("a.gltf");
    scene["bends"][0]["name"] = name.into();
    scene["splines"]["road"]["nodes"][1]["scale"] = json!([-1, 1]);
    let folder = Folder::new();
    assert_eq!(folder.write("a.gltf", gltf.0.to_string()).bake(&scene).json["nodes"][0]["name"], name);

    let outcome = folder.run("bake scene.json -o out.obj").succeeds().says(&["inside out"]);
    assert!(!outcome.stderr.contains(['\u{1b}', '\r']));
    assert_eq!(
        folder.names(),
        ["a.gltf", "out.glb", "out.mtl", "out.obj", "out.texture1.png", "scene.json", "vase.glb"]
    );
    let text = String::from_utf8([folder.read("out.obj"), folder.read("out.mtl")].concat()).unwrap();
    let word = "../x_v_9_9_9__mtllib_evil__[2J__";
    let named: Vec<_> = text.lines().filter_map(|line| line.strip_suffix(word)).collect();
    assert_eq!((named, text.matches("evil").count()), (vec!["o ", "g ", "usemtl ", "newmtl "], 4));
}

#[test]
fn a_long_name_is_not_copied_whole_for_each_path() {
    let drawing = format!(r#"<svg><path id="{}" d="M0 0h1M0 1h1"/></svg>"#, "n".repeat(100_000));
    assert_eq!(Paths::of("a.svg", drawing).names[1], format!("all/{}", "n".repeat(255)));
}

#[cfg(unix)]
#[test]
fn a_file_that_the_user_did_not_name_is_not_written_through_a_link() {
    let folder = Folder::of_meshes();
    folder
        .write("notes.txt", "mine")
        .write("out/keep", "")
        .write("road.json", scene_of("mask.obj").to_string());
    for (link, output) in [
        ("road.mtl", "-o out/road.obj"),
        ("road.texture1.png", "-o out/road.obj"),
        ("road.glb", "--out-dir out"),
    ] {
        let path = folder.path(&format!("out/{link}"));
        std::os::unix::fs::symlink("../notes.txt", &path).unwrap();
        folder.run(&format!("bake road.json {output}")).fails().says(&[link, "is a link"]);
        std::fs::remove_file(path).unwrap();
        assert_eq!(
            (folder.read("notes.txt"), folder.path("out").read_dir().unwrap().count()),
            (b"mine".into(), 1)
        );
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new();
    folder.write("a.csv", "0,0\n5,5\n").write("out.obj", "earlier");
    for signal in [2, 15] {
        let arguments = "bend tube --along a.csv --fill fit --count 100000 -o out.obj";
        let mut child = folder.command().args(arguments.split(' ')).spawn().unwrap();
        while !folder.names().iter().any(|name| name.ends_with(".tmp")) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before it could be interrupted");
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(
            (folder.names(), folder.read("out.obj")),
            (["a.csv", "out.obj", "vase.glb"].map(String::from).into(), b"earlier".into())
        );
    }
}

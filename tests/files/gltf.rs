//! glTF meshes in their many forms, and what comes through to the `.glb`.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::glb::Glb;
use crate::support::{Folder, Outcome, assert_near, image_of};

/// A unit square, in the order of a strip.
const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];

/// A document with one node and one primitive, and a buffer for each view.
pub struct Gltf(pub Value);

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

impl Gltf {
    pub fn square() -> Self {
        let mut gltf = Self(json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": {}, "mode": 5 }] }],
            "accessors": [], "bufferViews": [], "buffers": [],
        }));
        gltf.set_floats("POSITION", &SQUARE);
        gltf
    }

    /// With a material whose one texture is at this URI.
    pub fn textured(uri: &str) -> Self {
        let mut gltf = Self::square();
        gltf.set_floats("TEXCOORD_0", &SQUARE[..8]);
        gltf.primitive()["material"] = json!(0);
        gltf.0["materials"] = json!([{ "emissiveTexture": { "index": 0 } }]);
        (gltf.0["textures"], gltf.0["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": uri }]));
        gltf
    }

    fn push(&mut self, key: &str, item: Value) -> usize {
        let items = self.0[key].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let buffer = self.push("buffers", json!({ "uri": data_uri(bytes), "byteLength": bytes.len() }));
        self.push("bufferViews", json!({ "buffer": buffer, "byteLength": bytes.len() }))
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }),
        )
    }

    pub fn set_floats(&mut self, name: &str, values: &[f32]) {
        let accessor =
            self.accessor(bytemuck::cast_slice(values), 5126, &format!("VEC{}", values.len() / 4), 4);
        self.primitive()["attributes"][name] = accessor.into();
    }

    pub fn set_indices(&mut self, mode: u32, indices: &[u8]) {
        let accessor = self.accessor(indices, 5121, "SCALAR", indices.len());
        (self.primitive()["indices"], self.primitive()["mode"]) = (accessor.into(), mode.into());
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    pub fn bend(&self, folder: &Folder) -> Outcome {
        folder.write("a.gltf", self.0.to_string()).straighten("a.gltf", "")
    }

    pub fn bent(&self) -> Glb {
        let folder = Folder::new();
        self.bend(&folder).succeeds();
        folder.glb("out.glb")
    }

    #[track_caller]
    fn assert_is_the_square(&self) {
        let glb = self.bent();
        assert_near(&glb.attribute(0, "POSITION"), &SQUARE.map(f64::from), 1e-6);
        let faces: Vec<f64> = glb.primitives()[0].face_normals().map(|normal| normal.z).collect();
        assert_near(&faces, &[1.0, 1.0], 1e-6);
    }
}

#[test]
fn strips_fans_and_lists_give_the_same_square() {
    Gltf::square().assert_is_the_square();
    for (mode, indices) in [(4, &[0, 1, 2, 2, 1, 3][..]), (5, &[1, 3, 0, 2]), (6, &[0, 1, 3, 2])] {
        let mut gltf = Gltf::square();
        gltf.set_indices(mode, indices);
        gltf.assert_is_the_square();
    }
}

#[test]
fn interleaved_quantized_positions_are_scaled() {
    let mut gltf = Gltf::square();
    let packed: Vec<i16> =
        SQUARE.chunks(3).flat_map(|p| [7, 7, p[0] as i16 * 32767, p[1] as i16 * 32767, 0, 7]).collect();
    let accessor = gltf.accessor(bytemuck::cast_slice(&packed), 5122, "VEC3", 4);
    (gltf.0["accessors"][accessor]["normalized"], gltf.0["accessors"][accessor]["byteOffset"]) =
        (json!(true), json!(4));
    (gltf.0["bufferViews"][1]["byteStride"], gltf.0["extensionsRequired"]) =
        (json!(12), json!(["KHR_mesh_quantization"]));
    gltf.primitive()["attributes"]["POSITION"] = accessor.into();
    gltf.assert_is_the_square();
}

#[test]
fn a_sparse_accessor_overrides_zeros() {
    let mut gltf = Gltf::square();
    let (indices, values) = (gltf.view(&[1, 2, 3]), gltf.view(bytemuck::cast_slice(&SQUARE[3..])));
    let sparse = json!({ "count": 3, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    gltf.0["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": 4, "sparse": sparse });
    gltf.assert_is_the_square();
}

#[test]
fn meshopt_views_are_decoded() {
    let mut packed = vec![0; 1024];
    let length =
        optimesh::vertexcodec::encode_vertex_buffer(&mut packed, bytemuck::cast_slice(&SQUARE), 4, 12);
    let mut gltf = Gltf::square();
    let view = gltf.view(&packed[..length]);
    let compressed =
        json!({ "buffer": view, "byteLength": length, "byteStride": 12, "count": 4, "mode": "ATTRIBUTES" });
    gltf.0["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": compressed });
    gltf.0["buffers"][0]["uri"] = json!("absent-fallback.bin");
    gltf.assert_is_the_square();
    gltf.0["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["byteLength"] = json!(length / 2);
    gltf.bend(&Folder::new()).fails().says(&["a.gltf: buffer view 0", "meshopt"]);
}

#[test]
fn node_transforms_nest_and_a_mirror_keeps_the_faces_outward() {
    let mut gltf = Gltf::square();
    gltf.set_floats("NORMAL", &[0.0, 0.0, 1.0].repeat(4));
    gltf.0["nodes"] = json!([
        { "children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 5, 0, 1] },
        { "mesh": 0, "rotation": [1, 0, 0, 0], "scale": [2, 3, 1], "translation": [0, 0, 7] },
    ]);
    let square = &gltf.bent().primitives()[0];
    assert_near(&square.positions[3].to_array(), &[2.0, 2.0, -7.0], 1e-6);
    assert!(square.faces_outward() && square.normals[0].z > 0.999);
}

#[test]
fn materials_textures_and_attributes_come_through() {
    let (red, blue) = (image_of([255, 0, 0], "png"), image_of([0, 0, 255], "jpg"));
    let mut gltf = Gltf::textured("");
    gltf.set_floats("TEXCOORD_1", &SQUARE[4..]);
    gltf.set_floats("COLOR_0", &SQUARE);
    gltf.set_floats("TANGENT", &[1.0, 0.0, 0.0, -1.0].repeat(4));
    gltf.push("nodes", json!({ "mesh": 1, "name": "bare" }));
    gltf.push("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }));
    gltf.0["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.0["asset"]["copyright"] = json!("Someone");
    gltf.0["images"] = json!([{ "uri": "unused.png" }, { "uri": "my%20maps/blue.jpg" }, { "uri": data_uri(&red), "name": "red" }]);
    gltf.0["samplers"] = json!([{}, { "wrapS": 33071 }]);
    gltf.0["textures"] = json!([{ "source": 0 }, { "source": 1 }, { "source": 2, "sampler": 1 }]);
    let material = |coat: usize, base: usize| {
        json!({
            "name": "lacquer", "extras": { "index": 9 },
            "extensions": { "KHR_materials_clearcoat": { "clearcoatTexture": { "index": coat, "texCoord": 1 } } },
            "pbrMetallicRoughness": { "baseColorTexture": { "index": base, "extensions": { "KHR_texture_transform": { "rotation": 1 } } } },
        })
    };
    gltf.0["materials"] = json!([material(1, 2)]);

    let folder = Folder::new();
    gltf.bend(folder.write("my maps/blue.jpg", &blue)).succeeds();
    let glb = folder.glb("out.glb");
    assert_eq!(glb.json["materials"], json!([material(0, 1)]));
    assert_eq!((glb.image(&json!({ "index": 0 })), glb.image(&json!({ "index": 1 }))), (&blue[..], &red[..]));
    assert_eq!(
        (&glb.json["samplers"], &glb.json["images"][1]["name"]),
        (&json!([{ "wrapS": 33071 }]), &json!("red"))
    );
    assert_eq!(glb.json["extensionsUsed"], json!(["KHR_materials_clearcoat", "KHR_texture_transform"]));
    assert_eq!(glb.json["asset"]["copyright"], "Someone");
    assert_near(&glb.attribute(0, "TEXCOORD_1"), &SQUARE.map(f64::from)[4..], 0.0);
    assert_near(&glb.attribute(0, "COLOR_0")[4..8], &[1.0, 0.0, 0.0, 1.0], 0.0);
    assert_near(&glb.attribute(0, "TANGENT")[..4], &[1.0, 0.0, 0.0, -1.0], 1e-6);
    let bare = &glb.json["meshes"][0]["primitives"][1];
    assert_eq!((bare["attributes"].as_object().unwrap().len(), &bare["extras"]["name"]), (2, &json!("bare")));
}

#[test]
fn what_cannot_come_through_earns_a_warning() {
    let mut gltf = Gltf::textured("absent.png");
    gltf.0["nodes"][0]["skin"] = json!(0);
    gltf.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    gltf.primitive()["attributes"]["_HEAT"] = json!(0);
    gltf.0["meshes"][0]["primitives"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "attributes": { "POSITION": 0 }, "mode": 0 }));
    let folder = Folder::new();
    gltf.bend(&folder).succeeds().says(&[
        "skins",
        "morph targets",
        "points",
        "_HEAT",
        "\"absent.png\" was not found",
    ]);
    assert_eq!(folder.glb("out.glb").json["materials"], json!([{}]));
}

#[test]
fn faults_name_the_file_and_the_place() {
    let refused = |edit: fn(&mut Gltf), phrases: &[&str]| {
        let mut gltf = Gltf::square();
        edit(&mut gltf);
        gltf.bend(&Folder::new()).fails().says(&["a.gltf: "]).says(phrases);
    };
    refused(
        |gltf| gltf.0["extensionsRequired"] = json!(["KHR_gaussian_splatting"]),
        &["KHR_gaussian_splatting", "without that"],
    );
    refused(|gltf| gltf.set_indices(4, &[0, 1, 4]), &["mesh 0", "vertex 4"]);
    refused(|gltf| gltf.set_floats("NORMAL", &[f32::NAN; 12]), &["NORMAL of vertex 0"]);
    refused(|gltf| gltf.0["accessors"][0]["count"] = json!(5), &["accessor 0", "do not fit"]);
    refused(|gltf| gltf.0["nodes"][0]["children"] = json!([0]), &["node 0", "ancestor"]);
    refused(|gltf| gltf.0["buffers"][0]["uri"] = json!("absent.bin"), &["buffer 0", "not found"]);
    refused(
        |gltf| {
            gltf.0["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": 1_u64 << 40 })
        },
        &["over the limit"],
    );
}

#[test]
fn a_file_with_everything_in_data_uris_is_read() {
    let glb = Gltf(serde_json::from_str(include_str!("samples/tile.gltf")).unwrap()).bent();
    assert_near(&glb.attribute(0, "POSITION")[9..], &[2.0, 1.0, 0.0], 1e-6);
    assert_eq!(glb.attribute(0, "TEXCOORD_0"), [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    assert!(glb.image(&json!({ "index": 0 })).starts_with(b"\x89PNG"));
}

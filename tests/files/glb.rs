//! Reads what the command wrote, with no code in common with the library's reader.

use glam::{DQuat, DVec3};
use serde_json::Value;

pub struct Glb {
    pub json: Value,
    binary: Vec<u8>,
}

/// In world space.
pub struct Primitive {
    pub positions: Vec<DVec3>,
    pub normals: Vec<DVec3>,
    pub tangents: Vec<Vec<f64>>,
    pub uvs: Vec<Vec<f64>>,
    pub triangles: Vec<[usize; 3]>,
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

impl Glb {
    pub fn parse(bytes: &[u8]) -> Self {
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!((&bytes[..4], word(4), word(8)), (&b"glTF"[..], 2, bytes.len()));
        let (json, rest) = bytes[20..].split_at(word(12));
        Self {
            json: serde_json::from_slice(json).unwrap(),
            binary: rest.get(8..).unwrap_or_default().to_vec(),
        }
    }

    pub fn view(&self, view: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index(view)];
        &self.binary[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    }

    /// The elements of an accessor; none for `null`.
    pub fn accessor(&self, accessor: &Value) -> Vec<Vec<f64>> {
        if accessor.is_null() {
            return Vec::new();
        }
        let accessor = &self.json["accessors"][index(accessor)];
        let bytes = self.view(&accessor["bufferView"]);
        let numbers: Vec<f64> = match index(&accessor["componentType"]) {
            5123 => bytes.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes).into()).collect(),
            5125 => bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes).into()).collect(),
            _ => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect(),
        };
        numbers.chunks(numbers.len() / index(&accessor["count"])).map(<[f64]>::to_vec).collect()
    }

    /// An attribute of a primitive of the first mesh, as one run of numbers.
    pub fn attribute(&self, primitive: usize, name: &str) -> Vec<f64> {
        self.accessor(&self.json["meshes"][0]["primitives"][primitive]["attributes"][name]).concat()
    }

    /// The bytes of the image that a material's texture reference leads to.
    pub fn image(&self, reference: &Value) -> &[u8] {
        let texture = &self.json["textures"][index(&reference["index"])];
        self.view(&self.json["images"][index(&texture["source"])]["bufferView"])
    }

    pub fn node_names(&self) -> Vec<&str> {
        self.json["nodes"].as_array().unwrap().iter().map(|node| node["name"].as_str().unwrap()).collect()
    }

    /// Those of every node, in order.
    /// The extent of all its vertices.
    pub fn size(&self) -> [f64; 3] {
        let [low, high] = bounds(self.primitives().into_iter().flat_map(|primitive| primitive.positions));
        (high - low).into()
    }

    pub fn triangle_count(&self) -> usize {
        self.primitives().iter().map(|primitive| primitive.triangles.len()).sum()
    }

    pub fn primitives(&self) -> Vec<Primitive> {
        self.json["nodes"].as_array().unwrap().iter().flat_map(|node| self.primitives_of(node)).collect()
    }

    pub fn primitives_of(&self, node: &Value) -> Vec<Primitive> {
        let numbers =
            |key: &str| Some(Vec::from_iter(node[key].as_array()?.iter().map(|x| x.as_f64().unwrap())));
        let rotation = numbers("rotation").map_or(DQuat::IDENTITY, |numbers| DQuat::from_slice(&numbers));
        let scale = numbers("scale").map_or(DVec3::ONE, |numbers| DVec3::from_slice(&numbers));
        let origin = DVec3::from_slice(&numbers("translation").unwrap());
        let read = |primitive: &Value| {
            let attribute = |name: &str| self.accessor(&primitive["attributes"][name]);
            let vectors = |name: &str| attribute(name).into_iter().map(|value| DVec3::from_slice(&value));
            let indices = self.accessor(&primitive["indices"]).concat();
            Primitive {
                positions: vectors("POSITION")
                    .map(|position| origin + rotation * (position * scale))
                    .collect(),
                normals: vectors("NORMAL").map(|normal| rotation * (normal / scale)).collect(),
                tangents: attribute("TANGENT"),
                uvs: attribute("TEXCOORD_0"),
                triangles: indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners| corners.map(|i: f64| i as usize))
                    .collect(),
            }
        };
        let primitives =
            node.get("mesh").map(|mesh| self.json["meshes"][index(mesh)]["primitives"].as_array().unwrap());
        primitives.into_iter().flatten().map(read).collect()
    }
}

impl Primitive {
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|vertex| self.positions[vertex]))
    }

    /// Each triangle's normal, twice as long as its area.
    pub fn face_normals(&self) -> impl Iterator<Item = DVec3> {
        self.corners().map(|[a, b, c]| (b - a).cross(c - a))
    }

    /// Whether the winding agrees with the normals, on the whole.
    pub fn faces_outward(&self) -> bool {
        let shading =
            self.triangles.iter().map(|triangle| triangle.iter().map(|&vertex| self.normals[vertex]).sum());
        self.face_normals().zip(shading).map(|(face, shading)| face.dot(shading)).sum::<f64>() > 0.0
    }
}

/// The least and the greatest corner.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points
        .into_iter()
        .fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], point| [min.min(point), max.max(point)])
}

//! The vertices and triangles of one glTF primitive.

use super::accessor::Accessor;
use super::container::Document;
use super::draco::{self, Decoded};
use super::json::{self, item};
use crate::MeshData;
use crate::io::kit::Kit;
use crate::io::model::MAX_UV_SETS;
use crate::io::{Error, Result};
use crate::mesh::compact;

pub(super) const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Some vertices of a primitive that has `count` of them.
pub(super) struct Attributes<'a> {
    document: &'a Document<'a>,
    primitive: &'a json::Primitive,
    decoded: Option<Decoded>,
    count: usize,
    vertices: Vec<u32>,
}

impl<'a> Attributes<'a> {
    /// With the triangles' indices. A primitive that shares its arrays with others takes only the vertices that it uses.
    pub fn open(
        document: &'a Document,
        primitive: &'a json::Primitive,
        is_shared: bool,
        kit: &Kit,
    ) -> Result<(Self, Vec<u32>)> {
        let mut decoded = draco::decode(document, primitive)?;
        let (count, indices) = match &mut decoded {
            Some(decoded) => (decoded.count, std::mem::take(&mut decoded.indices)),
            None => {
                let count = Accessor::open(document, primitive.attributes["POSITION"], &[3])?.count;
                let has_room = |triangles: usize| {
                    kit.check_room(
                        if is_shared { count.min(triangles.saturating_mul(3)) } else { count },
                        triangles,
                    )
                };
                (count, triangles(document, primitive, count, has_room)?)
            }
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(Error::corrupt(format!(
                "a triangle uses vertex {index}, and there are only {count}"
            )));
        }
        let (vertices, indices) =
            if is_shared { compact(&indices) } else { ((0..count as u32).collect(), indices) };
        Ok((Self { document, primitive, decoded, count, vertices }, indices))
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// The mesh, with its morph targets added at these weights.
    pub fn mesh(&self, indices: Vec<u32>, weights: &[f32]) -> Result<MeshData> {
        let mut data = MeshData::new(self.morphed("POSITION", &[3], weights)?, indices);
        data.normals = self.morphed("NORMAL", &[3], weights)?;
        data.tangents = self.morphed("TANGENT", &[4], weights)?;
        data.colors = self.morphed("COLOR_0", &[3, 4], weights)?;
        let uv_names = (0..MAX_UV_SETS).map(|set| format!("TEXCOORD_{set}"));
        for name in uv_names.take_while(|name| self.primitive.attributes.contains_key(name)) {
            data.uv_sets.push(self.morphed(&name, &[2], weights)?);
        }
        Ok(data)
    }

    fn morphed<const N: usize>(
        &self,
        name: &str,
        widths: &[usize],
        weights: &[f32],
    ) -> Result<Vec<[f32; N]>> {
        let mut values: Vec<[f32; N]> = self.read(name, widths)?;
        for (target, weight) in
            self.primitive.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0)
        {
            let Some(&index) = target.get(name) else { continue };
            // A tangent's offset has no handedness, and a colour's may have no alpha.
            let accessor = Accessor::open(self.document, index, &[N, N.min(3)])?;
            for (value, offset) in values.iter_mut().zip(self.values::<N>(name, &accessor)?) {
                (0..accessor.width).for_each(|i| value[i] += weight * offset[i]);
            }
        }
        Ok(values)
    }

    /// Nothing if the primitive lacks the attribute.
    pub fn read<const N: usize>(&self, name: &str, widths: &[usize]) -> Result<Vec<[f32; N]>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let accessor = match self.decoded.as_ref().and_then(|decoded| decoded.attributes.get(name)) {
            Some(values) => {
                Accessor::over(values, item(&self.document.root.accessors, index, "accessor")?, widths)?
            }
            None => Accessor::open(self.document, index, widths)?,
        };
        self.values(name, &accessor)
    }

    fn values<const N: usize>(&self, name: &str, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        if accessor.count != self.count {
            let problem = format!("{name} has {} values for {} vertices", accessor.count, self.count);
            return Err(Error::corrupt(problem));
        }
        let values: Vec<[f32; N]> = self
            .vertices
            .iter()
            .map(|&vertex| accessor.get(vertex as usize).map(|value| value as f32))
            .collect();
        match values.iter().position(|value| !value.iter().all(|number| number.is_finite())) {
            Some(at) => {
                Err(Error::corrupt(format!("{name} of vertex {} is not a finite number", self.vertices[at])))
            }
            None => Ok(values),
        }
    }
}

/// A list, a strip or a fan of `count` vertices, as a list. `has_room` is asked about the number of triangles first.
fn triangles(
    document: &Document,
    primitive: &json::Primitive,
    count: usize,
    has_room: impl Fn(usize) -> Result<()>,
) -> Result<Vec<u32>> {
    let listed = primitive.indices.map(|index| Accessor::open(document, index, &[1])).transpose()?;
    let corners = listed.as_ref().map_or(count, |listed| listed.count);
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let triangles = match mode {
        TRIANGLES if corners.is_multiple_of(3) => corners / 3,
        TRIANGLE_STRIP | TRIANGLE_FAN => corners.saturating_sub(2),
        _ => {
            return Err(Error::corrupt(format!("{corners} vertices in mode {mode} make no whole triangles")));
        }
    };
    has_room(triangles)?;
    let corners_of = |i: usize| match mode {
        TRIANGLE_STRIP => [i, i + 1 + i % 2, i + 2 - i % 2],
        TRIANGLE_FAN => [i + 1, i + 2, 0],
        _ => [3 * i, 3 * i + 1, 3 * i + 2],
    };
    let vertex_at =
        |corner: usize| listed.as_ref().map_or(corner as u32, |listed| listed.get::<1>(corner)[0] as u32);
    Ok((0..triangles).flat_map(corners_of).map(vertex_at).collect())
}

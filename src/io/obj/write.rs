//! Writing baked bends as an OBJ file, with an MTL file and textures beside it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::{Affine2, DVec3, Vec3};
use indexmap::{IndexMap, IndexSet};

use crate::io::classic::srgb_from_linear;
use crate::io::export::{Export, Node, Surface};
use crate::io::material::{number, numbers};
use crate::io::output::Output;
use crate::io::{Material, Result, Texture, Wrap};

/// Fills `output`, writes its side files, and returns what OBJ cannot hold.
pub(in crate::io) fn write(
    export: &Export,
    path: &Path,
    inputs: &[PathBuf],
    output: &mut Output,
) -> Result<Vec<&'static str>> {
    let parts = || export.shapes.iter().flat_map(|shape| &shape.surfaces);
    // Spaces may stay in a file's name, since it ends its line.
    let stem =
        path.file_stem().unwrap_or_default().to_string_lossy().replace(|c| c != ' ' && is_syntax(c), "_");
    let mut library = Library { stem: stem.trim_start_matches([' ', '-']), ..Library::default() };
    for material in parts().filter_map(|part| part.material) {
        library.add(material, &export.materials[material]);
    }
    library.losses.extend(parts().any(|part| part.label.has_tangents).then_some("tangents"));
    library.losses.extend(parts().any(|part| part.label.uv_sets > 1).then_some("more than one UV set"));

    output.fill(|out| {
        writeln!(out, "# splinebend {}", env!("CARGO_PKG_VERSION"))?;
        if !library.names.is_empty() {
            writeln!(out, "mtllib {}.mtl", library.stem)?;
        }
        let mut written = Counts::default();
        for node in &export.nodes {
            writeln!(out, "o {}", word(&node.name))?;
            for surface in &export.shapes[node.shape].surfaces {
                surface.label.name.iter().try_for_each(|name| writeln!(out, "g {}", word(name)))?;
                if !library.names.is_empty() {
                    writeln!(
                        out,
                        "usemtl {}",
                        surface.material.map_or(PLAIN, |index| &library.names[&index])
                    )?;
                }
                write_surface(
                    out,
                    node,
                    surface,
                    surface.material.map(|index| &export.materials[index]),
                    &mut written,
                )?;
            }
        }
        Ok(())
    })?;

    // Nothing is replaced until everything has been written.
    let mut outputs = Vec::new();
    let mtl = (!library.names.is_empty()).then(|| (format!("{}.mtl", library.stem), library.text()));
    let images = library.images.iter().map(|(bytes, name)| (name, *bytes));
    for (name, bytes) in images.chain(mtl.iter().map(|(name, text)| (name, text.as_bytes()))) {
        let mut side = Output::create_unnamed(&path.with_file_name(name), inputs)?;
        side.fill(|out| out.write_all(bytes))?;
        outputs.push(side);
    }
    outputs.into_iter().try_for_each(Output::commit)?;
    Ok(library.losses.into_iter().collect())
}

/// The material of a part with none, which would otherwise take that of the part before.
const PLAIN: &str = "splinebend.plain";

#[derive(Default)]
struct Counts {
    vertices: u64,
    uvs: u64,
}

fn write_surface(
    out: &mut dyn Write,
    node: &Node,
    surface: &Surface,
    material: Option<&Material>,
    written: &mut Counts,
) -> io::Result<()> {
    // As many decimals as the f32 offsets from the origin are good for.
    let reach =
        surface.positions().map(|position| Vec3::from(position).abs().max_element()).fold(0.0, f32::max);
    let decimals = (7.0 - reach.log10().floor()).clamp(6.0, 20.0) as usize;
    let mut colors = surface.label.has_colors.then(|| surface.colors());
    for DVec3 { x, y, z } in surface.positions().map(|position| node.point(position)) {
        write!(out, "v {x:.decimals$} {y:.decimals$} {z:.decimals$}")?;
        match colors.as_mut().and_then(Iterator::next).map(|color| color.map(srgb_from_linear)) {
            Some([r, g, b, _]) => writeln!(out, " {r:.5} {g:.5} {b:.5}")?,
            None => writeln!(out)?,
        }
    }
    for DVec3 { x, y, z } in surface.values(|copies| copies.normals).map(|normal| node.normal(normal)) {
        writeln!(out, "vn {x:.6} {y:.6} {z:.6}")?;
    }

    // The one UV set is the base colour's, with its transform applied.
    let texture = material.and_then(Material::base_color_texture);
    let transform =
        texture.map_or(Affine2::IDENTITY, |texture| Affine2::from_cols_array_2d(&texture.transform));
    let uvs = Some(texture.map_or(0, |texture| texture.uv_set)).filter(|&set| set < surface.label.uv_sets);
    for uv in uvs.into_iter().flat_map(|set| surface.uvs(set)).map(|uv| transform.transform_point2(uv.into()))
    {
        writeln!(out, "vt {} {}", uv.x, 1.0 - uv.y)?;
    }
    for (corner, index) in
        surface.triangles(node.is_mirrored()).flatten().map(|index| u64::from(index) + 1).enumerate()
    {
        let (start, end) = [("f ", ""), (" ", ""), (" ", "\n")][corner % 3];
        let (vertex, uv) = (written.vertices + index, written.uvs + index);
        match uvs {
            Some(_) => write!(out, "{start}{vertex}/{uv}/{vertex}{end}")?,
            None => write!(out, "{start}{vertex}//{vertex}{end}")?,
        }
    }
    written.vertices += surface.vertex_count();
    written.uvs += uvs.map_or(0, |_| surface.vertex_count());
    Ok(())
}

/// The MTL file and its images. Their names come from the output's, never from an input.
#[derive(Default)]
struct Library<'a> {
    stem: &'a str,
    /// By a material's index in the export.
    names: IndexMap<usize, String>,
    taken: IndexSet<String>,
    statements: Vec<String>,
    /// File names, by contents.
    images: IndexMap<&'a [u8], String>,
    losses: BTreeSet<&'static str>,
}

impl<'a> Library<'a> {
    fn add(&mut self, index: usize, material: &'a Material) {
        if self.names.contains_key(&index) {
            return;
        }
        let mut name = word(material.name().unwrap_or("material"));
        while name == PLAIN || !self.taken.insert(name.clone()) {
            name += &format!(".{index}");
        }
        let (json, pbr) = (&material.json, &material.json["pbrMetallicRoughness"]);
        let ([r, g, b, alpha], roughness) = (material.base_color(), material.roughness());
        let emission = numbers(&json["emissiveFactor"], [0.0; 3]).map(|value| value.to_string());
        self.statements.extend([
            format!("\nnewmtl {name}"),
            format!("Kd {r} {g} {b}"),
            format!("Ke {}", emission.join(" ")),
            format!("d {}", if json["alphaMode"] == "BLEND" { alpha } else { 1.0 }),
            format!("Ns {}", 1000.0 * (1.0 - roughness).powi(2)),
            format!("Pr {roughness}"),
            format!("Pm {}", number(&pbr["metallicFactor"], 1.0)),
        ]);
        let color = material.base_color_texture();
        let maps = [
            ("map_Kd", color),
            ("map_d", color.filter(|_| material.alpha_cutoff() > 0.0)),
            ("map_Ke", material.texture(&json["emissiveTexture"])),
            ("map_Bump", material.texture(&json["normalTexture"])),
        ];
        for (keyword, texture) in maps {
            texture.into_iter().for_each(|texture| self.add_map(keyword, texture));
        }
        let has_more_maps = pbr.get("metallicRoughnessTexture").or(json.get("occlusionTexture")).is_some();
        self.losses.extend(has_more_maps.then_some("roughness, metal and occlusion textures"));
        self.losses.extend(json.get("extensions").map(|_| "material extensions"));
        self.names.insert(index, name);
    }

    fn add_map(&mut self, keyword: &str, texture: Texture<'a>) {
        let extension = match texture.image {
            [0x89, ..] => "png",
            [0xff, ..] => "jpg",
            _ => return self.losses.extend(["textures other than PNG and JPEG"]),
        };
        let fresh = format!("{}.texture{}.{extension}", self.stem, self.images.len() + 1);
        let file = self.images.entry(texture.image).or_insert(fresh);
        let clamp = if texture.wrap == [Wrap::Clamp; 2] { "-clamp on " } else { "" };
        self.statements.push(format!("{keyword} {clamp}{file}"));
    }

    fn text(&self) -> String {
        format!("newmtl {PLAIN}\nKd 1 1 1\n{}\n", self.statements.join("\n"))
    }
}

/// Whether a character could end a word or a line, continue one, or start a comment.
fn is_syntax(c: char) -> bool {
    c.is_whitespace() || c.is_control() || c == '#' || c == '\\'
}

/// A name as one word that can only be read as a name.
fn word(name: &str) -> String {
    if name.is_empty() { "unnamed".into() } else { name.replace(is_syntax, "_") }
}

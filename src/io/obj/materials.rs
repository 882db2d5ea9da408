//! MTL files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::parse::{Obj, for_each_statement, number};
use crate::io::classic::{Classic, Map, Slot};
use crate::io::images::Images;
use crate::io::loader::{Loader, folder_of, missing};
use crate::io::{Error, Material, Result, text};

/// The materials that the file uses, by name. One that no library has keeps just its name.
pub(super) fn read_materials(
    obj: &Obj,
    path: &Path,
    loader: &mut Loader,
) -> Result<IndexMap<String, Material>> {
    let used = obj.groups.iter().filter_map(|group| group.material.clone());
    let materials = used
        .map(|name| (name.clone(), Entry { classic: Classic::new(name), ambient: 1.0, ..Entry::default() }))
        .collect();
    let mut reader = Reader { images: Images::new(path), materials, defined: HashSet::new(), loader };
    let libraries = libraries(obj, path, reader.loader)?;
    for library in &libraries {
        let bytes = reader.loader.read(library)?;
        reader.read(&text::decode(&bytes), folder_of(library)).map_err(|error| error.in_file(library))?;
    }
    for name in reader.materials.keys().filter(|name| !reader.defined.contains(*name)) {
        reader
            .loader
            .note(path, format!("the material {name:?} is in no MTL file at hand, so it is plain white"));
    }
    let Reader { mut images, materials, loader, .. } = reader;
    let finish = |(name, Entry { mut classic, metallic, ambient, reflects })| {
        classic.metallic = Option::unwrap_or(metallic, if reflects { ambient } else { 0.0 });
        (name, images.finish(classic, loader))
    };
    Ok(materials.into_iter().map(finish).collect())
}

/// A material, with the statements that only count together.
#[derive(Default)]
struct Entry {
    classic: Classic,
    metallic: Option<f32>,
    /// Without `Pm`, Blender writes a metal as one that reflects, with its metallic factor as the ambient colour.
    ambient: f32,
    reflects: bool,
}

fn libraries(obj: &Obj, path: &Path, loader: &mut Loader) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for statement in &obj.libraries {
        let mut locate = |name: &str| loader.locate(path, folder_of(path), name.trim_matches('"'));
        // Spaces may be within one name, or between several.
        let own = match locate(statement)? {
            Some(whole) => vec![whole],
            None => statement
                .split_whitespace()
                .filter_map(|name| locate(name).transpose())
                .collect::<Result<_>>()?,
        };
        if own.is_empty() {
            loader.note(path, format!("its materials are left out: {}", missing(statement)));
        }
        found.extend(own);
    }
    Ok(found)
}

struct Reader<'a> {
    images: Images<'a>,
    materials: IndexMap<String, Entry>,
    defined: HashSet<String>,
    loader: &'a mut Loader,
}

impl Reader<'_> {
    fn read(&mut self, text: &str, folder: &Path) -> Result<()> {
        let mut current = None;
        for_each_statement(text, |keyword, rest| {
            if keyword == "newmtl" {
                current = self.materials.get_index_of(&text::name(rest));
                self.defined.insert(text::name(rest));
            }
            current.map_or(Ok(()), |material| self.set(material, keyword, rest, folder))
        })
    }

    fn set(&mut self, material: usize, keyword: &str, rest: &str, folder: &Path) -> Result<()> {
        let Entry { classic: material, metallic, ambient, reflects } = &mut self.materials[material];
        let last = || number(rest.split_whitespace().last().unwrap_or_default()).map(|value| value as f32);
        match keyword {
            "kd" => material.color = color(rest)?,
            "ke" => material.emission = color(rest)?,
            "d" => material.opacity = last()?,
            // Exporters disagree on whether 1 is clear or solid, and nobody means a surface to vanish.
            "tr" if material.opacity == 1.0 && last()? < 1.0 => material.opacity = 1.0 - last()?,
            "ns" if material.roughness.is_none() => {
                material.roughness = Some(1.0 - (last()?.clamp(0.0, 1000.0) / 1000.0).sqrt());
            }
            "pr" => material.roughness = Some(last()?),
            "pm" => *metallic = Some(last()?),
            "ka" => *ambient = color(rest).map_or(0.0, |color| color.iter().sum::<f32>() / 3.0),
            "illum" => *reflects = matches!(rest, "3" | "6"),
            "map_kd" | "map_d" | "map_ke" | "norm" | "map_bump" | "bump" => {
                material.has_alpha_map |= keyword == "map_d";
                let (reference, options) = MapOptions::parse(rest);
                let Some(image) = self.images.load(folder, reference, self.loader)? else { return Ok(()) };
                let slot = match keyword {
                    "map_kd" => Slot::Color,
                    "map_d" => Slot::Alpha,
                    "map_ke" => Slot::Emission,
                    // Blender, among others, writes its normal maps as bump maps.
                    _ if keyword == "norm" || image.looks_like_normals() => Slot::Normal,
                    _ => {
                        self.images.leave_out(
                            reference,
                            "glTF has no height maps; bake it to a normal map",
                            self.loader,
                        );
                        return Ok(());
                    }
                };
                let MapOptions { offset, scale, is_clamped } = options;
                material.maps.push(Map {
                    slot,
                    image,
                    offset,
                    scale,
                    is_clamped: [is_clamped; 2],
                    uv_set: 0,
                });
            }
            _ if keyword.starts_with("map_") || ["disp", "decal", "refl"].contains(&keyword) => {
                self.images.leave_out(MapOptions::parse(rest).0, "glTF has no such kind of map", self.loader);
            }
            _ => {}
        }
        Ok(())
    }
}

/// Red, green and blue, or one number for a grey.
fn color(text: &str) -> Result<[f32; 3]> {
    match text.split_whitespace().map(number).collect::<Result<Vec<_>>>()?[..] {
        [grey] => Ok([grey as f32; 3]),
        [r, g, b, ..] => Ok([r, g, b].map(|value| value as f32)),
        _ => Err(Error::corrupt("this colour does not have three numbers")),
    }
}

struct MapOptions {
    offset: [f32; 2],
    scale: [f32; 2],
    is_clamped: bool,
}

impl MapOptions {
    /// From `-s 2 2 -clamp on my file.png`: the file, and the options.
    fn parse(mut text: &str) -> (&str, Self) {
        let mut options = Self { offset: [0.0; 2], scale: [1.0; 2], is_clamped: false };
        let split =
            |text| str::split_once(text, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
        while let Some((option, rest)) = split(text).filter(|(word, _)| word.starts_with('-')) {
            text = rest;
            let mut values = Vec::new();
            while let Some((word, rest)) =
                split(text).filter(|(word, _)| values.is_empty() || number(word).is_ok())
            {
                values.push(word);
                text = rest;
            }
            let pair = |default: f32| {
                [0, 1].map(|i| {
                    values.get(i).and_then(|word| number(word).ok()).map_or(default, |value| value as f32)
                })
            };
            match option {
                "-o" => options.offset = pair(0.0),
                "-s" => options.scale = pair(1.0),
                "-clamp" => options.is_clamped = values.first() == Some(&"on"),
                _ => {}
            }
        }
        (text.trim_matches('"'), options)
    }
}

//! Lifting materials out of one glTF document, and numbering them again in another.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

use super::container::{Document, read_uri};
use super::json::item;
use crate::io::limits::UNPACKED_BYTES;
use crate::io::loader::{Loader, missing};
use crate::io::material::{Image, StoredTexture};
use crate::io::{Material, Result};

pub(super) fn read_materials(document: &Document, path: &Path, loader: &mut Loader) -> Result<Vec<Material>> {
    let mut reader = Reader { document, path, loader, images: HashMap::new(), image_bytes: 0 };
    let read = |(index, json): (usize, &super::json::Object)| {
        reader.material(json.clone().into()).map_err(|error| error.in_item(format!("material {index}")))
    };
    document.root.materials.iter().enumerate().map(read).collect()
}

struct Reader<'a> {
    document: &'a Document<'a>,
    path: &'a Path,
    loader: &'a mut Loader,
    /// Those read so far; `None` for one that is left out.
    images: HashMap<usize, Option<Arc<Image>>>,
    image_bytes: usize,
}

impl Reader<'_> {
    fn material(&mut self, mut json: Value) -> Result<Material> {
        let mut textures = Vec::new();
        renumber_textures(&mut json, &mut |index| {
            Ok(self.texture(index)?.map(|texture| push(&mut textures, texture)))
        })?;
        Ok(Material { json, textures })
    }

    fn texture(&mut self, index: usize) -> Result<Option<StoredTexture>> {
        let root = self.document.root;
        let mut json = Value::from(item(&root.textures, index, "texture")?.clone());
        if let Some(sampler) = json.get_mut("sampler") {
            *sampler = item(&root.samplers, as_index(sampler), "sampler")?.clone().into();
        }
        let mut images = Vec::new();
        renumber_images(&mut json, &mut |index| {
            Ok(self.image(index)?.map(|image| push(&mut images, image)))
        })?;
        Ok((!images.is_empty()).then_some(StoredTexture { json, images }))
    }

    fn image(&mut self, index: usize) -> Result<Option<Arc<Image>>> {
        if let Some(image) = self.images.get(&index) {
            return Ok(image.clone());
        }
        let json = item(&self.document.root.images, index, "image")?;
        let uri = json.uri.as_deref().unwrap_or_default();
        let bytes = match json.buffer_view {
            Some(view) => Some(self.document.view(view)?.to_vec()),
            None => read_uri(uri, self.path, self.loader)?,
        };
        self.image_bytes += bytes.as_ref().map_or(0, Vec::len);
        UNPACKED_BYTES.check(self.image_bytes)?;
        let image = bytes.ok_or_else(|| missing(uri)).and_then(|bytes| {
            Image::new(json.name.clone(), bytes)
                .ok_or_else(|| "glTF cannot hold its format; save it as PNG or JPEG".into())
        });
        let image =
            image.map_err(|why| self.loader.note(self.path, format!("image {index} is left out: {why}")));
        Ok(self.images.entry(index).or_insert(image.ok().map(Arc::new)).clone())
    }
}

/// The material, texture, sampler and image arrays of a document being written, free of duplicates.
#[derive(Default)]
pub(super) struct Tables {
    pub materials: Vec<Value>,
    pub textures: IndexSet<Value>,
    pub samplers: IndexSet<Value>,
    pub images: IndexSet<Arc<Image>>,
    pub extensions_used: BTreeSet<String>,
    pub extensions_required: BTreeSet<String>,
}

impl Tables {
    /// Returns the material's index.
    pub fn add(&mut self, material: &Material) -> Result<usize> {
        let mut json = material.json.clone();
        renumber_textures(&mut json, &mut |index| self.add_texture(&material.textures[index]).map(Some))?;
        collect_extensions(&json, &mut self.extensions_used);
        Ok(push(&mut self.materials, json))
    }

    fn add_texture(&mut self, texture: &StoredTexture) -> Result<usize> {
        let mut json = texture.json.clone();
        renumber_images(&mut json, &mut |index| {
            Ok(Some(self.images.insert_full(texture.images[index].clone()).0))
        })?;
        collect_extensions(&json, &mut self.extensions_used);
        if let Some(sampler) = json.get_mut("sampler") {
            *sampler = self.samplers.insert_full(sampler.take()).0.into();
        }
        if json.get("source").is_none() {
            collect_extensions(&json, &mut self.extensions_required);
        }
        Ok(self.textures.insert_full(json).0)
    }
}

/// Maps an index to another, or to `None` to remove the reference.
type Renumber<'a> = dyn FnMut(usize) -> Result<Option<usize>> + 'a;

/// Renumbers every texture reference in a material. By a convention that extensions follow too,
/// that is an object with an `index` under a key that holds "Texture".
fn renumber_textures(json: &mut Value, renumber: &mut Renumber) -> Result<()> {
    let Some(object) = json.as_object_mut() else { return Ok(()) };
    // Its packets are numbered in a list that does not come along.
    object.remove("KHR_xmp_json_ld");
    let mut removed = Vec::new();
    for (key, value) in object.iter_mut().filter(|(key, _)| *key != "extras") {
        match value.get_mut("index").filter(|_| key.contains("Texture")) {
            Some(index) => match renumber(as_index(index))? {
                Some(new) => *index = new.into(),
                None => removed.push(key.clone()),
            },
            None => renumber_textures(value, renumber)?,
        }
    }
    object.retain(|key, _| !removed.contains(key));
    Ok(())
}

/// Renumbers a texture's `source`, then those of its extensions. An extension goes with its image.
fn renumber_images(texture: &mut Value, renumber: &mut Renumber) -> Result<()> {
    let mut keeps_source = |holder: &mut Value| -> Result<bool> {
        let Some(source) = holder.get_mut("source") else { return Ok(true) };
        Ok(renumber(as_index(source))?.map(|new| *source = new.into()).is_some())
    };
    if !keeps_source(texture)?
        && let Some(texture) = texture.as_object_mut()
    {
        texture.remove("source");
    }
    if let Some(extensions) = texture.get_mut("extensions").and_then(Value::as_object_mut) {
        for (name, mut extension) in std::mem::take(extensions) {
            if keeps_source(&mut extension)? {
                extensions.insert(name, extension);
            }
        }
    }
    Ok(())
}

fn collect_extensions(json: &Value, names: &mut BTreeSet<String>) {
    for (key, value) in json.as_object().into_iter().flatten().filter(|(key, _)| *key != "extras") {
        if key == "extensions" {
            names.extend(value.as_object().into_iter().flat_map(|extensions| extensions.keys().cloned()));
        }
        collect_extensions(value, names);
    }
}

/// What is no index becomes one that no array has.
fn as_index(value: &Value) -> usize {
    value.as_u64().and_then(|index| index.try_into().ok()).unwrap_or(usize::MAX)
}

fn push<T>(items: &mut Vec<T>, item: T) -> usize {
    items.push(item);
    items.len() - 1
}

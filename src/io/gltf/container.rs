//! Where a glTF file keeps its bytes: GLB chunks, data URIs and side files.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::json::{Root, View, item};
use super::meshopt;
use crate::io::limits::UNPACKED_BYTES;
use crate::io::loader::{Loader, folder_of, missing};
use crate::io::{Error, ErrorKind, Result};

pub(super) const MAGIC: &[u8; 4] = b"glTF";
pub(super) const JSON_CHUNK: &[u8; 4] = b"JSON";
pub(super) const BINARY_CHUNK: &[u8; 4] = b"BIN\0";

/// A file's JSON, and its binary chunk if it is a GLB with one.
pub(super) fn split(file: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(MAGIC) {
        return Ok((file, None));
    }
    let cut_short = || Error::corrupt(format!("it ends early, at byte {}", file.len()));
    let word = |at: usize| {
        let bytes = file.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
        Ok::<_, Error>(u32::from_le_bytes(*bytes) as usize)
    };
    if word(4)? != 2 {
        return Err(Error::unsupported(format!("this is GLB version {}; export glTF 2.0", word(4)?)));
    }
    let (mut at, end, mut json, mut binary) = (12, word(8)?, None, None);
    while at < end {
        let chunk = slice(file, at + 8, word(at)?).ok_or_else(cut_short)?;
        match &file[at + 4..at + 8] {
            kind if kind == JSON_CHUNK => json = json.or(Some(chunk)),
            kind if kind == BINARY_CHUNK => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at += 8 + chunk.len();
    }
    Ok((json.ok_or_else(|| Error::corrupt("there is no JSON chunk at byte 12"))?, binary))
}

pub(super) fn slice(bytes: &[u8], offset: usize, length: usize) -> Option<&[u8]> {
    bytes.get(offset..)?.get(..length)
}

/// The bytes that a URI in the file at `path` stands for, or `None` if they are not to be found.
pub(super) fn read_uri(uri: &str, path: &Path, loader: &mut Loader) -> Result<Option<Vec<u8>>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    match uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        Some((kind, data)) if kind.ends_with(";base64") => {
            BASE64.decode(data).map(Some).map_err(|error| Error::corrupt(format!("in its data URI: {error}")))
        }
        Some((_, data)) => Ok(Some(percent_decode_str(data).collect())),
        None => {
            let found = loader.locate(path, folder_of(path), &percent_decode_str(uri).decode_utf8_lossy())?;
            found.map(|found| loader.read(&found)).transpose()
        }
    }
}

fn read_buffer(uri: &str, path: &Path, loader: &mut Loader) -> Result<Vec<u8>> {
    read_uri(uri, path, loader)?
        .ok_or_else(|| Error::new(ErrorKind::Io(std::io::ErrorKind::NotFound), missing(uri)))
}

/// A document with its buffers loaded and decompressed.
pub(super) struct Document<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// By the index of their view.
    decompressed: HashMap<usize, Vec<u8>>,
}

impl<'a> Document<'a> {
    pub fn load(root: &'a Root, binary: Option<&'a [u8]>, path: &Path, loader: &mut Loader) -> Result<Self> {
        let mut document = Self { root, buffers: Vec::new(), decompressed: HashMap::new() };
        // The buffer that a compressed view nominally lies in is a fallback, and need not exist.
        let stored_in =
            |view: &View| view.extensions.meshopt.as_ref().map_or(view.buffer, |packed| packed.buffer);
        let needed: HashSet<usize> = root.buffer_views.iter().map(stored_in).collect();
        let mut total = 0_usize;
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes: Cow<[u8]> = match buffer.uri.as_ref().filter(|_| needed.contains(&index)) {
                None => binary.filter(|_| index == 0).unwrap_or_default().into(),
                Some(uri) => read_buffer(uri, path, loader)
                    .map_err(|error| error.in_item(format!("buffer {index}")))?
                    .into(),
            };
            total += bytes.len();
            UNPACKED_BYTES.check(total)?;
            document.buffers.push(bytes);
        }
        for (index, view) in root.buffer_views.iter().enumerate() {
            let Some(packed) = &view.extensions.meshopt else { continue };
            total = total.saturating_add(packed.count.saturating_mul(packed.byte_stride));
            UNPACKED_BYTES.check(total)?;
            let bytes = document.range(packed.buffer, packed.byte_offset, packed.byte_length);
            let bytes = bytes.and_then(|bytes| meshopt::decode(packed, bytes));
            document
                .decompressed
                .insert(index, bytes.map_err(|error| error.in_item(format!("buffer view {index}")))?);
        }
        Ok(document)
    }

    /// The bytes of a buffer view.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        match self.decompressed.get(&index) {
            Some(bytes) => Ok(bytes),
            None => self.range(view.buffer, view.byte_offset, view.byte_length),
        }
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let bytes = item(&self.buffers, buffer, "buffer")?;
        slice(bytes, offset, length).ok_or_else(|| {
            let size = bytes.len();
            Error::corrupt(format!(
                "buffer {buffer} ends at byte {size}, within {length} bytes read from byte {offset}"
            ))
        })
    }
}

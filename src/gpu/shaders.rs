//! Putting each kernel together from the files in `shaders/`, and from what a layout decides.

use super::sources::source_words;
use crate::layout::{Attribute, Field, VertexFormat, VertexLayout};

/// The text of some files of `shaders/`, after the records that every kernel shares.
macro_rules! wgsl {
    ($($name:literal),*) => {
        concat!(
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/records.wgsl")),
            $(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))),*
        )
    };
}
pub(super) use wgsl;

/// How a kernel uses one of its bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Uniform,
    Read,
    ReadWrite,
}

/// All that it takes to compile one kernel.
pub(crate) struct Shader {
    pub source: String,
    pub entry_point: &'static str,
    /// The values of its `override` constants.
    pub constants: Vec<(String, u32)>,
    /// In the order of their numbers.
    pub bindings: &'static [Access],
}

/// The kernels that do jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kernel {
    /// Deforms, where the layout has no gaps and the target starts at a multiple of its stride.
    WholeVertices,
    /// Deforms into any other target.
    Words,
    Indices,
}

impl Kernel {
    /// The one that deforms into a target which starts at a multiple of the layout's stride.
    pub fn usual_for(layout: &VertexLayout) -> Self {
        let covered: u32 = layout.fields().map(|field| field.format.size()).sum();
        if covered == layout.stride() { Self::WholeVertices } else { Self::Words }
    }

    pub fn shader(self, layout: &VertexLayout) -> Shader {
        use Access::{Read, ReadWrite};
        let stride = layout.stride() / 4;
        let output = match self {
            Self::WholeVertices => [
                &chunked_type("Vertex", stride),
                &to_vertex(stride),
                include_str!("../../shaders/output/whole.wgsl"),
            ]
            .concat(),
            Self::Words => include_str!("../../shaders/output/words.wgsl").into(),
            Self::Indices => {
                return Shader {
                    source: wgsl!("indices").into(),
                    entry_point: "repeat_indices",
                    constants: Vec::new(),
                    bindings: &[Read, Read, ReadWrite],
                };
            }
        };
        let (files, words) = (wgsl!("formats", "bend"), source_words(layout));
        let source = chunked_type("Source", words);
        Shader {
            source: format!(
                "{files}{output}{source}const STRIDE = {stride}u;\nconst SOURCE_WORDS = {words}u;\n"
            ),
            entry_point: "deform",
            constants: layout_constants(layout),
            bindings: &[Read, Read, Read, ReadWrite],
        }
    }
}

/// The widest vector that divides a record of this many words, and its width. Every compiler moves one of
/// those in one instruction.
fn chunk_of(words: u32) -> (&'static str, u32) {
    match words % 4 {
        0 => ("vec4u", 4),
        2 => ("vec2u", 2),
        _ => ("array<u32, 1>", 1),
    }
}

/// Declares a record of this many words as a struct of `chunks`, and their width as `NAME_CHUNK_WORDS`. Two
/// aliases of one array type would have naga define its constructor twice in HLSL.
fn chunked_type(name: &str, words: u32) -> String {
    let ((chunk, width), upper) = (chunk_of(words), name.to_uppercase());
    format!(
        "struct {name} {{ chunks: array<{chunk}, {}> }}\nconst {upper}_CHUNK_WORDS = {width}u;\n",
        words / width
    )
}

/// Declares the function that gathers words into a `Vertex`.
fn to_vertex(stride: u32) -> String {
    let (chunk, width) = chunk_of(stride);
    let words: Vec<_> = (0..stride).map(|word| format!("w[{word}]")).collect();
    let chunks: Vec<_> =
        words.chunks(width as usize).map(|words| format!("{chunk}({})", words.join(", "))).collect();
    format!(
        "fn to_vertex(w: array<u32, STRIDE>) -> Vertex {{ return Vertex(array({})); }}\n",
        chunks.join(", ")
    )
}

/// The formats of normals and tangents, each at the index that the shader knows it by. Any other is 0.
pub(super) const DIRECTION_FORMATS: [VertexFormat; 4] =
    [VertexFormat::Float32x3, VertexFormat::Snorm16x4, VertexFormat::Snorm8x4, VertexFormat::Unorm10_10_10_2];

/// The values of the deform kernel's `override` constants for a layout.
fn layout_constants(layout: &VertexLayout) -> Vec<(String, u32)> {
    let mut constants = Vec::new();
    for Field { attribute, format, offset } in layout.fields() {
        let name = match attribute {
            Attribute::Position => "POSITION".into(),
            Attribute::Normal => "NORMAL".into(),
            Attribute::Tangent => "TANGENT".into(),
            Attribute::PreviousPosition => "PREVIOUS_POSITION".into(),
            Attribute::Distance => "DISTANCE".into(),
            Attribute::Uv(set) => format!("UV_{set}"),
            Attribute::Color => "COLOR".into(),
            Attribute::Custom(set) => format!("CUSTOM_{set}"),
        };
        if matches!(attribute, Attribute::Normal | Attribute::Tangent) {
            let code = DIRECTION_FORMATS.iter().position(|&known| known == format).unwrap_or(0);
            constants.push((format!("{name}_FORMAT"), code as u32));
        } else if Attribute::carried().any(|carried| carried == attribute) {
            constants.push((format!("{name}_WORDS"), format.size() / 4));
        }
        constants.push((name, offset / 4));
    }
    constants
}

//! The shaders against their Rust twins, and through each of naga's translators.

use std::mem::offset_of;

use naga::back::pipeline_constants::process_overrides;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Literal, Module, TypeInner};

use crate::Attribute::{self, *};
use crate::VertexFormat::*;
use crate::gpu::job::{self, Job};
use crate::gpu::shaders::DIRECTION_FORMATS;
use crate::gpu::sources::{source_words, write_sources};
use crate::gpu::strands::Stage;
use crate::gpu::strands::params::{self, Field, Params};
use crate::gpu::{Kernel, Shader};
use crate::pipeline::Sample;
use crate::{Mesh, MeshData, Spread, StrandOptions, VertexLayout, error, mesh, precision};

fn parse(Shader { source, .. }: &Shader) -> Module {
    naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)))
}

fn deform() -> Module {
    parse(&Kernel::WholeVertices.shader(&VertexLayout::default()))
}

fn stage(stage: Stage) -> Module {
    parse(&stage.shader(&StrandOptions::new(1, 2)))
}

fn full_layout() -> VertexLayout {
    let bent = [Position, Normal, Tangent, PreviousPosition, Distance];
    VertexLayout::packed(&Vec::from_iter(bent.into_iter().chain(Attribute::carried()))).unwrap()
}

/// Every kernel, with every option, format and width of store.
fn variants() -> Vec<(String, Shader)> {
    let packed = |normal, tangent| {
        let formats = [(Position, Float32x3), (Normal, normal), (Tangent, tangent), (Uv(0), Float16x2)];
        VertexLayout::packed_with_formats(&formats)
    };
    let layouts = [
        ("12", VertexLayout::packed(&[Position])),
        ("24", Ok(VertexLayout::default())),
        ("48", VertexLayout::packed(&[Position, Normal, Uv(0), Tangent])),
        ("60_motion", VertexLayout::packed(&[Position, Normal, Uv(0), Tangent, PreviousPosition])),
        ("24_packed", packed(Unorm10_10_10_2, Snorm8x4)),
        ("32_packed", packed(Snorm16x4, Snorm16x4)),
        ("full", Ok(full_layout())),
    ];
    let mut all = vec![("indices".to_owned(), Kernel::Indices.shader(&VertexLayout::default()))];
    for (name, layout) in layouts {
        for kernel in [Kernel::WholeVertices, Kernel::Words] {
            all.push((format!("{kernel:?}_{name}"), kernel.shader(layout.as_ref().unwrap())));
        }
    }
    let plain = StrandOptions::new(1, 2);
    for options in [plain, plain.with_spread(Spread::ByNode)] {
        for (name, stage, options) in [
            ("measure", Stage::Measure, options),
            ("measure_steady", Stage::Measure, options.with_max_twist(0.1)),
            ("sample", Stage::Sample, options),
            ("sample_rigid", Stage::Sample, options.with_rigid(true)),
        ] {
            all.push((format!("{name}_{:?}", options.spread), stage.shader(&options)));
        }
    }
    all.push(("list".into(), Stage::List.shader(&plain)));
    all
}

/// With `SHADERS_TO` set to a folder, this also leaves each variant there for other compilers, with its entry
/// point and its constants in its first line.
#[test]
fn every_variant_translates_to_msl_and_hlsl_with_no_optional_capability() {
    for (name, shader) in variants() {
        let module = parse(&shader);
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let info = info.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(&shader.source)));
        let constants =
            shader.constants.iter().map(|(name, value)| (name.clone(), f64::from(*value))).collect();
        let (module, info) = process_overrides(&module, &info, None, &constants).unwrap();

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (metal, translated) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(translated.entry_point_names[0].is_ok() && metal.contains("kernel void"), "{name}");
        let (mut direct, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let translated =
            hlsl::Writer::new(&mut direct, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(
            translated.entry_point_names[0].is_ok() && direct.contains("[numthreads(64, 1, 1)]"),
            "{name}"
        );

        // Nothing here compiles HLSL, and this is a fault that naga has let through.
        let mut lines = direct.lines().peekable();
        let mut defined = std::collections::HashSet::new();
        while let Some(line) = lines.next() {
            let is_definition = line.ends_with(") {") || lines.peek() == Some(&"{");
            assert!(!is_definition || line.starts_with(' ') || defined.insert(line), "{name} repeats {line}");
        }

        if let Some(folder) = std::env::var_os("SHADERS_TO") {
            let constants: String =
                shader.constants.iter().map(|(name, value)| format!(" {name}={value}")).collect();
            let path = std::path::Path::new(&folder).join(name);
            std::fs::write(
                path.with_extension("wgsl"),
                format!("// {}{constants}\n{}", shader.entry_point, shader.source),
            )
            .unwrap();
            std::fs::write(path.with_extension("metal"), metal).unwrap();
            std::fs::write(path.with_extension("hlsl"), direct).unwrap();
        }
    }
}

/// A struct's size, and the names and offsets of its members.
fn shader_struct(module: &Module, name: &str) -> (usize, Vec<(String, usize)>) {
    let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
    let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is not a struct") };
    (
        *span as usize,
        members.iter().map(|member| (member.name.clone().unwrap(), member.offset as usize)).collect(),
    )
}

macro_rules! rust_struct {
    ($name:ty: $($field:ident),*) => {
        (size_of::<$name>(), vec![$((stringify!($field).to_owned(), offset_of!($name, $field))),*])
    };
}

#[test]
fn structs_match() {
    let module = stage(Stage::Sample);
    assert_eq!(
        shader_struct(&module, "Sample"),
        rust_struct!(Sample: center, stretch, rotation, scale, taper, spin, exact, miter, climb, distance)
    );
    assert_eq!(
        shader_struct(&module, "Job"),
        rust_struct!(Job: source, weights, elements, count, base, base_step, output, flags, uv_scale, uv_shift, origin_shift)
    );
    assert_eq!(
        shader_struct(&module, "Field"),
        rust_struct!(Field: first, node_stride, strand_stride, component_stride)
    );
    assert_eq!(
        shader_struct(&module, "Params"),
        rust_struct!(Params: rest, positions, scales, twists, flags, generation, page_start, first_strand, strand_count,
            max_nodes, node_limit, copies, groups, records_row, ranges_row, roots_row, mask_row, nodes_row, history_row,
            max_twist, span, radius, overhang, padding)
    );
    let (_, visible) = shader_struct(&module, "Visible");
    assert_eq!(visible.last().unwrap().1, 4 * params::VISIBLE_HEADER_WORDS as usize);
}

fn constant(module: &Module, name: &str) -> Option<Literal> {
    let (_, constant) = module.constants.iter().find(|(_, found)| found.name.as_deref() == Some(name))?;
    let Expression::Literal(literal) = module.global_expressions[constant.init] else { panic!("{name}") };
    Some(literal)
}

#[test]
fn constants_match() {
    macro_rules! twins {
        ($kind:ident, $type:ty, $module:ident: $($name:ident),*) => {
            vec![$((stringify!($name), Literal::$kind($module::$name as $type))),*]
        };
    }
    let code =
        |format| Literal::U32(DIRECTION_FORMATS.iter().position(|&known| known == format).unwrap() as u32);
    let twins = [
        twins!(U32, u32, job: WORKGROUP_SIZE, BLENDED, FRESH, SETTLED, STRANDS, SHEARED, DISTANCE_U, DISTANCE_V, MOVED_ORIGIN),
        twins!(U32, u32, params: HAS_RANGES, HAS_SCALES, HAS_ROLLS, HAS_ORIENTATIONS, HAS_ROOTS, HAS_REST, HAS_MASK),
        twins!(U32, u32, params: HAS_RIGID_OVERHANG, LISTS_VISIBLE, BOUNDS_ROWS, RECORD_ROWS, NODE_ROWS, HISTORY_ROWS, DRAW_WORDS),
        twins!(U32, u32, mesh: CELL_BITS),
        twins!(F32, f32, precision: COLLAPSED_SCALE, VANISHING_SCALE, PARALLEL_SINE, STRAND_NODE_MARGIN),
        twins!(F32, f32, error: MAX_COORDINATE, MAX_FACTOR),
        vec![("SNORM16", code(Snorm16x4)), ("SNORM8", code(Snorm8x4)), ("UNORM10", code(Unorm10_10_10_2))],
    ];
    let modules = [deform(), stage(Stage::Measure), stage(Stage::Sample)];
    for (name, value) in twins.concat() {
        assert_eq!(modules.iter().find_map(|module| constant(module, name)), Some(value), "{name}");
    }
}

#[test]
fn a_source_vertex_holds_what_the_shader_names() {
    let (module, layout, mut words) = (deform(), VertexLayout::default(), Vec::new());
    let word = |name: &str| match constant(&module, name) {
        Some(Literal::U32(word)) => word as usize,
        other => panic!("{name} is {other:?}"),
    };
    let mut data = MeshData::new(vec![[0.0; 3], [1.0, 2.0, 3.0]], vec![]);
    data.normals = vec![[0.36, 0.48, 0.8]; 2];
    let mesh = Mesh::new(data).unwrap();
    write_sources(&mesh, &layout, [(1, 77)].into_iter(), &mut words);
    assert_eq!((words[word("SOURCE_SAMPLE_INDEX")], words.len()), (77, word("SOURCE_REST")));
    assert_eq!(words.len(), source_words(&layout) as usize);
    assert_eq!(["SOURCE_Y", "SOURCE_Z"].map(|name| f32::from_bits(words[word(name)])), [2.0, 3.0]);
    assert_eq!(words[word("SOURCE_NORMAL")..][..3], mesh.data().normals[1].map(f32::to_bits));
}

#[test]
fn a_full_layout_sets_every_override() {
    let shader = Kernel::Words.shader(&full_layout());
    let mut declared: Vec<_> =
        parse(&shader).overrides.iter().map(|(_, found)| found.name.clone().unwrap()).collect();
    let mut set: Vec<_> = shader.constants.into_iter().map(|(name, _)| name).collect();
    set.sort();
    declared.sort();
    assert_eq!(set, declared);
}

//! The shader against its Rust twins, and planning against a driver that does nothing.

use std::mem::offset_of;
use std::ops::Range;

use naga::{Expression, Literal, Module, TypeInner};

use super::job::{self, Job};
use super::sources::vertex_planes;
use super::{BufferCopy, BufferKind, Dispatch, Driver, Limits, Pool, Recorder, SHADER, shader_constants};
use crate::mesh::CELL_BITS;
use crate::pipeline::Sample;
use crate::precision::COLLAPSED_SCALE;
use crate::{
    Attribute, Bend, BendSet, Fill, Mesh, MeshData, Node, Result, Spline, VertexFormat, VertexLayout,
};

fn shader() -> Module {
    naga::front::wgsl::parse_str(SHADER).unwrap_or_else(|error| panic!("{}", error.emit_to_string(SHADER)))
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
fn shader_validates_without_optional_capabilities() {
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    validator.validate(&shader()).unwrap();
}

#[test]
fn shader_structs_match() {
    let module = shader();
    assert_eq!(
        shader_struct(&module, "Sample"),
        rust_struct!(Sample: center, stretch, rotation, scale, taper, spin, exact, miter, climb, distance)
    );
    assert_eq!(
        shader_struct(&module, "Job"),
        rust_struct!(Job: source, plane_words, elements, count, base, base_step, output, flags, uv_scale, uv_shift, origin_shift)
    );
}

#[test]
fn shader_constants_match() {
    let module = shader();
    let direction_code = |format| {
        Literal::U32(job::DIRECTION_FORMATS.iter().position(|&known| known == format).unwrap() as u32)
    };
    assert_eq!(module.entry_points[0].workgroup_size, [job::WORKGROUP_SIZE, 1, 1]);
    for (name, value) in [
        ("BLENDED", Literal::U32(job::BLENDED)),
        ("FRESH", Literal::U32(job::FRESH)),
        ("SETTLED", Literal::U32(job::SETTLED)),
        ("INDICES", Literal::U32(job::INDICES)),
        ("SHEARED", Literal::U32(job::SHEARED)),
        ("DISTANCE_U", Literal::U32(job::DISTANCE_U)),
        ("DISTANCE_V", Literal::U32(job::DISTANCE_V)),
        ("MOVED_ORIGIN", Literal::U32(job::MOVED_ORIGIN)),
        ("SNORM16", direction_code(VertexFormat::Snorm16x4)),
        ("SNORM8", direction_code(VertexFormat::Snorm8x4)),
        ("UNORM10", direction_code(VertexFormat::Unorm10_10_10_2)),
        ("CELL_BITS", Literal::U32(CELL_BITS)),
        ("COLLAPSED_SCALE", Literal::F32(COLLAPSED_SCALE)),
    ] {
        let (_, constant) =
            module.constants.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
        assert_eq!(module.global_expressions[constant.init], Expression::Literal(value), "{name}");
    }
}

#[test]
fn the_shaders_planes_hold_what_they_are_named_for() {
    let module = shader();
    let number = |name: &str| {
        let (_, constant) =
            module.constants.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
        let Expression::Literal(Literal::U32(number)) = module.global_expressions[constant.init] else {
            panic!("{name}")
        };
        number as usize
    };
    let mut data = MeshData::new(vec![[0.0; 3], [1.0, 2.0, 3.0]], vec![]);
    data.normals = vec![[0.36, 0.48, 0.8]; 2];
    let mesh = Mesh::new(data).unwrap();
    let words: Vec<u32> =
        vertex_planes(&mesh, &VertexLayout::default()).iter().map(|plane| plane(1)).collect();
    assert_eq!((words[number("SAMPLE_INDEX_PLANE")], words.len()), (1, number("FIXED_PLANES")));
    assert_eq!(["Y_PLANE", "Z_PLANE"].map(|name| f32::from_bits(words[number(name)])), [2.0, 3.0]);
    assert_eq!(words[number("NORMAL_PLANE")..][..3], mesh.data().normals[1].map(f32::to_bits));
}

#[test]
fn a_full_layout_sets_every_override() {
    use Attribute::*;
    let bent = [Position, Normal, Tangent, PreviousPosition, Distance];
    let layout = VertexLayout::packed(&Vec::from_iter(bent.into_iter().chain(Attribute::carried())));
    let mut set: Vec<_> = shader_constants(&layout.unwrap()).into_iter().map(|(name, _)| name).collect();
    let mut declared: Vec<_> =
        shader().overrides.iter().map(|(_, found)| found.name.clone().unwrap()).collect();
    set.sort();
    declared.sort();
    assert_eq!(set, declared);
}

/// Its buffers are their sizes.
struct IdleDriver;

impl Driver for IdleDriver {
    type Buffer = u64;
    type Mapping = ();
    type Encoder = ();

    fn create_buffer(&self, _: BufferKind, bytes: u64) -> u64 {
        bytes
    }

    fn buffer_size(buffer: &u64) -> u64 {
        *buffer
    }

    fn staging_buffer(&self, bytes: u64) -> u64 {
        bytes
    }

    fn map(&size: &u64, bytes: Range<u64>) -> Result<()> {
        assert!(bytes.start.is_multiple_of(8) && bytes.end <= size);
        Ok(())
    }

    fn write((): &mut (), _: usize, _: &[u8]) {}

    fn release_memory(&mut self) {}

    fn record<'a>(
        &mut self,
        (): &mut (),
        _: &[u64],
        _: impl Iterator<Item = &'a BufferCopy<u64>>,
        dispatches: impl Iterator<Item = Dispatch<'a, u64>>,
    ) {
        dispatches.for_each(drop);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let limits =
        Limits { binding_bytes: 1 << 16, buffer_bytes: 1 << 17, binding_alignment: 256, workgroups: 50 };
    let layout = VertexLayout::packed(&[Attribute::Position, Attribute::PreviousPosition]).unwrap();
    let mut pool = Pool::new(Recorder::new(IdleDriver, limits, &layout), true, false);
    pool.recorder.threads.are_allowed = false;
    let mut set = BendSet::new();
    let positions = (0..30u8).map(|i| [f32::from(i / 3), f32::from(i % 3), 0.0]).collect();
    let mesh = set.add_mesh(Mesh::new(MeshData::new(positions, vec![0, 1, 4])).unwrap());
    let nodes = [[0.0, 0.0, 0.0], [3.0, 1.0, 0.0], [5.0, 0.0, 2.0]].map(Node::new);
    let splines: Vec<_> = (0..200).map(|_| set.add_spline(Spline::new(nodes).unwrap())).collect();
    for &spline in &splines {
        set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(3) })).unwrap();
    }
    let mut frame = |frame: u32| {
        for &spline in &splines {
            set.spline_mut(spline).unwrap().set_position(1, [3.0, 1.0, f64::from(frame % 5) / 10.0]).unwrap();
        }
        let stats = pool.update(&set, &mut ()).unwrap();
        assert_eq!((stats.vertices, pool.draws().count()), (200 * 90, 200));
        assert!(set.bends().all(|bend| set.bounds(bend).unwrap().is_some()));
        assert!(set.bends().all(|bend| set.loose_bounds(bend).unwrap().is_some()));
    };
    (0..5).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (5..20).for_each(frame)).count_total, 0);
}

//! The traits that released types have without saying so. Losing one stops this from compiling.
//!
//! `scripts/check-api` cannot see through an `impl Trait` or an `async fn`, nor always into a
//! dependency's types.

use std::panic::{RefUnwindSafe, UnwindSafe};

use splinebend::*;

/// What a type that holds a wgpu object can be.
trait Shareable: Send + Sync + Unpin {}
impl<T: Send + Sync + Unpin> Shareable for T {}

trait Plain: Shareable + UnwindSafe + RefUnwindSafe {}
impl<T: Shareable + UnwindSafe + RefUnwindSafe> Plain for T {}

trait PlainCopy: Plain + Copy {}
impl<T: Plain + Copy> PlainCopy for T {}

macro_rules! assert_types {
    ($bound:ident: $($type:ty),+ $(,)?) => {
        const _: () = {
            const fn implements<T: $bound>() {}
            $(implements::<$type>();)+
        };
    };
}

/// For a type that has no name: that of an expression, given the types of its variables.
macro_rules! assert_value {
    ($bound:path: |$($name:ident: $type:ty),*| $value:expr) => {
        const _: fn($($type),*) = |$($name),*| {
            fn implements(_: impl $bound) {}
            implements($value);
        };
    };
}

assert_types!(PlainCopy: Compat, Frame, Node, SplineOptions, Station);
assert_types!(PlainCopy: Axis, MeshOptions, ProfilePoint);
assert_types!(PlainCopy: Bend, DistanceUv, Fill, Order, Scatter, UvAxis);
assert_types!(PlainCopy: Attribute, BendId, Bounds, MeshId, SplineId, Stats, Warning, WarningKind);
assert_types!(PlainCopy: Backend, Batch, Deviation, Worst);
assert_types!(Plain: Mesh, MeshData, Primitive, Profile, Spline, Tiling);
assert_types!(Plain: Baked, BendSet, CpuBender, Error, VertexLayout);
assert_types!(Shareable: Baker);
assert_types!(PlainCopy: Hit, VertexFormat);
assert_types!(Plain: CustomAttribute);
assert_types!(PlainCopy: Spread, Strand, StrandOptions);

assert_value!(Plain: |set: &BendSet| (set.bends(), set.meshes(), set.splines()));
assert_value!(ExactSizeIterator<Item = BendId>: |set: &BendSet| set.bends());
assert_value!(Plain: |bend: &Bend, mesh: &Mesh, spline: &Spline| bend.transforms(mesh, spline).unwrap());

assert_value!(Send: |backend: Backend| Baker::new_async(backend));
assert_value!(Send: |baker: &mut Baker, mesh: &Mesh, spline: &Spline, bend: Bend| {
    baker.bake_async(mesh, spline, bend)
});
assert_value!(Send: |baker: &mut Baker, set: &BendSet| baker.bake_set_async(set));
assert_value!(Send: |baker: &mut Baker, set: &BendSet, layout: &VertexLayout| {
    baker.stream_async(set, layout, |_| Ok::<(), Error>(()))
});

#[cfg(feature = "io")]
mod files {
    use splinebend::io::*;

    use super::{Plain, PlainCopy};

    assert_types!(PlainCopy: ReadOptions, Texture, Wrap);
    assert_types!(Plain: BakedFile, Error, ErrorKind, Material, MeshFile, Scene, Written);
    assert_value!(Plain: |scene: &Scene| scene.splines());
    assert_value!(Plain: |scene: &Scene| scene.notes());
}

macro_rules! assert_wgpu_module {
    ($module:ident) => {
        assert_types!(Shareable: $module::Bender, $module::Draw, $module::MultiDraw, $module::Pool);
        assert_types!(Shareable: $module::StrandData, $module::StrandDraw, $module::StrandNodes, $module::Strands);
        assert_value!(Shareable: |pool: &$module::Pool| pool.draws());
        assert_value!(Shareable: |pool: &$module::Pool, bend: BendId| pool.draws_of(bend));
    };
}

#[cfg(feature = "wgpu-29")]
assert_wgpu_module!(wgpu_29);
assert_wgpu_module!(wgpu_30);
#[cfg(feature = "wgpu-31")]
assert_wgpu_module!(wgpu_31);

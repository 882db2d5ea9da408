//! The live GPU path. The same tests run against each version of wgpu that is switched on.

#![allow(clippy::duplicate_mod, reason = "one source is compiled against each version")]

macro_rules! mount {
    ($module:ident, $bytes_of:expr $(, $texture_field:ident: $value:expr)?) => {
        mod bender;
        mod churn;
        mod draws;
        mod life;
        mod multi_draw;
        mod picture;
        mod pool;
        pub mod rig;
        mod strands;
        mod timestamps;

        use splinebend::$module::{Bender, MultiDraw, Pool, StrandData, StrandNodes, Strands, wgpu};

        const MAPPED_BYTES: fn(&wgpu::Buffer) -> Vec<u8> = $bytes_of;

        /// A picture to draw into and read back.
        const PICTURE: wgpu::TextureDescriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: 64, height: 64, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::COPY_SRC),
            view_formats: &[],
            $($texture_field: $value,)?
        };
    };
}

#[cfg(feature = "wgpu-29")]
#[path = "embedding"]
mod wgpu_29 {
    mount!(wgpu_29, |buffer| buffer.get_mapped_range(..).to_vec());
}

#[path = "embedding"]
pub mod wgpu_30 {
    mount!(wgpu_30, |buffer| buffer.get_mapped_range(..).unwrap().to_vec());
}

#[cfg(feature = "wgpu-31")]
#[path = "embedding"]
mod wgpu_31 {
    mount!(wgpu_31, |buffer| buffer.get_mapped_range(..).unwrap().to_vec(), texture_binding_view_dimension: None);
}

/// `scripts/test` runs this alone to learn whether it must install a driver.
#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn an_adapter_is_present() {
    let backend = crate::support::with_baker(splinebend::Backend::Gpu, |baker| baker.backend());
    assert_eq!(backend, splinebend::Backend::Gpu);
}

//! Mounts `versioned/` once for each version of wgpu, with the little that differs between them.

#![allow(clippy::duplicate_mod, reason = "one source is compiled against each version")]

/// The items of one `wgpu_*` module, given the name of its wgpu crate.
macro_rules! mount {
    ($wgpu:ident) => {
        mod bender;
        mod draw;
        pub(crate) mod driver;
        mod multi_draw;
        mod pipeline;
        mod pool;
        mod staging;
        mod strands;
        mod vertex_layout;

        pub use ::$wgpu as wgpu;
        pub use bender::Bender;
        pub use draw::Draw;
        pub use multi_draw::MultiDraw;
        pub use pool::Pool;
        pub use strands::{StrandData, StrandDraw, StrandNodes, Strands};
    };
}

/// Bending in a renderer on wgpu 29. Start with [`Pool`](wgpu_29::Pool), which manages the buffers.
/// [`Bender`](wgpu_29::Bender) writes into your own, and [`Strands`](wgpu_29::Strands) reads nodes that are already
/// on the GPU.
#[cfg(feature = "wgpu-29")]
#[path = "versioned"]
pub mod wgpu_29 {
    mount!(wgpu29);

    /// This version reports a lost device here only by panicking.
    fn mapped_for_writing(
        buffer: &wgpu::Buffer,
        bytes: std::ops::Range<u64>,
    ) -> Result<wgpu::BufferViewMut, String> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| buffer.get_mapped_range_mut(bytes)))
            .map_err(|_| "a staging buffer could not be mapped".into())
    }
}

/// Bending in a renderer on wgpu 30. Start with [`Pool`](wgpu_30::Pool), which manages the buffers.
/// [`Bender`](wgpu_30::Bender) writes into your own, and [`Strands`](wgpu_30::Strands) reads nodes that are already
/// on the GPU.
#[cfg(feature = "wgpu-30")]
#[path = "versioned"]
pub mod wgpu_30 {
    mount!(wgpu30);
    #[cfg(feature = "headless")]
    pub use crate::gpu::open::open_device;

    fn mapped_for_writing(
        buffer: &wgpu::Buffer,
        bytes: std::ops::Range<u64>,
    ) -> Result<wgpu::BufferViewMut, String> {
        buffer.get_mapped_range_mut(bytes).map_err(|error| error.to_string())
    }
}

/// Bending in a renderer on wgpu 31. Start with [`Pool`](wgpu_31::Pool), which manages the buffers.
/// [`Bender`](wgpu_31::Bender) writes into your own, and [`Strands`](wgpu_31::Strands) reads nodes that are already
/// on the GPU.
#[cfg(feature = "wgpu-31")]
#[path = "versioned"]
pub mod wgpu_31 {
    mount!(wgpu31);

    fn mapped_for_writing(
        buffer: &wgpu::Buffer,
        bytes: std::ops::Range<u64>,
    ) -> Result<wgpu::BufferViewMut, String> {
        buffer.get_mapped_range_mut(bytes).map_err(|error| error.to_string())
    }
}

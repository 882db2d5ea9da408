//! Finding a GPU, for programs that have no device of their own.

use wgpu30 as wgpu;

use crate::error::{Error, Result};

const NONE_FOUND: &str = if cfg!(target_family = "wasm") {
    "this browser offers the page no WebGPU adapter"
} else {
    "no adapter with compute shaders was found"
};

/// Opens the device that [`Backend::Gpu`](crate::Backend::Gpu) uses, with all of its adapter's limits,
/// and timestamp queries if it has them.
///
/// That is the best adapter that has compute shaders, among those that `WGPU_BACKEND` and
/// `WGPU_ADAPTER_NAME` allow. A software adapter comes last.
///
/// # Errors
///
/// - [`Error::NoAdapter`] if there is no such adapter, or it gives no device.
/// - [`Error::CannotBlock`] in a browser, since this call blocks.
pub fn open_device() -> Result<(wgpu::Device, wgpu::Queue)> {
    block_on(request_device())
}

/// Waits for work on the GPU. A browser would never finish it while this thread waited.
pub(crate) fn block_on<T, E: From<Error>>(work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    if cfg!(target_family = "wasm") { Err(Error::CannotBlock.into()) } else { pollster::block_on(work) }
}

pub(crate) async fn request_device() -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let adapter = instance
        .enumerate_adapters(wgpu::Backends::all())
        .await
        .into_iter()
        .filter(|adapter| {
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        })
        .filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted))
        .min_by_key(|adapter| rank(&adapter.get_info()))
        .ok_or_else(|| Error::NoAdapter { reason: NONE_FOUND.into() })?;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("splinebend"),
        required_limits: adapter.limits(),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        ..Default::default()
    };
    adapter.request_device(&descriptor).await.map_err(|error| Error::NoAdapter { reason: error.to_string() })
}

/// Lower is better.
fn rank(info: &wgpu::AdapterInfo) -> (u8, bool) {
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    };
    (kind, info.backend == wgpu::Backend::Gl)
}

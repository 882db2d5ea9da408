//! `splinebend info` with no file.

use std::io::Write;

use splinebend::wgpu_30::wgpu;
use splinebend::{Backend, Baker};

use crate::Result;

pub fn run() -> Result<()> {
    let mut out = std::io::stdout().lock();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    for adapter in pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())) {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let has_compute =
            adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS);
        writeln!(out, "{} on {}", info.name, info.backend)?;
        for (name, value) in [
            ("type", format!("{:?}", info.device_type)),
            ("driver", format!("{} {}", info.driver, info.driver_info)),
            ("compute shaders", if has_compute { "yes" } else { "no" }.into()),
            ("largest buffer", format!("{} MiB", limits.max_buffer_size >> 20)),
            ("largest storage binding", format!("{} MiB", limits.max_storage_buffer_binding_size >> 20)),
            ("storage buffers a stage", limits.max_storage_buffers_per_shader_stage.to_string()),
            ("invocations a workgroup", limits.max_compute_invocations_per_workgroup.to_string()),
            ("workgroups a dimension", limits.max_compute_workgroups_per_dimension.to_string()),
        ] {
            writeln!(out, "  {name:<25}{}", value.trim())?;
        }
        writeln!(out)?;
    }
    drop(instance);
    for (name, backend) in [("gpu", Backend::Gpu), ("auto", Backend::Auto)] {
        match Baker::new(backend) {
            Ok(baker) => writeln!(out, "--backend {name} uses {baker}")?,
            Err(error) => writeln!(out, "--backend {name} would fail: {error}")?,
        }
    }
    Ok(())
}

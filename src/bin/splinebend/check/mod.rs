//! `splinebend check`: each adapter against the reference, and its speed beside a copy.

mod bends;
mod cases;
mod random_strands;
mod report;
mod speed;
mod strands;
mod timing;

use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use report::{AdapterReport, Report};
use splinebend::io::Scene;
use splinebend::wgpu_30::wgpu;
use timing::Gpu;

use crate::Result;
use crate::args::CheckArgs;
use crate::messages;

pub fn run(args: &CheckArgs) -> Result<ExitCode> {
    let mut report = Report::default();
    if let Err(error) = check_adapters(args, &mut report) {
        messages::error(&error);
        report.error = Some(error.to_string());
    }
    report.passed = report.error.is_none() && report.adapters.iter().all(|adapter| adapter.passed);
    if args.json {
        report.print_json()?;
    }
    Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_adapters(args: &CheckArgs, report: &mut Report) -> Result<()> {
    let read = |path| Scene::read(path, args.read.options());
    let mut scene = args.scene.as_ref().map(read).transpose()?.map(cases::SceneCase::new).transpose()?;
    for adapter in adapters()? {
        let mut checked = AdapterReport::new(&adapter.get_info());
        if let Err(error) = check_adapter(&adapter, scene.as_mut(), &mut checked) {
            checked.error = Some(error.to_string());
        }
        checked.passed = checked.error.is_none() && checked.cases.iter().all(|case| case.passed);
        if !args.json {
            checked.print()?;
        }
        report.adapters.push(checked);
    }
    Ok(())
}

/// Those with compute shaders that wgpu's environment variables allow. There is at least one.
fn adapters() -> Result<Vec<wgpu::Adapter>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let [backend, name] =
        ["WGPU_BACKEND", "WGPU_ADAPTER_NAME"].map(|name| std::env::var(name).unwrap_or_default());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters.retain(|adapter| {
        adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
            && adapter.get_info().name.to_lowercase().contains(&name.to_lowercase())
    });
    if adapters.is_empty() {
        let remedy = "install a graphics driver, or unset them; `splinebend info` lists the adapters";
        let wanted = format!("WGPU_BACKEND={backend:?} and WGPU_ADAPTER_NAME={name:?}");
        return Err(format!("no adapter with compute shaders matches {wanted}; {remedy}").into());
    }
    Ok(adapters)
}

fn check_adapter(
    adapter: &wgpu::Adapter,
    scene: Option<&mut cases::SceneCase>,
    report: &mut AdapterReport,
) -> Result<()> {
    messages::progress(format!("checking {} on {}", report.name, report.backend));
    let descriptor = wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
        ..Default::default()
    };
    let gpu = Gpu::new(pollster::block_on(adapter.request_device(&descriptor))?, false);
    report.description = gpu.description();
    // wgpu would panic at an error, such as a driver's refusal to compile a shader.
    let first_error = Arc::new(OnceLock::new());
    let kept = Arc::clone(&first_error);
    gpu.device.on_uncaptured_error(Arc::new(move |error| drop(kept.set(error.to_string()))));
    let outcome = match scene {
        Some(scene) => scene.check(&gpu, report),
        None => cases::check_built_in(&gpu, report),
    };
    messages::clear_progress();
    first_error.get().map_or(outcome, |error| Err(error.as_str().into()))
}

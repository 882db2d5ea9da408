//! The contenders that run on the benchmark's device.

use std::time::Instant;

use splinebend::wgpu_30::{Pool, wgpu};

use crate::animation::{Animation, Mode};
#[allow(unused_imports, reason = "only an older commit needs it")]
use crate::older::SetParallel;
use crate::scenes::Scene;
use crate::timing::Gpu;
use crate::turns::{Contender, micros_since};

/// Measures the CPU's share of a frame as `column`, and the GPU's as `gpu_submit` and `gpu_kernel`.
pub fn timed<'a>(
    gpu: &'a Gpu,
    column: &'static str,
    mut frame: impl FnMut(&mut wgpu::CommandEncoder) -> splinebend::Stats + 'a,
) -> Contender<'a> {
    Box::new(move |report| {
        let (start, mut encoder) = (Instant::now(), gpu.encoder());
        let stats = frame(&mut encoder);
        let commands = encoder.finish();
        report(column, micros_since(start));
        report("samples", stats.samples as f64);
        report("dispatches", stats.dispatches as f64);
        let submit = gpu.submit(commands).unwrap();
        report("gpu_submit", submit);
        report("gpu_kernel", gpu.between_timestamps().unwrap().unwrap_or(submit));
    })
}

pub fn bender<'a>(gpu: &'a Gpu, scene: &Scene, column: &'static str, mode: Mode) -> Contender<'a> {
    let mut animation = Animation::new(scene, mode.is_steady);
    let mut pool = Pool::new(&gpu.device, scene.layout()).unwrap();
    pool.set_parallel(mode.is_parallel);
    pool.set_timestamp_writes(gpu.timestamp_writes());
    timed(gpu, column, move |encoder| {
        animation.advance();
        pool.update(&animation.set, encoder).unwrap()
    })
}

/// Measures `gpu_copy_kernel`.
pub fn copier<'a>(gpu: &'a Gpu, scene: &Scene) -> Contender<'a> {
    let copy = gpu.copier(scene.moving_bytes());
    Box::new(move |report| report("gpu_copy_kernel", gpu.time(copy()).unwrap()))
}

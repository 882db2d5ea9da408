//! The CPU's time for a frame of moving ropes, through the plugin and through the library alone.
//!
//! The app has no camera, and renders each frame within its update. The plugin's cost is what an update takes
//! when the ropes move, less what it takes when they are still, so it includes Bevy's work on the new bounds.
//! The shader's time is left out: on a software adapter, Bevy's own submit would wait for it.

use std::time::{Duration, Instant};

use bevy::app::PluginsState;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
#[cfg(not(bevy_0_20))]
use bevy_splinebend::splinebend::wgpu_29::Pool;
#[cfg(bevy_0_20)]
use bevy_splinebend::splinebend::wgpu_30::Pool;
use bevy_splinebend::splinebend::{Bend, BendSet, VertexLayout};
use bevy_splinebend::{BendSpline, BentMesh, SplineBendPlugin, SteadyFrames};

use crate::rope::{self, ROPES};

const FRAMES: usize = 201;

/// Moves some ropes to these positions, and bends them.
type Frame = Box<dyn FnMut(&mut App, &[Vec<Vec3>]) -> Result>;

/// How long this frame has waited for the shader.
#[derive(Resource, Default)]
struct Waited(Duration);

pub fn run() -> Result {
    let mut app = windowless_app();
    let tight = BentMesh::new(app.world_mut().add_asset(rope::to_bevy(rope::tube()?.data())));
    let loose = tight.clone().with_loose_bounds(true);
    let still: Frame = Box::new(|app, _| {
        app.update();
        Ok(())
    });
    let mut cases = [
        ("a still app", still),
        ("the library", through_library(&app)?),
        ("the plugin", through_plugin(&mut app, tight)?),
        ("  with loose bounds", through_plugin(&mut app, loose.clone())?),
        ("  and steady frames", through_plugin(&mut app, (loose.clone(), SteadyFrames::default()))?),
        ("  loose, and paused", through_plugin(&mut app, loose.with_pause_unseen(true))?),
    ]
    .map(|(name, frame)| (name, frame, Vec::new()));

    // The cases take turns, so that all see the same machine.
    for number in 0..FRAMES {
        let positions: Vec<_> =
            (0..ROPES).map(|rope| rope::positions(rope, number as f32 / 60.0).to_vec()).collect();
        for (_, frame, times) in &mut cases {
            let start = Instant::now();
            frame(&mut app, &positions)?;
            let waited =
                std::mem::take(&mut app.sub_app_mut(RenderApp).world_mut().resource_mut::<Waited>().0);
            times.push((start.elapsed() - waited).as_secs_f64() * 1e3);
            app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        }
    }
    let [(_, still), (_, library), plugin @ ..] = cases.map(|(name, _, mut times)| {
        times.sort_by(f64::total_cmp);
        (name, times[FRAMES / 2])
    });
    println!(
        "{ROPES} ropes: median milliseconds a frame, and times the library's (a still app takes {still:.2})"
    );
    for (name, time) in
        [("the library", library)].into_iter().chain(plugin.map(|(name, time)| (name, time - still)))
    {
        println!("{name:<20}{time:>8.2}{:>8.2}", time / library);
    }
    Ok(())
}

fn windowless_app() -> App {
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, SplineBendPlugin::default()));
    let wait =
        wait_for_shader.after(RenderSystems::PrepareResources).before(RenderSystems::PrepareResourcesFlush);
    app.sub_app_mut(RenderApp).init_resource::<Waited>().add_systems(Render, wait);
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    app
}

fn wait_for_shader(world: &mut World) -> Result {
    let start = Instant::now();
    world.resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
    world.insert_resource(Waited(start.elapsed()));
    Ok(())
}

fn through_plugin(app: &mut App, components: impl Bundle + Clone) -> Result<Frame> {
    let rope = (BendSpline(rope::spline()?), components);
    let ropes: Vec<Entity> = (0..ROPES).map(|_| app.world_mut().spawn(rope.clone()).id()).collect();
    Ok(Box::new(move |app, positions| {
        for (&rope, positions) in ropes.iter().zip(positions) {
            app.world_mut().get_mut::<BendSpline>(rope).ok_or("a rope is gone")?.set_positions(positions)?;
        }
        app.update();
        Ok(())
    }))
}

/// A pool on Bevy's device, with no bounds asked for.
fn through_library(app: &App) -> Result<Frame> {
    let (device, queue) =
        (app.world().resource::<RenderDevice>().clone(), app.world().resource::<RenderQueue>().clone());
    let (mut set, mut pool) = (BendSet::new(), Pool::new(device.wgpu_device(), VertexLayout::default())?);
    let (tube, mut splines) = (set.add_mesh(rope::tube()?), Vec::new());
    for _ in 0..ROPES {
        let spline = set.add_spline(rope::spline()?);
        set.add_bend(tube, spline, Bend::default())?;
        splines.push(spline);
    }
    Ok(Box::new(move |_, positions| {
        for (&spline, positions) in splines.iter().zip(positions) {
            set.spline_mut(spline)?.set_positions(positions)?;
        }
        let mut encoder = device.create_command_encoder(&default());
        pool.update(&set, &mut encoder)?;
        queue.submit([encoder.finish()]);
        Ok(())
    }))
}

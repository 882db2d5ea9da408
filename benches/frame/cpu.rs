//! The contenders that need no device of their own.

use std::hint::black_box;
use std::time::Instant;

use splinebend::{Backend, Baker, BendId, BendSet, Bounds, CpuBender, Result};

use crate::animation::{Animation, Mode};
use crate::scenes::Scene;
use crate::turns::{Contender, micros_since};

fn timed<'a>(column: &'static str, mut frame: impl FnMut() + 'a) -> Contender<'a> {
    Box::new(move |report| {
        let start = Instant::now();
        frame();
        report(column, micros_since(start));
    })
}

pub fn copier(scene: &Scene) -> Contender<'static> {
    let (source, mut output) = (vec![1_u8; scene.moving_bytes()], vec![2_u8; scene.moving_bytes()]);
    timed("copy", move || black_box(&mut output).copy_from_slice(black_box(&source)))
}

pub fn bender(scene: &Scene, column: &'static str, mode: Mode) -> Contender<'static> {
    let (mut animation, mut bender) = (Animation::new(scene, mode.is_steady), CpuBender::new(scene.layout()));
    bender.set_parallel(mode.is_parallel);
    let (stride, mut end) = (scene.layout().stride() as usize, 0);
    for bend in animation.set.bends() {
        let bytes = end..end + stride * animation.set.vertex_count(bend).unwrap() as usize;
        end = bytes.end;
        bender.set_target(&animation.set, bend, bytes).unwrap();
    }
    let mut output = vec![0; end];
    timed(column, move || {
        animation.advance();
        bender.update(&animation.set, black_box(&mut output)).unwrap();
    })
}

/// Headless use, on a back end that is already open.
pub fn baker(scene: &Scene, column: &'static str, backend: Backend) -> Contender<'static> {
    let (mut animation, mut baker) = (Animation::new(scene, false), Baker::new(backend).unwrap());
    timed(column, move || {
        animation.advance();
        black_box(baker.bake_set(&animation.set).unwrap());
    })
}

/// Asks for every bend's bounds, as a renderer that culls does. Moving the nodes is not timed.
pub fn culler(
    scene: &Scene,
    column: &'static str,
    bounds: impl Fn(&BendSet, BendId) -> Result<Option<Bounds>> + 'static,
) -> Contender<'static> {
    let mut animation = Animation::new(scene, false);
    Box::new(move |report| {
        animation.advance();
        let start = Instant::now();
        for bend in animation.set.bends() {
            black_box(bounds(&animation.set, bend).unwrap());
        }
        report(column, micros_since(start));
    })
}

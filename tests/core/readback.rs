//! Baking without blocking. `integrations/web/test` does the same in a browser.

use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Poll, Wake, Waker};

use splinebend::{Backend, Baker, Bend, BendSet, Error, Fill, SplineOptions, VertexLayout};

use crate::support::{GPU_TURN, bake, circle, on_every_backend, scan, tube, with_baker};

on_every_backend!(async_bakes_equal_blocking_ones, an_error_from_the_receiver_ends_a_stream);

struct Alarm(mpsc::Sender<()>);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        self.0.send(()).ok();
    }
}

/// The least of executors: it polls only when woken. Returns the number of polls too. The future
/// must be `Send`, as a work-stealing executor would ask.
fn run<T>(future: impl Future<Output = T> + Send) -> (T, usize) {
    let (sender, woken) = mpsc::channel();
    let (mut future, waker, mut polls) = (pin!(future), Waker::from(Arc::new(Alarm(sender))), 0);
    loop {
        polls += 1;
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(result) => return (result, polls),
            Poll::Pending => woken.recv().unwrap(),
        }
    }
}

/// A bend of 72 MB in the default layout, which is three passes on a GPU.
fn three_passes() -> BendSet {
    let mut set = BendSet::new();
    let mesh = set.add_mesh(tube(10, 100, 1.0, 0.1));
    let spline = set.add_spline(circle(400.0, SplineOptions::default()));
    set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(3000) })).unwrap();
    set
}

fn async_bakes_equal_blocking_ones(backend: Backend) {
    let (mesh, spline) = (scan(200, 12, 3.0, 0.2), circle(4.0, SplineOptions::default()));
    let bend = Bend::new(Fill::Fit { count: Some(5) });
    let blocking = bake(backend, &mesh, &spline, bend);
    let found = {
        let _turn = GPU_TURN.lock();
        let (baker, _) = run(Baker::new_async(backend));
        let mut baker = baker.unwrap();
        assert_eq!(baker.backend(), backend);
        run(baker.bake_async(&mesh, &spline, bend)).0.unwrap()
    };
    assert_eq!(found.positions.len(), 5 * 200 * 12);
    assert!(found.positions == blocking.positions && found.normals == blocking.normals);
    assert!(found.tangents == blocking.tangents);
}

fn an_error_from_the_receiver_ends_a_stream(backend: Backend) {
    let (set, layout, mut batches) = (three_passes(), VertexLayout::default(), 0);
    let refuse = |_: splinebend::Batch| {
        batches += 1;
        Err(Error::EmptyMesh)
    };
    let (result, _) = with_baker(backend, |baker| run(baker.stream_async(&set, &layout, refuse)));
    assert_eq!((result, batches), (Err(Error::EmptyMesh), 1));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_stream_is_woken_at_most_once_for_each_pass() {
    let (set, layout) = (three_passes(), VertexLayout::default());
    let (mut vertices, mut batches) = (0, 0);
    let count = |batch: splinebend::Batch| {
        assert_eq!(batch.first_vertex, vertices);
        vertices += batch.bytes.len() as u64 / u64::from(layout.stride());
        batches += 1;
        Ok::<(), Error>(())
    };
    let (result, polls) = with_baker(Backend::Gpu, |baker| run(baker.stream_async(&set, &layout, count)));
    assert_eq!((result, vertices, batches), (Ok(()), 3_000_000, 3));
    assert!(polls <= 1 + batches, "polled {polls} times");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn an_abandoned_bake_leaves_the_baker_usable() {
    let (set, layout) = (three_passes(), VertexLayout::default());
    let (mesh, spline) = (tube(30, 8, 2.0, 0.3), circle(2.0, SplineOptions::default()));
    let expected = bake(Backend::Reference, &mesh, &spline, Bend::default());
    let abandon = |baker: &mut Baker| {
        let stream = pin!(baker.stream_async(&set, &layout, |_| Ok::<(), Error>(())));
        stream.poll(&mut Context::from_waker(Waker::noop())).is_pending()
    };
    let _turn = GPU_TURN.lock();
    let mut baker = Baker::new(Backend::Gpu).unwrap();
    // A poll need not find the GPU still busy, but one of so many will.
    assert!((0..20).any(|_| abandon(&mut baker)), "the stream blocked its caller");
    let deviation = expected.compare(&baker.bake(&mesh, &spline, Bend::default()).unwrap());
    assert!(deviation.is_within_tolerance(), "{deviation}");
    // Nor may dropping it with a pass in flight go wrong.
    abandon(&mut baker);
}

//! Baking on WebGPU.

use std::pin::pin;
use std::task::{Context, Waker};

use splinebend::wgpu_30::open_device;
use splinebend::{Attribute, Backend, Baker, Bend, Error, Fill, SplineOptions, VertexLayout};
use wasm_bindgen::prelude::*;

use crate::cases::{assert_match_reference, cases, reference, set_of, tube, winding};

async fn open() -> Baker {
    Baker::new_async(Backend::Gpu).await.unwrap()
}

#[wasm_bindgen]
pub async fn gpu_matches_reference() -> String {
    let mut baker = open().await;
    format!("{baker}\n{}", assert_match_reference(&baker.bake_set_async(&cases().1).await.unwrap()))
}

#[wasm_bindgen]
pub async fn a_stream_spans_several_passes() -> String {
    let bend = Bend::new(Fill::Fit { count: Some(300) });
    let set = set_of([(tube(20, 12, false), winding(SplineOptions::default()), bend)]);
    // So wide a vertex makes 74 MB of few enough for the reference.
    let layout = VertexLayout::new(1024, &[(Attribute::Position, 0), (Attribute::Normal, 12)]).unwrap();
    let (mut bytes, mut batches) = (Vec::new(), 0);
    let keep = |batch: splinebend::Batch| {
        bytes.extend_from_slice(batch.bytes);
        batches += 1;
        Ok::<(), Error>(())
    };
    open().await.stream_async(&set, &layout, keep).await.unwrap();
    let expected = reference(&set).remove(0);
    let deviation = expected.compare_bytes(&bytes, &layout, expected.origin);
    assert!(batches == 3 && deviation.is_within_tolerance(), "{batches} batches: {deviation}");
    deviation.to_string()
}

#[wasm_bindgen]
pub async fn blocking_calls_are_refused() {
    assert_eq!(Baker::new(Backend::Gpu).err(), Some(Error::CannotBlock));
    assert_eq!(open_device().err(), Some(Error::CannotBlock));
    assert_eq!(open().await.bake_set(&cases().1).err(), Some(Error::CannotBlock));
}

#[wasm_bindgen]
pub async fn an_abandoned_bake_leaves_the_baker_usable() {
    let (mut baker, (_, set)) = (open().await, cases());
    baker.bake_set_async(&set).await.unwrap();
    assert!(pin!(baker.bake_set_async(&set)).poll(&mut Context::from_waker(Waker::noop())).is_pending());
    assert_match_reference(&baker.bake_set_async(&set).await.unwrap());
}

/// For a browser that the test has broken: the name and message of the error that a bake gives.
#[wasm_bindgen]
pub async fn error_of_a_bake() -> String {
    let (mesh, spline) = (tube(20, 12, false), winding(SplineOptions::default()));
    let bake =
        async { Baker::new_async(Backend::Gpu).await?.bake_async(&mesh, &spline, Bend::default()).await };
    format!("{:?}", bake.await.expect_err("the bake should fail"))
}

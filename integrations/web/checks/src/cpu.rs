//! The CPU back ends, which need no WebGPU.

use splinebend::{Backend, Baker, Bend, CpuBender, Error, Fill, SplineOptions, VertexLayout, bake};
use wasm_bindgen::prelude::*;

use crate::cases::{assert_match_reference, cases, reference, scan, set_of, tube, winding};

#[wasm_bindgen]
pub fn cpu_matches_reference() -> String {
    assert_match_reference(&Baker::new(Backend::Cpu).unwrap().bake_set(&cases().1).unwrap())
}

#[wasm_bindgen]
pub fn cpu_bender_blends_a_scan() -> String {
    let set = set_of([(scan(), winding(SplineOptions::default()), Bend::default())]);
    let (bend, layout) = (set.bends().next().unwrap(), VertexLayout::default());
    let mut bytes = vec![0; (set.vertex_count(bend).unwrap() * u64::from(layout.stride())) as usize];
    let mut bender = CpuBender::new(layout.clone());
    bender.set_target(&set, bend, 0..bytes.len()).unwrap();
    let stats = bender.update(&set, &mut bytes).unwrap();
    assert!(stats.samples < stats.vertices / 4, "the scan was not blended: {stats:?}");
    let deviation = reference(&set)[0].compare_bytes(&bytes, &layout, [0.0; 3]);
    assert!(deviation.is_within_tolerance(), "{deviation}");
    format!("{} samples for {} vertices: {deviation}", stats.samples, stats.vertices)
}

/// Each count of copies, or the vertices or bytes that it makes, would wrap round in a `usize`.
#[wasm_bindgen]
pub fn counts_beyond_32_bits_are_refused() {
    let (mesh, spline) = (tube(2, 4, false), winding(SplineOptions::default()));
    for count in [1 << 26, 1 << 29, 1 << 32, (1 << 32) + 1, 1 << 46] {
        let bend = Bend::new(Fill::Fit { count: Some(count) });
        assert!(matches!(bake(&mesh, &spline, bend), Err(Error::TooLarge { .. })), "{count} copies");

        let set = set_of([(mesh.clone(), spline.clone(), bend)]);
        let (bend, layout) = (set.bends().next().unwrap(), VertexLayout::default());
        assert_eq!(set.vertex_count(bend), Ok(8 * count));
        let mut bender = CpuBender::new(layout.clone());
        let updated = bender.set_target(&set, bend, 0..192).and_then(|()| bender.update(&set, &mut [0; 192]));
        assert!(matches!(updated, Err(Error::TooLarge { .. } | Error::TargetTooSmall { .. })), "{updated:?}");

        // A stream has no such limit. This one is stopped at its second batch.
        let mut firsts = Vec::new();
        let streamed = Baker::new(Backend::Cpu).unwrap().stream(&set, &layout, |batch| {
            firsts.push(batch.first_vertex);
            if firsts.len() < 2 { Ok(()) } else { Err(Error::EmptyMesh) }
        });
        assert_eq!(streamed, Err(Error::EmptyMesh));
        assert!(firsts[0] == 0 && firsts[1] > 0);
    }
}

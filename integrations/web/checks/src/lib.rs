//! Tests of the library that run inside a browser. `tests/library.test.js` calls each exported
//! function, which panics if it fails, and otherwise returns what it measured.

mod cases;
mod cpu;
#[cfg(feature = "full")]
mod files;
#[cfg(feature = "full")]
mod gpu;
#[cfg(feature = "gpu")]
mod pools;
#[cfg(feature = "gpu")]
#[path = "../../../../src/bin/splinebend/check/random_strands.rs"]
mod random_strands;
#[cfg(feature = "gpu")]
mod strands;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn has_simd() -> bool {
    cfg!(target_feature = "simd128")
}

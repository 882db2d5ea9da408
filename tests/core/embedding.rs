//! The live GPU path. The same tests run against each version of wgpu that is switched on.

#![allow(clippy::duplicate_mod, reason = "one source is compiled against each version")]

macro_rules! mount {
    ($module:ident, $bytes_of:expr) => {
        mod bender;
        mod churn;
        mod draws;
        mod pool;
        pub mod rig;
        mod timestamps;

        use splinebend::$module::{Bender, Pool, wgpu};

        const MAPPED_BYTES: fn(&wgpu::Buffer) -> Vec<u8> = $bytes_of;
    };
}

#[cfg(feature = "wgpu-29")]
#[path = "embedding"]
mod wgpu_29 {
    mount!(wgpu_29, |buffer| buffer.get_mapped_range(..).to_vec());
}

#[path = "embedding"]
pub mod wgpu_30 {
    mount!(wgpu_30, |buffer| buffer.get_mapped_range(..).unwrap().to_vec());
}

#[cfg(feature = "wgpu-31")]
#[path = "embedding"]
mod wgpu_31 {
    mount!(wgpu_31, |buffer| buffer.get_mapped_range(..).unwrap().to_vec());
}

/// `scripts/test` runs this alone to learn whether it must install a driver.
#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn an_adapter_is_present() {
    let backend = crate::support::with_baker(splinebend::Backend::Gpu, |baker| baker.backend());
    assert_eq!(backend, splinebend::Backend::Gpu);
}

//! What differs between Bevy 0.19 and 0.20.

#[cfg(not(bevy_0_20))]
pub(crate) use {
    bevy::math::bounding::Aabb3d, bevy::render::renderer::WgpuWrapper, splinebend::wgpu_29::Bender,
};

// Bevy 0.20 hides its wrapper, which only a browser build with atomics needs.
#[cfg(bevy_0_20)]
pub(crate) use {bevy::shape::Aabb3d, splinebend::wgpu_30::Bender, std::boxed::Box as WgpuWrapper};

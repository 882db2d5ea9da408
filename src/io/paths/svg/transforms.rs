//! The transforms of SVG elements and viewports.

use glam::{DAffine2, DVec2};
use svgtypes::{Align, AspectRatio, Transform, TransformOrigin, ViewBox};

use super::lengths::in_user_units;
use super::style::Style;
use crate::io::{Error, Result};

/// `viewport` is what an origin's percentages are of.
pub(super) fn own_transform(style: &Style, viewport: DVec2) -> Result<DAffine2> {
    let Some(text) = style.property("transform").filter(|text| *text != "none") else {
        return Ok(DAffine2::IDENTITY);
    };
    // CSS states the units that the attribute leaves out.
    let Transform { a, b, c, d, e, f } = (text.replace("px", "").replace("deg", "").parse())
        .map_err(|error| Error::malformed(format!("its transform has {error}; correct it")))?;
    let transform = DAffine2::from_cols_array(&[a, b, c, d, e, f]);
    if transform.matrix2 == glam::DMat2::IDENTITY {
        return Ok(transform);
    }
    let origin = style.property("transform-origin").map_or(Some(DVec2::ZERO), |origin| {
        let TransformOrigin { x_offset, y_offset, .. } = origin.parse().ok()?;
        Some(DVec2::new(in_user_units(x_offset, viewport.x)?, in_user_units(y_offset, viewport.y)?))
    });
    let is_of_viewport =
        style.property("transform-box").is_none() || style.is("transform-box", &["view-box"]);
    let origin = origin.filter(|_| is_of_viewport).ok_or_else(|| {
        Error::unsupported(
            "its transform-origin or transform-box cannot be read; apply the transform in your editor",
        )
    })?;
    Ok(DAffine2::from_translation(origin) * transform * DAffine2::from_translation(-origin))
}

/// From a view box to a viewport of some size.
pub(super) fn fit(view: ViewBox, aspect: AspectRatio, size: DVec2) -> DAffine2 {
    let extent = DVec2::new(view.w, view.h);
    let stretch = size / extent;
    let even = DVec2::splat(if aspect.slice { stretch.max_element() } else { stretch.min_element() });
    let (scale, share) = match aspect.align {
        Align::None => (stretch, [0.0, 0.0]),
        Align::XMinYMin => (even, [0.0, 0.0]),
        Align::XMidYMin => (even, [0.5, 0.0]),
        Align::XMaxYMin => (even, [1.0, 0.0]),
        Align::XMinYMid => (even, [0.0, 0.5]),
        Align::XMidYMid => (even, [0.5, 0.5]),
        Align::XMaxYMid => (even, [1.0, 0.5]),
        Align::XMinYMax => (even, [0.0, 1.0]),
        Align::XMidYMax => (even, [0.5, 1.0]),
        Align::XMaxYMax => (even, [1.0, 1.0]),
    };
    let offset = (size - extent * scale) * DVec2::from(share) - DVec2::new(view.x, view.y) * scale;
    DAffine2::from_translation(offset) * DAffine2::from_scale(scale)
}

//! The lengths in an SVG element's attributes.

use glam::DVec2;
use svgtypes::{Length, LengthUnit};

use crate::io::paths::xml::Element;
use crate::io::{Error, Result};

/// In user units, of which 96 make an inch. `whole` is 100%. `None` for a length that depends on a font.
pub(super) fn in_user_units(Length { number, unit }: Length, whole: f64) -> Option<f64> {
    let unit = match unit {
        LengthUnit::None | LengthUnit::Px => 1.0,
        LengthUnit::In => 96.0,
        LengthUnit::Cm => 96.0 / 2.54,
        LengthUnit::Mm => 96.0 / 25.4,
        LengthUnit::Pt => 96.0 / 72.0,
        LengthUnit::Pc => 16.0,
        LengthUnit::Percent => whole / 100.0,
        LengthUnit::Em | LengthUnit::Ex => return None,
    };
    Some(number * unit)
}

impl Element {
    /// In user units. `whole` is 100%.
    pub fn length(&self, name: &str, whole: f64) -> Result<Option<f64>> {
        let Some(text) = self.attribute(name).filter(|text| *text != "auto") else { return Ok(None) };
        let length = text.parse().ok().and_then(|length| in_user_units(length, whole));
        length
            .map(Some)
            .ok_or_else(|| Error::malformed(format!("its {name} is {text:?}; use a number, such as 12.5")))
    }

    /// Two lengths, across and down, which are 0 by default.
    pub fn point(&self, [x, y]: [&str; 2], viewport: DVec2) -> Result<DVec2> {
        Ok(DVec2::new(self.length(x, viewport.x)?.unwrap_or(0.0), self.length(y, viewport.y)?.unwrap_or(0.0)))
    }

    /// The width and height, which are the viewport's by default.
    pub fn size(&self, viewport: DVec2) -> Result<DVec2> {
        let (width, height) = (self.length("width", viewport.x)?, self.length("height", viewport.y)?);
        Ok(DVec2::new(width.unwrap_or(viewport.x), height.unwrap_or(viewport.y)))
    }
}

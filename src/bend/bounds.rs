//! Bounds of a bend, from its samples and the mesh's sections. No vertex is bent.

use glam::{Mat3A, Quat, Vec2, Vec3A};

use super::BendView;
use super::sample::{Sample, Samples};
use crate::mesh::Section;

/// An axis-aligned box, relative to the bend's origin as its vertices are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The least X, Y and Z.
    pub min: [f32; 3],
    /// The greatest X, Y and Z.
    pub max: [f32; 3],
}

impl BendView<'_> {
    /// `None` if the bend has no copies.
    pub fn bounds(&self) -> Option<Bounds> {
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let mut include = |sample: &Sample, section: &Section| {
            let (center, reach) = section_box(sample, section);
            (min, max) = (min.min(center - reach), max.max(center + reach));
        };
        let (sections, cells) = (self.mesh.sections(), self.mesh.index().cells.as_ref());
        Samples::with_scratch(|samples| {
            for placement in self.placements() {
                samples.truncate(0);
                self.sample(&placement, samples);
                for (i, section) in sections.iter().enumerate() {
                    let used = match (cells, samples[i].exact as usize) {
                        (None, _) => i..i + 1,
                        (Some(_), 0) => i..sections.len().min(i + 2),
                        (Some(cells), first) => first..first + cells.groups(i).len(),
                    };
                    samples[used].iter().for_each(|sample| include(sample, section));
                }
            }
        });
        // Room for the error of blending, and for a GPU's rounding.
        let margin = 5e-5 * min.distance(max) + 1e-6 * min.abs().max(max.abs());
        min.is_finite().then(|| Bounds { min: (min - margin).to_array(), max: (max + margin).to_array() })
    }
}

/// The centre and half size of a box around a section placed by a sample.
fn section_box(sample: &Sample, section: &Section) -> (Vec3A, Vec3A) {
    let axes = Mat3A::from_quat(Quat::from_array(sample.rotation));
    let miter = axes.y_axis * sample.miter[0] + axes.z_axis * sample.miter[1];
    let up = (axes.y_axis + miter * sample.miter[0]) * sample.scale[1];
    let side = (axes.z_axis + miter * sample.miter[1]) * sample.scale[0];
    let center = Vec3A::from(sample.center) + up * section.center.x + side * section.center.y;
    (center, Vec3A::from([0, 1, 2].map(|axis| section.reach(Vec2::new(up[axis], side[axis])))))
}

//! From the spline's pose to the mesh's cross-section: bent or rigid, upright or not, mitred at corners.

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use super::pose::Pose;
use crate::bend::{MeasuredBend, Placement, Side, Stance, stretch};

/// A tangent whose level part is shorter than this has no heading.
const MIN_LEVEL: f64 = 1e-4;

/// All that bending needs to know of one cross-section of a copy. A `Sample` is this in f32.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SectionTransform {
    pub pose: Pose,
    /// Distance per unit of the mesh's X. Zero means that vectors are only rotated.
    pub stretch: f64,
    /// The spline's direction in the frame: +X, unless the frame is upright on a slope.
    pub direction: DVec3,
    /// At a mitred corner an offset `v`, in the frame, becomes `v + miter (miter · v)`. Of its two possible
    /// signs it has the one that leans towards the tangent of the section's own leg.
    pub miter: DVec3,
}

impl SectionTransform {
    pub fn new(pose: Pose, stretch: f64) -> Self {
        Self { pose, stretch, direction: DVec3::X, miter: DVec3::ZERO }
    }

    /// Where a point of the mesh goes, given as Y and Z.
    pub fn position(&self, point: DVec2) -> DVec3 {
        self.pose.center + self.offset(point)
    }

    /// The same, from the centre.
    pub fn offset(&self, point: DVec2) -> DVec3 {
        let offset = DVec3::new(0.0, point.x * self.pose.scale.y, point.y * self.pose.scale.x);
        self.pose.rotation * (offset + self.miter * self.miter.dot(offset))
    }

    /// The frame that shades the section. At a mitred corner that is its own leg's, which makes a hard edge.
    ///
    /// The leg is turned from the frame by an angle `a` towards `miter`, and the widening `1 + |miter|²` is
    /// `1 / cos a`. So `tan(a / 2) = |miter| / sqrt(2 + |miter|²)`.
    pub fn shading_rotation(&self) -> DQuat {
        let to_leg = DVec3::X.cross(self.miter).extend((2.0 + self.miter.length_squared()).sqrt());
        self.pose.rotation * DQuat::from_vec4(to_leg).normalize()
    }
}

/// A copy that does not bend.
#[derive(Clone, Copy)]
pub(crate) struct RigidCopy {
    /// The section at the middle of its span.
    pub middle: SectionTransform,
    /// The centres of the sections at the ends of its span.
    pub ends: [DVec3; 2],
    /// The factor by which scattering has resized it.
    size: f64,
}

impl RigidCopy {
    #[inline]
    fn new(
        ends: [DVec3; 2],
        rotation: DQuat,
        [scale, shading_scale]: [DVec2; 2],
        stretch: f64,
        size: f64,
    ) -> Self {
        let center = ends[0].midpoint(ends[1]);
        let pose = Pose {
            center,
            rotation,
            scale,
            shading_scale,
            taper: DVec2::ZERO,
            spin: DVec3::ZERO,
            corner: None,
        };
        Self { middle: SectionTransform::new(pose, stretch), ends, size }
    }

    /// The centre of the section at a fraction of the span. It is exact at the ends, so that links meet.
    #[inline]
    pub fn center(&self, fraction: f64) -> DVec3 {
        self.ends[0] * (1.0 - fraction) + self.ends[1] * fraction
    }
}

/// The part of a copy beyond one end of its span, if that is rigid.
#[derive(Clone, Copy)]
pub(crate) struct RigidOverhang {
    /// The section where it starts, and the fraction of the span there.
    first: SectionTransform,
    end: f64,
    /// How far the centre moves in a whole span.
    per_span: DVec3,
}

impl RigidOverhang {
    pub fn section(&self, fraction: f64) -> SectionTransform {
        let center = self.first.pose.center + self.per_span * (fraction - self.end);
        SectionTransform { pose: Pose { center, ..self.first.pose }, ..self.first }
    }
}

impl<'a> MeasuredBend<'a> {
    /// A function that gives the section at each fraction of a copy's span.
    pub fn sections(self, placement: Placement) -> impl Fn(f64) -> SectionTransform + 'a {
        let rigid = self.bend.is_rigid().then(|| self.rigid_copy(&placement));
        move |fraction| match rigid {
            _ if self.mesh.index().bent_fraction(fraction) != fraction => {
                self.rigid_overhang(&placement, self.mesh.index().bent_fraction(fraction)).section(fraction)
            }
            Some(copy) => SectionTransform {
                pose: Pose { center: copy.center(fraction), ..copy.middle.pose },
                ..copy.middle
            },
            None => self.ring_section(&placement, fraction),
        }
    }

    /// The rigid overhang beyond the end of a copy's span that is at the fraction `end`.
    pub fn rigid_overhang(&self, placement: &Placement, end: f64) -> RigidOverhang {
        let (pose, size) = if self.bend.is_rigid() {
            let copy = self.rigid_copy(placement);
            (Pose { center: copy.center(end), ..copy.middle.pose }, copy.size)
        } else {
            (self.ring_section(placement, end).pose, 1.0)
        };
        let first = SectionTransform::new(Pose { taper: DVec2::ZERO, spin: DVec3::ZERO, ..pose }, size);
        RigidOverhang { first, end, per_span: pose.rotation * DVec3::X * (self.mesh.span_unit() * size) }
    }

    /// The section at a fraction of the span, as if the bend were not rigid.
    pub fn ring_section(&self, placement: &Placement, fraction: f64) -> SectionTransform {
        if self.mesh.index().is_before_crease(fraction) {
            return self.bent_section(placement, placement.distance(fraction.next_up()), Side::Before);
        }
        self.bent_section(placement, placement.distance(fraction), placement.side(fraction))
    }

    /// The section at a distance, likewise.
    pub fn bent_section(&self, placement: &Placement, distance: f64, side: Side) -> SectionTransform {
        let pose = self.spline.pose(distance, side);
        let section = self.section_of(pose, placement.stretch);
        let (Some(limit), Some(tangents), Some([before, after])) =
            (self.spline.options.miter_limit, pose.corner, section.pose.corner)
        else {
            return section;
        };
        // Widening by 1 / cos(half the turn) towards the inside keeps the legs' width.
        let widening = (2.0 / (before + after).length()).min(limit);
        let (tangent, leaning) = match side {
            Side::Before => (tangents[0], before - after),
            Side::After => (tangents[1], after - before),
        };
        let across = (section.pose.rotation.conjugate() * leaning).with_x(0.0).normalize_or_zero();
        let rotation = DQuat::from_rotation_arc(pose.rotation * DVec3::X, tangent) * pose.rotation;
        let leg = self.section_of(Pose { rotation, corner: None, ..pose }, placement.stretch);
        SectionTransform {
            pose: Pose { spin: leg.pose.spin, ..section.pose },
            miter: across * (widening - 1.0).max(0.0).sqrt(),
            ..leg
        }
    }

    /// The section with a pose of the spline, before any mitre.
    pub fn section_of(&self, pose: Pose, stretch: f64) -> SectionTransform {
        let mut section = SectionTransform::new(pose, stretch);
        if self.bend.upright {
            stand_upright(&mut section);
        }
        section
    }

    /// A copy that has its X = 0 on the spline, and its own size.
    fn placed_copy(&self, placement: &Placement) -> RigidCopy {
        let pose = self.section_of(self.spline.pose(placement.anchor(self.mesh), Side::After), 1.0).pose;
        let (offset, turn, size) = self.bend.scatter.draw(self.bend.seed, placement.tile_index);
        let Stance { height, shift } = self.bend.role.stance.unwrap_or(Stance::UNCHANGED);
        let (anchor, rotation) = (pose.center + pose.rotation * offset + shift, pose.rotation * turn);
        let start = self.mesh.span()[0];
        let ends = [start, start + self.mesh.span_unit()].map(|x| anchor + rotation * DVec3::X * (x * size));
        RigidCopy::new(ends, rotation, [DVec2::new(size, size * height); 2], size, size)
    }

    /// A copy, as if the bend were rigid.
    pub fn rigid_copy(&self, placement: &Placement) -> RigidCopy {
        if self.bend.is_placed() {
            return self.placed_copy(placement);
        }
        let center = |fraction| self.spline.center(placement.distance(fraction));
        let middle = self.spline.pose(placement.unwrapped_distance(0.5), Side::After);
        self.rigid_copy_between(
            placement,
            [center(0.0), center(1.0)],
            middle.rotation,
            [middle.scale, middle.shading_scale],
        )
    }

    /// A rigid copy with the ends of its span pinned to two points of the spline, so that the links of a
    /// chain meet. It is given the pose's rotation, scale and shading scale halfway between them.
    #[inline]
    pub fn rigid_copy_between(
        &self,
        placement: &Placement,
        mut ends: [DVec3; 2],
        frame: DQuat,
        [scale, shading_scale]: [DVec2; 2],
    ) -> RigidCopy {
        let (tangent, chord) = (frame * DVec3::X, ends[1] - ends[0]);
        let (direction, mut length) = (chord.normalize_or(tangent), chord.length());
        let mut rotation = (DQuat::from_rotation_arc(tangent, direction) * frame).normalize();
        if self.bend.upright {
            rotation = heading(direction, rotation);
            length =
                if self.bend.role.is_in_plan { chord.xz().length() } else { placement.to - placement.from };
        }
        let mut size = 1.0;
        if self.bend.leaves_its_chord() {
            let (offset, turn);
            (offset, turn, size) = self.bend.scatter.draw(self.bend.seed, placement.tile_index);
            let center = ends[0].midpoint(ends[1]) + rotation * offset;
            rotation *= turn;
            let half = rotation * DVec3::X * (0.5 * length * size);
            ends = [center - half, center + half];
        }
        RigidCopy::new(
            ends,
            rotation,
            [scale * size, shading_scale * size],
            stretch(length * size, self.mesh),
            size,
        )
    }
}

/// Turns the frame about the vertical only. The spline then climbs through it, and shears the mesh.
fn stand_upright(SectionTransform { pose, direction, .. }: &mut SectionTransform) {
    let tangent = pose.rotation * DVec3::X;
    let turning = (pose.rotation * pose.spin).cross(tangent);
    let level = tangent.xz().length();
    pose.corner =
        pose.corner.map(|tangents| tangents.map(|tangent| heading(tangent, pose.rotation) * DVec3::X));
    pose.rotation = heading(pose.corner.map_or(tangent, |[before, after]| before + after), pose.rotation);
    pose.spin =
        if level > MIN_LEVEL { DVec3::Y * tangent.cross(turning).y / (level * level) } else { DVec3::ZERO };
    *direction = DVec3::new(level.max(MIN_LEVEL), tangent.y, 0.0);
}

/// The level frame that faces the way of `direction`, or shares its side with `frame` if that is vertical.
fn heading(direction: DVec3, frame: DQuat) -> DQuat {
    let ahead = if direction.xz().length() > MIN_LEVEL {
        direction.with_y(0.0)
    } else {
        DVec3::Y.cross(frame * DVec3::Z)
    };
    let ahead = ahead.normalize_or(DVec3::X);
    DQuat::from_mat3(&DMat3::from_cols(ahead, DVec3::Y, ahead.cross(DVec3::Y)))
}

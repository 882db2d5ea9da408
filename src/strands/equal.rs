//! The spline that equals one strand.

use glam::{Quat, Vec3, Vec3A};

use super::options::StrandOptions;
use crate::error::{Error, MAX_FACTOR, Result, check_magnitude};
use crate::spline::frame::{facing, turned};
use crate::spline::{Node, Spline, SplineOptions};

/// One strand's nodes as the GPU is given them, for [`StrandOptions::spline`].
#[derive(Clone, Copy, Debug)]
pub struct Strand<'a> {
    positions: &'a [[f32; 3]],
    scales: Option<&'a [[f32; 2]]>,
    rolls: Option<&'a [f32]>,
    orientations: Option<&'a [[f32; 4]]>,
    root: Option<[f32; 4]>,
}

impl<'a> Strand<'a> {
    /// Returns a strand through these points, in world coordinates.
    pub fn new(positions: &'a [[f32; 3]]) -> Self {
        Self { positions, scales: None, rolls: None, orientations: None, root: None }
    }

    /// Gives each node two factors, for the mesh's width and height.
    #[must_use]
    pub fn with_scales(self, scales: &'a [[f32; 2]]) -> Self {
        Self { scales: Some(scales), ..self }
    }

    /// Gives each node a roll in radians, in place of any orientation.
    #[must_use]
    pub fn with_rolls(self, rolls: &'a [f32]) -> Self {
        Self { rolls: Some(rolls), orientations: None, ..self }
    }

    /// Gives each node a frame, in place of any roll: a quaternion as x, y, z and w, which takes X along the strand
    /// and Y to up. A root and a rest direction then play no part.
    #[must_use]
    pub fn with_orientations(self, orientations: &'a [[f32; 4]]) -> Self {
        Self { orientations: Some(orientations), rolls: None, ..self }
    }

    /// Gives the strand a quaternion, as x, y, z and w, that turns its rest pose. That pose starts along the
    /// [rest direction](StrandOptions::rest_direction), or else +X, with +Y up.
    #[must_use]
    pub fn with_root(self, root: impl Into<[f32; 4]>) -> Self {
        Self { root: Some(root.into()), ..self }
    }

    fn check_counts(&self) -> Result<()> {
        let counts = [
            ("scales", self.scales.map(<[_]>::len)),
            ("rolls", self.rolls.map(<[_]>::len)),
            ("orientations", self.orientations.map(<[_]>::len)),
        ];
        let nodes = self.positions.len();
        match counts
            .into_iter()
            .find_map(|(name, count)| Some((name, count.filter(|&count| count != nodes)?)))
        {
            Some((name, count)) => Err(Error::InvalidStrandData {
                problem: format!("there are {count} {name} for {nodes} positions; give one for each"),
            }),
            None => Ok(()),
        }
    }
}

impl StrandOptions {
    /// The spline that equals a strand. Give it to [`reference`](Self::reference) for the vertices to expect.
    ///
    /// It has no past. To follow steady frames, keep the first frame's spline, and each frame give it the new
    /// one's nodes and options and call [`Spline::steady`].
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidStrandData`] unless any scales, rolls or orientations are as many as the positions.
    /// - [`Error::TooFewNodes`] if there are fewer than two positions.
    /// - [`Error::InvalidNumber`] if a number is outside the [limits of a node](Node#limits), or a quaternion or
    ///   the rest direction is out of range or has no length.
    pub fn spline(&self, strand: Strand) -> Result<Spline> {
        strand.check_counts()?;
        let node = |(index, position): (usize, &[f32; 3])| {
            Node::new(position.map(f64::from))
                .with_scale(strand.scales.map_or([1.0; 2], |scales| scales[index].map(f64::from)))
                .with_roll(strand.rolls.map_or(0.0, |rolls| rolls[index].into()))
        };
        let options = SplineOptions { rest_direction: self.rest_direction, ..SplineOptions::default() };
        let mut spline = Spline::with_options(strand.positions.iter().enumerate().map(node), options)?;
        let pin = |spline: &mut Spline, index: usize, frame: Quat| {
            spline.set_node(index, spline.nodes()[index].with_up((frame * Vec3::Y).as_dvec3()))
        };
        if let Some(orientations) = strand.orientations {
            spline.set_options(SplineOptions::default())?;
            for (index, &orientation) in orientations.iter().enumerate() {
                let frame = rotation(orientation, || format!("the orientation of node {index}"))?;
                let [handle_in, handle_out] = spline.handles(index)?.map(glam::DVec3::from);
                let tangent = (handle_out - handle_in).normalize_or_zero().as_vec3a();
                pin(&mut spline, index, turned(frame, tangent))?;
            }
        } else if let Some(root) = strand.root {
            let frame = rotation(root, || "the root frame".into())? * self.rest_frame();
            spline.set_options(options.with_rest_direction((frame * Vec3::X).as_dvec3()))?;
            pin(&mut spline, 0, frame)?;
        }
        Ok(spline)
    }

    /// The first frame of a strand that starts along the rest direction, or along +X if there is none.
    pub(crate) fn rest_frame(&self) -> Quat {
        let tangent =
            self.rest_direction.map_or(Vec3A::X, |rest| glam::DVec3::from(rest).normalize().as_vec3a());
        facing(tangent, Vec3A::Y)
    }
}

fn rotation(quaternion: [f32; 4], item: impl Fn() -> String) -> Result<Quat> {
    check_magnitude(&quaternion.map(f64::from), MAX_FACTOR, &item)?;
    let quaternion = Quat::from_array(quaternion);
    match f64::from(quaternion.length()) {
        length if length >= MAX_FACTOR.recip() => Ok(quaternion.normalize()),
        length => {
            Err(Error::invalid_number(format!("the length of {}", item()), length, "a unit quaternion"))
        }
    }
}

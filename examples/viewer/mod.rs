//! What the examples that draw have in common: a renderer, and a window or image files to draw into.

mod frames;
mod renderer;
mod window;

use glam::Vec3;
use splinebend::BendSet;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How an animation is seen.
#[derive(Clone, Copy)]
pub struct Look {
    pub eye: Vec3,
    pub target: Vec3,
    /// How far from the target shadows are cast.
    pub radius: f32,
    /// The sRGB colour of the one texture, at each UV from 0 to 1.
    pub paint: fn([f32; 2]) -> [u8; 3],
}

pub trait Animation {
    const LOOK: Look;

    /// Moves everything to where it is at a time, in seconds. This is called once a frame.
    fn at(&mut self, seconds: f64) -> splinebend::Result<&BendSet>;
}

/// Opens a window, or writes frames if the program's arguments are `FILE.png [FRAMES]`.
pub fn run(animation: impl Animation) -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    match (arguments.next(), arguments.next()) {
        (None, _) => window::show(animation),
        (Some(path), count) => {
            frames::write(animation, path.as_ref(), count.map_or(Ok(1), |count| count.parse())?)
        }
    }
}

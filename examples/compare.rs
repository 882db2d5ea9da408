//! Checks the GPU and the SIMD path against the reference, as a test of your own would.

mod common;

use splinebend::{Backend, Baker, Bend, Error, Node, Spline};

fn main() -> Result<(), Error> {
    let mesh = common::tube(200, 32)?;
    let spline = Spline::new([
        Node::new([0.0, 0.0, 0.0]),
        Node::new([8.0, 3.0, 5.0]).with_scale([2.0, 0.5]).with_roll(1.0),
        Node::new([4.0, 9.0, 12.0]).with_scale([0.0, 0.0]),
    ])?;

    let expected = Baker::new(Backend::Reference)?.bake(&mesh, &spline, Bend::default())?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut baker = Baker::new(backend)?;
        let deviation = expected.compare(&baker.bake(&mesh, &spline, Bend::default())?);
        println!("{baker}\n  {deviation}");
        assert!(deviation.is_within_tolerance());
    }
    Ok(())
}

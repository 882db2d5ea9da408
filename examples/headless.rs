//! From a mesh and a spline to vertices in one call, and a result too large to keep, as a stream.

mod common;

use splinebend::{Backend, Baker, Bend, BendSet, Error, Fill, Node, Spline, VertexLayout, bake};

fn main() -> Result<(), Error> {
    let mesh = common::tube(8, 16)?;
    let spline = Spline::new([[0.0, 0.0, 0.0], [20.0, 5.0, 10.0], [40.0, 0.0, 0.0]].map(Node::new))?;

    let baked = bake(&mesh, &spline, Bend::new(Fill::Fit { count: None }))?;
    println!(
        "{} copies, {} vertices, along {:.2} units",
        baked.copies,
        baked.positions.len(),
        spline.length()
    );

    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline));
    set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(200_000) }))?;
    let (mut batches, mut bytes) = (0, 0);
    Baker::new(Backend::Auto)?.stream(&set, &VertexLayout::default(), |batch| {
        (batches, bytes) = (batches + 1, bytes + batch.bytes.len());
        Ok::<(), Error>(())
    })?;
    println!("streamed {bytes} bytes in {batches} batches");
    Ok(())
}

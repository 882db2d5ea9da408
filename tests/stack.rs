//! The CPU path's need for stack. `scripts/test` also runs this unoptimised, where it is greatest.

use splinebend::{Backend, Baker, Bend, Mesh, MeshData, Node, Spline, SplineOptions};

/// Windows and wasm give a main thread 1 MiB, and the caller needs some of it.
const STACK_BYTES: usize = 640 << 10;

#[test]
fn a_bake_leaves_room_on_a_small_stack() {
    let bake = || {
        let hairpin = [Node::new([0.0; 3]).with_handle_out([9.0, 0.0, 1.0]), Node::new([0.0, 1.0, 0.0])];
        let plain = SplineOptions::default();
        for (options, ring) in
            [(plain, 1), (plain, 16), (plain.with_miter_limit(2.0), 1), (plain.with_miter_limit(2.0), 16)]
        {
            let positions = (0..2048_u16).map(|i| [f32::from(i / ring), f32::from(i % 16) / 99.0, 0.0]);
            let mesh = Mesh::new(MeshData::new(positions.collect(), vec![])).unwrap();
            let spline = Spline::with_options(hairpin, options).unwrap();
            let baked = Baker::new(Backend::Cpu).unwrap().bake(&mesh, &spline, Bend::default()).unwrap();
            assert_eq!(baked.positions.len(), 2048);
        }
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(bake).unwrap().join().unwrap();
}

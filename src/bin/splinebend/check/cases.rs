//! What is checked: a scene's bends, or else cases that reach every variant of every kernel.

use splinebend::Attribute::{Color, Custom, Distance, Normal, Position, PreviousPosition, Tangent, Uv};
use splinebend::VertexFormat::{Float16x2, Float32x3, Snorm8x4, Snorm16x4, Unorm8x4, Unorm10_10_10_2};
use splinebend::io::Scene;
use splinebend::{
    Bend, BendId, BendSet, DistanceUv, Fill, Mesh, Node, Spline, SplineOptions, UvAxis, VertexLayout,
};

use super::bends::CheckedPool;
use super::random_strands::{every_kind, tube};
use super::report::{AdapterReport, CaseReport};
use super::speed;
use super::strands::check_strands;
use super::timing::Gpu;
use crate::Result;

/// A scene's bends, each relative to the origin that a bake would give it.
pub struct SceneCase {
    set: BendSet,
    bends: Vec<(BendId, String)>,
}

impl SceneCase {
    pub fn new(scene: Scene) -> Result<Self> {
        let name = |id| (id, scene.bend_name(id).unwrap_or_default().to_owned());
        let (bends, mut set): (Vec<_>, _) = (scene.set().bends().map(name).collect(), scene.into_set());
        for &(id, _) in &bends {
            let (bend, start) = (*set.bend(id)?, set.spline(set.spline_of(id)?)?.nodes()[0].position);
            set.set_bend(id, bend.with_origin(bend.origin.unwrap_or(start)))?;
        }
        Ok(Self { set, bends })
    }

    pub fn check(&mut self, gpu: &Gpu, report: &mut AdapterReport) -> Result<()> {
        let layout = VertexLayout::packed(&[Position, Normal, Tangent, Uv(0)])?;
        let mut checked = CheckedPool::new(gpu, layout.clone())?;
        checked.update(&self.set)?;
        if checked.pool.draws().next().is_none() {
            return Err("the scene draws no triangles, so there is nothing to compare; give it a bend".into());
        }
        // Paths, variants and chunks make several bends of one name.
        for alike in self.bends.chunk_by(|a, b| a.1 == b.1) {
            let mut case = CaseReport::new(&alike[0].1);
            alike.iter().try_for_each(|&(id, _)| checked.compare(&self.set, id, &mut case))?;
            report.cases.push(case);
        }
        report.speeds.push(speed::of_pool("the scene", gpu, (&mut checked.pool, &layout), &mut self.set)?);
        Ok(())
    }
}

pub fn check_built_in(gpu: &Gpu, report: &mut AdapterReport) -> Result<()> {
    let layouts = layouts()?;
    for (name, layout) in &layouts {
        report.cases.push(check_bends(gpu, name, layout)?);
    }
    for (name, options, extras) in every_kind() {
        report.cases.push(check_strands(gpu, name, options, extras)?);
    }
    report.speeds.extend([speed::of_one_large_mesh(gpu)?, speed::of_grass(gpu)?]);
    Ok(())
}

/// Each width of store, each format, and the kernel that writes word by word.
fn layouts() -> splinebend::Result<[(&'static str, VertexLayout); 6]> {
    let packed = |normal, tangent| {
        let bent = [(Position, Float32x3), (Normal, normal), (Tangent, tangent)];
        VertexLayout::packed_with_formats(&[&bent[..], &[(Uv(0), Float16x2), (Color, Unorm8x4)]].concat())
    };
    let everything = [Position, PreviousPosition, Normal, Tangent, Distance, Uv(0), Uv(1), Color, Custom(0)];
    Ok([
        ("24 bytes", VertexLayout::default()),
        ("48 bytes", VertexLayout::packed(&[Position, Normal, Uv(0), Tangent])?),
        ("snorm16 and 10 bits", packed(Snorm16x4, Unorm10_10_10_2)?),
        ("10 bits and snorm8", packed(Unorm10_10_10_2, Snorm8x4)?),
        ("every attribute", VertexLayout::packed(&everything)?),
        (
            "with gaps",
            VertexLayout::new(64, &[(Normal, 4), (Position, 20), (PreviousPosition, 36), (Uv(0), 52)])?,
        ),
    ])
}

/// One bend for each path through the deform kernel.
fn every_kind_of_bend() -> splinebend::Result<BendSet> {
    let mut scan = tube(200, 8, 0.1);
    for (vertex, position) in scan.positions.iter_mut().enumerate() {
        position[0] += (vertex % 8) as f32 / 1700.0;
    }
    let nodes = [[0.0, 0.0, 0.0], [4.0, 1.0, 3.0], [2.0, 3.0, 8.0], [-3.0, 2.0, 9.0]].map(Node::new);
    let nodes = [nodes[0], nodes[1].with_scale([2.0, 0.5]), nodes[2].with_roll(1.0), nodes[3]];
    let (smooth, fit) = (SplineOptions::default(), Bend::new(Fill::Fit { count: Some(7) }));
    let mut set = BendSet::new();
    for (data, options, bend) in [
        (tube(70, 9, 0.1), smooth, Bend::default().with_uv(DistanceUv::new(2.0))),
        (tube(5, 4, 0.1), smooth, fit.with_uv(DistanceUv::new(3.0).with_axis(UvAxis::V))),
        (scan, smooth, Bend::default()),
        (tube(5, 4, 0.1), smooth, fit.with_rigid(true)),
        (tube(5, 4, 0.1), smooth, fit.with_upright(true)),
        (
            tube(5, 4, 0.1),
            smooth.with_smoothing(0.0).with_miter_limit(4.0),
            Bend::default().with_per_curve(true),
        ),
    ] {
        let (mesh, spline) =
            (set.add_mesh(Mesh::new(data)?), set.add_spline(Spline::with_options(nodes, options)?));
        set.add_bend(mesh, spline, bend)?;
    }
    Ok(set)
}

/// The bends are written afresh, move, move to another origin, and then rest.
fn check_bends(gpu: &Gpu, name: &str, layout: &VertexLayout) -> Result<CaseReport> {
    let (mut set, mut report) = (every_kind_of_bend()?, CaseReport::new(format!("bends, {name}")));
    let (mut checked, bends) = (CheckedPool::new(gpu, layout.clone())?, Vec::from_iter(set.bends()));
    for frame in 0..4 {
        for &bend in &bends {
            match frame {
                1 => set.spline_mut(set.spline_of(bend)?)?.set_position(2, [2.5, 3.5, 7.0])?,
                2 => set.move_origin(bend, [1.0, 0.5, -0.25])?,
                _ => {}
            }
        }
        let last = checked.positions(Position)?;
        checked.update(&set)?;
        bends.iter().try_for_each(|&bend| checked.compare(&set, bend, &mut report))?;
        checked.compare_motion(&last, &mut report)?;
    }
    Ok(report)
}

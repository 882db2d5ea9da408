//! Adding meshes, splines and bends, each with the keys that most jobs would go on to give it.

use std::path::Path;

use glam::DVec3;
use splinebend::io::Document;
use splinebend::io::document::{
    BendKeys, CarveKeys, DrapeKeys, ExtrudeKeys, FillKey, FrameKey, HeightmapKeys, MeshKeys, OffsetKeys,
    PlaceKey, ShapeKey, SplineKeys,
};

use super::draft::Selection;
use super::items::{Item, relative_path, unused_name};
use super::keys::{FileKind, List};
use super::nodes::node_at;
use super::workbench::Workbench;
use crate::Result;

/// The width of a new terrain, and the height of white in it.
const TERRAIN_SIZE: [f64; 2] = [100.0, 15.0];
const GRASS: [f32; 3] = [0.13, 0.22, 0.06];
/// A new spline's heights are averaged over this share of the ground's width, so that a road skips small bumps.
const SMOOTHING_SHARE: f64 = 0.2;
/// A tile is sliced to this share of its breadth, as an extrusion is by default.
const SLICE_SHARE: f64 = 0.005;
/// A mesh is taken for a road if it is this many times as wide as it is high.
const FLAT: f64 = 2.0;
/// New copies are this many times their own size apart.
const SPACING: f64 = 4.0;

/// What a file is to become.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Mesh,
    GroundMesh,
    Heightmap,
    Paths,
}

impl Role {
    pub fn file_kind(self) -> FileKind {
        match self {
            Self::Mesh | Self::GroundMesh => FileKind::Mesh,
            Self::Heightmap => FileKind::Image,
            Self::Paths => FileKind::Paths,
        }
    }

    /// For a file that is dropped on the window.
    pub fn of(file: &Path) -> Option<Self> {
        [Self::Mesh, Self::Heightmap, Self::Paths].into_iter().find(|role| role.file_kind().includes(file))
    }
}

impl FileKind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Mesh => &["glb", "gltf", "obj", "fbx"],
            Self::Paths => &[
                "csv", "tsv", "txt", "xyz", "svg", "dxf", "gpx", "geojson", "kml", "obj", "tres", "tscn",
                "unity", "prefab",
            ],
            Self::Image => &["png", "jpg", "jpeg", "tga", "bmp"],
            Self::Json => &["json"],
        }
    }

    pub fn includes(self, file: &Path) -> bool {
        file.extension()
            .is_some_and(|found| self.extensions().iter().any(|known| found.eq_ignore_ascii_case(known)))
    }
}

/// Adds an item as one step, and selects it.
fn add(bench: &mut Workbench, make: impl FnOnce(&mut Document) -> Item) -> Result<()> {
    bench.draft.step(|document, selection| {
        *selection = make(document).into();
        Ok(())
    })
}

fn add_mesh(bench: &mut Workbench, name: &str, keys: MeshKeys, is_ground: bool) -> Result<()> {
    add(bench, |document| {
        let name = unused_name(document, List::Meshes, name);
        document.meshes.insert(&name, keys);
        if is_ground {
            document.ground = Some(name.clone());
        }
        Item::Mesh(name)
    })
}

fn add_spline(bench: &mut Workbench, name: &str, keys: SplineKeys) -> Result<()> {
    add(bench, |document| {
        let name = unused_name(document, List::Splines, name);
        document.splines.insert(&name, keys);
        Item::Spline(name)
    })
}

pub fn file(bench: &mut Workbench, file: &Path, role: Role) -> Result<()> {
    let (path, name) =
        (relative_path(file, bench.draft.folder())?, file.file_stem().unwrap_or_default().to_string_lossy());
    let mut mesh = MeshKeys::default();
    match role {
        Role::Mesh | Role::GroundMesh => mesh.file = Some(path.into()),
        Role::Heightmap => {
            // The build says why an image cannot be read.
            let (columns, rows) = image::image_dimensions(file).unwrap_or((1, 1));
            let [width, height] = TERRAIN_SIZE;
            let depth = tidy(width * f64::from(rows) / f64::from(columns.max(1)), 3);
            let mut map = HeightmapKeys::new(path, [width, height, depth]);
            map.color = Some(GRASS);
            mesh.heightmap = Some(map);
        }
        Role::Paths => {
            let mut keys = SplineKeys::default();
            keys.file = Some(path.into());
            return add_spline(bench, &name, keys);
        }
    }
    add_mesh(bench, &name, mesh, role != Role::Mesh)
}

pub fn shape(bench: &mut Workbench, shape: ShapeKey) -> Result<()> {
    let (mut mesh, mut extrude) = (MeshKeys::default(), ExtrudeKeys::default());
    extrude.shape = Some(shape);
    // The sizes are the defaults, stated so that their fields are ready to be changed.
    extrude.length = Some(1.0);
    extrude.radius = (shape == ShapeKey::Tube).then_some(0.5);
    extrude.width = (shape != ShapeKey::Tube).then_some(1.0);
    extrude.height = (shape == ShapeKey::Box).then_some(1.0);
    mesh.extrude = Some(extrude);
    add_mesh(bench, &format!("{shape:?}").to_lowercase(), mesh, false)
}

/// A spline through its first two points, with the second selected. It stays level, and lies on any ground.
pub fn drawn_spline(bench: &mut Workbench, points: [DVec3; 2]) -> Result<()> {
    let mut keys = SplineKeys::default();
    (keys.nodes, keys.frame) = (Some(points.map(node_at).into()), Some(FrameKey::Up));
    keys.drape = bench.stage().ground_bounds().map(|[low, high]| {
        let mut drape = DrapeKeys::default();
        drape.smooth = Some(tidy(SMOOTHING_SHARE * (high.x - low.x), 1));
        drape
    });
    add_spline(bench, "path", keys)?;
    bench.draft.select(Selection { nodes: vec![1], ..bench.draft.selection().clone() });
    Ok(())
}

/// A spline along the right edge of the meshes that are bent along another, or else one unit to its right.
pub fn spline_beside(bench: &mut Workbench, source: &str) -> Result<()> {
    let along =
        bench.draft.document().bends.iter().filter(|bend| bend.spline == source && bend.place.is_none());
    let edge =
        along.filter_map(|bend| Some(bench.stage().mesh_bounds.get(&bend.mesh)?[1].z)).fold(0.0, f64::max);
    let (mut keys, mut offset) = (SplineKeys::default(), OffsetKeys::default());
    (offset.edge, offset.side) = if edge > 0.0 { (Some(tidy(edge, 3)), None) } else { (None, Some(1.0)) };
    (keys.from, keys.offset) = (Some(source.into()), Some(offset));
    add_spline(bench, &format!("{source} edge"), keys)
}

/// A bend that covers a spline with a mesh, or that `is_placed` along it as rigid copies.
pub fn bend(bench: &mut Workbench, mesh: &str, spline: &str, is_placed: bool) -> Result<()> {
    let document = bench.draft.document();
    let size = bench.stage().mesh_bounds.get(mesh).map_or(DVec3::ONE, |[low, high]| high - low);
    let mut keys = BendKeys::new(mesh, spline);
    keys.name = Some(unused_name(document, List::Bends, mesh)).filter(|name| name != mesh);
    if is_placed {
        (keys.place, keys.upright) =
            (Some(PlaceKey::Every(tidy(SPACING * size.max_element(), 1))), Some(true));
    } else {
        if document.meshes.get(mesh).is_some_and(|keys| keys.extrude.is_none()) {
            let breadth = size.with_x(0.0).length();
            (keys.fill, keys.slice) =
                (Some(FillKey::Fit), (breadth > 0.0).then(|| tidy(SLICE_SHARE * breadth, 1)));
        }
        // The ground would otherwise show through a road.
        let is_draped = document.splines.get(spline).is_some_and(|keys| keys.drape.is_some());
        keys.carve = (is_draped && size.z > FLAT * size.y).then(CarveKeys::default);
    }
    add(bench, |document| {
        document.bends.push(keys);
        Item::Bend(document.bends.len() - 1)
    })
}

/// Rounds to a number of significant digits.
fn tidy(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}

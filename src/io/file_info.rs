//! What a mesh or path file holds, for someone who has to choose from it.

use std::path::Path;

use glam::DVec3;
use serde::Serialize;

use super::document::{Defaults, SplineKeys};
use super::kit::{Kit, Verdict};
use super::loader::{Loader, extension_of};
use super::route::Route;
use super::{Error, ReadOptions, Result, meshes, paths};
use crate::Spline;

/// The contents of a mesh or path file, as they are understood. Coordinates are Y-up.
///
/// ```no_run
/// use splinebend::io::document::SplineKeys;
/// use splinebend::io::{FileInfo, ReadOptions};
///
/// for object in FileInfo::read("kit.glb", &SplineKeys::default(), ReadOptions::default())?.objects {
///     println!("{:?} has {} triangles", object.name, object.triangles);
/// }
/// # Ok::<(), splinebend::io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileInfo {
    /// The objects that have triangles or hold others that do. Each is followed by those that it holds.
    pub objects: Vec<ObjectInfo>,
    /// The paths that the file has, in the order of their numbers.
    pub paths: Vec<PathInfo>,
    /// The columns, if the file is a table.
    pub columns: Vec<ColumnInfo>,
    /// For a map or a table in degrees, the latitude and longitude that became 0, 0, in degrees.
    pub map_origin: Option<[f64; 2]>,
    /// What reading the file would warn of.
    pub notes: Vec<String>,
}

/// One object of a mesh file. Its figures include all the objects that it holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjectInfo {
    /// The number that a mesh's `object` key chooses it by, counting from 1.
    pub number: usize,
    /// The name that a mesh's `object` key chooses it by, if it has one. Several objects may share a name.
    pub name: Option<String>,
    /// How many objects it lies within.
    pub depth: usize,
    /// How many triangles it has.
    pub triangles: usize,
    /// Its least X, Y and Z, in scene units.
    pub min: [f32; 3],
    /// Its extent along X, Y and Z, in scene units.
    pub size: [f32; 3],
    /// Why it is left out unless it is chosen, such as "hidden".
    pub left_out: Option<String>,
}

/// One path of a path file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PathInfo {
    /// The number that a spline's `path` key chooses it by, counting from 1.
    pub number: usize,
    /// The name that a spline's `path` key chooses it by, if it has one. Several paths may share a name.
    pub name: Option<String>,
    /// How many nodes it has.
    pub nodes: usize,
    /// Its arc length, in scene units.
    pub length: f64,
    /// Whether it is a loop.
    pub closed: bool,
    /// The least X, Y and Z of its nodes, in scene units.
    pub min: [f64; 3],
    /// The extent of its nodes along X, Y and Z, in scene units.
    pub size: [f64; 3],
    /// Why it is left out unless it is chosen, such as "hidden".
    pub left_out: Option<String>,
}

/// One column of a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnInfo {
    /// Its place in the table, counting from 1.
    pub number: usize,
    /// Its header, if it has one.
    pub name: Option<String>,
    /// What it is read as, such as "roll". `None` if it is ignored.
    pub meaning: Option<String>,
}

impl FileInfo {
    /// Reads a mesh or path file, and returns what it holds. `keys` say how paths are read, as a spline's `up`,
    /// `columns` and `map_origin` do. Every path is listed as the file states it, so `path` and steps such as
    /// `offset` have no effect.
    ///
    /// # Errors
    ///
    /// It fails where a scene that named the file would:
    ///
    /// - Any error of [`MeshFile::read`](super::MeshFile::read), whose kinds path files give too.
    /// - [`ErrorKind::Invalid`](crate::io::ErrorKind::Invalid) if the file holds no path, or a key does not apply
    ///   to it or is out of range.
    /// - [`ErrorKind::UnknownName`](crate::io::ErrorKind::UnknownName) if `keys` name a column that it lacks.
    /// - [`ErrorKind::Bend`](crate::io::ErrorKind::Bend) if a path makes no valid spline.
    pub fn read(path: impl AsRef<Path>, keys: &SplineKeys, options: ReadOptions) -> Result<Self> {
        let (path, mut info) = (path.as_ref(), Self::default());
        let (extension, mut loader) = (extension_of(path), Loader::new(options));
        let is_mesh = meshes::EXTENSIONS.contains(&extension.as_str());
        match is_mesh.then(|| meshes::read(path, &mut loader)).transpose()? {
            // An OBJ file may hold faces, lines or both.
            Some(kit) if extension != "obj" || !kit.primitives.is_empty() => {
                meshes::choose(&kit, &[], path, &mut loader)?;
                info.objects = objects(&kit);
                if kit.has_lines || *keys != SplineKeys::default() {
                    info.add_paths(path, keys, &mut loader)?;
                }
            }
            _ => {
                loader = Loader::new(options);
                info.add_paths(path, keys, &mut loader)?;
            }
        }
        Ok(Self { notes: Vec::from_iter(loader.notes), ..info })
    }

    fn add_paths(&mut self, path: &Path, keys: &SplineKeys, loader: &mut Loader) -> Result<()> {
        let mut file = paths::read(path, keys, loader)?;
        let note = &mut |note| loader.note(path, note);
        self.map_origin = file.project(keys, None, note)?;
        self.columns = std::mem::take(&mut file.columns);
        for (number, route) in (1..).zip(file.into_routes(keys, Defaults::LATEST, note)?) {
            let in_path = |error: Error| error.in_item(format!("path {number}")).in_file(path);
            self.paths.push(PathInfo::new(number, route).map_err(in_path)?);
        }
        Ok(())
    }
}

impl PathInfo {
    fn new(number: usize, route: Route) -> Result<Self> {
        let positions = || route.nodes.iter().map(|node| DVec3::from(node.position));
        let [low, high] = [DVec3::min, DVec3::max].map(|pick| positions().reduce(pick).unwrap_or_default());
        Ok(Self {
            number,
            name: route.name,
            nodes: route.nodes.len(),
            closed: route.options.closed,
            min: low.into(),
            size: (high - low).into(),
            left_out: route.omission.map(String::from),
            length: Spline::with_options(route.nodes, route.options)?.length(),
        })
    }
}

fn objects(kit: &Kit) -> Vec<ObjectInfo> {
    let (extents, verdicts) = (kit.extents(), kit.verdicts(&mut |_| {}));
    let (mut children, mut pending) = (vec![Vec::new(); kit.objects.len()], Vec::new());
    for (index, object) in kit.objects.iter().enumerate().rev() {
        object.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
    }
    let (mut listed, mut depths) = (Vec::new(), vec![0; kit.objects.len()]);
    while let Some(index) = pending.pop() {
        let (object, Some(extent)) = (&kit.objects[index], extents[index]) else { continue };
        depths[index] = object.parent.map_or(0, |parent| depths[parent] + 1);
        pending.append(&mut children[index]);
        listed.push(ObjectInfo {
            number: index + 1,
            name: object.name.clone(),
            depth: depths[index],
            triangles: extent.triangles,
            min: extent.low.into(),
            size: (extent.high - extent.low).into(),
            left_out: match verdicts[index] {
                Verdict::Omitted(omission, _) => Some(omission.to_string()),
                Verdict::Taken | Verdict::NotChosen => None,
            },
        });
    }
    listed
}

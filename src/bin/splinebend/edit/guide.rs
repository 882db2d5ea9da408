//! The nodes and the curve by which a spline is edited. They follow an edit at once, with no wait for a build.

use glam::DVec3;
use splinebend::io::document::SplineKeys;
use splinebend::io::{Document, ReadOptions, Scene};
use splinebend::{Ground, Spline};

/// About the most points that a scene's outlines have together, unless they have more nodes than that.
const OUTLINE_POINTS: usize = 16_384;
const MAX_POINTS_PER_CURVE: usize = 24;

/// A spline whose nodes are in the scene file, before its steps such as `offset`.
pub struct Guide {
    pub keys: SplineKeys,
    /// Of the scene, which decides some defaults.
    pub version: u32,
    /// `None` while its keys make no spline.
    pub spline: Option<Spline>,
    /// For a draped spline, which is shown and dragged on the ground whatever heights its nodes state.
    pub ground: Option<Ground>,
    /// Where its nodes are shown.
    pub nodes: Vec<DVec3>,
    pub outline: Vec<(f64, DVec3)>,
    /// Whether it has a step that makes another curve of it, not counting `drape`.
    pub has_other_steps: bool,
}

impl Guide {
    /// `None` if the file states no nodes for it.
    pub fn new(document: &Document, name: &str, ground: Option<&Ground>) -> Option<Self> {
        let keys = document.splines.get(name)?;
        let nodes = keys.nodes.as_ref()?;
        let ground = ground.filter(|_| keys.drape.is_some());
        let spline = stated_spline(document, name).ok();
        let outline = spline
            .iter()
            .flat_map(|spline| outline(spline, document.splines.iter().len()))
            .map(|(parameter, point)| (parameter, on(ground, point)));
        let mut only_draped = keys.without_steps();
        only_draped.drape.clone_from(&keys.drape);
        Some(Self {
            has_other_steps: only_draped != *keys,
            keys: keys.clone(),
            version: document.version,
            nodes: nodes.iter().map(|node| on(ground, node.position.into())).collect(),
            outline: outline.collect(),
            ground: ground.cloned(),
            spline,
        })
    }

    /// Where a point of the spline is shown.
    pub fn shown(&self, point: DVec3) -> DVec3 {
        on(self.ground.as_ref(), point)
    }
}

fn on(ground: Option<&Ground>, point: DVec3) -> DVec3 {
    point.with_y(ground.and_then(|ground| ground.height_at(point.x, point.z)).unwrap_or(point.y))
}

/// A spline of nodes, before its steps.
pub fn stated_spline(document: &Document, name: &str) -> crate::Result<Spline> {
    let mut alone = Document::default();
    alone.version = document.version;
    alone.splines.insert(name, document.splines.get(name).map(SplineKeys::without_steps).unwrap_or_default());
    let scene = Scene::from_document(&alone, "", ReadOptions::default())?;
    let (_, id) = scene.splines().next().ok_or("the spline has no path")?;
    Ok(scene.set().spline(id)?.clone())
}

/// Parameters and points close enough together to draw a spline by, its nodes among them. It is one of `splines`.
pub fn outline(spline: &Spline, splines: usize) -> Vec<(f64, DVec3)> {
    let steps = (OUTLINE_POINTS / splines.max(4) / spline.curve_count()).clamp(1, MAX_POINTS_PER_CURVE);
    let point = |step: usize| {
        let parameter = step as f64 / steps as f64;
        Some((parameter, spline.station_at(spline.distance_at(parameter).ok()?).ok()?.position.into()))
    };
    (0..=steps * spline.curve_count()).filter_map(point).collect()
}

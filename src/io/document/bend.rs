//! The keys of a bend, and the library's settings that each stands for.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[cfg(test)]
use super::hint;
use super::values::whole;
use crate::error::check_conflicts;
use crate::io::{Error, Result};
use crate::{Bend, Carve, DistanceUv, Fill, Order, Place, Scatter, Stand, UvAxis};

/// Engines take eight or so.
const MAX_LODS: usize = 16;

/// A mesh laid along a spline.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BendKeys {
    /// The name of its node in the output. Default: the mesh's name.
    pub name: Option<String>,
    /// The name of a mesh.
    #[cfg_attr(test, schemars(transform = hint::name_in("meshes")))]
    pub mesh: String,
    /// The name of a spline.
    #[cfg_attr(test, schemars(transform = hint::name_in("splines")))]
    pub spline: String,
    /// How copies cover the interval. Default stretch.
    pub fill: Option<FillKey>,
    /// With fit: how many copies. Default: the number that stretches them least.
    #[cfg_attr(test, schemars(with = "Option<u64>"))]
    #[cfg_attr(test, schemars(transform = hint::numbers("copies", 1).with(&["fill=fit"])))]
    pub count: Option<f64>,
    /// With repeat: the distance between copies.
    #[cfg_attr(test, schemars(transform = hint::distance(0).with(&["fill=repeat"])))]
    pub gap: Option<f64>,
    /// In place of fill: puts rigid copies at their own size, with the mesh's X = 0 on the spline.
    #[cfg_attr(test, schemars(transform = hint::plain().in_place_of(&["fill", "lods", "slide", "start_cap", "end_cap", "rigid=false", "corner=cut"])))]
    pub place: Option<PlaceKey>,
    /// With place: brings each copy to the ground.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["place"]).on_ground()))]
    pub stand: Option<StandKey>,
    /// The names of placed bends on the same spline. Each gap between their copies is filled by itself.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(transform = hint::name_in("bends")))]
    pub between: Vec<String>,
    /// How distances are measured. Default arc.
    pub measure: Option<MeasureKey>,
    /// What happens at a corner. Default miter.
    pub corner: Option<CornerKey>,
    /// The distance at which the interval starts. Default 0.
    #[cfg_attr(test, schemars(transform = hint::distance(0)))]
    pub start: Option<f64>,
    /// The distance at which it ends. Default: the spline's end, or one lap if it is closed.
    #[cfg_attr(test, schemars(transform = hint::distance(10)))]
    pub end: Option<f64>,
    /// Makes each curve in turn the interval.
    #[cfg_attr(test, schemars(transform = hint::plain().in_place_of(&["start", "end", "between"])))]
    pub per_curve: Option<bool>,
    /// Cuts the mesh until its surface is within this distance of the true bend.
    #[cfg_attr(test, schemars(transform = hint::distance(0.01)))]
    pub slice: Option<f64>,
    /// Places copies without bending them.
    pub rigid: Option<bool>,
    /// Keeps the mesh's verticals vertical.
    pub upright: Option<bool>,
    /// With rigid or place: how far each copy may stray.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["rigid", "place"])))]
    pub scatter: Option<ScatterKeys>,
    /// Chooses the random numbers of scatter and of a random order. Default 0.
    #[serde(default, deserialize_with = "whole")]
    #[cfg_attr(test, schemars(transform = hint::numbers("whole number", 0)))]
    pub seed: Option<u64>,
    /// The names of more meshes, to be used as well as mesh. All take its length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(transform = hint::name_in("meshes")))]
    pub variants: Vec<String>,
    /// How each tile is chosen from mesh and variants. Default cycle.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["variants"])))]
    pub order: Option<OrderKey>,
    /// The name of a mesh to place once, before the tiles.
    #[cfg_attr(test, schemars(transform = hint::name_in("meshes")))]
    pub start_cap: Option<String>,
    /// The name of a mesh to place once, after the tiles.
    #[cfg_attr(test, schemars(transform = hint::name_in("meshes")))]
    pub end_cap: Option<String>,
    /// Moves the tiles this far along; they wrap.
    #[cfg_attr(test, schemars(transform = hint::distance(0).in_place_of(&["fill=trim"])))]
    pub slide: Option<f64>,
    /// Makes a texture coordinate follow distance.
    pub uv: Option<UvKeys>,
    /// Splits the result into nodes of about this length.
    #[cfg_attr(test, schemars(transform = hint::distance(100)))]
    pub chunk: Option<f64>,
    /// Levels the ground under the bend.
    #[cfg_attr(test, schemars(transform = hint::plain().on_ground()))]
    pub carve: Option<CarveKeys>,
    /// Drops the faces where copies meet, and shares the vertices whose attributes agree.
    pub weld: Option<bool>,
    /// With rigid or place: writes the mesh once, and a node for each copy.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["rigid", "place"]).in_place_of(&["weld", "uv"])))]
    pub instances: Option<bool>,
    /// In place of slice: a tolerance for each level of detail, written as NAME_LOD0, NAME_LOD1 and so on.
    #[cfg_attr(test, schemars(transform = hint::distance([0.01, 0.05, 0.2]).in_place_of(&["slice", "rigid"])))]
    pub lods: Option<Vec<f64>>,
}

/// How copies cover an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FillKey {
    /// One copy, as long as the interval.
    Stretch,
    /// One copy, at its own length.
    Once,
    /// As many whole copies as there is room for, at their own length.
    Repeat,
    /// Whole copies, stretched to cover it.
    Fit,
    /// Whole copies at their own length, and then one that is cut to the end.
    Trim,
}

/// Where placed copies go.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PlaceKey {
    /// Evenly, at most this far apart, and at both ends.
    Every(#[cfg_attr(test, schemars(transform = hint::distance(4)))] f64),
    /// At every node.
    Nodes,
    /// Wherever the tangent jumps.
    Corners,
    /// At these distances. A negative one counts from the end.
    At(#[cfg_attr(test, schemars(transform = hint::distance([0])))] Vec<f64>),
}

/// How a placed copy gets to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StandKey {
    /// It moves up or down.
    Drop,
    /// It keeps its top, and is stretched down.
    Extend,
}

/// How distances are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MeasureKey {
    /// Along the spline.
    Arc,
    /// On the level.
    Plan,
}

/// What happens at a corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CornerKey {
    /// The ring of vertices there is turned to the bisector, and widened by up to the spline's miter_limit.
    Miter,
    /// Each leg runs straight on, and is cut at the bisector's plane.
    Cut,
}

/// How a tile is chosen from among variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OrderKey {
    /// Each in turn.
    Cycle,
    /// At random, by the seed.
    Random,
}

/// How far each rigid copy may stray, either way.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ScatterKeys {
    /// Distances along the tangent, up and side.
    #[cfg_attr(test, schemars(transform = hint::distance([0.1, 0.0, 0.1])))]
    pub offset: Option<[f64; 3]>,
    /// Degrees about the tangent, up and side.
    #[cfg_attr(test, schemars(transform = hint::degrees([0, 10, 0])))]
    pub turn: Option<[f64; 3]>,
    /// A share of its size: 0.2 gives sizes from 0.8 to 1.2.
    #[cfg_attr(test, schemars(transform = hint::factor(0.1)))]
    pub scale: Option<f64>,
}

/// A coordinate of UV set 0 that follows distance.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct UvKeys {
    /// The distance over which the texture repeats once.
    #[cfg_attr(test, schemars(transform = hint::distance(1)))]
    pub every: f64,
    /// Adjusts that so that the spline holds a whole number of repeats.
    pub snap: Option<bool>,
    /// The coordinate to replace. Default u.
    pub axis: Option<UvAxisKey>,
    /// Moves the texture this far along the spline. Default 0.
    #[cfg_attr(test, schemars(transform = hint::distance(0)))]
    pub offset: Option<f64>,
}

/// A texture coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UvAxisKey {
    /// The first.
    U,
    /// The second.
    V,
}

/// How the ground makes room for a bend.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CarveKeys {
    /// How far past the mesh's edge the ground is levelled. Default 0.5.
    #[cfg_attr(test, schemars(transform = hint::distance(0.5)))]
    pub margin: Option<f64>,
    /// The distance past that over which it returns to where it was. Default 2.
    #[cfg_attr(test, schemars(transform = hint::distance(2)))]
    pub falloff: Option<f64>,
    /// How far below the spline's banked surface it lies. Default 0.25.
    #[cfg_attr(test, schemars(transform = hint::distance(0.25)))]
    pub depth: Option<f64>,
}

impl UvKeys {
    /// A texture that repeats once in every so much distance along the spline.
    pub fn new(every: f64) -> Self {
        Self { every, snap: None, axis: None, offset: None }
    }
}

impl BendKeys {
    /// One copy of a mesh, stretched along a spline.
    pub fn new(mesh: impl Into<String>, spline: impl Into<String>) -> Self {
        Self { mesh: mesh.into(), spline: spline.into(), ..Self::default() }
    }

    /// Its name, or else its mesh's.
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.mesh)
    }

    /// The keys that a [`Bend`] can hold; the others need an [`Assembly`](crate::Assembly). Fails if two keys conflict.
    pub(in crate::io) fn bend(&self) -> Result<Bend> {
        self.check_fill()?;
        self.check_conflicts()?;
        Ok(Bend {
            fill: match (&self.place, self.fill) {
                (Some(PlaceKey::Every(step)), _) => Fill::Place(Place::Every(*step)),
                (Some(PlaceKey::Nodes), _) => Fill::Place(Place::Nodes),
                (Some(PlaceKey::Corners), _) => Fill::Place(Place::Corners),
                (Some(PlaceKey::At(distances)), _) => {
                    Fill::Place(Place::At(distances.first().copied().unwrap_or(0.0)))
                }
                (None, None | Some(FillKey::Stretch)) => Fill::Stretch,
                (None, Some(FillKey::Once)) => Fill::Once,
                (None, Some(FillKey::Repeat | FillKey::Trim)) => {
                    Fill::Repeat { gap: self.gap.unwrap_or(0.0) }
                }
                (None, Some(FillKey::Fit)) => Fill::Fit { count: self.count.map(|count| count as u64) },
            },
            start: self.start,
            end: self.end,
            per_curve: self.per_curve.unwrap_or(false),
            slide: self.slide.unwrap_or(0.0),
            rigid: self.rigid.unwrap_or(false),
            upright: self.upright.unwrap_or(false),
            scatter: self.scatter.as_ref().map_or(Scatter::default(), |keys| Scatter {
                offset: keys.offset.unwrap_or_default(),
                turn: keys.turn.unwrap_or_default().map(f64::to_radians),
                scale: keys.scale.unwrap_or(0.0),
            }),
            seed: self.seed.unwrap_or(0),
            uv: self.uv.as_ref().map(|keys| DistanceUv {
                snap: keys.snap.unwrap_or(false),
                axis: if keys.axis == Some(UvAxisKey::V) { UvAxis::V } else { UvAxis::U },
                offset: keys.offset.unwrap_or(0.0),
                ..DistanceUv::new(keys.every)
            }),
            ..Bend::default()
        })
    }

    fn check_fill(&self) -> Result<()> {
        if self.gap.is_some() && self.fill != Some(FillKey::Repeat) {
            return Err(Error::invalid(
                "gap applies only when fill is \"repeat\"; set that fill, or remove gap",
            ));
        }
        if self.count.is_some() && self.fill != Some(FillKey::Fit) {
            return Err(Error::invalid(
                "count applies only when fill is \"fit\"; set that fill, or remove count",
            ));
        }
        if let Some(count) = self.count.filter(|count| *count < 0.0 || count.fract() != 0.0) {
            return Err(Error::invalid(format!("count is {count}; use a whole number, 0 or more")));
        }
        if self.order.is_some() && self.variants.is_empty() {
            return Err(Error::invalid("order chooses among variants; list some, or remove order"));
        }
        Ok(())
    }

    fn check_conflicts(&self) -> Result<()> {
        let [weld, instances] = [self.weld, self.instances].map(|key| key == Some(true));
        let (place, lods, rigid) = (self.place.is_some(), self.lods.is_some(), self.rigid == Some(true));
        check_conflicts(
            "place",
            [
                ("fill", place && self.fill.is_some()),
                ("\"rigid\": false", place && self.rigid == Some(false)),
            ],
        )?;
        check_conflicts(
            "lods",
            [("slice", lods && self.slice.is_some()), ("place", lods && place), ("rigid", lods && rigid)],
        )?;
        check_conflicts("instances", [("weld", instances && weld), ("uv", instances && self.uv.is_some())])?;
        let problem = if self.stand.is_some() && !place {
            "stand applies only with place, and not with fill; add place, or remove stand"
        } else if instances && !(place || rigid) {
            "instances applies only with rigid or place, since bent copies differ; add one, or remove instances"
        } else if self
            .lods
            .as_ref()
            .is_some_and(|lods| lods.is_empty() || lods.len() > MAX_LODS || !lods.is_sorted())
        {
            "lods takes 1 to 16 tolerances, from the smallest to the largest; list them so"
        } else if self.place == Some(PlaceKey::At(Vec::new())) {
            "place has no distances to put copies at; list some"
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem))
    }
}

impl From<OrderKey> for Order {
    fn from(key: OrderKey) -> Self {
        match key {
            OrderKey::Cycle => Self::Cycle,
            OrderKey::Random => Self::Random,
        }
    }
}

impl From<StandKey> for Stand {
    fn from(key: StandKey) -> Self {
        match key {
            StandKey::Drop => Self::Drop,
            StandKey::Extend => Self::Extend,
        }
    }
}

impl From<&CarveKeys> for Carve {
    fn from(keys: &CarveKeys) -> Self {
        let Self { margin, falloff, depth } = Self::default();
        Self {
            margin: keys.margin.unwrap_or(margin),
            falloff: keys.falloff.unwrap_or(falloff),
            depth: keys.depth.unwrap_or(depth),
        }
    }
}

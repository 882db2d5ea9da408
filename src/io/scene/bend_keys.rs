//! The keys of a bend, and the library's settings that each stands for.

use serde::Deserialize;

use super::values::Whole;
use crate::io::{Error, Result};
use crate::{Bend, DistanceUv, Fill, Order, Scatter, UvAxis};

/// A mesh laid along a spline.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a bend, such as {\"mesh\": \"tile\", \"spline\": \"road\"}")]
pub(super) struct BendKeys {
    /// The name of its node in the output. Default: the mesh's name.
    pub name: Option<String>,
    /// The name of a mesh.
    pub mesh: String,
    /// The name of a spline.
    pub spline: String,
    /// How copies cover the interval. Default stretch.
    fill: Option<FillKey>,
    /// With fit: how many copies. Default: the number that stretches them least.
    #[cfg_attr(test, schemars(with = "Option<u64>"))]
    count: Option<f64>,
    /// With repeat: the distance between copies.
    gap: Option<f64>,
    /// The distance at which the interval starts. Default 0.
    start: Option<f64>,
    /// The distance at which it ends. Default: the spline's end, or one lap if it is closed.
    end: Option<f64>,
    /// Makes each curve in turn the interval.
    per_curve: Option<bool>,
    /// Cuts the mesh until its surface is within this distance of the true bend.
    pub slice: Option<f64>,
    /// Places copies without bending them.
    rigid: Option<bool>,
    /// Keeps the mesh's verticals vertical.
    upright: Option<bool>,
    /// With rigid: how far each copy may stray.
    scatter: Option<ScatterKeys>,
    /// Chooses the random numbers of scatter and of a random order. Default 0.
    #[cfg_attr(test, schemars(with = "Option<u64>"))]
    seed: Option<Whole<u64>>,
    /// The names of more meshes, to be used as well as mesh. All take its length.
    #[serde(default)]
    pub variants: Vec<String>,
    /// How each tile is chosen from mesh and variants. Default cycle.
    order: Option<OrderKey>,
    /// The name of a mesh to place once, before the tiles.
    pub start_cap: Option<String>,
    /// The name of a mesh to place once, after the tiles.
    pub end_cap: Option<String>,
    /// Moves the tiles this far along; they wrap.
    slide: Option<f64>,
    /// Makes a texture coordinate follow distance.
    uv: Option<UvKeys>,
    /// Splits the result into nodes of about this length.
    pub chunk: Option<f64>,
}

/// How far each rigid copy may stray, either way.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a scatter, such as {\"turn\": [0, 10, 0]}")]
struct ScatterKeys {
    /// Distances along the tangent, up and side.
    offset: Option<[f64; 3]>,
    /// Degrees about the tangent, up and side.
    turn: Option<[f64; 3]>,
    /// A share of its size: 0.2 gives sizes from 0.8 to 1.2.
    scale: Option<f64>,
}

/// A coordinate of UV set 0 that follows distance.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "settings such as {\"every\": 2}")]
struct UvKeys {
    /// The distance over which the texture repeats once.
    every: f64,
    /// Adjusts that so that the spline holds a whole number of repeats.
    snap: Option<bool>,
    /// The coordinate to replace. Default u.
    axis: Option<UvAxisKey>,
    /// Moves the texture this far along the spline. Default 0.
    offset: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum UvAxisKey {
    U,
    V,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum OrderKey {
    Cycle,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum FillKey {
    Stretch,
    Once,
    Repeat,
    Fit,
}

impl BendKeys {
    pub fn order(&self) -> Order {
        match self.order {
            None | Some(OrderKey::Cycle) => Order::Cycle,
            Some(OrderKey::Random) => Order::Random,
        }
    }

    pub fn bend(&self) -> Result<Bend> {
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
        Ok(Bend {
            fill: match self.fill {
                None | Some(FillKey::Stretch) => Fill::Stretch,
                Some(FillKey::Once) => Fill::Once,
                Some(FillKey::Repeat) => Fill::Repeat { gap: self.gap.unwrap_or(0.0) },
                Some(FillKey::Fit) => Fill::Fit { count: self.count.map(|count| count as u64) },
            },
            start: self.start,
            end: self.end,
            per_curve: self.per_curve.unwrap_or(false),
            slide: self.slide.unwrap_or(0.0),
            rigid: self.rigid.unwrap_or(false),
            upright: self.upright.unwrap_or(false),
            scatter: self.scatter.map_or(Scatter::default(), |keys| Scatter {
                offset: keys.offset.unwrap_or_default(),
                turn: keys.turn.unwrap_or_default().map(f64::to_radians),
                scale: keys.scale.unwrap_or(0.0),
            }),
            seed: self.seed.map_or(0, |Whole(seed)| seed),
            uv: self.uv.map(|keys| DistanceUv {
                every: keys.every,
                snap: keys.snap.unwrap_or(false),
                axis: if matches!(keys.axis, Some(UvAxisKey::V)) { UvAxis::V } else { UvAxis::U },
                offset: keys.offset.unwrap_or(0.0),
            }),
            ..Bend::default()
        })
    }
}

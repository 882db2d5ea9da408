//! Finding a table's header, and choosing among the fields that it names.

use super::fields::{Field, Vector};
use super::rows::Row;

/// How a table gives its positions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Positions {
    Cartesian,
    /// Eastings and northings, which are read as `x` and `y`.
    Survey,
    Degrees,
    /// Midway between a left and a right edge.
    Edges,
}

impl Positions {
    /// The first way for which there are enough fields.
    pub fn given_by(fields: &[Field]) -> Option<Self> {
        let has = |field: Field| fields.contains(&field);
        let has_edge = |edge: Vector| has(Field::Vector(edge, 0)) && has(Field::Vector(edge, 1));
        let ways = [
            (Self::Cartesian, has(Field::X) && (has(Field::Y) || has(Field::Z))),
            (Self::Survey, has(Field::Easting) && has(Field::Northing)),
            (Self::Degrees, has(Field::Latitude) && has(Field::Longitude)),
            (Self::Edges, has_edge(Vector::LeftEdge) && has_edge(Vector::RightEdge)),
        ];
        ways.into_iter().find(|&(_, is_given)| is_given).map(|(way, _)| way)
    }

    /// What a column that a header calls `field` holds, if anything. `all` are the table's fields.
    pub fn meaning(self, field: Field, all: &[Field]) -> Option<Field> {
        let has = |field: Field| all.contains(&field);
        let is_whole = |vector: Vector| (0..3).all(|axis| has(Field::Vector(vector, axis)));
        // Other programs' lone tangents are directions, and their normals point anywhere.
        let has_controls =
            self == Self::Cartesian && is_whole(Vector::ControlIn) && is_whole(Vector::ControlOut);
        match (self, field) {
            (_, Field::Roll | Field::Scale) | (Self::Cartesian, Field::X | Field::Y | Field::Z) => {
                Some(field)
            }
            (Self::Cartesian, Field::Height) => (!has(Field::Y) || !has(Field::Z)).then_some(field),
            (Self::Survey, Field::Easting) => Some(Field::X),
            (Self::Survey, Field::Northing) => Some(Field::Y),
            (Self::Survey | Self::Degrees, Field::Height) => Some(field),
            (Self::Survey | Self::Degrees, Field::Z | Field::SurveyHeight) => {
                (!has(Field::Height)).then_some(Field::Height)
            }
            (Self::Degrees, Field::Latitude | Field::Longitude) => Some(field),
            (Self::Edges, Field::Vector(Vector::LeftEdge | Vector::RightEdge, _)) => Some(field),
            (
                Self::Cartesian,
                Field::Vector(vector @ (Vector::Up | Vector::HandleIn | Vector::HandleOut), _),
            ) => is_whole(vector).then_some(field),
            (_, Field::Vector(Vector::ControlIn | Vector::ControlOut, _)) => has_controls.then_some(field),
            (_, Field::Vector(Vector::Normal, axis)) => {
                (has_controls && is_whole(Vector::Normal)).then_some(Field::Vector(Vector::Up, axis))
            }
            (_, Field::Size) => (has_controls && !has(Field::Scale)).then_some(Field::Scale),
            _ => None,
        }
    }
}

/// The header before the points. A title or a comment may mention x and y too, so the last counts, and a comment only
/// if there is nothing better.
pub(super) fn find(rows: &[Row]) -> Option<usize> {
    let first_point = rows.iter().position(Row::is_point).unwrap_or(rows.len());
    // Among the points, "lat, lon" is a remark, but "x, y" is a header that has been sorted out of its place.
    let way =
        |at: usize| way_named_by(&rows[at]).filter(|&way| at <= first_point || way == Positions::Cartesian);
    let first = (0..rows.len()).find(|&at| way(at).is_some())?;
    let points = (first..rows.len()).find(|&at| rows[at].is_point() && way(at).is_none());
    let rank =
        |&at: &usize| (!rows[at].is_comment() && !rows[at].is_spaced, way(at) == Some(Positions::Cartesian));
    let at = (first..points.unwrap_or(rows.len())).filter(|&at| way(at).is_some()).max_by_key(rank)?;
    // Cut at its spaces, a sentence passes for a header, but for its length.
    let is_sentence =
        rows[at].is_spaced && points.is_some_and(|points| rows[at].names().len() > rows[points].cells.len());
    (!is_sentence).then_some(at)
}

/// `None` if a row names too few fields for a position, and so is no header.
pub(super) fn way_named_by(row: &Row) -> Option<Positions> {
    let fields = Vec::from_iter(row.cells.iter().filter_map(|cell| Field::named_by(cell)));
    // A point may have "N" and "E" for its hemispheres.
    Positions::given_by(&fields).filter(|&way| way == Positions::Cartesian || row.numbers() == 0)
}

/// Where a row has a cell of this name, in any letter case.
pub(super) fn place_of(name: &str, row: &Row) -> Option<usize> {
    let plain = |name: &str| name.trim_start_matches('#').trim().to_lowercase();
    let (names, wanted) = (row.names(), plain(name));
    names.iter().position(|cell| cell == name).or_else(|| names.iter().position(|cell| plain(cell) == wanted))
}

//! The outline of each element that has one.

use glam::DVec2;
use svgtypes::{NumberListParser, PathParser, PathSegment};

use super::pen::Pen;
use crate::Node;
use crate::io::limits::NODES;
use crate::io::paths::xml::Element;
use crate::io::{Error, Result};

/// The nodes of each subpath, starting and turning as the SVG specification has them.
pub(super) fn outline(element: &Element, viewport: DVec2) -> Result<Vec<Vec<Node>>> {
    let point = |x, y| element.point([x, y], viewport);
    let mut pen = Pen::default();
    match &*element.name {
        "path" => path(&mut pen, element.attribute("d").filter(|data| *data != "none").unwrap_or_default())?,
        "line" => {
            pen.move_to(point("x1", "y1")?);
            pen.line_to(point("x2", "y2")?);
        }
        "polyline" | "polygon" => {
            polyline(&mut pen, element.attribute("points").unwrap_or_default())?;
            if &*element.name == "polygon" {
                pen.close();
            }
        }
        "circle" => {
            let radius = element.length("r", viewport.length() / 2_f64.sqrt())?.unwrap_or(0.0);
            ellipse(&mut pen, point("cx", "cy")?, DVec2::splat(radius));
        }
        "ellipse" => ellipse(&mut pen, point("cx", "cy")?, radii(element, viewport)?),
        "rect" => rectangle(&mut pen, point("x", "y")?, point("width", "height")?, radii(element, viewport)?),
        _ => {}
    }
    Ok(pen.finish())
}

/// Where only one is given, the other is the same.
fn radii(element: &Element, viewport: DVec2) -> Result<DVec2> {
    let (x, y) = (element.length("rx", viewport.x)?, element.length("ry", viewport.y)?);
    Ok(DVec2::new(x.or(y).unwrap_or(0.0), y.or(x).unwrap_or(0.0)))
}

fn polyline(pen: &mut Pen, points: &str) -> Result<()> {
    let numbers = NumberListParser::from(points).collect::<Result<Vec<_>, _>>();
    let numbers =
        numbers.map_err(|error| Error::malformed(format!("its points have {error}; correct them")))?;
    let (points, []) = numbers.as_chunks::<2>() else {
        return Err(Error::malformed("its last point has no y; add it"));
    };
    NODES.check(points.len())?;
    if let Some((&first, rest)) = points.split_first() {
        pen.move_to(first.into());
        rest.iter().for_each(|&point| pen.line_to(point.into()));
    }
    Ok(())
}

fn ellipse(pen: &mut Pen, center: DVec2, radii: DVec2) {
    if radii.min_element() > 0.0 {
        pen.move_to(center + radii * DVec2::X);
        for direction in [DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y, DVec2::X] {
            pen.arc_to(center + radii * direction, radii, 0.0, false, true);
        }
    }
}

fn rectangle(pen: &mut Pen, corner: DVec2, size: DVec2, radii: DVec2) {
    if size.min_element() > 0.0 {
        let radii = if radii.min_element() > 0.0 { radii.min(size / 2.0) } else { DVec2::ZERO };
        pen.move_to(corner + radii * DVec2::X);
        for (share, along) in [
            (DVec2::X, DVec2::X),
            (DVec2::ONE, DVec2::Y),
            (DVec2::Y, DVec2::NEG_X),
            (DVec2::ZERO, DVec2::NEG_Y),
        ] {
            let turn = corner + size * share;
            pen.line_to(turn - radii * along);
            pen.arc_to(turn + radii * along.perp(), radii, 0.0, false, true);
        }
    }
}

/// `svgtypes` can simplify paths itself, but it draws arcs only to a tenth of a unit.
fn path(pen: &mut Pen, data: &str) -> Result<()> {
    use PathSegment::*;
    // The last control point, if the last segment was a curve of that kind.
    let (mut cubic, mut quadratic): (Option<DVec2>, Option<DVec2>) = (None, None);
    for segment in PathParser::from(data) {
        let segment =
            segment.map_err(|error| Error::malformed(format!("its path data has {error}; correct it")))?;
        let here = pen.position();
        let base = if segment.is_abs() { DVec2::ZERO } else { here };
        let at = |x, y| base + DVec2::new(x, y);
        let [after_cubic, after_quadratic] =
            [cubic.take(), quadratic.take()].map(|last| 2.0 * here - last.unwrap_or(here));
        match segment {
            MoveTo { x, y, .. } => pen.move_to(at(x, y)),
            LineTo { x, y, .. } => pen.line_to(at(x, y)),
            HorizontalLineTo { x, .. } => pen.line_to(here.with_x(base.x + x)),
            VerticalLineTo { y, .. } => pen.line_to(here.with_y(base.y + y)),
            CurveTo { x1, y1, x2, y2, x, y, .. } => {
                pen.cubic_to(at(x1, y1), *cubic.insert(at(x2, y2)), at(x, y))
            }
            SmoothCurveTo { x2, y2, x, y, .. } => {
                pen.cubic_to(after_cubic, *cubic.insert(at(x2, y2)), at(x, y))
            }
            Quadratic { x1, y1, x, y, .. } => pen.quadratic_to(*quadratic.insert(at(x1, y1)), at(x, y)),
            SmoothQuadratic { x, y, .. } => pen.quadratic_to(*quadratic.insert(after_quadratic), at(x, y)),
            EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                pen.arc_to(at(x, y), DVec2::new(rx, ry), x_axis_rotation, large_arc, sweep);
            }
            ClosePath { .. } => pen.close(),
        }
        NODES.check(pen.node_count())?;
    }
    Ok(())
}

//! SVG's paths and basic shapes. A point (x, y) in user units becomes (x, 0, y).

mod pen;
mod shapes;
mod tree;

use std::str::FromStr;

use glam::{DAffine2, DAffine3, DVec2, DVec3};
use svgtypes::{Align, AspectRatio, Transform, ViewBox};
use tree::{Element, Tree};

use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};

/// How deep groups and uses may nest; a `<use>` of its own ancestor has no end.
const MAX_DEPTH: usize = 256;

pub(super) fn read(text: &str, note: &mut Note) -> Result<Vec<Route>> {
    let tree = Tree::parse(text)?;
    let root = tree.root().filter(|root| root.name == "svg");
    let root =
        root.ok_or_else(|| Error::malformed("it has no <svg> element at its root; save it as plain SVG"))?;
    let mut walk = Walk { text, tree: &tree, note, routes: Vec::new(), work: 0 };
    let mut context = Context {
        transform: DAffine2::IDENTITY,
        viewport: DVec2::splat(100.0),
        name: None,
        is_copy: false,
        depth: 0,
    };
    context.viewport = match view_box(root) {
        Some(view) => DVec2::new(view.w, view.h),
        None => root.size(context.viewport).unwrap_or(context.viewport),
    };
    walk.visit(root, context)?;
    Ok(walk.routes)
}

struct Walk<'a, 'n> {
    text: &'a str,
    tree: &'a Tree,
    note: &'a mut Note<'n>,
    routes: Vec<Route>,
    /// Nodes made and elements visited, which uses of uses can multiply.
    work: usize,
}

/// What an element inherits.
#[derive(Clone, Copy)]
struct Context<'a> {
    transform: DAffine2,
    /// What percentages are of.
    viewport: DVec2,
    /// The name of the nearest ancestor that has one.
    name: Option<&'a str>,
    /// Whether it is drawn by a `<use>`, whose name it then takes.
    is_copy: bool,
    depth: usize,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, element: &'a Element, context: Context<'a>) -> Result<()> {
        let text = self.text;
        self.draw(element, context).map_err(|error| match error.line() {
            Some(_) => error,
            None => error.in_item(format!("<{}>", element.name)).at_line(text::line_at(text, element.offset)),
        })
    }

    fn draw(&mut self, element: &'a Element, mut context: Context<'a>) -> Result<()> {
        self.work += 1 + element.length / 64;
        NODES.check(self.work)?;
        if context.depth > MAX_DEPTH {
            return Err(Error::malformed("it is nested too deeply, or uses itself; ungroup it"));
        }
        if element.property("display") == Some("none") {
            (self.note)("hidden elements are left out".into());
            return Ok(());
        }
        if context.depth > 0 && !context.is_copy {
            context.name = element.attribute("inkscape:label").or(element.attribute("id")).or(context.name);
        }
        context.transform *= own_transform(element)?;
        context.depth += 1;
        match element.name.as_str() {
            "svg" if context.depth > 1 => self.visit_viewport(element, element, context),
            "svg" | "g" | "a" | "switch" => self.visit_children(element, context),
            "use" => self.visit_use(element, context),
            "text" => {
                (self.note)("text is left out; convert it to paths to bend along it".into());
                Ok(())
            }
            _ => {
                let DAffine2 { matrix2, translation } = context.transform;
                let lay = |point: DVec2| DVec3::new(point.x, 0.0, point.y);
                let transform =
                    DAffine3::from_cols(lay(matrix2.x_axis), DVec3::Y, lay(matrix2.y_axis), lay(translation));
                for nodes in shapes::outline(element, context.viewport)? {
                    self.work += nodes.len();
                    NODES.check(self.work)?;
                    let mut route = Route::new(context.name.map(text::name), nodes);
                    route.transform(transform);
                    self.routes.push(route);
                }
                Ok(())
            }
        }
    }

    fn visit_children(&mut self, parent: &'a Element, context: Context<'a>) -> Result<()> {
        self.tree.children(parent).try_for_each(|child| self.visit(child, context))
    }

    fn visit_use(&mut self, user: &'a Element, mut context: Context<'a>) -> Result<()> {
        let link = user.attribute("href").or(user.attribute("xlink:href")).unwrap_or_default();
        let Some(target) = link.strip_prefix('#').and_then(|id| self.tree.by_id(id)) else {
            (self.note)(format!("the use of {link:?} is left out, since that is not in this file"));
            return Ok(());
        };
        context.is_copy = true;
        if target.name == "symbol" {
            return self.visit_viewport(target, user, context);
        }
        context.transform *= DAffine2::from_translation(user.point(["x", "y"], context.viewport)?);
        self.visit(target, context)
    }

    /// Visits the children of `content`, fitted to the rectangle that `frame` states.
    fn visit_viewport(
        &mut self,
        content: &'a Element,
        frame: &Element,
        mut context: Context<'a>,
    ) -> Result<()> {
        let size = frame.size(context.viewport)?;
        context.transform *= DAffine2::from_translation(frame.point(["x", "y"], context.viewport)?);
        context.viewport = size;
        if let Some(view) = view_box(content) {
            let aspect = content.attribute("preserveAspectRatio").and_then(|text| text.parse().ok());
            context.transform *= fit(view, aspect.unwrap_or_default(), size);
            context.viewport = DVec2::new(view.w, view.h);
        }
        self.visit_children(content, context)
    }
}

fn view_box(element: &Element) -> Option<ViewBox> {
    element.attribute("viewBox")?.parse().ok()
}

fn own_transform(element: &Element) -> Result<DAffine2> {
    let Some(text) = element.property("transform").filter(|text| *text != "none") else {
        return Ok(DAffine2::IDENTITY);
    };
    if element.property("transform-origin").is_some() {
        return Err(Error::unsupported(
            "transform-origin cannot be read; apply the transform in your editor",
        ));
    }
    // CSS states the units that the attribute leaves out.
    let Transform { a, b, c, d, e, f } = Transform::from_str(&text.replace("px", "").replace("deg", ""))
        .map_err(|error| Error::malformed(format!("its transform has {error}; correct it")))?;
    Ok(DAffine2::from_cols_array(&[a, b, c, d, e, f]))
}

/// From a view box to a viewport of some size.
fn fit(view: ViewBox, aspect: AspectRatio, size: DVec2) -> DAffine2 {
    let extent = DVec2::new(view.w, view.h);
    let stretch = size / extent;
    let even = DVec2::splat(if aspect.slice { stretch.max_element() } else { stretch.min_element() });
    let (scale, share) = match aspect.align {
        Align::None => (stretch, [0.0, 0.0]),
        Align::XMinYMin => (even, [0.0, 0.0]),
        Align::XMidYMin => (even, [0.5, 0.0]),
        Align::XMaxYMin => (even, [1.0, 0.0]),
        Align::XMinYMid => (even, [0.0, 0.5]),
        Align::XMidYMid => (even, [0.5, 0.5]),
        Align::XMaxYMid => (even, [1.0, 0.5]),
        Align::XMinYMax => (even, [0.0, 1.0]),
        Align::XMidYMax => (even, [0.5, 1.0]),
        Align::XMaxYMax => (even, [1.0, 1.0]),
    };
    let offset = (size - extent * scale) * DVec2::from(share) - DVec2::new(view.x, view.y) * scale;
    DAffine2::from_translation(offset) * DAffine2::from_scale(scale)
}

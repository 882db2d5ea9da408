//! SVG's paths and basic shapes. A point (x, y) in user units becomes (x, 0, y).

mod lengths;
mod pen;
mod shapes;
mod style;
mod transforms;

use std::collections::HashMap;

use glam::{DAffine2, DVec2};
use style::{NOT_APPLIED, Style, Styles, style_sheet};
use svgtypes::ViewBox;
use transforms::{fit, own_transform};

use super::laid_flat;
use super::xml::{Element, Tree};
use crate::io::limits::{MAX_DEPTH, NODES};
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};

const CONTAINERS: [&str; 5] = ["svg", "g", "a", "switch", "use"];
const SHAPES: [&str; 7] = ["path", "line", "polyline", "polygon", "circle", "ellipse", "rect"];
/// What else a `<switch>` may choose.
const OTHER_CONTENT: [&str; 3] = ["text", "image", "foreignObject"];

pub(super) fn read(text: &str, note: &mut Note) -> Result<Vec<Route>> {
    let tree = Tree::parse(text, "svg")?;
    let (root, unsized_viewport) = (&tree.elements[0], DVec2::splat(100.0));
    let viewport = match view_box(root) {
        Some(view) => DVec2::new(view.w, view.h),
        None => root.size(unsized_viewport).unwrap_or(unsized_viewport),
    };
    // In reverse, so that the first element with an id has it.
    let ids = tree
        .elements
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, element)| Some((element.attribute("id")?, index)));
    let sheet = style_sheet(&tree);
    let mut walk = Walk {
        tree: &tree,
        styles: Styles::new(&tree, &sheet, note),
        ids: ids.collect(),
        note,
        routes: Vec::new(),
        work: 0,
    };
    walk.visit(0, Context { viewport, ..Context::default() })?;
    if walk.styles.is_spent() {
        (walk.note)(NOT_APPLIED.into());
    }
    Ok(walk.routes)
}

struct Walk<'a, 'n> {
    tree: &'a Tree<'a>,
    styles: Styles<'a>,
    ids: HashMap<&'a str, usize>,
    note: &'a mut Note<'n>,
    routes: Vec<Route>,
    /// Nodes made and elements visited, which uses of uses can multiply.
    work: usize,
}

/// What an element inherits.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    transform: DAffine2,
    /// What percentages are of.
    viewport: DVec2,
    /// The name of the nearest ancestor that has one.
    name: Option<&'a str>,
    /// Whether it is drawn by a `<use>`, whose name it then takes.
    is_copy: bool,
    /// It is not drawn, and nor is anything in it.
    is_off: bool,
    /// By `visibility`, which a descendant can turn on again.
    is_invisible: bool,
    depth: usize,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, index: usize, context: Context<'a>) -> Result<()> {
        self.draw(index, context).map_err(|error| self.tree.locate(error, &self.tree.elements[index]))
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        NODES.check(self.work)
    }

    fn draw(&mut self, index: usize, mut context: Context<'a>) -> Result<()> {
        let (element, style) = (&self.tree.elements[index], self.styles.of(index));
        let name = &*element.name;
        self.spend(
            1 + element.attributes.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>() / 64,
        )?;
        if context.depth > MAX_DEPTH {
            return Err(Error::malformed("it is nested too deeply, or uses itself; ungroup it"));
        }
        let is_off = style.is("display", &["none"]);
        // Paths that are hidden in any other way keep their numbers, by which scenes may choose them.
        if is_off && Style::new(element, Vec::new()).is("display", &["none"]) {
            (self.note)("hidden elements are left out".into());
            return Ok(());
        }
        if !CONTAINERS.contains(&name) && !SHAPES.contains(&name) {
            if name == "text" {
                (self.note)("text is left out; convert it to paths to bend along it".into());
            }
            return Ok(());
        }
        if style.is_partly_applied() {
            (self.note)(NOT_APPLIED.into());
        }
        if context.depth > 0 && !context.is_copy {
            context.name = element.attribute("inkscape:label").or(element.attribute("id")).or(context.name);
        }
        context.is_off |= is_off || !meets_conditions(element);
        context.is_invisible = style.is("visibility", &["hidden", "collapse"])
            || (context.is_invisible && !style.is("visibility", &["visible"]));
        context.depth += 1;
        // A transform that cannot be read matters only if it moves a path.
        let transform = own_transform(&style, context.viewport).or_else(|_| {
            own_transform(&Style::new(element, Vec::new()), context.viewport)
                .inspect(|_| (self.note)(NOT_APPLIED.into()))
        });
        let earlier = self.routes.len();
        context.transform *= transform.clone().unwrap_or_default();
        match name {
            "svg" if context.depth > 1 => self.visit_viewport(element, element, context),
            "switch" => self.visit_switch(element, context),
            "use" => self.visit_use(element, context),
            "svg" | "g" | "a" => self.visit_children(element, context),
            _ => self.add_shape(element, context),
        }?;
        if self.routes.len() > earlier { transform.map(drop) } else { Ok(()) }
    }

    fn add_shape(&mut self, shape: &Element, context: Context) -> Result<()> {
        let transform = laid_flat(context.transform);
        for nodes in shapes::outline(shape, context.viewport)? {
            self.spend(nodes.len())?;
            let mut route = Route::new(context.name.map(text::name), nodes);
            route.transform(transform);
            self.routes.push(Route {
                omission: (context.is_off || context.is_invisible).then_some("hidden"),
                ..route
            });
        }
        Ok(())
    }

    fn visit_children(&mut self, parent: &Element, context: Context<'a>) -> Result<()> {
        parent.children.iter().try_for_each(|&child| self.visit(child, context))
    }

    fn visit_switch(&mut self, switch: &'a Element, context: Context<'a>) -> Result<()> {
        let is_drawn = |child: &Element| {
            CONTAINERS.iter().chain(&SHAPES).chain(&OTHER_CONTENT).any(|name| **name == *child.name)
        };
        let first = self.tree.children(switch).position(|child| is_drawn(child) && meets_conditions(child));
        let mut children = switch.children.iter().enumerate();
        children.try_for_each(|(at, &child)| {
            self.visit(child, Context { is_off: context.is_off || Some(at) != first, ..context })
        })
    }

    fn visit_use(&mut self, user: &Element, mut context: Context<'a>) -> Result<()> {
        let link = user.attribute("href").or(user.attribute("xlink:href")).unwrap_or_default();
        let Some(&target) = link.strip_prefix('#').and_then(|id| self.ids.get(id)) else {
            (self.note)(format!("the use of {link:?} is left out, since that is not in this file"));
            return Ok(());
        };
        context.is_copy = true;
        if &*self.tree.elements[target].name == "symbol" {
            return self.visit_viewport(&self.tree.elements[target], user, context);
        }
        context.transform *= DAffine2::from_translation(user.point(["x", "y"], context.viewport)?);
        self.visit(target, context)
    }

    /// Visits the children of `content`, fitted to the rectangle that `frame` states.
    fn visit_viewport(&mut self, content: &Element, frame: &Element, mut context: Context<'a>) -> Result<()> {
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

/// As for a viewer that has no extensions and shows English.
fn meets_conditions(element: &Element) -> bool {
    let has_english = |languages: &str| {
        languages.split(',').any(|language| language.trim().split('-').next() == Some("en"))
    };
    element.attribute("requiredExtensions").is_none()
        && element.attribute("systemLanguage").is_none_or(has_english)
}

//! The properties of SVG elements, from style sheets, `style` attributes and their own attributes.

use std::cell::Cell;

use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, Rule, StyleSheet};

use crate::io::paths::xml::{Element, Tree};
use crate::io::route::Note;
use crate::io::text::is_among;

pub(super) const NOT_APPLIED: &str = "a style rule that may hide or move paths cannot be applied; save the drawing with presentation attributes in place of CSS";
/// The properties that are applied. They say which paths there are, and where.
const APPLIED: [&str; 5] = ["display", "visibility", "transform", "transform-origin", "transform-box"];
/// These move an element in a browser, but not in most drawing programs, so they only earn a note.
const MOTIONS: [&str; 5] = ["translate", "rotate", "scale", "offset", "offset-path"];
/// So do these, which stand in for the attributes of a shape.
const GEOMETRY: [(&str, &[&str]); 4] = [
    ("path", &["d"]),
    ("circle", &["cx", "cy", "r"]),
    ("ellipse", &["cx", "cy", "rx", "ry"]),
    ("rect", &["x", "y", "width", "height", "rx", "ry"]),
];
/// The parser slows down on a long text with many faults, and no rule that people write is this long.
const MAX_RULE_BYTES: usize = 1 << 14;
/// How many elements matching may look at in all. Selectors multiply them.
const MAX_STEPS: u64 = 200_000_000;

pub(super) struct Styles<'a> {
    tree: &'a Tree<'a>,
    /// From the least specific to the most, and otherwise in the file's order.
    rules: Vec<Rule<'a>>,
    /// For each element, its parent and the sibling before it.
    relatives: Vec<[Option<usize>; 2]>,
    steps: Cell<u64>,
}

/// The declarations that apply to one element, from the weakest to the strongest.
pub(super) struct Style<'a> {
    element: &'a Element,
    declarations: Vec<Declaration<'a>>,
}

impl<'a> Styles<'a> {
    /// `sheet` is the tree's [`style_sheet`].
    pub fn new(tree: &'a Tree, sheet: &'a str, note: &mut Note) -> Self {
        let mut rules = Vec::new();
        for rule in split_rules(sheet) {
            let (lower, selectors) =
                (rule.to_lowercase(), rule.split('{').next().unwrap_or_default().split(',').count());
            let is_for_others = ["@font-face", "@keyframes", "@media print"]
                .iter()
                .any(|start| lower.trim_start().starts_with(start));
            let declarations = rule.split(['{', '}', ';']).filter_map(|text| text.split_once(':'));
            let written = declarations.filter(|(property, _)| matters(property.trim())).count();
            if is_for_others || written == 0 {
                continue;
            }
            let mut parsed =
                if rule.len() <= MAX_RULE_BYTES { StyleSheet::parse(rule).rules } else { Vec::new() };
            parsed
                .iter_mut()
                .for_each(|rule| rule.declarations.retain(|declaration| matters(declaration.name)));
            // The parser drops a selector that it cannot read, and all declarations from the first such one on.
            if parsed.len() < selectors || parsed.iter().any(|rule| rule.declarations.len() < written) {
                note(NOT_APPLIED.into());
            }
            rules.extend(parsed);
        }
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        let mut relatives = vec![[None; 2]; tree.elements.len()];
        for (parent, element) in tree.elements.iter().enumerate() {
            let mut before = None;
            element
                .children
                .iter()
                .for_each(|&child| relatives[child] = [Some(parent), before.replace(child)]);
        }
        Self { tree, rules, relatives, steps: Cell::new(0) }
    }

    /// Of the element at an index.
    pub fn of(&self, index: usize) -> Style<'a> {
        let rules = self.rules.iter().take_while(|rule| self.spend(1 + rule.declarations.len()));
        let matched = rules.filter(|rule| rule.selector.matches(&Subject { styles: self, index }));
        Style::new(&self.tree.elements[index], matched.flat_map(|rule| &rule.declarations).copied().collect())
    }

    /// Whether matching has been given up, so that some elements went without their rules.
    pub fn is_spent(&self) -> bool {
        !self.spend(0)
    }

    /// Returns whether matching may go on.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps as u64);
        self.steps.get() <= MAX_STEPS
    }
}

fn matters(property: &str) -> bool {
    is_among(property, &APPLIED)
        || is_among(property, &MOTIONS)
        || GEOMETRY.iter().any(|(_, properties)| is_among(property, properties))
}

/// The text of all the `<style>` elements, without comments.
pub(super) fn style_sheet(tree: &Tree) -> String {
    let is_css = |element: &&Element| {
        &*element.name == "style" && element.attribute("type").is_none_or(|kind| kind == "text/css")
    };
    let parts = tree.elements.iter().filter(is_css).flat_map(|sheet| sheet.text.split("*/"));
    parts.filter_map(|part| part.split("/*").next()).collect()
}

/// Cuts a style sheet after each outermost `}`.
fn split_rules(sheet: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    sheet.split_inclusive(move |character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => return false,
        }
        depth == 0
    })
}

impl<'a> Style<'a> {
    /// With the element's `style` attribute over what style sheets declare.
    pub fn new(element: &'a Element, mut declarations: Vec<Declaration<'a>>) -> Self {
        // One at a time, since the parser stops at the first that it cannot read.
        let inline = element.attribute("style").unwrap_or_default().split(';');
        let inline = inline.filter_map(|text| DeclarationTokenizer::from(text).next());
        declarations.extend(inline.filter(|declaration| matters(declaration.name)));
        declarations.sort_by_key(|declaration| declaration.important);
        Self { element, declarations }
    }

    pub fn property(&self, name: &str) -> Option<&'a str> {
        let declared =
            self.declarations.iter().rfind(|declaration| declaration.name.eq_ignore_ascii_case(name));
        declared.map(|declaration| declaration.value.trim()).or(self.element.attribute(name))
    }

    /// Whether a property is one of some keywords.
    pub fn is(&self, name: &str, words: &[&str]) -> bool {
        self.property(name).is_some_and(|value| is_among(value, words))
    }

    /// Whether it says something about the element's shape, place or visibility that is not applied.
    pub fn is_partly_applied(&self) -> bool {
        let geometry = GEOMETRY.iter().find(|(shape, _)| **shape == *self.element.name);
        self.declarations.iter().any(|&Declaration { name, value, .. }| {
            (is_among(name, &APPLIED) && value.to_lowercase().contains("var("))
                || (is_among(name, &MOTIONS) && !is_among(value.trim(), &["none"]))
                || geometry.is_some_and(|(_, properties)| is_among(name, properties))
        })
    }
}

/// An element, as a selector sees it.
#[derive(Clone, Copy)]
struct Subject<'s, 'a> {
    styles: &'s Styles<'a>,
    index: usize,
}

impl Subject<'_, '_> {
    fn relative(&self, which: usize) -> Option<Self> {
        let index = self.styles.relatives[self.index][which].filter(|_| self.styles.spend(1))?;
        Some(Self { index, ..*self })
    }
}

impl simplecss::Element for Subject<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.relative(0)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.relative(1)
    }

    fn has_local_name(&self, name: &str) -> bool {
        &*self.styles.tree.elements[self.index].name == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        let value = self.styles.tree.elements[self.index].attribute(name);
        value.is_some_and(|value| self.styles.spend(1 + value.len() / 16) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}

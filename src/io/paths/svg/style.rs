//! The properties of SVG elements, from style sheets, `style` attributes and their own attributes.

use std::cell::Cell;

use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, Rule, StyleSheet};

use crate::io::paths::xml::{Element, Tree};
use crate::io::route::Note;

pub(super) const NOT_APPLIED: &str =
    "a style rule that may hide or move paths cannot be applied; save the drawing with its styles inline";
/// Only a rule that mentions one of these can change which paths there are, or where.
const PROPERTIES: [&str; 3] = ["display", "visibility", "transform"];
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
            if !is_for_others && PROPERTIES.iter().any(|property| lower.contains(property)) {
                let parsed =
                    if rule.len() <= MAX_RULE_BYTES { StyleSheet::parse(rule).rules } else { Vec::new() };
                if parsed.len() < selectors {
                    note(NOT_APPLIED.into());
                }
                rules.extend(parsed);
            }
        }
        rules.iter_mut().for_each(|rule| rule.declarations.retain(matters));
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

fn matters(declaration: &Declaration) -> bool {
    PROPERTIES.iter().any(|property| declaration.name.to_lowercase().starts_with(property))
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
        declarations
            .extend(inline.filter_map(|text| DeclarationTokenizer::from(text).next()).filter(matters));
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
        self.property(name).is_some_and(|value| words.iter().any(|word| value.eq_ignore_ascii_case(word)))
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

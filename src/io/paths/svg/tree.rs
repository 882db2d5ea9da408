//! An SVG file's elements. They are kept in one list, so no depth of nesting can overflow the stack.

use std::collections::HashMap;

use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use svgtypes::{Length, LengthUnit};

use crate::io::limits::NODES;
use crate::io::{Error, Result, text};

#[derive(Default)]
pub(super) struct Tree {
    elements: Vec<Element>,
    ids: HashMap<String, usize>,
}

pub(super) struct Element {
    pub name: String,
    /// The place and size of its start tag, in bytes.
    pub offset: usize,
    pub length: usize,
    attributes: HashMap<String, String>,
    children: Vec<usize>,
}

impl Tree {
    pub fn parse(text: &str) -> Result<Self> {
        let (mut reader, mut tree, mut open) = (Reader::from_str(text), Self::default(), Vec::new());
        loop {
            let offset = reader.buffer_position() as usize;
            let at_fault = |problem: String| Error::corrupt(problem).at_line(text::line_at(text, offset));
            match reader.read_event().map_err(|error| at_fault(error.to_string()))? {
                ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                    let (index, element) =
                        (tree.elements.len(), Element::new(tag, offset).map_err(at_fault)?);
                    NODES.check(index)?;
                    if let Some(id) = element.attribute("id") {
                        tree.ids.entry(id.into()).or_insert(index);
                    }
                    tree.elements.push(element);
                    if let Some(&parent) = open.last() {
                        let parent: &mut Element = &mut tree.elements[parent];
                        parent.children.push(index);
                    }
                    open.extend(matches!(event, Event::Start(_)).then_some(index));
                }
                Event::End(_) => drop(open.pop()),
                Event::Eof => {
                    let unclosed = open
                        .last()
                        .map(|&index: &usize| format!("it ends inside <{}>", tree.elements[index].name));
                    return unclosed.map_or(Ok(tree), |problem| Err(at_fault(problem)));
                }
                _ => {}
            }
        }
    }

    pub fn root(&self) -> Option<&Element> {
        self.elements.first()
    }

    pub fn by_id(&self, id: &str) -> Option<&Element> {
        self.ids.get(id).map(|&index| &self.elements[index])
    }

    pub fn children<'a>(&'a self, parent: &'a Element) -> impl Iterator<Item = &'a Element> {
        parent.children.iter().map(|&index| &self.elements[index])
    }
}

impl Element {
    fn new(tag: &BytesStart, offset: usize) -> Result<Self, String> {
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = HashMap::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            // Entities of a DOCTYPE, which Illustrator uses for namespaces, are left as they are.
            let value = attribute
                .normalized_value(XmlVersion::default())
                .map_or_else(|_| string(&attribute.value), Into::into);
            attributes.insert(string(attribute.key.as_ref()), value);
        }
        Ok(Self {
            name: string(tag.local_name().as_ref()),
            offset,
            length: tag.len(),
            attributes,
            children: Vec::new(),
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.get(name).map(|value| value.trim())
    }

    /// A value from the `style` attribute, or else from the attribute of that name.
    pub fn property(&self, name: &str) -> Option<&str> {
        let declarations =
            self.attribute("style").unwrap_or_default().rsplit(';').filter_map(|text| text.split_once(':'));
        let mut values = declarations.filter(|(key, _)| key.trim() == name).map(|(_, value)| value.trim());
        values.next().or(self.attribute(name))
    }

    /// In user units, of which 96 make an inch. `whole` is 100%.
    pub fn length(&self, name: &str, whole: f64) -> Result<Option<f64>> {
        let Some(text) = self.attribute(name).filter(|text| *text != "auto") else { return Ok(None) };
        let invalid = || Error::malformed(format!("its {name} is {text:?}; use a number, such as 12.5"));
        let Length { number, unit } = text.parse().map_err(|_| invalid())?;
        let unit = match unit {
            LengthUnit::None | LengthUnit::Px => 1.0,
            LengthUnit::In => 96.0,
            LengthUnit::Cm => 96.0 / 2.54,
            LengthUnit::Mm => 96.0 / 25.4,
            LengthUnit::Pt => 96.0 / 72.0,
            LengthUnit::Pc => 16.0,
            LengthUnit::Percent => whole / 100.0,
            LengthUnit::Em | LengthUnit::Ex => return Err(invalid()),
        };
        Ok(Some(number * unit))
    }

    /// Two lengths, across and down, which are 0 by default.
    pub fn point(&self, [x, y]: [&str; 2], viewport: DVec2) -> Result<DVec2> {
        Ok(DVec2::new(self.length(x, viewport.x)?.unwrap_or(0.0), self.length(y, viewport.y)?.unwrap_or(0.0)))
    }

    /// The width and height, which are the viewport's by default.
    pub fn size(&self, viewport: DVec2) -> Result<DVec2> {
        let (width, height) = (self.length("width", viewport.x)?, self.length("height", viewport.y)?);
        Ok(DVec2::new(width.unwrap_or(viewport.x), height.unwrap_or(viewport.y)))
    }
}

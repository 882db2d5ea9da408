//! An XML file's elements. They are kept in one list, so no depth of nesting can overflow the stack.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::io::limits::{ELEMENTS, MAX_DEPTH};
use crate::io::{Error, Result, text};

pub(super) struct Tree<'a> {
    source: &'a str,
    /// In the file's order, so the root is first.
    pub elements: Vec<Element>,
}

pub(super) struct Element {
    /// Without its namespace's prefix.
    pub name: Box<str>,
    /// Where its start tag is, in bytes.
    offset: usize,
    pub attributes: Box<[(Box<str>, Box<str>)]>,
    /// Indices into [`Tree::elements`].
    pub children: Vec<usize>,
    /// What stands in it before any child.
    pub text: String,
}

impl<'a> Tree<'a> {
    /// `root` is the name that the root must have.
    pub fn parse(source: &'a str, root: &str) -> Result<Self> {
        let (mut reader, mut elements, mut open) =
            (Reader::from_str(source), Vec::<Element>::new(), Vec::<usize>::new());
        loop {
            let offset = reader.buffer_position() as usize;
            let at_fault = |problem: String| Error::corrupt(problem).at_line(text::line_at(source, offset));
            let content = match reader.read_event().map_err(|error| at_fault(error.to_string()))? {
                ref event @ (Event::Start(ref tag) | Event::Empty(ref tag)) => {
                    let index = elements.len();
                    ELEMENTS.check(index + 1)?;
                    if open.len() >= MAX_DEPTH {
                        return Err(Error::malformed("it is nested too deeply; ungroup it")
                            .at_line(text::line_at(source, offset)));
                    }
                    elements.push(Element::new(tag, offset).map_err(at_fault)?);
                    open.last().inspect(|&&parent| elements[parent].children.push(index));
                    open.extend(matches!(event, Event::Start(_)).then_some(index));
                    continue;
                }
                Event::End(_) => {
                    open.pop();
                    continue;
                }
                Event::Text(content) => string(&content),
                Event::CData(content) => string(&content),
                Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                    Ok(Some(character)) => character.into(),
                    _ => resolve_predefined_entity(&string(&entity)).unwrap_or_default().into(),
                },
                Event::Eof => match open.last() {
                    Some(&index) => {
                        return Err(at_fault(format!("it ends inside <{}>", elements[index].name)));
                    }
                    None => break,
                },
                _ => continue,
            };
            if let Some(element) =
                open.last().map(|&index| &mut elements[index]).filter(|element| element.children.is_empty())
            {
                element.text += &content;
            }
        }
        if elements.first().is_none_or(|first| &*first.name != root) {
            return Err(Error::malformed(format!(
                "it has no <{root}> element at its root; save it as plain {}",
                root.to_uppercase()
            )));
        }
        Ok(Self { source, elements })
    }

    pub fn children(&self, parent: &'a Element) -> impl Iterator<Item = &Element> {
        parent.children.iter().map(|&index| &self.elements[index])
    }

    /// Gives an error its element and line, unless it has a line already.
    pub fn locate(&self, error: Error, element: &Element) -> Error {
        match error.line() {
            Some(_) => error,
            None => error
                .in_item(format!("<{}>", element.name))
                .at_line(text::line_at(self.source, element.offset)),
        }
    }
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl Element {
    fn new(tag: &BytesStart, offset: usize) -> Result<Self, String> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| error.to_string())?;
            // Entities of a DOCTYPE, which Illustrator uses for namespaces, are left as they are.
            let value = attribute
                .normalized_value(XmlVersion::default())
                .map_or_else(|_| string(&attribute.value), Into::into);
            attributes.push((string(attribute.key.as_ref()).into(), value.trim().into()));
        }
        attributes.sort();
        let name = string(tag.local_name().as_ref()).into();
        Ok(Self { name, offset, attributes: attributes.into(), children: Vec::new(), text: String::new() })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.binary_search_by(|(key, _)| (**key).cmp(name)).ok().map(|at| &*self.attributes[at].1)
    }
}

//! Changing the properties of a run, a paragraph or a table. Word insists on their order.

use text::Direction;

use crate::template::Template;
use crate::xml::Element;

pub(super) const OF_RUN: &str = "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof \
    snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd fitText vertAlign rtl cs em lang";
pub(super) const OF_PARAGRAPH: &str = "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr \
    shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi";
pub(super) const OF_TABLE: &str = "tblStyle tblpPr tblOverlap bidiVisual";

/// A list of properties that keeps the order which Word demands.
pub(super) struct Properties<'a> {
    prefix: &'a str,
    order: &'static str,
    /// The name and the markup of each property.
    entries: Vec<(&'a str, String)>,
}

impl<'a> Properties<'a> {
    /// Reads the properties in `element`. `order` names those that may be set, and all that come before them.
    pub fn new(prefix: &'a str, element: Option<&Element<'a>>, order: &'static str) -> Self {
        let children = element.into_iter().flat_map(Element::elements);
        Self { prefix, order, entries: children.map(|child| (child.name, child.markup().into())).collect() }
    }

    /// Takes each property as `template` has changed it.
    pub fn changed(mut self, element: &Element, template: &Template) -> Self {
        for ((_, markup), child) in self.entries.iter_mut().zip(element.elements()) {
            *markup = template.get(child.outer.clone());
        }
        self
    }

    /// Sets the property `name` to a direction. Left to right is stated too, as the styles of a right-to-left source
    /// say otherwise.
    pub fn set_direction(&mut self, name: &'a str, direction: Direction) {
        self.set(name, if direction == Direction::Rtl { &[] } else { &[("val", "0")] });
    }

    pub fn remove(&mut self, name: &str) {
        self.entries.retain(|(known, _)| *known != name);
    }

    pub fn set(&mut self, name: &'a str, attributes: &[(&str, &str)]) {
        let prefix = self.prefix;
        let attributes: String =
            attributes.iter().map(|(key, value)| format!(" {prefix}{key}=\"{value}\"")).collect();
        self.insert(name, format!("<{prefix}{name}{attributes}/>"));
    }

    /// Gives `to` the value of `from`, if that has one.
    pub fn mirror(&mut self, from: &str, to: &'a str) {
        let found = self.entries.iter().find(|(known, _)| *known == from);
        if let Some(markup) = found.map(|(_, markup)| {
            markup.replace(&format!("{}{from}", self.prefix), &format!("{}{to}", self.prefix))
        }) {
            self.insert(to, markup);
        }
    }

    /// The properties within an element of this name.
    pub fn markup(&self, name: &str) -> String {
        let prefix = self.prefix;
        let entries = self.entries.iter().map(|(_, markup)| markup.as_str()).collect::<String>();
        format!("<{prefix}{name}>{entries}</{prefix}{name}>")
    }

    fn insert(&mut self, name: &'a str, markup: String) {
        self.remove(name);
        let rank = |name: &str| self.order.split(' ').position(|known| known == name).unwrap_or(usize::MAX);
        let place = self.entries.iter().position(|(other, _)| rank(other) > rank(name));
        self.entries.insert(place.unwrap_or(self.entries.len()), (name, markup));
    }
}

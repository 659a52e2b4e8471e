//! What styles say: whether a run is hidden, raised or lowered, and whether a paragraph is a heading or in a list.

use std::collections::{HashMap, HashSet};

use text::Role;

use crate::inline::scripts::Level;
use crate::xml::Element;

/// How far a style's bases are followed, as styles may be based on one another in a circle.
const MAX_ANCESTORS: usize = 32;
/// The smallest shift, in half points, that raises or lowers text. A smaller one only evens out a line.
const MIN_SHIFT: i32 = 4;

#[derive(Default)]
pub(super) struct Styles {
    by_id: HashMap<String, RunProperties>,
    defaults: RunProperties,
    default_paragraph: RunProperties,
    /// The numbering that each paragraph style has.
    lists: HashMap<String, String>,
    /// The ids of the styles of headings and titles.
    headings: HashSet<String>,
}

/// What one set of run properties says. `None` leaves a property to the next set.
#[derive(Clone, Copy, Default)]
struct RunProperties {
    is_hidden: Option<bool>,
    level: Option<Option<Level>>,
}

/// What a run has from the styles of its table and its paragraph.
#[derive(Clone, Copy, Default)]
pub(super) struct Inherited {
    table: RunProperties,
    paragraph: RunProperties,
}

#[derive(Clone, Copy)]
pub(super) struct RunAppearance {
    pub is_hidden: bool,
    pub level: Option<Level>,
}

/// The `val` of a property.
pub(super) fn value<'a>(properties: Option<&'a Element>, name: &str) -> Option<&'a str> {
    properties?.child(name)?.attribute("val")
}

pub(super) fn is_on(property: &Element) -> bool {
    !matches!(property.attribute("val"), Some("0" | "false" | "off"))
}

/// Whether a paragraph's properties give it a level in the outline. Level 9 is body text.
fn has_outline_level(properties: Option<&Element>) -> bool {
    value(properties, "outlineLvl").is_some_and(|level| level != "9")
}

impl RunProperties {
    fn new(properties: Option<&Element>) -> Self {
        let shift = value(properties, "position").and_then(|shift| shift.parse::<i32>().ok());
        let level = match (value(properties, "vertAlign"), shift) {
            (Some("superscript"), _) => Some(Some(Level::Raised)),
            (Some("subscript"), _) => Some(Some(Level::Lowered)),
            (_, Some(MIN_SHIFT..)) => Some(Some(Level::Raised)),
            (_, Some(shift)) if shift <= -MIN_SHIFT => Some(Some(Level::Lowered)),
            (Some(_), _) => Some(None),
            _ => None,
        };
        Self { is_hidden: properties.and_then(|own| own.child("vanish")).map(is_on), level }
    }

    fn or(self, base: Self) -> Self {
        Self { is_hidden: self.is_hidden.or(base.is_hidden), level: self.level.or(base.level) }
    }
}

impl Styles {
    pub fn new(root: &Element) -> Self {
        let own: HashMap<&str, _> = (root.all("style"))
            .filter_map(|style| Some((style.attribute("styleId")?, style)))
            .map(|(id, style)| (id, (RunProperties::new(style.child("rPr")), value(Some(style), "basedOn"))))
            .collect();
        let defaults = root.child("docDefaults").and_then(|all| all.child("rPrDefault")?.child("rPr"));
        let mut styles = Self { defaults: RunProperties::new(defaults), ..Self::default() };
        for style in root.all("style") {
            let Some(id) = style.attribute("styleId") else { continue };
            let line = std::iter::successors(own.get(id), |(_, base)| own.get((*base)?));
            let settings =
                line.take(MAX_ANCESTORS).fold(RunProperties::default(), |all, (own, _)| all.or(*own));
            let is_default = matches!(style.attribute("default"), Some("1" | "true" | "on"));
            if is_default && style.attribute("type") == Some("paragraph") {
                styles.default_paragraph = settings;
            }
            styles.by_id.insert(id.into(), settings);
            let name = value(Some(style), "name").unwrap_or_default().to_lowercase();
            if name.starts_with("heading") || name == "title" || has_outline_level(style.child("pPr")) {
                styles.headings.insert(id.into());
            }
            if let Some(list) = value(style.child("pPr").and_then(|own| own.child("numPr")), "numId") {
                styles.lists.insert(id.into(), list.into());
            }
        }
        styles
    }

    /// What the runs within `element` inherit.
    pub fn within(&self, element: &Element, outer: Inherited) -> Inherited {
        let style = |properties, name| self.by_id.get(value(element.child(properties), name)?).copied();
        match element.name {
            "tbl" => Inherited { table: style("tblPr", "tblStyle").unwrap_or_default(), ..outer },
            "p" => Inherited { paragraph: style("pPr", "pStyle").unwrap_or(self.default_paragraph), ..outer },
            _ => outer,
        }
    }

    /// How a run with these properties shows.
    pub fn look(&self, properties: Option<&Element>, inherited: Inherited) -> RunAppearance {
        let own = RunProperties::new(properties);
        let character =
            value(properties, "rStyle").and_then(|id| self.by_id.get(id)).copied().unwrap_or_default();
        // Hiding is a toggle: a second kind of style that asks for it shows the text again.
        let styles = [character, inherited.paragraph, inherited.table];
        let is_toggled = styles.iter().filter(|style| style.is_hidden == Some(true)).count() % 2 == 1;
        let is_hidden_by_default = self.defaults.is_hidden == Some(true)
            && styles.iter().all(|style| style.is_hidden != Some(false));
        RunAppearance {
            is_hidden: own.is_hidden.unwrap_or(is_toggled || is_hidden_by_default),
            level: own.or(character).level.flatten(),
        }
    }

    /// Whether a paragraph is a heading, a list's item or neither.
    pub fn role(&self, paragraph: &Element) -> Role {
        let properties = paragraph.child("pPr");
        let style = value(properties, "pStyle").unwrap_or_default();
        if self.headings.contains(style) || has_outline_level(properties) {
            Role::Heading
        } else if self.lists.contains_key(style) || properties.is_some_and(|own| own.child("numPr").is_some())
        {
            Role::ListItem
        } else {
            Role::Body
        }
    }

    /// Adds the numbering that a paragraph has, by itself or by its style.
    pub fn add_list(&self, paragraph: &Element, lists: &mut HashSet<String>) {
        let properties = paragraph.child("pPr");
        let own = value(properties.and_then(|own| own.child("numPr")), "numId");
        let styled = value(properties, "pStyle").and_then(|id| self.lists.get(id));
        lists.extend(own.map(str::to_owned).or(styled.cloned()));
    }
}

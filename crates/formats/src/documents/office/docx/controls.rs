//! What the properties of a content control say about its text.

use crate::xml::Element;

fn property<'a, 'file>(control: &'a Element<'file>, name: &str) -> Option<&'a Element<'file>> {
    control.child("sdtPr")?.child(name)
}

fn list<'a, 'file>(control: &'a Element<'file>) -> Option<&'a Element<'file>> {
    property(control, "dropDownList").or(property(control, "comboBox"))
}

pub(super) fn is_checkbox(control: &Element) -> bool {
    property(control, "checkbox").is_some()
}

/// The attribute that holds what a list shows for an item.
pub(super) fn label(item: &Element) -> &'static str {
    if item.attribute("displayText").is_some() { "displayText" } else { "value" }
}

/// The elements that hold the control's text.
pub(super) fn texts<'a, 'file>(control: &'a Element<'file>) -> Vec<&'a Element<'file>> {
    control.child("sdtContent").map_or_else(Vec::new, |content| content.find(&|element| element.name == "t"))
}

/// The item of its list that a control shows.
pub(super) fn chosen<'a, 'file>(control: &'a Element<'file>) -> Option<&'a Element<'file>> {
    let list = list(control)?;
    let shown: String = texts(control).into_iter().map(Element::text).collect();
    list.all("listItem").find(|item| item.attribute(label(item)) == Some(&shown))
}

/// The path of the value from which Word fills the control again whenever it opens the document.
pub(super) fn binding<'a>(control: &'a Element) -> Option<&'a str> {
    let shows_other_text = list(control).is_some()
        || ["showingPlcHdr", "date", "checkbox"].iter().any(|name| property(control, name).is_some());
    property(control, "dataBinding").filter(|_| !shows_other_text)?.attribute("xpath")
}

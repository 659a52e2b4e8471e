//! The units of XLIFF 2.

use text::Brief;

use super::{Reader, has_text, inlines, segment_id};
use crate::Error;
use crate::builder::Unit;
use crate::xml::{Element, with_attribute};

impl Reader<'_, '_, '_> {
    pub(super) fn read_segments(&mut self, unit: &Element, brief: &Brief) -> Result<(), Error> {
        // The spans that markers in the unit have begun, each with whether it is to be left alone.
        let mut marked: Vec<(&str, bool)> = Vec::new();
        let count = unit.all("segment").filter(|part| part.child("source").is_some_and(has_text)).count();
        let slots = self.builder.next_slots(count);
        for part in unit.elements() {
            let Some(source) = part.child("source") else { continue };
            let is_locked = marked.last().map_or(brief.is_locked, |(_, is_locked)| *is_locked);
            for marker in source.find(&|element| matches!(element.name, "sm" | "em")) {
                marked.retain(|(id, _)| marker.attribute("startRef") != Some(id));
                marked.extend(
                    marker.attribute("id").zip(marker.attribute("translate").map(|value| value == "no")),
                );
            }
            if part.name != "segment" || !has_text(source) {
                continue;
            }
            self.follow_status(part, 1, |tag, is_confirmed| {
                let tag = with_attribute(tag, "subState", None);
                with_attribute(&tag, "state", Some(if is_confirmed { "reviewed" } else { "translated" }))
            });
            let target = part.child("target");
            let index = self.builder.next_slots(1).start - slots.start;
            let id = segment_id(&brief.id, part.attribute("id"), index, count);
            let unit = Unit {
                source: inlines(source),
                target: target.map(inlines).unwrap_or_default(),
                is_confirmed: matches!(part.attribute("state"), Some("reviewed" | "final")),
                brief: Brief { id, is_locked, ..brief.clone() },
            };
            self.place_target(
                source,
                target,
                vec![unit],
                vec![self.target_tag(source, target), String::new()],
            )?;
        }
        Ok(())
    }
}

//! The units of XLIFF 1.2, with what Trados adds to them.

use text::Brief;

use super::{Reader, has_text, inlines, segment_id};
use crate::Error;
use crate::builder::Unit;
use crate::xml::{Element, Node, with_attribute};

const CONFIRMED: [&str; 3] = ["translated", "final", "signed-off"];
const CONFIRMED_IN_TRADOS: [&str; 3] = ["Translated", "ApprovedTranslation", "ApprovedSignOff"];

/// The source of a segment, and its target if it has one.
type Pair<'a, 'file> = (&'a Element<'file>, Option<&'a Element<'file>>);

impl Reader<'_, '_, '_> {
    pub(super) fn read_trans_unit(&mut self, unit: &Element, brief: &Brief) -> Result<(), Error> {
        let Some(source) = unit.child("source").filter(|source| has_text(source)) else { return Ok(()) };
        let (segmented, target) = (unit.child("seg-source"), unit.child("target"));
        let (pairs, mut frame) = self.segments(source, segmented, target);
        let is_confirmed = unit.attribute("approved") == Some("yes")
            || target
                .and_then(|target| target.attribute("state"))
                .is_some_and(|state| CONFIRMED.contains(&state));
        let definitions = unit.find(&|element| element.name == "seg" && !element.prefix.is_empty());
        let (slots, mut units) = (self.builder.next_slots(pairs.len()), Vec::new());
        for (slot, (source, target)) in slots.clone().zip(pairs) {
            let mid = source.attribute("mid").map(|mid| mid.replace("_x0020_", " "));
            let definition =
                definitions.iter().find(|definition| definition.attribute("id") == mid.as_deref());
            let trados = |name| definition.and_then(|definition| definition.attribute(name));
            units.push(Unit {
                source: inlines(source),
                target: target.map(inlines).unwrap_or_default(),
                is_confirmed: trados("conf")
                    .map_or(is_confirmed, |level| CONFIRMED_IN_TRADOS.contains(&level)),
                brief: Brief {
                    id: segment_id(&brief.id, mid.as_deref(), units.len(), slots.len()),
                    is_locked: brief.is_locked || trados("locked") == Some("true"),
                    ..brief.clone()
                },
            });
            if let Some(definition) = definition {
                let tag = |level| with_attribute(definition.raw_start_tag(), "conf", Some(level));
                let reference = self.builder.by_status(
                    slot..slot + 1,
                    definition.raw_start_tag(),
                    tag("Draft"),
                    tag("Translated"),
                );
                self.template.replace(definition.head(), reference);
            }
        }
        if unit.attribute("approved").is_some() {
            self.follow_status(unit, units.len(), |tag, is_confirmed| {
                with_attribute(tag, "approved", Some(if is_confirmed { "yes" } else { "no" }))
            });
        }
        let mut start_tag = self.target_tag(source, target);
        // Trados keeps the state in its definitions.
        if definitions.is_empty() {
            target.into_iter().for_each(|target| self.follow_status(target, units.len(), with_state));
            start_tag = self.builder.by_status(
                slots,
                &start_tag,
                with_state(&start_tag, false),
                with_state(&start_tag, true),
            );
        }
        frame[0].insert_str(0, &start_tag);
        self.place_target(segmented.unwrap_or(source), target, units, frame)
    }

    /// The unit's segments, and what its target holds around them.
    fn segments<'a, 'file>(
        &self,
        source: &'a Element<'file>,
        segmented: Option<&'a Element<'file>>,
        target: Option<&'a Element<'file>>,
    ) -> (Vec<Pair<'a, 'file>>, Vec<String>) {
        let is_marker =
            |element: &Element| element.name == "mrk" && element.attribute("mtype") == Some("seg");
        let (mut sources, targets) = (
            segmented.map(|whole| whole.find(&is_marker)).unwrap_or_default(),
            target.map(|whole| whole.find(&is_marker)).unwrap_or_default(),
        );
        sources.retain(|marker| has_text(marker));
        let counterpart = |ours: &Element| {
            targets.iter().copied().find(|theirs| theirs.attribute("mid") == ours.attribute("mid"))
        };
        let pairs: Vec<Pair> = sources.iter().map(|&source| (source, counterpart(source))).collect();
        let found: Vec<&Element> = pairs.iter().filter_map(|(_, target)| *target).collect();
        let is_whole = sources.is_empty() || targets.is_empty() && target.is_some_and(has_text);
        match (segmented, target, &targets[..]) {
            (_, Some(target), &[only]) if is_whole && is_all_of(only, target) => {
                (vec![(source, Some(only))], self.frame(target, &[only]))
            }
            (_, Some(target), _)
                if !is_whole
                    && found.len() == pairs.len()
                    && found.is_sorted_by(|a, b| a.outer.end <= b.outer.start) =>
            {
                (pairs, self.frame(target, &found))
            }
            (Some(segmented), ..) if !is_whole => (pairs, self.frame(segmented, &sources)),
            _ => (vec![(source, target)], vec![String::new(); 2]),
        }
    }

    fn frame(&self, whole: &Element, markers: &[&Element]) -> Vec<String> {
        let (mut frame, mut closing, mut done) = (Vec::new(), String::new(), whole.inner.start);
        for marker in markers {
            frame.push(closing + &self.template.content[done..marker.outer.start] + &marker.start_tag());
            (closing, done) = (marker.end_tag(), marker.outer.end);
        }
        frame.push(closing + &self.template.content[done..whole.inner.end]);
        frame
    }
}

fn with_state(tag: &str, is_confirmed: bool) -> String {
    let tag = with_attribute(tag, "state-qualifier", None);
    with_attribute(&tag, "state", Some(if is_confirmed { "translated" } else { "needs-review-translation" }))
}

fn is_all_of(child: &Element, parent: &Element) -> bool {
    parent.children.iter().all(|node| match node {
        Node::Element(element) => element.outer == child.outer,
        Node::Text(text) => text.trim().is_empty(),
    })
}

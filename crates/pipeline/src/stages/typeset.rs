//! Setting what models write in the typography of the target language, or in the client's own.

use project::Project;
use store::LanguagePair;
use text::{Pin, Tag, TagKind, TaggedText, Typography};

use crate::checker::Checker;
use crate::draft::Draft;
use crate::error::Result;
use crate::models::arm_set::ArmSet;

/// How many of the newest units of the project, and of each library, show the client's habits.
const MAX_UNITS: u32 = 400;

/// The stage that chooses each draft's typography. A text is set in it before it is scored and checked.
pub struct ChooseTypography {
    pub(crate) project: Project,
    pub(crate) pair: LanguagePair,
    /// Whether the document holds a program's messages.
    pub(crate) is_software: bool,
}

impl ChooseTypography {
    /// A job of recordings alone gets none, as those are to be judged as they were written.
    pub(crate) fn run(&self, drafts: &mut [Draft], arms: &ArmSet) -> Result<()> {
        if !arms.names().iter().any(|arm| arms.translates_any_text(arm)) {
            return Ok(());
        }
        let units = self.project.with_stores(|store| store.units(&self.pair, MAX_UNITS))?;
        // A library has copies of its project's units, which must not count twice.
        let units = project::memory::distinct(units.concat(), |unit| unit);
        let habitual =
            |usual: Typography| usual.following(units.iter().map(|unit| unit.target.text.as_str()));
        let mut of_prose = None;
        let mut of_software = None;
        for draft in drafts {
            let typography = if self.is_software || has_argument(draft.source()) {
                of_software.get_or_insert_with(|| habitual(Typography::of_software(&self.pair.to)))
            } else {
                of_prose.get_or_insert_with(|| habitual(Typography::of(&self.pair.to)))
            };
            draft.typography = Some(typography.clone());
        }
        Ok(())
    }
}

/// Whether a text has a placeholder that a program fills in, such as `%s` or `{name}`.
fn has_argument(source: &str) -> bool {
    text::placeholders(source).any(|span| source[span].starts_with(['%', '{', '$']))
}

/// Returns a model's `text` in the draft's typography.
pub(crate) fn typeset(checker: &Checker, draft: &Draft, text: String) -> String {
    typeset_with_pins(checker, draft, text, Vec::new()).0
}

/// Like [`typeset`], and moves the `pins` with their words.
pub(crate) fn typeset_with_pins(
    checker: &Checker,
    draft: &Draft,
    text: String,
    pins: Vec<Pin>,
) -> (String, Vec<Pin>) {
    // A copy of the source must still be known for one.
    let is_copy = text == draft.source() && text::has_words(&text);
    let Some(typography) = draft.typography.as_ref().filter(|_| !is_copy) else { return (text, pins) };
    let as_tag = |&(id, at): &Pin| {
        let own = draft.segment.source.tags.iter().find(|tag| tag.id == id);
        Tag { id, at, kind: own.map_or(TagKind::Standalone, |tag| tag.kind), markup: String::new() }
    };
    let written = TaggedText { text, tags: pins.iter().map(as_tag).collect() };
    let set = typography.apply(draft.source(), &written);
    // The glossary's spelling goes first, such as a name with ß in Swiss German.
    if set.text != written.text
        && checker.term_faults(draft, &set.text) > checker.term_faults(draft, &written.text)
    {
        return (written.text, pins);
    }
    (set.text, set.tags.iter().map(|tag| (tag.id, tag.at)).collect())
}

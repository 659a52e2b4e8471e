//! The `tarjuman project` commands that change translations and segments.

use anyhow::{Context, Result, bail, ensure};
use workbench::{Edit, Project, Segment, TaggedText, Workbench, editing, search, segments};

use super::review::QueryFlags;
use crate::output::{count, note, print, warn};
use crate::place::{Place, SegmentPlace};
use crate::progress::follow;

/// The name of the draft without guidance, where an arm's name is called for.
const PLAIN: &str = "(plain)";

#[derive(clap::Subcommand)]
pub enum Action {
    /// Replaces a segment's translation
    Edit {
        #[command(flatten)]
        at: SegmentPlace,
        /// Tags go where it has their labels, such as <1> and </1>
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Confirm it too
        #[arg(long)]
        confirm: bool,
    },
    /// Confirms a segment's translation, which rewards the arms that offered one and fills in its repetitions
    Confirm(SegmentPlace),
    /// Makes an arm's candidate the segment's translation; "(fused)" names the fused one, "(memory)" the repaired
    /// match, and "(plain)" the draft without guidance
    Take {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(long)]
        arm: String,
    },
    /// Prints how a model would go on from the start of a translation
    Complete {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(allow_hyphen_values = true)]
        start: String,
    },
    /// Replaces text in the translations; locked segments stay as they are
    Replace {
        #[command(flatten)]
        at: Place,
        #[arg(allow_hyphen_values = true)]
        text: String,
        #[arg(allow_hyphen_values = true)]
        replacement: String,
        #[command(flatten)]
        flags: QueryFlags,
    },
    /// Gives Persian and Dari translations their own yeh, kaf, digits and half-spaces, and keeps numbers from showing
    /// reversed in any right-to-left language
    Tidy(Place),
    /// Takes back the document's last edit, split or merge
    Undo(Place),
    /// Applies again what was last taken back
    Redo(Place),
    /// Splits a segment in two
    Split {
        #[command(flatten)]
        at: SegmentPlace,
        /// The words of the source that the second part begins with
        #[arg(allow_hyphen_values = true)]
        before: String,
    },
    /// Joins a segment and the next
    Merge(SegmentPlace),
    /// Keeps people and models from changing a segment
    Lock(SegmentPlace),
    Unlock(SegmentPlace),
    /// Adds a comment to a segment, and lists its comments
    Comment {
        #[command(flatten)]
        at: SegmentPlace,
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
        /// Delete the comment of this number
        #[arg(long, value_name = "N")]
        delete: Option<i64>,
    },
}

impl Action {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Edit { at, text, confirm } => {
                at.with(|project, segment| save(&at, project, &segment, segment.typed(&text), confirm))
            }
            Self::Confirm(at) => {
                at.with(|project, segment| save(&at, project, &segment, segment.target.clone(), true))
            }
            Self::Take { at, arm } => at.with(|project, mut segment| {
                let trace = project.trace(segment.id)?.unwrap_or_default();
                if arm == PLAIN {
                    let plain =
                        trace.plain_draft().context("the memory has not changed this segment's draft")?;
                    segment.arm = Some(plain.arm.clone());
                    return save(&at, project, &segment, segment.source.adopt(plain.target()), false);
                }
                let mut offered =
                    trace.candidates.into_iter().chain(trace.fusion.map(|fusion| fusion.candidate));
                let taken = offered
                    .find(|candidate| candidate.arm == arm)
                    .with_context(|| format!("{arm} has not translated this segment"))?;
                segment.arm = Some(arm);
                save(
                    &at,
                    project,
                    &segment,
                    segment.source.adopt(TaggedText { text: taken.text, tags: taken.tags }),
                    false,
                )
            }),
            Self::Complete { at, start } => at.with(|project, segment| {
                workbench::set_threads(None);
                let rest = follow(Workbench::new().complete(project, segment.id, start.clone()))?;
                print(format!("{start}{}\n", rest.context("no model on this machine has anything to add")?))
            }),
            Self::Replace { at, text, replacement, flags } => at.with(|project, id| {
                print_changed(&at, search::replace(project, id, None, &flags.query(text), &replacement)?)
            }),
            Self::Tidy(at) => {
                at.with(|project, id| print_changed(&at, editing::tidy_persian(project, id, None)?))
            }
            Self::Undo(at) => {
                at.with(|project, id| print_undo_or_redo(&at, editing::undo(project, id)?, "undo"))
            }
            Self::Redo(at) => {
                at.with(|project, id| print_undo_or_redo(&at, editing::redo(project, id)?, "redo"))
            }
            Self::Split { at, before } => at.with(|project, segment| {
                let places: Vec<usize> = segment
                    .source
                    .text
                    .match_indices(&before)
                    .map(|(byte, _)| segment.source.text[..byte].chars().count())
                    .filter(|&at| at > 0)
                    .collect();
                let [place] = places[..] else {
                    bail!(
                        "the source has \"{before}\" {} times after its start, and must have it once",
                        places.len()
                    )
                };
                editing::split(project, segment.id, place)?;
                at.place.print_segments(segments::numbered(
                    project,
                    segment.document,
                    &[segment.number, segment.number + 1],
                )?)
            }),
            Self::Merge(at) => at.with(|project, segment| {
                editing::merge(project, segment.id)?;
                at.place.print_segments(segments::numbered(project, segment.document, &[segment.number])?)
            }),
            Self::Lock(at) => at.with(|project, segment| {
                at.place.print_segments(editing::lock(project, &[segment.id], true)?)
            }),
            Self::Unlock(at) => at.with(|project, segment| {
                at.place.print_segments(editing::lock(project, &[segment.id], false)?)
            }),
            Self::Comment { at, text, delete } => at.with(|project, segment| {
                if let Some(number) = delete {
                    ensure!(
                        editing::comments(project, segment.id)?.iter().any(|comment| comment.id == number),
                        "the segment has no comment {number}"
                    );
                    editing::remove_comment(project, number)?;
                }
                if let Some(text) = text {
                    editing::add_comment(project, segment.id, &text)?;
                }
                at.place.print(
                    editing::comments(project, segment.id)?,
                    ["number", "time", "text"],
                    |comment| [comment.id.to_string(), comment.made_at, comment.text],
                )
            }),
        }
    }
}

/// Saves a translation, and prints the segment. Fails if someone else has changed the segment meanwhile.
fn save(
    at: &SegmentPlace,
    project: &Project,
    segment: &Segment,
    target: TaggedText,
    confirm: bool,
) -> Result<()> {
    let saved = editing::save(
        project,
        &Edit::new(segment.id, segment.revision, target, confirm, segment.arm.clone()),
    )?;
    ensure!(
        !saved.is_conflict,
        "someone else has just changed this segment; this edit is kept in its history"
    );
    saved.segment.warnings.iter().for_each(warn);
    if !saved.repetitions.is_empty() {
        note(format!("Filled in {}", count(saved.repetitions.len() as u32, "repetition")));
    }
    at.place.print_segments([saved.segment])
}

fn print_changed(at: &Place, segments: Vec<Segment>) -> Result<()> {
    note(format!("Changed {}", count(segments.len() as u32, "segment")));
    at.print_segments(segments)
}

/// Prints the segments that an undo or a redo changed. Fails if there are none.
fn print_undo_or_redo(at: &Place, segments: Vec<Segment>, verb: &str) -> Result<()> {
    ensure!(!segments.is_empty(), "there is nothing to {verb}");
    at.print_segments(segments)
}

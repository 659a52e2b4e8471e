//! Fields. Most are one tag, as Word works their text out again. Where the text is the author's, it lies in a pair.

use super::atom::Atom;
use super::walk::DocumentContext;
use crate::error::Error;
use crate::inline::Inline;
use crate::limits::MAX_DEPTH;

/// The fields whose result is translated where it stands.
const AUTHORED: [&str; 5] = ["HYPERLINK", "FORMTEXT", "FILLIN", "STYLEREF", "TOC"];
/// The fields that show a property of the document, each with the name of its element.
const PROPERTIES: [(&str, &str); 4] =
    [("TITLE", "title"), ("SUBJECT", "subject"), ("KEYWORDS", "keywords"), ("COMMENTS", "description")];
/// The fields whose result is a number, even if it is written in letters.
const COUNTERS: [&str; 7] = ["PAGE", "PAGEREF", "NUMPAGES", "SECTIONPAGES", "SEQ", "NOTEREF", "REF"];
/// The fields whose instruction holds words that a reader sees.
const WORDED: [&str; 5] = ["MACROBUTTON", "GOTOBUTTON", "XE", "TC", "TA"];

fn kind(instruction: &str) -> String {
    instruction.split_whitespace().next().unwrap_or_default().to_uppercase()
}

fn has_switch(instruction: &str, letters: &str) -> bool {
    let mut switches = instruction.split('\\').skip(1);
    switches.any(|switch| switch.starts_with(|first: char| letters.contains(first.to_ascii_lowercase())))
}

/// The bookmark whose text a cross-reference may show, in small letters. The word `REF` can be left out.
pub(super) fn bookmark(instruction: &str) -> Option<String> {
    let mut words = instruction.split_whitespace().skip(usize::from(kind(instruction) == "REF"));
    let name = words.next()?.trim_matches('"');
    (!has_switch(instruction, "nrwpf")).then(|| name.to_lowercase())
}

/// The element of the document's properties that a field shows.
pub(super) fn property(instruction: &str) -> Option<&'static str> {
    let mut words = instruction.split_whitespace().map(|word| word.trim_matches('"').to_uppercase());
    let name = words.find(|word| word != "DOCPROPERTY" && word != "INFO")?;
    PROPERTIES.iter().find(|(known, _)| *known == name).map(|(_, element)| *element)
}

/// Whether a field's result is translated where it stands. A field that stays in the source language is noted for the
/// warning.
pub(super) fn is_translated(instruction: &str, result: &str, context: &mut DocumentContext) -> bool {
    let kind = kind(instruction);
    let bookmark = bookmark(instruction);
    let has_words = result.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
    let is_own_reference = kind == "REF" && (bookmark.is_some() || has_switch(instruction, "p"));
    if bookmark.is_some_and(|name| context.bookmarks.contains(&name)) {
        return false;
    }
    if AUTHORED.contains(&kind.as_str()) || is_own_reference || property(instruction).is_some() {
        return has_words || kind == "HYPERLINK";
    }
    if has_words && !COUNTERS.contains(&kind.as_str()) || WORDED.contains(&kind.as_str()) {
        let is_name =
            !kind.is_empty() && kind.len() < 20 && kind.chars().all(|sign| sign.is_ascii_alphabetic());
        context.leave_out(&if is_name { format!("{kind} fields") } else { "other fields".into() });
    }
    false
}

/// Turns each field that begins and ends in the paragraph into tags.
pub(super) fn close(atoms: Vec<Atom>, context: &mut DocumentContext) -> Result<Vec<Atom>, Error> {
    let mut done = Vec::new();
    let mut begun = Vec::new();
    for atom in atoms {
        let step = if let Atom::Field { step, .. } = &atom { step.as_str() } else { "" };
        if step == "begin" {
            begun.push(done.len());
        }
        if begun.len() > MAX_DEPTH {
            return Err(Error::beyond(MAX_DEPTH, "levels of nesting"));
        }
        let start = begun.pop_if(|_| step == "end");
        done.push(atom);
        if let Some(start) = start.filter(|&start| is_balanced(&done[start..])) {
            let field = done.split_off(start);
            done.extend(tags(field, context));
        }
    }
    Ok(done)
}

fn tags(mut field: Vec<Atom>, context: &mut DocumentContext) -> Vec<Atom> {
    let markup = |atoms: &[Atom]| atoms.iter().map(Atom::markup).collect::<String>();
    let separator =
        field.iter().position(|atom| matches!(atom, Atom::Field { step, .. } if step == "separate"));
    let mut instruction = String::new();
    let mut result = String::new();
    for (index, atom) in field.iter().enumerate() {
        match atom {
            Atom::Field { step, .. } => instruction += step.strip_prefix(' ').unwrap_or_default(),
            Atom::Text { text, .. } if separator.is_some_and(|at| at < index) => result += text,
            _ => {}
        }
    }
    let is_translated = is_translated(&instruction, &result, context);
    let tag = match (separator, kind(&instruction).as_str()) {
        (Some(at), _) if is_translated && is_balanced(&field[..at]) => {
            let end = field.split_off(field.len() - 1);
            let start = markup(&field[..=at]);
            field.splice(..=at, [Atom::Markup(Inline::Open(start))]);
            field.push(Atom::Markup(Inline::Close(markup(&end))));
            return field;
        }
        (_, "FORMCHECKBOX") => Inline::Stop,
        (Some(_), _) | (_, "FORMDROPDOWN") => Inline::Word,
        (None, _) => Inline::Lone,
    };
    vec![Atom::Markup(tag(markup(&field)))]
}

fn is_balanced(atoms: &[Atom]) -> bool {
    let depth = atoms.iter().try_fold(0_usize, |depth, atom| match atom {
        Atom::Markup(Inline::Open(_)) => Some(depth + 1),
        Atom::Markup(Inline::Close(_)) => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

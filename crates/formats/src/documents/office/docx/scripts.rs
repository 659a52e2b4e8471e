//! Raised and lowered runs: exponents, indices, the endings of ordinals and the marks of citations.

use std::collections::BTreeMap;

use text::Language;

use super::atom::Atom;
use super::runs::{Runs, ScriptText};
use crate::inline::Inline;
use crate::inline::scripts::{self, ScriptRole};

/// Turns raised and lowered text into Unicode's signs, plain text or a tag. Also returns what must be raised or
/// lowered again on export.
pub(super) fn spell(atoms: Vec<Atom>, language: &Language) -> (Vec<Atom>, BTreeMap<String, ScriptText>) {
    let mut spelt: BTreeMap<String, ScriptText> = BTreeMap::new();
    let on_line = atoms.iter().find_map(|atom| match atom {
        Atom::Text { text, formatting, level: None } if !text.trim().is_empty() => Some(formatting.clone()),
        _ => None,
    });
    let Some(mut around) = on_line else { return (atoms, spelt) };
    // `line` is the text since the last word that a tag stands for, or since the last raised text.
    let mut done = Vec::new();
    let mut line = String::new();
    for atom in merge_runs(atoms) {
        let Atom::Text { text, formatting, level: Some(level) } = &atom else {
            match &atom {
                Atom::Text { text, formatting, .. } => {
                    line += text;
                    around.clone_from(formatting);
                }
                Atom::Markup(Inline::Word(_) | Inline::Stop(_) | Inline::LineBreak(_)) => line.clear(),
                _ => {}
            }
            done.push(atom);
            continue;
        };
        let own = text.trim();
        let (lead, trail) = text.split_at(text.len() - text.trim_start().len());
        add_space(&mut done, lead, &around);
        line += lead;
        match scripts::role(&line, own, *level, language) {
            _ if own.is_empty() => {}
            ScriptRole::Script(signs) => {
                done.push(Atom::text(&signs, &around));
                let script = spelt.entry(signs).or_default();
                script.text = own.into();
                script.formats.insert(around.clone(), formatting.clone());
            }
            ScriptRole::Ending(ending) => done.push(Atom::text(&ending, &around)),
            ScriptRole::Words => done.push(Atom::text(own, formatting)),
            ScriptRole::Symbol(length)
                if let Some(Atom::Text { text, formatting: theirs, .. }) = done.last_mut()
                    && text.ends_with(&line[line.len() - length..]) =>
            {
                let base = Runs::plain(theirs, &text.split_off(text.len() - length));
                done.pop_if(|last| matches!(last, Atom::Text { text, .. } if text.is_empty()));
                done.push(Atom::Markup(Inline::Word(base + &Runs::plain(formatting, own))));
            }
            ScriptRole::Symbol(_) | ScriptRole::Mark => {
                done.push(Atom::Markup(Inline::Lone(Runs::plain(formatting, own))))
            }
        }
        add_space(&mut done, &trail[own.len()..], &around);
        line.clear();
    }
    (done, spelt)
}

fn add_space(atoms: &mut Vec<Atom>, space: &str, formatting: &str) {
    if !space.is_empty() {
        atoms.push(Atom::text(space, formatting));
    }
}

/// Joins runs that belong together. Word divides them anywhere, also between the sign of an exponent and its digits.
fn merge_runs(atoms: Vec<Atom>) -> Vec<Atom> {
    let mut merged = Vec::new();
    for atom in atoms {
        match (merged.last_mut(), &atom) {
            (
                Some(Atom::Text { text, formatting, level }),
                Atom::Text { text: more, formatting: next, level: next_level },
            ) if level == next_level
                && (formatting == next || level.is_some() && text.len() + more.len() < 8) =>
            {
                *text += more
            }
            _ => merged.push(atom),
        }
    }
    merged
}

//! TBX 2 and 3 in, and TBX 2 out, which more tools read.

use std::fmt::Write;

use knowledge::Term;
use text::Language;

use super::{Collected, Pair};
use crate::Error;
use crate::xml::{self, Element, escape};

const FORBIDDING: [&str; 5] = ["deprecated", "superseded", "forbidden", "notrecommended", "obsolete"];

pub(super) fn read(content: &str, pair: &mut Pair) -> Result<Collected<Term>, Error> {
    let mut collected = Collected::new();
    let root = xml::parse_with(content, |element| {
        if !matches!(element.name, "termEntry" | "conceptEntry") {
            return Ok(false);
        }
        match terms(element, pair) {
            Ok(terms) => collected.entries.extend(terms),
            Err(reason) => collected.skip(reason, content, element.outer.start),
        }
        Ok(true)
    })?;
    match root.name {
        "martif" | "tbx" | "TBX" => Ok(collected),
        other => Err(Error::foreign("TBX", format!("its root element is <{other}>"))),
    }
}

/// Every source term with every target term, the preferred one first.
fn terms(entry: &Element, pair: &mut Pair) -> Result<Vec<Term>, String> {
    let sections: Vec<_> = entry
        .elements()
        .filter_map(|section| {
            Some((section.attribute("lang").filter(|_| section.name.starts_with("langSe"))?, section))
        })
        .collect();
    let [source_section, target_section] = pair.choose(&sections)?;
    let groups = |section: &Element| -> Vec<(String, String, Option<String>)> {
        let groups = section.find(&|element| element.child("term").is_some());
        let read = groups
            .into_iter()
            .filter_map(|group| Some((words(group.child("term")?), status(group), note(group))));
        read.filter(|(term, ..)| !term.is_empty()).collect()
    };
    let (mut sources, mut targets) = (groups(source_section), groups(target_section));
    targets.sort_by_key(|(_, status, _)| !status.contains("preferred"));
    let is_forbidden = |status: &str| FORBIDDING.iter().any(|word| status.contains(word));
    // A term that is forbidden everywhere has no source.
    if sources.is_empty() && targets.iter().all(|(_, status, _)| is_forbidden(status)) {
        sources.push(Default::default());
    }
    let common_note = [target_section, source_section, entry].into_iter().find_map(note);
    let terms = sources.iter().flat_map(|(source, ..)| {
        targets.iter().map(|(target, status, note)| Term {
            source: source.clone(),
            target: target.clone(),
            note: note.clone().or(common_note.clone()).unwrap_or_default(),
            is_forbidden: is_forbidden(status),
        })
    });
    Some(terms.collect::<Vec<_>>()).filter(|terms| !terms.is_empty()).ok_or_else(|| "an empty text".into())
}

fn words(element: &Element) -> String {
    element.text().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// In lower case.
fn status(group: &Element) -> String {
    let kinds = ["administrativeStatus", "normativeAuthorization", "usageStatus"];
    let is_status = |element: &Element| kinds.contains(&element.attribute("type").unwrap_or(element.name));
    group.find(&is_status).into_iter().map(|element| element.text().to_lowercase()).collect()
}

fn note(parent: &Element) -> Option<String> {
    let own = parent
        .elements()
        .flat_map(|child| if child.name == "descripGrp" { child.elements().collect() } else { vec![child] });
    own.filter(|child| {
        matches!(child.attribute("type").unwrap_or(child.name), "definition" | "note" | "usageNote")
    })
    .map(words)
    .next()
}

pub(super) fn write(terms: &[Term], from: &Language, to: &Language) -> String {
    let mut file = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<martif type=\"TBX\" xml:lang=\"{from}\">\n  \
         <martifHeader><fileDesc><sourceDesc><p>Tarjuman</p></sourceDesc></fileDesc></martifHeader>\n  <text>\n    <body>\n"
    );
    for Term { source, target, note, is_forbidden } in terms {
        let status = if *is_forbidden {
            "<termNote type=\"administrativeStatus\">deprecatedTerm-admn-sts</termNote>"
        } else {
            ""
        };
        file += "      <termEntry>\n";
        if !note.is_empty() {
            writeln!(file, "        <note>{}</note>", escape(note)).ok();
        }
        for (language, term, status) in [(from, source, ""), (to, target, status)] {
            writeln!(
                file,
                "        <langSet xml:lang=\"{language}\"><tig><term>{}</term>{status}</tig></langSet>",
                escape(term)
            )
            .ok();
        }
        file += "      </termEntry>\n";
    }
    file + "    </body>\n  </text>\n</martif>\n"
}

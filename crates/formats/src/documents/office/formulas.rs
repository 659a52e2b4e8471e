//! The texts that a workbook's formulas depend on. Translating one would change a result.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use text::SegmentMetadata;

static LITERAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""((?:[^"]|"")*)""#).expect("the pattern is valid"));
static COLUMN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\[@?((?:'.|[^\[\]'])*)\]").expect("the pattern is valid"));

#[derive(Default)]
pub(super) struct Formulas {
    /// The quoted texts, in small letters. Spreadsheets compare text without its case.
    literals: HashSet<String>,
    /// The names of the tables' columns that are referred to, in the same form.
    columns: HashSet<String>,
}

impl Formulas {
    pub fn add(&mut self, formula: &str) {
        for found in LITERAL.captures_iter(formula) {
            let text = found[1].replace("\"\"", "\"");
            // A drop-down list is one text with commas, and a criterion may have an operator or wildcards.
            let items = text.split(',').filter(|_| found[0].len() == formula.trim().len());
            let criterion = text.trim_matches(['=', '<', '>', '*']);
            self.literals.extend(items.chain([criterion]).map(comparable));
        }
        self.columns
            .extend(COLUMN.captures_iter(formula).map(|found| comparable(&found[1].replace('\'', ""))));
    }

    pub fn names_column(&self, name: &str) -> bool {
        self.columns.contains(&comparable(&name.replace('\'', "")))
    }

    /// Locks the segments of a cell whose text a formula looks for, and says why. The user may unlock them.
    pub fn protect(&self, text: &str, metadata: &mut SegmentMetadata) {
        if self.literals.contains(&comparable(text)) {
            metadata.is_locked = true;
            metadata.notes.push(
                "A formula or a drop-down list has this text too. Translating the cell may change a result."
                    .into(),
            );
        }
    }
}

/// What a warning calls the cells that [`Formulas::protect`] has locked.
pub(super) const PROTECTED: &str = "cells whose text a formula looks for (they are locked)";

fn comparable(text: &str) -> String {
    text.trim().to_lowercase()
}

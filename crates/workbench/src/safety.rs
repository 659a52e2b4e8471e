//! The lists of offensive words: those that are built in, and the user's own.

use std::collections::{BTreeMap, BTreeSet};

use knowledge::Offence;
use text::Language;

use crate::{Error, Home, OutputFile, Result};

const OWN_WORDS: &str = "offensive-words.json";

impl Home {
    /// Each with whether it is the user's own.
    pub fn offensive_words(&self, language: &Language) -> Result<Vec<(String, bool)>> {
        let own = self
            .own_offensive_words()?
            .remove(language.code())
            .into_iter()
            .flatten()
            .map(|word| (word, true));
        Ok(own.chain(Offence::built_in(language).map(|word| (word.into(), false))).collect())
    }

    /// Adds words to the user's own, or takes them out. They are found in any of their forms.
    pub fn set_offensive(&self, language: &Language, words: &[String], is_offensive: bool) -> Result<()> {
        let mut lists = self.own_offensive_words()?;
        let own = lists.entry(language.code().into()).or_default();
        for word in words.iter().map(|word| word.trim()).filter(|word| !word.is_empty()) {
            if is_offensive {
                own.insert(word.into());
            } else if !own.remove(word) {
                return Err(Error::Invalid(format!("{word} is not among the words that you added")));
            }
        }
        OutputFile::new(&self.place("", OWN_WORDS)?)?
            .write(format!("{:#}", serde_json::json!(lists)).as_bytes())
    }

    pub(crate) fn offence(&self, from: &Language, to: &Language) -> Result<Offence> {
        let lists = self.own_offensive_words()?;
        let [ours, theirs] = [from, to]
            .map(|language| lists.get(language.code()).into_iter().flatten().cloned().collect::<Vec<_>>());
        Ok(Offence::new([(from, &ours), (to, &theirs)]))
    }

    fn own_offensive_words(&self) -> Result<BTreeMap<String, BTreeSet<String>>> {
        self.read_json(OWN_WORDS)
    }
}

//! Getting an arm's outputs, with no text translated twice.

use std::collections::{HashMap, HashSet};

use arms::{Input, Output};
use nn::KeepGoing;

use super::round::Pipeline;
use crate::Result;

impl Pipeline<'_> {
    /// None if the arm has failed and others remain. It is not even loaded if the project has all its outputs.
    pub(super) fn outputs(
        &self,
        name: &str,
        inputs: &[Input],
        keep_going: KeepGoing,
    ) -> Result<Option<Vec<Output>>> {
        let maker = self.pool.maker(name);
        let mut known: HashMap<&str, Output> = HashMap::new();
        if let Some(maker) = &maker {
            for Input { text, .. } in inputs {
                known.extend(
                    self.project
                        .with_store(|store| store.cached_output(maker, text))?
                        .map(|output| (*text, output)),
                );
            }
        }
        let mut seen: HashSet<&str> = known.keys().copied().collect();
        let new: Vec<Input> = inputs.iter().filter(|input| seen.insert(input.text)).copied().collect();
        if !new.is_empty() {
            let Some(arm) = self.timed("load", || self.pool.load(name))? else { return Ok(None) };
            let translate =
                |inputs| self.pool.drop_if_failed(name, arm.translate(self.pool.task(), inputs, keep_going));
            if !arm.is_repeatable() {
                return translate(inputs);
            }
            let Some(outputs) = translate(&new)? else { return Ok(None) };
            let written: Vec<(&str, Output)> = new.iter().map(|input| input.text).zip(outputs).collect();
            if let Some(maker) = &maker {
                self.timed("store", || {
                    self.project.with_store(|store| store.cache_outputs(maker, &written))
                })?;
            }
            known.extend(written);
        }
        Ok(Some(inputs.iter().map(|input| known[input.text].clone()).collect()))
    }
}

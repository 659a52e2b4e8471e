//! The arms that are in memory, within a budget.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A model's fingerprint, and its device and precision.
pub type ModelKey = (u64, String);

/// The loaded models of one type. The least recently used are evicted first.
pub struct ModelCache<Model> {
    /// The loaded models, the least recently used first.
    entries: Mutex<Vec<CachedModel<Model>>>,
}

struct CachedModel<Model> {
    key: ModelKey,
    memory_mb: u64,
    model: Arc<Model>,
}

impl<Model> Default for ModelCache<Model> {
    fn default() -> Self {
        Self { entries: Mutex::default() }
    }
}

impl<Model> ModelCache<Model> {
    fn entries(&self) -> MutexGuard<'_, Vec<CachedModel<Model>>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the model if it is loaded. This does not count as a use.
    pub fn get(&self, key: &ModelKey) -> Option<Arc<Model>> {
        self.entries().iter().find(|entry| entry.key == *key).map(|entry| entry.model.clone())
    }

    /// Returns the model, loading it if need be. Others are evicted first, to keep within `budget_mb`. A
    /// model that a job is running stays, since dropping it would free nothing.
    pub(crate) fn get_or_load<Failure>(
        &self,
        key: &ModelKey,
        memory_mb: u64,
        budget_mb: u64,
        load: impl FnOnce() -> Result<Model, Failure>,
    ) -> Result<Arc<Model>, Failure> {
        let mut entries = self.entries();
        let known = entries.iter().position(|entry| entry.key == *key).map(|index| entries.remove(index));
        let mut needed_mb = memory_mb + entries.iter().map(|entry| entry.memory_mb).sum::<u64>();
        entries.retain(|entry| {
            let stays = needed_mb <= budget_mb || Arc::strong_count(&entry.model) > 1;
            if !stays {
                needed_mb -= entry.memory_mb;
            }
            stays
        });
        let model = match known {
            Some(known) => known.model,
            None => Arc::new(load()?),
        };
        entries.push(CachedModel { key: key.clone(), memory_mb, model: model.clone() });
        Ok(model)
    }

    pub(crate) fn evict(&self, fingerprint: u64) {
        self.entries().retain(|entry| entry.key.0 != fingerprint);
    }

    pub(crate) fn clear(&self) {
        self.entries().clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_model_that_is_idle_makes_room() {
        let cache = ModelCache::default();
        let key = |id| (id, String::new());
        let load = |id| cache.get_or_load(&key(id), 40, 100, || Ok::<_, ()>(id)).unwrap();
        let present = || (1..=4).filter(|&id| cache.get(&key(id)).is_some()).collect::<Vec<_>>();
        [1, 2, 1, 3].into_iter().for_each(|id| drop(load(id)));
        assert_eq!(present(), [1, 3]);
        let _running = cache.get(&key(1));
        load(4);
        assert_eq!(present(), [1, 4]);
    }
}

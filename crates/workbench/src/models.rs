//! The catalog as users see it.

use arms::{ArmSource, Catalog, CatalogModel, Role};
use serde::Serialize;
use text::Language;
use ts_rs::TS;

use crate::{Error, Job, Result, Workbench};

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Model {
    pub id: String,
    pub name: String,
    pub summary: String,
    pub licence: String,
    pub download_mb: u64,
    pub is_downloaded: bool,
    /// It scores translations, and is no arm.
    pub is_encoder: bool,
    /// For the language pair that was asked about.
    pub is_recommended: bool,
    pub from: Vec<Language>,
    pub to: Vec<Language>,
}

impl Workbench {
    /// All models, or the encoder and those that translate one pair.
    pub fn models(&self, pair: Option<(&Language, &Language)>) -> Result<Vec<Model>> {
        let catalog = Catalog::built_in();
        let recommended = pair.map(|(from, to)| catalog.recommended(from, to)).unwrap_or_default();
        let is_wanted = |model: &&CatalogModel| {
            model.role == Role::Encoder || pair.is_none_or(|(from, to)| model.covers(from, to))
        };
        let describe = |model: &CatalogModel| Model {
            id: model.id.clone(),
            name: model.name.clone(),
            summary: model.summary.clone(),
            licence: model.licence.clone(),
            download_mb: model.download_mb,
            is_downloaded: self.hub().downloaded(&model.repository()).is_some(),
            is_encoder: model.role == Role::Encoder,
            is_recommended: recommended.iter().any(|other| other.id == model.id),
            from: model.from.clone(),
            to: model.to.clone(),
        };
        Ok(catalog.models.iter().filter(is_wanted).map(describe).collect())
    }

    /// Takes catalog ids and repositories.
    pub fn download(&self, names: Vec<String>) -> Job<()> {
        let workbench = self.clone();
        Job::spawn(move |reporter| {
            for name in &names {
                let repository = match Catalog::built_in().find(name) {
                    Some(model) => Some(model.repository()),
                    None => ArmSource::parse(name).map_err(Error::model(name))?.repository(),
                };
                let repository =
                    repository.ok_or_else(|| Error::Invalid(format!("{name} needs no download")))?;
                workbench.fetch(name, &repository, reporter).map_err(Error::model(name))?;
            }
            Ok(())
        })
    }
}

//! The models on offer, from `models/catalog.toml`.

use std::sync::LazyLock;

use serde::Deserialize;
use text::Language;

use crate::Repository;

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../models/catalog.toml")).expect("the catalog is valid")
});

#[derive(Debug, Deserialize)]
pub struct Catalog {
    #[serde(rename = "model")]
    pub models: Vec<CatalogModel>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CatalogModel {
    pub id: String,
    #[serde(default)]
    pub role: Role,
    pub name: String,
    pub summary: String,
    repository: String,
    #[serde(default)]
    extra_files: Vec<String>,
    pub licence: String,
    pub download_mb: u64,
    #[serde(default)]
    pub from: Vec<Language>,
    #[serde(default)]
    pub to: Vec<Language>,
    #[serde(default)]
    recommended: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
    Translator,
    Encoder,
}

impl Catalog {
    pub fn built_in() -> &'static Self {
        &CATALOG
    }

    /// By id or repository, in any letter case.
    pub fn find(&self, name: &str) -> Option<&CatalogModel> {
        self.models
            .iter()
            .find(|model| model.id.eq_ignore_ascii_case(name) || model.repository.eq_ignore_ascii_case(name))
    }

    pub fn encoder(&self) -> &CatalogModel {
        self.models.iter().find(|model| model.role == Role::Encoder).expect("the catalog has an encoder")
    }

    /// The arms for a pair when the user names none.
    pub fn recommended(&self, from: &Language, to: &Language) -> Vec<&CatalogModel> {
        self.models.iter().filter(|model| model.recommended && model.covers(from, to)).collect()
    }
}

impl CatalogModel {
    pub fn covers(&self, from: &Language, to: &Language) -> bool {
        self.from.iter().any(|listed| listed.matches(from)) && self.to.iter().any(|listed| listed.matches(to))
    }

    pub fn repository(&self) -> Repository {
        Repository { name: self.repository.clone(), extra_files: self.extra_files.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recommends_only_models_that_cover_the_pair() {
        let ids = |from: &str, to: &str| -> Vec<&str> {
            let models = Catalog::built_in().recommended(&from.parse().unwrap(), &to.parse().unwrap());
            models.into_iter().map(|model| model.id.as_str()).collect()
        };
        assert_eq!(ids("EN-gb", "de-CH"), ["t5-small", "t5-base"]);
        assert!(ids("de", "en").is_empty());
    }
}

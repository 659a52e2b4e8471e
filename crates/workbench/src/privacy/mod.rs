//! What is hidden from the models: finding it, showing it, and the user's corrections.

mod names;

use knowledge::{SecretKind, Span, Veil};
use serde::Serialize;
use text::Language;
use ts_rs::TS;

pub(crate) use self::names::Names;
use crate::{Error, Job, Project, Result, Settings, Workbench};

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct PrivacyPreview {
    /// Those that have something to hide.
    pub segments: Vec<HiddenSegment>,
    /// The name of the model that looked for names.
    pub name_model: Option<String>,
    /// Why names may have been missed.
    pub warning: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct HiddenSegment {
    pub number: u32,
    pub source: String,
    /// What a model reads instead.
    pub sent: String,
    pub hidden: Vec<Hidden>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[non_exhaustive]
pub struct Hidden {
    pub text: String,
    pub span: Span,
    pub kind: SecretKind,
}

impl Project {
    /// Each text that the user has named here or in the library, with whether it is to be hidden or sent as it is.
    pub fn privacy_list(&self) -> Result<Vec<(String, bool)>> {
        let mut list = self.with_stores(|store| store.secrets())?.concat();
        list.sort_by(|a, b| a.0.cmp(&b.0));
        list.dedup_by(|a, b| a.0 == b.0);
        Ok(list)
    }

    /// Has a text always hidden, or never. With None it is left to the rules again, in the library too.
    pub fn set_hidden(&self, text: &str, is_hidden: Option<bool>) -> Result<()> {
        match is_hidden {
            None => self.with_stores(|store| store.set_secret(text.trim(), None)).map(drop),
            _ if text.contains(char::is_alphanumeric) => {
                self.with_store(|store| store.set_secret(text.trim(), is_hidden))
            }
            _ => Err(Error::Invalid("the text has no letter or digit".into())),
        }
    }

    pub(crate) fn veil(&self, language: &Language, names: &Names) -> Result<Veil> {
        let list = self.privacy_list()?;
        let [hidden, shown] = [true, false].map(|wanted| {
            list.iter().filter(|entry| entry.1 == wanted).map(|entry| entry.0.clone()).collect::<Vec<_>>()
        });
        Ok(Veil::new(language, &names.found, &hidden, &shown))
    }
}

impl Workbench {
    /// What pseudonymisation would hide in a document. Nothing is sent anywhere.
    pub fn preview_privacy(
        &self,
        project: &Project,
        document: i64,
        settings: Settings,
    ) -> Job<PrivacyPreview> {
        let (workbench, project) = (self.clone(), project.clone());
        Job::spawn(move |reporter| {
            let names = workbench.find_names(&project, document, &settings, reporter)?;
            let veil = project.veil(&project.scope(document)?.from, &names)?;
            let describe = |segment: store::Segment| {
                let source = segment.source.text;
                let hidden = veil.secrets(&source).into_iter().map(|secret| Hidden {
                    text: source[secret.place.clone()].into(),
                    span: text::code_points(&source, secret.place).into(),
                    kind: secret.kind,
                });
                let hidden = Some(hidden.collect::<Vec<_>>()).filter(|hidden| !hidden.is_empty())?;
                Some(HiddenSegment {
                    number: segment.position? + 1,
                    sent: veil.over(&source).cover(&source),
                    source,
                    hidden,
                })
            };
            let segments = project
                .with_store(|store| store.segments(document))?
                .into_iter()
                .filter_map(describe)
                .collect();
            Ok(PrivacyPreview { segments, name_model: names.model, warning: names.warning })
        })
    }
}

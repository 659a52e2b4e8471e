//! What pseudonymisation would hide in a document.

use home::Settings;
use ids::DocumentId;
use knowledge::{SecretKind, Span};
use project::privacy;
use serde::Serialize;
use ts_rs::TS;

use crate::context::JobContext;
use crate::error::Result;
use crate::names;

/// What pseudonymisation would hide in a document.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PrivacyPreview {
    /// Every segment, as a name may have been missed in any.
    pub segments: Vec<HiddenSegment>,
    /// The name of the model that looked for names.
    pub name_model: Option<String>,
    /// Why names may have been missed.
    pub warning: Option<String>,
}

/// A segment, with what is hidden in it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct HiddenSegment {
    /// The segment's number.
    pub number: u32,
    /// The source as it is.
    pub source: String,
    /// What a model reads instead.
    pub sent: String,
    /// The secrets in the source.
    pub hidden: Vec<Hidden>,
}

/// One secret in a source.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Hidden {
    /// The secret's text.
    pub text: String,
    /// Its place in the source.
    pub span: Span,
    /// Its kind.
    pub kind: SecretKind,
}

/// Shows what pseudonymisation would hide in a document. Nothing is sent anywhere.
pub fn preview(context: JobContext, document: DocumentId, settings: &Settings) -> Result<PrivacyPreview> {
    let project = context.project;
    let names = names::in_document(context, document, settings)?;
    let pseudonymizer = privacy::pseudonymizer(project, &project.scope(document)?.from, &names.found)?;
    let mut segments = Vec::new();
    for segment in project.stored_segments(document)? {
        let source = segment.source.text;
        let mut hidden = Vec::new();
        for secret in pseudonymizer.secrets(&source) {
            let text = source[secret.place.clone()].into();
            hidden.push(Hidden {
                text,
                span: text::code_points(&source, secret.place).into(),
                kind: secret.kind,
            });
        }
        if let Some(position) = segment.position.filter(|_| !source.trim().is_empty()) {
            let sent = pseudonymizer.over(&source).cover(&source);
            segments.push(HiddenSegment { number: position + 1, source, sent, hidden });
        }
    }
    Ok(PrivacyPreview { segments, name_model: names.model, warning: names.warning })
}

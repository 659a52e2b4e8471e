//! The types that cross the API, from the crates that define them.

pub use annotation::{
    Answer, Item, LabelExport, LabelFile, LabelReport, LogChoices, Revealed, Turn, WorkSession, Worksheet,
};
pub use arms::{Probe, Server, Verified};
pub use ensemble::{ArmEstimate, ArmValue, Choice, Group, PolicyKind, Preset, Reason, Span, Stop};
pub use evaluation::lab::charts::charts_as_csv;
pub use evaluation::{
    Agreement, ArmFigures, Chart, ChartKind, Comparison, Difference, Evaluation, Figure, Line, Pick, Replay,
    Replayed, Run, RunReader, ScoreReport, Scoring, Series, Simulated, SimulatedLabels, Simulation,
};
pub use files::{Error as FileError, Lines, OutputFile, PairTable, PoolFolder};
pub use formats::{Charset, Columns, EncodingPreview, Format};
pub use home::{AddedModel, Assignment, Home, LanguageInfo, Preferences, Settings, Theme};
pub use ids::{DocumentId, SegmentId, SessionId};
pub use jobs::{Event, JobControl};
pub use knowledge::{
    Change, Difference as WordDifference, Gender, Hit as NoteHit, Note, SecretKind, Span as TextSpan,
    Strategy, Term, TermHit, Training as CultureTraining,
};
pub use labels::{
    Agreement as AnnotatorAgreement, Annotator, ArmRank, ArmRanking, Campaign, Category, Disagreement, Draw,
    Judgement, Label, Measure, Mistake, PairAgreement, Protocol, Severity, Task,
};
pub use linguistics::{CultureExamples, Examination, NoteSearch, Occurrence, ScriptTokenizer, Split, Stems};
pub use metrics::Interval;
pub use nn::{Ceilings, Device, Precision};
pub use pipeline::{
    AddedTerm, ArmBias, BiasReport, Contrast, Cursor, GenderGuess, Hidden, HiddenSegment, PrivacyPreview,
    Standing, Summary, TranslateRequest, Viewer,
};
pub use project::source::preview_encodings;
pub use project::{
    ArmFailure, Attempt, Backup, Band, Borrowing, Candidate, Check, Client, ClientResource, Concordance,
    Correction, Document, Editing, Effort, Error as ProjectError, Exported, Filter, Finding, Fusion,
    Imported, ImportedResource, Learned, LibraryPart, Link, LinkRole, LinkState, MemoryMatch, NoteMeans,
    NoteUse, Precedent, Project, Query, ReadOptions, ResourceFile, Saved, Segment, Selection, SharedTerm,
    Side, Source, Statistics, TermOffer, Trace, UsedNote,
};
pub use project::{
    BilingualFormat, BilledUnit, BulkAction, BulkOutcome, Delivered, Folder, LocatedEntry, MatchBand,
    MatchKind, Pretranslated, PreviewParagraph, Quote, Rates, ReviewChange, ReviewImport, bilingual, bulk,
    entries, folders, pretranslation, preview, quote, rates, review,
};
pub use quality::{Directions, Estimate, Flag, Mark, Measured, detect_language};
pub use runtime::{Model, ModelCheck, ModelKind, Speed, Workload};
pub use scoring::{Contest, Retrained, RewardTraining};
pub use store::{
    Comment, Edit, EditKind, EditRecord, Entry, FORMAT_VERSION, FilledFrom, LogEntry, LogFilter, Occasion,
    Origin, Resource, Revision, Reward, Session, Shareable, Status,
};
pub use text::{
    Direction, Language, Place as DocumentPlace, Role, SegmentMetadata, Tag, TagKind, TaggedText,
    UnknownLanguage, matching_form,
};
pub use tokenizer::{Cuts, Piece as TokenPiece};
pub use training::{Corpus, ModePreset, QeTraining, Trained, TrainingKind, TrainingRequest, TrialScore};

pub use crate::doctor::Diagnosis;
pub use crate::error::{Error, Result};
pub use crate::import::{Import, ImportOutcome, ImportedFile, Versioning};
pub use crate::intake::{Intake, Taken, VersionQuestion};
pub use crate::job_kind::JobKind;
pub use crate::recent::RecentProject;
pub use crate::report::MachineReport;
pub use crate::sample::Sample;
pub use crate::spelling::{Misspelling, Spelling};

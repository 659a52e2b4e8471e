//! Keeps the front end's types equal to these.

use ts_rs::{Config, TS};

use crate::*;

macro_rules! declarations {
    ($($name:ty),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("export {}\n", <$name>::decl(&config))),*].join("\n")
    }};
}

#[test]
fn the_front_end_has_the_current_types() {
    let declarations = declarations![
        AddedModel,
        AddedTerm,
        ArmBias,
        BiasReport,
        Contrast,
        CultureTraining,
        Examination,
        Gender,
        GenderGuess,
        Hidden,
        HiddenSegment,
        Note,
        NoteHit,
        NoteMeans,
        NoteUse,
        Occurrence,
        PrivacyPreview,
        SecretKind,
        Split,
        Strategy,
        TokenPiece,
        UsedNote,
        ArmEstimate,
        ArmFailure,
        ArmFigures,
        ArmValue,
        Attempt,
        Band,
        Brief,
        Candidate,
        Change,
        Check,
        Choice,
        Columns,
        Comment,
        Concordance,
        Correction,
        Device,
        Difference,
        Direction,
        Directions,
        Document,
        Edit,
        EditKind,
        EditRecord,
        Estimate,
        Event,
        Exported,
        Figure,
        FilledFrom,
        Filter,
        Finding,
        Flag,
        Format,
        Fusion,
        Group,
        Holding,
        Imported,
        Interval,
        Language,
        LanguageInfo,
        LibraryInfo,
        Mark,
        Measured,
        MemoryMatch,
        Model,
        ModelCheck,
        ModelKind,
        PolicyKind,
        Precision,
        Preferences,
        Preset,
        Probe,
        Query,
        Reason,
        RecentProject,
        Resource,
        RewardTraining,
        Sample,
        Saved,
        ScoreReport,
        Segment,
        Selection,
        Server,
        Settings,
        Side,
        Slip,
        Span,
        Standing,
        Statistics,
        Status,
        Stop,
        Summary,
        Tag,
        TagKind,
        TaggedText,
        Term,
        TermHit,
        TextSpan,
        Theme,
        Trace,
        TranslateRequest,
        Verified,
        WordDifference,
    ];
    let expected = format!(
        "// Generated from Rust by `UPDATE_TYPES=1 cargo test -p workbench front_end`.\n\n{declarations}"
    );
    let expected: String = expected.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/src/backend/types.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == expected, "stale: see the first line of {path}");
}

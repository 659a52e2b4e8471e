use std::fs;

use ids::{DocumentId, SegmentId};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use text::TaggedText;

use super::*;

const SCORER: PostEditScorer = PostEditScorer { name: "equality", score: |a, b| f64::from(a == b) };

fn scope() -> Scope {
    Scope { from: "en".parse().unwrap(), to: "yo".parse().unwrap(), domain: String::new() }
}

fn import(store: &mut Store, sources: &[&str]) -> Vec<Segment> {
    let segments: Vec<TaggedText> = sources.iter().copied().map(TaggedText::plain).collect();
    let new = NewDocument {
        name: "a.txt",
        path: None,
        scope: &scope(),
        format: "text",
        skeleton: &(),
        segments: &segments,
        segment_metadata: &Default::default(),
        existing: &Default::default(),
    };
    let earlier = store.documents().unwrap().pop().map(|document| document.id);
    let document = store.import(&new, earlier).unwrap();
    store.segments(document).unwrap()
}

fn project(sources: &[&str]) -> Store {
    let mut store = Store::in_memory(SCORER).unwrap();
    import(&mut store, sources);
    store
}

fn propose(store: &mut Store, segment: SegmentId, arm: &str, text: &str) -> Segment {
    let session = store.start_session(DocumentId(1), "translate", &()).unwrap();
    let candidates = vec![NewCandidate {
        arm,
        text,
        tags: &[],
        quality: 0.5.into(),
        findings: ().into(),
        reward: Some((0.5, "guess")),
    }];
    let proposal = Proposal {
        segment,
        candidates,
        fills_target: true,
        trace: Some(&text),
        context: Some(&[0.25, -1.0]),
    };
    store.propose(session, &[proposal]).unwrap().remove(0)
}

fn write(store: &mut Store, segment: SegmentId, text: &str, confirm: bool) -> Result<Saved> {
    let Segment { revision, arm, .. } = store.segment(segment).unwrap();
    store.save(&Edit::new(segment, revision, TaggedText::plain(text), confirm, arm))
}

#[test]
fn a_confirmation_rewards_every_candidate_and_undoing_it_withdraws_them() {
    let mut store = project(&["one"]);
    propose(&mut store, SegmentId(1), "a", "ọ̀kan");
    write(&mut store, SegmentId(1), "ení", true).unwrap();
    propose(&mut store, SegmentId(1), "b", "ení");
    assert_eq!(store.undo(DocumentId(1)).unwrap()[0].target.text, "ọ̀kan");
    let log: Vec<_> = store
        .rewards(&scope(), 0)
        .unwrap()
        .into_iter()
        .map(|reward| (reward.candidate, reward.origin, reward.value, reward.shown))
        .collect();
    let expected = [
        (1, Origin::Qe, Some(0.5), None),
        (1, Origin::PostEdit, Some(0.0), Some(1)),
        (2, Origin::Qe, Some(0.5), None),
        (2, Origin::PostEdit, Some(1.0), Some(1)),
        (1, Origin::Withdrawn, None, None),
        (2, Origin::Withdrawn, None, None),
    ];
    assert_eq!(log, expected);
    assert!(store.rewards(&Scope { domain: "law".into(), ..scope() }, 0).unwrap().is_empty());
    assert!(store.connection.execute("DELETE FROM rewards", []).is_err());
    assert_eq!(store.context(SegmentId(1)).unwrap(), [0.25, -1.0]);
}

#[test]
fn a_write_from_an_older_revision_is_kept_as_a_conflict() {
    let mut store = project(&["one"]);
    write(&mut store, SegmentId(1), "newer", false).unwrap();
    let saved = store.save(&Edit::new(SegmentId(1), 0, TaggedText::plain("older"), true, None)).unwrap();
    assert!(saved.is_conflict && saved.segment.target.text == "newer");
    let last = store.history(SegmentId(1)).unwrap().pop().unwrap();
    assert_eq!((last.kind, last.target.text.as_str()), (EditKind::Conflict, "older"));
}

#[test]
fn importing_a_changed_file_keeps_the_work_even_of_a_sentence_that_comes_back() {
    let mut store = project(&["one", "two", "one"]);
    for (segment, text) in [(1, "first"), (2, "second"), (3, "third")] {
        write(&mut store, SegmentId(segment), text, true).unwrap();
    }
    let targets =
        |segments: Vec<Segment>| segments.into_iter().map(|segment| segment.target.text).collect::<Vec<_>>();
    assert_eq!(targets(import(&mut store, &["new", "one", "one"])), ["", "first", "third"]);
    assert_eq!(targets(import(&mut store, &["two", "one"])), ["second", "third"]);
    assert_eq!(
        store.documents().unwrap()[0].confirmed,
        1,
        "only one neighbour says which of the two is left"
    );
}

#[test]
fn a_lease_is_exclusive_until_its_holder_is_gone() {
    let mut store = project(&["one"]);
    assert_eq!(store.take_lease(DocumentId(1)).unwrap(), None);
    assert_eq!(store.take_lease(DocumentId(1)).unwrap(), Some(std::process::id()));
    // As if this process had the number of one that died.
    store.connection.execute("UPDATE leases SET process_started = process_started - 60", []).unwrap();
    assert_eq!(store.take_lease(DocumentId(1)).unwrap(), None);
    store.release_lease(DocumentId(1)).unwrap();
    assert_eq!(store.take_lease(DocumentId(1)).unwrap(), None);
}

#[test]
fn foreign_and_newer_files_are_refused_and_left_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let [text, byte, other, newer] = ["text", "byte", "other", "newer"].map(|name| folder.path().join(name));
    fs::write(&text, "These are somebody's notes.").unwrap();
    fs::write(&byte, "x").unwrap();
    Connection::open(&other).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
    Store::open(&newer, Access::Create, None, SCORER)
        .unwrap()
        .connection
        .pragma_update(None, "user_version", 99)
        .unwrap();
    for path in [&text, &byte, &other, &newer] {
        let before = fs::read(path).unwrap();
        let error = Store::open(path, Access::Create, None, SCORER).err().unwrap();
        assert!(
            if *path == newer { matches!(error, Error::Newer(99)) } else { matches!(error, Error::Foreign) },
            "{error}"
        );
        assert_eq!(fs::read(path).unwrap(), before);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "a closed project is one file");
}

#[test]
fn a_migration_is_backed_up_and_is_applied_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("project");
    import(&mut Store::open(&path, Access::Create, None, SCORER).unwrap(), &["one"]);
    let migrate = |next| {
        schema::prepare(
            &mut Connection::open(&path).unwrap(),
            false,
            &[migrations::MIGRATIONS, &[next]].concat(),
        )
    };
    assert!(migrate("CREATE TABLE extras (text); nonsense").is_err());
    assert_eq!(
        Store::open(&path, Access::Write, None, SCORER).unwrap().segments(DocumentId(1)).unwrap().len(),
        1
    );
    let backup = folder.path().join(format!("project.format-{FORMAT_VERSION}.bak"));
    for stale in [backup.clone(), backup.with_added_extension("part")] {
        std::fs::write(stale, "cut short").unwrap();
    }
    migrate("CREATE TABLE extras (text)").unwrap();
    assert!(matches!(Store::open(&path, Access::Write, None, SCORER), Err(Error::Newer(_))));
    assert_eq!(
        Store::open(&backup, Access::Write, None, SCORER).unwrap().segments(DocumentId(1)).unwrap().len(),
        1
    );
}

/// No fixture has a format between two releases, so each is made by taking an older one part of the way.
#[test]
fn a_project_of_every_format_opens_with_its_segments() {
    let folder = tempfile::tempdir().unwrap();
    for format in 1..=FORMAT_VERSION {
        let stored = [6, 2, 1].into_iter().find(|stored| *stored <= format).unwrap();
        let path = folder.path().join(format.to_string());
        let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures");
        fs::copy(format!("{fixtures}/format-{stored}.tarjuman"), &path).unwrap();
        let file = Connection::open(&path).unwrap();
        file.execute_batch(&migrations::MIGRATIONS[stored..format].concat()).unwrap();
        file.pragma_update(None, "user_version", format as i64).unwrap();
        let sql = "SELECT target FROM segments ORDER BY position";
        let targets: Vec<String> = queries::Queries::all(&file, sql, [], |row| row.get(0)).unwrap();
        drop(file);
        let segments =
            Store::open(&path, Access::Write, None, SCORER).unwrap().segments(DocumentId(1)).unwrap();
        assert!(targets.len() > 1);
        assert!(segments.iter().map(|segment| &segment.target.text).eq(&targets), "format {format}");
    }
}

#[test]
fn a_new_version_of_the_file_ends_the_undoing_of_a_split() {
    let mut store = project(&["one two", "three"]);
    write(&mut store, SegmentId(2), "ẹ̀ta", false).unwrap();
    store.split(SegmentId(1), 4).unwrap();
    assert_eq!(import(&mut store, &["new", "one two", "three"]).len(), 4);
    assert_eq!(store.undo(DocumentId(1)).unwrap()[0].id, SegmentId(2));
    assert_eq!(store.undo(DocumentId(1)).unwrap(), []);
    assert_eq!(store.segments(DocumentId(1)).unwrap().len(), 4);
}

#[test]
fn a_comment_goes_back_to_its_own_segment_and_a_later_one_is_kept() {
    let mut store = project(&["one", "two"]);
    store.add_comment(SegmentId(2), "earlier").unwrap();
    store.merge(SegmentId(1), |_| Some(" ")).unwrap();
    store.add_comment(SegmentId(3), "later").unwrap();
    store.lock(&[SegmentId(3)], true).unwrap();
    assert!(matches!(store.undo(DocumentId(1)), Err(Error::Locked)));
    store.lock(&[SegmentId(3)], false).unwrap();
    store.undo(DocumentId(1)).unwrap();
    let texts = [1, 2].map(|id| store.comments(SegmentId(id)).unwrap().remove(0).text);
    assert_eq!(texts, ["later", "earlier"]);
    assert_eq!(store.redo(DocumentId(1)).unwrap()[0].comments, 2);
}

/// All that undo must bring back: the segments with their comments, and the memory.
fn snapshot(store: &Store) -> impl PartialEq + std::fmt::Debug + Clone + use<> {
    let row = |Segment { id, position, source, target, status, .. }| {
        (id, position, source, target, status, store.comments(id).unwrap())
    };
    let rows: Vec<_> = store.segments(DocumentId(1)).unwrap().into_iter().map(row).collect();
    let units = store.units(&scope().pair(), 1000).unwrap().into_iter();
    let units: std::collections::BTreeSet<_> =
        units.map(|unit| (unit.source.text, unit.target.text)).collect();
    (rows, units)
}

#[derive(Clone, Debug)]
enum Action {
    Write(usize, String, bool),
    Propose(usize, String),
    Undo,
    Redo,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = prop_oneof![
        (0..3usize, "x(\\PC|[\0\n'\u{200C}\u{301}]){0,8}", any::<bool>())
            .prop_map(|(at, text, confirm)| Action::Write(at, text, confirm)),
        (0..3usize, "[a-c]").prop_map(|(at, text)| Action::Propose(at, text)),
        Just(Action::Undo),
        Just(Action::Redo),
    ];
    prop::collection::vec(action, 0..30)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn splits_and_merges_are_undone_and_redone_in_turn_with_the_edits(steps in prop::collection::vec((0..8u8, 0..12usize), 0..40)) {
        let mut store = project(&["a b c", "d e f", "g h i"]);
        for id in 1..=3 {
            store.add_comment(SegmentId(id), "note").unwrap();
        }
        let mut states = vec![snapshot(&store)];
        let mut now = 0usize;
        for (number, (action, at)) in steps.into_iter().enumerate() {
            let segments = store.segments(DocumentId(1)).unwrap();
            let id = segments[at % segments.len()].id;
            let is_new_step = match action {
                0 | 1 => write(&mut store, id, &format!("text {number}"), action == 0).is_ok(),
                2 => store.split(id, 2).is_ok(),
                3 => store.merge(id, |_| Some(" ")).is_ok(),
                4 | 5 => {
                    prop_assert_eq!(store.undo(DocumentId(1)).unwrap().is_empty(), now == 0);
                    now = now.saturating_sub(1);
                    false
                }
                _ => {
                    store.redo(DocumentId(1)).unwrap();
                    now = (now + 1).min(states.len() - 1);
                    false
                }
            };
            if is_new_step {
                now += 1;
                states.truncate(now);
                states.push(snapshot(&store));
            }
            prop_assert_eq!(&snapshot(&store), &states[now]);
            let positions = store.segments(DocumentId(1)).unwrap().into_iter().map(|segment| segment.position);
            prop_assert!(positions.zip(0..).all(|(position, index)| position == Some(index)));
        }
    }

    #[test]
    fn the_store_behaves_as_a_list_with_an_undo_stack(actions in actions()) {
        let mut store = project(&["one", "two", "three"]);
        let mut model = vec![(String::new(), Status::Untranslated); 3];
        let mut done = Vec::new();
        let mut undone = Vec::new();
        for action in actions {
            match action {
                Action::Write(at, text, confirm) => {
                    write(&mut store, SegmentId(at as i64 + 1), &text, confirm).unwrap();
                    let after = (text, if confirm { Status::Confirmed } else { Status::Edited });
                    if after != model[at] {
                        done.push((at, std::mem::replace(&mut model[at], after.clone()), after));
                        undone.clear();
                    }
                }
                Action::Propose(at, text) => {
                    propose(&mut store, SegmentId(at as i64 + 1), "arm", &text);
                    if matches!(model[at].1, Status::Untranslated | Status::Machine) {
                        model[at] = (text, Status::Machine);
                    }
                }
                Action::Undo => {
                    store.undo(DocumentId(1)).unwrap();
                    undone.extend(done.pop().inspect(|(at, before, _)| model[*at] = before.clone()));
                }
                Action::Redo => {
                    store.redo(DocumentId(1)).unwrap();
                    done.extend(undone.pop().inspect(|(at, _, after)| model[*at] = after.clone()));
                }
            }
            let stored: Vec<_> = store.segments(DocumentId(1)).unwrap().into_iter().map(|segment| (segment.target.text, segment.status)).collect();
            prop_assert_eq!(&stored, &model);
        }
        let log = store.rewards(&scope(), 0).unwrap();
        for reward in &log {
            let last = log.iter().rfind(|other| other.candidate == reward.candidate).unwrap();
            prop_assert_eq!(last.origin == Origin::PostEdit, model[reward.segment.0 as usize - 1].1 == Status::Confirmed);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 50, ..ProptestConfig::default() })]

    #[test]
    fn a_campaign_and_its_labels_outlast_their_document_and_give_each_item_its_annotators(
        texts in prop::collection::vec("\\PC{0,12}", 1..9),
        team in 1..6usize,
        wanted in 1..6usize,
    ) {
        use labels::{Campaign, CampaignItem, Category, Judgement, Label, Protocol, SystemOutput};

        let sources: Vec<String> = (0..texts.len()).map(|index| format!("source {index}")).collect();
        let mut store = project(&sources.iter().map(String::as_str).collect::<Vec<_>>());
        let protocol = Protocol {
            annotators: (0..team).map(|index| format!("scripted-{index}")).collect(),
            annotators_per_item: wanted.min(team) as u32,
            categories: vec![Category::Grammar, Category::named("tone mark")],
            ..Protocol::default()
        };
        let mut items = Vec::new();
        let mut given = Vec::new();
        for (number, (source, text)) in (1..).zip(sources.into_iter().zip(&texts)) {
            let segment = SegmentId(number.into());
            let systems = vec!["a".to_owned(), text.clone()];
            let judgement = Judgement { text: text.clone(), systems: systems.clone(), post_edit: Some(text.repeat(2)), ..Judgement::default() };
            given.push(Label {
                id: number.to_string(),
                segment: Some(segment),
                campaign: Some("c".into()),
                document: Some("old.txt".into()),
                segment_number: Some(number),
                judgements: vec![judgement],
                ..Label::default()
            });
            let outputs = vec![SystemOutput { text: text.clone(), systems, ..SystemOutput::default() }];
            items.push(CampaignItem { segment, number, source, outputs, ..CampaignItem::default() });
        }
        let campaign = Campaign { name: "c".into(), document: DocumentId(1), protocol, ..Campaign::default() };
        prop_assert!(store.add_campaign(&campaign, &items).unwrap());
        prop_assert!(!store.add_campaign(&campaign, &[]).unwrap());
        store.add_labels(&scope().pair(), &given).unwrap();
        import(&mut store, &["another version"]);

        prop_assert_eq!(store.campaign_items("c").unwrap(), items);
        prop_assert_eq!(store.labels(&scope().pair(), None).unwrap(), given);
        prop_assert!(store.connection.execute("DELETE FROM campaign_items", []).is_err());
        let stored = store.campaigns().unwrap().remove(0).protocol;
        prop_assert_eq!(&stored, &campaign.protocol);
        for index in 0..texts.len() {
            let judges = stored.annotators.iter().filter(|name| stored.assigns(name, index, texts.len()));
            prop_assert_eq!(judges.count(), wanted.min(team));
        }
    }
}

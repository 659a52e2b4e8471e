//! The project as one file: copied while it is open, read-only, damaged, and restored.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use workbench::{
    Edit, Format, Home, Project, Source, TaggedText, clients, editing, importing, libraries, segments,
};

use crate::support::{Sandbox, fixture_path, numbered};

const PAIR: &[&str] = &["--from", "en", "--to", "de"];

fn sandbox_with_an_edit() -> Sandbox {
    let sandbox = Sandbox::quick();
    sandbox.write("in.txt", numbered("The river rose by # metres.", 0..300));
    sandbox.output(args!["project", "add", "p", "in.txt", PAIR, "--lines"]);
    sandbox.output(["project", "edit", "p", "1", "Meins.", "--confirm"]);
    sandbox
}

fn confirm(project: &Project, number: u32, text: &str) -> workbench::Result<()> {
    let segment = segments::numbered(project, workbench::DocumentId(1), &[number])?.remove(0);
    Ok(editing::save(project, &Edit::new(segment.id, segment.revision, TaggedText::plain(text), true, None))
        .map(drop)?)
}

/// Overwrites some of the file as a failing disk or a sync program might, and leaves it there.
fn damage(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, &bytes).unwrap();
    bytes
}

#[test]
fn a_copy_of_an_open_project_has_every_acknowledged_edit() {
    let sandbox = sandbox_with_an_edit();
    let project = Project::open(&sandbox.path("p")).unwrap();
    confirm(&project, 2, "Zweites.").unwrap();
    sandbox.output(["project", "edit", "p", "3", "Drittes."]);
    fs::copy(sandbox.path("p"), sandbox.path("copy")).unwrap();
    assert!(sandbox.output(["project", "export", "copy"]).starts_with("Meins.\nZweites.\nDrittes.\n"));

    // A sync program puts a new file in the old one's place.
    sandbox.output(["project", "edit", "copy", "4", "Viertes."]);
    fs::rename(sandbox.path("copy"), sandbox.path("p")).unwrap();
    confirm(&project, 5, "Fünftes.").unwrap();
    assert!(sandbox.output(["project", "export", "p"]).contains("Viertes.\nFünftes.\n"));
    fs::remove_file(sandbox.path("p")).unwrap();
    assert!(confirm(&project, 6, "Verloren.").is_err());
}

#[cfg(unix)]
#[test]
fn edits_outlast_a_sync_that_replaces_the_open_project_with_another_computer_s() {
    let sandbox = sandbox_with_an_edit();
    fs::copy(sandbox.path("p"), sandbox.path("theirs")).unwrap();
    let project = Project::open(&sandbox.path("p")).unwrap();
    confirm(&project, 2, "Nur hier.").unwrap();
    confirm(&project, 3, "Hier.").unwrap();
    sandbox.output(["project", "edit", "theirs", "3", "Dort.", "--confirm"]);
    sandbox.output(["project", "edit", "theirs", "4", "Nur dort."]);
    fs::rename(sandbox.path("theirs"), sandbox.path("p")).unwrap();

    confirm(&project, 2, "Nur hier, verbessert.").unwrap();
    confirm(&project, 5, "Danach.").unwrap();
    let (text, messages) = sandbox.succeeds(["project", "export", "p"]);
    assert!(text.starts_with("Meins.\nNur hier, verbessert.\nDort.\nNur dort.\nDanach.\n"), "{text}");
    assert!(messages.contains("in conflict with segment 3"), "{messages}");
    assert!(sandbox.output(["project", "check", "p"]).contains("this one had: Hier."));
    assert!(sandbox.output(["project", "history", "p", "2"]).contains("Nur hier.\n"));
    assert_eq!(
        files_with(&sandbox, "Nur hier.").iter().filter(|name| name.contains(".replaced-")).count(),
        1
    );
}

#[cfg(unix)]
#[test]
fn a_restore_is_not_undone_by_a_program_that_had_the_project_open() {
    let sandbox = sandbox_with_an_edit();
    let project = Project::open(&sandbox.path("p")).unwrap();
    confirm(&project, 2, "Ein Irrtum.").unwrap();
    sandbox.output(["project", "restore", "p"]);
    confirm(&project, 3, "Danach.").unwrap();
    let text = sandbox.output(["project", "export", "p"]);
    assert!(text.contains("Danach.") && !text.contains("Irrtum"), "{text}");
}

/// The names of the files under a sandbox, its home included, whose bytes have this text.
fn files_with(sandbox: &Sandbox, text: &str) -> Vec<String> {
    let mut folders = vec![sandbox.path("")];
    let mut found = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if String::from_utf8_lossy(&fs::read(&path).unwrap()).contains(text) {
                found.push(path.file_name().unwrap().to_string_lossy().into());
            }
        }
    }
    found
}

#[test]
fn a_deleted_project_leaves_its_text_in_no_file() {
    let sandbox = sandbox_with_an_edit();
    sandbox.output(["project", "restore", "p"]);
    fs::remove_file(sandbox.path("p")).unwrap();
    fs::copy(fixture_path("format-6.tarjuman"), sandbox.path("p")).unwrap();
    sandbox.output(args!["project", "add", "p", "in.txt", PAIR, "--lines"]);
    sandbox.output(args!["project", "add", "p2", "in.txt", PAIR, "--lines"]);
    sandbox.fails(["project", "delete", "p"], &["--yes"]);
    sandbox.fails(["project", "delete", "in.txt", "--yes"], &["not a Tarjuman project"]);
    sandbox.output(["project", "delete", "p", "--yes"]);
    assert_eq!(sandbox.json(["project", "backups", "p2", "--json"]).len(), 1);
    fs::remove_file(sandbox.path("p2")).unwrap();
    sandbox.output(["project", "delete", "p2", "--yes"]);
    assert_eq!(files_with(&sandbox, "The river rose"), ["in.txt"]);
    assert_eq!(files_with(&sandbox, "SQLite format"), [""; 0]);
}

#[test]
fn a_forgotten_memory_is_erased_from_the_earlier_versions_beside_the_project() {
    let sandbox = sandbox_with_an_edit();
    sandbox.write("m.tsv", "en\tde\nThe merger is off.\tDie Fusion platzt.\n");
    sandbox.output(args!["memory", "import", "m.tsv", "--project", "p", PAIR]);
    fs::copy(sandbox.path("p"), sandbox.path("p.format-6.bak")).unwrap();
    fs::copy(sandbox.path("p"), sandbox.path("p.replaced-1.bak")).unwrap();
    sandbox.output(args!["memory", "forget", "m.tsv", "--project", "p", PAIR]);
    assert_eq!(files_with(&sandbox, "Die Fusion platzt"), ["m.tsv"]);
    assert!(sandbox.output(["project", "export", "p.replaced-1.bak"]).starts_with("Meins."));
}

#[cfg(unix)]
#[test]
fn after_sigterm_the_one_file_has_what_was_finished() {
    let sandbox = sandbox_with_an_edit();
    sandbox.copy_model("nllb", "base");
    let translate = [
        "translate", "in.txt", "--from", "en", "--to", "yo", "--lines", "--arm", "base", "--batch", "1",
        "--project", "q",
    ];
    let mut run = sandbox.command(translate).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let translated = |name: &str| {
        Project::open(&sandbox.path(name))
            .and_then(|project| project.document(workbench::DocumentId(1)))
            .map_or(0, |one| one.translated)
    };
    while translated("q") < 3 {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    let seen = translated("q");
    Command::new("kill").arg(run.id().to_string()).status().unwrap();
    run.wait().unwrap();
    assert!(!sandbox.path("q-journal").exists());
    fs::copy(sandbox.path("q"), sandbox.path("copy")).unwrap();
    assert!(translated("copy") >= seen);
}

#[test]
fn a_read_only_project_opens_for_reading_in_any_format() {
    let sandbox = sandbox_with_an_edit();
    fs::copy(fixture_path("format-6.tarjuman"), sandbox.path("old")).unwrap();
    for (name, text) in [("p", "Meins."), ("old", "Ẹ ṣeun.")] {
        let before = sandbox.read(name);
        let mut permissions = sandbox.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(sandbox.path(name), permissions).unwrap();
        assert!(sandbox.output(args!["project", "export", name]).contains(text));
        for verb in ["info", "segments", "stats", "check", "policy", "charts"] {
            sandbox.output(args!["project", verb, name]);
        }
        sandbox.fails(args!["project", "edit", name, "2", "Neu."], &["read-only"]);
        assert_eq!(sandbox.read(name), before);
    }
    assert!(["old-wal", "old-shm", "old.format-6.bak"].iter().all(|name| !sandbox.path(name).exists()));
}

#[test]
fn a_damaged_project_is_named_is_left_as_it_is_and_can_be_restored() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.iter_mut().rev().take(4096).for_each(|byte| *byte = 0),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes[..4096].fill(0),
        Vec::clear,
    ];
    for change in damages {
        let sandbox = sandbox_with_an_edit();
        let add = args!["project", "add", "p", "in.txt", PAIR, "--lines"];
        sandbox.output(&add);
        let damaged = damage(&sandbox.path("p"), change);
        for command in [args!["project", "edit", "p", "2", "Neu."], args!["project", "export", "p"], add] {
            sandbox.fails(command, &["damaged"]);
        }
        assert_eq!(sandbox.read("p"), damaged);

        assert!(sandbox.output(["project", "backups", "p"]).contains("1 of 300 confirmed"));
        let message = sandbox.succeeds(["project", "restore", "p"]).1;
        assert_eq!(fs::read(message.trim().rsplit(" is now ").next().unwrap()).unwrap(), damaged);
        assert!(sandbox.output(["project", "export", "p"]).starts_with("Meins.\n"));
        sandbox.output(["project", "edit", "p", "2", "Neu."]);
    }
}

#[test]
fn a_project_that_is_damaged_while_it_is_open_is_not_written_to() {
    let sandbox = sandbox_with_an_edit();
    let project = Project::open(&sandbox.path("p")).unwrap();
    let damaged = damage(&sandbox.path("p"), |bytes| bytes.truncate(bytes.len() - 4096));
    assert!(
        editing::add_comment(&project, workbench::SegmentId(1), "Check this.")
            .unwrap_err()
            .to_string()
            .contains("damaged")
    );
    assert_eq!(sandbox.read("p"), damaged);
}

#[test]
fn a_restored_library_is_given_again_what_it_lost() {
    let sandbox = sandbox_with_an_edit();
    sandbox.output(["project", "library", "p", "lib"]);
    sandbox.output(["project", "edit", "p", "2", "Später.", "--confirm"]);
    sandbox.output(["project", "restore", "lib"]);
    let concordance = ["memory", "concordance", "Später", "--project", "lib"];
    assert!(!sandbox.output(concordance).contains("Später."));
    sandbox.output(["project", "segments", "p"]);
    assert!(sandbox.output(concordance).contains("Später."));
}

/// A client's project with this many confirmed segments, and some hundred that are still open.
fn confirmed_project(sandbox: &Sandbox, confirmed: u32) -> Project {
    let entries = numbered(
        "msgid \"The river rose by # metres in spring.\"\nmsgstr \"Der Fluss stieg im Frühling um # Meter.\"\n",
        0..confirmed as usize,
    );
    let open = numbered("msgid \"The lake fell by # metres in autumn.\"\nmsgstr \"\"\n", 0..300);
    let source =
        Source::from_reader("a.po", (entries + &open).as_bytes(), "en".parse().unwrap(), Format::Po.into())
            .unwrap();
    let project = Project::open_or_create(&sandbox.path("p")).unwrap();
    importing::import(&project, &source, &"de".parse().unwrap(), None).unwrap();
    libraries::set_client(&project, &clients::add(&Home::at(sandbox.path("home")), "Acme").unwrap()).unwrap();
    confirm(&project, confirmed + 300, "Das erste macht die Sicherungen.").unwrap();
    project
}

/// Bytes are counted, as time would depend on the machine's load.
#[cfg(target_os = "linux")]
#[test]
fn a_confirmation_reads_and_writes_no_more_in_a_large_project() {
    let traffic = || -> u64 {
        let counters = fs::read_to_string("/proc/thread-self/io").unwrap();
        counters.lines().take(2).map(|line| line.split(' ').nth(1).unwrap().parse::<u64>().unwrap()).sum()
    };
    let [small, large] = [2_000, 20_000].map(|confirmed| {
        let sandbox = Sandbox::offline();
        drop(confirmed_project(&sandbox, confirmed));
        // A new connection has no pages in its cache, so it must read all that it visits.
        let project = Project::open(&sandbox.path("p")).unwrap();
        project.link_states().unwrap();
        let before = traffic();
        confirm(&project, confirmed + 1, "Der See fiel.").unwrap();
        traffic() - before
    });
    assert!(large < small * 3 / 2, "{small} bytes, and then {large}");
}

/// The benchmark that `cargo xtask bench saves` runs.
#[test]
#[ignore = "a benchmark"]
fn measure_saves() {
    println!("| Confirmed segments | An edit | A confirmation | Mean of confirmations |\n|---|---|---|---|");
    for confirmed in [2_000, 20_000] {
        let sandbox = Sandbox::offline();
        let project = confirmed_project(&sandbox, confirmed);
        let numbers: Vec<u32> = (confirmed + 1..=confirmed + 260).collect();
        let [edits, confirmations] = [false, true].map(|confirm| {
            let time = |segment: workbench::Segment| {
                let target =
                    TaggedText::plain(format!("Der See fiel im Herbst um {} Meter.", segment.number));
                let started = Instant::now();
                editing::save(&project, &Edit::new(segment.id, segment.revision, target, confirm, None))
                    .unwrap();
                started.elapsed().as_secs_f64() * 1000.0
            };
            let mut times: Vec<f64> = segments::numbered(&project, workbench::DocumentId(1), &numbers)
                .unwrap()
                .into_iter()
                .map(time)
                .collect();
            times.sort_by(f64::total_cmp);
            times
        });
        let middle = numbers.len() / 2;
        let mean = confirmations.iter().sum::<f64>() / numbers.len() as f64;
        println!("| {confirmed} | {:.1} | {:.1} | {mean:.1} |", edits[middle], confirmations[middle]);
    }
}

#[test]
fn a_new_project_at_a_deleted_one_s_path_neither_offers_nor_prunes_its_backups() {
    let sandbox = sandbox_with_an_edit();
    fs::remove_file(sandbox.path("p")).unwrap();
    sandbox.write("new.txt", "Come in.").output(args!["project", "add", "p", "new.txt", PAIR]);
    assert!(!sandbox.output(["project", "backups", "p"]).contains("in.txt"));
    let mut folders = fs::read_dir(sandbox.path("home/backups")).unwrap().map(|entry| entry.unwrap().path());
    let old = folders.find(|folder| folder.to_string_lossy().contains(".until-")).unwrap();
    let mut files = fs::read_dir(old).unwrap().map(|entry| entry.unwrap().path());
    let backup = files.find(|file| file.extension().is_some_and(|end| end == "backup")).unwrap();
    assert_eq!(Project::open(&backup).unwrap().document(workbench::DocumentId(1)).unwrap().name, "in.txt");
}

//! Drafts learn from confirmed segments and memories, and from nothing that they must not.

use serde_json::Value;
use workbench::{Cursor, DocumentId, Edit, Home, Project, TaggedText, Viewer, Workbench, editing, segments};

use crate::support::{Sandbox, chat_server, column, fixture_path, json_lines};

const PAIR: &[&str] = &["--from", "en", "--to", "fr"];
const T5: &[&str] = &["--arm", "t5-small"];
const JOB: &str = "Insert the swab into the nose.\nPut the swab into the tube.\nThe weather is nice today.\n";
const CORRECTED: &str = "Insérez l'écouvillon dans le nez.";

fn targets(sandbox: &Sandbox) -> Vec<String> {
    column(&sandbox.json(["project", "segments", "p", "--json"]), "target")
        .into_iter()
        .map(Into::into)
        .collect()
}

/// Imports pairs of a source and a target into the memory at `place`.
fn remember(sandbox: &Sandbox, place: &[&str], pairs: &[[&str; 2]]) {
    let table: String = pairs.iter().map(|pair| pair.join("\t") + "\n").collect();
    sandbox.write("m.tsv", table).output(args!["memory", "import", "m.tsv", PAIR, place]);
}

fn translated(sandbox: &Sandbox, lines: &str, flags: &[String]) -> Vec<Value> {
    sandbox.write("in.txt", lines).json(args!["translate", "in.txt", "--lines", PAIR, flags, "--json"])
}

#[test]
fn a_correction_reaches_a_later_draft_and_undo_takes_it_back() {
    let sandbox = Sandbox::quick_with_t5();
    translated(&sandbox, JOB, &args![T5, "--project", "p"]);
    let plain = targets(&sandbox);
    assert!(!plain[1].contains("écouvillon"), "{plain:?}");

    sandbox.output(["project", "edit", "p", "1", CORRECTED, "--confirm"]);
    let changed = sandbox.json(["project", "redraft", "p", "--json"]);
    let learned = targets(&sandbox);
    assert!(learned[1].contains("l’écouvillon") && learned[1].contains("tube"), "{learned:?}");
    assert_eq!((changed.len(), &learned[2]), (1, &plain[2]));
    assert_eq!(changed[0]["learned"]["plain"]["text"], plain[1]);
    assert_eq!(changed[0]["learned"]["borrowings"][0]["number"], 1);

    sandbox.output(["project", "undo", "p"]);
    assert_eq!(targets(&sandbox)[1], plain[1]);
}

#[test]
fn a_draft_that_a_reviewer_was_sent_is_not_redrafted() {
    let sandbox = Sandbox::quick_with_t5();
    translated(&sandbox, JOB, &args![T5, "--project", "p"]);
    let sent = targets(&sandbox);
    sandbox.output(["project", "export", "p", "--as", "review-docx", "-o", "review.docx"]);
    sandbox.output(["project", "edit", "p", "1", CORRECTED, "--confirm"]);
    sandbox.output(["project", "redraft", "p"]);
    assert_eq!(targets(&sandbox)[1..], sent[1..]);
}

#[test]
fn what_a_person_wrote_is_never_redrafted() {
    let sandbox = Sandbox::quick_with_t5();
    translated(&sandbox, JOB, &args![T5, "--project", "p"]);
    sandbox.output(["project", "edit", "p", "2", "Mettez le sillon dans le tube."]);
    sandbox.output(["project", "edit", "p", "1", CORRECTED, "--confirm"]);
    assert_eq!(sandbox.json(["project", "redraft", "p", "--json"]), Vec::<Value>::new());
    assert_eq!(targets(&sandbox)[1], "Mettez le sillon dans le tube.");
}

#[test]
fn a_repeated_correction_is_offered_as_a_term_and_its_saving_is_counted() {
    let sandbox = Sandbox::quick_with_t5();
    translated(
        &sandbox,
        "Insert the swab into the nose.\nPut the swab in a tube.\n",
        &args![T5, "--project", "p"],
    );
    sandbox.output(["project", "edit", "p", "1", CORRECTED, "--confirm"]);
    assert_eq!(sandbox.json(["project", "corrections", "p", "--json"]), Vec::<Value>::new());
    sandbox.output(["project", "redraft", "p"]);
    sandbox.output(["project", "confirm", "p", "2"]);
    let offers = sandbox.json(["project", "corrections", "p", "--json"]);
    assert_eq!((column(&offers, "source"), column(&offers, "target")), (vec!["swab"], vec!["écouvillon"]));
    let total = &sandbox.json(["project", "effort", "p", "--json"])[0]["total"];
    assert!(total["edits"].as_u64() < total["plain_edits"].as_u64(), "{total}");
}

#[test]
fn a_memory_guides_its_own_client_alone_and_only_until_it_is_forgotten() {
    let sandbox = Sandbox::quick_with_t5();
    remember(&sandbox, &["--client", "Acme"], &[["Insert the swab into the nose.", CORRECTED]]);
    let has_word = |flags: &[&str]| {
        let rows = translated(&sandbox, "Put the swab into the tube.", &args![T5, flags]);
        column(&rows, "target")[0].contains("écouvillon")
    };
    assert!(has_word(&["--client", "Acme"]) && has_word(&["--client", "Acme", "--beam", "4"]));
    assert!(!has_word(&["--client", "Other"]) && !has_word(&[]));
    assert!(!has_word(&["--client", "Acme", "--guidance=false"]));
    assert!(has_word(&["--client", "Acme", "--guidance", "--beam", "1", "--project", "p"]));

    sandbox.output(args!["memory", "forget", "m.tsv", "--project", "p", PAIR]);
    assert!(!targets(&sandbox)[0].contains("écouvillon"));
    assert!(!has_word(&["--client", "Acme", "--guidance"]));
}

#[test]
fn a_near_match_lends_its_words_but_no_number_name_or_negation() {
    let sandbox = Sandbox::quick_with_t5();
    let cases = [
        (["Turn the swab 5 times.", "Tournez l'écouvillon 5 fois."], "Turn the swab 12 times.", "12", "5"),
        (
            ["Use the swab for three days.", "Utilisez l'écouvillon pendant trois jours."],
            "Use the swab for six days.",
            "six",
            "trois",
        ),
        (
            ["Give the swab to Amina.", "Remettez l'écouvillon à Amina."],
            "Give the swab to Tunde.",
            "Tunde",
            "Amina",
        ),
        (
            ["Send the swab to London.", "Envoyez l'écouvillon à Londres."],
            "Send the swab to Berlin.",
            "Berlin",
            "Londres",
        ),
        (
            ["Do not wash the swab with water.", "Ne lavez pas l'écouvillon à l'eau."],
            "Wash the swab with water.",
            "eau",
            " pas",
        ),
        (["The swab is sterile.", "L'écouvillon est stérile."], "The swab is not sterile.", " pas", "on est"),
    ];
    remember(&sandbox, &["--project", "p"], &cases.map(|case| case.0));
    let rows = translated(&sandbox, &cases.map(|case| case.1).join("\n"), &args![T5, "--project", "p"]);
    let drafts = column(&rows, "target");
    for (draft, (_, _, own, foreign)) in drafts.iter().zip(cases) {
        assert!(draft.contains(own) && !draft.contains(foreign), "{drafts:?}");
    }
    assert!(drafts.iter().filter(|draft| draft.contains("écouvillon")).count() >= 5, "{drafts:?}");
}

/// Confirms the first lines of a document, each given with its translation, and returns the new drafts of the `later`.
fn drafts_after(sandbox: &Sandbox, confirmed: &[[&str; 2]], later: &[&str]) -> Vec<String> {
    let lines: Vec<&str> = confirmed.iter().map(|pair| pair[0]).chain(later.iter().copied()).collect();
    translated(sandbox, &lines.join("\n"), &args![T5, "--project", "p"]);
    for (number, [_, target]) in (1..).zip(confirmed) {
        sandbox.output(args!["project", "edit", "p", number, target, "--confirm"]);
    }
    sandbox.output(["project", "redraft", "p"]);
    targets(sandbox).split_off(confirmed.len())
}

#[test]
fn a_near_match_lends_no_party_place_or_opposite() {
    let cases = [
        (
            [
                "The Supplier shall pay the Buyer within 30 days.",
                "Le Fournisseur règle l'Acheteur sous 30 jours.",
            ],
            ["The Buyer shall pay the Supplier within 60 days.", "ournisseur", "Fournisseur règle"],
        ),
        (
            ["The Seller shall indemnify the Customer.", "Le Vendeur garantit le Client."],
            ["The Customer shall indemnify the Seller.", "endeur.", "Client."],
        ),
        (
            ["Turn the knob clockwise.", "Tournez la molette dans le sens horaire."],
            ["Turn the knob counterclockwise.", "Tourne", "le sens horaire"],
        ),
        (
            ["Clean the tank with warm water.", "Nettoyez le bac à l'eau tiède."],
            ["Clean the tank with cold water.", "froide", "tiède"],
        ),
        (
            ["Increase the dose if the pain is mild.", "Majorez la posologie si la douleur est légère."],
            ["Increase the dose unless the pain is mild.", "à moins", " si "],
        ),
        (
            ["The kit is sold in Canada.", "Le kit est commercialisé au Canada."],
            ["The kit is sold in Germany.", "commercialisé en Allemagne", "Germany"],
        ),
        (
            ["Rinse the brine tank with water.", "Rincez le bac à sel à l'eau."],
            ["Do not rinse the brine tank with water.", "pas le bac à sel", "saumure"],
        ),
    ];
    let drafts =
        drafts_after(&Sandbox::quick_with_t5(), &cases.map(|case| case.0), &cases.map(|case| case.1[0]));
    for (draft, (_, [_, own, foreign])) in drafts.iter().zip(cases) {
        assert!(draft.contains(own) && !draft.contains(foreign), "{drafts:#?}");
    }
}

#[test]
fn one_correction_gives_whole_words_in_unlike_sentences() {
    let confirmed = [
        ["Insert the swab into the tube.", "Insérez l'écouvillon dans le tube."],
        ["The kit has four parts.", "Le kit comporte quatre éléments."],
        ["The device was put to use.", "L'appareil a été mis en œuvre."],
    ];
    let later = [
        "Remove the swab from the packaging.", "Do not touch the tip of the swab.", "The swab is sterile.",
        "The plan was implemented.",
    ];
    let drafts = drafts_after(&Sandbox::quick_with_t5(), &confirmed, &later);
    assert!(
        drafts[..3].iter().all(|draft| draft.contains("l’écouvillon") || draft.contains("L’écouvillon")),
        "{drafts:#?}"
    );
    assert!(!drafts[3].contains('�'), "{drafts:#?}");
}

#[test]
fn a_newer_draft_that_waited_when_the_window_closed_is_taken_by_the_next_redraft() {
    let sandbox = Sandbox::quick_with_t5();
    translated(&sandbox, JOB, &args![T5, "--project", "p"]);
    sandbox.output(["project", "edit", "p", "1", CORRECTED, "--confirm"]);
    let project = Project::open_or_create(&sandbox.path("p")).unwrap();
    let cursor = Cursor::default();
    cursor.move_to(segments::all(&project, DocumentId(1)).unwrap()[1].id);
    let viewer = Viewer { cursor, on_drafts: Box::new(drop) };
    let workbench = Workbench::with_home(Home::at(sandbox.path("home")));
    workbench.redraft(&project, DocumentId(1), false, Some(viewer)).wait().unwrap();
    assert!(!targets(&sandbox)[1].contains("écouvillon"));
    sandbox.output(["project", "redraft", "p"]);
    assert!(targets(&sandbox)[1].contains("écouvillon"));
}

#[test]
fn a_match_that_is_confirmed_unedited_is_a_finding() {
    let sandbox = Sandbox::quick();
    remember(
        &sandbox,
        &["--project", "p"],
        &[["Open the bypass valve slowly.", "Ouvrez lentement la vanne."]],
    );
    let lines =
        "Close the bypass valve slowly.\nWait for 5 minutes.\nWait for 9 minutes.\nRun for 5 minutes.";
    translated(&sandbox, lines, &args!["--arm", "copy", "--project", "p"]);
    let targets =
        ["Ouvrez lentement la vanne.", "Attendez 5 minutes.", "Attendez 9 minutes.", "Attendez 5 minutes."];
    for (number, target) in (1..).zip(targets) {
        sandbox.output(args!["project", "edit", "p", number, target, "--confirm"]);
    }
    let findings = json_lines(
        &String::from_utf8(sandbox.run_with(["project", "check", "p", "--json"], "").stdout).unwrap(),
    );
    assert_eq!(
        column(&findings, "message"),
        [
            "the memory has this translation for another source: Open the bypass valve slowly.",
            "segment 2 has the same translation, and another source"
        ]
    );
}

#[test]
fn a_draft_that_lost_its_precedent_gets_its_score_back() {
    let sandbox = Sandbox::quick_with_t5();
    remember(&sandbox, &["--project", "p"], &[["Insert the swab into the nose.", CORRECTED]]);
    translated(&sandbox, "Put the swab into the tube.\nA tube.", &args![T5, "--project", "p"]);
    sandbox.output(args!["memory", "forget", "m.tsv", "--project", "p", PAIR]);
    sandbox.output(["project", "redraft", "p"]);
    let rows = sandbox.json(["project", "segments", "p", "--json"]);
    assert!(rows.iter().all(|row| row["qe"].is_number()), "{rows:?}");
}

#[test]
fn a_correction_that_began_from_no_draft_counts_and_its_whole_term_is_offered() {
    let sandbox = Sandbox::quick();
    sandbox.write("drafts", "Ouvrez la vanne de contournement.\nFermez la vanne de contournement vite.");
    translated(
        &sandbox,
        "Open the bypass valve.\nClose a bypass valve quickly.",
        &args!["--arm", "file:drafts", "--project", "p"],
    );
    let project = Project::open_or_create(&sandbox.path("p")).unwrap();
    let segments = segments::all(&project, DocumentId(1)).unwrap();
    for (segment, target) in
        segments.iter().zip(["Ouvrez la vanne de dérivation.", "Fermez une vanne de dérivation vite."])
    {
        let edit = Edit::new(segment.id, segment.revision, TaggedText::plain(target), true, None);
        editing::save(&project, &edit).unwrap();
    }
    let offers = sandbox.json(["project", "corrections", "p", "--json"]);
    assert_eq!(
        (column(&offers, "source"), column(&offers, "target")),
        (vec!["bypass valve"], vec!["vanne de dérivation"])
    );
}

#[test]
fn a_repaired_match_beats_a_server_which_is_also_shown_the_precedents() {
    let sandbox = Sandbox::quick();
    let prompts = chat_server(&sandbox, "server", |_| "Il faut tourner le sillon 12 fois.".into());
    remember(&sandbox, &["--project", "p"], &[["Turn the swab 5 times.", "Tournez l'écouvillon 5 fois."]]);
    let lines = "Turn the swab 12 times.\nA dry swab is no good for anybody.";
    let rows = translated(&sandbox, lines, &args!["--arm", "server", "--project", "p"]);
    assert_eq!(rows[0]["target"], "Tournez l'écouvillon 12 fois.");
    assert!(prompts.try_iter().any(|prompt| prompt.contains("A dry swab") && prompt.contains("écouvillon")));
}

#[test]
fn every_kind_of_decoder_takes_guidance() {
    let flags: &[&str] = &["--from", "en", "--to", "yo", "--project", "p"];
    for family in ["marian", "nllb", "qwen3", "llama.gguf"] {
        let sandbox = Sandbox::quick();
        sandbox
            .write("m.tsv", "The house is small.\tIlé náà kéré.")
            .output(args!["memory", "import", "m.tsv", flags]);
        let model = fixture_path("models").join(family);
        let arm = args!["--arm", model.to_str().unwrap(), "--beam", 2];
        sandbox.write("in.txt", "The house is old.\nA small house.");
        let (_, messages) = sandbox.succeeds(args!["translate", "in.txt", "--lines", flags, arm]);
        let rows = sandbox.json(["project", "show", "p", "1", "--json"]);
        assert_eq!(rows[0]["evidence"].as_array().unwrap().len(), 1, "{family}: {messages}");
    }
}

#[test]
fn a_term_comes_in_its_place_and_in_its_form() {
    let sandbox = Sandbox::quick_with_t5();
    let terms = "swab\técouvillon\nsample\tprélèvement\nshortness of breath\tessoufflement\n";
    sandbox.write("t.tsv", terms).output(args!["glossary", "import", "t.tsv", PAIR, "--project", "p"]);
    let cases = [
        ("Do not touch the tip of the swab.", "de l’écouvillon"),
        ("The samples are sent to the laboratory.", "Les prélèvements sont"),
        ("If you have shortness of breath, call a doctor.", "Si vous avez"),
    ];
    let rows = translated(&sandbox, &cases.map(|case| case.0).join("\n"), &args![T5, "--project", "p"]);
    for (row, (_, expected)) in rows.iter().zip(cases) {
        assert!(row["target"].as_str().unwrap().contains(expected), "{}", row["target"]);
        assert_eq!(row["warnings"], Value::Array(Vec::new()));
    }
}

#[test]
fn a_simulated_job_gains_from_its_own_confirmations() {
    let sandbox = Sandbox::quick_with_t5();
    let lines = format!(
        "source\ttarget\nInsert the swab into the nose.\t{CORRECTED}\nInsert the swab into the tube.\tInsérez l'écouvillon dans le tube.\n"
    );
    sandbox.write("test.tsv", lines);
    let figures = &sandbox.json(args!["simulate", ".", PAIR, T5, "--no-memory"])[0];
    let gain = |metric: &str| {
        figures[metric]["adapted"].as_f64().unwrap() - figures[metric]["plain"].as_f64().unwrap()
    };
    assert!(gain("bleu") > 0.0 && gain("chrf++") > 0.0 && gain("ter") < 0.0, "{figures}");
    sandbox.fails(args!["simulate", ".", PAIR, T5], &["memory.tsv"]);
}

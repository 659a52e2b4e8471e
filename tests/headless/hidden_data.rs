//! Hiding personal data belongs to the project, and holds for every way by which its text reaches a model.

use std::sync::mpsc::Receiver;

use crate::support::{Sandbox, chat_server, chat_server_at, numbered, tmx};

const PAIR: &[&str] = &["--from", "en", "--to", "de"];
const HIDE: &[&str] = &["--pseudonymize", "--name-model", "none"];

/// A sandbox whose project `p` is for Acme and has translated a file with Okafor hidden, and its server's prompts.
fn sandbox_that_hides() -> (Sandbox, Receiver<String>) {
    let sandbox = Sandbox::quick();
    let prompts = chat_server(&sandbox, "server", |_| "Bitte {p1} anrufen.".into());
    sandbox.write("a.txt", "Please call Okafor.").output(["privacy", "hide", "p", "Okafor"]);
    sandbox.output(args![
        "translate", "a.txt", PAIR, "--arm", "server", "--project", "p", "--client", "Acme", HIDE
    ]);
    assert_hidden(&prompts, "the first file");
    (sandbox, prompts)
}

fn assert_hidden(prompts: &Receiver<String>, what: &str) {
    let sent: String = prompts.try_iter().collect();
    assert!(!sent.is_empty() && !sent.contains("Okafor"), "{what}: {sent}");
}

#[test]
fn no_later_job_of_the_project_or_its_client_sends_a_hidden_name() {
    let (sandbox, prompts) = sandbox_that_hides();
    sandbox.write("next.txt", "Write to Okafor.").write("a-v2.txt", "Please call Okafor. Thank Okafor.");
    sandbox.write("added.txt", "Visit Okafor.").output(args!["project", "add", "p", "added.txt", PAIR]);
    sandbox.write("m.tmx", tmx("en", "de", &[["We met Okafor today.", "Wir trafen heute Okafor."]]));
    sandbox.output(args!["memory", "import", "m.tmx", "--project", "p", PAIR]);
    sandbox.write("lines.txt", "Okafor is here.\n").write("other.txt", "Pay Okafor.");
    for command in [
        args!["translate", "next.txt", PAIR, "--arm", "server", "--project", "p"],
        args!["translate", "a-v2.txt", PAIR, "--arm", "server", "--project", "p"],
        args!["project", "compare", "p", "1", "--document", "added.txt", "--arm", "server"],
        args!["memory", "warm-up", "--project", "p", "--arm", "server"],
        args!["train", "policy", "lines.txt", PAIR, "--arm", "server", "--project", "p"],
        args!["translate", "other.txt", PAIR, "--client", "Acme", "--project", "q"],
        args!["translate", "other.txt", PAIR, "--client", "Acme"],
    ] {
        sandbox.output(&command);
        assert_hidden(&prompts, &command.join(" "));
    }
}

/// On Linux 0.0.0.0 leads to this machine, though it is no loopback address.
#[cfg(target_os = "linux")]
#[test]
fn a_server_on_another_computer_gets_no_personal_data_unless_the_user_says_so() {
    let mut sandbox = Sandbox::quick();
    sandbox.environment.push(("NO_PROXY", "*".into()));
    let prompts = chat_server_at("0.0.0.0", &sandbox, "server", |_| "Bitte an {p1} schreiben.".into());
    sandbox.write("a.txt", "Please write to Okafor@example.org today.");
    sandbox.write(
        "m.tmx",
        tmx("en", "de", &[["Please write to Okafor today.", "Bitte heute an Okafor schreiben."]]),
    );
    sandbox.output(args!["memory", "import", "m.tmx", "--project", "p", PAIR]);
    let translate =
        args!["translate", "a.txt", PAIR, "--arm", "server", "--project", "p", "--name-model", "none"];
    assert!(sandbox.output(&translate).contains("Okafor@example.org"));
    assert_hidden(&prompts, "by default");
    assert_eq!(sandbox.json(["project", "info", "p", "--json"])[0]["pseudonymize"], false);
    sandbox.output(args![translate, "--again", "--pseudonymize=false"]);
    assert!(prompts.try_iter().collect::<String>().contains("Okafor"));
}

#[test]
fn the_preview_tells_of_the_segments_in_which_nothing_was_found() {
    let sandbox = Sandbox::offline();
    sandbox.write("a.txt", "Maria Lindqvist is ill. Write to ada@example.org.");
    sandbox.output(args!["project", "add", "p", "a.txt", PAIR]);
    let preview = ["privacy", "preview", "p", "--name-model", "none"];
    assert!(sandbox.succeeds(preview).1.contains("1 segment would be sent with nothing hidden"));
    assert!(sandbox.output(args![preview, "--all"]).contains("Maria Lindqvist"));
}

#[test]
fn only_the_user_turns_hiding_off() {
    let (sandbox, prompts) = sandbox_that_hides();
    sandbox.output(args!["translate", "a.txt", PAIR, "--project", "p", "--again", "--pseudonymize=false"]);
    assert!(prompts.try_iter().collect::<String>().contains("Okafor"));
    sandbox.output(["privacy", "on", "p"]);
    sandbox.output(args!["translate", "a.txt", PAIR, "--project", "p", "--again"]);
    assert_hidden(&prompts, "after privacy on");
}

/// A model that never reads the name writes the same for every name, and this one would not otherwise.
#[test]
fn completion_reads_a_code_for_a_hidden_name() {
    let sandbox = Sandbox::quick_with_t5();
    sandbox.write("in.txt", "The king is very old.\nThe queen is very old.\n");
    let translate = args!["translate", "in.txt", PAIR, "--lines", "--arm", "t5-small", "--project", "p"];
    let completions = || [1, 2].map(|number| sandbox.output(args!["project", "complete", "p", number, "D"]));
    sandbox.output(&translate);
    assert!(completions()[0].contains("König"));
    sandbox.output(["privacy", "hide", "p", "king", "queen"]);
    sandbox.output(args![translate, HIDE]);
    let [king, queen] = completions();
    assert!(king.contains("king") && king.replace("king", "queen") == queen, "{king} {queen}");
}

#[test]
fn training_leaves_out_a_pair_whose_translation_spells_a_hidden_name_otherwise() {
    let sandbox = Sandbox::quick();
    let rows = numbered("The river rose by # metres.\tOdò ga ní mítà #.", 0..40)
        + &numbered("Okafor sold # yams.\tÒkáfọ̀rù ta iṣu #.", 0..20);
    sandbox.copy_model("nllb", "base").write("m.tsv", format!("en\tyo\n{rows}")).write("in.txt", "Hello.");
    sandbox.output(["memory", "import", "m.tsv", "--project", "p", "--from", "en", "--to", "yo"]);
    sandbox.output(["privacy", "hide", "p", "Okafor"]);
    let examples = || {
        sandbox.json([
            "train", "adapter", "--base", "base", "--project", "p", "--from", "en", "--to", "yo", "--epochs",
            "1", "--json",
        ])[0]["examples"]
            .clone()
    };
    assert_eq!(examples(), 54);
    sandbox.output(args![
        "translate", "in.txt", "--from", "en", "--to", "yo", "--arm", "copy", "--project", "p", HIDE
    ]);
    assert_eq!(examples(), 36);
}

#[test]
fn another_project_shows_no_model_the_matches_of_a_client_that_hides() {
    let (sandbox, prompts) = sandbox_that_hides();
    sandbox.output(["project", "edit", "p", "1", "Bitte Okafor anrufen.", "--confirm"]);
    sandbox
        .write("b.txt", "Please call Okapi.")
        .output(args!["project", "add", "b", "b.txt", PAIR, "--client", "Bolt"]);
    sandbox.output(["project", "attach", "b", "--client", "Acme"]);
    let found = sandbox.json(args![
        "memory", "search", "Please call Okapi.", "--project", "b", PAIR, "--least", "70", "--json"
    ]);
    assert_eq!(found[0][0]["origin"], "a.txt of Acme");
    sandbox.output(args!["translate", "b.txt", PAIR, "--arm", "server", "--project", "b"]);
    sandbox.run_with(["memory", "warm-up", "--project", "b"], "");
    assert_hidden(&prompts, "an attached client's match");
}

#[test]
fn turning_hiding_on_reaches_the_client_and_outlasts_a_restore() {
    let sandbox = Sandbox::quick();
    sandbox
        .write("a.txt", "Please call Okafor.")
        .output(args!["project", "add", "p", "a.txt", PAIR, "--client", "Acme"]);
    sandbox.output(["privacy", "hide", "p", "Okafor"]);
    sandbox.output(["privacy", "on", "p"]);
    assert_eq!(sandbox.json(["client", "list", "--json"])[0]["pseudonymizes"], true);

    let oldest = sandbox.json(["project", "backups", "p", "--json"]).len();
    sandbox.output(args!["project", "restore", "p", oldest]);
    let prompts = chat_server(&sandbox, "server", |_| "Bitte {p1} anrufen.".into());
    sandbox.output(args![
        "translate", "a.txt", PAIR, "--arm", "server", "--project", "p", "--name-model", "none"
    ]);
    assert_hidden(&prompts, "after a restore");
}

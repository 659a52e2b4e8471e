use std::fs;

use tempfile::TempDir;

use crate::driver::{CONTROL, ENTER, Window};
use crate::{CURRENT, row};

#[test]
fn a_reviewer_takes_the_worst_first_and_sees_why() {
    let home = TempDir::new().unwrap();
    let [source, arm] = ["letter.txt", "draft.txt"].map(|name| home.path().join(name));
    let pairs = [
        ("The house is small.", "خانه کوچک است."),
        ("Bus 14 was late again today.", "اتوبوس ۴۱ امروز دوباره دیر آمد."),
        (
            "The farmers sold their wheat in the city, and their children stayed at home with the goats.",
            "کشاورزان گندم خود را در شهر فروختند.",
        ),
        ("The river rose during the night.", "افتتح الرئيس الملعب الجديد في العاصمة مساء أمس."),
    ];
    fs::write(&source, pairs.map(|pair| pair.0).join("\n")).unwrap();
    fs::write(&arm, pairs.map(|pair| pair.1).join("\n")).unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=fa]");
    window.tick_only("");
    window.click("[aria-label='Another model']");
    window.write(&format!("file:{}", arm.display()));
    window.keys(&[ENTER]);
    window.click("dialog .primary");
    window.wait_for(&row(4, " .target .doubtful"), "");
    window.wait_for(&row(3, " .source .dropped"), "children");
    window.wait_for(&row(2, " .warning"), "Numbers are missing: 14");
    window.wait_for(".scorer .warning", "never measured against people for English to Persian");

    window.click("[name=worst-first]");
    window.wait_for(&format!(".slot:first-child {CURRENT} .cm-content .doubtful"), "");
    window.wait_for(".inspector h2", "Segment 4");
    window.keys(&[CONTROL, "a"]);
    window.write("رودخانه در طول شب بالا آمد.");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(".inspector .reasons .dropped", "children");
    window.screenshot("worst-first");
    window.click("[aria-label=Show] option[value=flagged]");
    window.wait_for(".review", "of 4 segments");

    window.press_button("Scores");
    window.wait_for(".figures", "(1 segment)");
    window.press_button("Choose a reference");
    window.answer_file_dialog("Choose a reference translation", &arm);
    window.wait_for("[aria-label='Against a reference'] .figures", "draft.txt");
    window.press_button("Train now");
    window.wait_for("dialog .problem", "needs 20 confirmed segments");
    window.screenshot("scores");
}

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use workbench::{PolicyKind, PoolFolder, Project, Replay, Settings, Workbench};

use crate::driver::{CONTROL, ENTER, Window, program};
use crate::{CURRENT, row};

const NEWS: &str =
    "The council closed the old bridge on Monday after engineers found cracks in two of its pillars.
Farmers in the north lost most of their harvest because the rains came too late.
Passengers had to sleep at the airport, since a storm had cancelled every flight.
Teachers say that the classrooms are too crowded and that there are not enough books.";

#[test]
fn a_live_run_shows_every_step_of_a_correction() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("news.txt");
    fs::write(&source, NEWS).unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=de]");
    window.tick_only("t5-base");
    window.open_more_settings();
    for model in ["t5-small", "flan-t5-small"] {
        window.click(&format!(".option input[value={model}]"));
    }
    window.click("dialog select[name=policy] option[value='smartgen++']");
    window.screenshot("group-settings");
    window.click("dialog .primary");
    window.wait_for(&row(4, "[data-status=machine]"), "");
    window.wait_for(".rivals", "Brücke");
    window.wait_for(".advisers", "The DQN picked");
    window
        .wait_for(".corrections :is([data-outcome=kept], [data-outcome=rejected])", "calls for a correction");
    window.evaluate("arguments[0](document.querySelector('.rivals .explained').focus())");
    window.wait_for(".rivals [role=tooltip]", "The reward ranks the candidates");
    window.screenshot("side-by-side");

    window.keys(&[CONTROL, "3"]);
    window.wait_for(".rivals .candidate:nth-of-type(3)", "In use");
    window.click("[aria-label='Open the Lab']");
    window.close_lab();
}

#[test]
fn rows_fit_their_text_and_the_current_one_stays_in_sight_in_either_view() {
    let home = TempDir::new().unwrap();
    let source = home.path().join("news.txt");
    fs::write(&source, [NEWS; 2].join("\n")).unwrap();
    let window = Window::open(home.path(), &[source.to_str().unwrap()]);
    window.click("dialog select[name=Into] option[value=de]");
    window.tick_only("t5-small");
    window.click("dialog .primary");
    window.wait_for(&row(8, "[data-status=machine]"), "");
    let is_in_order = "
        const boxes = [...document.querySelectorAll('.slot')].map((slot) => slot.getBoundingClientRect());
        const [current, all] = ['.row[aria-current=true]', '.scroller']
            .map((part) => document.querySelector('.grid ' + part).getBoundingClientRect());
        return boxes.slice(1).every((box, index) => Math.abs(box.top - boxes[index].bottom) < 2)
            && current.top >= all.top - 1 && current.bottom <= all.bottom + 1;";
    for view in [".side-by-side", ".inspector:not(.side-by-side)", ".side-by-side"] {
        window.press_function_key(2);
        window.wait_for(view, "");
        window.wait_until(is_in_order);
        window.click(&row(8, " .target"));
    }
}

pub fn replay_persian(home: &Path) -> std::path::PathBuf {
    for (part, numbers) in [("fit", 100..115), ("test", 200..204)] {
        fs::create_dir_all(home.join(part).join("systems")).unwrap();
        for (file, pattern) in [
            ("source", "Last night the old river rose by # centimetres and took the bridge."),
            ("reference", "دیشب رودخانه قدیمی # سانتی‌متر بالا آمد و پل را برد."),
            ("systems/brook", "دیشب خیابان قدیمی # سانتی‌متر بالا آمد و پل را برد."),
            ("systems/down", "دیشب رودخانه قدیمی # سانتی‌متر پایین آمد و پل را برد."),
            ("systems/road", "دیشب رودخانه قدیمی # سانتی‌متر بالا آمد و خورشید را برد."),
            ("systems/wild", "کودکان # کیک خوردند و به خانه رفتند."),
        ] {
            let lines: String =
                numbers.clone().map(|number| pattern.replace('#', &number.to_string()) + "\n").collect();
            fs::write(home.join(part).join(format!("{file}.txt")), lines).unwrap();
        }
    }
    let mut settings = Settings::default();
    let path = home.join("replay.tarjuman");
    (settings.policy, settings.effort) = (PolicyKind::Smartgen, 100);
    let mut replay = Replay::new("en".parse().unwrap(), "fa".parse().unwrap(), settings);
    replay.project = Some(Project::open_or_create(&path).unwrap());
    let [fit, test] = ["fit", "test"].map(|part| PoolFolder::read(&home.join(part)).unwrap());
    Workbench::new().replay(fit, test, replay).wait().unwrap();
    path
}

#[test]
fn a_replay_opens_in_both_windows_and_its_spans_can_be_taken() {
    let home = TempDir::new().unwrap();
    let project = replay_persian(home.path());
    let picture = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screenshots/lab.png");
    fs::create_dir_all(picture.parent().unwrap()).unwrap();
    fs::remove_file(&picture).ok();
    let lab = program("tarjuman-lab");
    assert!(Command::new(lab).arg(&project).arg("--png").arg(&picture).status().unwrap().success());
    assert!(fs::read(picture).unwrap().starts_with(b"\x89PNG"));

    let window = Window::open(home.path(), &[project.to_str().unwrap()]);
    window.click("[aria-label=Document] option:last-child");
    window.wait_for(&format!("{CURRENT} .target"), "دیشب رودخانه قدیمی 200 سانتی‌متر بالا آمد و پل را برد.");
    window.wait_for(".result .origin:nth-of-type(2)", "");
    window.screenshot("side-by-side-rtl");
    window.click(".rivals .candidate:has([title=road]) mark");
    window.wait_for(&format!("{CURRENT} .target"), "و خورشید را برد.");
    window.keys(&[CONTROL, "0"]);
    window.wait_for(&format!("{CURRENT} .target"), "و پل را برد.");
    window.click(".advisers button.try");
    window.wait_for(".rivals", "کیک");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(1, "[data-status=confirmed]"), "");
}

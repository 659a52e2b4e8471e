//! A long document opens and scrolls as a short one does. `cargo xtask bench window` prints the times.

use std::path::{Path, PathBuf};

use tempfile::TempDir;
use workbench::{Format, Home, Project, Source, TranslateRequest, Workbench, importing, recent};

use crate::driver::{CONTROL, ENTER, Window};
use crate::row;

/// A script that times, in milliseconds, opening the recent project, a frame of scrolling, and a jump far down.
const MEASURE: &str = "
    const done = arguments[0], frame = () => new Promise(requestAnimationFrame);
    const time = async (act, isDone) => {
        const start = performance.now();
        act();
        do await frame(); while (!isDone());
        return performance.now() - start;
    };
    const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
    (async () => {
        const opening = await time(() => document.querySelector('.recent .card').click(), () => document.querySelector('.cm-editor'));
        const scroller = document.querySelector('.scroller'), frames = [], jumps = [];
        const isFilled = () => document.elementFromPoint(200, 400).closest('.row:not(.loading)');
        for (let step = 0; step < 200; step++) frames.push(await time(() => scroller.scrollBy(0, 60), () => true));
        for (let step = 0; step < 15; step++)
            jumps.push(await time(() => scroller.scrollTo(0, scroller.scrollHeight * ((step * 7) % 15) / 16), isFilled));
        done([opening, frames.reduce((a, b) => a + b) / frames.length, median(jumps)].map(Math.round).join(' | '));
    })();";

/// A project whose segments all have a draft.
fn project(home: &Path, segments: usize) -> PathBuf {
    let sentence = |number: usize| {
        format!("Sentence {number} tells of {}the market.\n", "the river, ".repeat(number % 9))
    };
    let text = (1..=segments).map(sentence).collect::<String>();
    let path = home.join("long.tarjuman");
    let source =
        Source::from_reader("long", text.as_bytes(), "en".parse().unwrap(), Format::Lines.into()).unwrap();
    let project = Project::open_or_create(&path).unwrap();
    let document = importing::import(&project, &source, &"de".parse().unwrap(), None).unwrap();
    let mut request = TranslateRequest::default();
    (request.settings.arms, request.skip_scores) = (vec!["copy".into()], true);
    Workbench::with_home(Home::at(home)).translate(&project, document.id, request, None).wait().unwrap();
    recent::remember(&Home::at(home), &path, &document).unwrap();
    path
}

#[test]
fn any_segment_of_a_long_document_is_a_key_away() {
    let home = TempDir::new().unwrap();
    let window = Window::open(home.path(), &[project(home.path(), 3000).to_str().unwrap()]);
    window.wait_for(".cm-focused", "Sentence 1 ");
    window.run_command("2500");
    window.wait_for(&row(2500, " .cm-focused"), "Sentence 2500 ");
    window.keys(&[CONTROL, ENTER]);
    window.wait_for(&row(2501, " .cm-focused"), "");
    window.wait_for(".progress", "1 of 3,000 confirmed");
}

#[test]
#[ignore = "a benchmark"]
fn times() {
    println!("\n| Segments | Opening, ms | A frame of scrolling, ms | A jump, ms |\n|---|---|---|---|");
    for segments in [500, 50_000] {
        let home = TempDir::new().unwrap();
        project(home.path(), segments);
        for _ in 0..3 {
            let window = Window::open(home.path(), &[]);
            window.wait_for(".recent .card", "");
            println!("| {segments} | {} |", window.evaluate(MEASURE).as_str().unwrap());
        }
    }
}

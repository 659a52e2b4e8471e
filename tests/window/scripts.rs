//! How the window draws our scripts, and how the grid keeps its rows apart and in sight.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::driver::{CONTROL, ENTER, ESCAPE, Window};
use crate::linguist::open;
use crate::{CURRENT, row};

/// Draws a text in a font of the window. Gives its number of separate shapes, and the lowest ink of the rightmost
/// letter. The canvas draws text as the page does, and unlike the page it can be read back.
const MEASURE: &str = "async (selector, weight, text) => {
    const {fontFamily, direction} = getComputedStyle(document.querySelector(selector));
    const font = `${weight} 120px ${fontFamily}`;
    await document.fonts.load(font, text);
    const [width, height] = [700, 300];
    const pen = Object.assign(document.createElement('canvas'), {width, height}).getContext('2d');
    Object.assign(pen, {font, direction, textAlign: 'right'}).fillText(text, width - 40, 190);
    const pixels = pen.getImageData(0, 0, width, height).data;
    const ink = new Set();
    for (let at = 0; at < width * height; at++) if (pixels[4 * at + 3] > 127) ink.add(at);
    const shapes = [];
    for (const start of ink) {
        const shape = [start];
        ink.delete(start);
        for (const at of shape)
            for (const next of [at - 1, at + 1, at - width, at + width]) if (ink.delete(next)) shape.push(next);
        shapes.push({right: Math.max(...shape.map(at => at % width)), bottom: Math.max(...shape) / width | 0});
    }
    return {shapes: shapes.length, bottom: shapes.sort((a, b) => b.right - a.right)[0].bottom};
}";

/// Words in Arabic script, each with the number of its strokes, dots and marks, none of which may touch another.
const RIGHT_TO_LEFT: [(&str, u64); 9] = [
    ("في", 4),
    ("فى", 2),
    ("ي", 3),
    ("لَ", 2),
    ("طُ", 2),
    ("رِ", 2),
    // Persian, Pashto and Sorani
    ("پل", 4),
    ("ې", 3),
    ("ڵ", 2),
];
/// The same for Yoruba, Igbo, Kurmanji, Turkish and Hindi.
const LEFT_TO_RIGHT: [(&str, u64); 8] =
    [("Ọ̀", 3), ("Ẹ́", 3), ("ọ̀", 3), ("M̀", 2), ("Ị́", 3), ("Ê", 2), ("İ", 2), ("हूँ", 3)];

fn measure(window: &Window, selector: &str, weight: u32, text: &str) -> Value {
    window.evaluate(&format!("({MEASURE})(...{}).then(arguments[0])", json!([selector, weight, text])))
}

#[test]
fn dots_and_marks_stand_clear_of_their_letters_and_words_stay_on_the_baseline() {
    let home = TempDir::new().unwrap();
    let window = open(&home, "قال قائلاً - في البيت.", "ar", "yo");
    window.press_button("Open without models");
    window.wait_for(".cm-focused", "");
    let arabic = ".source .text[dir=rtl]";
    let mut faults = Vec::new();
    for weight in [400, 600] {
        for (selector, words) in [(arabic, &RIGHT_TO_LEFT[..]), (".cm-content", &LEFT_TO_RIGHT)] {
            for &(word, expected) in words {
                let shapes = &measure(&window, selector, weight, word)["shapes"];
                if *shapes != expected {
                    faults.push(format!("{word} at weight {weight} has {shapes} shapes, not {expected}"));
                }
            }
        }
        // The alef at the start must not move with the dots or the mark at the end.
        let baseline = &measure(&window, arabic, weight, "ا")["bottom"];
        for text in ["ا في", "ا بِ", "ا كَتَبَ", "ا قائلاً", "ا خانهٔ", "ا کې", "ا دڵ"]
        {
            let bottom = &measure(&window, arabic, weight, text)["bottom"];
            if bottom != baseline {
                faults.push(format!("{text} at weight {weight} stands at {bottom}, not at {baseline}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Waits until each untranslated row fits its source, no two overlap, and all of the current one is in sight.
fn wait_for_order(window: &Window) {
    window.wait_until(&format!(
        "const box = one => one.getBoundingClientRect();
         const rows = [...document.querySelectorAll('.slot')].map(box);
         const [current, grid] = ['{CURRENT}', '.scroller'].map(one => box(document.querySelector(one)));
         const fits = row => Math.abs(box(row).bottom - box(row.querySelector('.source .text')).bottom - 11) < 6;
         return [...document.querySelectorAll('.row[data-status=untranslated]')].every(fits)
             && rows.every((row, index) => index === 0 || row.top >= rows[index - 1].bottom - 1)
             && current.top >= grid.top - 1 && current.bottom <= grid.bottom + 1"
    ));
}

#[test]
fn rows_stay_apart_and_the_current_one_in_sight_as_views_and_panels_change() {
    let home = TempDir::new().unwrap();
    let sentence =
        |number: usize| format!("{} {number}.", "دوستم از خانه به بازار رفت و ".repeat(1 + number % 7));
    let text: Vec<String> = (1..=60).map(sentence).collect();
    let window = open(&home, &text.join("\n\n"), "fa", "hi");
    window.press_button("Open without models");
    window.wait_for(".cm-focused", "");
    for number in 1..=5 {
        window.wait_for(&row(number, "[aria-current=true] .cm-focused"), "");
        window.write("मेरा दोस्त घर से बाज़ार गया।");
        window.keys(&[CONTROL, ENTER]);
    }
    window.wait_for(&row(6, "[aria-current=true]"), "");
    const BESIDE: &str = ".workspace:not(.stacked)";
    for (key, view) in [(2, ".side-by-side"), (2, BESIDE), (3, ".linguist"), (3, BESIDE)] {
        window.press_function_key(key);
        window.wait_for(view, "");
        wait_for_order(&window);
    }
    window.keys(&[CONTROL, "k"]);
    window.wait_for(".panel", "");
    window.keys(&[ESCAPE]);
    window.wait_until("return !document.querySelector('.panel')");
    wait_for_order(&window);
    window.screenshot("grid-in-order");
}

//! Reading the projects on a thread of its own, so that the window never waits.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use eframe::egui::Context;
use workbench::{Chart, Run, RunReader};

const PAUSE: Duration = Duration::from_millis(500);

/// A project's place among those that are open, and one of its runs.
pub type RunKey = (usize, i64);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    /// None follows the first project's newest.
    pub run: Option<RunKey>,
    pub compared: Option<RunKey>,
}

#[derive(Default)]
pub struct View {
    pub runs: Vec<(RunKey, Run)>,
    /// The selected ones, with their names.
    pub shown: Vec<(String, Vec<Chart>)>,
}

pub struct Watcher {
    pub selections: Sender<Selection>,
    pub views: Receiver<workbench::Result<View>>,
}

impl Watcher {
    /// The thread ends when the watcher is dropped.
    pub fn start(context: Context, mut readers: Vec<RunReader>, mut selection: Selection) -> Self {
        let ((selections, asked), (answers, views)) = (channel(), channel());
        std::thread::spawn(move || {
            let mut is_stale = true;
            loop {
                // All are asked, so that each notes what it has seen.
                is_stale |= readers
                    .iter_mut()
                    .map(|reader| reader.has_changed().unwrap_or(true))
                    .filter(|&has| has)
                    .count()
                    > 0;
                if std::mem::take(&mut is_stale) && answers.send(read(&mut readers, selection)).is_ok() {
                    context.request_repaint();
                }
                match asked.recv_timeout(PAUSE) {
                    Ok(new) => (selection, is_stale) = (new, true),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self { selections, views }
    }
}

fn read(readers: &mut [RunReader], selection: Selection) -> workbench::Result<View> {
    let mut view = View::default();
    for (project, reader) in readers.iter().enumerate() {
        view.runs.extend(reader.runs()?.into_iter().map(|run| ((project, run.id), run)));
    }
    let newest = view.runs.iter().map(|(key, _)| *key).rfind(|(project, _)| *project == 0);
    for wanted in [selection.run.or(newest), selection.compared].into_iter().flatten() {
        if let Some(((project, id), run)) = view.runs.iter().find(|(key, _)| *key == wanted) {
            view.shown.push((run.name.clone(), readers[*project].charts(*id)?));
        }
    }
    Ok(view)
}

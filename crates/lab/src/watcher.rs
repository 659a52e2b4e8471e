//! Reading the projects on a thread of its own, so that the window never waits.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use eframe::egui::Context;
use workbench::{Chart, Run, RunReader};

use crate::theme;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// A run's key: the index of its project among the open ones, and the run's id.
pub type RunKey = (usize, i64);

/// The runs that the user has chosen to see.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    /// The run to plot. `None` follows the first project's newest run.
    pub run: Option<RunKey>,
    pub compared: Option<RunKey>,
}

/// The data that the window draws.
#[derive(Default)]
pub struct View {
    pub runs: Vec<(RunKey, Run)>,
    /// The name and the charts of each selected run.
    pub shown: Vec<(String, Vec<Chart>)>,
}

/// The handle of the reading thread, which sends a new view when a project or the selection changes.
pub struct Watcher {
    pub selections: Sender<Selection>,
    pub views: Receiver<workbench::Result<View>>,
}

impl Watcher {
    /// Starts the thread, which ends when the watcher is dropped.
    pub fn start(context: Context, mut readers: Vec<RunReader>, mut selection: Selection) -> Self {
        let (selections, selection_receiver) = channel();
        let (view_sender, views) = channel();
        std::thread::spawn(move || {
            let mut is_stale = true;
            loop {
                // Every reader is asked, even after one has changed, so that each records what it has seen.
                for reader in &mut readers {
                    is_stale |= reader.has_changed().unwrap_or(true);
                }
                if is_stale {
                    let view = read(&mut readers, selection);
                    // A failed read is tried again, though the project may not change.
                    is_stale = view.is_err();
                    if view_sender.send(view).is_ok() {
                        context.request_repaint();
                    }
                }
                theme::follow_preference(&context);
                match selection_receiver.recv_timeout(POLL_INTERVAL) {
                    Ok(new) => {
                        selection = new;
                        is_stale = true;
                    }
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

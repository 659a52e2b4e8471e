//! The Lab's window: the choice of runs, the plots, and the exports.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::Result;
use eframe::egui::{CentralPanel, ComboBox, Context, Panel, ScrollArea, TextEdit, Ui, ViewportCommand};
use workbench::{OutputFile, RunReader};

use crate::theme::{self, Palette};
use crate::watcher::{RunKey, Selection, View, Watcher};
use crate::{export, plots};

/// The frames to draw before a screenshot, as plots and text take a few to find their layout.
const FRAMES_TO_SETTLE: u32 = 3;

/// The state of the Lab's window.
pub struct Lab {
    projects: Vec<PathBuf>,
    watcher: Watcher,
    selection: Selection,
    view: Option<View>,
    /// The path of the exports, without an extension.
    file_name: String,
    /// The outcome of the last export.
    message: String,
    /// Why the projects cannot be read at present. The last plots stay meanwhile.
    read_error: Option<String>,
    /// The channel on which a screenshot callback reports its error.
    messages: (Sender<String>, Receiver<String>),
    /// The file that `--png` names, and the number of frames drawn so far.
    picture: Option<(OutputFile, u32)>,
}

impl Lab {
    pub fn new(
        context: &Context,
        projects: Vec<PathBuf>,
        readers: Vec<RunReader>,
        picture: Option<OutputFile>,
    ) -> Self {
        theme::install(context);
        let compared = readers.get(1).and_then(|reader| Some((1, reader.runs().ok()?.last()?.id)));
        let selection = Selection { run: None, compared };
        Self {
            file_name: projects[0].with_extension("lab").display().to_string(),
            watcher: Watcher::start(context.clone(), readers, selection),
            picture: picture.map(|file| (file, 0)),
            view: None,
            message: String::new(),
            read_error: None,
            messages: channel(),
            projects,
            selection,
        }
    }

    fn choose_runs(&mut self, ui: &mut Ui) {
        let before = self.selection;
        let name = |((project, _), run): &(RunKey, workbench::Run)| {
            let file = self.projects[*project].file_stem().unwrap_or_default().to_string_lossy();
            format!("{file} · {} · {}", run.name, run.outcome.as_deref().unwrap_or("not ended"))
        };
        let runs: Vec<(RunKey, String)> =
            self.view.iter().flat_map(|view| &view.runs).map(|run| (run.0, name(run))).collect();
        let newest = format!(
            "The newest{}",
            runs.iter().rfind(|(key, _)| key.0 == 0).map_or(String::new(), |(_, name)| format!(": {name}"))
        );
        for (label, default_text, chosen) in [
            ("Run", &*newest, &mut self.selection.run),
            ("Compared, dashed", "None", &mut self.selection.compared),
        ] {
            let text =
                runs.iter().find(|(key, _)| Some(*key) == *chosen).map_or(default_text, |(_, name)| name);
            ui.label(label);
            ComboBox::from_id_salt(label).selected_text(text).show_ui(ui, |ui| {
                ui.selectable_value(chosen, None, default_text);
                for (key, name) in &runs {
                    ui.selectable_value(chosen, Some(*key), name);
                }
            });
        }
        if self.selection != before {
            // Sending cannot fail, as the watcher lives as long as the window.
            self.watcher.selections.send(self.selection).ok();
        }
    }

    fn offer_exports(&mut self, ui: &mut Ui) {
        ui.label("Export to");
        ui.add(TextEdit::singleline(&mut self.file_name).desired_width(340.0));
        for extension in ["csv", "png"] {
            if ui.button(extension.to_uppercase()).clicked() {
                let path = format!("{}.{extension}", self.file_name);
                self.message = self
                    .export(ui.ctx(), &path)
                    .map_or_else(|error| error.to_string(), |()| format!("Saved {path}"));
            }
        }
        ui.label(&self.message);
    }

    fn export(&self, context: &Context, path: &str) -> Result<()> {
        let file = export::output_file(Path::new(path), &self.projects)?;
        if path.ends_with("csv") {
            return export::csv(&file, self.view.as_ref().unwrap_or(&View::default()));
        }
        let messages = self.messages.0.clone();
        let window = context.clone();
        context.request_screenshot(move |picture| {
            export::png(&file, &picture).or_else(|error| messages.send(error.to_string())).ok();
            window.request_repaint();
        });
        Ok(())
    }

    /// Saves the screenshot that `--png` asks for once the layout has settled, and closes the window.
    fn take_picture_and_quit(&mut self, context: &Context) {
        let Some((file, frames)) = self.picture.take() else { return };
        context.request_repaint();
        if frames < FRAMES_TO_SETTLE {
            self.picture = Some((file, frames + 1));
            return;
        }
        let window = context.clone();
        context.request_screenshot(move |picture| {
            if let Err(error) = export::png(&file, &picture) {
                eprintln!("error: {error}");
                std::process::exit(1);
            }
            window.send_viewport_cmd(ViewportCommand::Close);
        });
    }
}

impl eframe::App for Lab {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        match self.watcher.views.try_iter().last() {
            Some(Ok(view)) => {
                self.view = Some(view);
                self.read_error = None;
            }
            Some(Err(error)) => {
                self.view.get_or_insert_default();
                self.read_error = Some(error.to_string());
            }
            None => {}
        }
        for message in self.messages.1.try_iter() {
            self.message = message;
        }
        Panel::top("runs").show(ui, |ui| ui.horizontal_wrapped(|ui| self.choose_runs(ui)));
        Panel::bottom("exports").show(ui, |ui| ui.horizontal(|ui| self.offer_exports(ui)));
        if let Some(error) = &self.read_error {
            let text = format!("The project cannot be read at present, and the Lab keeps trying: {error}");
            Panel::top("error").show(ui, |ui| ui.colored_label(Palette::of(ui.visuals()).poor, text));
        }
        CentralPanel::default().show(ui, |ui| match &self.view {
            None => _ = ui.spinner(),
            Some(view) if view.shown.is_empty() => {
                _ = ui
                    .label("No run yet. Its plots appear here as soon as a translation or a training starts.")
            }
            Some(view) => {
                let space = ui.available_size();
                ScrollArea::vertical().show(ui, |ui| plots::grid(ui, &view.shown, space));
            }
        });
        if self.view.is_some() {
            self.take_picture_and_quit(ui.ctx());
        }
    }
}

//! The main window's colours, as `ui/src/styles/theme.css` and `ui/src/ensemble/Arm.tsx` have them.

use eframe::egui::{self, Color32, Context, ThemePreference, Visuals};
use workbench::{Home, Theme};

/// The hue of each model, by its place in the pool.
const MODEL_HUES: [f32; 7] = [205.0, 38.0, 285.0, 180.0, 320.0, 58.0, 245.0];

/// The colours of one theme.
pub struct Palette {
    paper: Color32,
    desk: Color32,
    line: Color32,
    edge: Color32,
    ink: Color32,
    pub faint: Color32,
    accent: Color32,
    wash: Color32,
    pub poor: Color32,
}

const LIGHT: Palette = Palette {
    paper: rgb(0xfffefb),
    desk: rgb(0xf5f2ea),
    line: rgb(0xe6e1d5),
    edge: rgb(0xcbc4b4),
    ink: rgb(0x22282b),
    faint: rgb(0x585f60),
    accent: rgb(0x0f6b66),
    wash: rgb(0xe9f4f1),
    poor: rgb(0xa62f24),
};

const DARK: Palette = Palette {
    paper: rgb(0x1a1f22),
    desk: rgb(0x14181a),
    line: rgb(0x2a3135),
    edge: rgb(0x434d52),
    ink: rgb(0xe4e2db),
    faint: rgb(0x9aa3a5),
    accent: rgb(0x5cc4b8),
    wash: rgb(0x1c2e2f),
    poor: rgb(0xf2918a),
};

impl Palette {
    /// The palette of the theme that is showing.
    pub fn of(visuals: &Visuals) -> &'static Self {
        if visuals.dark_mode { &DARK } else { &LIGHT }
    }

    /// The colour of the series at `index` among those of a chart that are not models.
    pub fn series(&self, index: usize) -> Color32 {
        match index {
            0 => self.accent,
            1 => self.poor,
            2 => self.ink,
            // Hues step by the golden angle, which keeps neighbouring colours apart.
            _ => hsl(137.5 * index as f32, 0.45, 0.5),
        }
    }

    fn paint(&self, mut visuals: Visuals) -> Visuals {
        visuals.panel_fill = self.desk;
        visuals.window_fill = self.paper;
        visuals.extreme_bg_color = self.paper;
        visuals.window_stroke.color = self.edge;
        visuals.selection.bg_fill = self.wash;
        visuals.selection.stroke.color = self.accent;
        let widgets = &mut visuals.widgets;
        for (widget, fill, border) in [
            (&mut widgets.noninteractive, self.desk, self.line),
            (&mut widgets.inactive, self.paper, self.edge),
            (&mut widgets.hovered, self.wash, self.accent),
            (&mut widgets.active, self.wash, self.accent),
            (&mut widgets.open, self.wash, self.edge),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.bg_stroke = (1.0, border).into();
            widget.fg_stroke.color = self.ink;
        }
        visuals
    }
}

/// Gives both of egui's themes the main window's colours, and shows the one that the user chose.
pub fn install(context: &Context) {
    context.set_visuals_of(egui::Theme::Light, LIGHT.paint(Visuals::light()));
    context.set_visuals_of(egui::Theme::Dark, DARK.paint(Visuals::dark()));
    // The main window is light where the system names no theme.
    context.options_mut(|options| options.fallback_theme = egui::Theme::Light);
    follow_preference(context);
}

/// Switches to the theme that is chosen in the main window, if that has changed.
pub fn follow_preference(context: &Context) {
    let Ok(preferences) = Home::from_environment().preferences() else { return };
    let chosen = match preferences.theme {
        Theme::System => ThemePreference::System,
        Theme::Light => ThemePreference::Light,
        Theme::Dark => ThemePreference::Dark,
    };
    if context.options(|options| options.theme_preference) != chosen {
        context.set_theme(chosen);
        context.request_repaint();
    }
}

/// The colour of the model at this place in the pool.
pub fn model_colour(place: usize) -> Color32 {
    hsl(MODEL_HUES[place % MODEL_HUES.len()], 0.7, 0.48)
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// A colour as CSS's `hsl()` gives it, with the hue in degrees.
fn hsl(hue: f32, saturation: f32, lightness: f32) -> Color32 {
    let reach = saturation * lightness.min(1.0 - lightness);
    let [red, green, blue] = [0.0, 8.0, 4.0].map(|offset: f32| {
        let sector = (offset + hue / 30.0) % 12.0;
        let level = lightness - reach * (sector - 3.0).min(9.0 - sector).clamp(-1.0, 1.0);
        (255.0 * level).round() as u8
    });
    Color32::from_rgb(red, green, blue)
}

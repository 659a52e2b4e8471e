//! Drawing charts. A model has the main window's colour in all of them, and the compared run is dashed or hollow.

use eframe::egui::{Color32, Label, RichText, Sense, Shape, Stroke, Ui, Vec2, vec2};
use egui_plot::{Bar, BarChart, GridMark, Line, LineStyle, Plot, PlotUi, Points};
use workbench::{Chart, ChartKind, Series};

use crate::theme::{Palette, model_colour};

const MIN_WIDTH: f32 = 300.0;
const MAX_COLUMNS: usize = 4;
const MIN_HEIGHT: f32 = 260.0;
/// The height that a chart's heading and a short legend take.
const TEXT_HEIGHT: f32 = 96.0;
const MAX_MARKS: f64 = 7.0;
const LEGEND_TEXT_SIZE: f32 = 11.5;

/// One series as it is drawn.
struct Drawn<'a> {
    series: &'a Series,
    label: String,
    colour: Color32,
    is_compared: bool,
}

/// One chart with the series of both runs.
struct Cell<'a> {
    chart: &'a Chart,
    drawn: Vec<Drawn<'a>>,
    has_two_runs: bool,
}

/// Draws the runs' charts in a grid, those of the same title together. A chart with nothing to show is left
/// out, and named below the others.
pub fn grid(ui: &mut Ui, runs: &[(String, Vec<Chart>)], space: Vec2) {
    let palette = Palette::of(ui.visuals());
    let mut cells: Vec<Cell> = Vec::new();
    for chart in runs.iter().flat_map(|(_, charts)| charts) {
        if cells.iter().all(|cell| cell.chart.title != chart.title) {
            cells.push(Cell::new(chart, runs, palette));
        }
    }
    let (cells, empty): (Vec<Cell>, Vec<Cell>) = cells.into_iter().partition(|cell| !cell.drawn.is_empty());
    let max_columns = ((space.x / MIN_WIDTH) as usize).clamp(1, MAX_COLUMNS);
    let rows = cells.len().div_ceil(max_columns).max(1);
    let columns = cells.len().div_ceil(rows).max(1);
    let height = (space.y / rows as f32).max(MIN_HEIGHT) - TEXT_HEIGHT;
    // A zoom belongs to the runs that it was made on.
    let run_names: Vec<&String> = runs.iter().map(|(name, _)| name).collect();
    ui.push_id(run_names, |ui| {
        for row in cells.chunks(columns) {
            ui.columns(row.len(), |places| {
                for (cell, place) in row.iter().zip(places) {
                    place.vertical(|ui| cell.draw(ui, height));
                }
            });
            ui.add_space(6.0);
        }
    });
    if !empty.is_empty() {
        let titles: Vec<&str> = empty.iter().map(|cell| cell.chart.title).collect();
        let note = format!("No data for: {}", titles.join(", "));
        ui.label(RichText::new(note).size(LEGEND_TEXT_SIZE).color(palette.faint));
    }
}

impl<'a> Cell<'a> {
    fn new(chart: &'a Chart, runs: &'a [(String, Vec<Chart>)], palette: &Palette) -> Self {
        let mut drawn: Vec<Drawn> = Vec::new();
        for (run, (_, charts)) in runs.iter().enumerate() {
            let is_compared = run > 0;
            for series in charts.iter().filter(|one| one.title == chart.title).flat_map(|one| &one.series) {
                let namesake = drawn.iter().find(|known| known.series.name == series.name);
                let own = series.pool_index.map(model_colour);
                let is_free = |colour: &Color32| drawn.iter().all(|known| known.colour != *colour);
                let colour = match (namesake, own) {
                    (Some(namesake), _) => namesake.colour,
                    (None, Some(own)) if !is_compared || is_free(&own) => own,
                    // Bars are told apart by their numbers.
                    _ if chart.kind == ChartKind::Bars => palette.series(0),
                    _ => {
                        (0..=drawn.len()).map(|at| palette.series(at)).find(is_free).unwrap_or(palette.faint)
                    }
                };
                let mut label = series.label.clone();
                if let (ChartKind::Bars, Some([rank, _])) = (chart.kind, series.points.first()) {
                    label = format!("{rank}: {label}");
                }
                if is_compared {
                    label += " (compared)";
                }
                drawn.push(Drawn { series, label, colour, is_compared });
            }
        }
        Self { chart, drawn, has_two_runs: runs.len() > 1 }
    }

    fn draw(&self, ui: &mut Ui, height: f32) {
        let Chart { title, about, x_axis, .. } = self.chart;
        let faint = Palette::of(ui.visuals()).faint;
        ui.label(RichText::new(*title).strong().size(15.0));
        ui.add(Label::new(RichText::new(*about).size(11.0).color(faint)).truncate());
        let [left, right] = self.bounds(0);
        let [bottom, top] = self.bounds(1);
        Plot::new(title)
            .height(height)
            .x_axis_label(*x_axis)
            // Every x axis counts something, so only whole numbers are marked.
            .x_grid_spacer(|axis| marks(axis.bounds, 1.0))
            .y_grid_spacer(|axis| marks(axis.bounds, 1e-9))
            .y_axis_formatter(|mark, range| {
                let decimals = (-step(range.end() - range.start()).log10().floor()).max(0.0) as usize;
                format!("{:.decimals$}", mark.value)
            })
            .y_axis_min_width(30.0)
            .grid_color(faint.gamma_multiply(0.2))
            .allow_scroll(false)
            .include_x(left)
            .include_x(right)
            .include_y(bottom)
            .include_y(top)
            .show(ui, |plot| self.drawn.iter().for_each(|one| self.add(plot, one)));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.spacing_mut().interact_size.y = 14.0;
            self.drawn.iter().for_each(|one| self.add_to_legend(ui, one));
        });
    }

    /// The range of the data on an axis. Bars stand on zero, and a constant gets some room around it.
    fn bounds(&self, axis: usize) -> [f64; 2] {
        let values = || self.drawn.iter().flat_map(|one| &one.series.points).map(|point| point[axis]);
        let low = values().fold(f64::INFINITY, f64::min);
        let high = values().fold(f64::NEG_INFINITY, f64::max);
        match (self.chart.kind, axis) {
            (ChartKind::Bars, 1) => [0.0, high],
            (ChartKind::Bars | ChartKind::Points, 0) => [low - 0.5, high + 0.5],
            _ if high - low > 1e-9 => [low, high],
            (_, 0) => [low - 1.0, high + 1.0],
            _ => {
                let room = if high == 0.0 { 0.1 } else { 0.1 * high.abs() };
                [low - room, high + room]
            }
        }
    }

    fn add(&self, plot: &mut PlotUi, Drawn { series, label, colour, is_compared }: &Drawn) {
        let points = &series.points;
        match self.chart.kind {
            ChartKind::Bars => {
                let (offset, width) = match (self.has_two_runs, is_compared) {
                    (false, _) => (0.0, 0.7),
                    (true, false) => (-0.2, 0.38),
                    (true, true) => (0.2, 0.38),
                };
                let fill = colour.gamma_multiply(if *is_compared { 0.1 } else { 0.8 });
                let bar = |&[x, y]: &[f64; 2]| Bar::new(x + offset, y).width(width).name(label).fill(fill);
                plot.bar_chart(BarChart::new(label, points.iter().map(bar).collect()).color(*colour));
            }
            ChartKind::Lines if points.len() > 1 => {
                let style = if *is_compared { LineStyle::dashed_dense() } else { LineStyle::Solid };
                plot.line(Line::new(label, points.clone()).color(*colour).width(1.8).style(style));
            }
            _ => plot
                .points(Points::new(label, points.clone()).radius(4.5).filled(!is_compared).color(*colour)),
        }
    }

    /// Adds a sample of the series' mark and its short name, which shows the full name on hover.
    fn add_to_legend(&self, ui: &mut Ui, one: &Drawn) {
        const SAMPLE_WIDTH: f32 = 16.0;
        const GAP: f32 = 5.0;
        let ink = ui.visuals().text_color();
        let font = eframe::egui::FontId::proportional(LEGEND_TEXT_SIZE);
        let text =
            ui.painter().layout(one.label.clone(), font, ink, ui.max_rect().width() - SAMPLE_WIDTH - GAP);
        let (place, response) =
            ui.allocate_exact_size(text.size() + vec2(SAMPLE_WIDTH + GAP, 0.0), Sense::hover());
        let start = place.left_top() + vec2(0.0, 7.0);
        let ends = [start, start + vec2(SAMPLE_WIDTH, 0.0)];
        let centre = start + vec2(SAMPLE_WIDTH / 2.0, 0.0);
        let stroke = Stroke::new(2.0, one.colour);
        let painter = ui.painter();
        match (self.chart.kind, one.is_compared) {
            (ChartKind::Lines, false) => _ = painter.line_segment(ends, stroke),
            (ChartKind::Lines, true) => painter.extend(Shape::dashed_line(&ends, stroke, 4.0, 2.0)),
            (_, false) => _ = painter.circle_filled(centre, 4.5, one.colour),
            (_, true) => _ = painter.circle_stroke(centre, 3.5, stroke),
        }
        painter.galley(place.left_top() + vec2(SAMPLE_WIDTH + GAP, 0.0), text, ink);
        response.on_hover_text(&one.series.name);
    }
}

/// The distance between an axis's marks: 1, 2 or 5 times a power of ten.
fn step(length: f64) -> f64 {
    let least = length / MAX_MARKS;
    let power = 10.0_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0) * power
}

/// Marks an axis at round numbers. egui's own marks are a power of ten apart, which often leaves only one.
fn marks((low, high): (f64, f64), min_step: f64) -> Vec<GridMark> {
    let step = step(high - low).max(min_step);
    let first = (low / step).ceil();
    let values = (0..=MAX_MARKS as u32).map(|index| (first + f64::from(index)) * step);
    // egui fades marks whose step is short on the screen, so each claims the whole axis.
    values.filter(|value| *value <= high).map(|value| GridMark { value, step_size: high - low }).collect()
}

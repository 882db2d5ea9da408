//! Rows of a two-column grid, each of which edits one value.

use eframe::egui::{DragValue, Grid, ScrollArea, Ui};

pub fn grid(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    // Long numbers, as on a map, make it wider than the panel.
    ScrollArea::horizontal().id_salt(name).show(ui, |ui| Grid::new(name).min_col_width(64.0).show(ui, rows));
}

pub fn row(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(contents);
    ui.end_row();
}

/// `step` is the change for each point dragged. Typing counts only once it is finished.
pub fn number(value: &mut f64, step: f64) -> DragValue<'_> {
    let (old, decimals) = (*value, (2.0 - step.log10()).clamp(1.0, 15.0) as usize);
    let shown = move |value: f64| {
        format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    // Leaving a field parses it, and what it shows is rounded.
    let parsed = move |text: &str| {
        if text == shown(old) { Some(old) } else { text.trim().replace(',', ".").parse().ok() }
    };
    let field = DragValue::new(value).speed(step).update_while_editing(false).clamp_existing_to_range(false);
    field.custom_formatter(move |value, _| shown(value)).custom_parser(parsed)
}

pub fn numbers(ui: &mut Ui, values: &mut [f64], step: f64) {
    for value in values {
        ui.add(number(value, step));
    }
}

pub fn degrees(ui: &mut Ui, radians: &mut f64) {
    let mut degrees = radians.to_degrees();
    if ui.add(number(&mut degrees, 1.0).suffix("°")).changed() {
        *radians = degrees.to_radians();
    }
}

/// A value that may be left unstated, with a word for what then applies. Ticking its box states `initial`.
pub fn optional<T>(
    ui: &mut Ui,
    [label, unstated]: [&str; 2],
    value: &mut Option<T>,
    initial: T,
    contents: impl FnOnce(&mut Ui, &mut T),
) {
    let mut is_stated = value.is_some();
    if ui.checkbox(&mut is_stated, label).changed() {
        *value = is_stated.then_some(initial);
    }
    ui.horizontal(|ui| match value {
        Some(value) => contents(ui, value),
        None => drop(ui.weak(unstated)),
    });
    ui.end_row();
}

//! Rows of widgets for the keys of any object of a scene, made from its schema.

use eframe::egui::{
    Align, Button, Checkbox, ComboBox, DragValue, Label, Layout, RichText, TextEdit, Ui, Vec2,
};
use serde_json::Value;
use splinebend::io::Document;

use crate::edit::items::listed;
use crate::edit::keys::{Choice, FileKind, Key, Kind, List, Values};

/// In points.
const ROW_HEIGHT: f32 = 20.0;
const LABEL_WIDTH: f32 = 118.0;
const INDENT: f32 = 14.0;
const TEXT_WIDTH: f32 = 140.0;

pub struct Form<'a> {
    pub document: &'a Document,
    /// The item's own name, which none of its keys can refer to.
    pub own_name: Option<(List, &'a str)>,
    /// Only keys that have this in their names are shown, with the keys within them.
    pub filter: &'a str,
    /// The change in a distance for each point dragged.
    pub distance_step: f64,
    /// Set to the path of a key, such as `/extrude/texture`, when the user asks to choose its file.
    pub wanted_file: Option<(String, FileKind)>,
}

impl Form<'_> {
    pub fn show(&mut self, ui: &mut Ui, keys: &[Key], values: &mut Values) {
        self.object(ui, "", keys, values, false);
    }

    fn object(&mut self, ui: &mut Ui, path: &str, keys: &[Key], values: &mut Values, shows_all: bool) {
        let is_enabled = |key: &Key| {
            values.contains_key(key.name)
                || key.is_offered(keys, values) && (self.document.ground.is_some() || !key.needs_ground())
        };
        let mut rows = Vec::from_iter(
            keys.iter().filter(|key| !matches!(key.kind, Kind::Items)).map(|key| (key, is_enabled(key))),
        );
        // Those that do not apply go last.
        rows.sort_by_key(|(_, is_enabled)| !is_enabled);
        for (key, is_enabled) in rows {
            let is_wanted = shows_all || key.name.contains(self.filter);
            if !is_wanted && !self.has_wanted_key(&key.kind) {
                continue;
            }
            let path = format!("{path}/{}", key.name);

            ui.push_id(key.name, |ui| {
                ui.add_enabled_ui(is_enabled, |ui| ui.horizontal_top(|ui| self.row(ui, &path, key, values)));
                if let (Kind::Object(inner), Some(Value::Object(values))) =
                    (&key.kind, values.get_mut(key.name))
                {
                    self.object(ui, &path, inner, values, is_wanted);
                }
            });
        }
    }

    fn has_wanted_key(&self, kind: &Kind) -> bool {
        matches!(kind, Kind::Object(inner) if inner.iter().any(|key| key.name.contains(self.filter)))
    }

    /// A key that may be left out has a box to tick. Until it is ticked, its help is shown in place of a value.
    fn row(&mut self, ui: &mut Ui, path: &str, key: &Key, values: &mut Values) {
        let mut is_stated = values.contains_key(key.name);
        let label = ui.allocate_ui_with_layout(
            Vec2::new(LABEL_WIDTH, ROW_HEIGHT),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_size(Vec2::new(LABEL_WIDTH, ROW_HEIGHT));
                ui.add_space(INDENT * (path.matches('/').count() - 1) as f32);
                if key.is_required {
                    ui.add_space(ui.spacing().icon_width + ui.spacing().icon_spacing);
                    ui.label(key.name)
                } else {
                    ui.add(Checkbox::new(&mut is_stated, key.name))
                }
            },
        );
        if label.inner.on_hover_text(key.help()).on_disabled_hover_text(key.help()).changed() {
            match is_stated {
                true if key.name == "name" => {
                    values.insert(key.name.into(), self.own_name.map_or("", |(_, name)| name).into())
                }
                true => values.insert(key.name.into(), key.initial(&|list| self.first_name(list))),
                false => values.remove(key.name),
            };
        }
        if let Some(value) = values.get_mut(key.name).filter(|_| !matches!(key.kind, Kind::Object(_))) {
            ui.vertical(|ui| self.value(ui, path, key, &key.kind, value));
        } else {
            ui.horizontal(|ui| {
                ui.set_min_height(ROW_HEIGHT);
                ui.add(Label::new(RichText::new(key.help()).weak()).truncate());
            });
        }
    }

    /// `kind` is that of the key, or of one item of its list.
    fn value(&mut self, ui: &mut Ui, path: &str, key: &Key, kind: &Kind, value: &mut Value) {
        match kind {
            Kind::List { of, count } => return self.list(ui, path, key, (of, *count), value),
            Kind::Numbers { count, may_be_one: true } => return self.one_or_each(ui, key, *count, value),
            _ => {}
        }
        ui.horizontal(|ui| match kind {
            Kind::Boolean => {
                ui.selectable_value(value, true.into(), "yes");
                ui.selectable_value(value, false.into(), "no");
            }
            Kind::Number { is_whole } => {
                if !value.is_null() {
                    self.numbers(ui, key, std::slice::from_mut(value), *is_whole);
                }
                if key.allows_none() && ui.selectable_label(value.is_null(), "none").clicked() {
                    *value = if value.is_null() {
                        key.initial(&|list| self.first_name(list))
                    } else {
                        Value::Null
                    };
                }
            }
            Kind::Numbers { .. } => {
                if let Some(all) = value.as_array_mut() {
                    self.numbers(ui, key, all, false);
                }
            }
            Kind::Text | Kind::File(_) => {
                if let Some(typed) = text_field(ui, value.as_str().unwrap_or_default()) {
                    *value = typed.into();
                }
                if let Kind::File(kind) = kind
                    && ui.button("…").on_hover_text("Choose a file").clicked()
                {
                    self.wanted_file = Some((path.into(), *kind));
                }
            }
            Kind::Name(list) => {
                combo_box(value.as_str().unwrap_or_default().into()).show_ui(ui, |ui| {
                    for name in self.names(*list) {
                        ui.selectable_value(value, name.into(), name);
                    }
                });
            }
            Kind::Choice(choices) => self.choice(ui, path, choices, value),
            Kind::List { .. } | Kind::Object(_) | Kind::Items => {}
        });
    }

    fn choice(&mut self, ui: &mut Ui, path: &str, choices: &[Choice], value: &mut Value) {
        let chosen = choices.iter().find(|choice| choice.is_form_of(value));
        combo_box(chosen.map(Choice::label).unwrap_or_default()).show_ui(ui, |ui| {
            for choice in choices {
                let is_chosen = choice.is_form_of(value);
                if ui.selectable_label(is_chosen, choice.label()).on_hover_text(choice.help()).clicked()
                    && !is_chosen
                {
                    *value = choice.initial(&|list| self.first_name(list));
                }
            }
        });
        if let Some(Choice::Keyed(key, _)) = chosen
            && let Some(inner) = value.get_mut(key.name)
        {
            ui.vertical(|ui| self.value(ui, path, key, &key.kind, inner));
        }
    }

    /// An item to a line. One with no fixed count can grow and shrink.
    fn list(
        &mut self,
        ui: &mut Ui,
        path: &str,
        key: &Key,
        (of, count): (&Kind, Option<usize>),
        value: &mut Value,
    ) {
        // A file may state a list of one as that one.
        let old = value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
        let (mut items, mut removed) = (old.clone(), None);
        for (index, item) in items.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                ui.push_id(index, |ui| self.value(ui, path, key, of, item));
                if count.is_none()
                    && ui
                        .add_enabled(old.len() > 1, Button::new("−"))
                        .on_hover_text("Remove this one")
                        .clicked()
                {
                    removed = Some(index);
                }
            });
        }
        if let Some(index) = removed {
            items.remove(index);
        }
        if count.is_none() && ui.button("+").on_hover_text("Add another").clicked() {
            items.push(items.last().cloned().unwrap_or_else(|| of.blank(&|list| self.first_name(list))));
        }
        if items != old {
            *value = items.into();
        }
    }

    /// One field that scales them all, and below it one for each.
    fn one_or_each(&self, ui: &mut Ui, key: &Key, count: usize, value: &mut Value) {
        let old = value.as_array().cloned().unwrap_or_else(|| vec![value.clone(); count]);
        let (mut all, mut each) = ([old[0].clone()], old.clone());
        ui.horizontal(|ui| {
            self.numbers(ui, key, &mut all, false);
            ui.weak("all together");
        });
        ui.horizontal(|ui| self.numbers(ui, key, &mut each, false));
        if let (Some(from), Some(to), true) = (old[0].as_f64(), all[0].as_f64(), all[0] != old[0]) {
            let scaled = |own: f64| if from == 0.0 || own == from { to } else { own * to / from };
            *value = old.iter().filter_map(Value::as_f64).map(scaled).collect();
        } else if each != old {
            *value = each.into();
        }
    }

    fn numbers(&self, ui: &mut Ui, key: &Key, values: &mut [Value], is_whole: bool) {
        for value in values {
            let old = value.as_f64().unwrap_or_default();
            let step = match key.unit() {
                _ if is_whole => 0.1,
                "°" => 1.0,
                "units" => self.distance_step,
                _ => 0.01,
            };
            let mut new = old;
            ui.add(number(&mut new, step, is_whole)).on_hover_text(key.help());
            if new != old && new.is_finite() {
                *value = if is_whole { (new.round() as u64).into() } else { new.into() };
            }
        }
        ui.weak(key.unit());
    }

    fn names(&self, list: List) -> impl Iterator<Item = &str> {
        listed(self.document, list)
            .into_iter()
            .map(|(_, name)| name)
            .filter(move |&name| self.own_name != Some((list, name)))
    }

    /// The name that a key gets when it is ticked. The ground comes last, since it is slow to bend and seldom meant.
    pub fn first_name(&self, list: List) -> String {
        let is_ground = |name: &&str| list == List::Meshes && self.document.ground.as_deref() == Some(name);
        self.names(list).min_by_key(is_ground).unwrap_or_default().into()
    }
}

fn combo_box(shown: String) -> ComboBox<'static> {
    ComboBox::from_id_salt("choice").selected_text(shown).truncate()
}

/// `step` is the change for each point dragged. Typing counts only once it is finished.
pub fn number(value: &mut f64, step: f64, is_whole: bool) -> DragValue<'_> {
    // A value that is smaller than a step still shows three digits.
    let (old, finest) = (*value, if *value == 0.0 { step } else { step.min(value.abs()) });
    let decimals = (2.0 - finest.log10().floor()).clamp(1.0, 15.0) as usize;
    let shown = move |value: f64| match is_whole {
        true => format!("{value:.0}"),
        false => format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned(),
    };
    // Leaving a field parses it, and what it shows is rounded.
    let parsed = move |text: &str| {
        if text == shown(old) { Some(old) } else { text.trim().replace(',', ".").parse().ok() }
    };
    let field = DragValue::new(value).speed(step).update_while_editing(false).clamp_existing_to_range(false);
    field.custom_formatter(move |value, _| shown(value)).custom_parser(parsed)
}

/// Shows a text, and gives its successor once the user has finished typing that.
pub fn text_field(ui: &mut Ui, text: &str) -> Option<String> {
    let id = ui.make_persistent_id("text");
    let unfinished = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut typed = unfinished.unwrap_or_else(|| text.into());
    let field = ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(TEXT_WIDTH));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    let is_cancelled = ui.input(|input| input.key_pressed(eframe::egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && typed != text).then_some(typed)
}

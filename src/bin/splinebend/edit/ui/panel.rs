//! The panel on the right: the keys of whatever is selected.

use std::sync::{Arc, Weak};

use eframe::egui::{Id, Label, RichText, ScrollArea, TextEdit, Ui};
use glam::DVec3;
use splinebend::io::Document;
use splinebend::io::document::NodeKeys;

use super::Editor;
use super::commands::Command;
use super::dialogs::Purpose;
use super::form::{Form, text_field};
use crate::Result;
use crate::edit::items::{Item, from_values, listed, to_values};
use crate::edit::keys::{Key, NODE, SetAside, Values};
use crate::edit::nodes::{self, node_at};
use crate::messages::counted;

/// What the panel remembers of the item that it shows.
#[derive(Default)]
pub struct PanelState {
    item: Item,
    pub filter: String,
    set_aside: SetAside,
    /// The keys as the panel last left them. After any other change, what it set aside may belong to another item.
    left: Weak<Document>,
}

pub fn filter_id() -> Id {
    Id::unique("find a key")
}

impl Editor {
    pub(super) fn show_panel(&mut self, ui: &mut Ui) {
        let item = self.bench.draft.selection().item.clone();
        if item != self.panel.item {
            self.panel = PanelState { item: item.clone(), ..PanelState::default() };
        }
        ui.add_space(4.0);
        // Widgets are known by the item's place and not its name, so that a click which ends a renaming is not lost.
        let document = self.bench.draft.document();
        let place = item.name(document).map(|(list, _)| {
            (list as u8, listed(document, list).iter().position(|(other, _)| *other == item))
        });
        ui.push_id(place, |ui| self.show_heading(ui, &item));
        ui.add(
            TextEdit::singleline(&mut self.panel.filter)
                .id(filter_id())
                .hint_text("Find a key")
                .desired_width(f32::INFINITY),
        );
        ui.separator();
        ScrollArea::both().id_salt(place).auto_shrink(false).show(ui, |ui| {
            let shown = self.show_node(ui).and(ui.push_id(place, |ui| self.show_keys(ui, &item)).inner);
            self.report(shown);
        });
    }

    fn show_heading(&mut self, ui: &mut Ui, item: &Item) {
        let name = item.name(self.bench.draft.document()).map(|(_, name)| name.to_owned());
        ui.horizontal(|ui| {
            ui.heading(match item {
                Item::Scene => "Scene",
                Item::Mesh(_) => "Mesh",
                Item::Spline(_) => "Spline",
                Item::Bend(_) => "Bend",
            });
            if let Some(name) = name {
                self.waiting.extend(
                    text_field(ui, &name).map(|new| Command::Rename(item.clone(), new.trim().into())),
                );
                self.buttons(ui, &[Command::Duplicate, Command::Remove]);
            }
        });
        ui.horizontal(|ui| {
            ui.add(Label::new(RichText::new(self.summary(item)).weak()).truncate());
            if matches!(item, Item::Spline(_)) && self.bench.draft.selected_spline_nodes().is_empty() {
                self.buttons(ui, &[Command::MakeNodes]);
            }
        });
    }

    /// What the last build made of an item.
    fn summary(&self, item: &Item) -> String {
        let stage = self.bench.stage();
        match item {
            Item::Scene => format!("{} when bent", counted(stage.vertices as usize, "vertex", "vertices")),
            Item::Mesh(name) => stage.mesh_bounds.get(name).map_or(String::new(), |[low, high]| {
                let DVec3 { x, y, z } = high - low;
                format!("{x:.3} long, {y:.3} high and {z:.3} wide")
            }),
            Item::Spline(name) => {
                let (paths, length) = stage
                    .paths_of(name)
                    .fold((0, 0.0), |(paths, length), (_, path)| (paths + 1, length + path.length()));
                match self.bench.draft.selected_spline_nodes().len() {
                    0 => format!("{}, {length:.2} long", counted(paths, "path", "paths")),
                    nodes => format!("{nodes} nodes, {length:.2} long"),
                }
            }
            Item::Bend(index) => {
                let parts = stage.bends.get(*index).into_iter().flatten();
                let copies: u64 = parts.filter_map(|&part| stage.set.copy_count(part).ok()).sum();
                counted(copies as usize, "copy", "copies")
            }
        }
    }

    /// Shows some values, and gives them back as the user has left them.
    fn show_form(&mut self, ui: &mut Ui, item: &Item, keys: &[Key], old: &Values) -> Values {
        let (document, orbit) = (self.bench.draft.document(), self.viewport.orbit);
        let mut form = Form {
            document,
            own_name: item.name(document),
            filter: &self.panel.filter.trim().to_lowercase().replace(' ', "_"),
            distance_step: 10f64.powf(orbit.point_size(orbit.target).log10().round()),
            wanted_file: None,
        };
        let mut new = old.clone();
        form.show(ui, keys, &mut new);
        self.waiting.extend(
            form.wanted_file.map(|(path, kind)| Command::Choose(Purpose::Key(item.clone(), path, kind))),
        );
        new
    }

    fn show_keys(&mut self, ui: &mut Ui, item: &Item) -> Result<()> {
        let old = item.values(self.bench.draft.document())?;
        let mut new = self.show_form(ui, item, item.keys(), &old);
        if new == old {
            return Ok(());
        }
        if !self.panel.left.ptr_eq(&Arc::downgrade(self.bench.draft.document())) {
            self.panel.set_aside = SetAside::default();
        }
        self.panel.set_aside.settle(item.keys(), &old, &mut new);
        self.bench.draft.edit(|document, _| item.set_values(document, new))?;
        self.panel.left = Arc::downgrade(self.bench.draft.document());
        Ok(())
    }

    /// The keys of the node that was selected last. A change to them is made in every selected node.
    fn show_node(&mut self, ui: &mut Ui) -> Result<()> {
        let selection = self.bench.draft.selection().clone();
        let Some(&index) = selection.nodes.last() else { return Ok(()) };
        ui.horizontal(|ui| {
            ui.strong(match selection.nodes.len() {
                1 => format!("Node {index}"),
                count => format!("{count} nodes"),
            });
            self.buttons(ui, &[Command::AddNode, Command::InsertNode, Command::DeleteNodes]);
        });
        let old = self.bench.draft.selected_spline_nodes()[index].clone();
        let values = to_values(&old)?;
        let new = ui
            .push_id((&selection.item, index), |ui| self.show_form(ui, &selection.item, &NODE, &values))
            .inner;
        ui.separator();
        if new == values {
            return Ok(());
        }
        let new: NodeKeys = from_values(new)?;
        let moved = DVec3::from(new.position) - DVec3::from(old.position);
        let count_handles = |node: &NodeKeys| node.handle_in.iter().chain(&node.handle_out).count();
        if count_handles(&new) > count_handles(&old) {
            return nodes::state_handles(&mut self.bench.draft);
        }
        nodes::edit(&mut self.bench.draft, |nodes, selected| {
            selected.iter().try_for_each(|&other| {
                let position = DVec3::from(nodes[other].position);
                nodes::change(&mut nodes[other], &old, &new)?;
                if other != index && moved != DVec3::ZERO {
                    nodes[other].position = node_at(position + moved).position;
                }
                Ok(())
            })
        })
    }
}

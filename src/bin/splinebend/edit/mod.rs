//! `splinebend edit`. Only `ui` knows of windows and widgets.
//!
//! Each edit changes the keys of a [`Draft`](draft::Draft). Another thread builds those keys into a
//! [`Stage`](stage::Stage), which is what the window draws. A [`Workbench`](workbench::Workbench) holds the two together.

mod adding;
mod draft;
mod guide;
mod items;
mod jobs;
mod keys;
mod mirror;
mod nodes;
mod orbit;
mod pointer;
mod stage;
mod surface;
mod task;
#[cfg(test)]
mod tests;
mod ui;
mod workbench;

use crate::Result;
use crate::args::EditArgs;

pub fn run(args: &EditArgs) -> Result<()> {
    let draft = args.scene.as_deref().map_or_else(draft::Draft::untitled, draft::Draft::open)?;
    ui::run(workbench::Workbench::new(draft, args.read.options())?)
}

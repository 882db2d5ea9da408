//! `splinebend edit`. Only `ui` knows of windows and widgets.

mod baking;
mod document;
mod nodes;
mod orbit;
mod pointer;
#[cfg(test)]
mod tests;
mod ui;

use crate::Result;
use crate::args::EditArgs;

pub fn run(args: &EditArgs) -> Result<()> {
    ui::run(document::Document::open(&args.scene, args.read.options())?)
}

//! The plugin in whole Bevy apps. All but `headless` and `faults` need an adapter.

mod faults;
mod fixtures;
mod harness;
mod headless;
mod lifetime;
mod motion;
mod pictures;
mod slabs;
mod vertices;

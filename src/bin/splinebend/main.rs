//! The `splinebend` command: a client of the library's public API, and nothing more.

mod args;
mod bake;
mod info;
mod messages;
mod render;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;

/// Any failure is shown to the user and ends the command with status 1.
type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Bake(args) => bake::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Info => info::run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            messages::error(error);
            ExitCode::FAILURE
        }
    }
}

//! The `splinebend` command: a client of the library's public API, and nothing more.

mod args;
mod bake;
mod import;
mod info;
mod keys;
mod messages;
mod render;
mod report;

use std::process::ExitCode;

use args::{Cli, Command};

/// Any failure is shown to the user and ends the command with status 1.
type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let outcome = match Cli::parse_or_exit().command {
        Command::Bake(args) => bake::bake(&args),
        Command::Bend(args) => bake::bend(&args),
        Command::Import(args) => import::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Render(args) => render::run(&args).map(|()| ExitCode::SUCCESS),
        Command::Info => info::run().map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        messages::error(error);
        ExitCode::FAILURE
    })
}

//! The `splinebend` command: a client of the library's public API, and nothing more.

mod adapters;
mod args;
mod bake;
mod check;
#[cfg(feature = "editor")]
mod edit;
mod import;
mod info;
mod interrupt;
mod key_values;
mod keys;
mod messages;
mod preview;
mod render;
mod report;
mod schema;

use std::process::ExitCode;

use args::{Cli, Command};

/// Any failure is shown to the user and ends the command with status 1.
type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    run(Cli::parse_or_exit().command).unwrap_or_else(|error| {
        messages::error(error);
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode> {
    interrupt::tidy_on_interrupt()?;
    match command {
        Command::Bake(args) => return bake::bake(&args),
        Command::Bend(args) => return bake::bend(&args),
        Command::Check(args) => return check::run(&args),
        Command::Import(args) => import::run(&args)?,
        Command::Render(args) => render::run(&args)?,
        #[cfg(feature = "editor")]
        Command::Edit(args) => edit::run(&args)?,
        #[cfg(not(feature = "editor"))]
        Command::Edit(_) => {
            return Err("this build has no editor; install it with `--features editor`".into());
        }
        Command::Info(args) => match &args.file {
            Some(file) => info::run(file, &args)?,
            None => adapters::run()?,
        },
        Command::Completions { shell } => Cli::print_completions(shell)?,
    }
    Ok(ExitCode::SUCCESS)
}

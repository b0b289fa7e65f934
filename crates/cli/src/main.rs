//! The `whyplan` command: files or standard input in, a report out.

mod accept;
mod analysis;
mod checkout;
mod ci;
mod config;
mod explain;
mod formats;
mod gate;
mod git;
mod input;
mod options;
mod output;
mod review;
mod settings;
mod sources;
mod stored;
mod text;
mod topics;
mod trust;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::checkout::Checkout;
use crate::options::{Command, Options};
use crate::output::{print, print_coloured, tell};
use crate::review::{Ending, Review};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The analysis needs the pages that the input leaves, so none goes back to the system.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    let options = Options::parse();
    let outcome = match &options.command {
        Some(command) => run_command(command),
        None if options.ci.post || options.ci.ci => Ok(ci::run(&options)),
        None => run_review(&options),
    };
    let ending = outcome.unwrap_or_else(|message| {
        tell(&message);
        Ending::Unusable
    });
    ExitCode::from(ending as u8)
}

fn run_command(command: &Command) -> Result<Ending, String> {
    match command {
        Command::Explain {
            name,
            format,
            providers,
        } => {
            print_coloured(&explain::render(
                name.as_deref(),
                *format,
                providers,
                text::width(),
            )?)?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Options::command(), "whyplan", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(Ending::Passed)
}

fn run_review(options: &Options) -> Result<Ending, String> {
    let checkout = Checkout::without_pull_request();
    let trusted = trust::load(options, &checkout, None)?;
    trusted.notes.iter().for_each(|note| tell(note));
    let review = Review::make(options, trusted, &checkout)?;
    formats::save_all(&review, options)?;
    formats::print_plainly(&review, options)?;
    if let Some(why) = review.failure() {
        tell(&format!("the gate fails: {why}"));
        return Ok(Ending::GateFailed);
    }
    Ok(Ending::Passed)
}

//! The `whyplan` command: files or standard input in, a report out.

mod accept;
mod config;
mod explain;
mod gate;
mod git;
mod input;
mod options;
mod output;
mod settings;
mod sources;
mod text;
mod topics;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use whyplan_analysis::{Input, Knowledge, Report, Values, analyse_with};
use whyplan_report::html;
use whyplan_report::link::{DISCLOSURE, DISCLOSURE_WITHOUT_VALUES};
use whyplan_report::markdown::{self, Links};

use crate::config::Config;
use crate::options::{Command, Format, Options};
use crate::output::{print, print_coloured, print_json, tell};
use crate::settings::Settings;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const GATE_FAILED: u8 = 1;
/// Bad usage or unreadable input. clap uses the same status.
const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    let options = Options::parse();
    let outcome = match &options.command {
        Some(command) => run_command(command),
        None => review(&options),
    };
    outcome.unwrap_or_else(|message| {
        tell(&message);
        ExitCode::from(UNUSABLE)
    })
}

fn run_command(command: &Command) -> Result<ExitCode, String> {
    match command {
        Command::Explain { name } => {
            print_coloured(&explain::render(name.as_deref(), text::width())?)?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Options::command(), "whyplan", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn review(options: &Options) -> Result<ExitCode, String> {
    let config = Config::load(options.config.as_deref())?;
    let settings = Settings::new(options, &config)?;
    let mut inputs = input::read_all(options)?;
    inputs.extend(
        options
            .providers
            .iter()
            .map(|(name, version)| Input::provider_version(name, version)),
    );
    let values = if settings.no_values {
        Values::LeftOut
    } else {
        Values::Shown
    };
    let knowledge = Knowledge::built_in().with_team(config.facts);
    let mut report = analyse_with(inputs, &knowledge, values)
        .and_then(|analysed| analysed.into_report())
        .map_err(|error| error.to_string())?;
    if report.is_reopened && settings.no_values {
        report = report.without_values();
    }
    accept::mark(&mut report, &config.accept);

    print_report(&report, options, &settings)?;
    if let Some(why) = gate::failure(&report, &settings.fail_on) {
        tell(&format!("the gate fails: {why}"));
        return Ok(ExitCode::from(GATE_FAILED));
    }
    Ok(ExitCode::SUCCESS)
}

fn print_report(report: &Report, options: &Options, settings: &Settings) -> Result<(), String> {
    let links = settings.viewer.as_ref().map(|viewer| Links::To {
        viewer,
        limit: settings.link_limit,
    });
    match options.format {
        Format::Text => print_coloured(&text::render(report, text::width(), options.verbose)),
        Format::Json => print_json(report),
        Format::Markdown => {
            let links = links.unwrap_or(Links::Never);
            print(&markdown::render(
                report,
                Some(settings.comment_limit),
                &links,
            ))
        }
        Format::Html => print(&html::render(report, &links.unwrap_or(Links::Never))),
        Format::Link => print_links(report, settings),
    }
}

fn print_links(report: &Report, settings: &Settings) -> Result<(), String> {
    let limit = settings.link_limit;
    let links = match &settings.viewer {
        Some(viewer) => viewer.links(report, limit),
        None => Vec::new(),
    };
    let Some(first) = links.first() else {
        return Err(format!(
            "no link fits in {limit} characters. Raise --link-limit."
        ));
    };
    if settings.no_values {
        tell(DISCLOSURE_WITHOUT_VALUES);
    } else {
        tell(&format!("{DISCLOSURE} --no-values leaves the values out."));
    }
    if first.story.is_some() {
        tell("The report is too large for one link, so each line is one of the worst stories.");
    } else if let Some(sentence) = &first.left_out {
        tell(sentence);
    }
    let lines: String = links.iter().map(|link| format!("{}\n", link.url)).collect();
    print(&lines)
}

//! The `whyplan` command: files or standard input in, a report out.

mod config;
mod explain;
mod gate;
mod input;
mod options;
mod text;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use whyplan_analysis::{Input, Report, Values, analyse_with};
use whyplan_report::link::{DISCLOSURE, DISCLOSURE_WITHOUT_VALUES};
use whyplan_report::markdown::{self, Links};
use whyplan_report::prose::printable;

use crate::config::Config;
use crate::options::{Command, Format, Options, Settings};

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
        Command::Explain { kind } => print(
            anstream::stdout(),
            &text::paragraphs(&explain::paragraphs(kind.as_deref()), text::width()),
        )?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Options::command(), "whyplan", &mut script);
            print(io::stdout(), &String::from_utf8_lossy(&script))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn review(options: &Options) -> Result<ExitCode, String> {
    let config = Config::load(options.config.as_deref())?;
    let settings = Settings::new(options, &config)?;
    let mut inputs = input::read_all(&options.files)?;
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
    let mut report = analyse_with(inputs, &config.facts.over_built_in(), values)
        .and_then(|analysed| analysed.into_report())
        .map_err(|error| error.to_string())?;
    if report.is_reopened && settings.no_values {
        report = report.without_values();
    }
    gate::accept(&mut report, &config.accept);

    let links = |otherwise| {
        settings
            .viewer
            .as_ref()
            .map_or(otherwise, |viewer| Links::To {
                viewer,
                limit: settings.link_limit,
            })
    };
    match options.format {
        Format::Text => print(
            anstream::stdout(),
            &text::render(&report, text::width(), options.verbose),
        )?,
        Format::Json => print_json(&report)?,
        Format::Markdown => print(
            io::stdout(),
            &markdown::render(
                &report,
                Some(settings.comment_limit),
                &links(Links::NoViewer),
            ),
        )?,
        Format::Html => print(
            io::stdout(),
            &whyplan_report::html::render(&report, &links(Links::Never)),
        )?,
        Format::Link => print(io::stdout(), &link_lines(&report, &settings)?)?,
    }
    let failure = gate::failure(&report, &settings.fail_on)
        .inspect(|why| tell(&format!("the gate fails: {why}")));
    Ok(if failure.is_some() {
        ExitCode::from(GATE_FAILED)
    } else {
        ExitCode::SUCCESS
    })
}

fn link_lines(report: &Report, settings: &Settings) -> Result<String, String> {
    let links = settings
        .viewer
        .as_ref()
        .map(|viewer| viewer.links(report, settings.link_limit))
        .unwrap_or_default();
    let first = links.first().ok_or_else(|| {
        format!(
            "no link fits in {} characters. Raise --link-limit.",
            settings.link_limit
        )
    })?;
    tell(&if settings.no_values {
        DISCLOSURE_WITHOUT_VALUES.into()
    } else {
        format!("{DISCLOSURE} --no-values leaves the values out.")
    });
    match first.story {
        Some(_) => {
            tell("The report is too large for one link, so each line is one of the worst stories.")
        }
        None => first.left_out.iter().for_each(|sentence| tell(sentence)),
    }
    Ok(links.iter().map(|link| format!("{}\n", link.url)).collect())
}

fn print(mut out: impl Write, text: &str) -> Result<(), String> {
    check_written(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

fn print_json(report: &Report) -> Result<(), String> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    check_written(report.write_json(&mut out))?;
    print(out, "\n")
}

fn check_written(outcome: io::Result<()>) -> Result<(), String> {
    match outcome {
        // With a closed pipe the reader has all that it wants, as with `| head`.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

fn tell(message: &str) {
    let _ = writeln!(
        io::stderr(),
        "whyplan: {}",
        printable(message.trim_end(), &['\n'])
    );
}

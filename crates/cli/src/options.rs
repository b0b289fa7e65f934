//! The command line. Flags and exit statuses are a public contract.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Parser, Subcommand, ValueEnum, ValueHint};
use whyplan_report::link::{self, Viewer};
use whyplan_report::markdown;

use crate::config::Config;
use crate::gate::Threshold;

const EXAMPLES: &str = "\
Examples:
  terraform plan -out=tfplan && whyplan tfplan
  terraform plan | whyplan
  whyplan plan.json .terraform.lock.hcl
  whyplan tfplan --fail-on high,version-loss
  whyplan tfplan --format markdown --viewer-url https://example.com/whyplan/
  whyplan explain deferred-read

Exit status: 0, a report was made; 1, --fail-on matched; 2, bad usage or unreadable input.";

/// Explains which changes in a Terraform or OpenTofu plan are dangerous, why each is there, and how to fix it.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Plans in any form and their lock files, or one stored report. With none, or `-`, reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub files: Vec<PathBuf>,

    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// In text, show the evidence, every change and every attribute
    #[arg(short, long)]
    pub verbose: bool,

    /// A provider's release, where there is no lock file at hand
    #[arg(long = "provider", value_name = "NAME=VERSION", value_parser = provider_version)]
    pub providers: Vec<(String, String)>,

    /// Exit with 1 at this severity or worse, at these risk kinds, or if the input is incomplete
    #[arg(long, value_name = "SEVERITY|RISK", value_delimiter = ',')]
    fail_on: Vec<Threshold>,

    /// Where the page is hosted, for links. There is no public one
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    viewer_url: Option<Viewer>,

    /// The most characters in one link [default: 4000]
    #[arg(long, value_name = "N")]
    link_limit: Option<usize>,

    /// The most characters of Markdown [default: 65536]
    #[arg(long, value_name = "N")]
    comment_limit: Option<usize>,

    /// Leave out all values, and keep addresses, attribute names, causes and risks
    #[arg(long)]
    no_values: bool,

    /// Options, your own facts and accepted findings [default: whyplan.toml, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Explain a kind of cause or risk, or list them all
    Explain {
        #[arg(value_parser = PossibleValuesParser::new(crate::explain::names()))]
        kind: Option<String>,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For programs, and the form in which a report is stored
    Json,
    /// For a pull-request comment
    Markdown,
    /// One file with no scripts, for a CI artifact
    Html,
    /// A link that opens the review in the page
    Link,
}

/// The options that `whyplan.toml` can hold too. A flag wins.
pub struct Settings {
    pub fail_on: Vec<Threshold>,
    pub viewer: Option<Viewer>,
    pub link_limit: usize,
    pub comment_limit: usize,
    pub no_values: bool,
}

impl Settings {
    pub fn new(options: &Options, config: &Config) -> Result<Self, String> {
        let fail_on = config
            .fail_on
            .iter()
            .map(|name| name.parse())
            .collect::<Result<_, _>>()
            .map_err(|error| format!("fail_on in the configuration: {error}"))?;
        let viewer = config
            .viewer_url
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|error| format!("viewer_url in the configuration: {error}"))?;
        let settings = Self {
            fail_on: if options.fail_on.is_empty() {
                fail_on
            } else {
                options.fail_on.clone()
            },
            viewer: options.viewer_url.clone().or(viewer),
            link_limit: options
                .link_limit
                .or(config.link_limit)
                .unwrap_or(link::DEFAULT_LIMIT),
            comment_limit: options
                .comment_limit
                .or(config.comment_limit)
                .unwrap_or(markdown::DEFAULT_LIMIT),
            no_values: options.no_values || config.no_values,
        };
        if settings.comment_limit < markdown::SMALLEST_LIMIT {
            return Err(format!(
                "the comment limit must be at least {}",
                markdown::SMALLEST_LIMIT
            ));
        }
        if options.format == Format::Link && settings.viewer.is_none() {
            return Err("a link needs --viewer-url. There is no public page: host the output of `make dist`, and give its address.".into());
        }
        Ok(settings)
    }
}

fn provider_version(text: &str) -> Result<(String, String), &'static str> {
    let (name, version) = text.split_once('=').ok_or("write it as in aws=5.25.0")?;
    let version =
        whyplan_report::prose::release_number(version).ok_or("a version looks like 5.25.0")?;
    Ok((name.to_owned(), version.to_owned()))
}

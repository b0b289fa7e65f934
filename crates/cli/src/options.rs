//! The command line. Flags and exit statuses are a public contract.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Parser, Subcommand, ValueEnum, ValueHint};
use whyplan_report::link::Viewer;
use whyplan_report::prose::release_number;

use crate::gate::Threshold;
use crate::topics;

const EXAMPLES: &str = "\
Examples:
  terraform plan -out=tfplan && whyplan tfplan
  terraform plan | whyplan
  whyplan plan.json .terraform.lock.hcl
  whyplan tfplan --since origin/main
  whyplan plan.txt infra/ --diff change.diff
  whyplan tfplan --fail-on high,version-loss
  whyplan tfplan --format markdown --viewer-url https://example.com/whyplan/
  whyplan explain deferred-read

Exit status: 0, a report was made; 1, --fail-on matched; 2, bad usage or unreadable input.";

/// Explains which changes in a Terraform or OpenTofu plan are dangerous, why each is there, and how
/// to fix it.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
pub struct Options {
    #[command(subcommand)]
    pub command: Option<Command>,

    /// Plans in any form, their lock files and sources (files or a folder), or one stored report.
    /// With none, or `-`, reads standard input
    #[arg(value_name = "FILE", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    /// The edit that was planned, as a unified diff. An empty file: nothing was edited
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub diff: Option<PathBuf>,

    /// Ask git for the edit since the merge base with REF, and find the sources
    #[arg(long, value_name = "REF", conflicts_with = "diff")]
    pub since: Option<String>,

    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// In text, show the evidence, every change and every attribute
    #[arg(short, long)]
    pub verbose: bool,

    /// A provider's release, where there is no lock file at hand
    #[arg(long = "provider", value_name = "NAME=VERSION", value_parser = provider_version)]
    pub providers: Vec<(String, String)>,

    /// Exit with 1 at this severity or worse, at these risk kinds, at a change that the diff does not
    /// ask for (`unedited`), or if the input is incomplete
    #[arg(long, value_name = "SEVERITY|RISK|unedited", value_delimiter = ',')]
    pub fail_on: Vec<Threshold>,

    /// Where the page is hosted, for links. There is no public one
    #[arg(long, value_name = "URL", value_hint = ValueHint::Url)]
    pub viewer_url: Option<Viewer>,

    /// The most characters in one link [default: 4000]
    #[arg(long, value_name = "N")]
    pub link_limit: Option<usize>,

    /// The most characters of Markdown [default: 65536]
    #[arg(long, value_name = "N")]
    pub comment_limit: Option<usize>,

    /// Leave out all values, and keep addresses, attribute names, causes and risks
    #[arg(long)]
    pub no_values: bool,

    /// Options, your own facts and accepted findings [default: whyplan.toml, if there is one]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub config: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Explain a rule, or a kind of cause or risk, or list them all
    Explain {
        /// A rule's id, or the name of a kind
        #[arg(value_parser = TopicName, hide_possible_values = true)]
        name: Option<String>,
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

/// Gives shells the names to complete, but takes any: clap's own error would list them all.
#[derive(Clone)]
struct TopicName;

impl TypedValueParser for TopicName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let names = topics::all().into_iter().map(|topic| topic.name);
        Some(Box::new(names.map(PossibleValue::new)))
    }
}

fn provider_version(text: &str) -> Result<(String, String), &'static str> {
    let (name, version) = text.split_once('=').ok_or("write it as in aws=5.25.0")?;
    let version = release_number(version).ok_or("a version looks like 5.25.0")?;
    Ok((name.to_owned(), version.to_owned()))
}

//! The command line. Flags and exit statuses are a public contract.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  terraform plan -out=tfplan
  terraform show -json tfplan | whyplan
  whyplan plan.json .terraform.lock.hcl    with the exact provider versions
  whyplan --format json plan.json | jq .verdict

Exit status: 0, a report was made; 2, bad usage or unreadable input.";

/// Explains which changes in a Terraform or OpenTofu plan are dangerous, why each is there, and how to fix it.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Options {
    /// Plans, and lock files beside them. With none, or `-`, reads standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,

    /// A provider's release, where there is no lock file at hand
    #[arg(long = "provider", value_name = "NAME=VERSION", value_parser = provider_version)]
    pub providers: Vec<(String, String)>,

    /// In text, show the evidence, every change and every attribute
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For programs, and the form in which a report is stored
    Json,
}

fn provider_version(text: &str) -> Result<(String, String), &'static str> {
    let (name, version) = text.split_once('=').ok_or("write it as in aws=5.25.0")?;
    let version = whyplan_report::prose::release_number(version).ok_or("a version looks like 5.25.0")?;
    Ok((name.to_owned(), version.to_owned()))
}

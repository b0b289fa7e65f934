//! From the command line to a report that the settings have marked.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use whyplan_analysis::{Facts, Input, Report, Values};
use whyplan_report::markdown::Links;
use whyplan_report::prose::{code, list};

use crate::checkout::Checkout;
use crate::input::{self, Named};
use crate::options::Options;
use crate::output::tell;
use crate::settings::Settings;
use crate::trust::Trusted;
use crate::{accept, gate, stored};

/// The exit status.
#[derive(Debug, Clone, Copy)]
pub enum Ending {
    Passed = 0,
    GateFailed = 1,
    /// Bad usage, unreadable input, or a comment that was not written. clap uses the same status.
    Unusable = 2,
}

pub struct Review {
    pub report: Report,
    pub settings: Settings,
    /// The first file that was given.
    pub plan: String,
    /// Why the gate fails, if an expected stack is missing.
    missing: Option<String>,
}

impl Review {
    pub fn make(options: &Options, trusted: Trusted, checkout: &Checkout) -> Result<Self, String> {
        let config = trusted.config;
        let settings = Settings::new(options, &config)?;
        let named = Named::find(&options.files)?;
        let mut report = read(options, &named, config.facts, settings.no_values, checkout)?;
        if report.is_reopened && !options.upgrade_to.is_empty() {
            return Err(
                "--upgrade-to needs the plan itself: a stored report lacks its resources.".into(),
            );
        }
        if report.is_reopened && settings.no_values {
            report = report.without_values();
        }
        if report.is_reopened && trusted.is_from_elsewhere {
            accept::unmark(&mut report);
        }
        if let Some(name) = options
            .stack
            .clone()
            .or_else(|| expected_name(&report, &named.files, &settings.expect))
        {
            report.name_stack(&name);
        }
        // A job that names its one stack makes a part, of which the settings' list is the whole.
        let expected = if options.stack.is_some() {
            &options.expect
        } else {
            &settings.expect
        };
        let missing = find_missing(&mut report, expected);
        let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
        accept::mark(&mut report, &config.accept, today);
        Ok(Self {
            report,
            settings,
            plan: input::name(&named.files[0]).unwrap_or("stdin".into()),
            missing,
        })
    }

    /// Why the gate fails, if it does.
    pub fn failure(&self) -> Option<String> {
        let of_findings = || gate::failure(&self.report, &self.settings.fail_on);
        self.missing.clone().or_else(of_findings)
    }

    pub fn links(&self) -> Links<'_> {
        let limit = self.settings.link_limit;
        let viewer = self.settings.viewer.as_ref();
        viewer.map_or(Links::Never, |viewer| Links::To { viewer, limit })
    }
}

fn read(
    options: &Options,
    named: &Named,
    facts: Facts,
    no_values: bool,
    checkout: &Checkout,
) -> Result<Report, String> {
    let files = named.read()?;
    let beside = input::of_flags(options)?;
    let are_alone = beside.is_empty() && options.since.is_none() && !named.has_folders();
    if are_alone && files.iter().all(|(_, bytes)| stored::is_report(bytes)) {
        return stored::open_all(files);
    }
    let values = if no_values {
        Values::LeftOut
    } else {
        Values::Shown
    };
    let analyse = |files: Vec<(&Path, Vec<u8>)>, beside: Vec<Input>, sources: Vec<Input>| {
        let files = files
            .into_iter()
            .map(|(path, bytes)| Input::new(input::name(path), bytes));
        let inputs = files.chain(beside).chain(sources).collect();
        crate::analysis::run(inputs, facts.clone(), values)
    };
    if let Some(base) = &options.since {
        return analyse(files, beside, named.edit_since(base)?);
    }
    if checkout.base.is_none() || options.ci.no_diff || options.diff.is_some() {
        return analyse(files, beside, named.sources()?);
    }

    // Nobody asked for this diff, so the review goes on without it.
    let (files, beside, why) = match checkout
        .diff_base()
        .and_then(|base| named.edit_since(&base))
    {
        Err(why) => (files, beside, why),
        Ok(edit) => match analyse(files, beside, edit) {
            Err(why) if named.can_be_read_again() => {
                (named.read()?, input::of_flags(options)?, why)
            }
            outcome => return outcome,
        },
    };
    let report = analyse(files, beside, named.sources()?)?;
    tell(&format!("The report does not name the edited lines: {why}"));
    Ok(report)
}

/// One plan alone has no name. It takes that under which it would be expected among others.
fn expected_name(report: &Report, files: &[PathBuf], expected: &[String]) -> Option<String> {
    if report.inputs.iter().any(|input| input.unit.is_some()) {
        return None;
    }
    let name = |file: &PathBuf| {
        if report.is_reopened {
            stored::stem(file)
        } else {
            file.display().to_string()
        }
    };
    files.iter().map(name).find(|name| expected.contains(name))
}

fn find_missing(report: &mut Report, expected: &[String]) -> Option<String> {
    let missing = list(report.expect_stacks(expected).into_iter().map(code), 10);
    if missing.is_empty() {
        return None;
    }
    let units = report.inputs.iter().filter_map(|input| input.unit.as_ref());
    let given = list(units.map(code), 10);
    if given.is_empty() {
        return Some(format!(
            "nothing was given for {missing}. The one plan has no name: see --stack"
        ));
    }
    Some(format!("nothing was given for {missing}, only for {given}"))
}

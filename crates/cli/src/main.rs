//! The `whyplan` command: files or standard input in, a report out.

mod options;
mod text;

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use whyplan_analysis::{Input, analyse};
use whyplan_report::prose::printable;

use crate::options::{Format, Options};

/// Bad usage or unreadable input. clap uses the same status.
const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(status) => status,
        Err(message) => {
            let _ = writeln!(io::stderr(), "whyplan: {}", printable(&message, &['\n']));
            ExitCode::from(UNUSABLE)
        }
    }
}

fn run(options: &Options) -> Result<ExitCode, String> {
    let mut inputs = read_inputs(&options.files)?;
    inputs.extend(options.providers.iter().map(|(name, version)| Input::provider_version(name, version)));
    let report = analyse(inputs).map_err(|error| error.to_string())?;
    let written = match options.format {
        Format::Text => {
            anstream::stdout().write_all(text::render(&report, text::width(), options.verbose).as_bytes())
        }
        Format::Json => writeln!(io::stdout().lock(), "{}", report.to_json()),
    };
    match written.and_then(|()| io::stdout().flush()) {
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

fn read_inputs(files: &[PathBuf]) -> Result<Vec<Input>, String> {
    if files.is_empty() && io::stdin().is_terminal() {
        return Err(
            "no plan was given. Name a file, or pipe one in:\n  terraform show -json tfplan | whyplan".into(),
        );
    }
    if files.is_empty() {
        Ok(vec![read_input(Path::new("-"))?])
    } else {
        files.iter().map(|file| read_input(file)).collect()
    }
}

fn read_input(path: &Path) -> Result<Input, String> {
    // One byte past the limit is enough for the reader to refuse the input.
    let most = Input::MAX_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin()
            .take(most)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("cannot read standard input: {error}"))?;
        return Ok(Input::new(None, bytes));
    }
    let read = File::open(path).and_then(|file| {
        bytes.reserve(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes)
    });
    read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(Input::new(Some(path.display().to_string()), bytes))
}

//! Reads the files that the command was given.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use whyplan_analysis::Input;

pub fn read_all(files: &[PathBuf]) -> Result<Vec<Input>, String> {
    if !files.is_empty() {
        return files.iter().map(|file| read(file)).collect();
    }
    if io::stdin().is_terminal() {
        return Err("no plan was given. Name a file, or pipe one in:\n  \
                    terraform show -json tfplan | whyplan"
            .into());
    }
    Ok(vec![read(Path::new("-"))?])
}

fn read(path: &Path) -> Result<Input, String> {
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

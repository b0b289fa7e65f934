//! Reads what the command was given: files, folders, and the edit.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use whyplan_analysis::{Input, Role};

use crate::git::Repository;
use crate::options::Options;
use crate::sources::Sources;

pub fn read_all(options: &Options) -> Result<Vec<Input>, String> {
    let (folders, mut files): (Vec<&Path>, Vec<&Path>) = options
        .files
        .iter()
        .map(PathBuf::as_path)
        .partition(|path| path.is_dir());
    if files.is_empty() {
        if io::stdin().is_terminal() {
            return Err("no plan was given. Name a file, or pipe one in:\n  \
                        terraform show -json tfplan | whyplan"
                .into());
        }
        files.push(Path::new("-"));
    }
    let mut inputs = Vec::new();
    for file in &files {
        inputs.push(Input::new(name(file), read(file)?));
    }
    if let Some(diff) = &options.diff {
        inputs.push(Input::in_role(Role::Edit, name(diff), read(diff)?));
    }
    let Some(base) = &options.since else {
        let mut sources = Sources::named_from(None);
        for folder in folders {
            sources.add_folder(folder)?;
        }
        inputs.extend(sources.into_inputs());
        return Ok(inputs);
    };
    let repository = Repository::around(folders.first().unwrap_or(&Path::new(".")))?;
    inputs.push(Input::in_role(
        Role::AlignedEdit,
        None,
        repository.diff_since(base, &files)?,
    ));
    inputs.extend(sources_in(&repository, &folders, &files)?);
    Ok(inputs)
}

/// The folders that were named. With none: those of the plans, this one, or else the whole repository.
fn sources_in(
    repository: &Repository,
    folders: &[&Path],
    files: &[&Path],
) -> Result<Vec<Input>, String> {
    let mut sources = Sources::named_from(Some(&repository.top));
    let beside_files = files
        .iter()
        .filter_map(|file| Some(file.canonicalize().ok()?.parent()?.to_owned()));
    let mut likely: Vec<PathBuf> = folders.iter().map(|folder| folder.to_path_buf()).collect();
    if likely.is_empty() {
        likely.extend(beside_files.filter(|folder| folder.starts_with(&repository.top)));
        likely.push(".".into());
    }
    for folder in likely {
        sources.add_folder(&folder)?;
    }
    if sources.is_empty() {
        sources.add_folder(&repository.top)?;
    }
    Ok(sources.into_inputs())
}

fn name(path: &Path) -> Option<String> {
    (path != Path::new("-")).then(|| path.display().to_string())
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    // One byte past the limit is enough for the reader to refuse the input.
    let most = Input::MAX_BYTES as u64 + 1;
    let mut bytes = Vec::new();
    if path == Path::new("-") {
        io::stdin()
            .take(most)
            .read_to_end(&mut bytes)
            .map_err(|error| format!("cannot read standard input: {error}"))?;
        return Ok(bytes);
    }
    let read = File::open(path).and_then(|file| {
        bytes.reserve(file.metadata()?.len().min(most) as usize + 1);
        file.take(most).read_to_end(&mut bytes)
    });
    read.map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(bytes)
}

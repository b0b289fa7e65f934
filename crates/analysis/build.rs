//! Turns every TOML file under `knowledge/` into one JSON array, so that adding a file takes no
//! Rust and the worker needs no TOML parser.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=knowledge");
    let mut files = Vec::new();
    find_toml(Path::new("knowledge"), &mut files)?;
    files.sort();
    let mut documents = Vec::new();
    for file in files {
        let table: toml::Table = toml::from_str(&fs::read_to_string(&file)?)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        documents.push((file.display().to_string(), table));
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("knowledge.json"),
        serde_json::to_string(&documents)?,
    )?;
    Ok(())
}

fn find_toml(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_toml(&path, files)?;
        } else if path
            .extension()
            .is_some_and(|extension| extension == "toml")
        {
            files.push(path);
        }
    }
    Ok(())
}

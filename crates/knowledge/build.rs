//! Turns each folder of `facts/` into one JSON pack, so that a new file or provider takes no Rust
//! and the worker needs no TOML parser.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=facts");
    let root = Path::new("facts");
    let mut source = format!("const COMMON: &str = {:?};\n", pack(root)?);
    source += "const PACKS: &[(&str, &str)] = &[\n";
    for folder in entries(root)?.iter().filter(|path| path.is_dir()) {
        let provider = folder.file_name().unwrap_or_default();
        writeln!(source, "({provider:?}, {:?}),", pack(folder)?)?;
    }
    source += "];\n";
    fs::write(Path::new(&env::var("OUT_DIR")?).join("packs.rs"), source)?;
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

/// All the files of one folder, as one JSON object.
fn pack(folder: &Path) -> Result<String> {
    let mut pack = Table::new();
    for file in entries(folder)? {
        let table = match file.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => toml::from_str(&fs::read_to_string(&file)?).map_err(Into::into),
            Some("tsv") => leads(&fs::read_to_string(&file)?),
            _ => continue,
        };
        table
            .and_then(|table| merge(&mut pack, table))
            .map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(serde_json::to_string(&pack)?)
}

fn merge(pack: &mut Table, file: Table) -> Result<()> {
    for (section, more) in file {
        match (pack.get_mut(&section), more) {
            (None, more) => {
                pack.insert(section, more);
            }
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
            (Some(Value::Table(types)), Value::Table(more)) => {
                for (name, facts) in more {
                    if types.insert(name.clone(), facts).is_some() {
                        return Err(format!("{name} is described in another file too").into());
                    }
                }
            }
            _ => return Err(format!("{section} is set in another file too").into()),
        }
    }
    Ok(())
}

/// The rows of a changelog, each under the names of the columns.
fn leads(text: &str) -> Result<Table> {
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    let columns: Vec<&str> = lines.next().unwrap_or_default().split('\t').collect();
    let mut rows = Vec::new();
    for line in lines {
        let cells: Vec<&str> = line.split('\t').collect();
        if cells.len() != columns.len() {
            return Err(format!("this row does not fit the header: {line}").into());
        }
        let names = columns.iter().map(|name| (*name).to_owned());
        rows.push(Value::Table(
            names.zip(cells.into_iter().map(Value::from)).collect(),
        ));
    }
    Ok(Table::from_iter([("lead".to_owned(), Value::Array(rows))]))
}

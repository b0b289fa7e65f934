//! Turns a delta into the rows that views show: decoded first, then masked, then compared.

use whyplan_plan::Value;
use whyplan_report::kinds::Edit;
use whyplan_report::model::{DiffRow, Shown};

use super::render::{self, MAX_LAYERS, MAX_SHOWN};
use super::{Delta, DeltaKind, text};
use crate::content;
use crate::secrets::Secrets;

/// The most rows that one decoded document gives.
const MAX_INNER_ROWS: usize = 200;

pub fn rows(delta: &Delta, secrets: &Secrets) -> Vec<DiffRow> {
    let mut rows = Vec::new();
    add_rows(
        delta,
        secrets.mask(&delta.label).into_owned(),
        &[],
        secrets,
        &mut rows,
    );
    for row in &mut rows {
        row.forces = delta.forces;
        if let Some(sameness) = delta.sameness.filter(|_| !delta.is_between_zeros()) {
            row.note = Some(format!("differs only in {}", sameness.difference));
        }
    }
    rows
}

fn add_rows(
    delta: &Delta,
    path: String,
    outer: &[String],
    secrets: &Secrets,
    rows: &mut Vec<DiffRow>,
) {
    let (before, after) = (&delta.before, &delta.after);
    let edit = match (before.is_null(), after.is_null()) {
        (true, _) => Edit::Add,
        (_, true) => Edit::Remove,
        _ => Edit::Change,
    };
    let mut row = DiffRow {
        minor: delta.is_between_zeros()
            && [before, after]
                .iter()
                .all(|side| side.is_empty() && side.as_str().is_none()),
        decoded: outer.to_vec(),
        note: match delta.kind {
            DeltaKind::Order => Some("the order changes".into()),
            DeltaKind::ByPosition => Some(
                "the list is too long to match by content, so it is compared by position".into(),
            ),
            DeltaKind::Value | DeltaKind::Mark => None,
        },
        ..DiffRow::new(path, edit)
    };
    let is_secret = |value: &Value| {
        value.is_sensitive() || value.as_str().is_some_and(|text| secrets.is_whole(text))
    };
    if is_secret(before) || is_secret(after) || outer.len() >= MAX_LAYERS {
        let masked = |value: &Value| Value::Sensitive(Box::new(value.clone()));
        let side =
            |value: &Value| (!value.is_null()).then(|| render::shown(&masked(value), secrets));
        (row.before, row.after) = (side(before), side(after));
        return rows.push(row);
    }

    let texts = before.as_str().zip(after.as_str());
    let unwrapped = texts.map(|(old, new)| (content::unwrap(old), content::unwrap(new)));
    let decoded = unwrapped.filter(|(old, new)| {
        !old.layers.is_empty() && old.layers == new.layers && old.text != new.text
    });
    let plain = decoded
        .as_ref()
        .map(|(old, new)| (Value::string(&old.text), Value::string(&new.text)));
    let (before, after) = plain
        .as_ref()
        .map_or((before, after), |(old, new)| (old, new));
    row.decoded.extend(
        decoded
            .iter()
            .flat_map(|(old, _)| old.layers)
            .map(|layer| layer.to_string()),
    );

    // An encoded script or cloud-init file reads best by line, even where it is YAML.
    let documents = content::document(before)
        .zip(content::document(after))
        .filter(|(old, _)| decoded.is_none() || old.format == "JSON");
    if let Some((old, new)) = documents {
        let inner = super::pairs(&old.value, &new.value);
        if !inner.is_empty() {
            row.decoded.push(new.format.into());
            for part in inner.iter().take(MAX_INNER_ROWS) {
                add_rows(
                    part,
                    super::join(row.path.clone(), &secrets.mask(&part.label)),
                    &row.decoded,
                    secrets,
                    rows,
                );
            }
            if inner.len() > MAX_INNER_ROWS {
                row.note = Some(format!(
                    "{} more differences are left out",
                    inner.len() - MAX_INNER_ROWS
                ));
                rows.push(row);
            }
            return;
        }
        if old.format == "JSON" {
            return rows.push(row);
        }
    }

    match before.as_str().zip(after.as_str()) {
        Some((old, new)) => compare_texts(&secrets.mask(old), &secrets.mask(new), &mut row),
        None => {
            let side = |value: &Value| (!value.is_null()).then(|| render::shown(value, secrets));
            (row.before, row.after) = (side(before), side(after));
        }
    }
    rows.push(row);
}

fn compare_texts(old: &str, new: &str, row: &mut DiffRow) {
    if old == new {
        row.note = Some("only a masked part differs".into());
    }
    if old.trim_end().contains('\n') || new.trim_end().contains('\n') {
        if old != new {
            let (lines, note) = text::lines(old, new);
            (row.lines, row.note) = (lines, note.or(row.note.take()));
        }
        return;
    }
    // Of two long strings, the part to show is where they begin to differ.
    let shared = old
        .bytes()
        .zip(new.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let skip = if old.len().max(new.len()) > MAX_SHOWN {
        old.floor_char_boundary(shared.saturating_sub(80))
    } else {
        0
    };
    let [mut old, mut new] = [old, new].map(|text| {
        let quoted = whyplan_plan::hcl_string(&render::shorten(text[skip..].to_owned(), MAX_SHOWN));
        Shown::plain(if skip > 0 {
            format!("…{quoted}")
        } else {
            quoted
        })
    });
    text::highlight(&mut old, &mut new);
    (row.before, row.after) = (Some(old), Some(new));
}

//! Paths as text, with `/` between their parts. The empty path is the current folder.

/// `path` as seen from `folder`, without `.` and with `..` only at its start.
pub fn join(folder: &str, path: &str) -> String {
    let folder = if path.starts_with('/') { "" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split(['/', '\\']).chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    let (from, to) = (parts(folder), parts(path));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let mut way = vec![".."; from.len() - shared];
    way.extend(&to[shared..]);
    way.join("/")
}

/// What comes before `ending`, if `path` ends with its whole parts.
pub fn before<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    let start = path.strip_suffix(ending)?;
    match start.is_empty() || ending.is_empty() {
        true => Some(start),
        false => start.strip_suffix('/'),
    }
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Without the `..` that it starts with.
pub fn downward(path: &str) -> &str {
    path.trim_start_matches("../").trim_start_matches("..")
}

pub fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_leads_back_to_its_path() {
        for (from, to) in [("a/b", "a/c/d"), ("", "a"), ("a", ""), ("a/b", "a/b")] {
            assert_eq!(join(from, &relative(from, to)), to);
        }
        assert_eq!(join("", "./../m\\n/"), "../m/n");
        assert_eq!(before("env/prod/main.tf", "prod/main.tf"), Some("env"));
        assert_eq!(before("preprod/main.tf", "prod/main.tf"), None);
    }
}

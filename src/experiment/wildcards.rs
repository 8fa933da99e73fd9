//! The files that a pattern like `cnf/*.cnf` stands for.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::MAX_CASES;
use crate::text::{grouped, printable, quoted};

/// As in a shell, a wildcard matches no name that starts with a dot.
const AS_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// The matching files in order, as paths from `dir`. An `Err` names the cause and the remedy.
pub(super) fn files(dir: &Path, text: &str) -> Result<Vec<String>, String> {
    // A pattern must be UTF-8, which the path of the current folder need not be.
    let here = std::env::current_dir().unwrap_or_default();
    let dir = dir.strip_prefix(here).unwrap_or(dir);
    let (shown, start) = (
        quoted(text),
        PathBuf::from(Pattern::escape(&dir.to_string_lossy())),
    );
    let pattern = start.join(text);
    let mut paths = Vec::new();
    for path in matches(&pattern)
        .map_err(|why| format!("{shown} is no file and no pattern: {why}; correct it"))?
    {
        let path =
            path.map_err(|error| format!("{error}; change its permissions, or the pattern"))?;
        let near = path
            .strip_prefix(dir)
            .ok()
            .filter(|_| Path::new(text).is_relative());
        let near = near.unwrap_or(&path);
        if path.is_file() && !is_hidden(near, Path::new(text)) {
            // With `/`, which Windows takes too, a folder's files are the same on every system.
            let name = near.to_str().ok_or_else(|| no_text(&path))?;
            paths.push(name.replace(MAIN_SEPARATOR, "/"));
        }
        if paths.len() > MAX_CASES {
            return Err(format!(
                "{shown} matches over {} files; narrow it",
                grouped(MAX_CASES as u64)
            ));
        }
    }
    match passed_over(&pattern) {
        Some(path) => Err(no_text(&path)),
        None => Ok(paths),
    }
}

/// Hidden files too: asked to leave those out, the library panics at any name that is not UTF-8.
fn matches(pattern: &Path) -> Result<glob::Paths, &'static str> {
    glob::glob(&pattern.to_string_lossy()).map_err(|error| error.msg)
}

/// Whether some name in the path starts with a dot, and no part of the pattern asks for it.
fn is_hidden(path: &Path, pattern: &Path) -> bool {
    let is_asked = |name: &str| {
        let parts = pattern
            .iter()
            .filter_map(|part| Pattern::new(part.to_str()?).ok());
        parts
            .into_iter()
            .any(|part| part.matches_with(name, AS_A_SHELL))
    };
    let mut names = path.iter().map(|name| name.to_string_lossy());
    names.any(|name| name.starts_with('.') && !is_asked(&name))
}

/// A file or a folder that a wildcard would match, if only its name were UTF-8.
fn passed_over(pattern: &Path) -> Option<PathBuf> {
    pattern.ancestors().find_map(|start| {
        let last = start
            .file_name()?
            .to_str()
            .filter(|it| it.contains(['*', '?', '[']) && *it != "**")?;
        let (last, parent) = (
            Pattern::new(last).ok()?,
            Path::new(".").join(start.parent()?),
        );
        let entries = matches(&parent).ok()?.flatten().flat_map(std::fs::read_dir);
        entries.flatten().flatten().find_map(|entry| {
            let (name, path) = (entry.file_name(), entry.path());
            let is_wanted = name.to_str().is_none()
                && last.matches_with(&name.to_string_lossy(), AS_A_SHELL)
                && path.is_dir() == (start != pattern);
            is_wanted.then_some(path)
        })
    })
}

fn no_text(path: &Path) -> String {
    format!(
        "the name of {} is not UTF-8, so no label or command can hold it; rename it, or narrow the pattern",
        printable(&path.to_string_lossy())
    )
}

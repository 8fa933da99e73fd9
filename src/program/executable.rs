//! The words of a command, and the file that the first of them names. Windows has rules of its own.

use std::path::{Path, PathBuf, is_separator};

use crate::text::quoted;

/// cmd.exe acts on these even within quotation marks.
const UNSAFE_IN_A_BATCH: [char; 4] = ['"', '%', '\r', '\n'];

/// Splits a line as a Unix shell would, but on Windows a backslash is no escape. `None` if a
/// quotation mark is never closed.
pub(crate) fn split(line: &str) -> Option<Vec<String>> {
    // A command that holds a NUL is refused later, so that character is free to stand in.
    if cfg!(windows) && !line.contains('\0') {
        let words = shlex::split(&line.replace('\\', "\0"))?;
        return Some(words.iter().map(|it| it.replace('\0', "\\")).collect());
    }
    shlex::split(line)
}

/// A line that [`split`] reads as these words.
pub(super) fn join(words: &[String]) -> String {
    if !cfg!(windows) {
        return shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    }
    let is_plain = |c: char| !c.is_whitespace() && !"\"'#&|<>^;()".contains(c);
    let quote = |word: &String| match !word.is_empty() && word.chars().all(is_plain) {
        true => word.clone(),
        false => format!("\"{}\"", word.replace('"', "\"'\"'\"")),
    };
    Vec::from_iter(words.iter().map(quote)).join(" ")
}

/// Whether a first word is a path from the program's folder, and no name to look for on the PATH.
pub(crate) fn is_path(word: &str) -> bool {
    word.contains(is_separator)
}

/// The file in `dir` that a first word names: the word itself, or on Windows the word with `.exe`.
pub(crate) fn file_in(dir: &Path, word: &str) -> Option<String> {
    let mut names = Vec::new();
    if cfg!(windows) {
        names.push(format!("{word}.exe"));
    }
    if !cfg!(windows) || Path::new(word).extension().is_some() {
        names.push(word.to_owned());
    }
    names.into_iter().find(|name| dir.join(name).is_file())
}

/// The file that is run for a first word. An `Err` names the cause and the remedy.
pub(super) fn find(word: &str, dir: &Path) -> Result<PathBuf, String> {
    if let Some(file) = search(word, dir) {
        return Ok(file);
    }
    let shown = quoted(word);
    for batch in [format!("{word}.bat"), format!("{word}.cmd")] {
        if cfg!(windows) && search(&batch, dir).is_some() {
            let batch = quoted(&batch);
            return Err(format!(
                "{shown} is no .exe, and a batch file is named in full; write {batch}"
            ));
        }
    }
    Err(match (is_path(word), file_in(dir, word)) {
        (true, _) if dir.join(word).is_file() => {
            format!("{shown} is no .exe; build it for Windows, or put its interpreter before it")
        }
        (true, _) => format!(
            "there is no file {shown} in {}; build it, or correct the command",
            dir.display()
        ),
        (false, Some(_)) => {
            format!("{shown} is not on the PATH; write ./ before it, or its interpreter")
        }
        (false, None) => format!("{shown} is not on the PATH; install it, or correct the command"),
    })
}

fn search(word: &str, dir: &Path) -> Option<PathBuf> {
    let look_in = |folder: &Path| Some(folder.join(file_in(folder, word)?));
    if is_path(word) {
        return look_in(dir);
    }
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
    // An empty entry is the current folder on Unix, and on Windows only a stray semicolon.
    let mut folders =
        std::env::split_paths(&path).filter(|it| !cfg!(windows) || !it.as_os_str().is_empty());
    folders.find_map(|folder| look_in(&dir.join(folder)))
}

/// Refuses what cmd.exe would change or run on its way to a batch file.
pub(super) fn check_arguments(file: &Path, arguments: &[String]) -> Result<(), String> {
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    if !cfg!(windows) || extension != "bat" && extension != "cmd" {
        return Ok(());
    }
    let path = file.to_string_lossy();
    let mut words = arguments.iter().map(String::as_str).chain([&*path]);
    match words.find(|word| word.contains(UNSAFE_IN_A_BATCH)) {
        Some(word) => Err(format!(
            "{} has a quotation mark, a % or a line end, which is not safe in the command of a batch file; change it, or run the program without the batch file",
            quoted(word)
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_backslash_is_an_escape_except_on_windows() {
        let expected: &[&str] = match cfg!(windows) {
            true => &[r".\solver", r"C:\My Files\", r"\\host\a", r"b\", "c"],
            false => &[".solver", r"C:\My Files\", r"\hosta", "b c"],
        };
        let words = split(r".\solver 'C:\My Files\' \\host\a b\ c").unwrap();
        assert_eq!(words, expected);
    }

    proptest! {
        #![proptest_config(crate::algorithm::testing::seeded(200))]

        #[test]
        fn a_shown_command_is_read_as_the_same_words(
            words in prop::collection::vec("[a\\\\\"' #$é]{0,5}", 1..4),
        ) {
            prop_assert_eq!(split(&join(&words)), Some(words));
        }
    }
}

//! A trial's files in `TMPDIR`: its scratch folder, and its stdout for a checker.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// They are removed when this is dropped. The supervisor has a second one of the same paths, for
/// the case that lasvegas is killed.
#[derive(Default)]
pub(super) struct Temporary(pub(super) Vec<OsString>);

impl Temporary {
    /// The path of a new, empty folder.
    pub(super) fn folder(&mut self) -> Result<String> {
        let made = builder().tempdir().map_err(|why| unwritable(&why))?;
        self.add(made.keep())
    }

    pub(super) fn file(&mut self) -> Result<(File, String)> {
        let made = builder().tempfile().and_then(|file| Ok(file.keep()?));
        let (file, path) = made.map_err(|why| unwritable(&why))?;
        Ok((file, self.add(path)?))
    }

    fn add(&mut self, path: PathBuf) -> Result<String> {
        self.0.push(path.clone().into());
        let text = path.into_os_string().into_string();
        text.map_err(|_| unwritable(&io::Error::other("its name is not UTF-8")))
    }
}

fn builder() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("lasvegas-");
    builder
}

/// Why the temporary folder takes no file, and the remedy.
pub(super) fn why_unwritable(error: &io::Error) -> String {
    let (dir, error) = (std::env::temp_dir(), error.to_string());
    // tempfile adds the path of the file that it tried.
    let cause = error.split(" at path ").next().unwrap_or_default();
    let variable = if cfg!(windows) { "TMP" } else { "TMPDIR" };
    format!(
        "cannot write in {}: {cause}; set {variable} to a folder that exists and has room",
        dir.display()
    )
}

pub(super) fn unwritable(error: &io::Error) -> Error {
    Error::Failure(why_unwritable(error))
}

impl Drop for Temporary {
    fn drop(&mut self) {
        self.0.iter().for_each(|path| remove(path.as_ref()));
    }
}

/// Removes a file or a folder, even where the program has taken away the right to. What still
/// cannot be removed is left to the system's cleaning of temporary files.
fn remove(path: &Path) {
    if !path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        let _ = fs::remove_file(path);
    } else if fs::remove_dir_all(path).is_err() {
        #[cfg(unix)]
        let _ = fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        (fs::read_dir(path).into_iter().flatten().flatten())
            .for_each(|inner| remove(&inner.path()));
        let _ = fs::remove_dir_all(path);
    }
}

//! An output file that takes its name only once it is whole.

use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::error::{At, Error, Result};
use crate::store::{draft, ignores_letter_case, publish, sync_file};

/// Written beside its target, and removed unless [`OutputFile::finish`] is reached.
pub(crate) struct OutputFile {
    /// The path as the user typed it.
    name: PathBuf,
    /// Where that leads, through any links.
    target: PathBuf,
    /// `None` for a pipe, a device or a file that is open elsewhere, which are written directly.
    temporary: Option<TempPath>,
    writer: BufWriter<File>,
}

impl OutputFile {
    /// Fails now if the file could not be written later. `flag` keeps two drafts' names apart.
    pub(crate) fn open(name: &Path, flag: &str) -> Result<Self> {
        if name == Path::new("-") {
            return Err(Error::Input(format!(
                "--{flag} cannot be -, since the count goes to standard output; name a file"
            )));
        }
        let standard = standard_stream_at(name);
        // Replacing a file that is open elsewhere would lose what is written to it there.
        let is_open_elsewhere = standard.is_some() || names_a_descriptor(name);
        let open = || OpenOptions::new().append(true).open(name);
        let existing = match standard.map_or_else(open, Ok) {
            Err(error) if error.kind() == ErrorKind::NotFound && ends_in_file_name(name) => None,
            opened => Some(opened.at("write", name)?),
        };
        let metadata = existing
            .as_ref()
            .map(File::metadata)
            .transpose()
            .at("write", name)?;
        let is_stream = is_open_elsewhere
            || metadata
                .as_ref()
                .is_some_and(|metadata| !metadata.is_file());
        let (target, temporary, file) = match existing {
            Some(file) if is_stream => (resolve(name).unwrap_or(name.to_owned()), None, file),
            _ => {
                let target = resolve(name).at("write", name)?;
                let temporary =
                    target.with_file_name(format!(".lasvegas-{}-{flag}.draft", std::process::id()));
                let (file, temporary) = draft(temporary).at("write", name)?.into_parts();
                if let Some(metadata) = metadata {
                    // Some file systems have no permissions to keep.
                    let _ = file.set_permissions(metadata.permissions());
                }
                (target, Some(temporary), file)
            }
        };
        Ok(Self {
            name: name.to_owned(),
            target,
            temporary,
            writer: BufWriter::new(file),
        })
    }

    /// Whether finishing one of the two would replace the other.
    pub(super) fn collides_with(&self, other: &Self) -> bool {
        let (own, others) = (&self.target, &other.target);
        let is_same_file = own == others
            || own.as_os_str().eq_ignore_ascii_case(others) && ignores_letter_case(own);
        is_same_file && (self.temporary.is_some() || other.temporary.is_some())
    }

    pub(crate) fn temporary(&self) -> Option<&Path> {
        self.temporary.as_deref()
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.writer.write_all(bytes);
        self.explain(written)
    }

    /// Puts everything on the disk. After this, finishing needs no more space.
    pub(super) fn flush(&mut self) -> Result<()> {
        let flushed = self.writer.flush().and_then(|()| match self.temporary {
            Some(_) => sync_file(self.writer.get_ref()),
            None => Ok(()),
        });
        self.explain(flushed)
    }

    /// Gives a flushed draft its name.
    pub(super) fn finish(self) -> Result<()> {
        match self.temporary {
            Some(draft) => publish(draft, &self.target).at("write", &self.name),
            None => Ok(()),
        }
    }

    fn explain(&self, result: std::io::Result<()>) -> Result<()> {
        match result {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Error::Output(error)),
            result => result.at("write", &self.name),
        }
    }
}

/// A copy of standard output or standard error, if `name` leads to the file that it writes to.
///
/// The copy shares the stream's position. The same file opened anew would have a position of its
/// own, and the two would write over each other.
#[cfg(unix)]
fn standard_stream_at(name: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let identity = |file: fs::Metadata| (file.dev(), file.ino());
    let named = identity(fs::metadata(name).ok()?);
    [std::io::stdout().as_fd(), std::io::stderr().as_fd()]
        .into_iter()
        .flat_map(|stream| stream.try_clone_to_owned().map(File::from))
        .find(|stream| stream.metadata().is_ok_and(|file| identity(file) == named))
}

/// Windows has no name like `/dev/stdout`, and itself refuses to replace a redirection's file.
#[cfg(not(unix))]
fn standard_stream_at(_: &Path) -> Option<File> {
    None
}

/// True for `/dev/fd/3` and `/proc/self/fd/3`, and on macOS for `/dev/stdout`, a link to the like.
fn names_a_descriptor(name: &Path) -> bool {
    let Ok(descriptors) = fs::canonicalize("/dev/fd") else {
        return false;
    };
    fs::canonicalize(name.with_file_name("")).is_ok_and(|folder| folder == descriptors)
        || fs::canonicalize(name).is_ok_and(|file| file.starts_with(&descriptors))
}

/// False for `results/` and `results/.`, which name a folder whether or not there is one.
fn ends_in_file_name(path: &Path) -> bool {
    let typed = path.as_os_str().as_encoded_bytes();
    path.file_name()
        .is_some_and(|name| typed.ends_with(name.as_encoded_bytes()))
}

/// The one true path of a file that need not exist yet.
fn resolve(path: &Path) -> std::io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| {
        let folder = std::path::absolute(path)?.with_file_name("");
        Ok(fs::canonicalize(folder)?.join(path.file_name().unwrap_or_default()))
    })
}

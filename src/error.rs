//! Why a command failed, and the exit code that says so.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Bad usage or input. The text names the cause and the remedy.
    #[error("{0}")]
    Input(String),
    /// The command ran, and found something wrong.
    #[error("{0}")]
    Fault(String),
    #[error("cannot {action} {}: {source}{}", path.display(), remedy(source))]
    File {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    /// Any other failure outside the program, such as a job that Slurm refused.
    #[error("{0}")]
    Failure(String),
    /// A signal stopped the work.
    #[error("{advice}")]
    Interrupted { signal: u8, advice: String },
}

impl Error {
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::Fault(_) => 1,
            Self::Input(_) => 2,
            Self::File { .. } | Self::Output(_) | Self::Failure(_) => 3,
            Self::Interrupted { signal, .. } => 128 + signal,
        }
    }
}

/// Whether Windows may have refused only because another program has the file open.
pub(crate) fn may_be_in_use(error: &io::Error) -> bool {
    // ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
}

fn remedy(error: &io::Error) -> &'static str {
    use io::ErrorKind as Kind;
    match error.kind() {
        _ if may_be_in_use(error) => {
            "; close any program that has it open, such as a spreadsheet, or check its permissions, then run the same command again"
        }
        Kind::FileTooLarge => {
            "; raise ulimit -f or free some space, then run the same command again"
        }
        Kind::StorageFull | Kind::QuotaExceeded => {
            "; free some space, then run the same command again"
        }
        Kind::PermissionDenied | Kind::ReadOnlyFilesystem => {
            "; change its permissions, or name another place"
        }
        Kind::NotFound | Kind::NotADirectory | Kind::IsADirectory | Kind::AlreadyExists => {
            "; check the path, or name another place"
        }
        _ => "",
    }
}

/// Names the file behind an I/O failure: `File::open(path).at("read", path)?`.
pub(crate) trait At<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::File {
            action,
            path: path.to_owned(),
            source,
        })
    }
}

//! Where a result folder keeps what, and the few ways in which its files are read and written.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{At, Error, Result, may_be_in_use};

pub(super) const MANIFEST: &str = "run.json";
pub(super) const SUMMARY: &str = "summary.csv";
pub(super) const CLAIMS: &str = "claims.csv";
pub(super) const TRIALS: &str = "trials";
pub(super) const ENUMERATIONS: &str = "enumerations";
pub(super) const JOURNAL: &str = "journal";
pub(super) const LOGS: &str = "logs";

/// Syncing more files than this one by one takes longer than syncing their whole file system.
#[cfg(target_os = "linux")]
const MANY_FILES: usize = 64;

/// The CSV of a case or an enumeration in one of the folders above.
pub(super) fn csv(dir: &Path, folder: &str, label: &str) -> PathBuf {
    dir.join(folder).join(format!("{label}.csv"))
}

pub(super) fn damaged(path: &Path, line: u64) -> Error {
    Error::Input(format!(
        "{}:{line}: this line is not as it was written; restore the file, or delete this line and all after it to have that work done again",
        path.display()
    ))
}

pub(super) fn log(dir: &Path, label: &str) -> PathBuf {
    dir.join(LOGS).join(format!("{label}.log"))
}

fn gone(path: &Path) -> Error {
    Error::Failure(format!(
        "{} was moved, deleted or cut short during the run, or its disk is full; put back what was moved, or free some space, then run the same command again",
        path.display()
    ))
}

/// Fails unless the file is there, with at least so many bytes.
pub(super) fn check_length(path: &Path, length: u64) -> Result<()> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(gone(path)),
        found => (found.at("read", path)?.len() >= length)
            .then_some(())
            .ok_or_else(|| gone(path)),
    }
}

/// Makes a file's own folder, but not the result folder above that: if that has gone, so have rows.
pub(super) fn make_parent(path: &Path) -> Result<()> {
    let parent = path.parent().unwrap_or(path);
    match fs::create_dir(parent) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(gone(parent)),
        Err(_) if parent.is_dir() => Ok(()),
        made => made.at("create", parent),
    }
}

/// Whether a sync failed only because its file system has no such call, and not for lost data.
fn cannot_sync(error: &io::Error) -> bool {
    // On macOS, `ENOTSUP` has no `ErrorKind`, and a sync is an `fcntl`, which may give `ENOTTY`.
    #[cfg(unix)]
    let codes = [libc::ENOTSUP, libc::ENOTTY];
    // Windows' `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(not(unix))]
    let codes = [1, 50];
    matches!(
        error.kind(),
        io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported
    ) || error
        .raw_os_error()
        .is_some_and(|code| codes.contains(&code))
}

/// Puts a file's bytes and length on the disk, unless its file system cannot sync at all.
pub(crate) fn sync_file(file: &File) -> io::Result<()> {
    match file.sync_data() {
        Err(error) if cannot_sync(&error) => Ok(()),
        synced => synced,
    }
}

/// Puts on the disk those of these files of a result folder that exist, and their names.
pub(super) fn sync(dir: &Path, paths: impl ExactSizeIterator<Item = PathBuf>) -> Result<()> {
    let count = paths.len();
    #[cfg(target_os = "linux")]
    if count > MANY_FILES {
        match File::open(dir).and_then(|dir| Ok(rustix::fs::syncfs(dir)?)) {
            // A sandbox may lack this call, and still sync single files.
            Err(error) if cannot_sync(&error) => {}
            synced => return synced.at("write in", dir),
        }
    }
    for path in paths {
        let file = File::options().write(true).open(&path);
        match file.and_then(|file| sync_file(&file)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            synced => synced.at("write", &path)?,
        }
    }
    if count > 0 {
        for folder in [TRIALS, JOURNAL, ""] {
            // Not every system can open a folder, or sync one.
            let _ = File::open(dir.join(folder)).and_then(|folder| folder.sync_all());
        }
    }
    Ok(())
}

/// Whoever reads `path` sees the old bytes or the new, even after a crash.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let parent = path.parent().unwrap_or(path);
    fs::create_dir_all(parent).at("create", parent)?;
    replace_with(path, |file| file.write_all(bytes))
}

/// Like [`replace`], but the folder must exist, and the contents are streamed.
pub(super) fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut File>) -> io::Result<()>,
) -> Result<()> {
    // Each file has a draft of its own, since workers may finish two enumerations at once.
    let written = draft(path.with_extension("lasvegas-draft")).and_then(|mut file| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file.as_file_mut());
        write(&mut buffered).and_then(|()| buffered.flush())?;
        drop(buffered);
        sync_file(file.as_file())?;
        publish(file.into_temp_path(), path)
    });
    written.at("write", path)
}

/// A file that is removed unless it is published. It takes the place of one that a kill left.
pub(crate) fn draft(path: PathBuf) -> io::Result<NamedTempFile> {
    let file = File::create(&path)?;
    Ok(NamedTempFile::from_parts(
        file,
        TempPath::try_from_path(path)?,
    ))
}

/// Gives a draft its name, in place of any file that has it.
///
/// Windows refuses while another program has that file open, as a virus scanner has for a moment
/// after each change. Unlike `persist`, `rename` there takes long paths, and minds no other lasvegas
/// that is reading the file.
pub(crate) fn publish(mut draft: TempPath, path: &Path) -> io::Result<()> {
    let began = Instant::now();
    loop {
        match fs::rename(&draft, path) {
            Err(error) if may_be_in_use(&error) && began.elapsed() < Duration::from_secs(2) => {
                std::thread::sleep(Duration::from_millis(20));
            }
            renamed => return renamed.map(|()| draft.disable_cleanup(true)),
        }
    }
}

/// Removes a file if it is there.
pub(super) fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).at("remove", path),
        _ => Ok(()),
    }
}

/// A file that grows by whole lines. It is opened at the first write.
#[derive(Debug)]
pub(super) struct Appender {
    pub(super) path: PathBuf,
    /// The bytes known to be whole. What lies past them is torn, and goes at the next write.
    pub(super) length: u64,
    file: Option<File>,
}

impl Appender {
    pub(super) fn new(path: PathBuf, length: u64) -> Self {
        Self {
            path,
            length,
            file: None,
        }
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = match self.file.take() {
            Some(file) => file,
            None => self.open()?,
        };
        // After a failure the file stays closed, so that the next write mends it first.
        file.write_all(bytes).at("write", &self.path)?;
        self.length += bytes.len() as u64;
        // Writing at the end, a file that somebody has cut short or added to shows in the position.
        if !bytes.is_empty() && file.stream_position().at("write", &self.path)? != self.length {
            // Take back what was just written, since it is in the wrong place.
            let _ = file
                .stream_position()
                .and_then(|end| self.cut_to(end - bytes.len() as u64));
            return Err(gone(&self.path));
        }
        self.file = Some(file);
        Ok(())
    }

    fn open(&self) -> Result<File> {
        let (path, is_new) = (&self.path, self.length == 0);
        let open = || File::options().create(is_new).append(true).open(path);
        let file = match open() {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) if is_new => make_parent(path).map(|()| open())?,
            Err(_) => return Err(gone(path)),
            opened => opened,
        };
        let file = file.at("write", path)?;
        match file.metadata().at("read", path)?.len().cmp(&self.length) {
            // To lengthen a file that has lost rows would fill it with zeros.
            Ordering::Less => return Err(gone(path)),
            Ordering::Equal => {}
            Ordering::Greater => self.cut_to(self.length).at("write", path)?,
        }
        Ok(file)
    }

    /// It opens the file anew, since Windows cuts none through a handle that only appends.
    fn cut_to(&self, length: u64) -> io::Result<()> {
        File::options()
            .write(true)
            .open(&self.path)?
            .set_len(length)
    }

    /// A network file system may find the disk full only now.
    pub(super) fn close(&mut self) -> Result<()> {
        let Some(file) = self.file.take() else {
            return Ok(());
        };
        // Dropping a file ignores the error.
        #[cfg(unix)]
        let closed = nix::unistd::close(file).map_err(io::Error::from);
        #[cfg(not(unix))]
        let closed = sync_file(&file);
        closed.at("write", &self.path)
    }

    pub(super) fn remove(&mut self) -> Result<()> {
        self.file = None;
        self.length = 0;
        remove(&self.path)
    }
}

/// The whole lines of a file. A last line with no newline is torn, and is not among them.
/// A missing file has no lines.
pub(super) struct WholeLines<'a> {
    path: &'a Path,
    reader: Option<BufReader<File>>,
    longest: u64,
    line: Vec<u8>,
    /// The end of the last line returned.
    pub(super) offset: u64,
}

impl<'a> WholeLines<'a> {
    pub(super) fn open(path: &'a Path, offset: u64, longest: u64) -> Result<Self> {
        let reader = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => {
                let mut file = file.at("read", path)?;
                file.seek(SeekFrom::Start(offset)).at("read", path)?;
                Some(BufReader::with_capacity(1 << 16, file))
            }
        };
        Ok(Self {
            path,
            reader,
            longest,
            line: Vec::new(),
            offset,
        })
    }

    pub(super) fn exists(&self) -> bool {
        self.reader.is_some()
    }

    /// The next line, without its newline. One that is too long comes back empty.
    pub(super) fn next(&mut self) -> Result<Option<&[u8]>> {
        let Some(reader) = &mut self.reader else {
            return Ok(None);
        };
        self.line.clear();
        let read = reader
            .take(self.longest)
            .read_until(b'\n', &mut self.line)
            .at("read", self.path)?;
        if self.line.pop() == Some(b'\n') {
            self.offset += read as u64;
            return Ok(Some(&self.line));
        }
        // A power cut can leave any amount of rubbish at the end, but never a line after it.
        loop {
            let rest = reader.fill_buf().at("read", self.path)?;
            match rest.len() {
                0 => return Ok(None),
                _ if rest.contains(&b'\n') => return Ok(Some(&[])),
                length => reader.consume(length),
            }
        }
    }
}

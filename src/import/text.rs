//! Any text file as a stream whose lines all end in `\n`.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{At, Error, Result};
use crate::text::{printable, without_colours};

/// How much of a file its layout is judged from.
const HEAD: u64 = 1 << 17;
/// Room for a board of ten million queens, three times over.
pub(super) const LONGEST_LINE: usize = 1 << 28;

/// The name that stands for standard input.
const STANDARD_INPUT: &str = "-";

/// An open file, in UTF-8 or, if it was saved so, in an 8-bit code page: see [`decode`].
pub(crate) struct Text {
    pub(super) place: Place,
    head: Vec<u8>,
    rest: Box<dyn Read>,
}

/// A file, for the messages about it.
#[derive(Clone)]
pub(super) struct Place(PathBuf);

impl Place {
    pub(super) fn error(&self, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", name_of(&self.0)))
    }

    pub(super) fn error_at(&self, line: u64, cause: impl Display) -> Error {
        Error::Input(format!("{}:{line}: {cause}", name_of(&self.0)))
    }

    pub(super) fn reading<T>(&self, result: io::Result<T>) -> Result<T> {
        match result {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(self.error(error)),
            result => result.at("read", &self.0),
        }
    }
}

/// How messages name a file.
pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new(STANDARD_INPUT) {
        return "standard input".into();
    }
    printable(&path.to_string_lossy())
}

/// False for standard input and pipes.
pub(crate) fn is_rereadable(path: &Path) -> bool {
    path != Path::new(STANDARD_INPUT) && path.is_file()
}

impl Text {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let place = Place(path.to_owned());
        let mut raw: Box<dyn Read> = if path == Path::new(STANDARD_INPUT) {
            Box::new(io::stdin())
        } else if path.is_dir() {
            return Err(place.error("this is a folder; name the files in it"));
        } else {
            match File::open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Err(place.error("there is no such file; check the path"));
                }
                opened => Box::new(place.reading(opened)?),
            }
        };
        let mut start = Vec::new();
        place.reading(raw.by_ref().take(8).read_to_end(&mut start))?;
        let encoding = match start[..] {
            [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
                return Err(place.error("this is a workbook or an archive; save the sheet as CSV"));
            }
            [0x1F, 0x8B, ..] => return Err(place.error("this is compressed; unpack it first")),
            // UTF-16 without a byte-order mark, which the first release reads.
            [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        let mut builder = DecodeReaderBytesBuilder::new();
        builder
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true);
        let mut rest = Newlines {
            inner: builder.build(Cursor::new(start).chain(raw)),
            last: b'\n',
            line_length: 0,
        };
        let mut head = Vec::new();
        place.reading(rest.by_ref().take(HEAD).read_to_end(&mut head))?;
        if head.trim_ascii().is_empty() && (head.len() as u64) < HEAD {
            return Err(place.error("the file is empty; check the program that wrote it"));
        }
        if memchr::memchr_iter(0, &head).count() * 10 > head.len() {
            return Err(place.error("this is not text; save it as CSV, in UTF-8"));
        }
        let rest = Box::new(rest);
        Ok(Self { place, head, rest })
    }

    pub(crate) fn name(&self) -> String {
        name_of(&self.place.0)
    }

    pub(super) fn in_memory(place: Place, text: String) -> Self {
        let mut head = text.into_bytes();
        let rest = Box::new(Cursor::new(head.split_off(head.len().min(HEAD as usize))));
        Self { place, head, rest }
    }

    /// Shows `visit` each line and its number from 1, and stops at its first error.
    pub(super) fn each_line(self, mut visit: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        let place = self.place.clone();
        let mut lines = (1..).zip(BufReader::new(self.after(0)).split(b'\n'));
        lines.try_for_each(|(line, bytes)| visit(line, &uncoloured(&place.reading(bytes)?)))
    }

    /// The whole lines at the start of the file.
    pub(super) fn head(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let lines = self.head.split_inclusive(|&byte| byte == b'\n');
        lines
            .filter_map(|line| line.strip_suffix(b"\n"))
            .map(uncoloured)
    }

    /// The file without its first `lines` lines, which are among those of [`head`](Self::head).
    pub(super) fn after(mut self, lines: usize) -> Box<dyn Read> {
        let ends = memchr::memchr_iter(b'\n', &self.head).take(lines);
        let start = ends.last().map_or(0, |end| end + 1);
        self.head.drain(..start);
        Box::new(Cursor::new(self.head).chain(self.rest))
    }
}

/// What is not UTF-8 is Windows-1252, which Excel writes and the first release reads.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode(bytes).0, Cow::from)
}

/// A line without the codes by which a program colours it on a terminal.
pub(crate) fn uncoloured(bytes: &[u8]) -> Cow<'_, str> {
    match without_colours(bytes) {
        Cow::Borrowed(line) => decode(line),
        Cow::Owned(line) => decode(&line).into_owned().into(),
    }
}

/// Turns `\r\n` and `\r` into `\n`, and ends the last line.
struct Newlines<R> {
    inner: R,
    last: u8,
    line_length: usize,
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.inner.read(buffer)?;
            if read == 0 {
                if self.line_length == 0 || buffer.is_empty() {
                    return Ok(0);
                }
                (buffer[0], self.line_length) = (b'\n', 0);
                return Ok(1);
            }
            let kept = self.mend(&mut buffer[..read]);
            self.line_length = match memchr::memrchr(b'\n', &buffer[..kept]) {
                Some(end) => kept - end - 1,
                None => self.line_length + kept,
            };
            if self.line_length > LONGEST_LINE {
                let cause = "a line is longer than 256 MB; check that this is the right file";
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

impl<R> Newlines<R> {
    /// Returns how many bytes remain.
    fn mend(&mut self, bytes: &mut [u8]) -> usize {
        if self.last != b'\r' && memchr::memchr(b'\r', bytes).is_none() {
            return bytes.len();
        }
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from((self.last, byte) != (b'\r', b'\n'));
            self.last = byte;
        }
        kept
    }
}

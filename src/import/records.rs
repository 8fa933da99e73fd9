//! A table's text as rows of cells.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::ops::Range;

use csv::ByteRecord;

const BUFFER: usize = 1 << 16;

/// Lines are split where they stand until one has a quotation mark. The CSV reader, which copies
/// every byte, takes over from there.
pub(super) struct Records {
    plain: BufReader<Box<dyn Read>>,
    quoted: Option<(csv::Reader<Box<dyn Read>>, ByteRecord)>,
    separator: u8,
    /// The line that the row ends on, from 1.
    pub(super) line: u64,
    bytes: Vec<u8>,
    cells: Vec<Range<usize>>,
}

pub(super) fn csv_reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).buffer_capacity(BUFFER);
    builder.has_headers(false).flexible(true).from_reader(text)
}

impl Records {
    /// Every line of `text` ends in `\n`. So many `lines` came before it.
    pub(super) fn new(text: Box<dyn Read>, separator: u8, lines: u64) -> Self {
        Self {
            plain: BufReader::with_capacity(BUFFER, text),
            quoted: None,
            separator,
            line: lines,
            bytes: Vec::new(),
            cells: Vec::new(),
        }
    }

    /// Moves to the next row, which may be empty. False at the end.
    #[inline]
    pub(super) fn advance(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        self.cells.clear();
        if let Some((reader, record)) = &mut self.quoted {
            let before = reader.position().line();
            let is_read =
                reader
                    .read_byte_record(record)
                    .map_err(|error| match error.into_kind() {
                        csv::ErrorKind::Io(error) => error,
                        other => io::Error::other(format!("{other:?}")),
                    });
            if !is_read? {
                return Ok(false);
            }
            self.line += reader.position().line() - before;
            self.bytes.extend(record.as_slice());
            self.cells
                .extend((0..record.len()).filter_map(|at| record.range(at)));
        } else if self.plain.read_until(b'\n', &mut self.bytes)? == 0 {
            return Ok(false);
        } else if !self.split() {
            return self.hand_over();
        }
        if self.separator == b' ' {
            self.cells.retain(|cell| !cell.is_empty());
        }
        Ok(true)
    }

    /// False if the line has a quotation mark.
    #[inline]
    fn split(&mut self) -> bool {
        let mut start = 0;
        for (at, &byte) in self.bytes.iter().enumerate() {
            if byte == self.separator || byte == b'\n' {
                self.cells.push(start..at);
                start = at + 1;
            } else if byte == b'"' {
                return false;
            }
        }
        self.line += 1;
        true
    }

    #[cold]
    fn hand_over(&mut self) -> io::Result<bool> {
        let rest = std::mem::replace(&mut self.plain, BufReader::new(Box::new(io::empty())));
        let text: Box<dyn Read> = Box::new(Cursor::new(self.bytes.clone()).chain(rest));
        self.quoted = Some((csv_reader(text, self.separator), ByteRecord::new()));
        self.advance()
    }

    /// The row's cells as they stand, if they can hold a line break.
    pub(super) fn quoted(&self) -> Option<&ByteRecord> {
        self.quoted.as_ref().map(|(_, record)| record)
    }

    pub(super) fn width(&self) -> usize {
        self.cells.len()
    }

    /// A cell without the spaces around it. Beyond the end of the row it is empty.
    #[inline]
    pub(super) fn cell(&self, column: usize) -> &[u8] {
        let cell = self.cells.get(column).cloned().unwrap_or_default();
        self.bytes[cell].trim_ascii()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.width()).map(|at| self.cell(at))
    }
}

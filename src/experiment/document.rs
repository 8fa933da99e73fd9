//! TOML as lists of text, each piece with its file and line.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Located;
use crate::error::{At, Error, Result};
use crate::text::quoted;

pub(crate) const LARGEST_FILE: u64 = 4 << 20;

/// The text of an experiment file: UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let refuse = |why: &str| Error::Input(format!("{}: {why}", path.display()));
    if !path.exists() {
        return Err(refuse(
            "no such file; name an experiment file, or use --algorithm",
        ));
    }
    if path.is_dir() {
        return Err(refuse(
            "this is a folder; name an experiment file, and a result folder with --out",
        ));
    }
    let mut bytes = Vec::new();
    let file = File::open(path).at("read", path)?;
    file.take(LARGEST_FILE + 1)
        .read_to_end(&mut bytes)
        .at("read", path)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(refuse(
            "an experiment file may have 4 MiB at most; use lists, or split it up",
        ));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// A key, with either values or tables.
#[derive(Debug)]
pub(super) struct Field {
    pub(super) key: Located,
    /// Whether it was written in square brackets.
    pub(super) is_list: bool,
    values: Vec<Located>,
    tables: Vec<Table>,
}

#[derive(Debug)]
pub(super) struct Table {
    /// The table's name and its first line.
    pub(super) heading: Located,
    pub(super) fields: Vec<Field>,
}

impl Field {
    /// At least one value.
    pub(super) fn list(&self) -> Result<&[Located]> {
        if self.values.is_empty() || !self.tables.is_empty() {
            let key = quoted(&self.key.text);
            return Err(self
                .key
                .error(format!("{key} needs a value; give one, or a list")));
        }
        Ok(&self.values)
    }

    /// Like [`list`](Self::list), but `[]` is allowed.
    pub(super) fn list_or_none(&self) -> Result<&[Located]> {
        if self.is_list && self.tables.is_empty() {
            Ok(&self.values)
        } else {
            self.list()
        }
    }

    /// The fields of a table that may be left out.
    pub(super) fn inner(field: Option<&Self>) -> Result<impl Iterator<Item = &Self>> {
        if let Some(Self { key, .. }) = field.filter(|field| !field.values.is_empty()) {
            return Err(key.error(format!(
                "{0} is a table; write {0} = {{ key = 'value' }}",
                key.text
            )));
        }
        Ok(field
            .into_iter()
            .flat_map(|field| &field.tables)
            .flat_map(|table| &table.fields))
    }

    pub(super) fn single(&self) -> Result<&Located> {
        match self.list()? {
            [value] => Ok(value),
            _ => {
                let key = quoted(&self.key.text);
                Err(self
                    .key
                    .error(format!("{key} cannot be a list; give one value")))
            }
        }
    }

    pub(super) fn tables(&self) -> Result<&[Table]> {
        if !self.values.is_empty() {
            let key = &self.key.text;
            return Err(self
                .key
                .error(format!("{key} is no value; start each with [[{key}]]")));
        }
        Ok(&self.tables)
    }
}

impl Table {
    pub(super) fn parse(name: &str, text: &str) -> Result<Self> {
        let places = Places::new(name, text);
        let root = DeTable::parse(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(places.line(at) - 1).unwrap_or_default();
            places.given("", at).error(format!(
                "{} is not TOML: {}; write key = 1_000, key = \"text\" or key = [1, 2]",
                quoted(line.trim()),
                error.message().trim().replace('\n', ", ")
            ))
        })?;
        Ok(places.table(Located::new("the file", name), root.get_ref()))
    }

    /// The field for each of `keys`. Any other key is an error.
    pub(super) fn fields<const N: usize>(&self, keys: [&str; N]) -> Result<[Option<&Field>; N]> {
        let mut found = [None; N];
        for field in &self.fields {
            let at = field.key.name("key", &keys)?;
            if found[at].replace(field).is_some() {
                return Err(field
                    .key
                    .error(format!("{} is given twice; give it once", keys[at])));
            }
        }
        Ok(found)
    }

    pub(super) fn needs<'a>(&self, key: &str, field: Option<&'a Field>) -> Result<&'a Field> {
        let heading = &self.heading;
        field.ok_or_else(|| heading.error(format!("this {} has no {key}; add one", heading.text)))
    }
}

/// Turns byte offsets into `file:line`.
struct Places<'a> {
    name: &'a str,
    newlines: Vec<usize>,
}

impl<'a> Places<'a> {
    fn new(name: &'a str, text: &str) -> Self {
        let newlines = text.match_indices('\n').map(|(at, _)| at).collect();
        Self { name, newlines }
    }

    fn line(&self, offset: usize) -> usize {
        self.newlines.partition_point(|&at| at < offset) + 1
    }

    fn given(&self, text: impl Into<String>, offset: usize) -> Located {
        Located::new(text, format!("{}:{}", self.name, self.line(offset)))
    }

    fn table(&self, heading: Located, table: &DeTable<'_>) -> Table {
        let fields = table.iter().map(|(key, value)| {
            let mut field = Field {
                key: self.given(key.get_ref().as_ref(), key.span().start),
                is_list: matches!(value.get_ref(), DeValue::Array(_)),
                values: Vec::new(),
                tables: Vec::new(),
            };
            self.add(&mut field, value);
            field
        });
        Table {
            heading,
            fields: fields.collect(),
        }
    }

    fn add(&self, field: &mut Field, value: &Spanned<DeValue<'_>>) {
        let at = value.span().start;
        let text = match value.get_ref() {
            DeValue::Array(items) => return items.iter().for_each(|item| self.add(field, item)),
            DeValue::Table(table) => {
                let heading = self.given(&field.key.text, at);
                return field.tables.push(self.table(heading, table));
            }
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or_else(|_| integer.to_string(), |number| number.to_string()),
            DeValue::Float(float) => float.as_str().to_owned(),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(date) => date.to_string(),
        };
        field.values.push(self.given(text, at));
    }
}

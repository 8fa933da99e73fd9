//! The programs of one experiment, and the files that their cases name.

use std::cell::RefCell;
use std::collections::BTreeMap;

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};
use toml_writer::{ToTomlKey, ToTomlValue};

use super::document::{Field, LARGEST_FILE, Table};
use super::{Located, ProgramText, program, wildcards};
use crate::algorithm::Objective;
use crate::catalog::Catalog;
use crate::error::{At, Error, Result};
use crate::program::{Definition, Instance, Invocation, Program, executable};
use crate::text::{quoted, same_name};

/// So much of a file's name goes into a label.
const LONGEST_STEM: usize = 80;

#[derive(Clone, Debug, Default)]
pub(crate) struct Programs {
    pub(super) all: Vec<Arc<Program>>,
    /// Where they run, and where relative paths start.
    dir: PathBuf,
    /// The files that each pattern has matched.
    matches: RefCell<BTreeMap<String, Vec<String>>>,
    hashes: RefCell<BTreeMap<String, String>>,
    /// The path of each instance met so far, by its tag.
    tags: RefCell<BTreeMap<String, String>>,
}

impl Programs {
    /// The programs given by `--command`. They run in the current folder.
    pub(crate) fn from_flags(texts: &[ProgramText<'_>], catalog: &Catalog) -> Result<Self> {
        let mut programs = Self::in_folder(Path::new(""))?;
        for text in texts {
            programs.add(text.program(&programs.dir, catalog)?, text.command.place())?;
        }
        Ok(programs)
    }

    /// `submitted` is the table that [`pinned`](Self::pinned) wrote.
    pub(super) fn from_tables(
        tables: &[Table],
        submitted: Option<&Table>,
        dir: &Path,
        objective: Option<&Objective>,
        catalog: &Catalog,
    ) -> Result<Self> {
        if tables.is_empty() {
            return Ok(Self::default());
        }
        let mut programs = submitted.map_or_else(|| Self::in_folder(dir), Self::as_submitted)?;
        for table in tables {
            programs.add(
                program::read(table, &programs.dir, objective, catalog)?,
                &table.heading,
            )?;
        }
        Ok(programs)
    }

    fn in_folder(dir: &Path) -> Result<Self> {
        let dir = std::path::absolute(Path::new(".").join(dir)).at("find", dir)?;
        Ok(Self {
            dir: dir.components().collect(),
            ..Self::default()
        })
    }

    fn add(&mut self, program: Program, place: &Located) -> Result<()> {
        if self.names().any(|name| same_name(name, &program.name)) {
            let name = program.name;
            return Err(place.error(format!(
                "two programs are named {name}; give each its own name, with --name or `name`"
            )));
        }
        self.all.push(Arc::new(program));
        Ok(())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|program| &*program.name)
    }

    /// The files that each value stands for: a path, a pattern, or the tag of an instance met before.
    pub(crate) fn instances(&self, values: &[Located]) -> Result<Vec<Located>> {
        let mut files = Vec::new();
        for value in values {
            for path in self.matching(value)? {
                files.push(Located::new(path, &value.place));
                self.instance(&files[files.len() - 1])?;
            }
        }
        Ok(files)
    }

    fn matching(&self, value: &Located) -> Result<Vec<String>> {
        let (text, shown) = (&value.text, quoted(&value.text));
        if let Some(paths) = self.matches.borrow().get(text) {
            return Ok(paths.clone());
        } else if self.dir.join(text).is_file() {
            return Ok(vec![text.clone()]);
        } else if let Some(path) = self.tags.borrow().get(text) {
            return Ok(vec![path.clone()]);
        }
        let paths = wildcards::files(&self.dir, text).map_err(|why| value.error(why))?;
        if paths.is_empty() {
            let dir = self.dir.display();
            return Err(value.error(format!("no file in {dir} matches the instance {shown}; name a file, or a pattern like cnf/*.cnf")));
        }
        self.matches
            .borrow_mut()
            .insert(text.clone(), paths.clone());
        Ok(paths)
    }

    pub(super) fn instance(&self, file: &Located) -> Result<Instance> {
        let stem = Path::new(&file.text)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let safe = |c: char| {
            if c.is_ascii_alphanumeric() || "-.".contains(c) {
                c
            } else {
                '_'
            }
        };
        let stem: String = stem.chars().take(LONGEST_STEM).map(safe).collect();
        let (path, tag) = (
            file.text.clone(),
            format!("{stem}-{}", &self.hash(&file.text)?[..8]),
        );
        self.tags
            .borrow_mut()
            .entry(tag.clone())
            .or_insert_with(|| path.clone());
        Ok(Instance { path, tag })
    }

    /// The hash of the instance, and of each file that an argument names, whole or after a `=`.
    pub(super) fn files_of(&self, case: &Invocation) -> Result<BTreeMap<String, String>> {
        let Definition { command, check, .. } = &*case.program.definition;
        let arguments = [command, check].into_iter().flat_map(|templates| {
            let fixed = case.fixed_arguments(templates).into_iter();
            fixed.zip(templates).enumerate()
        });
        let words = arguments.filter_map(|(at, (word, template))| {
            let is_instance = template.placeholders().any(|name| name == "instance")
                && template.source().ends_with('}');
            match word.filter(|_| !is_instance)? {
                word if at > 0 => Some(word),
                word if executable::is_path(&word) => {
                    Some(executable::file_in(&self.dir, &word).unwrap_or(word))
                }
                _ => None,
            }
        });
        let named = words
            .flat_map(|word| {
                [
                    word.split_once('=').map(|parts| parts.1.to_owned()),
                    Some(word),
                ]
            })
            .flatten();
        let paths = named.filter(|path| self.dir.join(path).is_file());
        let paths = paths.chain(case.instance.iter().map(|instance| instance.path.clone()));
        paths
            .map(|path| Ok((path.clone(), self.hash(&path)?)))
            .collect()
    }

    /// The path of a further file of the experiment, which [`pinned`](Self::pinned) then covers.
    pub(super) fn pin(&self, name: &Located) -> Result<PathBuf> {
        let path = self.dir.join(&name.text);
        if !path.is_file() {
            let (dir, shown) = (self.dir.display(), quoted(&name.text));
            return Err(name.error(format!("there is no file {shown} in {dir}; check the path")));
        }
        self.hash(&name.text)?;
        Ok(path)
    }

    fn hash(&self, name: &str) -> Result<String> {
        if let Some(hash) = self.hashes.borrow().get(name) {
            return Ok(hash.clone());
        }
        let (path, mut digest) = (self.dir.join(name), Sha256::new());
        let mut file = std::io::BufReader::with_capacity(
            1 << 16,
            std::fs::File::open(&path).at("read", &path)?,
        );
        while let bytes @ [_, ..] = file.fill_buf().at("read", &path)? {
            let length = bytes.len();
            digest.update(bytes);
            file.consume(length);
        }
        let hash = format!("{:x}", digest.finalize());
        self.hashes
            .borrow_mut()
            .insert(name.to_owned(), hash.clone());
        Ok(hash)
    }

    /// The experiment's text as a copy that means the same in any folder, and at any later time.
    pub(crate) fn pinned(&self, text: &str) -> Result<String> {
        if self.all.is_empty() {
            return Ok(text.to_owned());
        }
        let folder = self.dir.to_string_lossy().to_toml_value();
        let mut copy = format!("{text}\n\n[submitted]\nfolder = {folder}\n\n[submitted.matches]\n");
        for (pattern, paths) in self.matches.borrow().iter() {
            copy += &format!("{} = {}\n", pattern.to_toml_key(), paths.to_toml_value());
        }
        copy += "\n[submitted.sha256]\n";
        for (path, hash) in self.hashes.borrow().iter() {
            copy += &format!("{} = \"{hash}\"\n", path.to_toml_key());
        }
        if copy.len() as u64 > LARGEST_FILE {
            let cause = "with the names and hashes of its files, the experiment passes 4 MiB; split its instances over several experiments";
            return Err(Error::Input(cause.into()));
        }
        Ok(copy)
    }

    fn as_submitted(table: &Table) -> Result<Self> {
        let [folder, matches, hashes] = table.fields(["folder", "matches", "sha256"])?;
        let programs = Self::in_folder(Path::new(&table.needs("folder", folder)?.single()?.text))?;
        for field in Field::inner(matches)? {
            let paths = field.list()?.iter().map(|path| path.text.clone());
            programs
                .matches
                .borrow_mut()
                .insert(field.key.text.clone(), paths.collect());
        }
        for field in Field::inner(hashes)? {
            if programs.hash(&field.key.text)? != field.single()?.text {
                return Err(Error::Input(format!(
                    "{} has changed since the experiment was submitted; restore it, or submit again with --force",
                    quoted(&field.key.text)
                )));
            }
        }
        Ok(programs)
    }
}

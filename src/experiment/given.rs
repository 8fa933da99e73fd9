//! A piece of the user's input that remembers where it came from.

use std::fmt::Display;

use super::typed;
use crate::algorithm::{Kind, Param, Value};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub(crate) text: String,
    /// A flag, or a file and a line.
    pub(crate) place: String,
}

impl Given {
    pub(crate) fn new(text: impl Into<String>, place: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            place: place.into(),
        }
    }

    pub(super) fn error(&self, message: impl Display) -> Error {
        Error::Input(format!("{}: {message}", self.place))
    }

    pub(super) fn count(&self, key: &str, min: u64, max: u64) -> Result<u64> {
        typed::count(&self.text, min, max).map_err(|why| self.error(format!("{key} {why}")))
    }

    pub(super) fn real(&self, key: &str, min: f64, max: f64) -> Result<f64> {
        typed::real(&self.text, min, max).map_err(|why| self.error(format!("{key} {why}")))
    }

    /// The place of this text among `names`.
    pub(super) fn name(&self, what: &str, names: &[&str]) -> Result<usize> {
        typed::name(what, &self.text, names).map_err(|why| self.error(why))
    }

    pub(super) fn value_of(&self, param: &Param) -> Result<Value> {
        Ok(match param.kind {
            Kind::Count { min, max } => Value::Count(self.count(param.name, min, max)?),
            Kind::Real { min, max } => Value::Real(self.real(param.name, min, max)?),
            Kind::Choice(words) => Value::Choice(words[self.name(param.name, words)?]),
        })
    }
}

//! Keyword arguments that stand for an option struct.

use pyo3::{prelude::*, types::PyDict};

use crate::error::{Failure, Result};

/// The `**options` of a call, as pyo3 passes them.
pub(crate) type Options<'py> = Bound<'py, PyDict>;

/// The `**options` of a call, while they are read.
pub(crate) struct Keywords<'py>(Option<Bound<'py, PyDict>>);

impl<'py> Keywords<'py> {
    /// Lets `read` take the options that it knows, and refuses any that it leaves.
    pub(crate) fn read<T>(
        given: Option<Options<'py>>,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<T> {
        let keywords = Self(given.map(|given| given.copy()).transpose()?);
        let options = read(&keywords)?;
        match keywords.0.and_then(|left| left.iter().next()) {
            Some((name, _)) => {
                Err(Failure::wrong_type(format!("unexpected keyword argument '{name}'")))
            }
            None => Ok(options),
        }
    }

    /// An option, unless it is absent or `None`.
    pub(crate) fn take<T: FromPyObjectOwned<'py>>(&self, name: &str) -> Result<Option<T>> {
        let Some(given) = &self.0 else { return Ok(None) };
        let value = given.call_method1("pop", (name, given.py().None()))?;
        Ok(value.extract().map_err(Into::<PyErr>::into)?)
    }

    /// Replaces a default, if the option is given.
    pub(crate) fn set<T: FromPyObjectOwned<'py>>(&self, name: &str, option: &mut T) -> Result<()> {
        if let Some(value) = self.take(name)? {
            *option = value;
        }
        Ok(())
    }
}

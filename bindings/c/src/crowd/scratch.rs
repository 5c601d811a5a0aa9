//! Room in which the host's arrays become the core's, so that a steady frame allocates nothing.

use std::any::Any;

use crate::boundary::prelude::*;

/// A `Vec` of each type that has been asked for.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any + Send + Sync>>);

impl Scratch {
    pub(crate) fn collect<T: Any + Send + Sync>(
        &mut self,
        values: impl Iterator<Item = Result<T>>,
    ) -> Result<&[T]> {
        if !self.0.iter().any(|list| list.is::<Vec<T>>()) {
            self.0.push(Box::new(Vec::<T>::new()));
        }
        let list = self.0.iter_mut().find_map(|list| list.downcast_mut::<Vec<T>>());
        let list = list.expect("there is one by now");
        list.clear();
        for value in values {
            list.push(value?);
        }
        Ok(list)
    }

    pub(crate) fn convert<Ours: Copy, T: From<Ours> + Any + Send + Sync>(
        &mut self,
        values: &[Ours],
    ) -> Result<&[T]> {
        self.collect(values.iter().map(|&value| Ok(value.into())))
    }
}

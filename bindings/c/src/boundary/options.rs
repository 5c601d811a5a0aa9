//! Structs that carry their size, so that a program and a library of different ages agree.

use std::slice;

use super::{
    pointers::{Fill, In, Size, check_array, check_size, require},
    status::{Failure, Result, ThrongStatus},
};

/// A struct that the host fills in, and that later versions may add to.
///
/// # Safety
/// It is `repr(C)`, and its first member is its size as a `usize`. Use [`options!`].
pub(crate) unsafe trait Options: Copy + Default {
    fn with_size(size: usize) -> Self;
}

macro_rules! options {
    ($name:ty) => {
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: the assertion has the member's place, and the function below its type.
        unsafe impl $crate::boundary::options::Options for $name {
            fn with_size(size: usize) -> Self {
                Self { size, ..Self::default() }
            }
        }
    };
}
pub(crate) use options;

impl<T> Fill<T> {
    /// The body of an init function.
    pub(crate) fn init(self, size: Size) -> ThrongStatus
    where
        T: Options,
    {
        self.answer(size, || Ok(T::with_size(whole_words::<T>(size.checked::<T>()?)?)))
    }
}

impl<T> In<T> {
    /// The host's options, or the defaults for null.
    pub(crate) fn options(self) -> Result<T>
    where
        T: Options,
    {
        // SAFETY: `In` promises a struct that is as long as it says.
        self.given().map_or_else(|| Ok(T::default()), |given| unsafe { read(given.raw()) })
    }
}

/// Reads an array whose elements are as far apart as the first says that it is long.
///
/// # Safety
/// Unless it is null, `first` leads to `count` such elements.
pub(crate) unsafe fn options_array<T: Options>(
    first: *const T,
    count: usize,
    what: &str,
) -> Result<Vec<T>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    require(first, what)?;
    // SAFETY: there is a first element.
    let stride = unsafe { size_of_host(first)? };
    check_array(first, stride, count, what)?;
    // SAFETY: each element is within the array, and is read only if it claims no more than its share.
    let element = |index: usize| unsafe {
        let element = first.byte_add(index * stride);
        if size_of_host(element)? != stride {
            return Err(Failure::invalid(format_args!("the elements of {what} differ in size")));
        }
        read(element)
    };
    (0..count).map(element).collect()
}

/// # Safety
/// `from` leads to a struct that is as long as it says.
unsafe fn size_of_host<T: Options>(from: *const T) -> Result<usize> {
    // SAFETY: every version starts with its size.
    whole_words::<T>(unsafe { from.cast::<usize>().read_unaligned() })
}

/// Such a size never ends inside a pointer.
fn whole_words<T>(size: usize) -> Result<usize> {
    check_size::<T>(size, size_of::<usize>())
}

/// The members that an older struct lacks keep their defaults. Those that only a newer one has must
/// be as our init function left them, or the host asks for something that we cannot give.
///
/// # Safety
/// As for [`size_of_host`].
unsafe fn read<T: Options>(from: *const T) -> Result<T> {
    let mut options = T::default();
    // SAFETY: both reads end within `size`. What is copied are whole members, with the host's values.
    let unknown = unsafe {
        let (size, from) = (size_of_host(from)?, from.cast::<u8>());
        let known = size.min(size_of::<T>());
        from.copy_to_nonoverlapping((&raw mut options).cast(), known);
        slice::from_raw_parts(from.add(known), size - known)
    };
    if unknown.iter().any(|&byte| byte != 0) {
        let message = "an option is set that only a later version of throng has";
        return Err(Failure::new(ThrongStatus::UNSUPPORTED, message));
    }
    Ok(options)
}

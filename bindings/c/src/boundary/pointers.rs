//! The host's pointers, by what the header makes it promise about each.
//!
//! Rust code can make none of these types but a null one. So any other came from the host, with
//! that promise, and following it during the call is safe. The header shows them as plain pointers.

use std::{
    ffi::{CStr, c_char, c_void},
    path::Path,
    ptr, slice,
};

use super::status::{Failure, Result, ThrongStatus, guard};

/// No struct will grow to this, so a larger size was never set.
const MOST_BYTES: usize = 4096;

/// Null, or a string with a NUL at its end.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Text(*const c_char);

impl Text {
    fn bytes(&self, what: &str) -> Result<&[u8]> {
        require(self.0, what)?;
        // SAFETY: the type's promise.
        Ok(unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub(crate) fn given(&self) -> Option<&Self> {
        (!self.0.is_null()).then_some(self)
    }

    pub(crate) fn get(&self, what: &str) -> Result<&str> {
        str::from_utf8(self.bytes(what)?)
            .map_err(|_| Failure::invalid(format_args!("{what} is not UTF-8")))
    }

    pub(crate) fn path(&self, what: &str) -> Result<&Path> {
        #[cfg(unix)]
        let path: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(self.bytes(what)?);
        #[cfg(not(unix))]
        let path = self.get(what)?;
        Ok(Path::new(path))
    }
}

/// Null, or a struct to read. One that carries its size is only that long.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct In<T>(*const T);

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(ptr::null())
    }
}

impl<T> In<T> {
    pub(crate) fn given(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }

    pub(super) fn raw(self) -> *const T {
        self.0
    }
}

/// A struct that is the same in all versions, so the host has all of it.
pub(crate) trait Frozen: Copy {}

impl<T: Frozen> In<T> {
    pub(crate) fn optional(self) -> Option<T> {
        // SAFETY: the type's promise.
        self.given().map(|given| unsafe { given.0.read_unaligned() })
    }

    pub(crate) fn get(self, what: &str) -> Result<T> {
        self.optional().ok_or_else(|| null(what))
    }
}

/// Null, or room for an answer. No reference to it is made, so it may overlap an input.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    /// Runs the body of a function with one answer. A null output stops it before it does anything.
    pub(crate) fn answer(self, body: impl FnOnce() -> Result<T>) -> ThrongStatus {
        guard(|| {
            require(self.0, "the output")?;
            self.offer(body()?);
            Ok(())
        })
    }

    /// Writes an answer that the host may not want.
    pub(crate) fn offer(&self, value: T) {
        if !self.0.is_null() {
            // SAFETY: the type's promise.
            unsafe { self.0.write_unaligned(value) };
        }
    }
}

/// Null, or room for a struct that grows with the versions. Its size is the next argument.
#[repr(transparent)]
pub struct Fill<T>(*mut T);

/// The host's word for how large its version of a struct is.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Size(usize);

impl Size {
    pub(super) fn checked<T>(self) -> Result<usize> {
        // Not `T`'s alignment, which a later member may raise.
        check_size::<T>(self.0, size_of::<u32>())
    }
}

impl<T: Copy> Fill<T> {
    /// As [`Out::answer`].
    pub(crate) fn answer(self, size: Size, body: impl FnOnce() -> Result<T>) -> ThrongStatus {
        guard(|| {
            require(self.0, "the output")?;
            let size = size.checked::<T>()?;
            // SAFETY: the promise of both types.
            unsafe { write_resized(body()?, self.0, size) };
            Ok(())
        })
    }
}

/// The host's own pointer, which is only handed back to it.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Context(*mut c_void);

// SAFETY: it is never followed here, and the header says on which threads each callback gets it.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

/// Borrows one of the host's arrays. An empty one may be null.
///
/// # Safety
/// Unless it is null, `first` leads to `count` values that do not change during `'a`.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    check_array(first, size_of::<T>(), count, what)?;
    // SAFETY: the check has covered what the caller does not vouch for.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count) } })
}

/// Room for a list in one of the host's arrays.
pub(crate) struct Room<T> {
    first: *mut T,
    stride: usize,
    capacity: usize,
}

impl<T: Copy> Room<T> {
    /// # Safety
    /// Unless it is null, `first` has room for `capacity` values while this lives.
    pub(crate) unsafe fn new(first: *mut T, capacity: usize) -> Result<Self> {
        check_array(first, size_of::<T>(), capacity, "the output array")?;
        Ok(Self { first, stride: size_of::<T>(), capacity })
    }

    /// # Safety
    /// As for [`new`](Self::new), with values of `size` bytes.
    pub(crate) unsafe fn sized(first: *mut T, size: Size, capacity: usize) -> Result<Self> {
        let stride = size.checked::<T>()?;
        check_array(first, stride, capacity, "the output array")?;
        Ok(Self { first, stride, capacity })
    }

    /// Writes as many as fit, and counts all.
    pub(crate) fn list(self, values: impl Iterator<Item = T>) -> usize {
        let write = |(index, value)| {
            if index < self.capacity {
                // SAFETY: it is within the room that was vouched for.
                unsafe {
                    write_resized(value, self.first.byte_add(index * self.stride), self.stride)
                };
            }
        };
        values.enumerate().map(write).count()
    }

    /// Writes all or nothing.
    pub(crate) fn copy(self, values: &[T]) -> Result {
        if values.len() > self.capacity {
            let (found, needed) = (self.capacity, values.len());
            return Err(Failure::invalid(format_args!("there is room for {found}, not {needed}")));
        }
        assert_eq!(self.stride, size_of::<T>());
        // SAFETY: they fit in the room that was vouched for.
        unsafe { self.first.copy_from(values.as_ptr(), values.len()) };
        Ok(())
    }
}

/// Writes the members that an older struct has. Those that only a newer one has become 0.
///
/// # Safety
/// `to` has room for `size` bytes.
pub(super) unsafe fn write_resized<T: Copy>(value: T, to: *mut T, size: usize) {
    let (to, known) = (to.cast::<u8>(), size.min(size_of::<T>()));
    // SAFETY: neither write passes `size`, and `value` is our own.
    unsafe {
        to.copy_from_nonoverlapping((&raw const value).cast(), known);
        to.add(known).write_bytes(0, size - known);
    }
}

pub(super) fn require<T>(pointer: *const T, what: &str) -> Result {
    if pointer.is_null() { Err(null(what)) } else { Ok(()) }
}

fn null(what: &str) -> Failure {
    Failure::invalid(format_args!("{what} is null"))
}

/// Every version of `T` is a whole number of `unit`s long.
pub(super) fn check_size<T>(size: usize, unit: usize) -> Result<usize> {
    if (1..=MOST_BYTES).contains(&size) && size.is_multiple_of(unit) {
        return Ok(size);
    }
    let name = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
    Err(Failure::invalid(format_args!("{size} is not the size of any version of {name}")))
}

pub(super) fn check_array<T>(first: *const T, stride: usize, count: usize, what: &str) -> Result {
    if count == 0 {
        return Ok(());
    }
    require(first, what)?;
    if !first.is_aligned() || count > isize::MAX as usize / stride {
        return Err(Failure::invalid(format_args!("{what} is misaligned, or cannot be that long")));
    }
    Ok(())
}

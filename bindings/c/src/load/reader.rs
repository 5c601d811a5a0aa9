//! The host's own file system.

use std::{
    ffi::{CString, c_char, c_void},
    io::{self, Read},
};

use throng_core::Source;

use crate::boundary::prelude::*;

/// The host's own files, such as those in its archives. The callbacks run on the thread that loads,
/// and only during that call. Each gets `context` first. The strings that they get last until they
/// return.
///
/// Every path that they get is relative, with `/` between its parts and no `.` or `..` among those.
/// One that leads outside gives `THRONG_STATUS_BAD_FILE`, whether it is the caller's or a reference
/// in a file.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongReader {
    /// Set by `throng_reader_init`.
    pub size: usize,
    /// The host's own.
    pub context: Context,
    /// Opens a file, and puts anything of the host's in `*file`. It returns `THRONG_STATUS_OK`,
    /// `THRONG_STATUS_NOT_FOUND` if there is no such file, or `THRONG_STATUS_IO`.
    pub open: Option<
        unsafe extern "C" fn(
            context: Context,
            path: *const c_char,
            file: *mut Context,
        ) -> ThrongStatus,
    >,
    /// Reads the next bytes, up to `capacity`. It returns how many: 0 at the end, and -1 on an
    /// error.
    pub read: Option<
        unsafe extern "C" fn(
            context: Context,
            file: Context,
            buffer: *mut c_void,
            capacity: usize,
        ) -> i64,
    >,
    /// Optional. It is called once for each file that was opened.
    pub close: Option<unsafe extern "C" fn(context: Context, file: Context)>,
    /// Optional. A file's size, or -1. With it, a file that is over a limit is refused unread.
    pub file_size: Option<unsafe extern "C" fn(context: Context, path: *const c_char) -> i64>,
    /// Optional. The name at `index` in a folder, or null past the last; it must last until the
    /// next callback. `folder` is empty for the top, and otherwise ends in `/`, as the names of
    /// folders do. With it, a model is found in a folder, and a name in another letter case.
    pub list:
        Option<unsafe extern "C" fn(context: Context, folder: *const c_char, index: usize) -> Text>,
}
options!(ThrongReader);

/// Fills `reader`, of `size` bytes, with no callbacks yet.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_reader_init(reader: Fill<ThrongReader>, size: Size) -> ThrongStatus {
    reader.init(size)
}

/// A `ThrongReader` with the callbacks that it needs. It lives no longer than the host's call.
pub(crate) struct Reader(ThrongReader);

impl Reader {
    pub(super) fn new(host: ThrongReader) -> Result<Self> {
        let is_whole = host.open.is_some() && host.read.is_some();
        is_whole
            .then_some(Self(host))
            .ok_or_else(|| Failure::invalid("the reader lacks open or read"))
    }
}

impl Source for Reader {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let absent = || io::Error::new(io::ErrorKind::NotFound, "no such file");
        let (open, path) = self.0.open.zip(CString::new(path).ok()).ok_or_else(absent)?;
        let mut file = Context::default();
        // SAFETY: the host's callback gets what the header says.
        match unsafe { open(self.0.context, path.as_ptr(), &raw mut file) } {
            ThrongStatus::OK => Ok(Box::new(File { host: &self.0, file })),
            ThrongStatus::NOT_FOUND => Err(absent()),
            _ => Err(io::Error::other("the host's reader could not open it")),
        }
    }

    fn size(&self, path: &str) -> Option<u64> {
        let (file_size, path) = self.0.file_size.zip(CString::new(path).ok())?;
        // SAFETY: as in `open`.
        unsafe { file_size(self.0.context, path.as_ptr()) }.try_into().ok()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let Some((list, folder)) = self.0.list.zip(CString::new(folder).ok()) else {
            return Vec::new();
        };
        // SAFETY: as in `open`. Each name is copied before the next is asked for.
        let names = (0..).map(|index| unsafe { list(self.0.context, folder.as_ptr(), index) });
        let names = names.take_while(|name| name.given().is_some());
        names.filter_map(|name| name.get("name").map(String::from).ok()).collect()
    }
}

struct File<'a> {
    host: &'a ThrongReader,
    file: Context,
}

impl Read for File<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the file is open, and the buffer has the capacity that the host is told.
        let count = self.host.read.map(|read| unsafe {
            read(self.host.context, self.file, buffer.as_mut_ptr().cast(), buffer.len())
        });
        let count = count.and_then(|count| usize::try_from(count).ok());
        count
            .filter(|&count| count <= buffer.len())
            .ok_or_else(|| io::Error::other("the host's reader could not read it"))
    }
}

impl Drop for File<'_> {
    fn drop(&mut self) {
        if let Some(close) = self.host.close {
            // SAFETY: the file is open, and this is its last use.
            unsafe { close(self.host.context, self.file) };
        }
    }
}

//! Follows a model's references within its source, and counts what they add up to.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeSet, HashMap, HashSet},
    fmt::Display,
    io::{self, ErrorKind},
};

use unicode_normalization::UnicodeNormalization;

use super::{Fault, Limits, Report, Source, reference, source::read_all, text};

/// What a load knows about its source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Nothing, so it is only asked for paths within it.
    Host,
    /// It is a [`Folder`](super::Folder), which holds every path against its root.
    Disk,
    /// It is a zip of that many bytes.
    Zip(u64),
}

/// The files around a model.
pub(crate) struct Files<'a> {
    pub(super) source: &'a dyn Source,
    /// Where references start. It is empty, or ends in `/`.
    pub(super) folder: String,
    pub(super) limits: Limits,
    /// Whether the host named a path on disk, and not a source or bytes.
    pub(super) by_path: bool,
    origin: Origin,
    tally: RefCell<Tally>,
    /// For each folder that was searched, its names by their [`loose`] form.
    listings: RefCell<HashMap<String, HashMap<String, Vec<String>>>>,
    /// The bytes of names that may still be tried in other encodings, which is slow.
    respelling: Cell<usize>,
    /// The places and problems that were met before the load began.
    notes: RefCell<Vec<(String, String)>>,
}

/// A short list can name one large file any number of times.
#[derive(Clone, Default)]
struct Tally {
    paths: HashSet<String>,
    distinct_bytes: u64,
    bytes: u64,
}

impl Tally {
    fn add(&mut self, path: &str, bytes: u64) {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.paths.insert(loose(path)) {
            self.distinct_bytes = self.distinct_bytes.saturating_add(bytes);
        }
    }

    fn upload_bytes(&self, origin: Origin) -> u64 {
        if let Origin::Zip(bytes) = origin { bytes } else { self.distinct_bytes }
    }

    fn check(&self, origin: Origin, limits: &Limits) -> Result<(), Fault> {
        let limit = limits.file_bytes.min(limits.expanded(self.upload_bytes(origin)));
        Fault::check_limit("the size of the model's files in bytes", self.bytes, limit)
    }
}

impl<'a> Files<'a> {
    pub(super) fn new(source: &'a dyn Source, origin: Origin, limits: &Limits) -> Self {
        let (folder, by_path, tally, listings, notes) = Default::default();
        let respelling = Cell::new(1 << 16);
        Self {
            source,
            folder,
            by_path,
            limits: *limits,
            origin,
            tally,
            listings,
            respelling,
            notes,
        }
    }

    pub(super) fn note(&self, place: &str, problem: impl Display) {
        self.notes.borrow_mut().push((place.into(), problem.to_string()));
    }

    /// A report for the load of `file`, which starts with the warnings from finding it.
    pub(crate) fn report(&self, file: &str) -> Report {
        let mut report = Report::new(file, &self.limits);
        self.notes.take().iter().for_each(|(place, problem)| report.warn(place, problem));
        report
    }

    /// Counts the file that holds the references.
    pub(super) fn count_own(&self, bytes: &[u8]) {
        self.tally.borrow_mut().add("", bytes.len() as u64);
    }

    /// The size of what was read so far, as it was handed over.
    pub(crate) fn upload_bytes(&self) -> u64 {
        self.tally.borrow().upload_bytes(self.origin)
    }

    /// Refuses files that are over a limit together, before any of them is read.
    pub(crate) fn check_sizes(
        &self,
        references: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Fault> {
        let mut tally = self.tally.borrow().clone();
        for (count, reference) in (1..).zip(references) {
            self.limits.check_count("the number of files", count)?;
            if let Ok(path) = self.locate(reference.as_ref()) {
                tally.add(&path, self.source.size(&path).unwrap_or(0));
            }
        }
        tally.check(self.origin, &self.limits)
    }

    /// What errors call the file that a reference names.
    pub(crate) fn name(&self, reference: &str) -> String {
        match self.path(reference) {
            Ok(path) => self.source.name(&path),
            Err(_) => reference.chars().take(200).collect(),
        }
    }

    pub(crate) fn read(&self, reference: &str, report: &mut Report) -> Result<Vec<u8>, Fault> {
        let path = self.locate_and_warn(reference, report)?;
        let bytes = self.read_path(&path)?;
        let mut tally = self.tally.borrow_mut();
        tally.add(&path, bytes.len() as u64);
        tally.check(self.origin, &self.limits).map(|()| bytes)
    }

    pub(super) fn read_path(&self, path: &str) -> Result<Vec<u8>, Fault> {
        read_all(self.source.open(path)?, self.source.size(path), &self.limits)
    }

    /// The [address](Self::address) of a file that the host will open by itself, if it may and can.
    pub(crate) fn vouch_for(&self, reference: &str, report: &mut Report) -> Result<String, Fault> {
        let path = self.locate_and_warn(reference, report)?;
        self.source.open(&path)?;
        Ok(self.address(path))
    }

    /// What the host opens a file by: its path on disk, or else that in the source.
    fn address(&self, path: String) -> String {
        if self.by_path { self.source.name(&path) } else { path }
    }

    /// The same for one of the [`unread`](Self::unread).
    pub(crate) fn address_of_unread(&self, reference: &str) -> String {
        self.address(format!("{}{reference}", self.folder))
    }

    /// The files around the model that pass `keep` and were not read, as references. A folder with a
    /// name that passes `is_foreign` is left out.
    pub(crate) fn unread(
        &self,
        keep: impl Fn(&str) -> bool,
        is_foreign: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        /// The model may lie in a home folder.
        const MOST_NAMES: usize = 4096;
        let tally = self.tally.borrow();
        let is_unread = |path: &str| !tally.paths.contains(&loose(path));
        let skips = |path: &str| is_foreign(path) && is_unread(path);
        let (paths, _) = self.walk(2, MOST_NAMES, skips);
        let unread = paths.into_iter().filter(|path| keep(path) && is_unread(path));
        unread.map(|path| path[self.folder.len()..].to_owned()).collect()
    }

    /// The files down to `depth` folders below the model's, and how many names were met; it stops
    /// past `most`. Hidden names are left out, and so is a lower folder with a path that `skips`.
    pub(super) fn walk(
        &self,
        depth: u32,
        most: usize,
        skips: impl Fn(&str) -> bool,
    ) -> (Vec<String>, usize) {
        let (mut files, mut met) = (Vec::new(), 0);
        // Links come last, so that a folder goes by its own name if it can.
        let mut pending = BTreeSet::from([(false, 0, self.folder.clone())]);
        let mut seen = HashSet::new();
        while let Some((_, level, folder)) = pending.pop_first().filter(|_| met <= most) {
            if self.source.real_path(&folder).is_some_and(|real| !seen.insert(real)) {
                continue;
            }
            let names = self.source.list(&folder);
            met += names.len();
            let shown = names.iter().filter(|name| !name.starts_with('.') && *name != "__MACOSX/");
            let (folders, paths): (Vec<_>, Vec<_>) =
                shown.map(|name| format!("{folder}{name}")).partition(|path| path.ends_with('/'));
            if level == 0 || !paths.iter().any(|path| skips(path)) {
                files.extend(paths);
                let lower = folders.into_iter().filter(|_| level < depth);
                pending.extend(lower.map(|folder| (self.is_linked(&folder), level + 1, folder)));
            }
        }
        files.sort_unstable();
        (files, met)
    }

    /// Keeps one of the paths to each file: its own, if that is among them.
    pub(super) fn drop_aliases(&self, paths: &mut Vec<String>) {
        let mut seen = HashSet::new();
        paths.sort_by_cached_key(|path| self.is_linked(path));
        paths.retain(|path| self.source.real_path(path).is_none_or(|real| seen.insert(real)));
    }

    /// Whether a link lies on the way from the model's folder down to `path`.
    fn is_linked(&self, path: &str) -> bool {
        let plain =
            self.source.real_path(&self.folder).map(|top| top.join(&path[self.folder.len()..]));
        self.source.real_path(path) != plain
    }

    pub(super) fn path(&self, reference: &str) -> Result<String, Fault> {
        let path = reference::resolve(&self.folder, reference)?;
        if self.origin != Origin::Disk && !reference::stays_inside(&path) {
            return Err(Fault::invalid("path", "it leads outside the files that were handed over"));
        }
        Ok(path)
    }

    fn locate_and_warn(&self, reference: &str, report: &mut Report) -> Result<String, Fault> {
        let (path, found) = (self.path(reference)?, self.locate(reference)?);
        // Another encoding, or macOS's way to write accents, is not the author's mistake.
        if found != path && found.to_lowercase() == path.to_lowercase() {
            report.warn("path", format_args!("the letter case is wrong; {found:?} is read"));
        }
        Ok(found)
    }

    /// The path that the source knows a reference by: as it is spelt, or else its only near match.
    pub(super) fn locate(&self, reference: &str) -> Result<String, Fault> {
        let path = self.path(reference)?;
        if self.source.size(&path).is_some() {
            return Ok(path);
        }
        match &self.near_matches(&path)[..] {
            [only] => Ok(only.clone()),
            matches @ [first, second, ..] if !matches.contains(&path) => {
                let problem = format!("not found, and both {first:?} and {second:?} are near it");
                Err(io::Error::new(ErrorKind::NotFound, problem).into())
            }
            _ => Ok(path),
        }
    }

    pub(super) fn near_matches(&self, path: &str) -> Vec<String> {
        const MOST_MATCHES: usize = 8;
        path.split_inclusive('/').fold(vec![String::new()], |folders, step| {
            let inside = |folder: String| {
                let names = self.near_names(&folder, step);
                names.into_iter().map(move |name| format!("{folder}{name}"))
            };
            folders.into_iter().flat_map(inside).take(MOST_MATCHES).collect()
        })
    }

    fn near_names(&self, folder: &str, name: &str) -> Vec<String> {
        if matches!(name, "../" | "/") {
            return vec![name.into()];
        }
        let mut listings = self.listings.borrow_mut();
        let listing = listings.entry(folder.into()).or_insert_with(|| {
            let mut listing = HashMap::<_, Vec<_>>::new();
            for name in self.source.list(folder) {
                listing.entry(loose(&name)).or_default().push(name);
            }
            listing
        });
        let respelt = || {
            let left = self.respelling.get().checked_sub(name.len())?;
            (!name.is_ascii()).then(|| self.respelling.set(left))?;
            text::respellings(name).find_map(|name| listing.get(&loose(&name)))
        };
        let names = listing.get(&loose(name)).or_else(respelt);
        names.into_iter().flatten().take(2).cloned().collect()
    }
}

/// What the names have in common that Windows and macOS take as the same.
fn loose(name: &str) -> String {
    let (name, end) = name.strip_suffix('/').map_or((name, ""), |folder| (folder, "/"));
    name.trim_end_matches([' ', '.'])
        .nfc()
        .flat_map(char::to_lowercase)
        .chain(end.chars())
        .collect()
}

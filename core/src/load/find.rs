//! Finds the model in a folder or a zip.

use std::io::Read;

use serde_json::Value;

use super::{Family, Fault, Files, Limits, Report, json};

/// What a loader looks for, if it is given a folder or a zip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Model(Family),
    AnyModel,
    Clip,
    /// Nothing: the file must be named.
    File,
}

/// A usual name wins over one that a prop or a backup may have too.
#[derive(Clone, Copy)]
enum Naming {
    Usual,
    Other,
}

const DEEPEST_FOLDER: u32 = 12;

impl Wanted {
    /// The path of the only such file below the folder of `files`.
    pub(super) fn find(self, files: &Files<'_>) -> Result<String, Fault> {
        let kind = match self {
            Self::Model(Family::Vrm) => "a folder or zip with a VRM or glTF model",
            Self::Model(Family::Live2d) => "a folder or zip with a Live2D model's settings",
            Self::AnyModel => "a folder or zip with a VRM or Live2D model",
            Self::Clip => "a folder or zip with an animation",
            Self::File => return Err(Fault::WrongKind("a file, but a folder or a zip")),
        };
        let (paths, met) = files.walk(DEEPEST_FOLDER, files.limits.objects as usize, |_| false);
        files.limits.check_count("the number of files", met)?;
        let mut search = Search { files, unreadable: None, parsed_bytes: 0 };
        for naming in [Naming::Usual, Naming::Other] {
            let mut found = paths.clone();
            found.retain(|path| search.is(self, path, naming));
            files.limits.check_parsed_size(search.parsed_bytes)?;
            files.drop_aliases(&mut found);
            if found.len() > 1 {
                return Err(Fault::Several(found));
            }
            if let Some(path) = found.pop() {
                if let Some((passed_over, fault)) = search.unreadable {
                    files.note(
                        &passed_over,
                        format_args!("{fault}; {path:?} is loaded in its place"),
                    );
                }
                return Ok(path);
            }
        }
        let inner = paths.iter().find(|path| has_extension(path, &["zip", "7z", "rar"]));
        Err(match (search.unreadable, inner) {
            (Some((path, fault)), _) => Fault::invalid(path, fault),
            (_, Some(path)) => Fault::invalid(path, "an archive in there must be opened by itself"),
            _ => Fault::WrongKind(kind),
        })
    }
}

struct Search<'a> {
    files: &'a Files<'a>,
    /// Why a file that may have been the settings was passed over.
    unreadable: Option<(String, Fault)>,
    /// All candidates share the limit of one file.
    parsed_bytes: u64,
}

impl Search<'_> {
    fn is(&mut self, wanted: Wanted, path: &str, naming: Naming) -> bool {
        match (wanted, naming) {
            (Wanted::Model(Family::Vrm), Naming::Usual) => has_extension(path, &["vrm"]),
            (Wanted::Clip, Naming::Usual) => has_extension(path, &["vrma"]),
            (Wanted::Model(Family::Vrm) | Wanted::Clip, Naming::Other) => {
                has_extension(path, &["glb", "gltf"])
            }
            (Wanted::Model(Family::Live2d), _) => {
                has_extension(path, &["json"]) == matches!(naming, Naming::Usual)
                    && self.is_settings(path)
            }
            (Wanted::AnyModel, _) => [Family::Vrm, Family::Live2d]
                .into_iter()
                .any(|family| self.is(Wanted::Model(family), path, naming)),
            (Wanted::File, _) => false,
        }
    }

    fn is_settings(&mut self, path: &str) -> bool {
        self.holds_settings(path).unwrap_or_else(|fault| {
            if has_extension(path, &["json"]) {
                self.unreadable.get_or_insert((path.into(), fault));
            }
            false
        })
    }

    fn holds_settings(&mut self, path: &str) -> Result<bool, Fault> {
        /// Untidy text is slow to parse, so a byte counts for more than its memory.
        const PER_BYTE: u64 = 48;
        self.files.limits.check_parsed_size(self.parsed_bytes)?;
        let (mut file, mut bytes) = (self.files.source.open(path)?, Vec::new());
        file.by_ref().take(256).read_to_end(&mut bytes)?;
        if !json::starts_like_object(&bytes) {
            return Ok(false);
        }
        file.take(MOST_SETTINGS_BYTES).read_to_end(&mut bytes)?;
        // Most files are motions, which need not be parsed. UTF-16 has zeros between the letters.
        let letters: Vec<_> = bytes.iter().copied().filter(|&byte| byte != 0).collect();
        let letters = String::from_utf8_lossy(&letters);
        let has = |key: &str| letters.contains(key);
        if !(has("\"Moc\"") || has("\"model\"") && has("\"textures\"")) {
            return Ok(false);
        }
        self.parsed_bytes += PER_BYTE * bytes.len() as u64 + json::parsed_size(&bytes);
        self.files.limits.check_parsed_size(self.parsed_bytes)?;
        let json = json::parse(&bytes, &mut Report::new(path, &self.files.limits))?;
        Ok(json["FileReferences"]["Moc"].is_string()
            || json["model"].is_string() && json["textures"].is_array())
    }
}

const MOST_SETTINGS_BYTES: u64 = 4 << 20;

pub(super) fn parsed(bytes: &[u8], limits: &Limits) -> Option<Value> {
    json::starts_like_object(bytes)
        .then(|| json::parse(bytes, &mut Report::new("", limits)).ok())?
}

pub(super) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

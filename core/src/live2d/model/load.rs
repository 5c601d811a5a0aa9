//! Gathers a model's files. Only the moc and the textures that it uses are needed: any other file
//! that is missing or broken costs a warning.

use std::{
    collections::{HashMap, HashSet},
    io::ErrorKind,
    sync::Arc,
};

use super::{
    Expression, HitArea, ModelData, Motion, MotionGroup,
    animation::{ExpressionData, MotionData},
    contents::{self, Contents},
    items::DrawableId,
    rest::Rest,
};
use crate::{
    ModelId,
    live2d::{
        format::{
            expression, labels,
            moc::{self, Moc},
            motion, physics, pose,
            settings::{self, MotionEntry, Settings},
        },
        rig::{
            Rig, effects::Effects, expression::Changes, geometry::Geometry, parameters::Parameters,
            physics::Physics, pose::Pose,
        },
    },
    load::{Fault, Image, Limits, LoadError, Report, Source},
};

/// How to load a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Refuse a model that needs any repair. Default: false.
    pub strict: bool,
    /// The most that its files may ask for.
    pub limits: Limits,
    /// Load the pose file. Without it, parts keep the opacity that the moc gives them.
    /// Default: true.
    pub pose: bool,
    /// Steps per second for Cubism 3 physics, in place of the file's. A file that gives none takes
    /// one step per update. Default: none.
    pub physics_rate: Option<f32>,
    /// The parameters that blink, in place of those that the settings list. Default: none.
    pub eye_parameters: Option<Vec<String>>,
    /// The parameters that lip sync moves, in place of those that the settings list. Default: none.
    pub mouth_parameters: Option<Vec<String>>,
    /// Let writes take a repeating parameter past its range, so that it wraps round. Cubism clamps
    /// them. Default: false.
    pub wrap_parameters: bool,
    /// Keep the vertices of all hidden drawables up to date, and not only those of masks, glued
    /// meshes and hit areas. Default: false.
    pub deform_hidden: bool,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            strict: false,
            limits: Limits::default(),
            pose: true,
            physics_rate: None,
            eye_parameters: None,
            mouth_parameters: None,
            wrap_parameters: false,
            deform_hidden: false,
        }
    }
}

/// `name` is what errors call the settings, and `folder` is where they lie in `source`.
pub(super) fn load(
    name: &str,
    settings: &[u8],
    source: &dyn Source,
    folder: &str,
    options: &LoadOptions,
) -> Result<ModelData, LoadError> {
    let mut report = Report::new(name);
    let settings = report.in_file(name, |report| settings::read(settings, report))?;
    let (id, files) =
        (ModelId::unique(), Files { source, folder, limits: &options.limits, bytes_read: 0 });
    let mut loader = Loader { id, files, options, settings: &settings, report };

    let moc = loader
        .required(&settings.moc, |bytes, report| moc::read(&bytes, &options.limits, report))?;
    let textures = loader.textures(&moc, name)?;
    let drawable_by_name =
        moc.meshes.iter().map(|mesh| mesh.object.name.clone()).zip(0..).collect();
    let hit_areas = loader.hit_areas(&drawable_by_name);
    let rig = loader.rig(&moc, &hit_areas);
    let labels = [&settings.display_names, &settings.user_data]
        .map(|path| loader.optional(path.as_deref(), labels::read).unwrap_or_default());
    let canvas = contents::canvas(&moc);
    Ok(ModelData {
        id,
        name: name.to_owned(),
        layout: contents::layout(&settings.layout, &canvas, moc.generation),
        canvas,
        contents: Contents::new(id, &moc, &rig, &labels),
        motion_groups: loader.motion_groups(&rig),
        expressions: loader.expressions(&rig),
        rest: Rest::new(&rig, &moc, &settings, &mut loader.report),
        warnings: loader.report.finish(options.strict)?,
        strict: options.strict,
        limits: options.limits,
        textures,
        drawable_by_name,
        hit_areas,
        rig,
    })
}

/// Follows the references of a settings file.
struct Files<'a> {
    source: &'a dyn Source,
    folder: &'a str,
    limits: &'a Limits,
    /// A short list can name one large file any number of times.
    bytes_read: u64,
}

impl Files<'_> {
    /// References are plain paths and no URLs, and those made on Windows have backslashes.
    fn path(&self, reference: &str) -> String {
        let reference = reference.replace('\\', "/");
        if reference.starts_with('/') {
            return reference;
        }
        let mut path = Vec::new();
        for step in self.folder.split('/').chain(reference.split('/')) {
            match step {
                "" | "." => {}
                ".." if path.last().is_some_and(|&last| last != "..") => drop(path.pop()),
                step => path.push(step),
            }
        }
        path.join("/")
    }

    fn name(&self, reference: &str) -> String {
        self.source.name(&self.path(reference))
    }

    fn read(&mut self, reference: &str, report: &mut Report) -> Result<Vec<u8>, Fault> {
        Fault::check_limit(
            "the size of the model's files",
            self.bytes_read,
            self.limits.decoded_bytes,
        )?;
        let path = self.path(reference);
        let bytes = match self.source.read(&path, self.limits) {
            Err(Fault::Io(error)) if error.kind() == ErrorKind::NotFound => {
                let found = self.source.find_ignoring_case(&path).ok_or(error)?;
                report.warn("path", format_args!("the letter case is wrong; {found:?} is read"));
                self.source.read(&found, self.limits)?
            }
            read => read?,
        };
        self.bytes_read += bytes.len() as u64;
        Ok(bytes)
    }
}

struct Loader<'a> {
    id: ModelId,
    files: Files<'a>,
    options: &'a LoadOptions,
    settings: &'a Settings,
    report: Report,
}

impl Loader<'_> {
    fn required<T>(
        &mut self,
        reference: &str,
        read: impl FnOnce(Vec<u8>, &mut Report) -> Result<T, Fault>,
    ) -> Result<T, LoadError> {
        self.report.in_file(&self.files.name(reference), |report| {
            read(self.files.read(reference, report)?, report)
        })
    }

    fn optional<T>(
        &mut self,
        reference: Option<&str>,
        read: impl FnOnce(&[u8], &mut Report) -> Result<T, Fault>,
    ) -> Option<T> {
        let reference = reference.filter(|reference| !reference.is_empty())?;
        let loaded = self.required(reference, |bytes, report| read(&bytes, report));
        let warn = |error: LoadError| {
            self.report.warn(reference, format_args!("{}; the file is left out", error.fault()));
        };
        loaded.map_err(warn).ok()
    }

    fn textures(&mut self, moc: &Moc, settings_name: &str) -> Result<Vec<Image>, LoadError> {
        let listed = &self.settings.textures;
        if let Some(mesh) = moc.meshes.iter().find(|mesh| mesh.texture >= listed.len()) {
            let (name, number, count) = (&mesh.object.name, mesh.texture, listed.len());
            let problem = format!("mesh {name:?} needs texture {number}, but {count} are listed");
            return Err(Fault::invalid("textures", problem).in_file(settings_name));
        }
        let used: HashSet<_> = moc.meshes.iter().map(|mesh| mesh.texture).collect();
        let mut textures = Vec::new();
        for (number, reference) in listed.iter().enumerate() {
            let (name, limits) = (self.files.name(reference), self.files.limits);
            textures.push(match used.contains(&number) {
                true => Some(
                    self.required(reference, |bytes, _| Image::new(&name, bytes.into(), limits))?,
                ),
                false => self
                    .optional(Some(reference), |bytes, _| Image::new(&name, bytes.into(), limits)),
            });
        }
        // Another stands in for an unusable one that no mesh shows, so the rest keep their numbers.
        let stand_in = textures.iter().flatten().next().cloned();
        Ok(textures.into_iter().filter_map(|texture| texture.or(stand_in.clone())).collect())
    }

    fn hit_areas(&mut self, drawable_by_name: &HashMap<String, usize>) -> Vec<HitArea> {
        let areas = self.settings.hit_areas.iter().filter_map(|area| {
            let Some(&drawable) = drawable_by_name.get(&area.drawable) else {
                let problem =
                    format_args!("there is no drawable {:?}; it is ignored", area.drawable);
                self.report.warn(format_args!("hit area {:?}", area.name), problem);
                return None;
            };
            Some(HitArea { name: area.name.clone(), drawable: DrawableId::new(self.id, drawable) })
        });
        areas.collect()
    }

    fn rig(&mut self, moc: &Moc, hit_areas: &[HitArea]) -> Rig {
        let (options, settings) = (self.options, self.settings);
        let mut parameters = Parameters::new(moc, options.wrap_parameters);
        let pose = self
            .optional(settings.pose.as_deref().filter(|_| options.pose), |bytes, report| {
                Ok(Pose::new(&pose::read(bytes, report)?, &mut parameters, report))
            });
        let physics = self.optional(settings.physics.as_deref(), |bytes, report| {
            let file = physics::read(bytes, report)?;
            Physics::new(&file, options.physics_rate, &mut parameters, &options.limits, report)
        });
        let eyes = options.eye_parameters.as_ref().unwrap_or(&settings.eyes);
        let mouths = options.mouth_parameters.as_ref().unwrap_or(&settings.mouths);
        let all_meshes = (0..moc.meshes.len()).filter(|_| options.deform_hidden);
        let watched = hit_areas.iter().map(|area| area.drawable.index()).chain(all_meshes);
        Rig {
            geometry: Geometry::new(moc, watched),
            effects: Effects::new(&parameters, eyes, mouths),
            physics: physics.unwrap_or_default(),
            pose: pose.unwrap_or_else(|| Pose::none(moc.generation)),
            parameters,
        }
    }

    fn motion_groups(&mut self, rig: &Rig) -> Vec<MotionGroup> {
        let groups = self.settings.motions.iter().map(|(name, entries)| {
            let motions = entries.iter().enumerate();
            let motions =
                motions.map(|(index, entry)| self.motion(rig, (name.clone(), index), entry));
            MotionGroup { name: name.clone(), motions: motions.collect() }
        });
        groups.collect()
    }

    fn motion(
        &mut self,
        rig: &Rig,
        listing: (String, usize),
        entry: &MotionEntry,
    ) -> Option<Motion> {
        if entry.file.is_empty() {
            self.report.warn(format_args!("motion {}/{}", listing.0, listing.1), NO_FILE);
        }
        let mut motion = self.optional(Some(&entry.file), motion::read)?;
        motion.fades = [0, 1].map(|end| entry.fades()[end].or(motion.fades[end]));
        let mut data = MotionData::new(self.id, rig, self.files.name(&entry.file), &motion);
        data.listing = Some(listing);
        data.sound = (!entry.sound.is_empty()).then(|| self.files.name(&entry.sound));
        Some(Motion(Arc::new(data)))
    }

    fn expressions(&mut self, rig: &Rig) -> Vec<Expression> {
        let expressions = self.settings.expressions.iter().filter_map(|entry| {
            if entry.file.is_empty() {
                self.report.warn(format_args!("expression {:?}", entry.name), NO_FILE);
            }
            let changes =
                Changes::new(&self.optional(Some(&entry.file), expression::read)?, &rig.parameters);
            let (model, name) = (self.id, entry.name.clone());
            Some(Expression(Arc::new(ExpressionData {
                model,
                name,
                warnings: Vec::new(),
                changes,
            })))
        });
        expressions.collect()
    }
}

const NO_FILE: &str = "it names no file; it is left out";

//! Gathers a model's files. Only the moc and the textures that it uses are needed: any other file
//! that is missing or broken costs a warning.

use std::collections::{HashMap, HashSet};

use super::{
    HitArea, LoadOptions, ModelData,
    contents::{self, Contents},
    items::DrawableId,
    listed::Animations,
    rest::Rest,
};
use crate::{
    ModelId,
    live2d::{
        format::{
            labels::{self, Labels},
            moc::{self, Moc},
            physics, pose,
            settings::{self, Settings},
        },
        rig::{
            Rig, effects::Effects, geometry::Geometry, parameters::Parameters, physics::Physics,
            pose::Pose,
        },
    },
    load::{Cost, Fault, Files, Image, LoadError, Opened, Report},
};

pub(super) fn load(file: Opened<'_>, options: &LoadOptions) -> Result<ModelData, LoadError> {
    let Opened { name, bytes, files } = file;
    let (id, limits) = (ModelId::unique(), &options.limits);
    let mut report = files.report(name);
    let settings = &report.in_file(name, |report| {
        let settings = settings::read(bytes, report)?;
        files.check_sizes(settings.references()).map(|()| settings)
    })?;
    let mut loader = Loader { id, files, options, settings, report };

    let ((moc, frame_work), moc_version) = loader.required(&settings.moc, |bytes, report| {
        let moc = moc::read(&bytes, &limits.for_upload(files.upload_bytes()), report)?;
        Ok((moc, moc::version(&bytes)))
    })?;
    let textures = loader.textures(&moc, name)?;
    let triangles = moc.meshes.iter().map(|mesh| mesh.indices.len() as u64 / 3).sum();
    let cost = Cost { triangles, texture_bytes: Cost::of_images(&textures), frame_work };
    limits.check_cost(&cost).map_err(|fault| fault.in_file(name))?;

    let drawable_by_name =
        moc.meshes.iter().map(|mesh| mesh.object.name.clone()).zip(0..).collect();
    let hit_areas = loader.hit_areas(&drawable_by_name);
    let rig = loader.rig(&moc, &hit_areas)?;
    let labels = [loader.labels(&settings.display_names)?, loader.labels(&settings.user_data)?];
    let Animations { motion_groups, expressions, unlisted } = Animations::load(&mut loader, &rig)?;
    let canvas = contents::canvas(&moc);
    Ok(ModelData {
        id,
        name: name.to_owned(),
        layout: contents::layout(&settings.layout, &canvas, moc.generation),
        canvas,
        contents: Contents::new(id, &moc, &rig, &labels),
        rest: Rest::new(&rig, &moc, settings, &mut loader.report),
        warnings: loader.report.finish(options.strict)?,
        strict: options.strict,
        root: options.root.clone(),
        limits: *limits,
        motion_groups,
        expressions,
        unlisted,
        cost,
        moc_version,
        textures,
        drawable_by_name,
        hit_areas,
        rig,
    })
}

pub(super) struct Loader<'a> {
    pub(super) id: ModelId,
    pub(super) files: &'a Files<'a>,
    pub(super) options: &'a LoadOptions,
    pub(super) settings: &'a Settings,
    pub(super) report: Report,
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

    /// Only a limit makes it fail.
    pub(super) fn optional<T>(
        &mut self,
        reference: Option<&str>,
        read: impl FnOnce(&[u8], &mut Report) -> Result<T, Fault>,
    ) -> Result<Option<T>, LoadError> {
        let Some(reference) = reference.filter(|path| !path.is_empty()) else { return Ok(None) };
        match self.required(reference, |bytes, report| read(&bytes, report)) {
            Err(error) if !matches!(error.fault(), Fault::OverLimit { .. }) => {
                self.leave_out(reference, error.fault());
                Ok(None)
            }
            loaded => loaded.map(Some),
        }
    }

    pub(super) fn leave_out(&mut self, reference: &str, fault: &Fault) {
        self.report.warn(reference, format_args!("{fault}; the file is left out"));
    }

    fn labels(&mut self, reference: &Option<String>) -> Result<Labels, LoadError> {
        Ok(self.optional(reference.as_deref(), labels::read)?.unwrap_or_default())
    }

    fn textures(&mut self, moc: &Moc, settings_name: &str) -> Result<Vec<Image>, LoadError> {
        let (listed, limits) = (&self.settings.textures, &self.options.limits);
        if let Some(mesh) = moc.meshes.iter().find(|mesh| mesh.texture >= listed.len()) {
            let (name, number, count) = (&mesh.object.name, mesh.texture, listed.len());
            let problem = format!("mesh {name:?} needs texture {number}, but {count} are listed");
            return Err(Fault::invalid("textures", problem).in_file(settings_name));
        }
        let used: HashSet<_> = moc.meshes.iter().map(|mesh| mesh.texture).collect();
        let mut textures = Vec::new();
        for (number, reference) in listed.iter().enumerate() {
            let name = self.files.name(reference);
            let image = |bytes: &[u8], _: &mut Report| Image::new(&name, bytes.into(), limits);
            textures.push(match used.contains(&number) {
                true => Some(self.required(reference, |bytes, report| image(&bytes, report))?),
                false => self.optional(Some(reference), image)?,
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

    fn rig(&mut self, moc: &Moc, hit_areas: &[HitArea]) -> Result<Rig, LoadError> {
        let (options, settings) = (self.options, self.settings);
        let mut parameters = Parameters::new(moc, options.wrap_parameters);
        let pose = self
            .optional(settings.pose.as_deref().filter(|_| options.pose), |bytes, report| {
                Ok(Pose::new(&pose::read(bytes, report)?, &mut parameters, report))
            })?;
        let physics = self.optional(settings.physics.as_deref(), |bytes, report| {
            let file = physics::read(bytes, report)?;
            Physics::new(&file, options.physics_rate, &mut parameters, &options.limits, report)
        })?;
        let eyes = options.eye_parameters.as_ref().unwrap_or(&settings.eyes);
        let mouths = options.mouth_parameters.as_ref().unwrap_or(&settings.mouths);
        let all_meshes = (0..moc.meshes.len()).filter(|_| options.deform_hidden);
        let watched = hit_areas.iter().map(|area| area.drawable.index()).chain(all_meshes);
        Ok(Rig {
            geometry: Geometry::new(moc, watched),
            effects: Effects::new(&parameters, eyes, mouths),
            physics: physics.unwrap_or_default(),
            pose: pose.unwrap_or_else(|| Pose::none(moc.generation)),
            parameters,
        })
    }
}

//! An avatar before its first update. It is computed once, so that a spawn is a copy.

use glam::Vec2;

use super::contents::canvas;
use crate::{
    SimdLevel,
    lanes::Lanes,
    live2d::{
        Appearance, Bounds, Generation,
        format::{moc::Moc, settings::Settings},
        kernels::{
            Values,
            deform::{Causes, DeformSpace, Outputs, Status, deform, need_words},
            pose,
        },
        rig::Rig,
    },
    load::Report,
};

pub(crate) struct Rest {
    pub(crate) parameters: Vec<f32>,
    pub(crate) part_opacities: Vec<f32>,
    pub(crate) vertices: Vec<Lanes>,
    pub(crate) drawables: Vec<Appearance>,
    pub(crate) offscreens: Vec<Appearance>,
    pub(crate) part_orders: Vec<f32>,
    pub(crate) order: Vec<u32>,
    pub(crate) bounds: Bounds,
    /// A box that it is unlikely to leave: around its canvas and its bounds.
    pub(crate) range: Bounds,
    /// The width and height that it counts as.
    pub(crate) stature: Vec2,
    pub(crate) shown: Vec<f32>,
    pub(crate) statuses: Vec<Status>,
    pub(crate) needs: Vec<u64>,
}

impl Rest {
    pub(super) fn new(rig: &Rig, moc: &Moc, settings: &Settings, report: &mut Report) -> Self {
        let unsorted = Appearance { draw_order: f32::NAN, ..Appearance::default() };
        let mut rest = Self {
            parameters: rig.parameters.defaults.clone(),
            part_opacities: moc.parts.iter().map(|part| part.opacity).collect(),
            vertices: vec![Lanes::default(); rig.geometry.vertex_quads],
            drawables: vec![unsorted; moc.meshes.len()],
            offscreens: vec![unsorted; moc.offscreens.len()],
            part_orders: vec![f32::NAN; moc.parts.len()],
            order: vec![0; moc.meshes.len() + moc.offscreens.len()],
            bounds: Bounds::default(),
            range: Bounds::default(),
            stature: Vec2::ZERO,
            shown: vec![f32::NAN; rig.parameters.len() + moc.parts.len()],
            statuses: vec![Status::default(); moc.meshes.len()],
            needs: vec![0; need_words(&rig.geometry)],
        };
        rest.take_first_pose(rig);
        rest.take_initial_values(rig, settings, report);

        let outputs = &mut Outputs {
            vertices: &mut rest.vertices,
            drawables: &mut rest.drawables,
            offscreens: &mut rest.offscreens,
            part_orders: &mut rest.part_orders,
            order: &mut rest.order,
            bounds: &mut rest.bounds,
            shown: &mut rest.shown,
            statuses: &mut rest.statuses,
            needs: &mut rest.needs,
        };
        let causes = Causes {
            parameters: &rest.parameters,
            part_opacities: &rest.part_opacities,
            repaint: true,
        };
        deform(SimdLevel::default(), &rig.geometry, causes, outputs, &mut DeformSpace::default());
        rest.measure(canvas(moc).bounds);
        rest
    }

    /// A model that shows nothing at rest goes by its canvas.
    fn measure(&mut self, canvas: Bounds) {
        let corners = [canvas.min, canvas.max, self.bounds.min, self.bounds.max];
        self.range = Bounds::around(corners).unwrap_or(canvas);
        self.stature =
            if self.bounds.min == self.bounds.max { canvas } else { self.bounds }.size().into();
    }

    /// Cubism 3 sets a pose's switches only in the first update, and never saves that.
    fn take_first_pose(&mut self, rig: &Rig) {
        let mut switched = self.parameters.clone();
        let values = &mut Values { values: &mut switched, ranges: &rig.parameters.ranges };
        pose::reset(&rig.pose, values, &mut self.part_opacities);
        if rig.pose.generation == Generation::Cubism2 {
            self.parameters = switched;
        }
    }

    fn take_initial_values(&mut self, rig: &Rig, settings: &Settings, report: &mut Report) {
        let mut unknown = |name| {
            report.warn(
                format_args!("initial value of {name:?}"),
                "the model lacks it; it is ignored",
            )
        };
        let mut values = Values { values: &mut self.parameters, ranges: &rig.parameters.ranges };
        for (name, value) in &settings.initial_parameters {
            match rig.parameters.find(name) {
                Some(parameter) => values.set(parameter, *value),
                None => unknown(name),
            }
        }
        for (name, opacity) in &settings.initial_opacities {
            match rig.parameters.find_part(name) {
                Some(part) => self.part_opacities[part as usize] = opacity.clamp(0.0, 1.0),
                None => unknown(name),
            }
        }
    }
}

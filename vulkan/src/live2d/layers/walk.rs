//! Turns one sprite's order into visits to passes, and steps in them.

use ash::vk;

use super::{PassKey, Start, Visit, stack::Stack};
use crate::{
    gpu::Rect,
    live2d::{Brush, OwnPipelines, Piece, Sprite, model::Mode},
    plan::Steps,
};

/// A group that is receiving draws.
pub(super) struct OpenGroup {
    group: usize,
    /// Nothing has been drawn into it, so that its tile is not even cleared.
    is_empty: bool,
}

pub(super) struct Walk<'a> {
    pub(super) sprite: &'a Sprite<'a>,
    pub(super) brush: Brush,
    pub(super) pipelines: &'a OwnPipelines,
    pub(super) stack: &'a Stack,
    pub(super) steps: &'a mut Steps<PassKey>,
    pub(super) visits: &'a mut Vec<Visit>,
    /// Outermost first. Their number is the level that is being drawn.
    pub(super) open: &'a mut Vec<OpenGroup>,
    pub(super) pass: PassKey,
    pub(super) tile: Rect,
}

impl Walk<'_> {
    pub(super) fn run(mut self) {
        let (sprite, model) = (self.sprite, self.sprite.model);
        let shows = |group| model.groups_from(group).all(|group| sprite.groups[group].is_visible());
        self.visit(Start::Clear);
        for &item in sprite.order {
            if let Some(group) = (item as usize).checked_sub(model.meshes.len()) {
                self.close_all_outside(model.groups[group].group);
                self.open.push(OpenGroup { group, is_empty: true });
            } else if let Some(mesh) =
                sprite.visible_mesh(item as usize).filter(|mesh| shows(mesh.group))
            {
                self.close_all_outside(mesh.group);
                self.draw(
                    mesh,
                    self.pipelines.mesh(mesh.mode),
                    mesh.texture,
                    sprite.mesh_instance(),
                );
            }
        }
        self.close_all_outside(None);
    }

    /// Lays the open groups that do not hold `group` onto their parents.
    fn close_all_outside(&mut self, group: Option<usize>) {
        let model = self.sprite.model;
        let holds = |open: &OpenGroup| model.groups_from(group).any(|around| around == open.group);
        while let Some(closed) = self.open.pop_if(|open| !holds(open)) {
            if let (false, Some(source)) = (closed.is_empty, self.stack.level(self.open.len() + 1))
            {
                let quad = &model.groups[closed.group];
                self.draw(
                    quad,
                    self.pipelines.quad(quad.mode),
                    source.set,
                    self.sprite.group_instance(),
                );
            }
        }
    }

    fn draw(
        &mut self,
        piece: &Piece,
        pipeline: vk::Pipeline,
        source: vk::DescriptorSet,
        instance: u32,
    ) {
        if self.open.last_mut().is_some_and(|open| std::mem::take(&mut open.is_empty)) {
            self.visit(Start::Clear);
        }
        if piece.mode == Mode::Backdrop {
            self.visit(Start::CopyToBackdrop);
        } else if self.pass.level != self.open.len() {
            self.visit(Start::Keep);
        }
        self.steps.push(&self.brush.state(self.sprite, pipeline, source), piece.record(instance));
    }

    fn visit(&mut self, start: Start) {
        self.pass = PassKey { round: self.pass.round + 1, level: self.open.len(), ..self.pass };
        self.visits.push(Visit { pass: self.pass, tile: self.tile, start });
        self.steps.begin(self.pass);
    }
}

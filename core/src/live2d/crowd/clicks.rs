//! What lies under a point of the scene, and points that stay on a mesh.

use glam::Vec2;

use super::{Avatar, Crowd};
use crate::{
    AvatarId, Error,
    live2d::{
        Bounds, DrawableId, HitArea, IdOrName, PartId,
        kernels::hit::{Spot, find_spot},
    },
};

/// A point that stays on a drawable as that deforms. It fits every avatar of the model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    drawable: DrawableId,
    spot: Spot,
    /// The direction of the triangle's first edge in model units, when the pin was made.
    edge: Vec2,
}

impl Pin {
    /// The drawable that it is on.
    #[must_use]
    pub fn drawable(&self) -> DrawableId {
        self.drawable
    }
}

/// Where a [`Pin`] is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pinned {
    /// In the scene.
    pub position: [f32; 2],
    /// Counter-clockwise in the scene, in radians: the avatar's own rotation, and how far the mesh
    /// has turned there since the pin was made.
    pub rotation: f32,
}

/// Clicks. Points are in the scene. Texture alpha, masks and culling play no role, and edges count
/// as inside.
impl<'a> Avatar<'a> {
    /// The hit areas that hold the point, in the model's order. As in Cubism, there are none while
    /// a motion makes the whole model less than opaque.
    pub fn hit_areas(&self, point: [f32; 2]) -> impl Iterator<Item = &'a HitArea> + use<'a> {
        let (avatar, is_opaque) = (*self, self.state().motions.model_opacity() >= 1.0);
        let point = self.instance().to_model(point).filter(|_| is_opaque);
        self.model().hit_areas().iter().filter(move |area| {
            let bounds = Bounds::around(avatar.vertices_of(area.drawable.index()).iter().copied());
            // A drawable that is outside its keys has collapsed to a point.
            let bounds = bounds.filter(|bounds| bounds.min != bounds.max);
            bounds.zip(point).is_some_and(|(bounds, point)| bounds.contains(point))
        })
    }

    /// The visible drawables with a triangle that holds the point, from front to back.
    pub fn hit_drawables(&self, point: [f32; 2]) -> impl Iterator<Item = DrawableId> + use<'a> {
        let (avatar, instance) = (*self, self.instance());
        let point = instance.to_model(point).filter(|&point| instance.bounds.contains(point));
        point.into_iter().flat_map(move |point| {
            let front_to_back = avatar.visible_drawables().rev();
            front_to_back.filter(move |drawable| avatar.spot(drawable.index(), point).is_some())
        })
    }

    /// The parts that directly hold those drawables, in the same order, each once.
    pub fn hit_parts(&self, point: [f32; 2]) -> impl Iterator<Item = PartId> + use<'a> {
        let (drawables, mut seen) = (self.model().drawables(), std::collections::HashSet::new());
        let parts =
            self.hit_drawables(point).filter_map(|drawable| drawables[drawable.index()].part);
        parts.filter(move |&part| seen.insert(part))
    }

    /// Pins the point to a drawable. None if no triangle of that holds it, so this is also the exact
    /// hit test for one drawable. A hidden one is tested by its last [vertices](super::Batch::vertices).
    ///
    /// # Errors
    /// If the model has no such drawable.
    pub fn pin(
        &self,
        drawable: impl IdOrName<DrawableId>,
        point: [f32; 2],
    ) -> Result<Option<Pin>, Error> {
        let index = drawable.resolve(self.model())?;
        let spot = self.instance().to_model(point).and_then(|point| self.spot(index, point));
        Ok(spot.map(|spot| {
            let [a, b, _] = self.corners(index, spot);
            Pin { drawable: self.model().drawables()[index].id, spot, edge: b - a }
        }))
    }

    /// Where a pin is now. It stands still while its drawable's [vertices](super::Batch::vertices) do.
    ///
    /// # Errors
    /// If the pin is for another model.
    pub fn pinned(&self, pin: &Pin) -> Result<Pinned, Error> {
        let [a, b, c] = self.corners(pin.drawable.index_in(self.model().id())?, pin.spot);
        let ([u, v, w], instance) = (pin.spot.weights, self.instance());
        let turn = pin.edge.perp_dot(b - a).atan2(pin.edge.dot(b - a));
        Ok(Pinned {
            position: instance.to_scene((a * u + b * v + c * w).into()),
            rotation: self.placement().rotation + if instance.is_mirrored() { -turn } else { turn },
        })
    }

    fn spot(&self, drawable: usize, point: [f32; 2]) -> Option<Spot> {
        find_spot(self.vertices_of(drawable), &self.model().drawables()[drawable].indices, point)
    }

    fn corners(&self, drawable: usize, spot: Spot) -> [Vec2; 3] {
        spot.triangle.map(|vertex| self.vertices_of(drawable)[usize::from(vertex)].into())
    }
}

impl Crowd {
    /// The frontmost avatar that is drawn and has a [drawable](Avatar::hit_drawables) under a point
    /// of the scene.
    #[must_use]
    pub fn avatar_at(&self, point: [f32; 2]) -> Option<AvatarId> {
        let rank = |avatar: Avatar| (avatar.instance().depth, avatar.instance().serial);
        let mut front = None;
        for avatar in self.batches().flat_map(|batch| batch.rows()) {
            let is_drawn = avatar.is_visible() && avatar.instance().opacity > 0.0;
            let is_nearer = front.is_none_or(|front| rank(avatar) > rank(front));
            if is_drawn && is_nearer && avatar.hit_drawables(point).next().is_some() {
                front = Some(avatar);
            }
        }
        front.map(|avatar| avatar.id())
    }
}

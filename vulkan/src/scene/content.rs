//! What a frame shows.

use throng_core::{AvatarId, ModelId, live2d, vrm};

/// Something to draw.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Content<'a> {
    /// VRM avatars, in the world.
    Vrm(&'a vrm::Crowd),
    /// Live2D avatars on the screen: their plane is the world's XY, for
    /// [`Camera::flat`](crate::Camera::flat). They stack as their crowd orders them, over all other
    /// content, and ignore the depth buffer.
    Live2d(&'a live2d::Crowd),
    /// Some Live2D avatars as cards in the world. A later card covers an earlier one, so list them
    /// from far to near. They test depth and never write it.
    Cards(&'a live2d::Crowd, &'a [Card]),
}

impl Content<'_> {
    pub(crate) fn has(&self, model: ModelId) -> bool {
        match self {
            Self::Vrm(crowd) => crowd.batches().any(|batch| batch.model().id() == model),
            Self::Live2d(crowd) | Self::Cards(crowd, _) => {
                crowd.batches().any(|batch| batch.model().id() == model)
            }
        }
    }
}

/// A Live2D avatar that stands in the 3D scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Card {
    /// Who it shows.
    pub avatar: AvatarId,
    /// From the plane that the avatar is placed in to the world, column-major.
    pub transform: [f32; 16],
}

impl Card {
    /// A card of this avatar.
    #[must_use]
    pub fn new(avatar: AvatarId, transform: [f32; 16]) -> Self {
        Self { avatar, transform }
    }
}

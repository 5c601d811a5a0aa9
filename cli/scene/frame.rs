//! One frame of the scene, as an eye sees it.

use anyhow::Result;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3};
use throng_core::{Detail, Viewpoint, vrm::Gaze};
use throng_vulkan::{Card, Content};

use super::{
    Eye, Member, Model, Scene,
    actor::Figure,
    style::{CARD_AHEAD, HEIGHT, MOST_GLANCE},
    variety::Trait,
};

/// Roughly where a face is, above its spot.
const FACE: Vec3 = Vec3::new(0.0, 0.75 * HEIGHT, 0.0);

impl Scene {
    /// Lets avatars that are small or out of sight lose detail.
    pub(crate) fn enable_detail(&mut self) {
        self.crowds.vrm.enable_detail();
        self.crowds.live2d.enable_detail();
    }

    /// Says that the eye has jumped.
    pub(crate) fn note_cut(&mut self) {
        let details = [self.crowds.vrm.detail_mut(), self.crowds.live2d.detail_mut()];
        details.into_iter().flatten().for_each(Detail::note_cut);
    }

    pub(crate) fn update(&mut self, dt: f32, eye: &Eye) -> Result<()> {
        self.end_greetings(dt)?;
        let Self { crowds, members, .. } = self;
        if let Some(detail) = crowds.vrm.detail_mut() {
            let viewpoint = Viewpoint::new(eye.camera().clip_from_world(), eye.pixels().y);
            detail.set_viewpoints(&[viewpoint])?;
        }
        // The pointer counts as hovering a little before each face.
        let ray = eye.pointer.map(|pointer| eye.ray(pointer));
        let lure = |face| ray.map(|ray| ray.at((ray.depth_of(face) - HEIGHT).max(0.0)));
        let (position, to_eye) = (eye.orbit.position(), eye.orbit.rotation().inverse());
        let project = eye.projection();

        crowds.vrm.update_with(dt, |avatar| {
            let face = members[avatar.user_data() as usize].spot + FACE;
            let target = lure(face).unwrap_or(position);
            avatar.set_gaze(Gaze::Target(target.into())).expect("the eye is finite");
        })?;
        crowds.live2d.update_with(dt, |avatar| {
            let Member { spot, turn, .. } = members[avatar.user_data() as usize];
            let gaze = match lure(spot + FACE) {
                Some(lure) => (to_eye * (lure - spot - FACE) / HEIGHT).truncate(),
                None => Vec2::X * MOST_GLANCE * Trait::Heading.signed(turn),
            };
            avatar.set_gaze(gaze.clamp_length_max(1.0).into()).expect("the eye is finite");
            // Viewpoints know only the crowd's own plane, and not where its cards are.
            let height = project(spot + FACE).map_or(0.0, |(pixel, scale)| {
                let outside = (pixel - pixel.clamp(Vec2::ZERO, eye.pixels())).length();
                if outside < 1.5 * HEIGHT * scale { HEIGHT * scale } else { 0.0 }
            });
            avatar.set_importance(Some(height)).expect("it is not negative");
        })?;
        self.deal_cards(eye.orbit.rotation());
        Ok(())
    }

    /// Turns each Live2D avatar's card to face the eye.
    fn deal_cards(&mut self, facing: Quat) {
        self.cards.clear();
        for member in &self.members {
            let actor = &self.cast[member.actor];
            if let Model::Live2d(_) = actor.model {
                let transform = Mat4::from(card(actor.figure, member.spot, facing)).to_cols_array();
                self.cards.push(Card::new(member.id, transform));
            }
        }
        // They are parallel, so any point of a card has its depth.
        let to_eye = facing * Vec3::Z;
        let nearness = |card: &Card| Vec3::from_slice(&card.transform[12..]).dot(to_eye);
        self.cards.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
    }

    /// From the plane of a Live2D member to the world.
    pub(crate) fn card_of(&self, number: usize, eye: &Eye) -> Affine3A {
        card(self.actor_of(number).figure, self.members[number].spot, eye.orbit.rotation())
    }

    pub(crate) fn contents(&self) -> Vec<Content<'_>> {
        let avatars =
            [Content::Vrm(&self.crowds.vrm), Content::Cards(&self.crowds.live2d, &self.cards)];
        self.has_shadows.then_some(Content::Vrm(&self.shadows)).into_iter().chain(avatars).collect()
    }
}

fn card(Figure { foot, scale, .. }: Figure, spot: Vec3, facing: Quat) -> Affine3A {
    let spot = spot + CARD_AHEAD * (facing * Vec3::X).cross(Vec3::Y);
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(scale),
        facing,
        spot - facing * foot * scale,
    )
}

//! What an update makes of VRM avatars.

use throng_core::vrm::{self, Instance, Matrix};

use super::{material::ThrongVrmMaterialValues, placement::ThrongTransform, pose::ThrongVrmPose};
use crate::{
    boundary::{pointers::Room, prelude::*},
    crowd::{ThrongAvatar, ThrongCrowd},
    model::ThrongModel,
};

/// An affine transform. Row `i`, times `(x, y, z, 1)`, gives coordinate `i`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongMatrix {
    pub rows: [[f32; 4]; 3],
}
same_layout!(ThrongMatrix, Matrix);

/// What a renderer needs of a VRM avatar as a whole. Draw it if it is shown and not asleep.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmInstance {
    /// Multiplies its colour and its alpha; linear.
    pub tint: [f32; 4],
    /// The seconds that it has been updated for, which drive UV animation.
    pub time: f64,
    pub is_shown: bool,
    pub is_asleep: bool,
    /// Whether any of its morph weights is not 0.
    pub has_morphs: bool,
    /// Any values.
    pub reserved: [u8; 5],
}
// The core's flags are private, so the C tests check that each is where this says.
same_layout!(ThrongVrmInstance, Instance, tint, time);

/// The avatars of one VRM model. Each array has `count` rows, and uploads as it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmBatch {
    /// The handle that they were spawned with, even if that has been destroyed.
    pub model: ThrongModel,
    pub count: usize,
    pub avatars: *const ThrongAvatar,
    pub instances: *const ThrongVrmInstance,
    /// Skin matrices, from the rest pose to the world. The first of each row is the placement.
    pub palettes: *const ThrongMatrix,
    /// Matrices in a row.
    pub palette_len: usize,
    pub morph_weights: *const f32,
    /// Weights in a row.
    pub morph_count: usize,
    pub material_values: *const ThrongVrmMaterialValues,
    /// Values in a row.
    pub material_value_count: usize,
}

/// Lists the crowd's batches: up to `capacity` of them, of `size` bytes each, and in `*count` how
/// many there are. Their arrays last until the next call that changes the crowd.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_get_batches(
    crowd: ThrongCrowd,
    batches: *mut ThrongVrmBatch,
    size: Size,
    capacity: usize,
    count: Out<usize>,
) -> ThrongStatus {
    count.answer(|| {
        // SAFETY: the header asks for that much room.
        let (room, crowd) = (unsafe { Room::sized(batches, size, capacity)? }, crowd.read()?);
        Ok(room.list(crowd.of.vrm()?.batches().map(|batch| ThrongVrmBatch {
            model: crowd.cast.member(batch.model().id()).handle,
            count: batch.avatars().len(),
            avatars: lend(batch.avatars()),
            instances: lend(batch.instances()),
            palettes: lend(batch.palettes()),
            palette_len: batch.model().palette_len(),
            morph_weights: lend(batch.morph_weights()),
            morph_count: batch.model().morph_count(),
            material_values: lend(batch.material_values()),
            material_value_count: batch.model().per_avatar_materials().len(),
        })))
    })
}

fn read<T>(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    body: impl FnOnce(vrm::Avatar<'_>) -> Result<T>,
) -> Result<T> {
    body(crowd.read()?.of.vrm()?.avatar(avatar.into())?)
}

/// One VRM avatar: its rows of its batch, and where it stands and looks.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmAvatarInfo {
    pub instance: *const ThrongVrmInstance,
    pub palette: *const ThrongMatrix,
    pub palette_len: usize,
    pub morph_weights: *const f32,
    pub morph_count: usize,
    pub material_values: *const ThrongVrmMaterialValues,
    pub material_value_count: usize,
    /// As it was last set, plus any root motion since.
    pub placement: ThrongTransform,
    /// As in `THRONG_GAZE_KIND_ANGLES`.
    pub gaze_angles: ThrongVec2,
    /// The point between the eyes, in the world.
    pub gaze_origin: ThrongVec3,
    /// A unit vector in the world. This and the last two are 0 if the model has no look-at.
    pub gaze_direction: ThrongVec3,
}

/// Fills `info`, of `size` bytes. Its arrays last until the next call that changes the crowd.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_info(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    info: Fill<ThrongVrmAvatarInfo>,
    size: Size,
) -> ThrongStatus {
    info.answer(size, || {
        read(crowd, avatar, |avatar| {
            let sight = avatar.sight().map(|it| ([it.yaw, it.pitch], it.origin, it.direction));
            let (angles, origin, direction) = sight.unwrap_or_default();
            Ok(ThrongVrmAvatarInfo {
                instance: lend(std::slice::from_ref(avatar.instance())),
                palette: lend(avatar.palette()),
                palette_len: avatar.palette().len(),
                morph_weights: lend(avatar.morph_weights()),
                morph_count: avatar.morph_weights().len(),
                material_values: lend(avatar.material_values()),
                material_value_count: avatar.material_values().len(),
                placement: avatar.placement().into(),
                gaze_angles: angles.into(),
                gaze_origin: origin.into(),
                gaze_direction: direction.into(),
            })
        })
    })
}

/// A box along the world's axes. Around nothing, `min` is the greater.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongBox3 {
    pub min: ThrongVec3,
    pub max: ThrongVec3,
}

/// Measures a box around an avatar's posed vertices. A `rough` one is looser and far cheaper, so
/// cull by it first.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_bounds(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    rough: bool,
    bounds: Out<ThrongBox3>,
) -> ThrongStatus {
    bounds.answer(|| {
        let bounds =
            read(crowd, avatar, |it| Ok(if rough { it.rough_bounds() } else { it.bounds() }))?;
        Ok(ThrongBox3 { min: bounds.min.into(), max: bounds.max.into() })
    })
}

/// Gives the pose that an avatar shows, after clips, IK, the gaze and constraints.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_pose(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    pose: Out<ThrongVrmPose>,
) -> ThrongStatus {
    pose.answer(|| read(crowd, avatar, |avatar| Ok(avatar.pose().into())))
}

/// Gives a node's world matrix, as an attachment needs it.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_world_matrix(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    node: u32,
    matrix: Out<ThrongMatrix>,
) -> ThrongStatus {
    matrix.answer(|| {
        read(crowd, avatar, |it| Ok(ThrongMatrix { rows: it.world_matrix(node as usize)? }))
    })
}

/// Gives a node's transform relative to its parent.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_local_transform(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    node: u32,
    transform: Out<ThrongTransform>,
) -> ThrongStatus {
    transform.answer(|| read(crowd, avatar, |it| Ok(it.local_transform(node as usize)?.into())))
}

/// Gives the weight with which an expression was applied, after clips and overrides.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_expression_weight(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    expression: u32,
    weight: Out<f32>,
) -> ThrongStatus {
    weight.answer(|| {
        let crowd = crowd.read()?;
        let expression = crowd.model_of(avatar.into())?.model.of.vrm()?.expression(expression)?;
        Ok(crowd.of.vrm()?.avatar(avatar.into())?.expression_weight(expression)?)
    })
}

/// Lists a skin's matrices as glTF defines and orders them, for a host that draws the file's own
/// meshes: up to `capacity` of them, and in `*count` how many there are.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_avatar_get_skin_matrices(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    skin: u32,
    matrices: *mut ThrongMatrix,
    capacity: usize,
    count: Out<usize>,
) -> ThrongStatus {
    count.answer(|| {
        // SAFETY: the header asks for room for `capacity`.
        let room = unsafe { Room::new(matrices, capacity)? };
        read(crowd, avatar, |avatar| {
            Ok(room.list(avatar.skin_matrices(skin as usize)?.map(|rows| ThrongMatrix { rows })))
        })
    })
}

/// Lists, for each mesh part, whether the pose or the placement mirrors it, so that its front faces
/// are clockwise: up to `capacity` of them, and in `*count` how many there are.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_avatar_get_mirrored_parts(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    clockwise: *mut bool,
    capacity: usize,
    count: Out<usize>,
) -> ThrongStatus {
    count.answer(|| {
        // SAFETY: the header asks for room for `capacity`.
        let room = unsafe { Room::new(clockwise, capacity)? };
        read(crowd, avatar, |avatar| {
            let parts = avatar.model().geometry().parts().iter();
            Ok(room.list(parts.map(|part| part.winding.is_clockwise(avatar.palette()))))
        })
    })
}

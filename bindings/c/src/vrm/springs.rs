//! The springs that swing a VRM avatar's hair and clothes.

use throng_core::vrm::{self, Collider, SpringOptions, SpringSettings};

use crate::{
    boundary::{pointers::Frozen, prelude::*},
    crowd::{Crowd, ThrongAvatar, ThrongCrowd, control::control_vrm},
};

/// How one avatar's springs run. The defaults, all 0 or false, are what the specification
/// describes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ThrongVrmSpringOptions {
    /// Set by `throng_vrm_spring_options_init`.
    pub size: usize,
    /// Steps of this many seconds, 0.001 or more, so that hair moves alike at any frame rate. With
    /// 0, one step per update.
    pub fixed_step: f32,
    /// Whether forces and radii grow with the placement, so that hair moves alike at any size.
    pub follow_scale: bool,
    /// Whether the springs stay at rest.
    pub disabled: bool,
}
options!(ThrongVrmSpringOptions);

/// Fills `options`, of `size` bytes, with the defaults.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_spring_options_init(
    options: Fill<ThrongVrmSpringOptions>,
    size: Size,
) -> ThrongStatus {
    options.init(size)
}

/// Sets how an avatar's springs run. `options` may be null.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_spring_options(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    options: In<ThrongVrmSpringOptions>,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        let (given, mut options) = (options.options()?, SpringOptions::default());
        (options.enabled, options.follow_scale) = (!given.disabled, given.follow_scale);
        options.fixed_step = unless_zero(given.fixed_step);
        Ok(avatar.set_spring_options(options)?)
    })
}

/// How a spring joint swings.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmSpringSettings {
    pub stiffness: f32,
    /// The share of its speed that it loses in each step.
    pub drag: f32,
    /// In metres.
    pub hit_radius: f32,
    pub gravity_power: f32,
    /// In the world.
    pub gravity_direction: ThrongVec3,
}
impl Frozen for ThrongVrmSpringSettings {}

fn joint_node(model: &vrm::Model, joint: u32) -> Result<usize> {
    Ok(item(model.spring_joints(), joint, "spring joint")?.node)
}

/// Gives the settings that one of an avatar's spring joints has now.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_get_spring_settings(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    joint: u32,
    spring: Out<ThrongVrmSpringSettings>,
) -> ThrongStatus {
    spring.answer(|| {
        let crowd = crowd.read()?;
        let avatar = crowd.of.vrm()?.avatar(avatar.into())?;
        let SpringSettings {
            stiffness, drag, hit_radius, gravity_power, gravity_direction, ..
        } = avatar.spring_settings(joint_node(avatar.model(), joint)?)?;
        Ok(ThrongVrmSpringSettings {
            stiffness,
            drag,
            hit_radius,
            gravity_power,
            gravity_direction: gravity_direction.into(),
        })
    })
}

/// Gives one of an avatar's spring joints settings of its own.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_set_spring_settings(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
    joint: u32,
    spring: In<ThrongVrmSpringSettings>,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, model| {
        let (given, mut settings) = (spring.get("spring")?, SpringSettings::default());
        (settings.stiffness, settings.drag) = (given.stiffness, given.drag);
        (settings.hit_radius, settings.gravity_power) = (given.hit_radius, given.gravity_power);
        settings.gravity_direction = given.gravity_direction.into();
        Ok(avatar.set_spring_settings(joint_node(&model.core, joint)?, settings)?)
    })
}

/// Gives all of an avatar's spring joints the model's settings again.
/// Threads: changes `crowd`, or runs in its control callback.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_avatar_reset_spring_settings(
    crowd: ThrongCrowd,
    avatar: ThrongAvatar,
) -> ThrongStatus {
    control_vrm(crowd, avatar, |avatar, _| {
        avatar.reset_spring_settings();
        Ok(())
    })
}

/// Sets a pull on every spring joint of the crowd, in the world. It adds to gravity, and has its
/// unit.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_vrm_crowd_set_wind(crowd: ThrongCrowd, wind: ThrongVec3) -> ThrongStatus {
    guard(|| Ok(crowd.write()?.of.vrm_mut()?.set_wind(wind.into())?))
}

/// The shape of a collider.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ThrongShape(u32);

impl ThrongShape {
    /// Around `a`.
    pub const SPHERE: Self = Self(0);
    /// Around the segment from `a` to `b`.
    pub const CAPSULE: Self = Self(1);
    /// Through `a`, with the normal `b` on the side that hair keeps to.
    pub const PLANE: Self = Self(2);
}

/// A shape in the world that hair avoids.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ThrongVrmCollider {
    pub shape: ThrongShape,
    pub a: ThrongVec3,
    pub b: ThrongVec3,
    pub radius: f32,
    /// Whether a sphere or a capsule keeps hair in, not out.
    pub inside: bool,
}

impl ThrongVrmCollider {
    fn checked(&self) -> Result<Collider> {
        let (a, b, radius, inside) = (self.a.into(), self.b.into(), self.radius, self.inside);
        match self.shape {
            ThrongShape::SPHERE => Ok(Collider::Sphere { center: a, radius, inside }),
            ThrongShape::CAPSULE => Ok(Collider::Capsule { ends: [a, b], radius, inside }),
            ThrongShape::PLANE => Ok(Collider::Plane { point: a, normal: b }),
            other => Err(Failure::unknown(other)),
        }
    }
}

/// Sets all `count` shapes, such as a floor, that the hair of the whole crowd avoids.
/// Threads: changes `crowd`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_vrm_crowd_set_colliders(
    crowd: ThrongCrowd,
    colliders: *const ThrongVrmCollider,
    count: usize,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for `count` colliders.
        let given = unsafe { array(colliders, count, "colliders")? }.iter();
        let Crowd { of, scratch, .. } = &mut *crowd.write()?;
        Ok(of.vrm_mut()?.set_colliders(scratch.collect(given.map(ThrongVrmCollider::checked))?)?)
    })
}

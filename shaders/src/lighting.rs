//! The lights and the air of a scene. All colours are linear.

/// What lights VRM avatars. A light or an ambient of 1 shows a surface in its base colour.
///
/// The default is an even ambient of 1 and nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting<'a> {
    /// At most [`MAX_LIGHTS`](Self::MAX_LIGHTS) count.
    pub lights: &'a [Light],
    /// The ambient light from above.
    pub sky: [f32; 3],
    /// The ambient light from below.
    pub ground: [f32; 3],
    /// Default: none.
    pub fog: Option<Fog>,
}

impl<'a> Lighting<'a> {
    /// How many lights one view can have. A later version may allow more.
    pub const MAX_LIGHTS: usize = 16;

    /// These lights, and the same ambient from all sides.
    #[must_use]
    pub const fn new(lights: &'a [Light], ambient: [f32; 3]) -> Self {
        Self { lights, sky: ambient, ground: ambient, fog: None }
    }
}

impl Default for Lighting<'_> {
    fn default() -> Self {
        Self::new(&[], [1.0; 3])
    }
}

/// A light that casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Light {
    /// A light that is infinitely far away.
    Directional {
        /// Towards the light, of any length but 0.
        direction: [f32; 3],
        /// Its colour times its strength.
        color: [f32; 3],
    },
    /// A light that fades with the square of the distance.
    Point {
        /// Where it is.
        position: [f32; 3],
        /// Its colour times its strength, one metre away.
        color: [f32; 3],
        /// Where it has faded out smoothly, as in `KHR_lights_punctual`. It may be infinite.
        range: f32,
    },
}

/// Fog, by the depth along the camera's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Fog {
    /// Rises evenly between two depths.
    Linear {
        /// What far things fade to.
        color: [f32; 3],
        /// Where it begins.
        start: f32,
        /// Where it hides everything.
        end: f32,
    },
    /// Lets `exp(−(density · depth)²)` of the light through.
    ExponentialSquared {
        /// What far things fade to.
        color: [f32; 3],
        /// Per metre.
        density: f32,
    },
}

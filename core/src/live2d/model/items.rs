//! What a model is made of, as hosts and renderers see it.

use std::ops::Range;

use crate::{
    id::model_item_id,
    live2d::{Blend, Bounds},
};

model_item_id!(
    /// A parameter of one model. The index of a pose's [switch](super::Model::parameter) lies past
    /// the list of parameters.
    ParameterId,
    "parameter"
);
model_item_id!(
    /// A part of one model.
    PartId,
    "part"
);
model_item_id!(
    /// A drawable of one model.
    DrawableId,
    "drawable"
);

/// The page on which the model was made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Canvas {
    /// In model units. Drawables may reach beyond it.
    pub bounds: Bounds,
    /// How many of the editor's pixels make a model unit.
    pub pixels_per_unit: f32,
}

/// A number that shapes the model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its id.
    pub id: ParameterId,
    /// What files call it, such as `ParamAngleX`.
    pub name: String,
    /// What the editor shows, if the model has display names.
    pub display_name: Option<String>,
    /// Its index in [`Model::parameter_groups`](super::Model::parameter_groups).
    pub group: Option<usize>,
    /// The least value.
    pub min: f32,
    /// The greatest value.
    pub max: f32,
    /// The value at rest.
    pub default: f32,
    /// Whether the greatest value is the least one again, as for an angle.
    pub repeats: bool,
}

/// A folder of parameters in the editor.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParameterGroup {
    /// What files call it.
    pub name: String,
    /// What the editor shows.
    pub display_name: String,
    /// The name of the group that holds it.
    pub parent: Option<String>,
}

/// A folder of drawables with one opacity.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its id.
    pub id: PartId,
    /// What files call it.
    pub name: String,
    /// What the editor shows, if the model has display names.
    pub display_name: Option<String>,
    /// The part that holds it, which has a lower index.
    pub parent: Option<PartId>,
    /// The off-screen group that it owns, by its index in [`Model::offscreens`](super::Model::offscreens).
    pub offscreen: Option<usize>,
}

/// A textured mesh.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Drawable {
    /// Its id.
    pub id: DrawableId,
    /// What files call it.
    pub name: String,
    /// The part that holds it directly.
    pub part: Option<PartId>,
    /// The nearest off-screen group around it, by its index in [`Model::offscreens`](super::Model::offscreens).
    pub offscreen: Option<usize>,
    /// Where it is among an avatar's vertices.
    pub vertices: Range<usize>,
    /// One for each vertex, with `(0, 0)` at the top left of the texture.
    pub uvs: Vec<[f32; 2]>,
    /// Triangles, counted from its own first vertex. Front faces are counter-clockwise with y up.
    pub indices: Vec<u16>,
    /// Its index in [`Model::textures`](super::Model::textures).
    pub texture: usize,
    /// How it is laid over what is behind it.
    pub blend: Blend,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
    /// What clips it.
    pub mask: Option<Mask>,
    /// Free text from the model's author.
    pub user_data: Option<String>,
}

/// Clips to the union of the texture alpha of some drawables, whatever their opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mask {
    /// Those drawables, by an index in [`Model::mask_sets`](super::Model::mask_sets).
    pub set: usize,
    /// Whether it shows what lies outside them instead.
    pub inverted: bool,
}

/// A part whose content is drawn into a layer, which is then drawn as one picture (Cubism 5.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offscreen {
    /// The part.
    pub part: PartId,
    /// The nearest off-screen group around it, by its index in [`Model::offscreens`](super::Model::offscreens).
    pub parent: Option<usize>,
    /// How the layer is laid over what is behind it.
    pub blend: Blend,
    /// What clips the layer.
    pub mask: Option<Mask>,
}

/// A named region for clicks: the box around a drawable, which is often an invisible one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HitArea {
    /// Its name, such as `Head`.
    pub name: String,
    /// The drawable.
    pub drawable: DrawableId,
}

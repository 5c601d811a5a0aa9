//! The sample avatars and motions do what their documentation says.

mod live2d;
mod vrm;

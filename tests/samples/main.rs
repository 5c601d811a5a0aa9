//! The sample avatars do what their documentation says.

mod live2d;

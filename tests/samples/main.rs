//! The sample avatars and motions keep what their documentation promises.

mod vrm;

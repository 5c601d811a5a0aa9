//! Live2D avatars.

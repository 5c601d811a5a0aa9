//! VRM 0.x and 1.0 avatars.

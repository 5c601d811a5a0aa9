//! See [`throng_fuzz::TARGETS`].

#![cfg_attr(fuzzing, no_main)]

throng_fuzz::target!("moc");

//! Tests that reach under the public API, to misuse the device or to make it fail.

mod faults;
mod hazards;
mod in_flight;

use throng_core::{MemorySource, live2d, vrm};

fn models() -> (vrm::Model, live2d::Model) {
    let source: MemorySource = throng_fixtures::live2d::avatar().into_iter().collect();
    let flat =
        live2d::Model::from_source(&source, throng_fixtures::live2d::SETTINGS, &Default::default())
            .unwrap();
    let solid =
        vrm::Model::from_bytes("test", &throng_fixtures::vrm::avatar(), &Default::default())
            .unwrap();
    (solid, flat)
}

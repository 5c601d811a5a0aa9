//! Copies of a crowd in memory.

use throng_core::{live2d, vrm};

use super::{ThrongCrowd, cast::Cast};
use crate::boundary::{
    prelude::*,
    table::{Kind, Table},
};

/// All that a crowd was at one moment. It shares the models and the clips, and copies the rest.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ThrongSnapshot {
    pub id: u64,
}

pub(crate) static SNAPSHOTS: Table<Snapshot> = Table::new(Kind::Snapshot);

pub(crate) struct Snapshot {
    of: Either<vrm::Snapshot, live2d::Snapshot>,
    cast: Cast,
}

/// Copies a crowd, with its undrained events and its detail schedule. The caller destroys
/// `*snapshot`, which may outlive the crowd.
/// Threads: reads `crowd`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_snapshot(
    crowd: ThrongCrowd,
    snapshot: Out<ThrongSnapshot>,
) -> ThrongStatus {
    snapshot.answer(|| {
        let crowd = crowd.read()?;
        let of = match &crowd.of {
            Either::Vrm(crowd) => Either::Vrm(crowd.snapshot()),
            Either::Live2d(crowd) => Either::Live2d(crowd.snapshot()),
        };
        Ok(ThrongSnapshot { id: SNAPSHOTS.insert(Snapshot { of, cast: crowd.cast.clone() })? })
    })
}

/// Makes any crowd of the same family that of a snapshot, in all but its job system. The same calls
/// then give the same handles, events and bits. The avatars of that moment are valid again; forget
/// all others, since a spawn may give one out anew. The snapshot can be used again.
///
/// If the snapshot is of another crowd, the two then share their avatars' handles, even those of
/// later spawns. Neither can tell the other's from its own, and nor can a view's `first_person`.
/// Threads: changes `crowd`, and reads `snapshot`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_crowd_restore(
    crowd: ThrongCrowd,
    snapshot: ThrongSnapshot,
) -> ThrongStatus {
    guard(|| {
        let (mut crowd, snapshot) = (crowd.write()?, SNAPSHOTS.read(snapshot.id)?);
        match &mut crowd.of {
            Either::Vrm(crowd) => crowd.restore(snapshot.of.vrm()?),
            Either::Live2d(crowd) => crowd.restore(snapshot.of.live2d()?),
        }
        crowd.cast.clone_from(&snapshot.cast);
        Ok(())
    })
}

/// Frees a snapshot.
/// Threads: changes `snapshot`.
#[unsafe(no_mangle)]
pub extern "C" fn throng_snapshot_destroy(snapshot: ThrongSnapshot) -> ThrongStatus {
    guard(|| SNAPSHOTS.remove(snapshot.id).map(drop))
}

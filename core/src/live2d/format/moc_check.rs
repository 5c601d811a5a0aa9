//! The rules that a moc of either generation must keep, beyond those its reader needs to read it.

use std::{collections::HashSet, fmt::Display};

use super::moc::{Axis, DeformerKind, Item, Keyed, Mesh, Moc, Object, Point};
use crate::load::{Fault, Limits};

/// Gives the work of one frame.
pub(super) fn check(moc: &Moc, limits: &Limits) -> Result<u64, Fault> {
    let counts = [
        ("the number of parameters", moc.parameters.len()),
        ("the number of parts", moc.parts.len()),
        ("the number of deformers", moc.deformers.len()),
        ("the number of meshes", moc.meshes.len()),
        ("the number of glues", moc.glues.len()),
        ("the number of draw groups", moc.groups.len()),
    ];
    for (what, count) in counts {
        limits.check_count(what, count)?;
    }
    let canvas = &moc.canvas;
    let has_area = canvas.size.iter().all(|side| (side / canvas.pixels_per_unit).is_normal())
        && canvas.size.iter().all(|&side| side > 0.0)
        && canvas.pixels_per_unit > 0.0;
    Fault::ensure(has_area, "canvas", "its size is not positive")?;
    check_parameters(moc)?;
    check_groups(moc)?;
    check_nesting(moc, limits)?;

    let mut objects = Objects { moc, limits, work: key_work(moc) };
    objects.check_all()?;
    let work = objects.work.saturating_add(mask_work(moc));
    Fault::check_limit("the work of one frame", work, limits.frame_work).map(|()| work)
}

fn key_work(moc: &Moc) -> u64 {
    let shape_axes = moc.shape_drivers.iter().map(|driver| &driver.axis);
    let axes = moc.axes.iter().chain(shape_axes).map(|axis| axis.keys.len());
    let limits = moc.shape_drivers.iter().flat_map(|driver| &driver.limits);
    axes.chain(limits.map(|limit| limit.keys.len())).map(|keys| 1 + keys as u64).sum()
}

/// A renderer draws a mesh once more for each distinct set of masks that it is in.
fn mask_work(moc: &Moc) -> u64 {
    let masked = moc.meshes.iter().map(|mesh| &mesh.compositing);
    let masked = masked.chain(moc.offscreens.iter().map(|group| &group.compositing));
    let sets: HashSet<_> = masked.map(|compositing| &compositing.masks).collect();
    sets.into_iter().flatten().map(|&mesh| 1 + moc.meshes[mesh].indices.len() as u64 / 3).sum()
}

/// A renderer holds a layer for each off-screen group around the one that it draws.
fn check_nesting(moc: &Moc, limits: &Limits) -> Result<(), Fault> {
    let mut of_part = Vec::new();
    for part in &moc.parts {
        let above = part.object.part.map_or(0, |parent| of_part[parent]);
        of_part.push(above + u64::from(part.offscreen.is_some()));
    }
    let deepest = of_part.into_iter().max().unwrap_or(0);
    Fault::check_limit("the nesting of off-screen groups", deepest, limits.nesting.into())
}

fn check_parameters(moc: &Moc) -> Result<(), Fault> {
    for parameter in &moc.parameters {
        let span = parameter.max - parameter.min;
        let usable = span.is_finite() && (span > 0.0 || span == 0.0 && !parameter.repeats);
        Fault::ensure(
            usable,
            format_args!("parameter {:?}", parameter.name),
            "its range is empty",
        )?;
    }
    let shape_axes = moc.shape_drivers.iter().map(|driver| &driver.axis);
    for Axis { parameter, keys } in moc.axes.iter().chain(shape_axes) {
        let name = parameter.map_or("", |parameter| &moc.parameters[parameter].name);
        let rising = !keys.is_empty() && keys.is_sorted_by(|a, b| a < b);
        Fault::ensure(
            rising,
            format_args!("parameter {name:?}"),
            "its keys are missing or do not rise",
        )?;
    }
    for (index, driver) in moc.shape_drivers.iter().enumerate() {
        let place = format_args!("blend shape {index}");
        Fault::ensure(
            driver.base_key < driver.axis.keys.len(),
            place,
            "its base key does not exist",
        )?;
        let sorted = driver.limits.iter().all(|limit| limit.keys.is_sorted());
        Fault::ensure(sorted, place, "the keys of a limit fall")?;
    }
    Ok(())
}

fn check_groups(moc: &Moc) -> Result<(), Fault> {
    let mut mesh_uses = vec![0_usize; moc.meshes.len()];
    let mut offscreen_uses = vec![0_usize; moc.offscreens.len()];
    let mut group_uses: Vec<usize> = (0..moc.groups.len()).map(|i| usize::from(i == 0)).collect();
    for (index, outer) in moc.groups.iter().enumerate() {
        let place = format_args!("draw group {index}");
        Fault::ensure(outer.order_range.is_sorted(), place, "its range of orders is empty")?;
        for item in &outer.items {
            match *item {
                Item::Mesh(mesh) => mesh_uses[mesh] += 1,
                Item::Part { part, group } => {
                    Fault::ensure(group > index, place, "it holds itself or an earlier group")?;
                    group_uses[group] += 1;
                    if let Some(offscreen) = moc.parts[part].offscreen {
                        offscreen_uses[offscreen] += 1;
                    }
                }
            }
        }
    }
    let once = [mesh_uses, offscreen_uses, group_uses].iter().flatten().all(|&uses| uses == 1);
    Fault::ensure(
        once,
        "draw groups",
        "a mesh, group or off-screen part is not listed exactly once",
    )
}

/// Checks the sizes of keyforms, and counts the most values that a frame can blend.
struct Objects<'a> {
    moc: &'a Moc,
    limits: &'a Limits,
    work: u64,
}

impl Objects<'_> {
    fn check_all(&mut self) -> Result<(), Fault> {
        let moc = self.moc;
        for part in &moc.parts {
            self.object("part", &part.object)?;
        }
        for deformer in &moc.deformers {
            self.object("deformer", &deformer.object)?;
            let place = format_args!("deformer {:?}", deformer.object.name);
            match &deformer.kind {
                DeformerKind::Warp { cells, grid, .. } => {
                    Fault::ensure(!cells.contains(&0), place, "its grid has no cells")?;
                    self.points(grid, (cells[0] + 1).saturating_mul(cells[1] + 1), place)?;
                }
                DeformerKind::Rotation { pivot, .. } => self.keyed(pivot, 1, place)?,
            }
        }
        moc.meshes.iter().try_for_each(|mesh| self.mesh(mesh))?;
        for (index, glue) in moc.glues.iter().enumerate() {
            let place = format_args!("glue {index}");
            self.keyed(&glue.intensity, 1, place)?;
            self.work += glue.pairs.len() as u64;
            let sizes = glue.meshes.map(|mesh| moc.meshes[mesh].uvs.len());
            let exist = |[a, b]: &[(u16, f32); 2]| {
                usize::from(a.0) < sizes[0] && usize::from(b.0) < sizes[1]
            };
            Fault::ensure(
                glue.pairs.iter().all(exist),
                place,
                "it names a vertex that does not exist",
            )?;
        }
        for (index, offscreen) in moc.offscreens.iter().enumerate() {
            let place = format_args!("off-screen group {index}");
            self.keyed(&offscreen.tint, 1, place)?;
            let owned = moc.parts[offscreen.part].offscreen == Some(index);
            Fault::ensure(owned, place, "its part does not own it")?;
        }
        let owners = moc.parts.iter().filter(|part| part.offscreen.is_some()).count();
        Fault::ensure(owners == moc.offscreens.len(), "parts", "two share an off-screen group")
    }

    fn object(&mut self, kind: &str, object: &Object) -> Result<(), Fault> {
        self.keyed(&object.tint, 1, format_args!("{kind} {:?}", object.name))
    }

    fn mesh(&mut self, mesh: &Mesh) -> Result<(), Fault> {
        self.object("mesh", &mesh.object)?;
        let (place, count) = (format_args!("mesh {:?}", mesh.object.name), mesh.uvs.len());
        Fault::ensure(count <= 1 << u16::BITS, place, "it has more than 65,536 vertices")?;
        Fault::ensure(
            mesh.indices.len().is_multiple_of(3),
            place,
            "its last triangle is incomplete",
        )?;
        let exist = mesh.indices.iter().all(|&index| usize::from(index) < count);
        Fault::ensure(exist, place, "a triangle names a vertex that does not exist")?;
        self.points(&mesh.vertices, count, place)
    }

    fn points(
        &mut self,
        keyed: &Keyed<Vec<Point>>,
        count: usize,
        place: impl Display,
    ) -> Result<(), Fault> {
        let deltas = keyed.shapes.iter().flat_map(|shape| &shape.deltas);
        let complete = keyed.forms.iter().chain(deltas).all(|points| points.len() == count);
        Fault::ensure(complete, &place, "a keyform has the wrong number of points")?;
        self.keyed(keyed, count, place)
    }

    fn keyed<T>(
        &mut self,
        keyed: &Keyed<T>,
        size: usize,
        place: impl Display,
    ) -> Result<(), Fault> {
        let moc = self.moc;
        let axes = &moc.bindings[keyed.binding];
        Fault::check_limit("the number of an object's axes", axes.len() as u64, MOST_AXES)?;
        let key_counts = axes.iter().map(|&axis| moc.axes[axis].keys.len());
        let combinations = key_counts.clone().try_fold(1, usize::checked_mul);
        let product = combinations.map_or(u64::MAX, |product| product as u64);
        Fault::check_limit(
            "the number of an object's keyforms",
            product,
            self.limits.keyforms.into(),
        )?;
        let matches_keys = combinations == Some(keyed.forms.len())
            && keyed
                .shapes
                .iter()
                .all(|shape| shape.deltas.len() == moc.shape_drivers[shape.driver].axis.keys.len());
        Fault::ensure(matches_keys, place, "the number of its keyforms does not match its keys")?;
        let corners: usize = key_counts.map(|count| count.min(2)).product();
        let terms = (corners + 2 * keyed.shapes.len()) as u64;
        self.work = self.work.saturating_add(terms.saturating_mul(size as u64));
        Ok(())
    }
}

/// Axes of one key cost no keyforms, so nothing else bounds their number. Real models reach 4.
const MOST_AXES: u64 = 64;

//! The `.moc3` format of Cubism 3.0 to 5.3: a header of offsets, and tables stored column by column.

mod columns;
mod file;
mod keyforms;
mod keys;

use self::{
    columns::*,
    file::{File, fault},
    keyforms::{Keyforms, Shapes, TintColumns},
};
use super::{
    Generation,
    moc::{
        Compositing, Deformer, DeformerKind, Glue, Group, Item, Keyed, Mesh, Moc, Object,
        Offscreen, Part, Pivot, Tint,
    },
};
use crate::{
    live2d::Blend,
    load::{Budget, Fault},
};

pub(super) const MAGIC: &[u8] = b"MOC3";

const ADDITIVE: u8 = 1;
const MULTIPLICATIVE: u8 = 2;
const DOUBLE_SIDED: u8 = 4;
const INVERTED_MASK: u8 = 8;

pub(super) fn read(bytes: &[u8], budget: Budget) -> Result<Moc, Fault> {
    let file = &File::open(bytes, budget)?;
    Ok(Moc {
        generation: Generation::Cubism3,
        canvas: file.canvas()?,
        parameters: keys::parameters(file)?,
        declared_parameters: file.count(parameter::TABLE),
        axes: keys::axes(file)?,
        bindings: keys::bindings(file)?,
        shape_drivers: keys::shape_drivers(file)?,
        parts: parts(file)?,
        deformers: deformers(file)?,
        meshes: meshes(file)?,
        glues: glues(file)?,
        offscreens: offscreens(file)?,
        groups: groups(file)?,
    })
}

fn parts(file: &File) -> Result<Vec<Part>, Fault> {
    let shapes = Shapes::read(file, PART_SHAPES, part::TABLE)?;
    file.each_row(part::TABLE, |row| {
        let forms =
            Keyforms::of(file, [part::BINDING, part::FORMS], row, part_form::TABLE, &shapes)?;
        let tint = forms.read(|form| {
            Ok(Tint { draw_order: file.get(part_form::DRAW_ORDER, form)?, ..Tint::NEUTRAL })
        })?;
        let object = Object {
            name: file.name(part::NAME, row)?,
            enabled: file.flag(part::ENABLED, row)?,
            part: file.optional(part::PARENT, row, row)?,
            deformer: None,
            tint,
        };
        Ok(Part {
            object,
            opacity: f32::from(file.flag(part::VISIBLE, row)?),
            offscreen: file.optional(part::OFFSCREEN, row, file.count(offscreen::TABLE))?,
        })
    })
}

fn deformers(file: &File) -> Result<Vec<Deformer>, Fault> {
    let warp_shapes = Shapes::read(file, WARP_SHAPES, warp::TABLE)?;
    let rotation_shapes = Shapes::read(file, ROTATION_SHAPES, rotation::TABLE)?;
    file.each_row(deformer::TABLE, |row| {
        let detail = |table| file.index(deformer::DETAIL, row, table);
        let (kind, tint) = match file.below(deformer::KIND, row, 2)? {
            0 => warp(file, detail(warp::TABLE)?, &warp_shapes)?,
            _ => rotation(file, detail(rotation::TABLE)?, &rotation_shapes)?,
        };
        let object = Object {
            name: file.name(deformer::NAME, row)?,
            enabled: file.flag(deformer::ENABLED, row)?,
            part: file.optional(deformer::PART, row, file.count(part::TABLE))?,
            deformer: file.optional(deformer::PARENT, row, row)?,
            tint,
        };
        Ok(Deformer { object, kind })
    })
}

fn first_color(file: &File, column: Column<i32>, row: usize) -> Result<Option<usize>, Fault> {
    file.has(&column).then(|| file.size(column, row)).transpose()
}

fn warp(file: &File, row: usize, shapes: &Shapes) -> Result<(DeformerKind, Keyed<Tint>), Fault> {
    const TINT: TintColumns = TintColumns {
        opacity: warp_form::OPACITY,
        draw_order: None,
        delta_colors: warp_form::MULTIPLY,
    };
    let forms = Keyforms::of(file, [warp::BINDING, warp::FORMS], row, warp_form::TABLE, shapes)?;
    let kind = DeformerKind::Warp {
        cells: [file.size(warp::COLUMNS, row)?, file.size(warp::ROWS, row)?],
        bilinear: file.flag(warp::BILINEAR, row)?,
        grid: forms.points(warp_form::POSITIONS, file.size(warp::POINTS, row)?)?,
    };
    Ok((kind, forms.tint(&TINT, first_color(file, warp::COLORS, row)?)?))
}

fn rotation(
    file: &File,
    row: usize,
    shapes: &Shapes,
) -> Result<(DeformerKind, Keyed<Tint>), Fault> {
    use rotation_form::*;
    const TINT: TintColumns =
        TintColumns { opacity: OPACITY, draw_order: None, delta_colors: MULTIPLY };
    let forms = Keyforms::of(file, [rotation::BINDING, rotation::FORMS], row, TABLE, shapes)?;
    let pivot = forms.read(|form| {
        Ok(Pivot {
            origin: [file.get(X, form)?, file.get(Y, form)?],
            degrees: file.get(ANGLE, form)?,
            scale: file.get(SCALE, form)?,
            reflect: [file.flag(REFLECT_X, form)?, file.flag(REFLECT_Y, form)?],
        })
    })?;
    let kind = DeformerKind::Rotation { base_degrees: file.get(rotation::BASE_ANGLE, row)?, pivot };
    Ok((kind, forms.tint(&TINT, first_color(file, rotation::COLORS, row)?)?))
}

fn meshes(file: &File) -> Result<Vec<Mesh>, Fault> {
    const TINT: TintColumns = TintColumns {
        opacity: mesh_form::OPACITY,
        draw_order: Some(mesh_form::DRAW_ORDER),
        delta_colors: mesh_form::MULTIPLY,
    };
    let shapes = Shapes::read(file, MESH_SHAPES, mesh::TABLE)?;
    file.each_row(mesh::TABLE, |row| {
        let forms =
            Keyforms::of(file, [mesh::BINDING, mesh::FORMS], row, mesh_form::TABLE, &shapes)?;
        let (count, flags) = (file.size(mesh::VERTICES, row)?, file.get(mesh::FLAGS, row)?);
        let object = Object {
            name: file.name(mesh::NAME, row)?,
            enabled: file.flag(mesh::ENABLED, row)?,
            part: file.optional(mesh::PART, row, file.count(part::TABLE))?,
            deformer: file.optional(mesh::PARENT, row, file.count(deformer::TABLE))?,
            tint: forms.tint(&TINT, first_color(file, mesh::COLORS, row)?)?,
        };
        Ok(Mesh {
            object,
            vertices: forms.points(mesh_form::POSITIONS, count)?,
            uvs: file.points(uv::VALUE, file.size(mesh::UVS, row)?, count)?,
            indices: file.list(index::VALUE, file.rows(mesh::INDICES, row, index::TABLE)?)?,
            texture: file.size(mesh::TEXTURE, row)?,
            double_sided: flags & DOUBLE_SIDED != 0,
            compositing: compositing(file, row, flags, mesh::BLEND, mesh::MASKS)?,
        })
    })
}

fn compositing(
    file: &File,
    row: usize,
    flags: u8,
    blend: Column<i32>,
    masks: Column<Rows>,
) -> Result<Compositing, Fault> {
    let code = match flags {
        _ if file.has(&blend) => file.get(blend, row)?,
        _ if flags & ADDITIVE != 0 => 1,
        _ if flags & MULTIPLICATIVE != 0 => 2,
        _ => 0,
    };
    let masks = file.each(file.rows(masks, row, mask::TABLE)?, |entry| {
        file.optional(mask::MESH, entry, file.count(mesh::TABLE))
    })?;
    Ok(Compositing {
        blend: Blend::from_code(code).ok_or_else(|| fault(&blend, row, "no such blend mode"))?,
        masks: masks.into_iter().flatten().collect(),
        inverted_mask: flags & INVERTED_MASK != 0,
    })
}

fn glues(file: &File) -> Result<Vec<Glue>, Fault> {
    let shapes = Shapes::read(file, GLUE_SHAPES, glue::TABLE)?;
    file.each_row(glue::TABLE, |row| {
        let forms =
            Keyforms::of(file, [glue::BINDING, glue::FORMS], row, glue_form::TABLE, &shapes)?;
        let ends = file.each(file.rows(glue::ENDS, row, glue_end::TABLE)?, |end| {
            Ok((file.get(glue_end::VERTEX, end)?, file.get(glue_end::WEIGHT, end)?))
        })?;
        let (pairs, unpaired) = ends.as_chunks();
        Fault::ensure(unpaired.is_empty(), format_args!("glue {row}"), "a vertex has no partner")?;
        let mesh = |column| file.index(column, row, mesh::TABLE);
        Ok(Glue {
            meshes: [mesh(glue::MESH_A)?, mesh(glue::MESH_B)?],
            pairs: pairs.to_vec(),
            intensity: forms.read(|form| file.get(glue_form::INTENSITY, form))?,
        })
    })
}

/// An off-screen group has a keyform for each of its part's.
fn offscreens(file: &File) -> Result<Vec<Offscreen>, Fault> {
    use offscreen_form::{MULTIPLY, OPACITY, TABLE};
    const TINT: TintColumns =
        TintColumns { opacity: OPACITY, draw_order: None, delta_colors: MULTIPLY };
    let shapes = Shapes::read(file, OFFSCREEN_SHAPES, offscreen::TABLE)?;
    file.each_row(offscreen::TABLE, |row| {
        let part = file.index(offscreen::PART, row, part::TABLE)?;
        let part_forms = file.rows(part::FORMS, part, part_form::TABLE)?;
        let first = file.index(part_form::OFFSCREEN_FORM, part_forms.start, TABLE)?;
        let forms = Keyforms {
            file,
            binding: file.index(part::BINDING, part, binding::TABLE)?,
            table: TABLE,
            rows: first..first + part_forms.len(),
            shapes: shapes.of(row),
        };
        let flags = file.get(offscreen::FLAGS, row)?;
        Ok(Offscreen {
            part,
            tint: forms.tint(&TINT, first_color(file, MULTIPLY, first)?)?,
            compositing: compositing(file, row, flags, offscreen::BLEND, offscreen::MASKS)?,
        })
    })
}

fn groups(file: &File) -> Result<Vec<Group>, Fault> {
    let item = |row| {
        let object = |table| file.index(item::OBJECT, row, table);
        Ok(match file.below(item::KIND, row, 2)? {
            0 => Item::Mesh(object(mesh::TABLE)?),
            _ => Item::Part {
                part: object(part::TABLE)?,
                group: file.index(item::GROUP, row, group::TABLE)?,
            },
        })
    };
    file.each_row(group::TABLE, |row| {
        Ok(Group {
            items: file.each(file.rows(group::ITEMS, row, item::TABLE)?, item)?,
            order_range: [file.get(group::MIN_ORDER, row)?, file.get(group::MAX_ORDER, row)?],
        })
    })
}

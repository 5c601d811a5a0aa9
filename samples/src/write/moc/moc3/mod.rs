//! Writes a design as a `.moc3`.

mod keyforms;
mod tables;

use self::tables::{Reserved, Table, Tables, row};
use super::{Axis, Compositing, Deformer, DeformerKind, Design, Glue, Keyed, Mesh, Part};

impl Design {
    /// The bytes of a `.moc3` of `version`, from 1 (Cubism 3.0) to 6 (5.3). What that version lacks
    /// is left out.
    ///
    /// # Panics
    /// If there is no such version.
    #[must_use]
    pub fn moc3(&self, version: u8) -> Vec<u8> {
        let mut writer = Writer::new(self, version);
        writer.parameters();
        self.parts.iter().enumerate().for_each(|(index, part)| writer.part(index, part));
        self.deformers.iter().for_each(|deformer| writer.deformer(deformer));
        self.meshes.iter().for_each(|mesh| writer.mesh(mesh));
        self.glues.iter().for_each(|glue| writer.glue(glue));
        writer.draw_groups();

        let [width, height] = self.canvas.size;
        let mut canvas =
            [width, width / 2.0, height / 2.0, width, height].map(f32::to_le_bytes).concat();
        canvas.push(self.canvas.y_up.into());
        writer.tables.bytes(version, canvas)
    }
}

struct Writer<'a> {
    design: &'a Design,
    version: u8,
    tables: Tables,
    /// Both sorted by parameter, since each parameter owns a range of them.
    axes: Vec<&'a Axis>,
    shape_axes: Vec<(&'a Axis, usize)>,
    bindings: Vec<Vec<usize>>,
}

fn distinct<T: PartialOrd>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_by(|a, b| a.partial_cmp(b).expect("keys are numbers"));
    items.dedup();
    items
}

impl<'a> Writer<'a> {
    fn new(design: &'a Design, version: u8) -> Self {
        let objects = (design.parts.iter().map(|part| &part.object))
            .chain(design.deformers.iter().map(|deformer| &deformer.object))
            .chain(design.meshes.iter().map(|mesh| &mesh.object));
        let keyed: Vec<&Keyed> = objects
            .map(|object| &object.keyed)
            .chain(design.glues.iter().map(|glue| &glue.keyed))
            .collect();
        let shapes = keyed.iter().flat_map(|keyed| &keyed.shapes);
        Self {
            design,
            version,
            tables: Tables::new(),
            axes: distinct(keyed.iter().flat_map(|keyed| &keyed.axes)),
            shape_axes: distinct(shapes.map(|shape| (&shape.axis, shape.base_key))),
            bindings: Vec::new(),
        }
    }

    fn parameters(&mut self) {
        const DECIMALS: i32 = 3;
        let tables = &mut self.tables;
        for (index, parameter) in self.design.parameters.iter().enumerate() {
            let (first_axis, first_shape_axis) =
                (tables.count(Table::Axis), tables.count(Table::ShapeAxis));
            let mut keys = Vec::new();
            for axis in self.axes.iter().filter(|axis| axis.parameter == index) {
                row!(
                    tables,
                    Table::Axis,
                    tables.list(Table::Key, axis.keys.clone()),
                    axis.keys.len()
                );
                keys.extend(&axis.keys);
            }
            for &(axis, base) in self.shape_axes.iter().filter(|(axis, _)| axis.parameter == index)
            {
                row!(
                    tables,
                    Table::ShapeAxis,
                    tables.list(Table::Key, axis.keys.clone()),
                    axis.keys.len(),
                    base
                );
                keys.extend(&axis.keys);
            }
            let (keys, [min, max]): (Vec<f32>, _) = (distinct(keys.into_iter()), parameter.range);
            let shape_axes = tables.count(Table::ShapeAxis) - first_shape_axis;
            row! {
                tables, Table::Parameter, Reserved, &parameter.name, max, min, parameter.default,
                parameter.repeats, DECIMALS, first_axis, tables.count(Table::Axis) - first_axis,
                Reserved, tables.list(Table::Key, keys.clone()), keys.len(),
                shape_axes > 0, first_shape_axis, shape_axes,
            };
        }
    }

    fn part(&mut self, index: usize, Part { object, visible, offscreen, .. }: &Part) {
        let keyed = &object.keyed;
        let layer = offscreen.as_ref().filter(|_| self.version >= 6).map(|compositing| {
            let (flags, blend, masks) = self.compositing(compositing);
            let row = row!(
                self.tables,
                Table::Offscreen,
                Reserved,
                index,
                flags,
                blend,
                masks,
                compositing.masks.len()
            );
            (row, self.keyforms(Table::OffscreenForm, row, keyed).first)
        });
        let (binding, first) =
            (self.binding(keyed), self.part_keyforms(index, keyed, layer.map(|layer| layer.1)));
        row! {
            self.tables, Table::Part, Reserved, &object.name, binding, first, keyed.forms.len(), *visible,
            object.enabled, object.part, layer.map(|layer| layer.0),
        };
    }

    fn deformer(&mut self, Deformer { object, kind }: &Deformer) {
        let (keyed, count, binding) =
            (&object.keyed, object.keyed.forms.len(), self.binding(&object.keyed));
        let detail = match *kind {
            DeformerKind::Warp { cells: [across, down], bilinear } => {
                let forms = self.keyforms(Table::WarpForm, self.tables.count(Table::Warp), keyed);
                let points = (across + 1) * (down + 1);
                row!(
                    self.tables,
                    Table::Warp,
                    binding,
                    forms.first,
                    count,
                    points,
                    down,
                    across,
                    bilinear,
                    forms.colors
                )
            }
            DeformerKind::Rotation { base_degrees } => {
                let forms =
                    self.keyforms(Table::RotationForm, self.tables.count(Table::Rotation), keyed);
                row!(
                    self.tables,
                    Table::Rotation,
                    binding,
                    forms.first,
                    count,
                    base_degrees,
                    forms.colors
                )
            }
        };
        row! {
            self.tables, Table::Deformer, Reserved, &object.name, binding, true, object.enabled,
            object.part, object.deformer, matches!(kind, DeformerKind::Rotation { .. }), detail,
        };
    }

    fn mesh(&mut self, mesh: &Mesh) {
        let (object, keyed) = (&mesh.object, &mesh.object.keyed);
        let forms = self.keyforms(Table::MeshForm, self.tables.count(Table::Mesh), keyed);
        let (flags, blend, masks) = self.compositing(&mesh.compositing);
        row! {
            self.tables, Table::Mesh, Reserved, Reserved, Reserved, Reserved, &object.name,
            self.binding(keyed), forms.first, keyed.forms.len(),
            true, object.enabled, object.part, object.deformer,
            mesh.texture, flags | u8::from(mesh.double_sided) << 2,
            mesh.uvs.len(), self.tables.list(Table::Uv, mesh.uvs.concat()),
            self.tables.list(Table::Index, mesh.indices.clone()), mesh.indices.len(),
            masks, mesh.compositing.masks.len(), forms.colors, blend,
        };
    }

    /// The flags, the blend mode and the first row of the masks.
    fn compositing(
        &mut self,
        Compositing { blend, masks, inverted_mask }: &Compositing,
    ) -> (u8, i32, usize) {
        let classic = if blend[0] <= 2 { blend[0] } else { 0 };
        let first_mask = self.tables.list(Table::Mask, masks.clone());
        (classic | u8::from(*inverted_mask) << 3, u16::from_le_bytes(*blend).into(), first_mask)
    }

    fn glue(&mut self, Glue { meshes, pairs, keyed }: &Glue) {
        let (index, first_end) =
            (self.tables.count(Table::Glue), self.tables.count(Table::GlueEnd));
        for &(vertex, weight) in pairs.as_flattened() {
            row!(self.tables, Table::GlueEnd, weight, vertex);
        }
        row! {
            self.tables, Table::Glue, Reserved, &format!("Glue{index}"), self.binding(keyed),
            self.keyforms(Table::GlueForm, index, keyed).first, keyed.forms.len(), meshes[0], meshes[1],
            first_end, 2 * pairs.len(),
        };
    }

    /// A group lists its meshes, then its parts that sort as units.
    fn draw_groups(&mut self) {
        const ORDER_RANGE: [i32; 2] = [0, 1000];
        let Design { parts, meshes, .. } = self.design;
        let has_layer = |part: &Part| part.offscreen.is_some() && self.version >= 6;
        // Each group's items, as a kind, an index and an inner group, and the places that it fills.
        let mut groups = vec![(Vec::new(), 0_usize)];
        let mut group_of_part = Vec::<usize>::new();
        for (index, part) in parts.iter().enumerate() {
            let mut group = part.object.part.map_or(0, |parent| group_of_part[parent]);
            if part.sorts_as_unit || has_layer(part) {
                let inner = groups.len();
                groups[group].0.push((true, index, Some(inner)));
                groups[group].1 += usize::from(has_layer(part));
                groups.push((Vec::new(), 0));
                group = inner;
            }
            group_of_part.push(group);
        }
        for (index, mesh) in meshes.iter().enumerate() {
            let group = &mut groups[mesh.object.part.map_or(0, |part| group_of_part[part])];
            group.0.push((false, index, None));
            group.1 += 1;
        }
        for group in (0..groups.len()).rev() {
            let inner = groups[group].0.iter().filter_map(|item| Some(groups[item.2?].1));
            groups[group].1 += inner.sum::<usize>();
        }
        for (mut items, places) in groups {
            let first = self.tables.count(Table::Item);
            row!(
                self.tables,
                Table::Group,
                first,
                items.len(),
                places,
                ORDER_RANGE[1],
                ORDER_RANGE[0]
            );
            items.sort_unstable();
            for (is_part, index, inner) in items {
                row!(self.tables, Table::Item, is_part, index, inner);
            }
        }
    }
}

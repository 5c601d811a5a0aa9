//! Writes a design as a Cubism 2 `.moc`.

use super::{Deformer, DeformerKind, Design, Keyed, Mesh, Object, Point};

#[derive(Clone, Copy)]
enum Tag {
    Null = 0,
    List = 15,
    Ints = 25,
    Floats = 27,
    MeshId = 50,
    DeformerId = 51,
    ParameterId = 60,
    Warp = 65,
    Binding = 66,
    Axis = 67,
    Rotation = 68,
    Pivot = 69,
    Mesh = 70,
    Parameter = 131,
    Part = 133,
    PartId = 134,
    Model = 136,
    ParameterSet = 137,
}

impl Design {
    /// The bytes of a `.moc` of `version`, from 6 to 11. What that version lacks is left out, as is
    /// all that came with Cubism 3. Only objects in a part are written, part by part.
    #[must_use]
    pub fn moc(&self, version: u8) -> Vec<u8> {
        let mut writer = Writer { design: self, version, bytes: vec![b'm', b'o', b'c', version] };
        writer.tag(Tag::Model).tag(Tag::ParameterSet).list(
            &self.parameters,
            |writer, parameter| {
                writer.tag(Tag::Parameter).numbers(&[
                    parameter.range[0],
                    parameter.range[1],
                    parameter.default,
                ]);
                writer.name(Tag::ParameterId, &parameter.name);
            },
        );
        writer
            .list(0..self.parts.len(), Writer::part)
            .ints(&self.canvas.size.map(|side| side as i32));
        if version >= 8 {
            writer.bytes.extend([0x88; 4]);
        }
        writer.bytes
    }
}

struct Writer<'a> {
    design: &'a Design,
    version: u8,
    bytes: Vec<u8>,
}

impl Writer<'_> {
    fn count(&mut self, count: usize) -> &mut Self {
        let leading = [21, 14, 7].into_iter().filter(|shift| count >> shift > 0);
        self.bytes.extend(leading.map(|shift| (count >> shift) as u8 | 0x80));
        self.bytes.push(count as u8 & 0x7f);
        self
    }

    fn tag(&mut self, tag: Tag) -> &mut Self {
        self.count(tag as usize)
    }

    fn ints(&mut self, values: &[i32]) -> &mut Self {
        self.bytes.extend(values.iter().flat_map(|value| value.to_be_bytes()));
        self
    }

    fn numbers(&mut self, values: &[f32]) -> &mut Self {
        self.ints(bytemuck::cast_slice(values))
    }

    fn floats(&mut self, values: &[f32]) {
        self.tag(Tag::Floats).count(values.len()).numbers(values);
    }

    fn name(&mut self, tag: Tag, name: &str) -> &mut Self {
        self.tag(tag).count(name.len()).bytes.extend(name.bytes());
        self
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T),
    ) -> &mut Self {
        let items: Vec<_> = items.into_iter().collect();
        self.tag(Tag::List).count(items.len());
        items.into_iter().for_each(|item| write(self, item));
        self
    }

    fn part(&mut self, index: usize) {
        let Design { parts, deformers, meshes, .. } = self.design;
        self.tag(Tag::Part).bytes.push(u8::from(parts[index].visible) << 6);
        self.name(Tag::PartId, &parts[index].object.name)
            .list(
                deformers.iter().filter(|deformer| deformer.object.part == Some(index)),
                Self::deformer,
            )
            .list(meshes.iter().filter(|mesh| mesh.object.part == Some(index)), Self::mesh);
    }

    fn header(&mut self, [kind, id]: [Tag; 2], object: &Object) -> &mut Self {
        let parent =
            object.deformer.map_or("DST_BASE", |parent| &self.design.deformers[parent].object.name);
        self.tag(kind).name(id, &object.name).name(Tag::DeformerId, parent)
    }

    fn binding(&mut self, keyed: &Keyed) -> &mut Self {
        self.tag(Tag::Binding).list(&keyed.axes, |writer, axis| {
            let name = &writer.design.parameters[axis.parameter].name;
            writer
                .tag(Tag::Axis)
                .name(Tag::ParameterId, name)
                .ints(&[axis.keys.len() as i32])
                .floats(&axis.keys);
        })
    }

    fn opacities(&mut self, keyed: &Keyed) -> &mut Self {
        let opacities: Vec<_> = keyed.forms.iter().map(|form| form.opacity).collect();
        self.count(opacities.len()).numbers(&opacities)
    }

    /// With no parent, a `.moc` has canvas pixels.
    fn coordinates(&self, object: &Object, points: &[Point]) -> Vec<f32> {
        let [width, height] = self.design.canvas.size;
        let to_pixels = |&[x, y]: &Point| [(x + 0.5) * width, y * width + height / 2.0];
        if object.deformer.is_some() {
            points.concat()
        } else {
            points.iter().flat_map(to_pixels).collect()
        }
    }

    fn point_forms(&mut self, object: &Object) -> &mut Self {
        self.list(&object.keyed.forms, |writer, form| {
            writer.floats(&writer.coordinates(object, &form.points))
        })
    }

    fn deformer(&mut self, Deformer { object, kind }: &Deformer) {
        match *kind {
            DeformerKind::Warp { cells: [across, down], .. } => {
                self.header([Tag::Warp, Tag::DeformerId], object)
                    .ints(&[down as i32, across as i32]);
                self.binding(&object.keyed).point_forms(object);
            }
            DeformerKind::Rotation { base_degrees } => self.rotation(object, base_degrees),
        }
        if self.version >= 10 {
            self.opacities(&object.keyed);
        }
    }

    fn rotation(&mut self, object: &Object, base_degrees: f32) {
        let deformers = &self.design.deformers;
        let mut ancestors =
            std::iter::successors(object.deformer, |&up| deformers[up].object.deformer);
        let is_topmost =
            !ancestors.any(|up| matches!(deformers[up].kind, DeformerKind::Rotation { .. }));
        let to_pixels = if is_topmost { self.design.canvas.size[0] } else { 1.0 };
        self.header([Tag::Rotation, Tag::DeformerId], object).binding(&object.keyed);
        self.list(&object.keyed.forms, |writer, form| {
            let (origin, scale) =
                (writer.coordinates(object, &form.points), form.scale * to_pixels);
            writer.tag(Tag::Pivot).numbers(&origin).numbers(&[
                scale,
                scale,
                form.degrees + base_degrees,
            ]);
            if writer.version >= 10 {
                writer.bytes.extend(form.reflect.map(u8::from));
            }
        });
    }

    fn mesh(&mut self, mesh: &Mesh) {
        let (object, keyed) = (&mesh.object, &mesh.object.keyed);
        let orders: Vec<_> = keyed.forms.iter().map(|form| form.draw_order as i32).collect();
        let mean_order = orders.iter().sum::<i32>() / orders.len() as i32;
        self.header([Tag::Mesh, Tag::MeshId], object).binding(keyed);
        self.ints(&[mean_order]).count(orders.len()).ints(&orders).opacities(keyed);
        if self.version >= 11 {
            let masks = mesh
                .compositing
                .masks
                .iter()
                .map(|&mask| self.design.meshes[mask].object.name.as_str());
            match masks.collect::<Vec<_>>().join(",").as_str() {
                "" => self.tag(Tag::Null),
                masks => self.name(Tag::MeshId, masks),
            };
        }
        let indices: Vec<i32> = mesh.indices.iter().map(|&index| index.into()).collect();
        self.ints(&[mesh.texture, mesh.uvs.len(), indices.len() / 3].map(|count| count as i32));
        self.tag(Tag::Ints)
            .count(indices.len())
            .ints(&indices)
            .point_forms(object)
            .floats(&mesh.uvs.concat());
        if self.version >= 8 {
            self.ints(&[
                i32::from(mesh.compositing.blend[0]) << 1 | i32::from(mesh.double_sided) << 5
            ]);
        }
    }
}

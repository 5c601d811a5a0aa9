//! Reads any bytes as edits to a valid file: a choice of file, then six bytes for each edit.

use serde_json::{Value, json};

const MOST_EDITS: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub(crate) kind: u8,
    place: usize,
    value: u16,
}

/// One of `files`, and the edits to make to it.
pub(crate) fn read<'a, T>(bytes: &'a [u8], files: &'a [T]) -> (&'a T, impl Iterator<Item = Edit>) {
    let (&choice, rest) = bytes.split_first().unwrap_or((&0, &[]));
    let edits = rest.as_chunks().0.iter().take(MOST_EDITS).map(|&[kind, a, b, c, d, e]| Edit {
        kind,
        place: u32::from_le_bytes([a, b, c, 0]) as usize,
        value: u16::from_le_bytes([d, e]),
    });
    (&files[usize::from(choice) % files.len()], edits)
}

/// Each choice of file, with a few edits that leave a JSON value as it is.
pub(crate) fn seeds() -> Vec<Vec<u8>> {
    (0..16).map(|choice| [&[choice][..], &[KEEP, 9, 0, 0, 1, 0].repeat(3)].concat()).collect()
}

const KEEP: u8 = 15;

impl Edit {
    fn pick<T: Clone>(self, choices: &[T]) -> T {
        choices[usize::from(self.value) % choices.len()].clone()
    }

    fn odd_float(self) -> f32 {
        let finite =
            [0.0, -0.0, 1.0, -1.0, 0.5, 1e-7, 1e-20, 1e-44, 360.0, 1e6, -1e6, 1e19, 3e38, -3e38];
        self.pick(&[&finite[..], &[f32::INFINITY, f32::NAN]].concat())
    }

    fn odd_integer(self) -> i64 {
        let edges = [-2, -1, 255, 256, 65_535, 65_536, 1 << 20, 1 << 24, 1 << 31, 1 << 53];
        self.pick(&[&edges[..], &[i32::MAX.into(), i32::MIN.into(), u32::MAX.into()]].concat())
    }

    /// Changes a word of `bytes`. Words that are not big-endian are aligned.
    pub(crate) fn apply_to_words(self, bytes: &mut [u8], big_endian: bool) {
        let Some(last) = bytes.len().checked_sub(4).filter(|_| self.kind != KEEP) else { return };
        // A file keeps most of its structure near its start.
        let start = self.place % (1 + (last >> (self.kind >> 6)));
        let bytes = &mut bytes[if big_endian { start } else { start & !3 }..][..4];
        let swap = |word: u32| if big_endian { word.swap_bytes() } else { word };
        let old = swap(u32::from_le_bytes(bytes.try_into().expect("a word has four bytes")));
        let new = match self.kind % 6 {
            0 => u32::from(self.value % 32),
            1 => old.wrapping_add_signed(self.pick(&[1, -1, 2, -2, 4, -4])),
            2 => self.odd_integer() as u32,
            3 => old ^ 1 << (self.value % 32),
            _ => self.odd_float().to_bits(),
        };
        bytes.copy_from_slice(&swap(new).to_le_bytes());
    }

    /// Changes a value anywhere within `root`.
    pub(crate) fn apply_to_json(self, root: &mut Value) {
        let count = size(root);
        let other = nth(root, usize::from(self.value) % count);
        let copy = if size(other) <= 64 { other.clone() } else { Value::Null };
        let value = nth(root, self.place % count);
        match (self.kind % 16, &mut *value) {
            (KEEP, _) => {}
            (0..4, Value::Array(items)) if !items.is_empty() && count < 8000 => {
                let index = usize::from(self.value) % items.len();
                match self.kind % 16 {
                    0 => drop(items.remove(index)),
                    1 => items.swap(0, index),
                    2 => items.push(items[index].clone()),
                    _ => items.push(copy),
                }
            }
            (0..4, Value::Object(members)) => drop(members.insert(self.pick(KEYS).into(), copy)),
            (0..4, Value::String(text)) => *text = self.pick(WORDS).into(),
            (0..4, Value::Bool(flag)) => *flag = !*flag,
            (0..6, _) => *value = json!(self.value % 80),
            (6, _) => *value = json!(self.odd_integer()),
            (7..11, _) => *value = json!(self.odd_float()),
            (11, _) => {
                *value = self.pick(&[json!(null), json!([]), json!({}), json!(1e300), json!("")])
            }
            (12, _) => *value = json!(5120 + self.value % 7),
            _ => *value = copy,
        }
    }
}

const KEYS: &[&str] = &[
    "node",
    "children",
    "mesh",
    "skin",
    "scale",
    "rotation",
    "matrix",
    "center",
    "inside",
    "sparse",
    "byteStride",
    "byteOffset",
    "normalized",
    "mode",
    "indices",
    "uri",
    "filter",
    "weights",
    "JOINTS_1",
    "WEIGHTS_1",
    "TEXCOORD_1",
    "FadeInTime",
    "Link",
    "Sound",
    "Layout",
    "Fps",
];

const WORDS: &[&str] = &[
    "SCALAR",
    "VEC2",
    "VEC3",
    "VEC4",
    "MAT4",
    "STEP",
    "LINEAR",
    "CUBICSPLINE",
    "translation",
    "rotation",
    "scale",
    "weights",
    "ATTRIBUTES",
    "TRIANGLES",
    "INDICES",
    "OCTAHEDRAL",
    "QUATERNION",
    "COLOR",
    "expression",
    "blend",
    "hips",
    "head",
    "Model",
    "PartOpacity",
    "EyeBlink",
    "LipSync",
    "Opacity",
    "Multiply",
    "Overwrite",
    "Angle",
    "Y",
    "angle_v",
    "../up",
    "TEXTURE.PNG",
    "顔",
    "data:;base64,AAAA",
];

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.values().map(size).sum(),
        _ => 0,
    }
}

/// Counted depth first, with `value` itself as 0.
fn nth(value: &mut Value, number: usize) -> &mut Value {
    let Some(mut number) = number.checked_sub(1) else { return value };
    let members: Box<dyn Iterator<Item = &mut Value>> = match value {
        Value::Array(items) => Box::new(items.iter_mut()),
        Value::Object(members) => Box::new(members.values_mut()),
        _ => Box::new(std::iter::empty()),
    };
    for member in members {
        match number.checked_sub(size(member)) {
            Some(rest) => number = rest,
            None => return nth(member, number),
        }
    }
    unreachable!("the number is below the size")
}

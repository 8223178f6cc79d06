//! Changes an input a little, mostly within its structure, so that it gets past the outer checks.

use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use sinew::gltf::container;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % end.max(1) as u64) as usize
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

pub struct Mutator<'a> {
    pub random: Random,
    /// If there are any, only JSON under these keys is changed.
    pub focus: &'a [&'a str],
    /// Changes bytes with no regard to what they are.
    pub scramble: fn(&mut Vec<u8>, &mut Random),
}

impl Mutator<'_> {
    pub fn mutate(&mut self, input: &[u8]) -> Vec<u8> {
        let structured = match input {
            _ if self.random.below(8) == 0 => None,
            [b'P', b'K', ..] => self.archive(input),
            [b'g', b'l', b'T', b'F', ..] => self.glb(input),
            _ => self.json(input),
        };
        structured.unwrap_or_else(|| self.bytes(input))
    }

    fn bytes(&mut self, input: &[u8]) -> Vec<u8> {
        let mut bytes = input.to_vec();
        if bytes.len() >= 4 && self.random.below(3) == 0 {
            let floats = [f32::NAN, f32::INFINITY, f32::MAX, -1e11, 1e-38, 0.0, 1.0, -1.0].map(f32::to_bits);
            let word = *self.random.pick(&[&floats[..], &[1, 2, 255, 65_535, u32::MAX]].concat());
            bytes[4 * self.random.below(input.len() / 4)..][..4].copy_from_slice(&word.to_le_bytes());
        } else {
            (self.scramble)(&mut bytes, &mut self.random);
        }
        bytes
    }

    fn archive(&mut self, input: &[u8]) -> Option<Vec<u8>> {
        const MOST_BYTES: u64 = 1 << 20;
        let (mut old, mut new) =
            (zip::ZipArchive::new(Cursor::new(input)).ok()?, zip::ZipWriter::new(Cursor::new(Vec::new())));
        let any = self.random.below(old.len());
        let chosen = old.index_for_name("manifest.json").filter(|_| self.random.below(2) == 0).unwrap_or(any);
        for index in 0..old.len() {
            let (mut entry, mut bytes) = (old.by_index(index).ok()?, Vec::new());
            entry.by_ref().take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
            let stored = zip::write::SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored);
            new.start_file(String::from_utf8_lossy(entry.name_raw()), stored).ok()?;
            new.write_all(&if index == chosen { self.mutate(&bytes) } else { bytes }).ok()?;
        }
        Some(new.finish().ok()?.into_inner())
    }

    fn glb(&mut self, input: &[u8]) -> Option<Vec<u8>> {
        let layout = container::layout(input).ok()?;
        let (json, binary) = (&input[layout.json], &input[layout.binary?]);
        if self.random.below(3) > 0 {
            return Some(container::assemble(&self.json(json)?, binary));
        }
        let mut changed = self.bytes(binary);
        changed.resize(binary.len(), 0);
        Some(container::assemble(json, &changed))
    }

    fn json(&mut self, input: &[u8]) -> Option<Vec<u8>> {
        let (mut tree, mut all) = (serde_json::from_slice::<Value>(input).ok()?, Vec::new());
        pointers(&tree, String::new(), &mut all);
        all.retain(|pointer| self.focus.is_empty() || self.focus.iter().any(|key| pointer.contains(key)));
        let pointer = all.get(self.random.below(all.len()))?;
        // Half of the time, what is copied comes from under the same key.
        let alike: Vec<&String> =
            all.iter().filter(|other| other.rsplit('/').next() == pointer.rsplit('/').next()).collect();
        let donor = if self.random.below(2) == 0 { *self.random.pick(&alike) } else { self.random.pick(&all) };
        let (donated, key) = (tree.pointer(donor)?.clone(), donor.rsplit('/').next()?.to_owned());
        let odd =
            json!([0, 1, 2, 3, 4, -1, 0.5, 255, 65_536, 1e9, 1e30, 3e38, 1e-30, u64::MAX, null, true, false, [], {}]);
        let words = ["", "A", "B", "C", "Wave", "ROM", "Sheet", "VEC4", "SCALAR", "STEP", "CUBICSPLINE", "left", "É\0"];
        let (value, random) = (tree.pointer_mut(pointer)?, &mut self.random);
        match (random.below(5), value) {
            (0, value) => *value = donated,
            (1, value) => *value = random.pick(odd.as_array()?).clone(),
            (2, Value::Array(items)) if !items.is_empty() => drop(items.remove(random.below(items.len()))),
            (3, Value::Array(items)) if !items.is_empty() => items.push(random.pick(items).clone()),
            (_, Value::Array(items)) => items.insert(random.below(items.len() + 1), donated),
            (2, Value::Object(members)) => {
                drop(members.shift_remove(&members.keys().nth(random.below(members.len()))?.clone()))
            }
            (_, Value::Object(members)) => drop(members.insert(key, donated)),
            (_, Value::String(text)) => *text = (*random.pick(&words)).to_owned(),
            (_, Value::Bool(flag)) => *flag ^= true,
            (_, value) => {
                let old = value.as_f64().unwrap_or(0.0);
                let new = *random.pick(&[old + 1.0, old - 1.0, old + 4.0, old * 2.0, old / 2.0, -old, old * 1e6]);
                *value = if new.fract() == 0.0 && new.abs() < 1e15 { json!(new as i64) } else { json!(new) };
            }
        }
        serde_json::to_vec(&tree).ok()
    }
}

/// The JSON pointer of every value in a tree.
pub fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Object(members) => {
            members.iter().for_each(|(name, member)| pointers(member, format!("{path}/{name}"), all))
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| pointers(item, format!("{path}/{index}"), all))
        }
        _ => {}
    }
    all.push(path);
}

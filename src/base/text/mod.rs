//! Files that people type, read as any editor or shell saves them.

mod json;

use std::path::Path;

pub use json::{Json, MAX_JSON_DEPTH, Mismatch, parse};

use super::{Error, Result, files};

/// Reads a typed file. A large one that is plainly something else is refused by its first bytes.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    files::read_if(path, |start, _| {
        let first = start.iter().find(|byte| byte.is_ascii_graphic());
        let is_other = start.len() == files::START_BYTES && first != Some(&b'{') && start.contains(&0);
        if is_other { Err(not_text()) } else { Ok(()) }
    })
}

fn not_text() -> Error {
    Error::invalid("it is not a text file")
}

/// UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Lines end in `\n` afterwards.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (width, is_big_endian) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => (4, false),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => (4, true),
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => (2, false),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => (2, true),
        _ => (1, false),
    };
    let append = |unit: u32, &byte: &u8| unit << 8 | u32::from(byte);
    let units = bytes.chunks_exact(width);
    let units =
        units.map(|unit| if is_big_endian { unit.iter().fold(0, append) } else { unit.iter().rev().fold(0, append) });
    let (text, is_whole) = match width {
        1 => bytes
            .utf8_chunks()
            .next()
            .map_or((String::new(), true), |run| (run.valid().into(), run.invalid().is_empty())),
        2 => up_to_fault(char::decode_utf16(units.map(|unit| unit as u16)).map(std::result::Result::ok)),
        _ => up_to_fault(units.map(char::from_u32)),
    };
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    if !is_whole || !bytes.len().is_multiple_of(width) {
        let (line, bits) = (line_at(&text, text.len()), 8 * width);
        return Err(match text.contains('\0') {
            true => not_text(),
            false => Error::invalid(format!("line {line}: it has a letter that is not UTF-{bits}; save it as UTF-8")),
        });
    }
    // Old editors end a file with Ctrl+Z.
    let trimmed = text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\0']);
    Ok(if trimmed.len() == text.len() { text } else { trimmed.to_owned() })
}

fn up_to_fault(letters: impl Iterator<Item = Option<char>>) -> (String, bool) {
    let mut is_whole = true;
    (letters.inspect(|letter| is_whole = letter.is_some()).map_while(|letter| letter).collect(), is_whole)
}

fn line_at(text: &str, byte: usize) -> usize {
    1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
}

//! Text as editors, shells and people leave it.

/// The same text, saved in other ways.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let (marked, windows) = (format!("\u{feff}{text}"), text.replace('\n', "\r\n"));
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    vec![
        marked.clone().into(),
        format!("{windows}\x1a").into(),
        text.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        marked.chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect(),
        text.replace('É', "E\u{301}").replace('é', "e\u{301}").replace('ざ', "さ\u{3099}").into(),
        text.replace("Épaule", " épaule ").into(),
        text.to_uppercase().into(),
    ]
}

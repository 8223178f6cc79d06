//! The built-in fonts, and a system font for names that they cannot spell.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{FontData, FontDefinitions, FontFamily};
use sinew::surface::Character;

/// Parts of the names of families that cover Japanese and Chinese, the widest first.
const WIDE_FAMILIES: [&str; 12] = [
    "Noto Sans CJK",
    "Source Han Sans",
    "Microsoft YaHei",
    "Yu Gothic",
    "PingFang",
    "Hiragino Sans",
    "Arial Unicode",
    "WenQuanYi",
    "Droid Sans Fallback",
    "Meiryo",
    "Noto Sans JP",
    "IPA",
];

pub fn built_in() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    fonts
}

/// Searching the system's fonts takes a while, so it is done only for names that need it.
pub fn need_wide_font(character: &Character) -> bool {
    let joints = character.skeleton.joints.iter().map(|joint| &joint.name);
    let mut names = joints
        .chain(character.surface.parts.iter().map(|part| &part.name))
        .chain(character.clips.iter().map(|clip| &clip.name));
    names.any(|name| name.chars().any(|letter| letter >= '\u{2e80}'))
}

pub fn find_wide_font() -> Option<FontInsert> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let regular = |family: &&str| {
        let faces = system.faces().filter(|face| face.families.iter().any(|(name, _)| name.starts_with(family)));
        faces.min_by_key(|face| face.weight.0.abs_diff(fontdb::Weight::NORMAL.0))
    };
    let face = WIDE_FAMILIES.iter().find_map(regular)?;
    let data =
        system.with_face_data(face.id, |bytes, index| FontData { index, ..FontData::from_owned(bytes.to_vec()) })?;
    let fallback = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
    Some(FontInsert::new("wide", data, vec![fallback(FontFamily::Proportional), fallback(FontFamily::Monospace)]))
}

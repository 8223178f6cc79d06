//! Colours, spacing and type: a neutral dark theme with one accent.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};
pub use sinew::raster::HEAT_RAMP;

pub const CHROME: Color32 = Color32::from_rgb(24, 25, 28);
pub const PANEL: Color32 = Color32::from_rgb(33, 34, 38);
pub const WELL: Color32 = Color32::from_rgb(22, 23, 26);
pub const CONTROL: Color32 = Color32::from_rgb(49, 51, 57);
pub const HOVERED: Color32 = Color32::from_rgb(63, 66, 73);
pub const FILLED: Color32 = Color32::from_rgb(78, 82, 92);
pub const TEXT: Color32 = Color32::from_rgb(226, 228, 232);
pub const MUTED: Color32 = Color32::from_rgb(152, 156, 165);
pub const FAINT: Color32 = Color32::from_rgb(96, 100, 109);
pub const ACCENT: Color32 = Color32::from_rgb(255, 159, 90);
pub const ACCENT_GROUND: Color32 = Color32::from_rgb(84, 56, 38);
pub const ERROR: Color32 = Color32::from_rgb(255, 104, 104);
pub const WARNING: Color32 = Color32::from_rgb(232, 204, 90);
pub const NOTE: Color32 = Color32::from_rgb(122, 184, 255);
/// Behind what floats over the viewport.
pub const SCRIM: Color32 = Color32::from_rgba_premultiplied(20, 21, 24, 215);

pub const CONTROL_HEIGHT: f32 = 24.0;
pub const RADIUS: CornerRadius = CornerRadius::same(4);

/// Rises steadily in lightness, and leans on neither red nor green.
pub const COLOUR_BLIND_RAMP: [[u8; 3]; 5] =
    [[20, 30, 90], [62, 84, 140], [132, 132, 132], [204, 178, 92], [255, 240, 110]];
pub const MASK_RAMP: [[u8; 3]; 5] = [[24, 24, 28], [76, 76, 80], [130, 130, 133], [184, 184, 186], [238, 238, 238]];
/// From a third of a length, through no change, to three times it.
pub const STRETCH_RAMP: [[u8; 3]; 5] = [[30, 60, 255], [90, 150, 235], [190, 190, 190], [240, 160, 70], [255, 20, 20]];
/// From no change to all the weight having changed joints.
pub const DIFFERENCE_RAMP: [[u8; 3]; 5] =
    [[96, 100, 112], [120, 80, 200], [225, 70, 150], [255, 150, 50], [255, 245, 140]];
/// For skin in the open, and skin that is covered at the bind pose.
pub const POKE_COLOURS: [[u8; 3]; 2] = [[150, 158, 170], [255, 30, 60]];
/// For no influence, one, two, three, four, and five or more.
pub const INFLUENCE_COLOURS: [[u8; 3]; 6] =
    [[255, 0, 255], [56, 84, 170], [40, 160, 170], [96, 184, 84], [232, 204, 70], [235, 80, 56]];
/// For an exact twin, a near one, and none.
pub const SYMMETRY_COLOURS: [[u8; 3]; 3] = [[96, 150, 200], [232, 204, 70], [235, 64, 160]];

pub fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn joint_colour(joint: sinew::base::JointId) -> Color32 {
    colour(sinew::raster::joint_colour(joint))
}

pub fn install(context: &Context) {
    context.set_fonts(super::fonts::built_in());
    // Ctrl+Plus would change the scale behind the preferences' back.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        for (kind, size) in
            [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.0), (TextStyle::Heading, 17.0)]
        {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.interact_size = vec2(CONTROL_HEIGHT, CONTROL_HEIGHT);
        style.spacing.tooltip_width = 340.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.selection.bg_fill = ACCENT_GROUND;
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.weak_text_color = Some(MUTED);
        visuals.warn_fg_color = ACCENT;
        // A blinking cursor would keep an idle window drawing.
        visuals.text_cursor.blink = false;
        visuals.text_cursor.stroke.color = ACCENT;
        let widgets = &mut visuals.widgets;
        for (state, fill) in [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, FILLED),
            (&mut widgets.open, HOVERED),
        ] {
            (state.bg_fill, state.weak_bg_fill, state.bg_stroke) = (fill, fill, Stroke::NONE);
            (state.corner_radius, state.expansion, state.fg_stroke.color) = (RADIUS, 0.0, TEXT);
        }
        widgets.noninteractive.fg_stroke.color = TEXT;
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(16, 17, 19);
    });
}

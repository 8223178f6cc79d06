// Skinning, morphing and the weight views. Everything that changes from frame to frame is a
// uniform or a small buffer, so playing costs the CPU nothing for each vertex.

const HEAT = 0u;
const COLOUR_BLIND = 1u;
const ALL_JOINTS = 2u;
const INFLUENCES = 3u;
const SYMMETRY = 4u;
const TEXTURED = 5u;
const LAYER_WEIGHTS = 6u;
const LAYER_COVER = 7u;
const LAYER_MASK = 8u;
const DIFFERENCE = 9u;
const STRETCH = 10u;
const POKE = 11u;
const PLAIN = 12u;

const PROP_COLOUR = vec3(0.56, 0.57, 0.6);

struct Scene {
    clip_from_scene: mat4x4<f32>,
    scene_from_floor: mat4x4<f32>,
    // With w = 0, the direction toward an orthographic camera.
    eye: vec4<f32>,
    key_light: vec4<f32>,
    // Centre and radius; a radius of 0 hides the ring.
    rings: array<vec4<f32>, 2>,
    // The colours of the current view, in sRGB.
    colours: array<vec4<f32>, 6>,
    shading: u32,
    active_joint: u32,
    influences_per_point: u32,
    zero_is_black: u32,
    pixels_per_point: f32,
    // The joint that a mirrored stroke paints too.
    twin_joint: u32,
    has_marks: u32,
    dual_quaternions: u32,
}

struct Influence {
    joint: u32,
    weight: f32,
}

struct Slot {
    // The rows of the matrix from the bind pose to this one.
    rows: array<vec4<f32>, 3>,
    // Its turn alone, as a quaternion.
    rotation: vec4<f32>,
    colour: vec3<f32>,
    joint: u32,
}

struct Part {
    colour: vec4<f32>,
    image_from_uv: array<vec4<f32>, 2>,
    first_slot: u32,
    // Where this part's slot of each joint starts in `slots_of_joints`.
    slot_table: u32,
    morph_shift: i32,
    is_skinned: u32,
    alpha_cutoff: f32,
}

struct MorphOffset {
    offset: vec3<f32>,
    channel: u32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> influences: array<Influence>;
@group(0) @binding(2) var<storage> slots_of_joints: array<u32>;
@group(0) @binding(3) var<storage> palette: array<Slot>;
@group(0) @binding(4) var<storage> parts: array<Part>;
@group(0) @binding(5) var<storage> morph_offsets: array<MorphOffset>;
@group(0) @binding(6) var<storage> morph_weights: array<f32>;
// For each point, what the view shows where weights do not tell, and how far it is selected, plus 2 if it is unsure.
@group(0) @binding(7) var<storage> marks: array<vec2<f32>>;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var image_sampler: sampler;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) point: u32,
    // The start and end of the point's morph offsets.
    @location(5) morphs: vec2<u32>,
}

struct Skinned {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    // For the heat maps, both weights and whether there is any; for stretch, the place at the bind pose and
    // the joints' own scale; for the other views, a colour.
    @location(3) paint: vec4<f32>,
    // Whether the part is skinned, and its alpha cutoff.
    @location(4) @interpolate(flat) part: vec2<f32>,
    @location(5) selected: f32,
    @location(6) unsure: f32,
}

fn slot_of(part: Part, influence: Influence) -> Slot {
    return palette[part.first_slot + slots_of_joints[part.slot_table + influence.joint]];
}

fn turned(rotation: vec4<f32>, vector: vec3<f32>) -> vec3<f32> {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// Gives the position and the normal. Scale has no dual quaternion, so it is blended first, linearly.
fn by_dual_quaternions(position: vec3<f32>, vertex: Vertex, part: Part, count: u32) -> mat2x3<f32> {
    var real = vec4(0.0);
    var dual = vec4(0.0);
    var scaled = mat2x3<f32>();
    var total = 0.0;
    for (var at = 0u; at < count; at++) {
        let influence = influences[vertex.point * scene.influences_per_point + at];
        let slot = slot_of(part, influence);
        let matrix = mat3x4(slot.rows[0], slot.rows[1], slot.rows[2]);
        // Of the two quaternions of a turn, the one that blends the short way round.
        let turn = slot.rotation * select(1.0, -1.0, dot(slot.rotation, real) < 0.0);
        let shift = vec4(0.0, 0.0, 0.0, 1.0) * matrix;
        let back = vec4(-turn.xyz, turn.w);
        real += influence.weight * turn;
        dual += influence.weight * 0.5 * vec4(turn.w * shift + cross(shift, turn.xyz), -dot(shift, turn.xyz));
        scaled += influence.weight * mat2x3(turned(back, vec4(position, 0.0) * matrix), turned(back, vec4(vertex.normal, 0.0) * matrix));
        total += influence.weight;
    }
    dual /= length(real);
    real = normalize(real);
    let shift = 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
    return mat2x3(turned(real, scaled[0] / total) + shift, turned(real, scaled[1]));
}

fn skin(vertex: Vertex, part: Part) -> Skinned {
    var position = vertex.position;
    for (var at = vertex.morphs.x; at < vertex.morphs.y; at++) {
        let morph = morph_offsets[at];
        position += morph.offset * morph_weights[i32(morph.channel) + part.morph_shift];
    }

    var blend = mat3x4<f32>();
    var total = 0.0;
    // Of the active joint and of its twin.
    var weights = vec2(0.0);
    var mixed = vec3(0.0);
    var scale = 0.0;
    var count = 0u;
    for (; count < scene.influences_per_point * part.is_skinned; count++) {
        let influence = influences[vertex.point * scene.influences_per_point + count];
        if influence.weight <= 0.0 {
            break;
        }
        let slot = slot_of(part, influence);
        scale += influence.weight * length(slot.rows[0].xyz);
        blend += mat3x4(slot.rows[0], slot.rows[1], slot.rows[2]) * influence.weight;
        mixed += slot.colour * influence.weight;
        weights += influence.weight * vec2<f32>(vec2(slot.joint) == vec2(scene.active_joint, scene.twin_joint));
        total += influence.weight;
    }
    if count == 0u {
        let slot = palette[part.first_slot];
        blend = mat3x4(slot.rows[0], slot.rows[1], slot.rows[2]);
        scale = length(slot.rows[0].xyz);
        total = 1.0;
    }

    var out: Skinned;
    out.position = vec4(position, 1.0) * blend / total;
    out.normal = vec4(vertex.normal, 0.0) * blend;
    if scene.dual_quaternions == 1u && count > 1u {
        let moved = by_dual_quaternions(position, vertex, part, count);
        out.position = moved[0];
        out.normal = moved[1];
    }
    out.clip = scene.clip_from_scene * vec4(out.position, 1.0);
    let uv = vec4(vertex.uv, 1.0, 0.0);
    out.uv = vec2(dot(part.image_from_uv[0], uv), dot(part.image_from_uv[1], uv));
    out.part = vec2(f32(part.is_skinned), part.alpha_cutoff);
    let mark = marks[vertex.point];
    let standing = select(1.0, mark.y, scene.has_marks == 1u);
    out.unsure = f32(standing >= 2.0);
    out.selected = standing - 2.0 * out.unsure;
    switch scene.shading {
        case ALL_JOINTS: { out.paint = vec4(mixed / total, 1.0); }
        case INFLUENCES: { out.paint = scene.colours[min(count, 5u)]; }
        case SYMMETRY: { out.paint = scene.colours[min(u32(mark.x), 2u)]; }
        case LAYER_WEIGHTS, LAYER_COVER, LAYER_MASK: { out.paint = vec4(mark.x, 0.0, f32(mark.x > 0.0), 1.0); }
        // The root makes a small change visible.
        case DIFFERENCE: { out.paint = vec4(sqrt(mark.x), 0.0, 1.0, 1.0); }
        case POKE: { out.paint = vec4(mark.x); }
        case STRETCH: { out.paint = vec4(position, scale / total); }
        case TEXTURED: { out.paint = part.colour * vertex.colour; }
        default: { out.paint = vec4(weights, f32(weights.x + weights.y > 0.0), 1.0); }
    }
    return out;
}

@vertex
fn surface_vertex(vertex: Vertex, @builtin(instance_index) part: u32) -> Skinned {
    return skin(vertex, parts[part]);
}

fn from_srgb(colour: vec3<f32>) -> vec3<f32> {
    return select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
}

fn ramp(weight: f32) -> vec3<f32> {
    let along = saturate(weight) * 4.0;
    let stop = min(u32(along), 3u);
    return mix(scene.colours[stop].rgb, scene.colours[stop + 1u].rgb, along - f32(stop));
}

// The logarithm of the factor by which the triangle has changed, in the direction in which it has changed most.
fn strain(in: Skinned) -> f32 {
    let before = mat2x3(dpdx(in.paint.xyz), dpdy(in.paint.xyz));
    let after = mat2x3(dpdx(in.position), dpdy(in.position));
    // One pixel is far too short to square twice in a float.
    let unit = 1.0 / dot(before[0], before[0]);
    let a = transpose(before) * before * unit;
    let b = transpose(after) * after * (unit / (in.paint.w * in.paint.w));
    // The squares of the two factors are the eigenvalues of b against a.
    let mean = 0.5 * (a[1].y * b[0].x + a[0].x * b[1].y - 2.0 * a[0].y * b[0].y) / determinant(a);
    let spread = sqrt(max(mean * mean - determinant(b) / determinant(a), 0.0));
    let logs = 0.5 * log(max(vec2(mean + spread, mean - spread), vec2(1e-6)));
    return select(logs.y, logs.x, logs.x > -logs.y);
}

fn weight_colour(in: Skinned) -> vec3<f32> {
    // Derivatives must be taken before pixels go different ways.
    var change = 0.0;
    if scene.shading == STRETCH {
        change = strain(in);
    }
    if in.part.x == 0.0 || scene.shading == PLAIN {
        return from_srgb(PROP_COLOUR);
    }
    if scene.shading == STRETCH {
        return from_srgb(ramp(0.5 + 0.5 * change / log(3.0)));
    }
    if scene.shading == POKE {
        // A triangle with a corner in the open runs out from under a hem.
        return from_srgb(scene.colours[u32(in.paint.x > 0.9)].rgb);
    }
    if scene.shading > COLOUR_BLIND && scene.shading < LAYER_WEIGHTS {
        return from_srgb(max(in.paint.rgb, vec3(0.0)));
    }
    // The twin shows dimly, and only where it outweighs the active joint.
    let twin = mix(ramp(0.0), ramp(in.paint.y), 0.5);
    let colour = mix(ramp(in.paint.x), twin, smoothstep(0.0, 0.05, in.paint.y - in.paint.x));
    return from_srgb(colour * select(1.0, smoothstep(0.0, 0.5, in.paint.z), scene.zero_is_black == 1u));
}

// Skin that faces the camera has nearly the legend's colour. A little white on top lets the form
// read even where that colour is dark blue or black.
fn lit(own_colour: vec3<f32>, in: Skinned) -> vec3<f32> {
    // What is not selected lies under a grey veil.
    let veiled = mix(0.2 * own_colour + 0.12, own_colour, saturate(in.selected));
    // Unsure skin is hatched, so that its weights still show.
    let stripe = step(fract((in.clip.x + in.clip.y) / (7.0 * scene.pixels_per_point)), 0.3);
    let colour = mix(veiled, vec3(1.0, 0.25, 0.8), stripe * smoothstep(0.3, 0.6, in.unsure));
    let to_eye = normalize(scene.eye.xyz - in.position * scene.eye.w);
    let normal = faceForward(normalize(in.normal), -to_eye, in.normal);
    let facing = saturate(dot(normal, to_eye));
    let key = saturate(dot(normal, scene.key_light.xyz));
    let sheen = pow(saturate(dot(normal, normalize(to_eye + scene.key_light.xyz))), 24.0);
    let rim = pow(1.0 - facing, 3.0);
    return colour * (0.16 + 0.4 * facing + 0.58 * key) + vec3(0.8, 0.88, 1.0) * (0.016 * key * key + 0.03 * sheen + 0.05 * rim);
}

// How much of this pixel a ring of about two points' width covers.
fn ring_cover(ring: vec4<f32>, position: vec3<f32>) -> f32 {
    let gap = distance(position, ring.xyz) - ring.w;
    let pixels = abs(gap) / max(fwidth(gap), 1e-20);
    return saturate(scene.pixels_per_point + 0.3 - pixels) * f32(abs(gap) < 0.5 * ring.w);
}

fn with_rings(colour: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    return mix(colour, vec3(1.0), max(ring_cover(scene.rings[0], position), 0.35 * ring_cover(scene.rings[1], position)));
}

@fragment
fn weights_fragment(in: Skinned) -> @location(0) vec4<f32> {
    return vec4(with_rings(lit(weight_colour(in), in), in.position), 1.0);
}

@fragment
fn textured_fragment(in: Skinned) -> @location(0) vec4<f32> {
    let colour = in.paint * textureSample(image, image_sampler, in.uv);
    let shown = with_rings(lit(colour.rgb, in), in.position);
    if colour.a < in.part.y {
        discard;
    }
    return vec4(shown, 1.0);
}

// Thin where it faces the camera and denser toward its outline, like glass.
@fragment
fn ghost_fragment(in: Skinned) -> @location(0) vec4<f32> {
    let to_eye = normalize(scene.eye.xyz - in.position * scene.eye.w);
    let edge = 1.0 - saturate(abs(dot(normalize(in.normal), to_eye)));
    return vec4(0.62, 0.68, 0.78, 0.035 + 0.3 * edge * edge * edge);
}

@fragment
fn wire_fragment(in: Skinned) -> @location(0) vec4<f32> {
    // Light on dark skin and dark on light.
    let is_dark = scene.shading != TEXTURED && dot(weight_colour(in), vec3(0.3, 0.6, 0.1)) < 0.06;
    return select(vec4(0.0, 0.0, 0.0, 0.5), vec4(0.35, 0.5, 1.0, 0.12), is_dark);
}

struct Flat {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

fn corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

@vertex
fn backdrop_vertex(@builtin(vertex_index) index: u32) -> Flat {
    return Flat(vec4(corner(index), 0.0, 1.0), corner(index));
}

@fragment
fn backdrop_fragment(in: Flat) -> @location(0) vec4<f32> {
    let glow = saturate(1.0 - 0.45 * dot(in.place, in.place));
    return vec4(mix(vec3(0.028, 0.03, 0.035), vec3(0.074, 0.078, 0.088), glow), 1.0);
}

@vertex
fn floor_vertex(@builtin(vertex_index) index: u32) -> Flat {
    let place = corner(index);
    return Flat(scene.clip_from_scene * scene.scene_from_floor * vec4(place.x, 0.0, place.y, 1.0), place);
}

@fragment
fn floor_fragment(in: Flat) -> @location(0) vec4<f32> {
    let cells = in.place * 8.0;
    let footprint = fwidth(cells);
    let pixels = abs(fract(cells + 0.5) - 0.5) / footprint;
    // Lines closer together than a few pixels would only shimmer.
    let lines = saturate(1.0 - pixels) * saturate(1.5 - 4.0 * footprint);
    return vec4(vec3(0.6), 0.11 * max(lines.x, lines.y) * saturate(1.0 - length(in.place)));
}

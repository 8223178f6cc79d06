"""Sends a character to sinew, and puts the weights that come back on its own vertex groups."""

import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Menu, Object
from bpy_extras.io_utils import ImportHelper
from mathutils import Matrix, Vector
from mathutils.geometry import closest_point_on_tri
from mathutils.kdtree import KDTree

bl_info = {
    "name": "sinew",
    "description": "Paint skin weights in sinew, and keep the mesh here",
    "version": (1, 0, 0),
    "blender": (4, 2, 0),
    "location": "Object > Send to sinew; File > Import > sinew Weights",
    "category": "Rigging",
}

# As shares of the character's size: how far a vertex may lie from its match, and what counts as one place.
TOLERANCE = 1e-3
COINCIDENT = 1e-5
POLL_SECONDS = 0.5
# The glTF exporter gives this joint to the vertices that have no weights.
NO_BONE = "neutral_bone"


class BridgeError(Exception):
    """Something that the user can put right."""


@dataclass(frozen=True)
class Entry:
    """A vertex of a weights file, in Blender's axes."""

    node: str | None
    position: Vector
    weights: dict[str, float]
    beside: Vector | None


@dataclass
class Outcome:
    changed: int = 0
    unmatched: int = 0
    unknown_bones: set[str] = field(default_factory=set)
    idle_bones: set[str] = field(default_factory=set)

    def problems(self) -> list[str]:
        found = [
            (self.unmatched, f"{self.unmatched} vertices found no match and keep their weights"),
            (self.unknown_bones, f"the armature lacks {', '.join(sorted(self.unknown_bones))}"),
            (self.idle_bones, f"turn on Deform for {', '.join(sorted(self.idle_bones))}"),
        ]
        return [text for is_so, text in found if is_so]


@dataclass
class Visit:
    """A character that is open in sinew."""

    process: subprocess.Popen[bytes]
    folder: Path
    # Where each mesh stood when it was sent, by the name that it had then.
    places: dict[str, Matrix]
    # These outlast renaming and undo.
    session_ids: dict[str, int]
    taken: int | None = None

    @property
    def weights(self) -> Path:
        return self.folder / "weights.json"


visits: list[Visit] = []


def chosen_meshes(context: Context) -> list[Object]:
    """The selected meshes that an armature deforms; with only an armature selected, all of its meshes."""
    chosen = {*context.selected_objects, context.active_object}
    skinned = [obj for obj in context.view_layer.objects if obj.type == "MESH" and obj.find_armature()]
    meshes = [obj for obj in skinned if obj in chosen] or [obj for obj in skinned if obj.find_armature() in chosen]
    if not meshes:
        raise BridgeError("select an armature, or meshes that one deforms")
    return meshes


def write_character(context: Context, meshes: list[Object], path: Path, with_actions: bool) -> None:
    """Modifiers are left out, so that the file has the vertices that the groups belong to."""
    bundle = bpy.data.collections.new("sinew")
    context.scene.collection.children.link(bundle)
    try:
        for obj in {*meshes, *(mesh.find_armature() for mesh in meshes)}:
            bundle.objects.link(obj)
        context.view_layer.update()
        bpy.ops.export_scene.gltf(
            filepath=str(path),
            collection=bundle.name,
            export_apply=False,
            export_all_influences=True,
            export_rest_position_armature=True,
            export_current_frame=True,
            export_animations=with_actions,
        )
    finally:
        bpy.data.collections.remove(bundle)


def read_entries(path: Path) -> list[Entry]:
    def from_gltf(place: list[float]) -> Vector:
        x, y, z = place
        return Vector((x, -z, y))

    def entry(node: str | None, vertex: dict[str, Any]) -> Entry:
        weights = {name: float(weight) for name, weight in vertex["weights"].items() if weight > 0}
        beside = from_gltf(vertex["beside"]) if vertex.get("beside") else None
        return Entry(node, from_gltf(vertex["position"]), weights, beside)

    try:
        file = json.loads(path.read_bytes())
        if file.get("format") != "sinew weights":
            raise BridgeError(f"{path} is not a sinew weights file")
        if file.get("version") != 1:
            raise BridgeError(f"{path} is of version {file.get('version')}, and this add-on reads version 1")
        return [entry(part.get("node"), vertex) for part in file["parts"] for vertex in part["vertices"]]
    except OSError as cause:
        raise BridgeError(f"cannot read {path}: {cause.strerror}") from cause
    except (ValueError, KeyError, TypeError, AttributeError) as cause:
        raise BridgeError(f"{path} is damaged: {cause!r}") from cause


def match_vertices(obj: Object, place: Matrix, entries: list[Entry]) -> list[Entry | None]:
    """The entry for each vertex. Of several in one place, such as closed lips, it is the one on its own faces."""
    mesh = obj.data
    at_rest = mesh.shape_keys.reference_key.data if mesh.shape_keys else mesh.vertices
    positions = [place @ vertex.co for vertex in at_rest]
    tree = KDTree(len(entries))
    for number, entry in enumerate(entries):
        tree.insert(entry.position, number)
    tree.balance()
    spans = [[entry.position[axis] for entry in entries] or [0.0] for axis in range(3)]
    size = Vector([max(span) - min(span) for span in spans]).length
    triangles: list[list[tuple[int, ...]]] = [[] for _ in positions]
    for triangle in mesh.loop_triangles:
        for corner in triangle.vertices:
            triangles[corner].append(tuple(triangle.vertices))

    def off_own_faces(vertex: int, entry: Entry) -> float:
        if entry.beside is None:
            return float("inf")
        faces = ([positions[corner] for corner in corners] for corners in triangles[vertex])
        gaps = ((closest_point_on_tri(entry.beside, *face) - entry.beside).length for face in faces)
        return float(min(gaps, default=float("inf")))

    def match(vertex: int) -> Entry | None:
        _, _, gap = tree.find(positions[vertex])
        if gap is None or gap > TOLERANCE * size:
            return None
        rivals = [entries[number] for _, number, _ in tree.find_range(positions[vertex], gap + COINCIDENT * size)]
        return min(rivals, key=lambda entry: off_own_faces(vertex, entry), default=None)

    return [match(vertex) for vertex in range(len(positions))]


def apply_entries(obj: Object, matches: list[Entry | None], outcome: Outcome) -> None:
    """Only the groups of deforming bones lose vertices. Masks and other groups stay as they are."""
    bones, groups = obj.find_armature().data.bones, obj.vertex_groups
    for vertex, entry in zip(obj.data.vertices, matches, strict=True):
        if entry is None:
            outcome.unmatched += 1
            continue
        outcome.unknown_bones.update(name for name in entry.weights if name not in bones and name != NO_BONE)
        wanted = {name: weight for name, weight in entry.weights.items() if name in bones}
        outcome.idle_bones.update(name for name in wanted if not bones[name].use_deform)
        held = {groups[member.group].name: member.weight for member in vertex.groups if member.group < len(groups)}
        gone = [name for name in held if name in bones and bones[name].use_deform and name not in wanted]
        differs = any(abs(held.get(name, 0.0) - wanted.get(name, 0.0)) > 1e-6 for name in [*wanted, *gone])
        if not (wanted and differs):
            continue
        for name in gone:
            groups[name].remove([vertex.index])
        for name, weight in wanted.items():
            (groups.get(name) or groups.new(name=name)).add([vertex.index], weight, "REPLACE")
        outcome.changed += 1
    obj.data.update()


def apply_file(path: Path, targets: list[tuple[Object, str, Matrix]]) -> Outcome:
    """Each target is a mesh, its name in the file, and where it stands there."""
    entries, outcome = read_entries(path), Outcome()
    if any(obj.mode == "EDIT" for obj, _, _ in targets):
        raise BridgeError("leave Edit Mode first")
    matched = [
        (obj, match_vertices(obj, place, [entry for entry in entries if entry.node == name] or entries))
        for obj, name, place in targets
    ]
    if not any(entry for _, matches in matched for entry in matches):
        raise BridgeError(f"no vertex lies where {path.name} has one; has the character been moved or scaled?")
    for obj, matches in matched:
        apply_entries(obj, matches, outcome)
    return outcome


def targets_of(visit: Visit) -> list[tuple[Object, str, Matrix]]:
    alive = {obj.session_uid: obj for obj in bpy.data.objects if obj.type == "MESH" and obj.find_armature()}
    return [(alive[uid], name, visit.places[name]) for name, uid in visit.session_ids.items() if uid in alive]


def tell(text: str, is_problem: bool) -> None:
    """A timer has no operator to report through."""
    print(f"sinew: {text}")
    if is_problem and not bpy.app.background:
        bpy.context.window_manager.popup_menu(lambda menu, _: menu.layout.label(text=text), title="sinew", icon="ERROR")


def collect_weights() -> float | None:
    """Applies each new export. sinew renames a file into place, so none is ever seen half written."""
    for visit in list(visits):
        has_closed = visit.process.poll() is not None
        written = visit.weights.stat().st_mtime_ns if visit.weights.exists() else None
        if written != visit.taken:
            targets = targets_of(visit)
            if any(obj.mode == "EDIT" for obj, _, _ in targets):
                continue
            visit.taken = written
            try:
                outcome = apply_file(visit.weights, targets)
            except BridgeError as error:
                tell(f"{error}. The weights are in {visit.weights}", is_problem=True)
                continue
            if bpy.ops.ed.undo_push.poll():
                bpy.ops.ed.undo_push(message="Weights from sinew")
            tell("; ".join([f"{outcome.changed} vertices changed", *outcome.problems()]), bool(outcome.problems()))
        if has_closed:
            visits.remove(visit)
            if visit.process.returncode != 0:
                said = (visit.folder / "log.txt").read_text(errors="replace").strip().splitlines()[-1:]
                tell(f"sinew stopped with code {visit.process.returncode}. {''.join(said)}", is_problem=True)
    return POLL_SECONDS if visits else None


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __name__

    program: bpy.props.StringProperty(name="sinew program", subtype="FILE_PATH", default="sinew")  # type: ignore[valid-type]

    def draw(self, _context: Context) -> None:
        self.layout.prop(self, "program")


class SendToSinew(bpy.types.Operator):
    """Open the selected character in sinew. Each export there (Ctrl+E) updates the vertex groups here"""

    bl_idname = "sinew.send"
    bl_label = "Send to sinew"

    with_actions: bpy.props.BoolProperty(name="With actions")  # type: ignore[valid-type]

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not context.mode.startswith("EDIT")

    def execute(self, context: Context) -> set[str]:
        try:
            self.send(context)
        except BridgeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.report({"INFO"}, "Press Ctrl+E in sinew to bring the weights back")
        return {"FINISHED"}

    def send(self, context: Context) -> None:
        named = context.preferences.addons[__name__].preferences.program
        program = shutil.which(bpy.path.abspath(named))
        if program is None:
            raise BridgeError(f"cannot find '{named}'; set the sinew program in the add-on's preferences")
        meshes = chosen_meshes(context)
        # Not Blender's own temporary folder: work in sinew must outlast Blender.
        folder = Path(tempfile.mkdtemp(prefix="sinew-blender-"))
        character = folder / f"{bpy.path.clean_name(meshes[0].find_armature().name)}.glb"
        write_character(context, meshes, character, self.with_actions)
        with (folder / "log.txt").open("wb") as log:
            try:
                process = subprocess.Popen([program, character, "-o", folder / "weights.json"], stdout=log, stderr=log)
            except OSError as cause:
                raise BridgeError(f"cannot start {program}: {cause.strerror}") from cause
        places = {obj.name: obj.matrix_world.copy() for obj in meshes}
        visits.append(Visit(process, folder, places, {obj.name: obj.session_uid for obj in meshes}))
        if not bpy.app.timers.is_registered(collect_weights):
            bpy.app.timers.register(collect_weights, first_interval=POLL_SECONDS)


class ImportWeights(bpy.types.Operator, ImportHelper):
    """Put a sinew weights file on the selected character's vertex groups"""

    bl_idname = "sinew.import_weights"
    bl_label = "sinew Weights (.json)"
    bl_options = {"UNDO"}  # noqa: RUF012 (Blender wants a set)

    filter_glob: bpy.props.StringProperty(default="*.json", options={"HIDDEN"})  # type: ignore[valid-type]

    def execute(self, context: Context) -> set[str]:
        try:
            outcome = apply_file(
                Path(self.filepath), [(obj, obj.name, obj.matrix_world) for obj in chosen_meshes(context)]
            )
        except BridgeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        problems = outcome.problems()
        self.report({"WARNING" if problems else "INFO"}, "; ".join([f"{outcome.changed} vertices changed", *problems]))
        return {"FINISHED"}


def draw_send(menu: Menu, _context: Context) -> None:
    menu.layout.separator()
    menu.layout.operator(SendToSinew.bl_idname).with_actions = False
    menu.layout.operator(SendToSinew.bl_idname, text="Send to sinew with Actions").with_actions = True


def draw_import(menu: Menu, _context: Context) -> None:
    menu.layout.operator(ImportWeights.bl_idname)


CLASSES = (Preferences, SendToSinew, ImportWeights)
MENUS = (("VIEW3D_MT_object", draw_send), ("VIEW3D_MT_paint_weight", draw_send), ("TOPBAR_MT_file_import", draw_import))


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    for name, draw in MENUS:
        getattr(bpy.types, name).append(draw)


def unregister() -> None:
    if bpy.app.timers.is_registered(collect_weights):
        bpy.app.timers.unregister(collect_weights)
    for name, draw in MENUS:
        getattr(bpy.types, name).remove(draw)
    for kind in CLASSES:
        bpy.utils.unregister_class(kind)

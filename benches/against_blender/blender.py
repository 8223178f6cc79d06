"""blender.py JOB RESULTS: Blender's side of the work. Drawing is not counted."""

import json
import resource
import statistics
import sys
from pathlib import Path
from typing import Any

import bpy

# These exist only once bpy is loaded.
import gpu  # isort: skip
from mathutils import Vector  # isort: skip

from process import peak_bytes, seconds


class Painter:
    """Draws with the active group, in a view whose scale makes the brush as large as the job says."""

    PIXELS = 50

    def __init__(self, body: bpy.types.Object, dabs: dict[str, Any]) -> None:
        self.body = body
        own_from_scene = body.matrix_world.inverted()
        self.centres = [own_from_scene @ Vector((x, -z, y)) for x, y, z in dabs["centres"]]
        settings = bpy.context.tool_settings
        settings.weight_paint.brush.strength = 0.5
        settings.weight_paint.unified_paint_settings.size = self.PIXELS
        view = bpy.context.region_data
        view.view_perspective = "ORTHO"
        for _ in range(4):
            view.update()
            factor = dabs["radii"][0] / self.reach()
            view.view_distance *= factor
        if abs(factor - 1) > 0.05:
            raise RuntimeError(f"the brush is off its radius by a factor of {factor}")
        view.update()
        settings.use_auto_normalize = True
        body.data.use_mirror_x = True
        body.vertex_groups.active = body.vertex_groups[dabs["joint"]]

    def stroke(self, centres: list[Vector]) -> None:
        still = dict(name="", mouse=(0, 0), mouse_event=(0, 0), time=0, x_tilt=0, y_tilt=0, pressure=1)
        dabs = [dict(still, location=at, size=self.PIXELS, is_start=at is centres[0]) for at in centres]
        bpy.ops.paint.weight_paint(stroke=dabs)

    def reach(self) -> float:
        """In the scene's units, measured with a dab on a group of its own."""
        group = self.body.vertex_groups.new()
        self.stroke(self.centres[:1])
        own = group.index
        painted = [it.co for it in self.body.data.vertices if own in (entry.group for entry in it.groups)]
        self.body.vertex_groups.remove(group)
        turn = self.body.matrix_world.to_3x3()
        return float(max((turn @ (place - self.centres[0])).length for place in painted))


def paint(body: bpy.types.Object, dabs: dict[str, Any]) -> dict[str, float]:
    def reskin() -> None:
        body.vertex_groups[-1].add([0], 0.01, "ADD")
        body.data.update()
        bpy.context.view_layer.update()

    figures = {"reskin": statistics.median(seconds(reskin) for _ in range(7))}
    gpu.init()
    bpy.ops.ed.undo_push()
    bpy.ops.object.mode_set(mode="WEIGHT_PAINT")
    window = bpy.context.window_manager.windows[0]
    [area] = [area for area in window.screen.areas if area.type == "VIEW_3D"]
    with bpy.context.temp_override(window=window, area=area, region=area.regions[-1]):
        painter = Painter(body, dabs)
        first, rest = painter.centres[:1], len(painter.centres) - 1
        figures["stroke"] = statistics.median(seconds(lambda: painter.stroke(first)) for _ in range(3))
        whole = statistics.median(seconds(lambda: painter.stroke(painter.centres)) for _ in range(3))
        figures["dab"] = (whole - figures["stroke"]) / rest
    return figures


def bind(body: bpy.types.Object) -> float:
    """Bone heat on the joints that have weight, after merging the seams, which it needs."""
    rig = body.find_armature()
    used = {body.vertex_groups[entry.group].name for it in body.data.vertices for entry in it.groups if entry.weight}
    for bone in rig.data.bones:
        bone.use_deform = bone.name in used
    body.vertex_groups.clear()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.remove_doubles(threshold=1e-5 * max(body.dimensions))
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.select_set(True)
    bpy.context.view_layer.objects.active = rig
    rig.data.pose_position = "REST"
    taken = seconds(lambda: bpy.ops.object.parent_set(type="ARMATURE_AUTO", keep_transform=True))
    if sum(not it.groups for it in body.data.vertices) > len(body.data.vertices) / 2:
        raise RuntimeError("bone heat found no solution, so its time means nothing")
    return taken


def load(path: str) -> tuple[float, bpy.types.Object]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    taken = seconds(
        lambda: bpy.ops.import_scene.gltf(
            filepath=path, disable_bone_shape=True, bone_heuristic="TEMPERANCE", loglevel=50
        )
    )
    [body] = [thing for thing in bpy.data.objects if thing.type == "MESH"]
    bpy.ops.object.select_all(action="DESELECT")
    body.select_set(True)
    bpy.context.view_layer.objects.active = body
    return taken, body


def measure(job: dict[str, Any]) -> dict[str, float]:
    taken, body = load(job["file"])
    figures = {"open": taken, **paint(body, job["dabs"])}
    figures["export"] = seconds(lambda: bpy.ops.export_scene.gltf(filepath=job["output"], export_animations=False))
    figures["peak"] = peak_bytes(resource.RUSAGE_SELF)

    load(job["file"])
    bpy.ops.object.mode_set(mode="WEIGHT_PAINT")
    figures["smooth"] = seconds(lambda: bpy.ops.object.vertex_group_smooth(group_select_mode="ALL", repeat=10))
    if job["binds"]:
        bpy.ops.object.mode_set(mode="OBJECT")
        figures["bind"] = bind(load(job["file"])[1])
    return figures


Path(sys.argv[2]).write_text(json.dumps(measure(json.loads(sys.argv[1]))))

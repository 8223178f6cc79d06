"""The add-on in real Blender. Run it with tests/blender/run."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path

import bpy

# It exists only once bpy is loaded.
import bmesh  # isort: skip

SINEW = os.environ["SINEW"]
FOLDER = Path(tempfile.mkdtemp())
BONES = ["lower", "upper", "spare"]
STEPS = [
    {"op": "smooth", "passes": 2},
    {"op": "draw", "joint": "spare", "radius": 0.5, "strength": 0.6, "points": [[1, 2.6, -2]]},
]


def setUpModule():
    subprocess.run([SINEW, "weights", "addon", "-o", FOLDER / "sinew_bridge.py"], check=True)
    bpy.ops.preferences.addon_install(filepath=str(FOLDER / "sinew_bridge.py"), overwrite=True)
    bpy.ops.preferences.addon_enable(module="sinew_bridge")


def stand_in_for_the_window():
    """Takes the window's arguments, and paints by script what a user would by hand."""
    (FOLDER / "paint.json").write_text(json.dumps({"version": 1, "steps": STEPS}))
    program = FOLDER / "paint"
    program.write_text(f'#!/bin/sh\nexec "{SINEW}" apply "$1" "{FOLDER}/paint.json" "$2" "$3"\n')
    program.chmod(0o755)
    bpy.context.preferences.addons["sinew_bridge"].preferences.program = str(program)


def armature():
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("Rig"))
    bpy.context.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for name, low in zip(BONES, [0, 100, 200], strict=True):
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = (0, 0, low), (0, 0, low + 100), parent
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.location, rig.scale, rig.rotation_euler = (1, 2, 0.5), (0.01, 0.01, 0.01), (0, 0, 0.7)
    rig.pose.bones["upper"].rotation_quaternion = (0.9, 0.4, 0, 0)
    return rig


def tube(rig):
    """Quads with UV seams, and a flap whose top row lies exactly on the tube's lowest, with other weights."""
    shape = bmesh.new()
    rings = [
        [shape.verts.new((x, y, z / 2)) for x, y in [(9, 9), (-9, 9), (-9, -9), (9, -9)]] for z in range(0, 201, 20)
    ]
    flap = [[shape.verts.new((*vertex.co[:2], z)) for vertex in rings[0]] for z in (-10, 0)]
    uv = shape.loops.layers.uv.new("UVMap")
    for low, high in [*pairwise(rings), flap]:
        for side in range(4):
            face = shape.faces.new([low[side], low[(side + 1) % 4], high[(side + 1) % 4], high[side]])
            face.smooth = True
            for loop, across in zip(face.loops, (0, 1, 1, 0), strict=True):
                loop[uv].uv = ((side + across) / 4, loop.vert.co.z / 100)
                loop.edge.seam = side == 0 and across == 0
    obj = bpy.data.objects.new("Body", bpy.data.meshes.new("Body"))
    shape.to_mesh(obj.data)
    bpy.context.collection.objects.link(obj)
    obj.parent, obj.scale, obj.location = rig, (1.5, 1, 2), (0, 0, 3)
    obj.modifiers.new("Armature", "ARMATURE").object = rig
    obj.modifiers.new("Subdivision", "SUBSURF")
    groups = {name: obj.vertex_groups.new(name=name) for name in ["mask", "upper", "lower"]}
    for vertex in obj.data.vertices:
        groups["upper" if vertex.co.z > 50 or vertex.index >= 44 else "lower"].add([vertex.index], 0.8, "REPLACE")
        groups["mask"].add([vertex.index], 0.25, "REPLACE")
    obj.shape_key_add(name="Basis")
    obj.shape_key_add(name="Bulge").data[20].co.x += 5
    obj.data.shape_keys.key_blocks["Bulge"].value = 0.5
    return obj


def groups_of(obj):
    return [{obj.vertex_groups[member.group].name: member.weight for member in v.groups} for v in obj.data.vertices]


def all_but_weights(obj):
    mesh = obj.data
    return {
        "positions": [vertex.co[:] for vertex in mesh.vertices],
        "faces": [(face.vertices[:], face.use_smooth) for face in mesh.polygons],
        "edges": [(edge.vertices[:], edge.use_seam) for edge in mesh.edges],
        "uvs": [corner.uv[:] for corner in mesh.uv_layers[0].data],
        "keys": [(key.name, key.value, [point.co[:] for point in key.data]) for key in mesh.shape_keys.key_blocks],
        "attributes": sorted(mesh.attributes.keys()),
        "modifiers": [(modifier.name, modifier.show_viewport) for modifier in obj.modifiers],
        "mask": [weights["mask"] for weights in groups_of(obj)],
        "place": [row[:] for row in obj.matrix_basis],
        "pose": [bone.rotation_quaternion[:] for bone in obj.parent.pose.bones],
        "scene": (bpy.data.objects.keys(), bpy.data.collections.keys(), list(bpy.context.selected_objects)),
    }


class Bridge(unittest.TestCase):
    def setUp(self):
        bpy.data.batch_remove(list(bpy.data.objects))
        self.bridge = sys.modules["sinew_bridge"]
        self.rig = armature()
        self.body = tube(self.rig)
        self.body.select_set(True)
        bpy.context.view_layer.update()
        stand_in_for_the_window()

    def send(self):
        self.assertEqual(bpy.ops.sinew.send(), {"FINISHED"})
        visit = self.bridge.visits[-1]
        self.assertEqual(visit.process.wait(), 0, (visit.folder / "log.txt").read_text())
        return visit

    def assert_groups_match(self, weights_file, place):
        """Judged by position alone, apart from the add-on's matching; of coincident vertices, one must agree."""
        theirs = json.loads(weights_file.read_text())["parts"][0]["vertices"]
        self.assertGreater(len(theirs), len(self.body.data.vertices), "seams split vertices")
        ours = groups_of(self.body)
        for entry in theirs:
            x, y, z = entry["position"]
            here = [v.index for v in self.body.data.vertices if (place @ v.co - type(v.co)((x, -z, y))).length < 1e-4]
            gaps = [
                max(abs(ours[index].get(name, 0) - entry["weights"].get(name, 0)) for name in BONES) for index in here
            ]
            self.assertLess(min(gaps), 1e-4)
        self.assertGreater(max(weights.get("spare", 0) for weights in ours), 0.3)
        self.assertTrue(any(0.2 < weights.get("lower", 0) < 0.7 and "upper" in weights for weights in ours))
        self.assertEqual([round(ours[index].get("upper", 0), 4) for index in (0, 48)], [0, 1], "the flap keeps its own")

    def test_the_weights_come_back_and_nothing_else_changes(self):
        self.rig.hide_set(True)
        before = all_but_weights(self.body)
        visit = self.send()
        self.assertIsNone(self.bridge.collect_weights())
        self.assert_groups_match(visit.weights, self.body.matrix_world)
        self.assertEqual(all_but_weights(self.body), before)

    def test_they_wait_for_edit_mode_and_follow_a_moved_and_renamed_mesh(self):
        visit, place, before = self.send(), self.body.matrix_world.copy(), groups_of(self.body)
        self.rig.location.x += 5
        self.body.name = "Renamed"
        bpy.context.view_layer.objects.active = self.body
        bpy.ops.object.mode_set(mode="EDIT")
        self.assertIsNotNone(self.bridge.collect_weights())
        bpy.ops.object.mode_set(mode="OBJECT")
        self.assertEqual(groups_of(self.body), before)
        self.bridge.collect_weights()
        self.assert_groups_match(visit.weights, place)

    def test_a_file_can_be_imported_and_a_bad_one_changes_nothing(self):
        visit, before = self.send(), groups_of(self.body)
        self.bridge.visits.clear()
        text = visit.weights.read_text()
        for bad, cause in [(text[:900], "damaged"), (text.replace('"version": 1', '"version": 2'), "version 2")]:
            (FOLDER / "bad.json").write_text(bad)
            with self.assertRaisesRegex(RuntimeError, cause):
                bpy.ops.sinew.import_weights(filepath=str(FOLDER / "bad.json"))
            self.assertEqual(groups_of(self.body), before)
        bpy.ops.sinew.import_weights(filepath=str(visit.weights))
        self.assert_groups_match(visit.weights, self.body.matrix_world)

    def test_a_missing_program_is_named(self):
        bpy.context.preferences.addons["sinew_bridge"].preferences.program = "no-such-sinew"
        with self.assertRaisesRegex(RuntimeError, "cannot find 'no-such-sinew'"):
            bpy.ops.sinew.send()


if __name__ == "__main__":
    unittest.main()

"""Imports files into Blender, and writes their posed vertices as floats, with Y up.

The one argument is a JSON list of {"file", "time", "output"}.
"""

import json
import sys

import bpy
import numpy as np


def posed(path, seconds):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True, loglevel=50)
    scene = bpy.context.scene
    frame, fraction = divmod(seconds * scene.render.fps, 1)
    scene.frame_set(int(frame), subframe=fraction)
    for thing in bpy.context.evaluated_depsgraph_get().objects:
        if thing.type == "MESH":
            places = np.empty((len(thing.data.vertices), 3), np.float32)
            thing.data.vertices.foreach_get("co", places.ravel())
            matrix = np.array(thing.matrix_world)
            x, y, z = (places @ matrix[:3, :3].T + matrix[:3, 3]).T
            yield np.stack([x, z, -y], axis=1)


for job in json.loads(sys.argv[1]):
    np.concatenate(list(posed(job["file"], job["time"]))).astype("<f4").tofile(job["output"])

"""Runs inside Blender: splinebend must bend an exported curve as the Curve modifier does.

Also checks that Blender's own FBX, OBJ and glTF exports come back the same, with their textures.
"""

# Blender has no type stubs.
# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import importlib
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
export_splinebend = importlib.import_module("export_splinebend")

# Blender 3.4's glTF add-on uses a name that NumPy has dropped.
vars(numpy).setdefault("bool", bool)

BINARY = sys.argv[-1]
# Of a bar 0.6 wide and 9 long. Blender bends along chords, and the export is good to 0.2%.
TOLERANCE = 0.005
RING = [(0.3, 0.1), (-0.3, 0.1), (-0.2, -0.25)]
BAR = [(0.25 * step, y, z) for step in range(37) for y, z in RING]
POINTS = [(0, 0, 0), (4, 2, 1), (6, 6, 3), (1, 8, 2)]


def add(name: str, data: Any) -> Any:
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_curve(tilts: list[float], radii: list[float], twist_mode: str) -> Any:
    data = bpy.data.curves.new("path", "CURVE")
    data.dimensions, data.twist_mode, data.resolution_u = "3D", twist_mode, 512
    spline = data.splines.new("BEZIER")
    spline.bezier_points.add(len(POINTS) - 1)
    for point, position, tilt, radius in zip(spline.bezier_points, POINTS, tilts, radii):
        point.co, point.tilt, point.radius = position, tilt, radius
        point.handle_left_type = point.handle_right_type = "AUTO"
    return add("path", data)


class InBlender(unittest.TestCase):
    def setUp(self) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_splinebend(self, arguments: str) -> None:
        subprocess.run([BINARY, *arguments.split()], cwd=self.folder, check=True)

    def baked_points(self) -> list[Vector]:
        """Those of out.obj, with Z up."""
        rows = [line.split() for line in (self.folder / "out.obj").read_text().splitlines()]
        return [Vector((float(row[1]), -float(row[3]), float(row[2]))) for row in rows if row[0] == "v"]

    def assert_bends_alike(self, curve: Any) -> None:
        mesh = bpy.data.meshes.new("bar")
        mesh.from_pydata(BAR, [], [])
        bar = add("bar", mesh)
        bar.parent = curve
        bar.modifiers.new("bend", "CURVE").object = curve
        bent = bar.evaluated_get(bpy.context.evaluated_depsgraph_get())
        expected = [bent.matrix_world @ vertex.co for vertex in bent.data.vertices]

        lines = [f"v {x} {z} {-y}" for x, y, z in BAR] + ["f -1 -2 -3"]
        lines += [f"f {first} {first + 1} {first + 2}" for first in range(1, len(BAR) - 3, 3)]
        (self.folder / "bar.obj").write_text("\n".join(lines))
        bend = {"mesh": "bar", "spline": "path", "fill": "once"}
        scene = self.folder / "scene.json"
        scene.write_text(json.dumps({"version": 1, "meshes": {"bar": {"file": "bar.obj"}}, "bends": [bend]}))
        self.assertEqual(export_splinebend.export(scene, bpy.context.scene.objects), [])
        self.run_splinebend("bake scene.json -o out.obj")
        baked = self.baked_points()
        self.assertEqual(len(baked), len(expected))
        error = max((got - want).length for got, want in zip(baked, expected))
        print(f"{self.id()}: the worst vertex is {error:.5f} from Blender's")
        self.assertLess(error, TOLERANCE)

    def test_minimum_twist(self) -> None:
        self.assert_bends_alike(add_curve([0] * 4, [1] * 4, "MINIMUM"))

    def test_tilt_and_radius(self) -> None:
        self.assert_bends_alike(add_curve([0.2, 1.5, -0.7, 0], [1, 2, 0.5, 1], "Z_UP"))

    def test_eased_tilt_and_radius(self) -> None:
        curve = add_curve([0.2, 1.5, -0.7, 0], [1, 2, 0.5, 1], "MINIMUM")
        curve.data.splines[0].tilt_interpolation = curve.data.splines[0].radius_interpolation = "EASE"
        self.assert_bends_alike(curve)

    def test_moved_and_turned_object(self) -> None:
        curve = add_curve([0, 0.5, 1, 0], [1] * 4, "Z_UP")
        curve.location, curve.rotation_euler = (5, -2, 7), (0.4, -0.9, 2)
        self.assert_bends_alike(curve)

    def test_loop(self) -> None:
        curve = add_curve([0, 0.5, 1, 0], [1, 1.5, 1, 1], "Z_UP")
        curve.data.splines[0].use_cyclic_u = True
        self.assert_bends_alike(curve)

    def test_flat_loop_with_minimum_twist(self) -> None:
        curve = add_curve([0, 0.5, 1, 0], [1] * 4, "MINIMUM")
        curve.data.splines[0].use_cyclic_u = True
        for point in curve.data.splines[0].bezier_points:
            point.co.z = 0
        self.assert_bends_alike(curve)

    def test_straight_poly_line(self) -> None:
        data = bpy.data.curves.new("path", "CURVE")
        data.dimensions = "3D"
        points = data.splines.new("POLY").points
        points.add(2)
        for point, along in zip(points, (0, 4, 10)):
            point.co, point.radius, point.tilt = (along, along / 2, 1, 1), 1 + along / 10, 0.3
        self.assert_bends_alike(add("path", data))

    def test_add_on_exports_from_the_menu(self) -> None:
        add_curve([0] * 4, [1] * 4, "MINIMUM")
        export_splinebend.register()
        self.addCleanup(export_splinebend.unregister)
        bpy.ops.export_scene.splinebend(filepath=str(self.folder / "scene.json"))
        nodes = json.loads((self.folder / "scene.json").read_text())["splines"]["path"]["nodes"]
        self.assertEqual([node["position"] for node in nodes], [[x, z, -y] for x, y, z in POINTS])

    def test_exported_meshes_come_back_with_shape_and_texture(self) -> None:
        bpy.ops.mesh.primitive_monkey_add(location=(0, 2, 3), rotation=(0.3, 0.2, 0.1))
        monkey = bpy.context.object
        expected = [monkey.matrix_world @ vertex.co for vertex in monkey.data.vertices]
        start = Vector((min(point.x for point in expected), 0, 0))
        image = bpy.data.images.new("paint", 8, 4)
        image.filepath_raw, image.file_format = str(self.folder / "paint.png"), "PNG"
        image.save()
        material = bpy.data.materials.new("skin")
        material.use_nodes = True
        tree = material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
        monkey.data.materials.append(material)
        bpy.ops.export_scene.fbx(filepath=str(self.folder / "linked.fbx"))
        bpy.ops.export_scene.fbx(filepath=str(self.folder / "packed.fbx"), path_mode="COPY", embed_textures=True)
        bpy.ops.export_scene.gltf(filepath=str(self.folder / "monkey.glb"))
        bpy.ops.wm.obj_export(filepath=str(self.folder / "monkey.obj"))
        (self.folder / "line.csv").write_text("0,0\n9,0\n")

        for name in ("linked.fbx", "packed.fbx", "monkey.glb", "monkey.obj"):
            with self.subTest(name):
                self.run_splinebend(f"bend {name} --along line.csv --fill once -o out.glb")
                bpy.ops.wm.read_factory_settings(use_empty=True)
                bpy.ops.import_scene.gltf(filepath=str(self.folder / "out.glb"))
                (back,) = bpy.data.objects
                points = [back.matrix_world @ vertex.co + start for vertex in back.data.vertices]
                error = max(min((want - got).length for got in points) for want in expected)
                self.assertLess(error, 1e-4)
                self.assertEqual([tuple(image.size) for image in bpy.data.images], [(8, 4)])
                self.assertEqual([material.name for material in back.data.materials], ["skin"])


if __name__ == "__main__":
    unittest.main(argv=["test_export"])

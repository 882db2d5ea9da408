"""Runs inside Blender: splinebend must bend an exported curve as the Curve modifier does.

The modifier cannot follow a Curves object, so those are compared with Curve to Mesh.

Also checks that Blender's own FBX, OBJ and glTF exports come back the same, with their textures.
"""

# Blender has no type stubs.
# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import importlib
import json
import math
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise, product
from pathlib import Path
from typing import Any

import bpy
import numpy
from mathutils import Matrix, Vector

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
export_splinebend = importlib.import_module("export_splinebend")

# Blender 3.4's glTF add-on uses a name that NumPy has dropped.
vars(numpy).setdefault("bool", bool)

BINARY = sys.argv[-1]
# Of a bar 0.6 wide and 9 long. Blender bends along chords, and the export is good to 0.2%.
TOLERANCE = 0.005
RING = [(0.3, 0.1), (-0.3, 0.1), (-0.2, -0.25)]
DISTANCES = [0.25 * step for step in range(37)]
# At this resolution Blender's chords are as good as the curve.
FINE = 512
DEFAULT_RESOLUTION = 12

Point = tuple[float, float, float]
POINTS = [(0, 0, 0), (4, 2, 1), (6, 6, 3), (1, 8, 2)]
TILTS, RADII = [0.2, 1.5, -0.7, 0], [1, 2, 0.5, 1]
NO_TILTS, NO_RADII = [0.0] * 4, [1.0] * 4
ANTICLOCKWISE = [(0, 0, 0), (5, -1, 0), (6, 4, 0), (1, 5, 0)]
UP, DOWN = [(1, 2, 0), (1, 2, 4), (1, 2, 10)], [(1, 2, 10), (1, 2, 4), (1, 2, 0)]
TWIST_MODES = ("MINIMUM", "Z_UP", "TANGENT")
FLIPS = "path flips over in Blender.* use Minimum twist"
ASKEW = "path has points where Blender turns a mesh askew.* use Minimum twist"
SPLINE_TYPES = ("POLY", "BEZIER", "CATMULL_ROM", "NURBS")


def add(name: str, data: Any) -> Any:
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def evaluated(source: Any) -> Any:
    return source.evaluated_get(bpy.context.evaluated_depsgraph_get())


def add_spline(data: Any, kind: str, positions: Sequence[Point], tilts: list[float], radii: list[float]) -> Any:
    spline = data.splines.new(kind)
    spline.resolution_u = data.resolution_u
    points = spline.bezier_points if kind == "BEZIER" else spline.points
    points.add(len(positions) - 1)
    for point, position, tilt, radius in zip(points, positions, tilts, radii):
        point.co, point.tilt, point.radius = position if kind == "BEZIER" else (*position, 1), tilt, radius
        if kind == "BEZIER":
            point.handle_left_type = point.handle_right_type = "AUTO"
    return spline


def add_curve(
    tilts: list[float] = TILTS,
    radii: list[float] = RADII,
    twist_mode: str = "MINIMUM",
    *,
    kind: str = "BEZIER",
    points: Sequence[Point] = POINTS,
    closed: bool = False,
    dimensions: str = "3D",
    resolution: int = FINE,
) -> Any:
    data = bpy.data.curves.new("path", "CURVE")
    data.dimensions, data.twist_mode, data.resolution_u, data.use_radius = dimensions, twist_mode, resolution, True
    add_spline(data, kind, points, tilts, radii).use_cyclic_u = closed
    return add("path", data)


def set_first_handle(curve: Any, offset: Point) -> None:
    point = curve.data.splines[0].bezier_points[0]
    point.handle_left_type = point.handle_right_type = "FREE"
    point.handle_left, point.handle_right = point.co - Vector(offset), point.co + Vector(offset)


def add_hook(curve: Any) -> Any:
    """Moves the second point and its handles."""
    hook = curve.modifiers.new("hook", "HOOK")
    hook.object = add("handle", None)
    hook.object.location = (0.5, -1.5, 2)
    hook.vertex_indices_set([3, 4, 5] if curve.data.splines[0].type == "BEZIER" else [1])
    return hook


def add_deformer(curve: Any, kind: str) -> Any:
    modifier = curve.modifiers.new("shape", kind)
    if kind == "LATTICE":
        modifier.object = add("cage", bpy.data.lattices.new("cage"))
        modifier.object.scale = (20, 20, 20)
        modifier.object.data.points[7].co_deform.z += 0.5
    elif kind == "ARMATURE":
        modifier.object = bpy.context.view_layer.objects.active = add("rig", bpy.data.armatures.new("rig"))
        modifier.use_bone_envelopes = True
        bpy.ops.object.mode_set(mode="EDIT")
        bone = modifier.object.data.edit_bones.new("bone")
        bone.head, bone.tail, bone.envelope_distance = POINTS[1], POINTS[2], 2
        bpy.ops.object.mode_set(mode="OBJECT")
        modifier.object.pose.bones[0].location = (1, 0, 1)
    elif kind == "SHRINKWRAP":
        bpy.ops.mesh.primitive_plane_add(size=50, rotation=(0.2, 0, 0))
        modifier.target = bpy.context.object
    return modifier


def add_nodes(owner: Any, *kinds: str) -> list[Any]:
    """Adds a modifier that passes the geometry through nodes of these kinds, and returns them."""
    tree = bpy.data.node_groups.new("nodes", "GeometryNodeTree")
    if hasattr(tree, "interface"):
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    nodes = [tree.nodes.new(kind) for kind in ("NodeGroupInput", *kinds, "NodeGroupOutput")]
    for before, after in pairwise(nodes):
        result = next(socket for socket in before.outputs if socket.type == "GEOMETRY")
        tree.links.new(result, after.inputs[0])
    owner.modifiers.new("nodes", "NODES").node_group = tree
    return nodes[1:-1]


def add_curves(kind: str, resolution: int = FINE, **settings: Any) -> Any:
    """Adds a Curves object. Blender 3.4 can fill one only through nodes."""
    settings = {"kind": "BEZIER" if kind == "BEZIER" else "POLY", **settings}
    source = add_curve(**settings)
    source.name = "source"
    bpy.context.scene.collection.objects.unlink(source)
    curves = add("path", bpy.data.hair_curves.new("path"))
    info, typed, _ = nodes = add_nodes(
        curves, "GeometryNodeObjectInfo", "GeometryNodeCurveSplineType", "GeometryNodeSetSplineResolution"
    )
    info.id_data.links.remove(info.inputs[0].links[0])
    info.inputs["Object"].default_value, typed.spline_type = source, kind
    nodes[-1].inputs["Resolution"].default_value = resolution
    return curves


def swept_rings(curves: Any) -> list[list[Vector]]:
    """Gives the centre and the bar's ring at each evaluated point, as Curve to Mesh places them."""
    profile = bpy.data.curves.new("profile", "CURVE")
    # A profile's X points to the right of a level curve, and its Y points down.
    add_spline(profile, "POLY", [(0, 0, 0), *((-y, -z, 0) for y, z in RING)], NO_TILTS, NO_RADII)
    sweep = add("sweep", bpy.data.meshes.new("sweep"))
    info, to_mesh = add_nodes(sweep, "GeometryNodeObjectInfo", "GeometryNodeCurveToMesh")
    tree = info.id_data
    tree.links.remove(info.inputs[0].links[0])
    info.inputs["Object"].default_value = curves
    outline = tree.nodes.new("GeometryNodeObjectInfo")
    outline.inputs["Object"].default_value = bpy.data.objects.new("profile", profile)
    tree.links.new(outline.outputs["Geometry"], to_mesh.inputs["Profile Curve"])
    # Older versions scale by the radius without being asked.
    if "Scale" in to_mesh.inputs and "radius" in evaluated(curves).data.attributes:
        tree.links.new(tree.nodes.new("GeometryNodeInputRadius").outputs[0], to_mesh.inputs["Scale"])
    points = [evaluated(curves).matrix_world @ vertex.co for vertex in evaluated(sweep).data.vertices]
    bpy.data.objects.remove(sweep)
    size = len(RING) + 1
    return [points[start : start + size] for start in range(0, len(points), size)]


def bent_bar(curve: Any, distances: Sequence[float]) -> list[Vector]:
    """Gives the Curve modifier's result for a bar that has the curve's place, but not its scale."""
    mesh = bpy.data.meshes.new("bar")
    mesh.from_pydata([(x, y, z) for x in distances for y, z in RING], [], [])
    bar = add("bar", mesh)
    bar.modifiers.new("bend", "CURVE").object = curve
    matrix = evaluated(curve).matrix_world
    shrink = 1 / matrix.col[0].length
    bar.matrix_world = matrix @ Matrix.Diagonal((shrink, math.copysign(shrink, matrix.determinant()), shrink, 1))
    points = [evaluated(bar).matrix_world @ vertex.co for vertex in evaluated(bar).data.vertices]
    bpy.data.objects.remove(bar)
    return points


def along(points: Sequence[Any]) -> list[float]:
    return list(accumulate((math.dist(a, b) for a, b in pairwise(points)), initial=0.0))


class InBlender(unittest.TestCase):
    def setUp(self) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    @contextmanager
    def case(self, *values: Any) -> Iterator[None]:
        """Runs a subtest in an empty file."""
        bpy.ops.wm.read_factory_settings(use_empty=True)
        with self.subTest(values):
            yield

    def run_in_folder(self, command: list[str]) -> None:
        run = subprocess.run(command, cwd=self.folder, check=False, capture_output=True, text=True)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def run_splinebend(self, arguments: str) -> None:
        self.run_in_folder([BINARY, *arguments.split()])

    def baked_points(self) -> list[Vector]:
        """Those of out.obj, with Z up."""
        rows = [line.split() for line in (self.folder / "out.obj").read_text().splitlines()]
        return [Vector((float(row[1]), -float(row[3]), float(row[2]))) for row in rows if row[0] == "v"]

    def export(self) -> list[str]:
        """Writes scene.json afresh, and returns the warnings."""
        (self.folder / "scene.json").unlink(missing_ok=True)
        return export_splinebend.export(self.folder / "scene.json", bpy.context.scene.objects)

    def exported(self) -> Any:
        return json.loads((self.folder / "scene.json").read_text())["splines"]

    def baked_bar(self, distances: Sequence[float], spline: str = "path") -> list[Vector]:
        """Bends a bar that has a ring at each distance along an exported spline."""
        lines = [f"v {x} {z} {-y}" for x in distances for y, z in RING]
        lines += [f"f {first} {first + 1} {first + 2}" for first in range(1, len(lines), 3)]
        (self.folder / "bar.obj").write_text("\n".join(lines))
        scene = json.loads((self.folder / "scene.json").read_text())
        scene["meshes"] = {"bar": {"file": "bar.obj", "span": [0, max(distances)]}}
        scene["bends"] = [{"mesh": "bar", "spline": spline, "fill": "once"}]
        (self.folder / "bend.json").write_text(json.dumps(scene))
        self.run_splinebend("bake bend.json -o out.obj --backend cpu")
        return self.baked_points()

    def assert_close(self, baked: list[Vector], expected: list[Vector]) -> None:
        error = max((got - want).length for got, want in zip(baked, expected, strict=True))
        print(f"{self.id()}: the worst vertex is {error:.5f} from Blender's")
        self.assertLess(error, TOLERANCE)

    def assert_warnings(self, warnings: list[str], *patterns: str) -> None:
        self.assertEqual(len(warnings), len(patterns), warnings)
        for warning, pattern in zip(warnings, patterns):
            self.assertRegex(warning, pattern)

    def assert_bends_alike(self, curve: Any, distances: Sequence[float] = DISTANCES, warning: str = "") -> None:
        # The export comes first, since the Curve modifier would make Blender evaluate a hidden curve.
        self.assert_warnings(self.export(), *filter(None, [warning]))
        self.assert_close(self.baked_bar(distances), bent_bar(curve, distances))

    def assert_sweeps_alike(self, curves: Any) -> None:
        self.assertEqual(self.export(), [])
        rings = swept_rings(curves)
        self.assertGreater(len(rings), 1)
        baked = self.baked_bar(along([centre for centre, *_ in rings]))
        self.assert_close(baked, [point for _, *ring in rings for point in ring])


class CurveObjects(InBlender):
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

    def test_loop_that_is_not_flat(self) -> None:
        for mode in TWIST_MODES:
            with self.case(mode):
                curve = add_curve(twist_mode=mode, points=[(0, 0, 0), (4, 0, 3), (4, 3, -1), (0, 1, 4)], closed=True)
                self.assert_bends_alike(curve, [3 * distance for distance in DISTANCES])

    def test_loop_that_gains_a_whole_turn(self) -> None:
        curve = add_curve([0, 1.6, 3.2, 4.8], kind="POLY", points=ANTICLOCKWISE, closed=True)
        self.assert_bends_alike(curve, along([*ANTICLOCKWISE, ANTICLOCKWISE[0]]))
        # The last leg goes on from 275 degrees to 360, and not back to 0.
        self.assertAlmostEqual(self.exported()["path"]["nodes"][-1]["roll"], 360, places=2)

    def test_closed_2d_curve_runs_as_in_blender(self) -> None:
        for kind, points in product(("BEZIER", "NURBS"), (ANTICLOCKWISE, ANTICLOCKWISE[::-1])):
            with self.case(kind, points):
                curve = add_curve(kind=kind, points=points, closed=True, dimensions="2D")
                self.assert_bends_alike(curve, [3 * distance for distance in DISTANCES])

    def test_closed_2d_curve_with_cardinal_radius(self) -> None:
        curve = add_curve(points=ANTICLOCKWISE, closed=True, dimensions="2D")
        curve.data.splines[0].radius_interpolation = "CARDINAL"
        self.assert_bends_alike(curve, [3 * distance for distance in DISTANCES])

    def test_closed_2d_poly_line_runs_as_in_blender(self) -> None:
        for points in (ANTICLOCKWISE, ANTICLOCKWISE[::-1]):
            with self.case(points):
                curve = add_curve(kind="POLY", points=points, closed=True, dimensions="2D")
                self.assert_bends_alike(curve, along(ANTICLOCKWISE[::-1]))

    def test_reversed_loop_starts_where_blenders_does(self) -> None:
        curve = add_curve(points=ANTICLOCKWISE, closed=True, dimensions="2D", resolution=DEFAULT_RESOLUTION)
        self.assert_bends_alike(curve, [0, 0.001])

    def test_hole_runs_the_other_way(self) -> None:
        curve = add_curve(points=ANTICLOCKWISE, closed=True, dimensions="2D")
        outline = [(-9, -9, 0), (15, -9, 0), (15, 15, 0), (-9, 15, 0)]
        add_spline(curve.data, "POLY", outline, NO_TILTS, NO_RADII).use_cyclic_u = True
        self.assertEqual(self.export(), [])
        self.assert_close(self.baked_bar(DISTANCES, "path/1"), bent_bar(curve, DISTANCES))

    def test_open_2d_curve_has_no_tilt(self) -> None:
        self.assert_bends_alike(add_curve(points=ANTICLOCKWISE, dimensions="2D"))

    def test_vertical_curve(self) -> None:
        for mode, kind, points in product(TWIST_MODES[:2], ("BEZIER", "POLY"), (UP, DOWN, UP[::2], DOWN[::2])):
            with self.case(mode, kind, points):
                self.assert_bends_alike(add_curve(twist_mode=mode, kind=kind, points=points))

    def test_vertical_nurbs(self) -> None:
        for points in (UP, DOWN):
            with self.case(points):
                curve = add_curve(kind="NURBS", points=points)
                curve.data.splines[0].use_endpoint_u = True
                self.assert_bends_alike(curve)

    def test_level_frame_that_rounding_flips_is_warned_of(self) -> None:
        curve = add_curve(twist_mode="Z_UP", kind="NURBS", points=UP, resolution=DEFAULT_RESOLUTION)
        curve.data.splines[0].use_endpoint_u = True
        samples = [vertex.co.copy() for vertex in evaluated(curve).to_mesh().vertices]
        self.assert_bends_alike(curve, along(samples), FLIPS)

    def test_tangent_twist_on_a_straight_line_is_warned_of(self) -> None:
        for kind in ("BEZIER", "POLY"):
            with self.case(kind):
                points = [(0, 0, 0), (4, 0, 0), (10, 0, 0)]
                curve = add_curve(twist_mode="TANGENT", kind=kind, points=points)
                self.assert_warnings(self.export(), ASKEW)
                curve.data.twist_mode = "MINIMUM"
                self.assert_close(self.baked_bar(DISTANCES), bent_bar(curve, DISTANCES))

    def test_handle_of_no_length(self) -> None:
        for mode in TWIST_MODES[:2]:
            with self.case(mode):
                curve = add_curve(twist_mode=mode)
                set_first_handle(curve, (0, 0, 0))
                self.assert_bends_alike(curve)

    def test_2d_handle_of_no_length_is_warned_of(self) -> None:
        curve = add_curve(dimensions="2D", points=ANTICLOCKWISE[1:])
        set_first_handle(curve, (0, 0, 0))
        self.assert_bends_alike(curve, DISTANCES[1:], ASKEW)
        self.assertGreater((self.baked_bar(DISTANCES)[0] - bent_bar(curve, DISTANCES)[0]).length, 0.1)

    def test_plain_curve_keeps_its_points_and_gains_no_roll(self) -> None:
        for mode, closed in (("Z_UP", False), ("Z_UP", True), ("MINIMUM", False)):
            with self.case(mode, closed):
                add_curve(NO_TILTS, NO_RADII, mode, closed=closed, resolution=DEFAULT_RESOLUTION)
                self.assertEqual(self.export(), [])
                keys = [set(node) - {"handle_in", "handle_out"} for node in self.exported()["path"]["nodes"]]
                self.assertEqual(keys, [{"position"}] * len(POINTS))

    def test_vertical_curve_of_a_turned_object(self) -> None:
        curve = add_curve(points=UP)
        curve.rotation_euler = (0.4, -0.9, 2)
        self.assert_bends_alike(curve)

    def test_curve_that_starts_vertical(self) -> None:
        for mode, height in product(TWIST_MODES, (2, -2)):
            with self.case(mode, height):
                curve = add_curve(twist_mode=mode)
                set_first_handle(curve, (0, 0, height))
                self.assert_bends_alike(curve, warning=FLIPS if mode == "TANGENT" else "")

    def test_level_curve_that_tips_over(self) -> None:
        curve = add_curve(twist_mode="Z_UP", points=[(0, 0, 0), (3, 0, 1.25), (0, 0, 4), (-4, 0, 4)])
        self.assert_bends_alike(curve, warning=FLIPS)

    def test_poly_line_has_blenders_frames_at_its_corners(self) -> None:
        ladder = [(0, 0, 0), (3, 0, 0), (3, 0, 4), (3, 2, 4)]
        for mode, points in product(TWIST_MODES[:2], (POINTS, ladder)):
            with self.case(mode, points):
                self.assert_bends_alike(add_curve(twist_mode=mode, kind="POLY", points=points), along(points))

    def test_poly_line_turns_the_short_way(self) -> None:
        self.assert_bends_alike(add_curve([0, 5], kind="POLY", points=[(0, 0, 0), (10, 0, 0)]))

    def test_repeated_point(self) -> None:
        self.assert_bends_alike(add_curve(kind="POLY", points=[(0, 0, 0), (4, 0, 0), (4, 0, 0), (10, 0, 0)]))

    def test_vector_handles_are_not_eased(self) -> None:
        curve = add_curve(points=[(0, 0, 0), (10, 2, 1)])
        spline = curve.data.splines[0]
        spline.tilt_interpolation = spline.radius_interpolation = "EASE"
        for point in spline.bezier_points:
            point.handle_left_type = point.handle_right_type = "VECTOR"
        self.assert_bends_alike(curve)

    def test_tangent_twist(self) -> None:
        # This frame follows the curvature, which changes side twice.
        self.assert_bends_alike(add_curve(twist_mode="TANGENT"), warning=FLIPS)

    def test_smoothed_twist(self) -> None:
        curve = add_curve(twist_mode="TANGENT", closed=True)
        curve.data.twist_smooth = 5
        self.assert_bends_alike(curve)

    def test_cardinal_and_b_spline_tilt_and_radius(self) -> None:
        for blend in ("CARDINAL", "BSPLINE"):
            with self.case(blend):
                curve = add_curve()
                curve.data.splines[0].tilt_interpolation = curve.data.splines[0].radius_interpolation = blend
                self.assert_bends_alike(curve)

    def test_radius_of_zero_and_radius_turned_off(self) -> None:
        for use_radius in (True, False):
            with self.case(use_radius):
                curve = add_curve(radii=[0, 1, 0, 2])
                curve.data.use_radius = use_radius
                self.assert_bends_alike(curve)

    def test_nurbs(self) -> None:
        for mode, order, closed in product(TWIST_MODES[:2], (3, 4), (False, True)):
            with self.case(mode, order, closed):
                curve = add_curve(twist_mode=mode, kind="NURBS", closed=closed)
                spline = curve.data.splines[0]
                spline.order_u, spline.use_endpoint_u, spline.points[1].co.w = order, not closed, 2
                self.assert_bends_alike(curve)

    def test_nurbs_that_stops_short_of_its_ends_is_warned_of(self) -> None:
        self.assert_bends_alike(add_curve(twist_mode="Z_UP", kind="NURBS"), DISTANCES[1:8], ASKEW)

    def test_hairpin_is_warned_of(self) -> None:
        add_curve(kind="POLY", points=ANTICLOCKWISE[:2], closed=True)
        self.assert_warnings(self.export(), f"{ASKEW}.* round any hairpin")

    def test_default_shapes_need_no_warning(self) -> None:
        for shape in ("bezier_curve", "bezier_circle", "nurbs_circle", "nurbs_path"):
            with self.case(shape):
                getattr(bpy.ops.curve, f"primitive_{shape}_add")()
                curve = bpy.context.object
                curve.name = "path"
                self.assertEqual(self.export(), [])
                curve.data.resolution_u = FINE
                self.assert_bends_alike(curve, DISTANCES[:9])

    def test_bevel_settings_change_nothing(self) -> None:
        curve = add_curve()
        data = curve.data
        data.bevel_depth, data.extrude, data.offset, data.bevel_factor_end, data.use_fill_caps = 0.2, 1, 0.5, 0.5, True
        self.assert_bends_alike(curve)

    def test_scaled_and_mirrored_object(self) -> None:
        for mode, scale in product(TWIST_MODES[:2], ((2, 2, 2), (1, -1, 1), (-2, -2, -2))):
            with self.case(mode, scale):
                curve = add_curve(twist_mode=mode)
                curve.scale = scale
                self.assert_bends_alike(curve)

    def test_uneven_scale_is_warned_of(self) -> None:
        for scale in ((2, 1, 1), (1, 1, 0)):
            with self.case(scale):
                add_curve().scale = scale
                self.assert_warnings(self.export(), "path: its uneven scale .* Apply > Scale")
                self.assertEqual(self.exported()["path"]["nodes"][-1]["position"], [scale[0], 2 * scale[2], -8])

    def test_low_resolution_is_warned_of(self) -> None:
        add_curve(resolution=1)
        self.assert_warnings(self.export(), "path is exported smooth.* raise the resolution")

    def test_spline_of_no_length_is_warned_of(self) -> None:
        for kind, count, closed in product(("POLY", "BEZIER", "NURBS"), (1, 2), (False, True)):
            with self.case(kind, count, closed):
                curve = add_curve(kind=kind, points=[(0, 0, 0)] * count, closed=closed)
                add_spline(curve.data, "BEZIER", POINTS, TILTS, RADII)
                self.assert_warnings(self.export(), "path/1 is left out, as it has no length")
                self.assertEqual(list(self.exported()), ["path/2"])


class DeformedCurves(InBlender):
    def assert_follows(self, curve: Any, plain: list[Vector]) -> None:
        """Also checks that the deformation moves the bar, without which the comparison proves nothing."""
        self.assert_bends_alike(curve)
        self.assertGreater(max((a - b).length for a, b in zip(plain, bent_bar(curve, DISTANCES))), 0.1)

    def test_hook(self) -> None:
        for kind in ("BEZIER", "NURBS"):
            with self.case(kind):
                curve = add_curve(kind=kind)
                curve.data.splines[0].use_endpoint_u = True
                plain = bent_bar(curve, DISTANCES)
                add_hook(curve)
                self.assert_follows(curve, plain)

    def test_hook_that_is_turned_off(self) -> None:
        curve = add_curve()
        add_hook(curve).show_viewport = False
        self.assert_bends_alike(curve)

    def test_shape_key(self) -> None:
        for hooked in (False, True):
            with self.case(hooked):
                curve = add_curve()
                plain = bent_bar(curve, DISTANCES)
                curve.shape_key_add()
                key = curve.shape_key_add()
                key.value, point = 0.6, key.data[1]
                point.co.z, point.tilt, point.radius = 4, -1, 0.5
                if hooked:
                    add_hook(curve)
                self.assert_follows(curve, plain)
                self.assertEqual(len(curve.data.shape_keys.key_blocks), 2)

    def test_modifier_on_spline(self) -> None:
        for kind in ("ARMATURE", "CAST", "LATTICE", "SHRINKWRAP", "SIMPLE_DEFORM"):
            with self.case(kind):
                curve = add_curve()
                plain = bent_bar(curve, DISTANCES)
                add_deformer(curve, kind).use_apply_on_spline = True
                self.assert_follows(curve, plain)

    def test_modifier_above_a_hook_is_on_spline_too(self) -> None:
        curve = add_curve()
        add_hook(curve)
        plain = bent_bar(curve, DISTANCES)
        curve.modifiers.clear()
        add_deformer(curve, "LATTICE").use_apply_on_spline = False
        add_hook(curve)
        self.assert_follows(curve, plain)

    def test_modifier_off_spline_is_warned_of(self) -> None:
        curve = add_curve()
        add_deformer(curve, "LATTICE").use_apply_on_spline = False
        self.assert_bends_alike(curve, warning='path: the modifier "shape" is left out.* turn on its Apply on Spline')

    def test_generating_modifier_is_warned_of(self) -> None:
        for kind in ("ARRAY", "MIRROR", "NODES"):
            with self.case(kind):
                curve = add_curve()
                if kind == "NODES":
                    add_nodes(curve, "GeometryNodeReverseCurve")
                else:
                    curve.modifiers.new("nodes", kind)
                self.assert_bends_alike(curve, warning='path: the modifier "nodes" is left out.* Object > Convert')

    def test_deformer_below_a_generating_modifier_is_warned_of(self) -> None:
        curve = add_curve()
        curve.modifiers.new("copies", "ARRAY")
        add_deformer(curve, "LATTICE").use_apply_on_spline = True
        self.assert_warnings(self.export(), '"copies" is left out', '"shape" is left out.* move it above "copies"')
        self.assert_close(self.baked_bar(DISTANCES), bent_bar(curve, DISTANCES))

    def test_deforming_parent_is_warned_of(self) -> None:
        curve = add_curve()
        curve.parent, curve.parent_type = add("cage", bpy.data.lattices.new("cage")), "LATTICE"
        curve.parent.data.points[7].co_deform.z += 0.5
        self.assert_bends_alike(curve, warning="path: its parent's deformation is left out.* Apply on Spline")

    def test_hidden_curve(self) -> None:
        for how in ("hidden", "disabled", "excluded"):
            with self.case(how):
                curve = add_curve()
                if how == "excluded":
                    collection = bpy.data.collections.new("paths")
                    bpy.context.scene.collection.children.link(collection)
                    bpy.context.scene.collection.objects.unlink(curve)
                    collection.objects.link(curve)
                    bpy.context.view_layer.layer_collection.children["paths"].exclude = True
                elif how == "hidden":
                    curve.hide_set(True)
                curve.hide_viewport = how == "disabled"
                curve.location = (5, -2, 7)
                add_hook(curve)
                self.assert_bends_alike(curve)

    def test_curve_in_edit_mode(self) -> None:
        curve = bpy.context.view_layer.objects.active = add_curve()
        bpy.ops.object.mode_set(mode="EDIT")
        curve.data.splines[0].bezier_points[1].co.z = 4
        self.assertEqual(self.export(), [])
        self.assertEqual(curve.mode, "EDIT")
        bpy.ops.object.mode_set(mode="OBJECT")
        self.assertEqual(curve.data.splines[0].bezier_points[1].co.z, 4)
        self.assert_close(self.baked_bar(DISTANCES), bent_bar(curve, DISTANCES))

    def test_curve_in_a_collection_instance(self) -> None:
        curve, copy = add_curve(), add("copy", None)
        curve.location, copy.location, copy.rotation_euler = (1, 2, 3), (5, -2, 7), (0.4, -0.9, 2)
        copy.instance_type, copy.instance_collection = "COLLECTION", bpy.data.collections.new("kit")
        copy.instance_collection.instance_offset = (1, 0, 1)
        copy.instance_collection.objects.link(curve)
        bpy.context.scene.collection.objects.unlink(curve)
        self.assertEqual(self.export(), [])
        instances = bpy.context.evaluated_depsgraph_get().object_instances
        curve.matrix_world = next(found.matrix_world.copy() for found in instances if found.is_instance)
        self.assert_close(self.baked_bar(DISTANCES, "copy/path"), bent_bar(curve, DISTANCES))


class CurvesObjects(InBlender):
    def test_each_type(self) -> None:
        for kind, closed, mode in product(SPLINE_TYPES, (False, True), TWIST_MODES[:2]):
            with self.case(kind, closed, mode):
                self.assert_sweeps_alike(add_curves(kind, closed=closed, twist_mode=mode))

    def test_vertical(self) -> None:
        for kind, points, mode in product(SPLINE_TYPES, (UP, DOWN), TWIST_MODES[:2]):
            with self.case(kind, points, mode):
                self.assert_sweeps_alike(add_curves(kind, points=points, twist_mode=mode))

    def test_cubics_keep_their_control_points(self) -> None:
        for kind in SPLINE_TYPES[:3]:
            with self.case(kind):
                add_curves(kind, DEFAULT_RESOLUTION, tilts=NO_TILTS, radii=NO_RADII, twist_mode="Z_UP")
                self.assertEqual(self.export(), [])
                nodes = self.exported()["path"]["nodes"]
                self.assertEqual([node["position"] for node in nodes], [[x, z, -y] for x, y, z in POINTS])

    def test_curves_with_no_modifier(self) -> None:
        curve = bpy.context.view_layer.objects.active = add_curves("BEZIER", closed=True)
        bpy.ops.object.modifier_apply(modifier="nodes")
        self.assertEqual((len(curve.modifiers), len(curve.data.points)), (0, len(POINTS)))
        self.assert_sweeps_alike(curve)

    def test_moved_scaled_and_disabled(self) -> None:
        curves = add_curves("CATMULL_ROM", radii=[0.5, 1, 0.25, 0.5])
        curves.hide_viewport = True
        curves.location, curves.rotation_euler, curves.scale = (5, -2, 7), (0.4, -0.9, 2), (2, 2, 2)
        self.assert_sweeps_alike(curves)

    def test_without_a_radius(self) -> None:
        curves = add_curves("BEZIER")
        (remove,) = add_nodes(curves, "GeometryNodeRemoveAttribute")
        remove.inputs["Name"].default_value = "radius"
        self.assertNotIn("radius", evaluated(curves).data.attributes)
        self.assert_sweeps_alike(curves)

    @unittest.skipIf(bpy.app.version < (5, 0), "this sets free normals as Blender 5 does")
    def test_free_normals(self) -> None:
        curves = add_curves("BEZIER", points=[(x, 0, y) for x, y, _ in ANTICLOCKWISE])
        (node,) = add_nodes(curves, "GeometryNodeSetCurveNormal")
        node.inputs["Mode"].default_value, node.inputs["Normal"].default_value = "Free", (0, 1, 0)
        self.assert_sweeps_alike(curves)
        node.inputs["Normal"].default_value = (0.5, 1, 0)
        self.assert_warnings(self.export(), "path has free normals that lean.* square to the tangent")

    def test_instanced_by_nodes(self) -> None:
        curves = add_curves("BEZIER")
        _, move = add_nodes(curves, "GeometryNodeGeometryToInstance", "GeometryNodeTranslateInstances")
        move.inputs["Translation"].default_value = (1, 2, 3)
        self.assertEqual(self.export(), [])
        self.assertEqual(self.exported()["path"]["nodes"][0]["position"], [1, 3, -2])

    def test_several_curves(self) -> None:
        curves = add_curves("BEZIER")
        add_spline(bpy.data.objects["source"].data, "BEZIER", UP, TILTS, RADII)
        self.assertEqual(self.export(), [])
        rings = swept_rings(curves)
        first = (len(POINTS) - 1) * FINE + 1
        for name, some in (("path/1", rings[:first]), ("path/2", rings[first:])):
            baked = self.baked_bar(along([centre for centre, *_ in some]), name)
            self.assert_close(baked, [point for _, *ring in some for point in ring])

    def test_curves_made_into_a_mesh_are_warned_of(self) -> None:
        add_nodes(add_curves("BEZIER"), "GeometryNodeCurveToMesh")
        with self.assertRaisesRegex(ValueError, "path is left out, as it has no curves.* turn off any modifier"):
            self.export()


class AddOn(InBlender):
    def test_add_on_exports_from_the_menu(self) -> None:
        add_curve([0] * 4, [1] * 4, "MINIMUM")
        export_splinebend.register()
        self.addCleanup(export_splinebend.unregister)
        bpy.ops.export_scene.splinebend(filepath=str(self.folder / "scene.json"))
        nodes = json.loads((self.folder / "scene.json").read_text())["splines"]["path"]["nodes"]
        self.assertEqual([node["position"] for node in nodes], [[x, z, -y] for x, y, z in POINTS])

    def test_add_on_exports_only_what_is_selected(self) -> None:
        add_curve().name = "other"
        add_curves("POLY").select_set(True)
        export_splinebend.register()
        self.addCleanup(export_splinebend.unregister)
        bpy.ops.export_scene.splinebend(filepath=str(self.folder / "scene.json"))
        self.assertEqual(list(self.exported()), ["path"])

    def test_command_line(self) -> None:
        curve = add_curve()
        add_hook(curve)
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "curves.blend"))
        script = export_splinebend.__file__
        # The bpy module has no program of its own.
        opener = (
            "import bpy, runpy; bpy.ops.wm.open_mainfile(filepath='curves.blend'); "
            f"runpy.run_path({script!r}, run_name='__main__')"
        )
        blender = [bpy.app.binary_path, bpy.data.filepath, "--background", "--python", script]
        command = blender if bpy.app.binary_path else [sys.executable, "-c", opener]
        self.run_in_folder([*command, "--", "scene.json"])
        self.assert_close(self.baked_bar(DISTANCES), bent_bar(curve, DISTANCES))

    def test_export_keeps_the_rest_of_a_scene(self) -> None:
        add_curve()
        scene = {"version": 2, "meshes": {"a": {"file": "a.obj"}}, "splines": {"b": {"file": "b.csv"}, "path": {}}}
        (self.folder / "scene.json").write_text(json.dumps(scene))
        export_splinebend.export(self.folder / "scene.json", bpy.context.scene.objects)
        written = json.loads((self.folder / "scene.json").read_text())
        self.assertIn("nodes", written["splines"]["path"])
        written["splines"]["path"] = {}
        self.assertEqual(written, scene)

    def test_export_leaves_nothing_behind(self) -> None:
        add_curves("BEZIER")
        curve = add_curve()
        curve.shape_key_add()
        data = bpy.data
        kinds = (data.objects, data.curves, data.hair_curves, data.meshes, data.node_groups, data.shape_keys)
        before = [[(block.name, block.users) for block in blocks] for blocks in kinds], bent_bar(curve, DISTANCES)
        data.meshes.remove(data.meshes["bar"])
        self.export()
        after = [[(block.name, block.users) for block in blocks] for blocks in kinds], bent_bar(curve, DISTANCES)
        self.assertEqual(after, before)


class Meshes(InBlender):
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

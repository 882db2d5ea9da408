"""Exports Blender's curves as a splinebend scene file, with their handles, tilt and radius.

Install it as an add-on for File > Export > splinebend scene, or run it:

    blender curves.blend --background --python export_splinebend.py -- scene.json
"""

# Blender has no type stubs.
# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ExportHelper
from mathutils import Matrix, Vector

bl_info = {
    "name": "splinebend scene",
    "description": "Export curves as a splinebend scene file",
    "blender": (3, 4, 0),
    "location": "File > Export",
    "category": "Import-Export",
}

Y_UP_FROM_Z_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
# How far tilt (in radians) and radius (as a share of itself) may stray from Blender's.
TOLERANCE = 0.002
# A curve is halved at most this many times to achieve that.
MAX_HALVINGS = 5
STEPS = 16

Keys = dict[str, Any]


@dataclass
class Curve:
    """One cubic of a spline, and the part of Blender's segment that it is."""

    points: list[Vector]
    first: Any
    last: Any
    start: float = 0.0
    end: float = 1.0

    def at(self, t: float) -> Vector:
        a, b, c, d = self.points
        return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d

    def halves(self) -> list[Curve]:
        a, b, c, d = self.points
        middle, split = self.at(0.5), (self.start + self.end) / 2
        before = [a, (a + b) / 2, (a + 2 * b + c) / 4, middle]
        after = [middle, (b + 2 * c + d) / 4, (c + d) / 2, d]
        return [
            Curve(before, self.first, self.last, self.start, split),
            Curve(after, self.first, self.last, split, self.end),
        ]

    def value(self, spline: Any, name: str, t: float) -> float:
        """The tilt or the radius."""
        share = self.start + (self.end - self.start) * t
        if spline.type == "BEZIER" and getattr(spline, f"{name}_interpolation") == "EASE":
            share = share * share * (3 - 2 * share)
        return float(getattr(self.first, name) * (1 - share) + getattr(self.last, name) * share)

    def strays(self, spline: Any) -> bool:
        """Blender blends tilt and radius by parameter, and splinebend by distance."""
        points = [self.at(step / STEPS) for step in range(STEPS + 1)]
        chords = [(b - a).length for a, b in pairwise(points)]
        shares = [sum(chords[:step]) / (sum(chords) or 1) for step in range(STEPS)]
        for name in ("tilt", "radius"):
            start, end = self.value(spline, name, 0), self.value(spline, name, 1)
            allowed = TOLERANCE * (1 if name == "tilt" else max(start, end))
            for step, share in enumerate(shares):
                if abs(start + (end - start) * share - self.value(spline, name, step / STEPS)) > allowed:
                    return True
        return False


def curves_of(spline: Any, matrix: Matrix) -> list[Curve]:
    is_bezier = spline.type == "BEZIER"
    points = list(spline.bezier_points if is_bezier else spline.points)
    if is_bezier and spline.use_cyclic_u:
        # The Curve modifier starts such a loop at its last point.
        points.insert(0, points.pop())
    curves = []
    for first, last in zip(points, points[1:] + points[: int(spline.use_cyclic_u)]):
        a, d = first.co.xyz, last.co.xyz
        b, c = (first.handle_right, last.handle_left) if is_bezier else (a.lerp(d, 1 / 3), d.lerp(a, 1 / 3))
        curves.append(Curve([matrix @ point for point in (a, b, c, d)], first, last))
    for _ in range(MAX_HALVINGS):
        curves = [part for curve in curves for part in (curve.halves() if curve.strays(spline) else [curve])]
    return curves


def rounded(values: Iterable[float]) -> list[float]:
    """Blender's numbers have seven digits."""
    return [float(f"{value:.8g}") + 0.0 for value in values]


def node(spline: Any, matrix: Matrix, before: Curve | None, after: Curve | None) -> Keys:
    curve, t = (after, 0) if after else (before, 1)
    assert curve
    position = curve.at(t)
    keys: Keys = {"position": rounded(position)}
    if before:
        keys["handle_in"] = rounded(before.points[2] - position)
    if after:
        keys["handle_out"] = rounded(after.points[1] - position)
    tilt, radius = curve.value(spline, "tilt", t), curve.value(spline, "radius", t)
    if tilt and spline.id_data.dimensions == "3D":
        keys["roll"] = rounded([math.degrees(tilt if matrix.determinant() > 0 else -tilt)])[0]
    if radius != 1 and spline.id_data.use_radius:
        keys["scale"] = rounded([radius])[0]
    return keys


def spline_keys(spline: Any, matrix: Matrix) -> Keys | None:
    """None for a spline of one point."""
    curves: list[Curve | None] = [*curves_of(spline, matrix)]
    if not curves:
        return None
    closed = spline.use_cyclic_u
    pairs = zip([curves[-1] if closed else None, *curves], curves if closed else [*curves, None])
    nodes = [node(spline, matrix, before, after) for before, after in pairs]
    stays_level = spline.id_data.twist_mode == "Z_UP"
    up = rounded(matrix.col[2].xyz.normalized())
    if up != [0, 1, 0]:
        for keys in nodes if stays_level else nodes[:1]:
            keys["up"] = up
    return {"closed": closed, "frame": "up" if stays_level else "minimal-twist", "nodes": nodes}


def splines_of(objects: Iterable[Any], warnings: list[str]) -> Keys:
    splines = {}
    for curve_object in (found for found in objects if found.type == "CURVE"):
        data = curve_object.data
        if data.twist_mode == "TANGENT":
            warnings.append(f"{curve_object.name}: the Tangent twist method is exported as Minimum")
        for number, spline in enumerate(data.splines, 1):
            name = curve_object.name if len(data.splines) == 1 else f"{curve_object.name}/{number}"
            if spline.type == "NURBS":
                warnings.append(f"{name} is left out; change it from NURBS with Curve > Set Spline Type")
                continue
            if {spline.tilt_interpolation, spline.radius_interpolation} - {"LINEAR", "EASE"}:
                warnings.append(f"{name}: Cardinal and B-spline tilt and radius are exported as Linear")
            if keys := spline_keys(spline, Y_UP_FROM_Z_UP @ curve_object.matrix_world):
                splines[name] = keys
    return splines


def export(path: Path, objects: Iterable[Any]) -> list[str]:
    """Returns warnings. A scene already at the path keeps its meshes, bends and other splines."""
    warnings: list[str] = []
    splines = splines_of(objects, warnings)
    if not splines:
        raise ValueError("; ".join([*warnings, "there is no Bézier or poly curve to export"]))
    scene = {"version": 1, "meshes": {}, "splines": {}, "bends": []}
    if path.exists():
        scene = json.loads(path.read_bytes())
        if not isinstance(scene, dict) or scene.get("version") not in (1, 2):
            raise ValueError(f"{path} is not a scene of version 1 or 2; choose another file")
    kept: Any = scene.get("splines", {})
    scene["splines"] = {**kept, **splines}
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    temporary.write_text(json.dumps(scene, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    temporary.replace(path)
    return warnings


class ExportSplinebend(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Export the selected curves, or all of them if none is selected"""

    bl_idname = "export_scene.splinebend"
    bl_label = "Export splinebend scene"
    filename_ext = ".json"

    def execute(self, context: Any) -> set[str]:
        selected = [found for found in context.selected_objects if found.type == "CURVE"]
        try:
            warnings = export(Path(self.filepath), selected or context.scene.objects)
        except (OSError, ValueError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}


def menu_entry(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportSplinebend.bl_idname, text="splinebend scene (.json)")


def register() -> None:
    bpy.utils.register_class(ExportSplinebend)
    bpy.types.TOPBAR_MT_file_export.append(menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(menu_entry)
    bpy.utils.unregister_class(ExportSplinebend)


if __name__ == "__main__":
    if "--" not in sys.argv[:-1]:
        register()
    else:
        try:
            for line in export(Path(sys.argv[-1]), bpy.context.scene.objects):
                print(f"warning: {line}", file=sys.stderr)
        except (OSError, ValueError) as failure:
            sys.exit(f"error: {failure}")

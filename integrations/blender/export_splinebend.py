"""Exports Blender's curves as a splinebend scene file, with their handles, tilt and radius.

Install it as an add-on for File > Export > splinebend scene, or run it:

    blender curves.blend --background --python export_splinebend.py -- scene.json

Blender's rules for a curve's direction and twist have many cases, and change between versions.
So the script has Blender evaluate each spline, and corrects the nodes wherever they miss the result.
"""

# Blender has no type stubs.
# mypy: disable-error-code="import-not-found"

from __future__ import annotations

import json
import math
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise
from pathlib import Path
from typing import Any, TypeVar

import bpy
from bpy_extras.io_utils import ExportHelper
from mathutils import Matrix, Quaternion, Vector

bl_info = {
    "name": "splinebend scene",
    "description": "Export curves as a splinebend scene file",
    "blender": (3, 4, 0),
    "location": "File > Export",
    "category": "Import-Export",
}

Y_UP_FROM_Z_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))
CURVE_OBJECTS = {"CURVE", "CURVES"}

# Roll (in radians) and scale (as a share of itself) may stray this far from Blender's.
TOLERANCE = 0.002
# A cubic is halved at most this many times to achieve that.
MAX_HALVINGS = 10
# A cubic is measured in this many steps.
STEPS = 16
# An up is carried along a cubic in at least this many steps.
TRANSPORT_STEPS = 48
# Blender's chords alone cause this much twist, in radians, so it is not worth a correction.
TWIST_NOISE = 0.01
# Directions are parallel if the sine of their angle is less than this.
PARALLEL = 0.001
# Blender's arithmetic moves a point by less than this share of its cubic's coordinates.
ROUNDING = 0.001
# A traced spline that turns by more than this at one point has a corner there.
CORNER = math.radians(30)
# A frame that turns by more than this between two samples has flipped.
FLIP = math.radians(170)
# A frame is broken if it faces further than this from its spline's direction.
ASKEW = math.radians(5)
# Chords are visible if they leave their cubic by more than this share of its length.
COARSE = 0.02
# A ribbon this wide keeps its precision far from the origin.
RIBBON_WIDTH = 1024.0
# A measured radius is noise past this many decimals.
RADIUS_DECIMALS = 5

# These modifiers can move control points, and the first three always do.
ALWAYS_ON_SPLINE = {"HOOK", "MESH_DEFORM", "SOFT_BODY"}
DEFORMERS = ALWAYS_ON_SPLINE | {
    "ARMATURE", "CAST", "CURVE", "LATTICE", "MESH_CACHE", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "WARP", "WAVE",
}  # fmt: skip

# A Curves object stores its settings as these numbers.
CATMULL_ROM, POLY, BEZIER, NURBS = range(4)
VECTOR_HANDLE = 2
Z_UP_NORMALS = 1
DEFAULT_RESOLUTION = 12

Keys = dict[str, Any]
Item = TypeVar("Item")


@dataclass
class Sample:
    """One of the points at which Blender evaluates a spline."""

    position: Vector
    tangent: Vector
    up: Vector
    radius: float
    # A free normal need not be square to the tangent.
    leans: bool = False


@dataclass
class Channel:
    """The roll or the scale along a segment."""

    first: float
    last: float
    eased: bool = False
    # These are added at Blender's samples, which are evenly spaced in the parameter.
    corrections: Sequence[float] = ()

    def at(self, t: float) -> float:
        share = t * t * (3 - 2 * t) if self.eased else t
        value = self.first * (1 - share) + self.last * share
        if self.corrections:
            steps = len(self.corrections) - 1
            step = min(int(t * steps), steps - 1)
            before, after = self.corrections[step : step + 2]
            value += before + (after - before) * (t * steps - step)
        return value


@dataclass
class Cubic:
    """A Bézier curve that covers one of Blender's segments from `start` to `end`."""

    points: list[Vector]
    roll: Channel
    scale: Channel
    # Blender draws it as this many chords.
    chords: int = 1
    start: float = 0.0
    end: float = 1.0

    def at(self, t: float) -> Vector:
        a, b, c, d = self.points
        return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d

    def tangent(self, t: float) -> Vector:
        a, b, c, d = self.points
        velocity = (1 - t) ** 2 * (b - a) + 2 * t * (1 - t) * (c - b) + t**2 * (d - c)
        # A handle of no length leaves the direction to the next control point.
        choices = (velocity, c - a if t < 0.5 else d - b, d - a, b - a)
        return next((choice for choice in choices if choice.length), velocity).normalized()

    def value(self, channel: Channel, t: float) -> float:
        return channel.at(self.start + (self.end - self.start) * t)

    def stations(self) -> list[float]:
        """Gives the parameters of Blender's samples, with both ends."""
        return [step / self.chords for step in range(self.chords + 1)]

    def distances(self, steps: int) -> list[float]:
        points = [self.at(step / steps) for step in range(steps + 1)]
        return list(accumulate(((b - a).length for a, b in pairwise(points)), initial=0.0))

    def split(self, t: float) -> list[Cubic]:
        a, b, c, d = self.points
        ab, bc, cd = a.lerp(b, t), b.lerp(c, t), c.lerp(d, t)
        middle, at, chords = self.at(t), self.start + (self.end - self.start) * t, round(self.chords * t)
        return [
            replace(self, points=[a, ab, ab.lerp(bc, t), middle], end=at, chords=max(chords, 1)),
            replace(self, points=[middle, bc.lerp(cd, t), cd, d], start=at, chords=max(self.chords - chords, 1)),
        ]

    def backwards(self) -> Cubic:
        """Gives a whole segment of a flat curve, which has no roll, from its other end."""
        scale = replace(self.scale, first=self.scale.last, last=self.scale.first)
        return replace(self, points=self.points[::-1], scale=scale)

    def strays(self) -> bool:
        """Blender blends tilt and radius by parameter, and splinebend by distance."""
        steps = STEPS * math.ceil(self.chords / STEPS) if self.is_corrected() else STEPS
        distances = self.distances(steps)
        for channel in (self.roll, self.scale):
            start, end = self.value(channel, 0), self.value(channel, 1)
            allowed = TOLERANCE * (1 if channel is self.roll else max(abs(start), abs(end)))
            for step, distance in enumerate(distances[:-1]):
                blended = start + (end - start) * distance / (distances[-1] or 1)
                if abs(blended - self.value(channel, step / steps)) > allowed:
                    return True
        return False

    def is_corrected(self) -> bool:
        return bool(self.roll.corrections or self.scale.corrections)

    def refined(self, halvings: int = MAX_HALVINGS) -> list[Cubic]:
        if not halvings or not self.strays():
            return [self]
        # Corrections have kinks at the samples, so a node does most good on one.
        t = self.chords // 2 / self.chords if self.is_corrected() and self.chords > 1 else 0.5
        return [part for half in self.split(t) for part in half.refined(halvings - 1)]

    def is_coarse(self) -> bool:
        allowed = COARSE * self.distances(STEPS)[-1]
        for start, end in pairwise(self.stations()):
            a, b = self.at(start), self.at(end)
            for share in (0.25, 0.5, 0.75):
                offset = self.at(start + (end - start) * share) - a
                if across(offset, (b - a).normalized()).length > allowed:
                    return True
        return False


@dataclass
class Spline:
    """A spline as Blender has it, in the scene file's space."""

    # There are none if it is not made of cubics, as with NURBS.
    cubics: list[Cubic]
    samples: list[Sample]
    closed: bool
    stays_level: bool
    is_traced: bool = False


def neighbours(items: Sequence[Item], closed: bool) -> list[tuple[Item, Item]]:
    return list(pairwise([*items, *items[: int(closed)]]))


def straight(a: Vector, d: Vector) -> list[Vector]:
    return [a, a.lerp(d, 1 / 3), d.lerp(a, 1 / 3), d]


def across(vector: Vector, direction: Vector) -> Vector:
    return vector - vector.dot(direction) * direction


def wrapped(angle: float) -> float:
    return math.remainder(angle, math.tau)


def angle_about(tangent: Vector, first: Vector, second: Vector) -> float:
    first, second = across(first, tangent), across(second, tangent)
    return math.atan2(first.cross(second).dot(tangent), first.dot(second))


def carried(up: Vector, old: Vector, new: Vector) -> Vector:
    """Turns an up by the shortest rotation between two tangents. A full reversal leaves it alone."""
    middle = old + new
    if middle.length > PARALLEL:
        up = up - 2 * up.dot(new) / middle.length_squared * middle
    return across(up, new).normalized()


def halfway(incoming: Vector, outgoing: Vector) -> Vector:
    middle = incoming + outgoing
    return middle.normalized() if middle.length > PARALLEL else outgoing


# Reading Blender's objects.


@contextmanager
def temporary(blocks: Any, block: Any) -> Iterator[Any]:
    try:
        yield block
    finally:
        blocks.remove(block)


@contextmanager
def probe(blocks: Any, source: Any) -> Iterator[Any]:
    """Yields an object whose nodes pass on the source's geometry.

    While it exists, Blender evaluates the source even if that is hidden.
    """
    with (
        temporary(bpy.data.node_groups, bpy.data.node_groups.new("probe", "GeometryNodeTree")) as tree,
        temporary(blocks, blocks.new("probe")) as data,
        temporary(bpy.data.objects, bpy.data.objects.new("probe", data)) as holder,
    ):
        if hasattr(tree, "interface"):
            tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        else:
            tree.outputs.new("NodeSocketGeometry", "Geometry")
        info = tree.nodes.new("GeometryNodeObjectInfo")
        info.inputs["Object"].default_value = source
        output = tree.nodes.new("NodeGroupOutput")
        tree.links.new(info.outputs["Geometry"], output.inputs[0])
        append_node(tree, "GeometryNodeRealizeInstances")
        holder.modifiers.new("probe", "NODES").node_group = tree
        bpy.context.scene.collection.objects.link(holder)
        yield holder


def append_node(tree: Any, kind: str) -> Any:
    """Passes a tree's geometry through one more node."""
    result = next(node for node in tree.nodes if node.type == "GROUP_OUTPUT").inputs[0]
    node = tree.nodes.new(kind)
    tree.links.new(result.links[0].from_socket, node.inputs[0])
    tree.links.new(node.outputs[0], result)
    return node


def store(tree: Any, name: str, kind: str, field: Any) -> None:
    node = append_node(tree, "GeometryNodeStoreNamedAttribute")
    node.data_type, node.domain, node.inputs["Name"].default_value = kind, "POINT", name
    # Blender 3 has a socket of this name for each type.
    tree.links.new(field, next(socket for socket in node.inputs if socket.name == "Value" and socket.enabled))


def evaluated(source: Any) -> Any:
    return source.evaluated_get(bpy.context.evaluated_depsgraph_get())


def attribute(data: Any, name: str, default: Any = None) -> defaultdict[int, Any]:
    """Blender leaves out an attribute that has its default everywhere."""
    items = data.attributes[name].data if name in data.attributes else []
    values = (item.vector.copy() if hasattr(item, "vector") else item.value for item in items)
    return defaultdict(lambda: default, enumerate(values))


def control_points(spline: Any) -> list[Any]:
    return list(spline.bezier_points if spline.type == "BEZIER" else spline.points)


def remove_shape_keys(owner: Any) -> None:
    if owner.data.shape_keys:
        name = owner.data.shape_keys.name
        owner.shape_key_clear()
        # Blender 3 counts one user too many on a copy's keys, and so keeps them.
        if left := bpy.data.shape_keys.get((name, None)):
            bpy.data.batch_remove([left])


def curve_samples(data: Any, matrix: Matrix) -> dict[int, list[Sample]]:
    """Extrudes a spare copy of a curve into ribbons, whose rungs have the Curve modifier's frames."""
    data.bevel_mode, data.bevel_depth, data.bevel_object, data.taper_object = "ROUND", 0, None, None
    data.bevel_factor_start, data.bevel_factor_end = 0, 1
    data.bevel_factor_mapping_start = data.bevel_factor_mapping_end = "RESOLUTION"
    data.extrude, data.offset, data.use_fill_caps = RIBBON_WIDTH / 2, 0, False
    data.fill_mode = "NONE" if data.dimensions == "2D" else "FULL"

    def rungs(radii: Iterable[float] = ()) -> list[tuple[Vector, Vector]]:
        for spline, radius in zip(data.splines, radii):
            for point in control_points(spline):
                point.radius = radius
        mesh = ribbon.to_mesh()
        ends = [vertex.co.copy() for vertex in mesh.vertices] if mesh else []
        return [(low, (high - low) / RIBBON_WIDTH) for low, high in zip(ends[::2], ends[1::2])]

    with temporary(bpy.data.objects, bpy.data.objects.new("ribbon", data)) as ribbon:
        # The points have their shape keys applied already.
        remove_shape_keys(ribbon)
        sized = rungs()
        centres = rungs([0] * len(data.splines))
        # A rung's length now tells which spline it is from, and no radius of 0 hides its direction.
        numbered = rungs(range(1, len(data.splines) + 1))
        # An offset moves each rung to the left.
        data.offset = RIBBON_WIDTH
        moved = rungs()
    samples, turn = defaultdict(list), matrix.to_3x3()
    for (_, size), (centre, _), (foot, up), (moved_foot, _) in zip(sized, centres, numbered, moved, strict=True):
        radius = size.dot(up.normalized()) if data.use_radius else 1.0
        tangent = (turn @ (moved_foot - foot).cross(up)).normalized()
        samples[round(up.length) - 1].append(Sample(matrix @ centre, tangent, turn @ up, radius))
    return samples


def curve_cubics(spline: Any, matrix: Matrix) -> list[Cubic]:
    if spline.type == "NURBS":
        return []
    data, points = spline.id_data, control_points(spline)
    if spline.type == "BEZIER" and spline.use_cyclic_u:
        # The Curve modifier starts such a loop at its last point.
        points.insert(0, points.pop())
    sign = math.copysign(1, matrix.determinant()) if data.dimensions == "3D" else 0
    cubics = []
    for first, last in neighbours(points, spline.use_cyclic_u):
        shape, curved = straight(first.co.xyz, last.co.xyz), False
        if spline.type == "BEZIER":
            shape[1:3] = first.handle_right, last.handle_left
            curved = not first.handle_right_type == last.handle_left_type == "VECTOR"
        roll = Channel(sign * first.tilt, sign * last.tilt, curved and spline.tilt_interpolation == "EASE")
        scale = Channel(first.radius, last.radius, curved and spline.radius_interpolation == "EASE")
        scale = scale if data.use_radius else Channel(1, 1)
        cubics.append(Cubic([matrix @ point for point in shape], roll, scale, spline.resolution_u if curved else 1))
    return cubics


def read_curve(source: Any, matrix: Matrix) -> list[Spline]:
    """Reads a Curve object after its shape keys, and the modifiers that move its control points."""
    deformed = evaluated(source).to_curve(bpy.context.evaluated_depsgraph_get(), apply_modifiers=True)
    with temporary(bpy.data.curves, deformed.copy()) as data:
        evaluated(source).to_curve_clear()
        cubics = [curve_cubics(spline, matrix) for spline in data.splines]
        samples = curve_samples(data, matrix)
        return [
            Spline(cubics[number], samples[number], spline.use_cyclic_u, data.twist_mode == "Z_UP")
            for number, spline in enumerate(data.splines)
        ]


def curves_samples(source: Any, matrix: Matrix, radius_factor: float | None) -> dict[int, list[Sample]]:
    """With no factor, every radius is 1."""
    with probe(bpy.data.meshes, source) as holder:
        tree = holder.modifiers[0].node_group
        store(tree, "probe_curve", "FLOAT", tree.nodes.new("GeometryNodeCurveOfPoint").outputs["Curve Index"])
        store(tree, "probe_radius", "FLOAT", tree.nodes.new("GeometryNodeInputRadius").outputs[0])
        # A mesh that the source also makes must not add its vertices.
        parts = append_node(tree, "GeometryNodeSeparateComponents")
        tree.links.new(parts.outputs["Curve"], parts.outputs[0].links[0].to_socket)
        points = append_node(tree, "GeometryNodeCurveToPoints")
        points.mode = "EVALUATED"
        store(tree, "probe_normal", "FLOAT_VECTOR", points.outputs["Normal"])
        store(tree, "probe_tangent", "FLOAT_VECTOR", points.outputs["Tangent"])
        append_node(tree, "GeometryNodePointsToVertices")
        mesh = evaluated(holder).data
        numbers, radii, normals, tangents = (
            attribute(mesh, f"probe_{name}") for name in ("curve", "radius", "normal", "tangent")
        )
        samples, turn = defaultdict(list), matrix.to_3x3()
        for index, vertex in enumerate(mesh.vertices):
            # The normal of a level curve with no tilt points to its right.
            tangent, up = (turn @ tangents[index]).normalized(), turn @ normals[index].cross(tangents[index])
            radius = 1.0 if radius_factor is None else radii[index] * radius_factor
            leans = abs(normals[index].dot(tangents[index])) > TWIST_NOISE
            samples[round(numbers[index])].append(Sample(matrix @ vertex.co, tangent, up, radius, leans))
        return samples


def read_curves(source: Any, matrix: Matrix) -> list[Spline]:
    """Reads a Curves object after its modifiers."""
    with probe(bpy.data.hair_curves, source) as holder:
        data = evaluated(holder).data
        starts = [*(curve.first_point_index for curve in data.curves), len(data.points)]
        ranges = [range(start, end) for start, end in pairwise(starts)]
        kinds, cyclic = attribute(data, "curve_type", CATMULL_ROM), attribute(data, "cyclic", False)
        resolutions, normal_modes = attribute(data, "resolution", DEFAULT_RESOLUTION), attribute(data, "normal_mode")
        positions, tilts, radii = attribute(data, "position"), attribute(data, "tilt", 0), attribute(data, "radius", 1)
        lefts, rights = attribute(data, "handle_left"), attribute(data, "handle_right")
        left_types, right_types = attribute(data, "handle_type_left"), attribute(data, "handle_type_right")
        # This radius is a length, so the object's scale applies to it.
        factor = abs(matrix.determinant()) ** (1 / 3) if "radius" in data.attributes else None
    sign = math.copysign(1, matrix.determinant())

    def cubic(number: int, first: int, last: int) -> Cubic:
        indices, kind = ranges[number], kinds[number]
        shape, curved = straight(positions[first], positions[last]), kind != POLY
        if kind == BEZIER:
            shape[1:3] = rights[first], lefts[last]
            curved = not right_types[first] == left_types[last] == VECTOR_HANDLE
        elif kind == CATMULL_ROM:
            before = first - 1 if first != indices[0] else indices[-1] if cyclic[number] else first
            after = last + 1 if last != indices[-1] else indices[0] if cyclic[number] else last
            shape[1] = positions[first] + (positions[last] - positions[before]) / 6
            shape[2] = positions[last] - (positions[after] - positions[first]) / 6
        roll = Channel(sign * tilts[first], sign * tilts[last])
        scale = Channel(radii[first] * (factor or 1), radii[last] * (factor or 1))
        return Cubic([matrix @ point for point in shape], roll, scale, max(resolutions[number], 1) if curved else 1)

    samples = curves_samples(source, matrix, factor)
    splines = []
    for number, indices in enumerate(ranges):
        pairs = [] if kinds[number] == NURBS else neighbours(indices, cyclic[number])
        cubics = [cubic(number, first, last) for first, last in pairs]
        splines.append(Spline(cubics, samples[number], cyclic[number], normal_modes[number] == Z_UP_NORMALS))
    return splines


def unfollowed_modifiers(source: Any) -> Iterator[str]:
    """Warns of what changes a Curve object on screen, but not the path that the Curve modifier follows."""
    modifiers = [modifier for modifier in source.modifiers if modifier.show_viewport]
    deforming = next((index for index, found in enumerate(modifiers) if found.type not in DEFORMERS), len(modifiers))
    # A modifier that moves control points makes those above it do so too.
    on_spline = [found.type in ALWAYS_ON_SPLINE or found.use_apply_on_spline for found in modifiers[:deforming]]
    followed = max((count for count, is_on in enumerate(on_spline, 1) if is_on), default=0)
    for index, modifier in enumerate(modifiers[followed:], followed):
        if index < deforming:
            remedy = "turn on its Apply on Spline"
        elif modifier.type in DEFORMERS:
            remedy = f'move it above "{modifiers[deforming].name}", with Apply on Spline on'
        else:
            remedy = "if it shapes the path, convert a copy to a mesh and back with Object > Convert"
        yield f'the modifier "{modifier.name}" is left out, as it is for a Curve modifier; {remedy}'
    if source.parent and source.parent_type in DEFORMERS and not followed:
        yield "its parent's deformation is left out, as it is for a Curve modifier; use a modifier with Apply on Spline"


# Matching the cubics to Blender's samples.


def passes_through(cubics: list[Cubic], samples: list[Sample], closed: bool) -> bool:
    if not cubics or sum(cubic.chords for cubic in cubics) + (not closed) != len(samples):
        return False
    positions = (sample.position for sample in samples)
    for cubic in cubics:
        allowed = ROUNDING * max(point.length for point in cubic.points)
        if any((cubic.at(t) - position).length > allowed for t, position in zip(cubic.stations()[:-1], positions)):
            return False
    return True


def turned_round(cubics: list[Cubic]) -> list[Cubic]:
    """Blender reverses a flat loop's list of samples, so the new start is one chord from the old."""
    first, *others = [cubic.backwards() for cubic in reversed(cubics)]
    if first.chords == 1:
        return [*others, first]
    skipped, rest = first.split(1 / first.chords)
    return [rest, *others, skipped]


def legs_of(samples: list[Sample], closed: bool) -> list[Vector]:
    return [(b.position - a.position).normalized() for a, b in neighbours(samples, closed)]


def traced(samples: list[Sample], closed: bool) -> list[Cubic]:
    """Draws a smooth line through the samples."""
    legs = legs_of(samples, closed)
    # An end or a corner has no tangent of its own.
    smooth = [halfway(a, b) if a.dot(b) > math.cos(CORNER) else None for a, b in neighbours(legs, closed)]
    tangents = [*smooth[-1:], *smooth] if closed else [None, *smooth, None]
    cubics = []
    for (first, last), leg, (start, end) in zip(neighbours(samples, closed), legs, pairwise(tangents)):
        # There the chord's other tangent is mirrored, which makes an arc.
        leaving = start or (-end.reflect(leg) if end else leg)
        arriving = end or (-start.reflect(leg) if start else leg)
        reach = (last.position - first.position).length / 3
        points = [first.position, first.position + leaving * reach, last.position - arriving * reach, last.position]
        scale = Channel(round(first.radius, RADIUS_DECIMALS), round(last.radius, RADIUS_DECIMALS))
        cubics.append(Cubic(points, Channel(0, 0), scale))
    return cubics


def matched(spline: Spline) -> Spline:
    """Gives a spline whose cubics meet its samples in order."""
    # Blender merges repeated points.
    cubics = [cubic for cubic in spline.cubics if any(point != cubic.points[0] for point in cubic.points)]
    choices = [cubics, turned_round(cubics)] if cubics and spline.closed else [cubics]
    choices = [choice for choice in choices if passes_through(choice, spline.samples, spline.closed)]
    if choices:
        return replace(spline, cubics=min(choices, key=lambda choice: total_miss(choice, spline.samples)))
    samples = [a for a, b in neighbours(spline.samples, spline.closed) if a.position[:] != b.position[:]]
    samples += [] if spline.closed else spline.samples[-1:]
    return replace(spline, cubics=traced(samples, spline.closed), samples=samples, is_traced=True)


def total_miss(cubics: list[Cubic], samples: list[Sample]) -> float:
    points = (cubic.at(t) for cubic in cubics for t in cubic.stations()[:-1])
    return sum(float((point - sample.position).length) for point, sample in zip(points, samples))


def level_frame(tangent: Vector, up: Vector) -> Quaternion:
    level = across(up, tangent).normalized()
    return Matrix((tangent, level, tangent.cross(level))).transposed().to_quaternion()


def can_stay_level(spline: Spline, up: Vector) -> bool:
    """Tells whether splinebend's level frame can stand for Blender's."""
    # It has no meaning where a spline runs along its up, or tips over it.
    for cubic in spline.cubics:
        headings = [across(cubic.tangent(step / STEPS), up) for step in range(STEPS + 1)]
        if any(a.dot(b) < 0 or min(a.length, b.length) < PARALLEL for a, b in pairwise(headings)):
            return False
    # Blender levels a corner's bisector, while splinebend goes halfway between the two sides' frames.
    for before, after in neighbours(spline.cubics, spline.closed):
        incoming, outgoing = before.tangent(1), after.tangent(0)
        if (incoming + outgoing).length > PARALLEL:
            ours = level_frame(incoming, up).slerp(level_frame(outgoing, up), 0.5)
            if abs(wrapped(ours.rotation_difference(level_frame(halfway(incoming, outgoing), up)).angle)) > TWIST_NOISE:
                return False
    return True


def sample_frames(spline: Spline) -> list[tuple[Vector, Vector | None]]:
    """Gives each sample's tangent and up. It has no up where Blender's frame does not face along the spline."""
    legs = legs_of(spline.samples, spline.closed)
    around = [legs[-1], *legs] if spline.closed else [legs[0], *legs, legs[-1]]
    tangents = [cubic.tangent(t) for cubic in spline.cubics for t in cubic.stations()[:-1]]
    tangents.append(spline.cubics[-1].tangent(1))
    frames: list[tuple[Vector, Vector | None]] = []
    for sample, (before, after), tangent in zip(spline.samples, pairwise(around), tangents):
        # Blender takes some tangents from the chords, and others from the handles.
        bisector = halfway(before, after)
        faces_along = max(sample.tangent.dot(bisector), sample.tangent.dot(tangent)) > math.cos(ASKEW)
        has_up = across(sample.up.normalized(), sample.tangent).length > PARALLEL
        frames.append((sample.tangent, sample.up) if faces_along and has_up else (bisector, None))
    return frames


def untwisted_ups(spline: Spline, tangents: list[Vector], first_up: Vector) -> list[Vector]:
    """Gives the ups of splinebend's minimal-twist frame at those tangents."""
    tangent = first_tangent = spline.cubics[0].tangent(0)
    up = first_up
    ups, distances = [carried(up, tangent, tangents[0])], [0.0]
    for cubic in spline.cubics:
        stride = math.ceil(TRANSPORT_STEPS / cubic.chords)
        steps, start = stride * cubic.chords, distances[-1]
        for step, distance in enumerate(cubic.distances(steps)):
            new = cubic.tangent(step / steps)
            up, tangent = carried(up, tangent, new), new
            if step and step % stride == 0:
                ups.append(carried(up, tangent, tangents[len(ups)]))
                distances.append(start + distance)
    # A loop spreads the angle by which it misses its start.
    miss = angle_about(first_tangent, carried(up, tangent, first_tangent), first_up) if spline.closed else 0
    return [Quaternion(axis, miss * at / distances[-1]) @ up for axis, up, at in zip(tangents, ups, distances)]


def correct(spline: Spline, name: str, wanted: list[float], allowed: float) -> None:
    """Makes the roll or the scale meet the wanted value at each sample, unless it nearly does already."""
    starts = accumulate((cubic.chords for cubic in spline.cubics), initial=0)
    misses = [
        [wanted[start + step] - cubic.value(getattr(cubic, name), t) for step, t in enumerate(cubic.stations())]
        for cubic, start in zip(spline.cubics, starts)
    ]
    if max(abs(miss) for some in misses for miss in some) <= allowed:
        return
    for cubic, corrections in zip(spline.cubics, misses):
        # A segment that `turned_round` has split has corrections only over this part of it.
        skipped = round(cubic.start * cubic.chords / (cubic.end - cubic.start))
        left = round((1 - cubic.end) * cubic.chords / (cubic.end - cubic.start))
        padded = [corrections[0]] * skipped + corrections + [corrections[-1]] * left
        setattr(cubic, name, replace(getattr(cubic, name), corrections=padded))


def flips(spline: Spline) -> bool:
    """Where a frame turns right over between two samples, rounding decides which way round Blender takes it."""
    rolls = (cubic.roll.corrections for cubic in spline.cubics)
    return any(abs(wrapped(b - a)) > FLIP for corrections in rolls for a, b in pairwise(corrections))


def fit_frames(spline: Spline, up: Vector) -> Vector:
    """Corrects the frame, roll and scale to Blender's, and returns the up for the first node."""
    frames, radii = sample_frames(spline), [sample.radius for sample in spline.samples]
    if spline.closed:
        frames, radii = [*frames, frames[0]], [*radii, radii[0]]
    tangents = [tangent for tangent, _ in frames]
    tilts = [spline.cubics[0].value(spline.cubics[0].roll, 0)]
    tilts += [cubic.value(cubic.roll, t) for cubic in spline.cubics for t in cubic.stations()[1:]]

    def twists(plain_ups: list[Vector]) -> list[float]:
        """Gives the roll that Blender adds to the tilt. A broken frame takes its neighbour's."""
        found = [
            angle_about(tangent, plain, wanted) - tilt if wanted else None
            for (tangent, wanted), plain, tilt in zip(frames, plain_ups, tilts, strict=True)
        ]
        last = wrapped(next((twist for twist in found if twist is not None), 0))
        unwrapped = []
        for twist, (before, tilt) in zip(found, pairwise([tilts[0], *tilts])):
            if twist is not None:
                # Blender turns the short way between samples. Half a turn is a tie, which the tilt settles.
                near = last + before - tilt + math.copysign(TOLERANCE, tilt - before)
                last = near + wrapped(twist - near)
            unwrapped.append(last)
        return unwrapped

    spline.stays_level = spline.stays_level and can_stay_level(spline, up)
    if spline.stays_level:
        extra = twists([up] * len(frames))
    else:
        tangent = spline.cubics[0].tangent(0)
        is_vertical = across(up, tangent).length < PARALLEL
        start = across(tangent.orthogonal() if is_vertical else up, tangent).normalized()
        extra = twists(untwisted_ups(spline, tangents, start))
        # The first node's up takes the twist that is there from the start.
        if is_vertical or (abs(extra[0]) > TOLERANCE and max(map(abs, extra)) > TWIST_NOISE):
            up = Quaternion(tangent, extra[0]) @ start
            extra = [twist - extra[0] for twist in extra]
    correct(spline, "roll", [tilt + twist for tilt, twist in zip(tilts, extra)], TWIST_NOISE)
    correct(spline, "scale", radii, TOLERANCE * max(map(abs, radii)))
    return up


# Writing the scene.


def rounded(values: Iterable[float]) -> list[float]:
    """Blender's numbers have seven digits."""
    return [float(f"{value:.8g}") + 0.0 for value in values]


def node(before: Cubic | None, after: Cubic | None) -> Keys:
    cubic, t = (after, 0) if after else (before, 1)
    assert cubic
    position = cubic.at(t)
    keys: Keys = {"position": rounded(position)}
    if before:
        keys["handle_in"] = rounded(before.points[2] - position)
    if after:
        keys["handle_out"] = rounded(after.points[1] - position)
    roll, scale = rounded([math.degrees(cubic.value(cubic.roll, t)), cubic.value(cubic.scale, t)])
    if roll:
        keys["roll"] = roll
    if scale != 1:
        keys["scale"] = scale
    return keys


def spline_keys(spline: Spline, up: Vector) -> Keys:
    cubics = [part for cubic in spline.cubics for part in cubic.refined()]
    first, last = cubics[0], cubics[-1]
    nodes = [node(before, after) for before, after in pairwise([None, *cubics, None])]
    if spline.closed and abs(last.value(last.roll, 1) - first.value(first.roll, 0)) < math.pi:
        nodes = [node(last, first), *nodes[1:-1]]
    elif spline.closed:
        # The loop has gained whole turns, and roll can drop them only at a repeated node.
        nodes[0]["handle_in"] = nodes[-1]["handle_out"] = [0, 0, 0]
    if rounded(up) != [0, 1, 0]:
        for keys in nodes if spline.stays_level else nodes[:1]:
            keys["up"] = rounded(up)
    return {"closed": spline.closed, "frame": "up" if spline.stays_level else "minimal-twist", "nodes": nodes}


def is_distorted(matrix: Matrix) -> bool:
    axes = matrix.to_3x3().col
    allowed = TOLERANCE * axes[0].length_squared
    return any(max(abs(a.dot(b)), abs(a.length_squared - b.length_squared)) > allowed for a, b in combinations(axes, 2))


def differences(spline: Spline, distorted: bool) -> Iterator[str]:
    """Warns of what Blender shows of a fitted spline, but a scene cannot."""
    if not spline.is_traced and any(cubic.is_coarse() for cubic in spline.cubics):
        yield "is exported smooth, but its low resolution gives it corners in Blender; raise the resolution"
    if any(sample.leans for sample in spline.samples):
        yield "has free normals that lean along it, and are exported upright; make them square to the tangent"
    # Uneven scale has a warning of its own, and would be the cause of these.
    if distorted:
        return
    if any(up is None for _, up in sample_frames(spline)):
        yield (
            "has points where Blender turns a mesh askew, which the export does not; "
            "use Minimum twist, give handles some length, round any hairpin, and turn on Endpoint for NURBS"
        )
    elif flips(spline):
        yield "flips over in Blender, and may flip the other way here; use Minimum twist"


def object_splines(name: str, source: Any, matrix: Matrix, warnings: list[str]) -> Keys:
    if source.type == "CURVE":
        warnings += [f"{name}: {warning}" for warning in unfollowed_modifiers(source)]
    if is_distorted(matrix):
        warnings.append(f"{name}: its uneven scale shapes the path but not the mesh; use Object > Apply > Scale")
    # An object that is scaled to be flat has no Z axis left.
    up = (matrix.col[2].xyz if matrix.col[2].xyz.length else Y_UP_FROM_Z_UP.col[2].xyz).normalized()
    found = read_curve(source, matrix) if source.type == "CURVE" else read_curves(source, matrix)
    if not found:
        warnings.append(f"{name} is left out, as it has no curves; add one, or turn off any modifier that removes them")
    splines = {}
    for number, spline in enumerate(map(matched, found), 1):
        spline_name = name if len(found) == 1 else f"{name}/{number}"
        if not spline.cubics:
            warnings.append(f"{spline_name} is left out, as it has no length; give it more points, or delete it")
            continue
        splines[spline_name] = spline_keys(spline, fit_frames(spline, up))
        warnings += [f"{spline_name} {warning}" for warning in differences(spline, is_distorted(matrix))]
    return splines


def holds_curves(source: Any) -> bool:
    return source.type in CURVE_OBJECTS or any(map(holds_curves, instanced(source)))


def instanced(source: Any) -> list[Any]:
    collection = source.instance_collection if source.instance_type == "COLLECTION" else None
    return list(collection.all_objects) if collection else []


def splines_of(objects: Iterable[Any], space: Matrix, prefix: str, warnings: list[str]) -> Keys:
    splines: Keys = {}
    for source in [found for found in objects if holds_curves(found)]:
        name = prefix + source.name_full
        with probe(bpy.data.meshes, source):
            matrix = space @ evaluated(source).matrix_world
            if source.type in CURVE_OBJECTS:
                splines |= object_splines(name, source, matrix, warnings)
        if members := instanced(source):
            origin = Matrix.Translation(-source.instance_collection.instance_offset)
            splines |= splines_of(members, matrix @ origin, f"{name}/", warnings)
    return splines


@contextmanager
def edits_applied() -> Iterator[None]:
    """Edit mode keeps its changes, and hides shape keys, until it is left."""
    editing = bpy.context.mode in ("EDIT_CURVE", "EDIT_CURVES")
    if editing:
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if editing:
            bpy.ops.object.mode_set(mode="EDIT")


def export(path: Path, objects: Iterable[Any]) -> list[str]:
    """Returns warnings. A scene already at the path keeps its meshes, bends and other splines."""
    warnings: list[str] = []
    with edits_applied():
        splines = splines_of(objects, Y_UP_FROM_Z_UP, "", warnings)
    if not splines:
        raise ValueError("; ".join([*warnings, "there is no curve to export"]))
    scene = {"version": 1, "meshes": {}, "splines": {}, "bends": []}
    if path.exists():
        scene = json.loads(path.read_bytes())
        if not isinstance(scene, dict) or scene.get("version") not in (1, 2):
            raise ValueError(f"{path} is not a scene of version 1 or 2; choose another file")
    kept: Any = scene.get("splines", {})
    scene["splines"] = {**kept, **splines}
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    draft.write_text(json.dumps(scene, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    draft.replace(path)
    return warnings


class ExportSplinebend(bpy.types.Operator, ExportHelper):  # type: ignore[misc]
    """Export the selected curves, or all of them if none is selected"""

    bl_idname = "export_scene.splinebend"
    bl_label = "Export splinebend scene"
    filename_ext = ".json"

    def execute(self, context: Any) -> set[str]:
        selected = [found for found in context.selected_objects if holds_curves(found)]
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

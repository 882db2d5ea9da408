#!/usr/bin/env python3
"""Writes root.glb beside this script: a straight length of ridged bark along +X, of radius 1."""

import json
import math
import struct
from pathlib import Path

LENGTH = 12.0
RINGS = 170
SIDES = 49
# Linear RGB.
FURROW = (0.045, 0.022, 0.012)
RIDGE = (0.36, 0.20, 0.10)

Vector = tuple[float, float, float]


def relief(x: float, angle: float) -> float:
    """The height of the bark, from 0 in a furrow to 1 on a ridge."""
    wander = 0.22 * math.sin(1.3 * x + 2 * angle) + 0.10 * math.sin(3.1 * x - 3 * angle)
    ridges = math.pow(abs(math.sin(3.5 * (angle + wander))), 0.7)
    return ridges * (0.85 + 0.15 * math.sin(4.3 * x + 5 * angle))


def vertex(x: float, angle: float) -> tuple[Vector, float]:
    """A position, and its relief."""
    height = relief(x, angle)
    knots = 0.07 * math.sin(2.1 * x + angle) + 0.04 * math.sin(4.7 * x - 2 * angle)
    radius = 0.84 + 0.2 * height + knots
    return (x, radius * math.cos(angle), radius * math.sin(angle)), height


def colour(height: float) -> bytes:
    channels = (low + (high - low) * height for low, high in zip(FURROW, RIDGE))
    return bytes([*(round(255 * channel) for channel in channels), 255])


def triangles() -> list[int]:
    """The sides, then a fan at each end about the last two vertices."""
    indices = []
    for side in range(SIDES):
        following = (side + 1) % SIDES
        for ring in range(0, (RINGS - 1) * SIDES, SIDES):
            a, b = ring + side, ring + following
            indices += [a, b, b + SIDES, a, b + SIDES, a + SIDES]
        last = (RINGS - 1) * SIDES
        indices += [RINGS * SIDES, following, side]
        indices += [RINGS * SIDES + 1, last + side, last + following]
    return indices


def smooth_normals(positions: list[Vector], indices: list[int]) -> list[Vector]:
    """The mean of the triangles around each vertex, weighted by their angles at it."""
    sums = [[0.0, 0.0, 0.0] for _ in positions]
    for at, here in enumerate(indices):
        first = at - at % 3
        ahead, behind = (positions[indices[first + (at + step) % 3]] for step in (1, 2))
        u, v = ([end[i] - positions[here][i] for i in range(3)] for end in (ahead, behind))
        cross = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
        area = math.hypot(*cross)
        angle = math.atan2(area, sum(a * b for a, b in zip(u, v)))
        sums[here] = [total + angle * part / area for total, part in zip(sums[here], cross)]
    lengths = [math.hypot(*total) for total in sums]
    return [(x / length, y / length, z / length) for (x, y, z), length in zip(sums, lengths)]


def glb(positions: list[Vector], colours: bytes, indices: list[int]) -> bytes:
    arrays = [
        b"".join(struct.pack("<3f", *position) for position in positions),
        colours,
        struct.pack(f"<{len(indices)}H", *indices),
        b"".join(struct.pack("<3f", *normal) for normal in smooth_normals(positions, indices)),
    ]
    axes = list(zip(*struct.iter_unpack("<3f", arrays[0])))
    extent = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
    count = len(positions)
    binary = b"".join(arrays)
    primitive = {"attributes": {"POSITION": 0, "COLOR_0": 1, "NORMAL": 3}, "indices": 2, "material": 0}
    bark = {"metallicFactor": 0, "roughnessFactor": 0.65}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "root", "mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"name": "bark", "pbrMetallicRoughness": bark}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": count, **extent},
            {"bufferView": 1, "componentType": 5121, "type": "VEC4", "count": count, "normalized": True},
            {"bufferView": 2, "componentType": 5123, "type": "SCALAR", "count": len(indices)},
            {"bufferView": 3, "componentType": 5126, "type": "VEC3", "count": count},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": sum(map(len, arrays[:i])), "byteLength": len(array)}
            for i, array in enumerate(arrays)
        ],
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(binary), b"BIN\0") + binary
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def main() -> None:
    vertices = [
        vertex(LENGTH * ring / (RINGS - 1), math.tau * side / SIDES)
        for ring in range(RINGS)
        for side in range(SIDES)
    ]
    vertices += [((0.0, 0.0, 0.0), 1.0), ((LENGTH, 0.0, 0.0), 1.0)]
    positions = [position for position, _ in vertices]
    colours = b"".join(colour(height) for _, height in vertices)
    Path(__file__).with_name("root.glb").write_bytes(glb(positions, colours, triangles()))


if __name__ == "__main__":
    main()

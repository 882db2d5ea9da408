#!/usr/bin/env python3
"""Writes the gallery's two assets: the height map hills.png, and the wall tile bricks.obj."""

import math
import struct
import zlib
from itertools import pairwise
from pathlib import Path

HERE = Path(__file__).parent
PIXELS = 193

Point = tuple[float, float, float]


def height(u: float, v: float) -> float:
    """From 0 to 1, at fractions of the map's width and depth: one peak, a shoulder, and folds."""
    peak = 0.8 * math.exp(-((u - 0.62) ** 2 + (v - 0.2) ** 2) / 0.16)
    shoulder = 0.3 * math.exp(-((u - 0.12) ** 2 + (v - 0.35) ** 2) / 0.05)
    folds = 0.025 * math.sin(17 * u + 3 * math.sin(7 * v)) + 0.012 * math.sin(29 * v + 4 * math.cos(11 * u))
    return 0.05 + peak + shoulder + folds


def png() -> bytes:
    """Grey, 16 bits."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    steps = [index / (PIXELS - 1) for index in range(PIXELS)]
    rows = (struct.pack(f">x{PIXELS}H", *(round(0xFFFF * height(u, v)) for u in steps)) for v in steps)
    header = struct.pack(">IIBBBBB", PIXELS, PIXELS, 16, 0, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(b"".join(rows), 9)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)


def box(low: Point, high: Point) -> list[str]:
    """Its faces count back from its last vertex."""
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    vertices = ["v {:g} {:g} {:g}".format(*corner) for corner in corners]
    return vertices + ["f " + " ".join(str(index - 8) for index in face) for face in faces]


def bricks() -> str:
    """A wall 2 long in running bond, with one merlon. It starts below Y = 0, so that no slope shows under it."""
    lines = ["mtllib bricks.mtl", "s off", "usemtl mortar", *box((0, -1, -0.55), (2, 3.95, 0.55)), "usemtl stone"]
    joint = 0.03
    for course in range(-2, 10):
        borders = [0, 0.5, 1.5, 2] if course % 2 else [0, 1, 2]
        if course >= 8:
            borders = [0.5, 1.5]
        for start, end in pairwise(borders):
            # A half brick runs on into the next tile.
            left, right = (0 if course % 2 and x in (0, 2) else joint for x in (start, end))
            bottom = course / 2 - (joint if course >= 8 else -joint) * 2
            lines += box((start + left, bottom, -0.6), (end - right, course / 2 + 0.5, 0.6))
    return "\n".join(lines) + "\n"


(HERE / "hills.png").write_bytes(png())
(HERE / "bricks.obj").write_text(bricks())
(HERE / "bricks.mtl").write_text("newmtl stone\nKd 0.42 0.37 0.3\n\nnewmtl mortar\nKd 0.12 0.11 0.1\n")

"""Meshes and curves, as plugs carry them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from . import matrices


@dataclass(frozen=True)
class Mesh:
    points: list = field(default_factory=list)
    faces: list = field(default_factory=list)
    #: Red, green, blue and alpha of the painted corners, by face and vertex.
    colors: dict = field(default_factory=dict)
    #: The numbers of the soft edges.
    soft: set = field(default_factory=set)
    uvs: list = field(default_factory=list)
    #: An index into those for each corner, by face.
    mapped: dict = field(default_factory=dict)

    def moved(self, matrix) -> "Mesh":
        return replace(self, points=[matrices.apply(point, matrix) for point in self.points])

    def painted(self, vertices: dict) -> "Mesh":
        corners = ((face, vertex) for face, own in enumerate(self.faces) for vertex in own)
        colors = {
            corner: (*vertices[corner[1]], 1.0) for corner in corners if corner[1] in vertices
        }
        return replace(self, colors=self.colors | colors)

    @cached_property
    def edges(self) -> dict:
        """The number of each pair of vertices, lesser first."""
        numbers: dict = {}
        for face in self.faces:
            for pair in zip(face, [*face[1:], face[0]], strict=True):
                numbers.setdefault((min(pair), max(pair)), len(numbers))
        return numbers


@dataclass(frozen=True)
class Curve:
    degree: int
    #: 0 is open, 1 closed and 2 periodic, as in files.
    form: int
    knots: list
    #: Each with its weight.
    points: list

    def moved(self, matrix) -> "Curve":
        points = [(*matrices.apply(point, matrix), point[3]) for point in self.points]
        return replace(self, points=points)


def plane(width: float, height: float, columns: int, rows: int) -> Mesh:
    """Facing +Y, in rows that start at -X and +Z."""
    points = [
        (width * (column / columns - 0.5), 0.0, height * (0.5 - row / rows))
        for row in range(rows + 1)
        for column in range(columns + 1)
    ]
    firsts = (row * (columns + 1) + column for row in range(rows) for column in range(columns))
    return Mesh(points, [[at, at + 1, at + columns + 2, at + columns + 1] for at in firsts])


def cube(width: float, height: float, depth: float) -> Mesh:
    rings = [(-1, 1), (1, 1), (1, -1), (-1, -1)]
    points = [(x * width / 2, y * height / 2, z * depth / 2) for y, z in rings for x in (-1, 1)]
    faces = [[0, 1, 3, 2], [2, 3, 5, 4], [4, 5, 7, 6], [6, 7, 1, 0], [1, 7, 5, 3], [6, 0, 2, 4]]
    return Mesh(points, faces)

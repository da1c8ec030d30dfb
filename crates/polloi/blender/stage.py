"""What a USD stage shows on one frame, as Pixar's library composes and skins it.

Blender's own importer leaves instanced skeletons in their rest pose, so it is given no geometry.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pxr import Gf, Usd, UsdGeom, UsdShade, UsdSkel, Vt

Numbers: TypeAlias = NDArray[Any]

#: What a renderer draws. An instancer's prototypes need not be defined.
DRAWN = Usd.TraverseInstanceProxies(Usd.PrimDefaultPredicate)
PROTOTYPES = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimIsLoaded)
#: What the names of the ground's prims begin with, and its material where it has none.
GROUND = "ground"


@dataclass
class Primvar:
    interpolation: str
    values: Numbers


@dataclass(eq=False)
class Body:
    """A mesh in its pose, which many pieces may share."""

    name: str
    points: Numbers
    #: One for each point.
    normals: Numbers | None
    corner_counts: Numbers
    corners: Numbers
    #: The paths of materials. An empty one stands for none.
    materials: list[str]
    #: For each face, its place in `materials`.
    slots: Numbers
    primvars: dict[str, Primvar]


@dataclass
class Piece:
    body: Body
    #: To the stage's space, for row vectors.
    matrix: Numbers
    #: The primvars that have one value for all of it.
    values: dict[str, Numbers] = field(default_factory=dict)


class Frame:
    def __init__(self, stage: Usd.Stage, time: float):
        self.stage, self.time = stage, Usd.TimeCode(time)
        self.transforms, self.skins = UsdGeom.XformCache(self.time), UsdSkel.Cache()

    def matrix(self, prim: Usd.Prim) -> Numbers:
        return np.array(self.transforms.GetLocalToWorldTransform(prim))

    def camera(self, name: str) -> Gf.Camera | None:
        prim = self.stage.GetDefaultPrim().GetChild(name)
        return UsdGeom.Camera(prim).GetCamera(self.time) if prim else None

    def pieces(self, prim: Usd.Prim, wanted: Any = DRAWN) -> Iterator[Piece]:
        """All that is drawn at a prim and below it."""
        imageable = UsdGeom.Imageable(prim)
        if prim.IsA(UsdShade.Material) or (imageable and not self.is_drawn(imageable)):
            return
        if prim.IsA(UsdGeom.PointInstancer):
            yield from self.instances(UsdGeom.PointInstancer(prim))
        elif prim.IsA(UsdGeom.Mesh):
            yield from self.mesh(UsdGeom.Mesh(prim))
        else:
            if prim.IsA(UsdSkel.Root):
                self.skins.Populate(UsdSkel.Root(prim), wanted)
            for child in prim.GetFilteredChildren(wanted):
                yield from self.pieces(child, wanted)

    def is_drawn(self, prim: UsdGeom.Imageable) -> bool:
        is_hidden = prim.GetVisibilityAttr().Get(self.time) == "invisible"
        return not is_hidden and prim.GetPurposeAttr().Get() not in ("guide", "proxy")

    def instances(self, instancer: UsdGeom.PointInstancer) -> Iterator[Piece]:
        indices = np.array(instancer.GetProtoIndicesAttr().Get(self.time) or [], dtype=int)
        if not indices.size:
            return
        local = instancer.ComputeInstanceTransformsAtTime(
            self.time, self.time, instancer.IncludeProtoXform, instancer.IgnoreMask
        )
        matrices = np.array(local) @ self.matrix(instancer.GetPrim())
        mask = instancer.ComputeMaskAtTime(self.time) or [True] * indices.size
        primvars = self.primvars(instancer.GetPrim())
        each = {name: own for name, own in primvars.items() if own.interpolation != "constant"}
        paths = instancer.GetPrototypesRel().GetForwardedTargets()
        shown = np.flatnonzero(mask)
        prototypes = {own: self.prototype(paths[own]) for own in np.unique(indices[shown])}
        for at in shown:
            values = {name: own.values[at] for name, own in each.items()}
            for piece in prototypes[indices[at]]:
                yield Piece(piece.body, piece.matrix @ matrices[at], piece.values | values)

    def prototype(self, path: str) -> list[Piece]:
        """Its pieces, in its own space."""
        root = self.stage.GetPrimAtPath(path)
        inward = np.linalg.inv(self.matrix(root))
        return [replace(own, matrix=own.matrix @ inward) for own in self.pieces(root, PROTOTYPES)]

    def mesh(self, mesh: UsdGeom.Mesh) -> Iterator[Piece]:
        prim, time = mesh.GetPrim(), self.time
        points, counts = mesh.GetPointsAttr().Get(time), mesh.GetFaceVertexCountsAttr().Get(time)
        if not points or not counts:
            return
        points, normals, space = np.array(points), mesh.GetNormalsAttr().Get(time), prim
        is_smooth = normals and mesh.GetNormalsInterpolation() in ("vertex", "varying")
        normals = np.array(normals) if is_smooth else None
        skeleton = UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
        if skeleton and (skin := self.skins.GetSkinningQuery(prim)):
            joints = self.skins.GetSkelQuery(skeleton).ComputeSkinningTransforms(time)
            posed = skinned(skin, joints, points)
            # Skinning is linear, so the tip of a normal moves as a point does.
            normals = None if normals is None else skinned(skin, joints, points + normals) - posed
            points, space = posed, skeleton.GetPrim()

        unbound = GROUND if prim.GetName().startswith(GROUND) else ""
        materials, slots = [bound(prim) or unbound], np.zeros(len(counts), dtype=np.int32)
        for subset in UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets():
            slots[np.array(subset.GetIndicesAttr().Get(time) or [], dtype=int)] = len(materials)
            materials.append(bound(subset.GetPrim()))
        primvars = self.primvars(prim)
        constant = [name for name, own in primvars.items() if own.interpolation == "constant"]
        values = {name: primvars.pop(name).values[0] for name in constant}
        corners = np.array(mesh.GetFaceVertexIndicesAttr().Get(time))
        faces = np.array(counts), corners, materials, slots
        body = Body(prim.GetName(), points, normals, *faces, primvars)
        yield Piece(body, self.matrix(space), values)

    def primvars(self, prim: Usd.Prim) -> dict[str, Primvar]:
        """Those that are numbers, with a row for each element."""
        found = {}
        for own in UsdGeom.PrimvarsAPI(prim).FindPrimvarsWithInheritance():
            name = own.GetPrimvarName()
            if name.startswith("skel:") or own.GetElementSize() != 1:
                continue
            value = own.ComputeFlattened(self.time)
            values = np.array(value if own.GetTypeName().isArray else [value])
            if values.size and values.dtype.kind in "fiub":
                rows = values.reshape(len(values), -1).astype(np.float32)
                found[name] = Primvar(own.GetInterpolation(), rows)
        return found


def skinned(skin: UsdSkel.SkinningQuery, joints: Vt.Matrix4dArray, points: Numbers) -> Numbers:
    moved = Vt.Vec3fArray.FromNumpy(points)
    if not skin.ComputeSkinnedPoints(joints, moved):
        raise ValueError(f"USD cannot skin {skin.GetPrim().GetPath()}")
    return np.array(moved)


def bound(prim: Usd.Prim) -> str:
    material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("full")
    return str(material.GetPath()) if material else ""

"""What Pixar's USD makes of an export. Results are in metres, in the stage's own axes."""

from functools import cached_property
from pathlib import Path

import numpy as np
from pxr import Usd, UsdGeom, UsdSkel, UsdValidation


class Stage:
    def __init__(self, path: Path) -> None:
        self.stage = Usd.Stage.Open(str(path))
        self.metres = UsdGeom.GetStageMetersPerUnit(self.stage)
        self.skeletons = UsdSkel.Cache()
        self._instances = {}

    def prim(self, path: str) -> Usd.Prim:
        return self.stage.GetDefaultPrim().GetPrimAtPath(path)

    def complaints(self) -> list[str]:
        """Errors and warnings from every validator."""
        validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
        found = UsdValidation.ValidationContext(validators).Validate(self.stage)
        return [complaint.GetMessage() for complaint in found]

    @cached_property
    def instanced(self) -> dict[int, tuple[Usd.Prim, int]]:
        """Each far agent's instancer, and its place there."""
        found = {}
        for prim in self.stage.GetDefaultPrim().GetChildren():
            if instancer := UsdGeom.PointInstancer(prim):
                for index, agent in enumerate(instancer.GetIdsAttr().Get()):
                    assert agent not in found and not self.prim(f"agent{agent}")
                    found[agent] = prim, index
        return found

    def _read_instances(self, prim: Usd.Prim, frame: float):
        instancer = UsdGeom.PointInstancer(prim)
        matrices = instancer.ComputeInstanceTransformsAtTime(
            frame, frame, instancer.IncludeProtoXform, instancer.IgnoreMask
        )
        world = instancer.ComputeLocalToWorldTransform(frame)
        return np.array(matrices) @ np.array(world), instancer.GetProtoIndicesAttr().Get(frame)

    def instance(self, agent: int, frame: float) -> tuple[Usd.Prim, np.ndarray]:
        """A far agent's prototype, and the matrix from that to the world."""
        prim, index = self.instanced[agent]
        if (prim, frame) not in self._instances:
            self._instances[prim, frame] = self._read_instances(prim, float(frame))
        matrices, indices = self._instances[prim, frame]
        return prim.GetChild(f"pose{indices[index]}"), matrices[index]

    def _skeleton(self, root: Usd.Prim) -> UsdSkel.SkeletonQuery:
        self.skeletons.Populate(UsdSkel.Root(root), Usd.PrimDefaultPredicate)
        return self.skeletons.GetSkelQuery(UsdSkel.Skeleton(root.GetChild("skeleton")))

    def joints(self, agent: int, names: list[str], frames: np.ndarray) -> np.ndarray:
        """[frame, joint, 3]"""
        if agent in self.instanced:
            matrices = []
            for frame in frames:
                prototype, world = self.instance(agent, frame)
                query = self._skeleton(prototype.GetChild("rig"))
                matrices.append(np.array(query.ComputeJointSkelTransforms(float(frame))) @ world)
        else:
            query = self._skeleton(self.prim(f"agent{agent}"))
            caches = (UsdGeom.XformCache(float(frame)) for frame in frames)
            matrices = [query.ComputeJointWorldTransforms(own) for own in caches]
        order = [path.split("/")[-1] for path in query.GetJointOrder()]
        return np.array(matrices)[:, [order.index(name) for name in names], 3, :3] * self.metres

    def visible(self, agent: int, frames: np.ndarray) -> np.ndarray:
        if agent in self.instanced:
            prim, index = self.instanced[agent]
            masks = map(UsdGeom.PointInstancer(prim).ComputeMaskAtTime, map(float, frames))
            return np.array([not mask or mask[index] for mask in masks])
        body = UsdGeom.Imageable(self.prim(f"agent{agent}/body"))
        return np.array([body.ComputeVisibility(float(frame)) != "invisible" for frame in frames])

    def camera(self, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its world matrices, and its focal lengths in widths of the picture."""
        views = [UsdGeom.Camera(self.prim("shotCamera")).GetCamera(float(at)) for at in frames]
        matrices = np.array([view.transform for view in views])
        matrices[:, 3, :3] *= self.metres
        return matrices, np.array([view.focalLength / view.horizontalAperture for view in views])

    def points(self, path: str, frame: float) -> np.ndarray:
        """A mesh's points in the world, skinned if it belongs to an agent."""
        mesh = placed = self.prim(path)
        points = UsdGeom.Mesh(mesh).GetPointsAttr().Get()
        if path.startswith("agent"):
            skeleton = self._skeleton(mesh.GetParent())
            matrices = skeleton.ComputeSkinningTransforms(frame)
            assert self.skeletons.GetSkinningQuery(mesh).ComputeSkinnedPoints(
                matrices, points, frame
            )
            placed = UsdSkel.BindingAPI(mesh).GetInheritedSkeleton().GetPrim()
        world = np.array(UsdGeom.XformCache(frame).GetLocalToWorldTransform(placed))
        return (np.array(points) @ world[:3, :3] + world[3, :3]) * self.metres

    def skin(self, agent: int, frame: float) -> np.ndarray:
        """The points of an agent's body in the world, near or far."""
        if agent not in self.instanced:
            return self.points(f"agent{agent}/body", frame)
        prototype, world = self.instance(agent, frame)
        points = np.array(UsdGeom.Mesh(prototype.GetChild("body")).GetPointsAttr().Get())
        return (points @ world[:3, :3] + world[3, :3]) * self.metres

    def overhang(self, agent: int, frame: float) -> float:
        """How far an agent's skin is outside any of the extents that should hold it."""

        def world(prim: Usd.Prim) -> np.ndarray:
            return np.array(UsdGeom.XformCache(frame).GetLocalToWorldTransform(prim))

        if agent in self.instanced:
            (prototype, matrix), instancer = self.instance(agent, frame), self.instanced[agent][0]
            holders = [(prototype.GetChild("body"), matrix), (instancer, world(instancer))]
        else:
            prims = self.prim(f"agent{agent}"), self.prim(f"agent{agent}/body")
            holders = [(prim, world(prim)) for prim in prims]
        boxes = [(prim.GetAttribute("extent").Get(frame), matrix) for prim, matrix in holders]
        if hint := self.stage.GetDefaultPrim().GetAttribute("extentsHint"):
            boxes.append((hint.Get(), world(self.stage.GetDefaultPrim())))
        points, most = self.skin(agent, frame) / self.metres, -np.inf
        for (low, high), matrix in boxes:
            own = (points - matrix[3, :3]) @ np.linalg.inv(matrix[:3, :3])
            most = max(most, (low - own).max(), (own - high).max())
        return most * self.metres

    def pixels_apart(self, frames, one: np.ndarray, other: np.ndarray, width: int) -> np.ndarray:
        """How far apart points [..., frame, point, 3] are in a picture so many pixels wide, or 0
        where the first is outside one of 16 by 9."""
        matrices, focal_lengths = self.camera(frames)
        images, depths = [], []
        for points in one, other:
            seen = (points - matrices[:, None, 3, :3]) @ matrices[:, :3, :3].transpose(0, 2, 1)
            images.append(seen[..., :2] / -seen[..., 2:] * focal_lengths[:, None, None])
            depths.append(-seen[..., 2])
        on_screen = (np.abs(images[0]) <= (1 / 2, 9 / 32)).all(-1) & (depths[0] > 0)
        return np.linalg.norm(images[0] - images[1], axis=-1) * width * on_screen

"""Blender's scene: a sun, a sky, and the pieces and the camera of one frame at a time."""

import math
from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np
from materials import Materials
from mathutils import Matrix, Vector
from pxr import Gf
from stage import GROUND, Body, Numbers, Piece, Primvar

#: Linear colours, close to those of `polloi preview`.
SUN, HORIZON, ZENITH = (1.0, 0.9, 0.76), (0.72, 0.78, 0.84), (0.16, 0.32, 0.66)
#: Watts on a square metre.
SUN_STRENGTH = 4.0
#: Half the side of the floor, in metres.
FLOOR_REACH = 10_000
#: A mesh with no normals has a hard edge where it bends by more than this.
CREASE = math.radians(30)
FORMATS = {".png": "PNG", ".jpg": "JPEG", ".exr": "OPEN_EXR"}
DOMAINS = {"uniform": "FACE", "vertex": "POINT", "varying": "POINT", "faceVarying": "CORNER"}


class Scene:
    def __init__(self, samples: int, threads: int):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.scene = scene = bpy.context.scene
        scene.render.engine, scene.cycles.samples = "CYCLES", samples
        scene.render.threads_mode, scene.render.threads = "FIXED", threads
        scene.cycles.max_bounces = 4
        scene.view_settings.view_transform = "Standard"
        scene.camera = self.add("camera", bpy.data.cameras.new("camera"))
        #: The objects and meshes of the last frame.
        self.shown: list[bpy.types.ID] = []

    def add(self, name: str, data: bpy.types.ID) -> bpy.types.Object:
        made = bpy.data.objects.new(name, data)
        self.scene.collection.objects.link(made)
        return made

    def light(self, towards_sun: Sequence[float]) -> None:
        sun = self.add("sun", bpy.data.lights.new("sun", "SUN"))
        sun.data.color, sun.data.energy, sun.data.angle = SUN, SUN_STRENGTH, math.radians(1.5)
        sun.rotation_euler = Vector(towards_sun).to_track_quat("Z", "Y").to_euler()

        self.scene.world = world = bpy.data.worlds.new("sky")
        if not world.node_tree:
            world.use_nodes = True
        nodes, links = world.node_tree.nodes, world.node_tree.links
        kinds = "ShaderNodeTexCoord", "ShaderNodeSeparateXYZ", "ShaderNodeValToRGB"
        direction, axes, sky = (nodes.new(kind) for kind in kinds)
        low, high = sky.color_ramp.elements
        low.color, high.color, high.position = (*HORIZON, 1), (*ZENITH, 1), 0.35
        links.new(direction.outputs["Generated"], axes.inputs[0])
        links.new(axes.outputs["Z"], sky.inputs[0])
        links.new(sky.outputs["Color"], nodes["Background"].inputs["Color"])

    def floor(self, height: float, color: Sequence[float], materials: Materials) -> None:
        corners = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        mesh = bpy.data.meshes.new("floor")
        points = [(x * FLOOR_REACH, y * FLOOR_REACH, height) for x, y in corners]
        mesh.from_pydata(points, [], [range(4)])
        mesh.materials.append(materials.known[GROUND])
        self.add("floor", mesh)["displayColor"] = color

    def show(self, pieces: list[Piece], to_blender: Numbers, materials: Materials) -> None:
        bpy.data.batch_remove(self.shown)
        bodies = dict.fromkeys(piece.body for piece in pieces)
        materials.load(path for body in bodies for path in body.materials)
        meshes = {body: mesh_of(body, at, materials) for at, body in enumerate(bodies)}
        self.shown = list(meshes.values())
        for at, piece in enumerate(pieces):
            # Blender keeps names in order, and appending is much faster than inserting.
            made = self.add(f"~{at:08}", meshes[piece.body])
            made.matrix_world = Matrix((piece.matrix @ to_blender).T.tolist())
            for name in materials.primvars & piece.values.keys() - piece.body.primvars.keys():
                made[name] = np.resize(piece.values[name], 3).tolist()
            self.shown.append(made)

    def aim(self, camera: Gf.Camera, to_blender: Numbers, metres: float) -> None:
        """`metres` is the length of the stage's unit, in tenths of which a lens is measured."""
        own, clipping = self.scene.camera, camera.clippingRange
        matrix = Matrix((np.array(camera.transform) @ to_blender).T.tolist())
        own.location, own.rotation_euler = matrix.to_translation(), matrix.to_euler()
        own.data.sensor_fit = "HORIZONTAL"
        own.data.sensor_width = camera.horizontalAperture * metres * 100
        own.data.lens = camera.focalLength * metres * 100
        own.data.clip_start, own.data.clip_end = clipping.min * metres, clipping.max * metres

    def render(self, size: Sequence[int], file: Path) -> None:
        render = self.scene.render
        render.resolution_x, render.resolution_y = size
        render.image_settings.file_format = FORMATS[file.suffix]
        render.image_settings.color_mode = "RGB"
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(file))


def mesh_of(body: Body, number: int, materials: Materials) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(f"~{number:08}")
    mesh.vertices.add(len(body.points))
    mesh.loops.add(len(body.corners))
    mesh.polygons.add(len(body.corner_counts))
    starts = np.cumsum(body.corner_counts) - body.corner_counts
    mesh.vertices.foreach_set("co", body.points.ravel())
    mesh.loops.foreach_set("vertex_index", body.corners)
    mesh.polygons.foreach_set("loop_start", starts.astype(np.int32))
    mesh.polygons.foreach_set("material_index", body.slots)
    for path in body.materials:
        mesh.materials.append(materials.known[path])
    for name, primvar in body.primvars.items():
        if primvar.values.shape[1] == 2:
            uvs = by_corner(body, primvar)
            mesh.uv_layers.new(name=name, do_init=False).uv.foreach_set("vector", uvs.ravel())
        elif name in materials.primvars:
            attribute = mesh.attributes.new(name, "FLOAT_VECTOR", DOMAINS[primvar.interpolation])
            triples = primvar.values[:, np.arange(3) % primvar.values.shape[1]]
            attribute.data.foreach_set("vector", triples.ravel())
    mesh.update(calc_edges=True)
    if body.normals is None:
        mesh.set_sharp_from_angle(angle=CREASE)
    else:
        mesh.normals_split_custom_set_from_vertices(body.normals.tolist())
    return mesh


def by_corner(body: Body, primvar: Primvar) -> Numbers:
    if primvar.interpolation == "uniform":
        return np.repeat(primvar.values, body.corner_counts, axis=0)
    is_by_corner = primvar.interpolation == "faceVarying"
    return primvar.values if is_by_corner else primvar.values.take(body.corners, axis=0)

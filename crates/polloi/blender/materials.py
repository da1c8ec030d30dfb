"""A stage's preview surfaces as Blender's materials, which read each agent's own primvars."""

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import bpy
from pxr import Usd, UsdShade
from stage import GROUND


class Materials:
    def __init__(self, stage: Usd.Stage, warn: Callable[[str], None]):
        self.stage, self.warn = stage, warn
        #: The names of the primvars that some material reads.
        self.primvars: set[str] = set()
        #: By their paths. The empty one is for a mesh that has none.
        self.known = {"": self.adapted(plain()), GROUND: self.adapted(mottled(plain()))}

    def load(self, paths: Iterable[str]) -> None:
        """Has Blender's importer convert those that are new, from a stage of nothing else."""
        new: dict[str, str] = {}
        for path in sorted(set(paths) - self.known.keys()):
            surface = self.surface(path)
            if surface and surface.GetShaderId() == "UsdPreviewSurface":
                new[path] = f"material{len(self.known) + len(new)}"
            else:
                self.warn(f"{path} has no UsdPreviewSurface, so Cycles draws it plain")
                self.known[path] = self.known[""]
        if not new:
            return
        with tempfile.TemporaryDirectory() as folder:
            file = str(Path(folder) / "materials.usda")
            only, source = Usd.Stage.CreateInMemory(), self.stage.GetRootLayer().realPath
            for path, name in new.items():
                only.DefinePrim(f"/{name}").GetReferences().AddReference(source, path)
            only.Export(file)
            bpy.ops.wm.usd_import(
                filepath=file, import_all_materials=True, import_textures_mode="IMPORT_NONE"
            )
        for path, name in new.items():
            material = bpy.data.materials[name]
            if primvar := tint_of(self.surface(path)):
                tint = material.node_tree.nodes.new("ShaderNodeAttribute")
                tint.attribute_name = primvar
                multiply(material, tint.outputs["Vector"])
            self.known[path] = self.adapted(material)

    def surface(self, path: str) -> UsdShade.Shader:
        return UsdShade.Material.Get(self.stage, path).ComputeSurfaceSource()[0]

    def adapted(self, material: bpy.types.Material) -> bpy.types.Material:
        """Finds each primvar on the object or on its mesh. Where it is absent, it reads as 0."""
        nodes, links = material.node_tree.nodes, material.node_tree.links
        for on_mesh in [own for own in nodes if own.type == "ATTRIBUTE"]:
            self.primvars.add(on_mesh.attribute_name)
            on_object = nodes.new("ShaderNodeAttribute")
            on_object.attribute_type, on_object.attribute_name = "OBJECT", on_mesh.attribute_name
            readers = [link.to_socket for output in on_mesh.outputs for link in output.links]
            either = nodes.new("ShaderNodeVectorMath")
            links.new(on_mesh.outputs["Vector"], either.inputs[0])
            links.new(on_object.outputs["Vector"], either.inputs[1])
            for socket in readers:
                links.new(either.outputs[0], socket)
        return material


def tint_of(surface: UsdShade.Shader) -> str | None:
    """The primvar that scales a surface's texture. Blender's importer reads only a fixed scale."""
    shader = surface
    for name in "diffuseColor", "scale":
        own = shader.GetInput(name)
        if not own or not (sources := own.GetConnectedSources()[0]):
            return None
        shader = UsdShade.Shader(sources[0].source.GetPrim())
    primvar = shader and shader.GetInput("varname")
    return primvar.Get() if primvar else None


def multiply(material: bpy.types.Material, tint: bpy.types.NodeSocket) -> None:
    nodes, links = material.node_tree.nodes, material.node_tree.links
    color = next(own for own in nodes if own.type == "BSDF_PRINCIPLED").inputs["Base Color"]
    product = nodes.new("ShaderNodeVectorMath")
    product.operation = "MULTIPLY"
    links.new(color.links[0].from_socket, product.inputs[0])
    links.new(tint, product.inputs[1])
    links.new(product.outputs[0], color)


def plain() -> bpy.types.Material:
    material = bpy.data.materials.new("plain")
    if not material.node_tree:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    surface, color = nodes["Principled BSDF"], nodes.new("ShaderNodeAttribute")
    color.attribute_name = "displayColor"
    surface.inputs["Roughness"].default_value = 1
    surface.inputs["Specular IOR Level"].default_value = 0
    material.node_tree.links.new(color.outputs["Color"], surface.inputs["Base Color"])
    return material


def mottled(material: bpy.types.Material) -> bpy.types.Material:
    """Makes it grassy, since a flat colour shows neither distance nor slope."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    kinds = "ShaderNodeNewGeometry", "ShaderNodeTexNoise", "ShaderNodeValToRGB"
    place, noise, tint = (nodes.new(kind) for kind in kinds)
    for name, value in ("Scale", 0.06), ("Detail", 10), ("Roughness", 0.8):
        noise.inputs[name].default_value = value
    lush, dry = tint.color_ramp.elements
    lush.position, lush.color = 0.38, (0.3, 0.5, 0.14, 1)
    dry.position, dry.color = 0.66, (1.1, 0.95, 0.45, 1)
    links.new(place.outputs["Position"], noise.inputs["Vector"])
    links.new(noise.outputs[0], tint.inputs[0])
    multiply(material, tint.outputs["Color"])
    return material

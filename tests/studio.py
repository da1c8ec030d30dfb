"""A studio's rig as Maya ASCII: a biped of boxes under a scaled group, with odd orients, rotate
orders and names, a textured skin, a rigid hat, and an arm that waves."""

import base64
from pathlib import Path

import numpy as np
from maya_ascii import turn

PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
#: Each joint's parent, and its place in centimetres.
JOINTS = {
    "Hips": (None, (0, 96, 0)),
    "Spine": ("Hips", (0, 108, 0)),
    "Spine1": ("Spine", (0, 128, 0)),
    "Neck": ("Spine1", (0, 150, 0)),
    "Head": ("Neck", (0, 162, 0)),
}
for side, x in ("Left", 1), ("Right", -1):
    JOINTS |= {
        f"{side}Shoulder": ("Spine1", (5 * x, 144, 0)),
        f"{side}Arm": (f"{side}Shoulder", (18 * x, 144, 0)),
        f"{side}ForeArm": (f"{side}Arm", (46 * x, 144, 0)),
        f"{side}Hand": (f"{side}ForeArm", (72 * x, 144, 0)),
        f"{side}HandIndex1": (f"{side}Hand", (81 * x, 144, 2)),
        f"{side}UpLeg": ("Hips", (9 * x, 92, 0)),
        f"{side}Leg": (f"{side}UpLeg", (9 * x, 50, 1)),
        f"{side}Foot": (f"{side}Leg", (9 * x, 8, 0)),
        f"{side}ToeBase": (f"{side}Foot", (9 * x, 3, 13)),
    }
CORNERS = np.array([(x, y, z) for x in (-3, 3) for y in (-3, 3) for z in (-3, 3)])
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def words(numbers) -> str:
    return " ".join(f"{number:.12g}" for number in np.ravel(numbers))


def turned(degrees) -> np.ndarray:
    x, y, z = (turn(axis, np.array([degrees[axis]]))[0] for axis in range(3))
    return x @ y @ z


def boxes(name: str, parent: str, centres) -> str:
    """Each face has the whole of the UV square, so every edge is a seam."""
    points, edges, faces = np.concatenate([CORNERS + centre for centre in centres]), {}, ""
    for quad in (np.array(quad) + 8 * box for box in range(len(centres)) for quad in QUADS):
        around = []
        for a, b in zip(quad, np.roll(quad, -1), strict=True):
            number = edges.setdefault((min(a, b), max(a, b)), len(edges))
            around.append(number if a < b else ~number)
        faces += f" f 4 {words(around)} mu 0 4 0 1 2 3"
    return f"""createNode mesh -n "{name}" -p "{parent}";
setAttr ".uvst[0].uvsp[0:3]" -type "float2" 0 0 1 0 1 0.75 0 0.75;
setAttr ".vt[0:{len(points) - 1}]" {words(points)};
setAttr ".ed[0:{len(edges) - 1}]" {words([(*edge, 1) for edge in edges])};
setAttr ".fc[0:{6 * len(centres) - 1}]" -type "polyFaces"{faces};
"""


def material(name: str, shape: str, color: str) -> str:
    return f"""createNode lambert -n "{name}";
setAttr ".c" -type "float3" {color};
createNode shadingEngine -n "{name}Group";
connectAttr "{name}.oc" "{name}Group.ss";
connectAttr "{shape}.iog" "{name}Group.dsm" -na;
"""


def write(path: Path) -> dict[str, np.ndarray]:
    """Returns each joint's world matrix in the bind pose."""
    random, world = np.random.default_rng(5), {None: np.diag([2.0, 2, 2, 1])}
    text = 'createNode transform -n "hero";\nsetAttr ".s" -type "double3" 2 2 2;\n'
    for index, (name, (parent, place)) in enumerate(JOINTS.items()):
        orient, axis = random.uniform(-170, 170, 3), random.uniform(-30, 30, 3) * (index % 2)
        local = turned(axis) @ turned(orient)
        local[3] = np.array([*place, 1]) @ np.linalg.inv(world[parent])
        world[name] = local @ world[parent]
        text += f"""createNode joint -n "{name}" -p "{parent or "hero"}";
setAttr ".t" -type "double3" {words(local[3, :3])};
setAttr ".jo" -type "double3" {words(orient)};
setAttr ".ra" -type "double3" {words(axis)};
setAttr ".ro" {index % 6};
"""
    text += 'createNode transform -n "skin";\n'
    text += boxes("skinOrig", "skin", [place for _, place in JOINTS.values()])
    text += 'setAttr ".io" yes;\ncreateNode mesh -n "skinShape" -p "skin";\n'
    text += 'createNode transform -n "hat" -p "Head";\n' + boxes("hatShape", "hat", [(0, 0, 0)])
    weights = [(1, joint, 1) for joint in range(len(JOINTS)) for _ in CORNERS]
    text += 'createNode skinCluster -n "cluster";\n'
    text += f'setAttr ".wl[0:{len(weights) - 1}].w" {words(weights)};\n'
    for index, name in enumerate(JOINTS):
        text += f'setAttr ".pm[{index}]" -type "matrix" {words(np.linalg.inv(world[name]))};\n'
        text += f'connectAttr "{name}.wm" "cluster.ma[{index}]";\n'
    text += f"""connectAttr "skinOrig.w" "cluster.ip[0].ig";
connectAttr "cluster.og[0]" "skinShape.i";
{material("cloth", "skinShape", "1 1 1")}{material("felt", "hatShape", "0.5 0.1 0.1")}
createNode file -n "weave";
setAttr ".ftn" -type "string" "my weave.png";
connectAttr "weave.oc" "cloth.c";
createNode animCurveTA -n "wave";
setAttr ".tan" 2;
setAttr ".ktv[0:2]" 1 0 13 50 25 0;
connectAttr "wave.o" "LeftArm.rz";
"""
    path.write_text(text)
    path.with_name("my weave.png").write_bytes(PICTURE)
    return {name: world[name] for name in JOINTS}

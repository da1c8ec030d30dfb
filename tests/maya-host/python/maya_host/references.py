"""File references. Their nodes are plain imported ones, and are saved as such."""

import os
from pathlib import Path

from . import edits, reading
from .errors import Failure, require
from .graph import Node, scene


def add(file: str, namespace: str) -> None:
    if not os.path.isfile(file):
        raise Failure(f"File not found: {file}")
    require(namespace not in scene.namespaces, "Maya would choose another namespace")
    with edits.recording(None):
        before = set(scene.nodes)
        reading.Reader(opening=False, namespace=namespace).read(Path(file))
        members = [node for node in scene.nodes if node not in before and not node.default]
        node = edits.create("reference", f"{namespace}RN")
    node.namespace, node.members = namespace, members


def remove(reference: Node) -> None:
    with edits.recording(None):
        for node in (*reference.members, reference):
            if node.alive:
                edits.delete(node)
    own = reference.namespace
    scene.namespaces = {name for name in scene.namespaces if name.split(":")[0] != own}

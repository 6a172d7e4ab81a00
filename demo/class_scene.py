"""The scene that "Why two layers" opens on, "Train" watches and the teacher's exercises use."""

import json

from san_core.scenes import Scene, SceneObject, solve

SCENE = Scene(
    (
        SceneObject("triangle", "yellow", 0, 0),
        SceneObject("heart", "pink", 0, 3),
        SceneObject("star", "blue", 1, 1),
        SceneObject("circle", "red", 1, 2),
        SceneObject("cross", "yellow", 2, 3),
        SceneObject("square", "green", 3, 1),
        SceneObject("moon", "blue", 3, 2),
    )
)
QUESTION = solve(SCENE, "What shape is left of the red circle?")
PHOTO = f"objects:{json.dumps(SCENE.to_dict())}"  # its reference in the album

from random import Random


class OutOfFaces(Exception):
    """The roll wants one more die, which has these faces."""


class Loaded(Random):
    """Dice that show the given faces, in order."""

    def __init__(self, *faces):
        self.faces = iter(faces)

    def choice(self, faces):
        for face in self.faces:
            assert face in faces
            return face
        raise OutOfFaces(faces)

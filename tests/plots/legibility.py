"""Finding text that a reader of the drawn figure could not make out."""

from itertools import combinations
from unittest import mock

from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox


def drawn_texts(figure):
    """Only what is drawn: axes keep spare tick labels, and hidden ones."""
    figure.canvas.draw()
    found, draw = {}, Text.draw

    def recording(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            found[id(text)] = text

    with mock.patch.object(Text, "draw", recording):
        figure.canvas.draw()
    return list(found.values())


def written(figure):
    return [" ".join(text.get_text().split()) for text in drawn_texts(figure)]


def _outline(text):
    """The corners of a slanted label, whose upright box would take in its neighbours."""
    angle, turn = text.get_rotation(), Affine2D()
    if angle % 90:
        turn.rotate_deg_around(*text.get_transform().transform(text.get_position()), angle)
        text.set_rotation(0)
    box = text.get_window_extent().padded(-1)
    text.set_rotation(angle)
    return Path(turn.transform(box.corners()[[0, 1, 3, 2, 0]]))


def faults(figure):
    """Each text that leaves the figure, and each pair that overlap."""
    outlines = [(text.get_text(), _outline(text)) for text in drawn_texts(figure)]
    boxes = [
        (name, path, Bbox([path.vertices.min(0), path.vertices.max(0)])) for name, path in outlines
    ]
    found = [name for name, _, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    return found + [
        (first[0], second[0])
        for first, second in combinations(boxes, 2)
        if first[2].overlaps(second[2]) and first[1].intersects_path(second[1])
    ]

"""A scene as PNG."""

from functools import cache
from io import BytesIO

from stumper.pencil.drawing.scene import Scene
from stumper.pencil.drawing.shapes import PAPER, Disc, Point, Polygon, Stroke

CELL = 48


def render_png(scene: Scene) -> bytes:
    from PIL import Image, ImageDraw, ImageFont

    # Pillow does not smooth shapes, so they are drawn large and then reduced.
    smoothing = 3 if scene.width * scene.height < 900 else 2
    scale, font = CELL * smoothing, cache(ImageFont.load_default)
    image = Image.new("RGB", (round(scene.width * scale), round(scene.height * scale)), PAPER)
    pen = ImageDraw.Draw(image)

    def px(point: Point, shift: float = 0) -> tuple[int, int]:
        return round((point[0] + scene.left + shift) * scale), round((point[1] + scene.top + shift) * scale)

    for shape in scene.shapes:
        if isinstance(shape, Polygon):
            pen.polygon([px(point) for point in shape.points], shape.fill)
        elif isinstance(shape, Stroke):
            pen.line([px(shape.start), px(shape.end)], shape.colour, round(shape.width * scale))
            for end in (shape.start, shape.end):
                pen.ellipse([px(end, -shape.width * 0.46), px(end, shape.width * 0.46)], shape.colour)
        elif isinstance(shape, Disc):
            pen.ellipse([px(shape.centre, -shape.radius), px(shape.centre, shape.radius)], shape.fill)
        else:
            baseline = px((shape.centre[0], shape.centre[1] + 0.36 * shape.size))
            pen.text(baseline, shape.text, shape.colour, font(shape.size * scale), anchor="ms")
    output = BytesIO()
    image.reduce(smoothing).save(output, "PNG")
    return output.getvalue()

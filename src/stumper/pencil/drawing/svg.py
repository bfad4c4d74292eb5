"""A scene as SVG."""

from html import escape

from stumper.pencil.drawing.scene import Scene
from stumper.pencil.drawing.shapes import PAPER, Disc, Polygon, Shape, Stroke

CELL = 40


def render_svg(scene: Scene) -> str:
    width, height, left, top = map(_px, (scene.width, scene.height, -scene.left, -scene.top))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="{left} {top} {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        f'text-anchor="middle" stroke-linecap="round"><title>{escape(scene.title)}</title>'
        f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{PAPER}"/>'
    )
    return "\n".join([head, *map(_element, scene.shapes), "</svg>\n"])


def _px(length: float) -> str:
    return f"{round(length * CELL, 2):g}"


def _element(shape: Shape) -> str:
    if isinstance(shape, Polygon):
        points = " ".join(f"{_px(x)},{_px(y)}" for x, y in shape.points)
        return f'<polygon points="{points}" fill="{shape.fill}"/>'
    if isinstance(shape, Stroke):
        ends = " ".join(map(_px, (*shape.start, *shape.end)))
        return f'<path d="M{ends}" stroke="{shape.colour}" stroke-width="{_px(shape.width)}"/>'
    x, y = shape.centre
    if isinstance(shape, Disc):
        return f'<circle cx="{_px(x)}" cy="{_px(y)}" r="{_px(shape.radius)}" fill="{shape.fill}"/>'
    style = f'font-size="{_px(shape.size)}" fill="{shape.colour}"'
    return f'<text x="{_px(x)}" y="{_px(y + 0.36 * shape.size)}" {style}>{escape(shape.text)}</text>'

"""Small charts for a phone: the grade's chances, its curve over angles, and a grade pyramid."""

from collections.abc import Mapping, Sequence

from PIL import Image, ImageDraw

from boards.board import Board
from boards.grades import EASIEST, Scale, in_scale, nearest_step
from boards.layout import WIDTH
from renderer.palette import ACCENT, HOLD, MUTED, PAGE, PANEL, WHITE, font, to_palette

ZOOM = 2
HEIGHT = 420
MOST_BARS = 9


class _Chart:
    """Drawn at twice the size and reduced, for smooth lines."""

    def __init__(self, title: str, height: int = HEIGHT) -> None:
        self._image = Image.new("RGB", (ZOOM * WIDTH, ZOOM * height), PAGE)
        self._draw = ImageDraw.Draw(self._image)
        self._draw.rounded_rectangle(_zoomed((12, 60, WIDTH - 12, height - 12)), 28, PANEL)
        self.text(20, 32, title, 28, WHITE, "lm")

    def text(
        self, x: float, y: float, text: str, size: int, colour: str, anchor: str = "mm"
    ) -> None:
        self._draw.text((ZOOM * x, ZOOM * y), text, colour, font(ZOOM * size), anchor)

    def bar(self, box: tuple[float, float, float, float], colour: str, radius: int = 4) -> None:
        self._draw.rounded_rectangle(_zoomed(box), ZOOM * radius, colour)

    def line(self, points: Sequence[tuple[float, float]], colour: str, width: int) -> None:
        self._draw.line([(ZOOM * x, ZOOM * y) for x, y in points], colour, ZOOM * width, "curve")

    def image(self) -> Image.Image:
        return to_palette(self._image.reduce(ZOOM))


def draw_chances(by_name: Mapping[str, float], chosen: str, title: str) -> Image.Image:
    names = list(by_name)
    first = min(max(names.index(chosen) - MOST_BARS // 2, 0), len(names) - MOST_BARS)
    chart, pitch, floor = _Chart(title), (WIDTH - 48) / MOST_BARS, HEIGHT - 58
    for place, name in enumerate(names[first : first + MOST_BARS]):
        x = 24 + pitch * (place + 0.5)
        top = floor - 2 - 250 * by_name[name] / max(by_name.values())
        chart.bar((x - 26, top, x + 26, floor), ACCENT if name == chosen else HOLD)
        chart.text(x, top - 18, f"{by_name[name]:.0%}", 22, WHITE)
        chart.text(x, floor + 23, name, 24, WHITE if name == chosen else MUTED)
    return chart.image()


def draw_curve(
    board: Board,
    bands: Sequence[tuple[float, float, float]],  # low, grade and high at each of its angles
    angle: int,
    community: Mapping[int, float],
    scale: Scale,
) -> Image.Image:
    chart = _Chart("Grade by angle" + (" (white: community)" if community else ""), HEIGHT + 80)
    values = [value for band in bands for value in band] + list(community.values())
    least, most = nearest_step(min(values)) - 0.5, nearest_step(max(values)) + 0.5
    angles, floor = board.angles, HEIGHT + 22

    def point(at: int, grade: float) -> tuple[float, float]:
        x = 84 + (WIDTH - 108) * (angles.index(at) + 0.5) / len(angles)
        return x, floor - (floor - 76) * (grade - least) / (most - least)

    steps = range(max(int(least) + 1, EASIEST), int(most) + 1)
    ticks = {in_scale(step, board, scale): step for step in steps[:: 1 + len(steps) // 14]}
    for name, step in ticks.items():
        y = point(angles[0], step)[1]
        chart.line([(84, y), (WIDTH - 24, y)], PAGE, 1)
        chart.text(76, y, name, 22, MUTED, "rm")
    for at, (low, _, high) in zip(angles, bands, strict=True):
        (x, bottom), top = point(at, low), point(at, high)[1]
        chart.bar((x - 5, top, x + 5, bottom), HOLD)
        if len(angles) < 8 or at % 10 == 0:
            chart.text(x, floor + 22, f"{at}°", 22, WHITE if at == angle else MUTED)
    centres = [point(at, band[1]) for at, band in zip(angles, bands, strict=True)]
    chart.line(centres, ACCENT, 4)
    dots = [(xy, ACCENT, 11 if at == angle else 6) for at, xy in zip(angles, centres, strict=True)]
    for (x, y), colour, radius in dots + [(point(*each), WHITE, 6) for each in community.items()]:
        chart.bar((x - radius, y - radius, x + radius, y + radius), colour, radius)
    return chart.image()


def draw_pyramid(sends: Mapping[str, int], title: str) -> Image.Image:
    """sends: by grade name, hardest first."""
    chart, middle = _Chart(title, 96 + 38 * len(sends)), WIDTH / 2 + 10
    for row, (name, count) in enumerate(sends.items()):
        y, half = 91 + 38 * row, 220 * count / max(sends.values())
        chart.text(84, y, name, 24, WHITE, "rm")
        if count:
            chart.bar((middle - half, y - 15, middle + half, y + 15), ACCENT)
            chart.text(middle + half + 10, y, str(count), 22, MUTED, "lm")
    return chart.image()


def _zoomed(box: tuple[float, ...]) -> list[float]:
    return [ZOOM * value for value in box]

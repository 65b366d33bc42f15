"""Reads a screenshot of the MoonBoard app: finds the grid of holds, then the rings on it."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from boards.board import Board, Grid, Role
from boards.errors import UserError
from boards.registry import all_boards
from sources.sighting import Pixels, Sighting, colour_distance

YELLOW = (235, 223, 104)
RINGS = {Role.START: (103, 173, 91), Role.HAND: (56, 96, 246), Role.FINISH: (225, 82, 65)}
WORKING_WIDTH = 390
LEAST_PITCH = 13  # pixels from one hold to the next, in the image as given
# In pitches.
RING_RADIUS = 0.54
NUDGES = (-0.08, -0.04, 0.0, 0.04, 0.08)
# Shares of a circle that are in a ring's colour. Between them, the reader refuses.
SURELY_LIT, SURELY_UNLIT = 0.8, 0.58
Profile = NDArray[np.float64]


@dataclass(frozen=True)
class Lattice:
    left: float  # the middle of column A
    top: float  # the middle of the top row
    pitch: float
    grid: Grid

    def centres(self) -> NDArray[np.complex128]:
        """x + iy of every cell, in the order of hold ids."""
        row, column = np.divmod(np.arange(self.grid.rows * self.grid.columns), self.grid.columns)
        down = self.grid.rows - 1 - row
        return np.asarray(self.left + 1j * self.top + self.pitch * (column + 1j * down))


def read_moon_screenshot(pixels: Pixels) -> Sighting | None:
    """None if there is no yellow wall in the image."""
    if (panel := _panel(pixels)) is None:
        return None
    zoom = WORKING_WIDTH / panel.shape[1]
    size = (WORKING_WIDTH, round(len(panel) * zoom))
    panel = np.asarray(Image.fromarray(panel).resize(size, Image.Resampling.BILINEAR))
    rings = _ring_masks(panel)
    holds = _hold_mask(panel)
    lattice = _lattice(holds & ~rings.any(0), rings[Role.FINISH])
    if lattice.pitch < LEAST_PITCH * zoom:
        raise UserError("The screenshot is too small to read exactly; send a larger one.")
    # A neighbour's ring or label may cover part of a ring, so any of the colours completes it.
    best, *by_role = _ring_shares(np.stack([rings.any(0), *rings]), lattice)
    shares = np.stack(by_role)
    lit = np.flatnonzero(best >= SURELY_LIT)
    found = tuple((int(cell) + 1, Role(int(shares[:, cell].argmax()))) for cell in lit)
    unsure = ((best > SURELY_UNLIT) & (best < SURELY_LIT)).any()
    complete = {Role.START, Role.FINISH} <= {role for _, role in found}
    if unsure or not complete or _has_stray_marks(rings, lattice, lit):
        raise UserError(
            "Some rings in the screenshot are unclear; send a sharper one, or type the holds."
        )
    return Sighting(found, _recognise(holds, lattice, lit), rows=lattice.grid.rows)


def _panel(pixels: Pixels) -> Pixels | None:
    yellow = colour_distance(pixels[::2, ::2], YELLOW) < 60
    across, down = yellow.sum(0), yellow.sum(1)
    if yellow.sum() < 0.03 * yellow.size:
        return None
    left, right = 2 * np.flatnonzero(across > 0.15 * across.max())[[0, -1]]
    top, bottom = 2 * np.flatnonzero(down > 0.3 * down.max())[[0, -1]]
    if not (right - left > 20 and 0.4 < (bottom - top) / (right - left) < 3):
        return None
    return pixels[top : bottom + 1, left : right + 1]


def _ring_masks(panel: Pixels) -> NDArray[np.bool_]:
    """(roles, height, width). Hue counts most, since the 2024's holds are nearly a ring's blue."""
    red, green, blue = np.moveaxis(panel.astype(np.int16), 2, 0)
    hues = (
        (green - red > 30) & (green - blue > 40),
        (blue - green > 92),
        (red - green > 80) & (red - blue > 90),
    )
    near = (colour_distance(panel, colour) < 130 for colour in RINGS.values())
    return np.stack([hue & close for hue, close in zip(hues, near, strict=True)])


def _hold_mask(panel: Pixels) -> NDArray[np.bool_]:
    """Whatever is neither the wall's yellow, its white, nor a blend of the two."""
    red, green, blue = np.moveaxis(panel.astype(np.float32), 2, 0)
    whiteness = ((blue - YELLOW[2]) / (255 - YELLOW[2])).clip(0, 1)
    off = sum(
        np.abs(c - (y + whiteness * (255 - y))) for c, y in zip((red, green), YELLOW, strict=False)
    )
    return np.asarray(off > 36)


def _lattice(holds: NDArray[np.bool_], finishes: NDArray[np.bool_]) -> Lattice:
    """Columns are the comb that fits the holds best; the finish ring marks the top row."""
    cropped = UserError("The screenshot must show the whole wall, from A to K and top to bottom.")
    grids = {board.grid.rows: board.grid for board in all_boards() if board.grid}
    columns = next(iter(grids.values())).columns
    across, down = holds.mean(0), holds.mean(1)
    width = len(across)
    pitches = np.arange(width / (columns + 3.5), width / (columns - 0.3), 0.1)
    lefts = np.arange(0, 0.25 * width, 0.5)
    teeth = lefts[:, None, None] + pitches[:, None] * np.arange(columns)
    contrast = _contrast(across, teeth, pitches[:, None])
    scores = contrast.mean(-1) + contrast.min(-1)
    best_left, best_pitch = np.unravel_index(scores.argmax(), scores.shape)
    left, pitch = float(lefts[best_left]), float(pitches[best_pitch])
    ring_rows = np.flatnonzero(finishes.sum(1) > 0.15 * pitch)
    margins = (left, width - left - (columns - 1) * pitch)
    if (
        contrast[best_left, best_pitch].min() < 0.03
        or min(margins) < 0.5 * pitch
        or not len(ring_rows)
    ):
        raise cropped
    tops = ring_rows[0] + pitch * np.linspace(0.3, 0.9, 25)
    top = float(
        tops[_contrast(down, tops[:, None] + pitch * np.arange(10), pitch).mean(1).argmax()]
    )
    rows_shown = (len(down) - top) / pitch + 0.5
    # A Mini's wall ends in bare yellow, unlike a larger wall that is cut off at the same height.
    for rows, grid in sorted(grids.items(), reverse=True):
        below = down[round(top + (rows - 0.35) * pitch) :]
        ends_here = rows == max(grids) or (
            len(below) > 0.3 * pitch and np.median(below) < 0.01 and below.mean() < 0.03
        )
        if rows <= rows_shown < rows + 2 and ends_here:
            return _refine(Lattice(left, top, pitch, grid), across, down)
    raise cropped


def _refine(lattice: Lattice, across: Profile, down: Profile) -> Lattice:
    """The rows are more than the columns, so together they pin the pitch more closely."""
    pitches = lattice.pitch + np.linspace(-0.3, 0.3, 13)[:, None, None]
    shifts = np.linspace(-2, 2, 17)[:, None]
    fits = [
        _contrast(profile, first + shifts + pitches * np.arange(count), pitches).sum(-1)
        for profile, first, count in (
            (across, lattice.left, lattice.grid.columns),
            (down, lattice.top, lattice.grid.rows),
        )
    ]
    best = (fits[0].max(1) + fits[1].max(1)).argmax()
    right, lower = (float(shifts[fit[best].argmax(), 0]) for fit in fits)
    return Lattice(lattice.left + right, lattice.top + lower, pitches[best].item(), lattice.grid)


def _contrast(profile: Profile, teeth: Profile, pitch: Profile | float) -> Profile:
    """How much more of a line is hold at each tooth than in the gaps on either side."""
    smooth = np.convolve(profile, np.hanning(13) / np.hanning(13).sum(), "same")

    def at(places: Profile) -> Profile:
        return np.asarray(np.interp(places, np.arange(len(smooth)), smooth, left=0, right=0))

    return np.asarray(at(teeth) - (at(teeth - pitch / 2) + at(teeth + pitch / 2)) / 2)


def _sample(masks: NDArray[np.bool_], points: NDArray[np.complex128]) -> NDArray[np.bool_]:
    height, width = masks.shape[-2:]
    y, x = points.imag.round().astype(int), points.real.round().astype(int)
    return masks[..., y.clip(0, height - 1), x.clip(0, width - 1)]


def _ring_shares(rings: NDArray[np.bool_], lattice: Lattice) -> Profile:
    """(masks, cells), each at the small shift that suits the cell best."""
    circle = RING_RADIUS * np.exp(2j * np.pi * np.arange(32) / 32)
    nudges = (np.array(NUDGES)[:, None] + 1j * np.array(NUDGES)).reshape(-1, 1)
    points = lattice.centres()[:, None, None] + lattice.pitch * (nudges + circle)
    return np.asarray(_sample(rings, points).mean(-1).max(-1))


def _has_stray_marks(rings: NDArray[np.bool_], lattice: Lattice, lit: NDArray[np.intp]) -> bool:
    """Ring colour away from every ring that was read, and its label, means that one was missed."""
    solid = sliding_window_view(rings.any(0), (3, 3)).all((2, 3))  # compression leaves specks
    y, x = np.nonzero(solid)
    offsets = ((x + 1 + 1j * (y + 1))[:, None] - lattice.centres()[lit]) / lattice.pitch
    in_label = (np.abs(offsets.real) < 0.62) & (offsets.imag > 0) & (offsets.imag < 1.3)
    stray = ~((np.abs(offsets) < 0.78) | in_label).any(1)
    return bool(stray.sum() > 0.04 * lattice.pitch**2)


def _recognise(holds: NDArray[np.bool_], lattice: Lattice, lit: NDArray[np.intp]) -> Board | None:
    """The year whose hold sizes follow those in the image, if one clearly does."""
    steps = np.linspace(-0.45, 0.45, 12)
    patch = (steps[:, None] + 1j * steps).ravel()
    seen = _sample(holds, lattice.centres()[:, None] + lattice.pitch * patch).mean(1)
    # The lowest rows have lettering behind them.
    clear = np.setdiff1d(np.arange(4 * lattice.grid.columns, len(seen)), lit)
    fits = {}
    for board in all_boards():
        areas = np.zeros(len(seen) + 1)
        if board.grid and board.grid.rows == lattice.grid.rows:
            areas[list(board.index)] = [(h.length or 0) * (h.width or 0) for h in board.holds]
        if areas.any() and seen[clear].std():
            fits[board] = np.corrcoef(areas[1:][clear], seen[clear])[0, 1]
    matching = [board for board, fit in fits.items() if fit > 0.6]
    return matching[0] if len(matching) == 1 else None

"""Measures what real climbs on a board are like."""

from dataclasses import fields

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge

from boards.batch import ClimbBatch, Floats, Mask
from boards.geometry import moves, span
from boards.grades import EASIEST, STEPS
from boards.norms import Norms
from boards.rules import fingerprints
from boards.styles import Style, measure
from inference.facts import BoardFacts
from inference.grader import Grader
from training.dataset import BoardData, Rows

# The rule is 99%. The margin keeps it true of other samples of the same board's climbs.
REACH_QUANTILE = 0.985
ODD = 0.002
CLUSTERS = 8
NOTABLE_SCORE = 0.6
PLAIN_STYLE = "all-round"


def gather_facts(data: BoardData, grader: Grader) -> BoardFacts:
    """Only the fingerprints cover `val`: a copy of any known climb is not a new climb."""
    parts = [getattr(data, field.name).distinct for field in fields(data)]
    known = [fingerprints(climbs) for part in parts for climbs in (part, part.mirror())]
    rows = data.train
    lit = lit_holds(rows.distinct)
    near = np.abs(np.array(STEPS)[:, None] - rows.difficulty) <= 1
    usage = (near @ lit[rows.climb]) / np.maximum(near.sum(1, keepdims=True), 1)
    grades = grader.smooth(rows.distinct, data.board.default_angle)
    hardness = Ridge(alpha=10).fit(lit, grades).coef_
    footholds, uses = np.array([hold.foothold for hold in data.board.holds]), lit.sum(0)
    for kind in (footholds, ~footholds):
        hardness[kind] -= (hardness * uses)[kind].sum() / max(uses[kind].sum(), 1)
    return BoardFacts(measure_norms(rows), np.unique(np.concatenate(known)), usage, hardness)


def lit_holds(batch: ClimbBatch, slots_counted: Mask | None = None) -> csr_array:
    """(climbs, holds): 1 where the climb uses the hold."""
    climbs, slots = (batch.lit if slots_counted is None else slots_counted).nonzero()
    cells = (climbs.astype(np.int32), batch.places[climbs, slots].astype(np.int32))
    return csr_array((np.ones(len(climbs), "f"), cells), (len(batch), len(batch.board.holds)))


def measure_norms(rows: Rows) -> Norms:
    climbs = rows.distinct
    climb_moves = moves(climbs)
    longest = climb_moves.longest
    reach = min(
        np.quantile(sample, REACH_QUANTILE, method="lower")
        for sample in (longest, longest[rows.climb])
    )
    measures = measure(climbs, climb_moves)
    means, spreads = measures.mean(0, dtype=np.float64), measures.std(0, dtype=np.float64)
    steps = rows.steps
    return Norms(
        reach_limit=float(reach) + 0.01,  # equal distances may differ in their last bit
        reach_extreme=float(np.quantile(longest, 1 - ODD)) + 0.01,
        fewest_holds=int(np.quantile(climbs.lengths, ODD)),
        most_holds=int(np.quantile(climbs.lengths, 1 - ODD)),
        least_span=float(np.quantile(np.maximum(span(climbs, 0), span(climbs, 1)), ODD)) - 0.01,
        proven_share=len(rows.scored.distinct) / max(len(rows[rows.ascents > 0].distinct), 1),
        easiest=int(steps.min()),
        hardest=int(steps.max()),
        grade_counts={
            angle: np.bincount(steps[rows.angle == angle] - EASIEST, minlength=len(STEPS)).tolist()
            for angle in rows.board.angles
        },
        measure_means=means.tolist(),
        measure_spreads=spreads.tolist(),
        clusters=_clusters(((measures - means) / np.where(spreads, spreads, 1)).clip(-3, 3)),
    )


def _clusters(scores: Floats) -> dict[str, list[float]]:
    """k-means on the style measures, each cluster named after what stands out in it."""
    found = KMeans(min(CLUSTERS, len(scores)), n_init=3, random_state=0).fit(scores)
    clusters = {}
    for centre in found.cluster_centers_:
        strengths = {style: style.direction * centre[style.measure] for style in Style}
        strongest = sorted(strengths, key=strengths.__getitem__, reverse=True)[:2]
        name = ", ".join(style.label for style in strongest if strengths[style] > NOTABLE_SCORE)
        clusters[name or PLAIN_STYLE] = centre.round(3).tolist()
    return clusters

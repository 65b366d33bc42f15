"""How well a generator sets: it is asked for the grades and angles of real `val` climbs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch

from boards.batch import ClimbBatch, Floats, Mask
from boards.geometry import moves
from boards.grades import Grade
from boards.request import SetRequest
from boards.rules import allowed_holds, fingerprints, keeps_rules
from boards.styles import Style, measure
from inference.models import Models
from inference.setter import Manner, set_climb
from training.dataset import BoardData, Rows
from training.evaluation.judges import Critic, realism_auc
from training.evaluation.tables import Figures
from training.facts import lit_holds

NEAR_COPY = 0.8  # Jaccard similarity
EXTREME = 0.1


@dataclass(frozen=True)
class Trial:
    """One board's real climbs, and the judge that grades them and ours alike."""

    models: Models
    data: BoardData
    size: int

    @cached_property
    def real(self) -> Rows:
        """Distinct climbs that keep the rules, each at one of its angles."""
        rows = self.data.val.scored
        norms = self.models.facts(rows.board).norms
        rows = rows[
            self._keeps_rules(rows.batch)
            & (rows.steps >= norms.easiest)
            & (rows.steps <= norms.hardest)
        ]
        rng = np.random.default_rng(0)
        shuffled = rng.permutation(len(rows))
        _, first = np.unique(fingerprints(rows.batch)[shuffled], return_index=True)
        return rows[rng.permutation(shuffled[first])[: self.size]]

    @cached_property
    def critic(self) -> Critic:
        return Critic(self.data.train)

    def generate(
        self, manner: Manner, rows: Rows, styles: frozenset[Style] = frozenset()
    ) -> ClimbBatch:
        board, rng = rows.board, torch.Generator().manual_seed(0)
        requests = (
            SetRequest(board, board.default_wall, angle, Grade.near(step), styles=styles)
            for angle, step in zip(rows.angle.tolist(), rows.steps.tolist(), strict=True)
        )
        return ClimbBatch.of(
            board, [set_climb(self.models, each, manner, rng).climb for each in requests]
        )

    def misses(self, ours: ClimbBatch, rows: Rows) -> Floats:
        """The critic's grade less the grade asked for."""
        return np.asarray(self.critic.predict(ours, rows.angle) - rows.steps)

    def figures(self, manner: Manner, ours: ClimbBatch) -> Figures:
        real = self.real
        error = np.abs(self.critic.predict(real.batch, real.angle) - real.difficulty).mean()
        unchosen = self.generate(replace(manner, choose_by_grade=False), real)
        likeness = self._likeness(ours)
        return {
            "AUC": realism_auc(real.batch, ours),
            "Grade miss": float(np.abs(self.misses(ours, real)).mean() / error),
            "Critic's error": float(error),
            "AUC, unchosen": realism_auc(real.batch, unchosen),
            "Grade miss, unchosen": float(np.abs(self.misses(unchosen, real)).mean() / error),
            "Rules kept %": float(np.mean(self._keeps_rules(ours) & (likeness < 1))),
            "Near-copies %": float(np.mean(likeness > NEAR_COPY)),
            "Real near-copies %": float(np.mean(self._likeness(real.batch) > NEAR_COPY)),
            "Repeats %": 1 - len(np.unique(fingerprints(ours))) / len(ours),
        }

    def extremes(self) -> dict[str, Mask]:
        steps, angle = self.real.steps, self.real.angle
        return {
            "Easiest tenth of the grades": steps <= np.quantile(steps, EXTREME),
            "Hardest tenth of the grades": steps >= np.quantile(steps, 1 - EXTREME),
            "15° or less": angle <= 15,
            "55° or more": angle >= 55,
            "All": steps > 0,
        }

    def style_figures(self, manner: Manner, count: int) -> dict[Style, Figures]:
        """How far each style moves its measure, in standard deviations of real climbs."""
        rows, norms = (
            self.real[np.arange(min(count, len(self.real)))],
            self.models.facts(self.data.board).norms,
        )
        usual = norms.standard_scores(measure(rows.batch, moves(rows.batch))).mean(0)
        figures = {}
        for style in Style:
            if norms.can_measure(style.measure):
                ours = self.generate(manner, rows, frozenset([style]))
                shift = norms.standard_scores(measure(ours, moves(ours))).mean(0) - usual
                figures[style] = {
                    f"{manner.model} shift": float(shift[style.measure]),
                    f"{manner.model} grade miss": float(np.abs(self.misses(ours, rows)).mean()),
                }
        return figures

    def _keeps_rules(self, batch: ClimbBatch) -> Mask:
        board = batch.board
        return keeps_rules(
            batch,
            allowed_holds(board, board.default_wall),
            self.models.facts(board).norms.reach_limit,
        )

    def _likeness(self, batch: ClimbBatch) -> Floats:
        """Each climb's highest Jaccard similarity to a training climb."""
        known = self.data.train.distinct
        shared = lit_holds(known) @ lit_holds(batch).toarray().T
        return np.asarray((shared / (known.lengths[:, None] + batch.lengths - shared)).max(0))

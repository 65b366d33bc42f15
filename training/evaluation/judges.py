"""Boosted trees that judge generated climbs. They play no part in training or choosing them."""

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict, cross_val_score

from boards.batch import ClimbBatch, Floats, Ints
from boards.board import Role
from boards.geometry import extent, moves, span
from training.dataset import Rows
from training.facts import lit_holds


def reach_features(batch: ClimbBatch) -> Floats:
    """Role counts and reach geometry."""
    found = moves(batch)
    lengths = np.sort(np.pad(found.lengths, ((0, 0), (0, 2))), axis=1)
    shortest = np.where(found.lengths > 0, found.lengths, np.inf).min(1)
    ends = [
        end
        for role in Role
        for axis in (0, 1)
        for end in extent(batch, batch.roles == int(role), axis)
    ]
    columns = [*batch.role_counts.T, batch.lengths, *lengths[:, -3:].T, shortest, found.mean]
    columns += [lengths.sum(1), span(batch, 0), span(batch, 1), *ends]
    return np.nan_to_num(np.stack(columns, 1, dtype=np.float32), posinf=-99, neginf=-99)


class LinearGrader:
    """A grade for each hand hold and each foot, plus one for the angle: the simple baseline."""

    def __init__(self, rows: Rows) -> None:
        self.ridge = Ridge(alpha=10).fit(
            self.features(rows.batch, rows.angle), rows.difficulty, _weights(rows)
        )

    @staticmethod
    def features(batch: ClimbBatch, angles: Ints) -> csr_array:
        numbers = csr_array(np.column_stack([angles / 10, batch.role_counts]))
        return hstack(
            [lit_holds(batch, batch.hands), lit_holds(batch, batch.lit & ~batch.hands), numbers]
        ).tocsr()

    def predict(self, batch: ClimbBatch, angles: Ints) -> Floats:
        return np.asarray(self.ridge.predict(self.features(batch, angles)))


class Critic:
    """Boosted trees on lit holds, angle, reach geometry and per-hold hardness."""

    def __init__(self, rows: Rows) -> None:
        self._linear = LinearGrader(rows)
        batch = rows.batch
        features = self._features(batch, rows.angle)
        # The trees must not learn to trust a linear grade that has seen the answer.
        features[:, 0] = cross_val_predict(
            Ridge(alpha=10),
            LinearGrader.features(batch, rows.angle),
            rows.difficulty,
            groups=rows.climb,
            cv=GroupKFold(4),
            params={"sample_weight": _weights(rows)},
        )
        self._trees = HistGradientBoostingRegressor(
            max_iter=200, learning_rate=0.07, early_stopping=False, random_state=0
        ).fit(features, rows.difficulty)

    def predict(self, batch: ClimbBatch, angles: Ints) -> Floats:
        return np.asarray(self._trees.predict(self._features(batch, angles)))

    def _features(self, batch: ClimbBatch, angles: Ints) -> Floats:
        hardness, hands = self._linear.ridge.coef_[batch.places], batch.hands
        summaries = [
            np.where(hands, hardness, -9).max(1),
            np.where(hands, hardness, 9).min(1),
            (hardness * hands).sum(1) / hands.sum(1).clip(1),
        ]
        columns: list[np.ndarray] = [
            self._linear.predict(batch, angles),
            angles,
            *summaries,
            _appearance(batch),
        ]
        return np.column_stack(columns).astype(np.float32)


def realism_auc(real: ClimbBatch, generated: ClimbBatch) -> float:
    """How well trees tell the two apart, cross-validated: 0.5 is not at all."""
    features = _appearance(ClimbBatch.joined([real, generated]))
    features = features[:, (features != 0).sum(0) >= 10]  # rarer holds cannot make a leaf
    labels = np.repeat([0, 1], [len(real), len(generated)])
    trees = HistGradientBoostingClassifier(
        max_iter=100, learning_rate=0.05, min_samples_leaf=10, max_depth=5, random_state=0
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return float(cross_val_score(trees, features, labels, scoring="roc_auc", cv=folds).mean())


def _appearance(batch: ClimbBatch) -> Floats:
    return np.column_stack([lit_holds(batch).toarray(), reach_features(batch)])


def _weights(rows: Rows) -> Floats:
    ascents = np.nan_to_num(rows.ascents).clip(1)
    return np.asarray(ascents / (ascents + 2))

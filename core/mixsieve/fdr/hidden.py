"""The strongest pattern that the design does not explain, such as RNA quality or an unrecorded batch.

When such a pattern happens to lean toward one group, thousands of unchanged genes get smallish p-values at
once. They then pass for changed genes, and the share of unchanged genes comes out too low.
"""

from dataclasses import dataclass

import numpy as np

from mixsieve.model.design import Design
from mixsieve.model.effects import Effects
from mixsieve.numeric import Floats, Integers, row_blocks
from mixsieve.testing.scores import t_scores

_GENES_FOR_PATTERN = 4000


@dataclass(frozen=True, eq=False)
class HiddenPattern:
    p_value: Floats
    """Each gene's t-test with the pattern's estimated lean taken out."""
    sampled: Integers
    residuals: Floats
    """Those of the sampled genes, at unit length: (sampled, samples)."""
    df: int

    def strength(self, weights: Floats | None = None) -> float:
        """The share of the residual variance on its first principal component, beyond one direction's due.

        With weights, it is that of the genes that they favour.
        """
        weighted = self.residuals if weights is None else self.residuals * weights[self.sampled, None]
        spreads = np.linalg.eigvalsh(weighted.T @ self.residuals)
        # Rounded, because the last digits depend on how the product was split up.
        return round(float(spreads[-1] / spreads.sum()) - 1 / self.df, 4)


def find_hidden_pattern(
    values: Floats, genes: Integers, design: Design, effects: Effects
) -> HiddenPattern | None:
    """The first principal component of the residuals of some rows of `values`, whose fits are `effects`."""
    if design.subject or not effects.signed:
        return None
    model = design.matrix()
    fitted = model @ np.linalg.pinv(model)
    df = design.residual_df
    varied = effects.variance > 0
    if df < 3 or varied.sum() < len(model):
        return None
    squares = effects.variance * effects.df
    shift = effects.difference / np.sqrt(effects.unscaled_variance)
    scale = np.sqrt(np.where(varied, squares + shift**2, np.inf))

    def standardised(rows: Integers | slice) -> Floats:
        return np.nan_to_num((values[genes[rows]] - effects.mean[rows, None]) / scale[rows, None])

    by_mean = np.lexsort((scale, effects.mean))
    sampled = by_mean[varied[by_mean]][:: -(-len(genes) // _GENES_FOR_PATTERN)]
    sample = standardised(sampled)
    sample -= sample @ fitted
    pattern = np.linalg.eigh(sample.T @ sample)[1][:, -1]
    loading = np.concatenate([standardised(rows) @ pattern for rows in row_blocks(len(genes), len(model))])
    shift, squares = shift / scale, squares / scale**2
    lean = np.nansum(loading * shift) / np.nansum(loading**2)
    left = np.maximum(effects.df - 1, 1)
    adjusted = t_scores(shift - lean * loading, (squares - loading**2) / left * (1 + lean**2), left).p_value
    assert adjusted is not None
    return HiddenPattern(adjusted, sampled, sample / np.linalg.norm(sample, axis=1, keepdims=True), df)

"""Whether genres vary together across readers' lists as they do across the books they liked.

The context paper reports SRMR and RMSEA without giving its model. These are our own measures of
the same form, and cannot be compared with its figures.
"""

import numpy as np
from scipy import sparse

from recommender.engine.measures import Doubles

# A rare genre has so little variance that its noise would swamp the rest.
MOST_GENRES = 16
NEGLIGIBLE = 1e-9


def commonest(liked: sparse.csr_array, genres: sparse.csr_array) -> sparse.csr_array:
    """Books by the genres that are liked most. `liked` is readers by books."""
    likes = liked.sum(axis=0) @ genres
    return genres[:, np.argsort(-likes, kind="stable")[:MOST_GENRES]]


def shares(books: sparse.csr_array, genres: sparse.csr_array) -> Doubles:
    """Readers by genres. A row adds up to one, or to zero if none of its books has a genre."""
    counts: Doubles = (books @ genres).toarray().astype(np.float64)
    counts /= np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return counts


def misfit(listed: Doubles, liked: Doubles, weights: Doubles) -> dict[str, float]:
    """Both are 0 where the two covariances are equal, and NaN where the likes do not vary."""
    unknown = {"srmr": np.nan, "rmsea": np.nan}
    if weights.sum() < 2:
        return unknown
    observed = _covariance(liked, weights)
    residual = observed - _covariance(listed, weights)
    varying = np.flatnonzero(observed.diagonal() > NEGLIGIBLE)
    if not len(varying):
        return unknown

    spread = np.sqrt(observed.diagonal()[varying])
    standardised = residual[np.ix_(varying, varying)] / np.outer(spread, spread)
    srmr = np.sqrt(np.mean(standardised[np.tril_indices(len(varying))] ** 2))

    # Generalised least squares. Shares add up to one, so one direction has no variance.
    variances, directions = np.linalg.eigh(observed)
    whiten = directions[:, variances > NEGLIGIBLE] / np.sqrt(variances[variances > NEGLIGIBLE])
    discrepancy = np.sum((whiten.T @ residual @ whiten) ** 2) / 2
    freedom = whiten.shape[1] * (whiten.shape[1] + 1) / 2
    rmsea = np.sqrt(max(discrepancy / freedom - 1 / (weights.sum() - 1), 0))
    return {"srmr": float(srmr), "rmsea": float(rmsea)}


def _covariance(values: Doubles, weights: Doubles) -> Doubles:
    centred = values - weights @ values / weights.sum()
    covariance: Doubles = (centred.T * weights) @ centred / (weights.sum() - 1)
    return covariance

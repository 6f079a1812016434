"""Frequent itemsets by mlxtend's Apriori: the paper's miner, and the check on ours."""

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori
from scipy import sparse

from recommender.engine.itemsets import Itemsets, Levels


def find(baskets: sparse.csr_array, min_count: int) -> Levels:
    n_baskets = baskets.shape[0]
    rows: dict[int, list[list[int]]] = {1: [], 2: [], 3: []}
    if baskets.nnz and min_count <= n_baskets:
        # Half a basket less, so that rounding cannot lose a set that is exactly at the floor.
        support = (min_count - 0.5) / n_baskets
        found = apriori(pd.DataFrame(baskets.toarray()), support, max_len=3, low_memory=True)
        for share, books in zip(found["support"], found["itemsets"], strict=True):
            rows[len(books)].append([*books, round(share * n_baskets)])
    singles, pairs, triples = (
        Itemsets.from_rows(np.reshape(rows[size], (-1, size + 1))) for size in rows
    )
    return singles, pairs, triples

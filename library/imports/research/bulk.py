"""Millions of rows in and out of a table, without a model object for each."""

from collections.abc import Callable
from itertools import repeat
from typing import Any

import pandas as pd
from django.db import connection, models, transaction

# Each lot is a transaction, so that on SQLite the site gets its turn to write.
LOT = 500_000
# With the default of 2 MB, SQLite reads and writes an index page for almost every row.
SQLITE_CACHE_KB = 200_000


def insert_rows(
    model: type[models.Model], rows: pd.DataFrame, on_written: Callable[[int], None]
) -> None:
    """Columns are named as the table's. Those left out get the model's defaults."""
    blank = model()
    defaults = {
        field.column: field.get_db_prep_save(field.pre_save(blank, True), connection)
        for field in model._meta.concrete_fields
        if field.column not in rows and not field.primary_key
    }
    # Binding None is the slowest part of a SQLite insert, and the table needs no telling.
    defaults = {column: value for column, value in defaults.items() if value is not None}
    quote = connection.ops.quote_name
    names = [quote(str(name)) for name in (*rows.columns, *defaults)]
    table = f"{quote(model._meta.db_table)} ({', '.join(names)})"
    for start in range(0, len(rows), LOT):
        lot = rows.iloc[start : start + LOT]
        columns = [_values(lot[name]) for name in lot.columns]
        values = zip(*columns, *map(repeat, defaults.values()), strict=False)
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                    for row in values:
                        copy.write_row(row)
            else:
                cursor.execute(f"PRAGMA cache_size = -{SQLITE_CACHE_KB}")
                marks = ", ".join(["%s"] * len(names))
                cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", values)  # type: ignore[arg-type]
        on_written(len(lot))


def select_rows(queryset: models.QuerySet[Any], *columns: str) -> pd.DataFrame:
    """Numeric columns as floats, with NaN for NULL."""
    lots = [pd.DataFrame(columns=list(columns), dtype=float)]
    with connection.cursor() as cursor:
        cursor.execute(*queryset.values_list(*columns).query.sql_with_params())
        while lot := cursor.fetchmany(LOT):
            lots.append(pd.DataFrame(lot, columns=list(columns), dtype=float))
    return pd.concat(lots, ignore_index=True)


def _values(column: "pd.Series[Any]") -> list[Any]:
    if column.hasnans:
        return column.astype(object).where(column.notna(), None).tolist()
    return column.tolist()

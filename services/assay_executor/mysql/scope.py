"""Assay's own statements over information_schema, kept to the connection's database."""

from importlib.resources import files

from assay_executor.mysql.link import Link
from assay_sql.dialects.mysql import MYSQL

_SYSTEM = ", ".join(f"'{schema}'" for schema in sorted(MYSQL.system_schemas))
# In binary order, or tables whose names differ only in case would be taken for one.
_TABLE = (
    "CONVERT(CONCAT('`', REPLACE(table_schema, '`', '``'), '`.`', REPLACE(table_name, '`', '``'), '`') USING utf8mb4)"
    " COLLATE utf8mb4_bin"
)


def scoped(link: Link, text: str) -> str:
    """Fill in `{scope}`, a condition on table_schema, and `{table}`, the table's name as a statement spells it.

    With no database in the address, every database but the server's own is in scope.
    """
    scope = "table_schema = DATABASE()" if link.database else f"table_schema NOT IN ({_SYSTEM})"
    return text.format(scope=scope, table=_TABLE)


def sql_file(name: str) -> str:
    return files(__package__).joinpath(f"{name}.sql").read_text("utf-8")

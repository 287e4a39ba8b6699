"""Usage: sqlalchemy_check.py PORT DATABASE. Prints what SQLAlchemy finds in the shop, and uses it."""

import re
import sys

from sqlalchemy import Column, ForeignKey, Integer, MetaData, String, Table
from sqlalchemy import create_engine, func, inspect, select
from sqlalchemy.dialects.mysql import insert
from sqlalchemy.engine import Engine


def show(*things: object) -> None:
    print(*map(repr, things))


def without_spelling(expression: str) -> str:
    """MySQL writes a stored expression anew, with quotes and parentheses."""
    return re.sub(r"[`() ]", "", expression)


def reflect(engine: Engine) -> None:
    inspector = inspect(engine)
    show(sys.argv[2] in inspector.get_schema_names(), inspector.get_view_names())
    show(inspector.has_table("customer"), inspector.has_table("absent"))
    for name in inspector.get_table_names() + inspector.get_view_names():
        for column in inspector.get_columns(name):
            if computed := column.get("computed"):
                computed["sqltext"] = without_spelling(computed["sqltext"])
            show(name, column)
    for name in inspector.get_table_names():
        show(name, inspector.get_pk_constraint(name), inspector.get_table_comment(name))
        show(name, inspector.get_indexes(name), inspector.get_unique_constraints(name))
        show(name, inspector.get_foreign_keys(name), inspector.get_table_options(name))
        for check in inspector.get_check_constraints(name):
            show(name, check["name"], without_spelling(check["sqltext"]))


def use(engine: Engine) -> None:
    tables = MetaData()
    tables.reflect(engine)
    customer, purchase = tables.tables["customer"], tables.tables["purchase"]
    review = Table(
        "review",
        tables,
        Column("id", Integer, primary_key=True),
        Column("parent", ForeignKey("review.id")),
        Column("words", String(20), index=True),
    )
    tables.create_all(engine)
    with engine.begin() as connection:
        show(connection.execute(review.insert(), {"words": "good"}).inserted_primary_key[0])
        connection.execute(review.insert(), [{"parent": 1, "words": word} for word in "ab"])
        upsert = insert(review).values(id=1, words="bad")
        connection.execute(upsert.on_duplicate_key_update(words=upsert.inserted.words))
        for query in (
            select(review).order_by(review.c.id),
            select(customer.c.email, func.sum(purchase.c.total))
            .join_from(customer, purchase)
            .group_by(customer.c.email)
            .order_by(customer.c.email),
            select(tables.tables["every_type"]).order_by("a"),
        ):
            for row in connection.execute(query):
                show(*(sorted(cell) if isinstance(cell, set) else cell for cell in row))
    review.drop(engine)


def main() -> None:
    engine = create_engine(f"mysql+pymysql://root@127.0.0.1:{sys.argv[1]}/{sys.argv[2]}")
    reflect(engine)
    use(engine)


if __name__ == "__main__":
    main()

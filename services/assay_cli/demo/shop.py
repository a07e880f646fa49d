"""Generates a year in the life of an online coffee shop. It is seeded, so it is the same every time."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from random import Random

_CUSTOMERS = 400
_OPENED = datetime(2025, 1, 1, tzinfo=UTC)
_YEAR = timedelta(days=365)

# Country, share of the customers, cities.
_MARKETS = [
    ("Germany", 24, ("Berlin", "Hamburg", "Munich")),
    ("United States", 20, ("Chicago", "Portland", "New York")),
    ("United Kingdom", 15, ("London", "Leeds", "Bristol")),
    ("France", 12, ("Paris", "Lyon")),
    ("Japan", 10, ("Tokyo", "Osaka")),
    ("Canada", 8, ("Toronto", "Montréal")),
    ("Brazil", 6, ("São Paulo", "Curitiba")),
    ("Sweden", 5, ("Stockholm", "Malmö")),
]
_GIVEN_NAMES = ("Amara", "Ben", "Chloe", "Diego", "Elif", "Felix", "Hana", "Ines", "Jonas", "Kenji", "Lena", "Omar")
_FAMILY_NAMES = ("Berg", "Costa", "Dubois", "Evans", "Fischer", "Ito", "Khan", "Miller", "Novak", "Okafor", "Silva")
# Name, category, list price, popularity.
_PRODUCTS = [
    ("House blend, 1 kg", "Coffee", 27.50, 20),
    ("Ethiopia Guji, 250 g", "Coffee", 14.90, 14),
    ("Colombia Huila, 250 g", "Coffee", 12.90, 14),
    ("Kenya Nyeri, 250 g", "Coffee", 15.90, 9),
    ("Decaf Peru, 250 g", "Coffee", 11.90, 6),
    ("Pour-over dripper", "Brewers", 24.00, 5),
    ("French press", "Brewers", 39.00, 4),
    ("Espresso machine", "Brewers", 649.00, 0.5),
    ("Hand grinder", "Grinders", 89.00, 3),
    ("Electric grinder", "Grinders", 219.00, 1),
    ("Paper filters, 100", "Accessories", 6.50, 12),
    ("Gooseneck kettle", "Accessories", 64.00, 2),
    ("Stoneware mug", "Accessories", 16.00, 6),
]


def create_shop(path: Path) -> None:
    random = Random(7)
    with closing(sqlite3.connect(path)) as shop, shop:
        shop.executescript("BEGIN;" + files(__package__).joinpath("shop.sql").read_text())
        shop.executemany("INSERT INTO products VALUES (NULL, ?, ?, ?)", [product[:3] for product in _PRODUCTS])
        joined = dict(enumerate(sorted(_OPENED + _YEAR * random.random() for _ in range(_CUSTOMERS)), 1))
        shop.executemany(
            "INSERT INTO customers VALUES (?, ?, ?, ?, ?, ?)", [_customer(random, *each) for each in joined.items()]
        )
        orders = sorted((time, customer) for customer, first in joined.items() for time in _order_times(random, first))
        for order, (time, customer) in enumerate(orders, 1):
            [status] = random.choices(("delivered", "refunded", "cancelled"), (93, 3, 4))
            shop.execute(
                "INSERT INTO orders VALUES (?, ?, ?, ?)", (order, customer, f"{time:%Y-%m-%d %H:%M:%S}", status)
            )
            shop.executemany("INSERT INTO order_items VALUES (?, ?, ?, ?)", _items(random, order, time))


def _customer(random: Random, number: int, joined: datetime) -> tuple[object, ...]:
    given, family = random.choice(_GIVEN_NAMES), random.choice(_FAMILY_NAMES)
    [(country, _, cities)] = random.choices(_MARKETS, [market[1] for market in _MARKETS])
    email = f"{given}.{family}{number}@example.com".lower()
    return number, f"{given} {family}", email, country, random.choice(cities), joined.date().isoformat()


def _order_times(random: Random, time: datetime) -> Iterator[datetime]:
    """A customer comes back about once a month, until they drift away."""
    while time < _OPENED + _YEAR and random.random() < 0.92:
        yield time
        time += timedelta(days=random.expovariate(1 / 28))


def _items(random: Random, order: int, time: datetime) -> Iterator[tuple[object, ...]]:
    basket = random.choices(range(len(_PRODUCTS)), [product[3] for product in _PRODUCTS], k=random.randint(1, 4))
    for index in sorted(set(basket)):
        _, category, price, _ = _PRODUCTS[index]
        quantity = random.choice((1, 1, 2, 3)) if category == "Coffee" else 1
        sale = 0.8 if time.month == 11 else 1
        yield order, index + 1, quantity, round(price * sale, 2)

"""The databases and questions of the economy benchmark. The statements and Pagila's questions are model-written."""

import json
import re
import subprocess
from collections import Counter
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from tests.support.postgres import execute
from tests.support.programs import program

PAGILA = {
    "How many films are there of each rating?": "SELECT rating, count(*) AS films FROM film GROUP BY 1 ORDER BY 1",
    "What was our total revenue in May 2022?": """
        SELECT sum(amount) AS revenue FROM payment
        WHERE payment_date >= '2022-05-01' AND payment_date < '2022-06-01'""",
    "Which five customers have paid the most?": """
        SELECT first_name, last_name, sum(amount) AS paid FROM customer JOIN payment USING (customer_id)
        GROUP BY customer_id ORDER BY paid DESC LIMIT 5""",
    "How many rentals has each member of staff handled?": """
        SELECT first_name, last_name, count(*) AS rentals FROM staff JOIN rental USING (staff_id)
        GROUP BY staff_id ORDER BY rentals DESC LIMIT 5""",
    "Which actor has appeared in the most films?": """
        SELECT first_name, last_name, count(*) AS films FROM actor JOIN film_actor USING (actor_id)
        GROUP BY actor_id ORDER BY films DESC LIMIT 1""",
    "Which three films were rented most often?": """
        SELECT title, count(*) AS rentals FROM film JOIN inventory USING (film_id) JOIN rental USING (inventory_id)
        GROUP BY title ORDER BY rentals DESC, title LIMIT 3""",
    "Which five countries have the most customers?": """
        SELECT country, count(*) AS customers
        FROM customer JOIN address USING (address_id) JOIN city USING (city_id) JOIN country USING (country_id)
        GROUP BY country ORDER BY customers DESC, country LIMIT 5""",
    "Which three categories brought in the most money in July 2022?": """
        SELECT name, sum(amount) AS revenue
        FROM payment JOIN rental USING (rental_id) JOIN inventory USING (inventory_id)
        JOIN film_category USING (film_id) JOIN category USING (category_id)
        WHERE payment_date >= '2022-07-01' AND payment_date < '2022-08-01'
        GROUP BY name ORDER BY revenue DESC LIMIT 3""",
}

# For every 80th line of spider.jsonl, so that none was picked for how it ranks.
SPIDER_STRIDE = 80
SPIDER = [
    'SELECT "Name", "Country", "Age" FROM concert_singer__singer ORDER BY "Age"::int DESC',
    """SELECT "Horsepower", "Make" FROM cars_data JOIN car_names ON "Id" = "MakeId"
       WHERE "Cylinders" = '3' ORDER BY "Horsepower"::int DESC LIMIT 1""",
    'SELECT sum("Bonus"::numeric) AS bonus FROM evaluation',
    "SELECT first_name, birth_date FROM players WHERE country_code = 'USA'",
    """SELECT first_name, middle_name, last_name FROM "student_transcripts_tracking__Students"
       ORDER BY date_first_registered LIMIT 1""",
    'SELECT "Name" FROM poker_player__people JOIN poker_player USING ("People_ID") ORDER BY 1',
    """SELECT sum("Population"::int) AS people FROM world_1__country
       WHERE "Code" NOT IN (SELECT "CountryCode" FROM countrylanguage WHERE "Language" = 'English')""",
    """SELECT other.name FROM "Highschooler" kyle JOIN "Friend" ON student_id = kyle."ID"
       JOIN "Highschooler" other ON other."ID" = friend_id WHERE kyle.name = 'Kyle'""",
    """SELECT "Name" FROM singer__singer WHERE "Birth_Year" IN ('1948', '1949')""",
]
# What those statements filter on. It goes in the first row of each column of that name.
SPIDER_VALUES = {"country_code": "USA", "Language": "English", "name": "Kyle", "Birth_Year": "1948"}
_QUALIFIED = re.compile(r'"([^"]+)"\."([^"]+)"')


@dataclass(frozen=True)
class Question:
    text: str
    statement: str

    @classmethod
    def of(cls, text, statement):
        return cls(text, " ".join(statement.split()))

    @property
    def tables(self):
        return sorted({table.name for table in sqlglot.parse_one(self.statement, "postgres").find_all(exp.Table)})


def pagila(server, folder):
    """The URL of a new database, and its questions."""
    url = server.create_database((folder / "pagila-schema.sql").read_text())
    load = [program("psql"), url, "-Xq", "-vON_ERROR_STOP=1", "-f", folder / "pagila-data.sql", "-cANALYZE"]
    subprocess.run(load, check=True, capture_output=True)
    return url, [Question.of(*each) for each in PAGILA.items()]


def spider_union(server, folder):
    """The same for SpiderUnion, which comes without rows: each table that a question needs is given three."""
    url = server.create_database()
    for part in _in_one_schema((folder / "spider.sql").read_text()):
        execute(url, part)
    lines = (folder / "spider.jsonl").read_text().splitlines()[::SPIDER_STRIDE]
    questions = [Question.of(json.loads(line)["question"], sql) for line, sql in zip(lines, SPIDER, strict=True)]
    for table in {table for question in questions for table in question.tables}:
        _fill(url, table)
    return url, questions


def _in_one_schema(script):
    """LangChain sees one schema. Only a name that several share gets a prefix, which keeps its list of tables short."""
    uses = Counter(name.lower() for _, name in set(_QUALIFIED.findall(script)))
    flat = _QUALIFIED.sub(lambda m: f'"{m[2]}"' if uses[m[2].lower()] == 1 else f'"{m[1]}__{m[2]}"', script)
    return re.split(r"CREATE SCHEMA .*", flat)[1:]


def _fill(url, table):
    listed = "SELECT column_name FROM information_schema.columns WHERE table_name = %s ORDER BY ordinal_position"
    first = [f"'{SPIDER_VALUES.get(name, 1)}'" for (name,) in execute(url, listed, [table])]
    rows = ", ".join(f"({', '.join(row)})" for row in (first, ["'2'"] * len(first), ["'3'"] * len(first)))
    execute(url, f'SET session_replication_role = replica; INSERT INTO "{table}" VALUES {rows}')

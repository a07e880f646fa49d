"""The standard run, the same for every side: six model turns and five small queries, which no two runs share."""

import asyncio
import itertools
import json
import re
import time

AT_ONCE = 32
SHOP = """
CREATE TABLE customer (id int PRIMARY KEY, name text NOT NULL, country text NOT NULL);
CREATE TABLE purchase (id int PRIMARY KEY, customer_id int NOT NULL REFERENCES customer, total numeric(10,2), day date);
INSERT INTO customer SELECT n, 'Customer ' || n, 'Country ' || n % 20 FROM generate_series(1, 100000) n;
INSERT INTO purchase
SELECT n, 1 + n % 100000, 100 + n % 8999 / 10.0, date '2024-01-01' + n % 365 FROM generate_series(1, 300000) n;
CREATE INDEX ON purchase (customer_id);
ANALYZE;
"""
STATEMENTS = (
    "SELECT name, country FROM customer WHERE id = {}",
    "SELECT id, total, day FROM purchase WHERE customer_id = {} ORDER BY day DESC LIMIT 5",
    "SELECT count(*) AS purchases FROM purchase WHERE customer_id = {}",
    "SELECT c.name, p.total FROM customer c JOIN purchase p ON p.customer_id = c.id WHERE c.id = {}",
    "SELECT sum(total) AS spent FROM purchase WHERE customer_id = {}",
)
_customers = itertools.count(1)


def reply(messages):
    """What the model says next. Its report takes its figure from the last result."""
    turn = len(messages) // 2
    if turn <= len(STATEMENTS):
        customer = messages[1]["content"].rpartition("did customer ")[2].split()[0]
        tool, arguments = "query_read", {"statement": STATEMENTS[turn - 1].format(customer)}
    else:
        spent = re.search(r'"(\d+\.\d\d)"', messages[-1]["content"])[1]
        tool, arguments = "report_compose", {"claims": [{"text": f"They spent {spent}.", "evidence": ["E5"]}]}
    call = {"id": f"call_{turn}", "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


async def timed(run, count, at_once=AT_ONCE):
    """The seconds that it takes to ask `run` so many questions."""
    left = iter(range(count))

    async def ask():
        for _ in left:
            await run(f"How much did customer {next(_customers)} spend?")

    start = time.perf_counter()
    await asyncio.gather(*(ask() for _ in range(at_once)))
    return time.perf_counter() - start

"""Questions whose every table is in the top 15: python -m tests.bench.retrieval FOLDER [EMBEDDING_MODEL]

FOLDER holds spider.sql, spider.jsonl, bird.sql and bird.jsonl: SpiderUnion and BirdUnion, from Spider and BIRD, with
the table labels of MURRE's authors. Each line of a .jsonl file has a `question` and its `tables`.
"""

import asyncio
import json
import statistics
import sys
import tempfile
from pathlib import Path

from assay_proto.v1.database_service_pb2 import PackContextRequest
from tests.support.contexts import database_service
from tests.support.postgres import Postgres, execute

SETS = ("spider", "bird")


def halves(path):
    """Split by source database, so that no held-out question is about a schema that the weights were chosen on."""
    questions = [json.loads(line) for line in path.read_text().splitlines()]
    databases = sorted({question["tables"][0].partition(".")[0] for question in questions})
    for question in questions:
        yield "held_out" if databases.index(question["tables"][0].partition(".")[0]) % 2 else "tuning", question


def load(server, script, keys):
    url = server.create_database()
    lines = [line for line in script.read_text().splitlines() if keys or not line.startswith("ALTER TABLE")]
    for schema in "\n".join(lines).split("CREATE SCHEMA")[1:]:
        execute(url, f"CREATE SCHEMA{schema}")
    return url


async def recall(url, path, embeddings):
    """With the default budget of tokens."""
    found = {"all": [], "tuning": [], "held_out": []}
    context = {"embeddings": embeddings, "embedding_seconds": 3600}
    with tempfile.TemporaryDirectory() as folder:
        async with database_service(folder, {"union": {"url": url}}, context=context) as service:

            async def ask(half, question):
                pack = await service.PackContext(PackContextRequest(objective=question["question"], max_entities=15))
                for part in ("all", half):
                    found[part].append(set(question["tables"]) <= set(pack.entities))

            await asyncio.gather(*(ask(*each) for each in halves(path)))
    return {part: round(100 * statistics.mean(hits), 1) for part, hits in found.items()}


def measure(folder, embeddings=None):
    """Percentages, for each set as it is and with all its keys dropped."""
    figures = {}
    with Postgres() as server:
        for name in SETS:
            for keys in (True, False):
                url = load(server, Path(folder, f"{name}.sql"), keys)
                figure = asyncio.run(recall(url, Path(folder, f"{name}.jsonl"), embeddings))
                figures[name if keys else f"{name}_without_keys"] = figure
    return figures


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(json.dumps(measure(*sys.argv[1:]), indent=2))

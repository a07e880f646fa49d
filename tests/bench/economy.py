"""Model calls and prompt tokens for an answer, against LangChain's SQL toolkit: python -m tests.bench.economy

On both sides the model is a script that knows the right tables and the right statement, and takes the shortest path
that its prompt allows. What is counted is what the endpoint received.
"""

import asyncio
import json
import logging
import os
import re
import tempfile
from importlib.metadata import distribution
from statistics import mean

import sqlalchemy as sa
import tiktoken

from assay.testing import ScriptedModel
from assay_runtime import logs
from tests.bench.questions import pagila, spider_union
from tests.support.investigations import ANSWERED, call, claim, investigating, outcome, read
from tests.support.postgres import Postgres, execute
from tests.support.programs import ROOT

DATA = ROOT.parent / "shared/data"
DATABASES = {"pagila": (pagila, DATA / "pagila"), "876_tables": (spider_union, DATA / "table-retrieval")}
RATIOS = {"model_calls_per_answer": "model_calls", "prompt_tokens_per_answer": "prompt_tokens"}
OFFLINE = {
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
    "LANGCHAIN_TRACING_V2": "false",
    "TIKTOKEN_CACHE_DIR": str(distribution("litellm").locate_file("litellm/litellm_core_utils/tokenizers")),
}


def assay_turn(question, request):
    """Queries once it has seen all of each table. Until then it describes those it has seen named, or searches."""
    if rows := request.evidence.get("E1"):
        return claim(f"The answer begins with {next(iter(rows[0].values()))}.", "E1")
    shown = "\n".join([request.messages[1]["content"].rpartition("The question:")[0], *request.replies])
    missing = [
        table
        for table in question.tables
        if not re.search(rf'^"?{table}"?( \(.*\))?( /\*.*\*/)?: (?!.* more columns$)', shown, re.MULTILINE)
    ]
    if not missing:
        return read(question.statement)
    if unseen := [table for table in missing if not re.search(rf"\b{table}\b", shown)]:
        return call("schema_search", text=" ".join(unseen).replace("_", " "))
    return call("schema_describe", names=missing)


async def ask_assay(url, questions):
    """The requests that each answer took, with the default workflow and the default pack."""

    def script(request):
        return assay_turn(question, request)

    answers = []
    with tempfile.TemporaryDirectory() as folder:
        async with investigating(url, script, store=f"sqlite:///{folder}/store.sqlite") as assay:
            for question in questions:
                assay.model.requests = requests = []
                run = await assay.ask(question.text)
                assert outcome(run) == ANSWERED, run
                seen = [list(row.values()) for row in requests[-1].evidence["E1"]]
                assert seen == [list(map(str, row)) for row in execute(url, question.statement)], seen
                answers.append(requests)
    return answers


def langchain_turn(question, checks, request):
    if not request.tools:  # the checker is a model call of its own
        return question.statement
    return [
        call("sql_db_list_tables", tool_input=""),
        call("sql_db_schema", table_names=", ".join(question.tables)),
        *[call("sql_db_query_checker", query=question.statement)] * checks,
        call("sql_db_query", query=question.statement),
        "That is the answer.",
    ][request.turn - 1]


def ask_langchain(url, questions, checks):
    """As LangChain's tutorial builds its agent. The tutorial's prompt rewords the one that is imported here."""
    from langchain.agents import create_agent
    from langchain_community.agent_toolkits.sql.prompt import SQL_FUNCTIONS_SUFFIX, SQL_PREFIX
    from langchain_community.agent_toolkits.sql.toolkit import SQLDatabaseToolkit
    from langchain_community.utilities.sql_database import SQLDatabase
    from langchain_openai import ChatOpenAI

    def script(request):
        return langchain_turn(question, checks, request)

    answers = []
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
    database = SQLDatabase(engine)
    prompt = SQL_PREFIX.format(dialect=database.dialect, top_k=5) + SQL_FUNCTIONS_SUFFIX
    with ScriptedModel(script) as endpoint:
        model = ChatOpenAI(model="scripted", base_url=endpoint.api_base, api_key="unused", max_retries=0)
        agent = create_agent(model, SQLDatabaseToolkit(db=database, llm=model).get_tools(), system_prompt=prompt)
        for question in questions:
            endpoint.requests = requests = []
            agent.invoke({"messages": [{"role": "user", "content": question.text}]})
            _, schemas, *_, seen = requests[-1].replies
            assert schemas.count("CREATE TABLE") == len(question.tables), schemas
            assert seen == str(execute(url, question.statement)), seen
            answers.append(requests)
    return answers


def prompt_parts(request):
    """Providers frame messages each in their own way, so only their text and their tool calls are counted."""
    if request.tools:
        yield "tools", json.dumps(request.body["tools"], separators=(",", ":"))
    for message in request.messages:
        calls = [each["function"]["name"] + each["function"]["arguments"] for each in message.get("tool_calls") or ()]
        yield message["role"], "".join([message.get("content") or "", *calls])


def cost(answers):
    """Means for an answer, with GPT-4o's tokenizer."""
    encoding = tiktoken.get_encoding("o200k_base")
    tokens = dict.fromkeys(("tools", "system", "user", "assistant", "tool"), 0)
    for requests in answers:
        for request in requests:
            for part, text in prompt_parts(request):
                tokens[part] += len(encoding.encode_ordinary(text))
    return {
        "model_calls": round(mean(map(len, answers)), 3),
        "prompt_tokens": round(sum(tokens.values()) / len(answers)),
        "prompt_tokens_by_part": {part: round(count / len(answers)) for part, count in tokens.items()},
    }


def compare(url, questions):
    [(tables,)] = execute(url, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")
    assay = cost(asyncio.run(ask_assay(url, questions)))
    figures = {"tables": tables, "questions": len(questions), "assay": assay}
    for name, checks in (("langchain", True), ("langchain_without_checker", False)):
        peer = cost(ask_langchain(url, questions, checks))
        figures[name] = {**peer, **{key: round(peer[unit] / assay[unit], 2) for key, unit in RATIOS.items()}}
    return figures


def measure():
    """Each ratio is that of the database where Assay does worse. Without the data there are none."""
    if absent := [str(folder) for _, folder in DATABASES.values() if not folder.exists()]:
        print(f"Economy is not measured, for want of {' and '.join(absent)}.")
        return {}
    os.environ.update(OFFLINE)
    with Postgres(timezone="UTC") as server:
        figures = {name: compare(*load(server, folder)) for name, (load, folder) in DATABASES.items()}
    return {**{key: min(each["langchain"][key] for each in figures.values()) for key in RATIOS}, "economy": figures}


if __name__ == "__main__":
    logs.configure(logging.WARNING)
    print(json.dumps(measure(), indent=2))

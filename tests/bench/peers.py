"""The standard run on a peer: python -m tests.bench.peers NAME STORE DATABASE [API_BASE]

For each count on standard input it makes so many runs, and prints the seconds. Each peer is one process with
asynchronous steps and pooled connections. It has no guard, audit, schema or check of the report to pay for.
"""

import asyncio
import json
import operator
import os
import sys
import uuid
from typing import Annotated, TypedDict

import uvloop
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from assay_orchestrator import tools
from assay_orchestrator.prompts import instructions
from assay_proto.v1.connection_pb2 import Connection, Traits
from assay_proto.v1.run_pb2 import MODE_AGENT
from tests.bench import standard

TRAITS = Traits(engine="PostgreSQL", runs_statements=True)
SYSTEM = {"role": "system", "content": instructions(MODE_AGENT, "investigation", TRAITS)}


async def pool(url, size, **options):
    connections = AsyncConnectionPool(url, min_size=size, open=False, kwargs={"autocommit": True, **options})
    await connections.open(wait=True)
    return connections


def model_at(api_base):
    """litellm as it comes, kept off the network, with Assay's own tool definitions."""
    os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION")
    import litellm

    offered = [
        {"name": tool.name, "description": tool.description, "parameters": json.loads(tool.parameters)}
        for tool in tools.offered(MODE_AGENT, "investigation", Connection(traits=TRAITS))
    ]
    options = {"api_base": api_base, "api_key": "none", "tools": [{"type": "function", "function": f} for f in offered]}

    async def think(messages):
        response = await litellm.acompletion("openai/gpt-4o", messages, **options)
        return response.choices[0].message.model_dump(exclude_none=True)

    return think


async def fake_model(messages):
    return standard.reply(messages)


def is_report(message):
    return message["tool_calls"][0]["function"]["name"] == "report_compose"


async def langgraph(store, think, query):
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.graph import END, START, StateGraph

    class State(TypedDict):
        messages: Annotated[list, operator.add]

    async def model(state):
        return {"messages": [await think(state["messages"])]}

    async def tool(state):
        return {"messages": [await query(state["messages"][-1])]}

    async def after_model(state):
        return END if is_report(state["messages"][-1]) else "tool"

    saver = AsyncPostgresSaver(await pool(store, 16, prepare_threshold=0, row_factory=dict_row))
    await saver.setup()
    graph = StateGraph(State).add_node(model).add_node(tool).add_edge(START, "model").add_edge("tool", "model")
    agent = graph.add_conditional_edges("model", after_model).compile(checkpointer=saver)

    async def run(messages):
        thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
        return (await agent.ainvoke({"messages": messages}, thread, durability="sync"))["messages"]

    return run


async def dbos(store, think, query):
    from dbos import DBOS

    DBOS(config={"name": "bench", "system_database_url": store, "log_level": "ERROR", "run_admin_server": False})
    model, tool = DBOS.step(name="model")(think), DBOS.step(name="tool")(query)

    @DBOS.workflow()
    async def run(messages):
        messages = [*messages, await model(messages)]
        while not is_report(messages[-1]):
            messages.append(await tool(messages[-1]))
            messages.append(await model(messages))
        return messages

    DBOS.launch()
    return run


async def main(name, store, database, api_base=""):
    connections = await pool(database, 8)

    async def query(message):
        [call] = message["tool_calls"]
        async with connections.connection() as connection:
            cursor = await connection.execute(json.loads(call["function"]["arguments"])["statement"])
            rows = await cursor.fetchall()
        return {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(rows, default=str)}

    peer = {"langgraph": langgraph, "dbos": dbos}[name]
    run = await peer(store, model_at(api_base) if api_base else fake_model, query)

    async def ask(question):
        assert len(await run([SYSTEM, {"role": "user", "content": question}])) == 13

    while count := await asyncio.to_thread(sys.stdin.readline):
        print(await standard.timed(ask, int(count)), flush=True)


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))

"""What a tool is."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from assay_orchestrator.tools.call import Answer, Call
from assay_proto.v1 import run_service_pb2
from assay_proto.v1.connection_pb2 import Traits
from assay_runtime.operations import Operation


class Arguments(BaseModel):
    # A misspelt key would otherwise drop a caveat or a flag in silence.
    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Tool[A: Arguments]:
    name: str
    operation: Operation
    description: str
    arguments: type[A]
    handle: Callable[[Call, A], Awaitable[Answer]]
    # Whether an engine can serve it, and what its description should add there.
    suits: Callable[[Traits], bool] = lambda _: True
    particulars: Callable[[Traits], str] = lambda _: ""

    def definition(self, traits: Traits) -> run_service_pb2.Tool:
        schema = self.arguments.model_json_schema(schema_generator=_Terse)
        return run_service_pb2.Tool(
            name=self.name,
            description=self.description + self.particulars(traits),
            parameters=json.dumps(_inlined(schema, schema.pop("$defs", {}))),
        )


class _Terse(GenerateJsonSchema):
    """Definitions are sent on every turn, so they leave out what a model does not need. Validation still holds it."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        whole = super().model_schema(schema)
        return {key: whole[key] for key in ("type", "properties", "required") if key in whole}

    def update_with_validations(self, *_: object) -> None:
        pass


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    """Some providers cannot follow references."""
    if not isinstance(schema, dict):
        return schema
    schema = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    return {key: _inlined(value, definitions) for key, value in schema.items()}

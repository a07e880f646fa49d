"""Writes the chart's values.schema.json. Run it after a change to the chart's values or to Assay's settings.

The settings' own models are part of the schema. Services ignore a broken edit to their settings, so without this a
misspelt `hide` would pass `helm upgrade` and hide nothing.
"""

import json
from pathlib import Path
from typing import Any

from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from assay_runtime.settings.root import Settings

Schema = dict[str, Any]

PATH = Path(__file__).parent / "assay/values.schema.json"

TEXT: Schema = {"type": "string"}
FLAG: Schema = {"type": "boolean"}
COUNT: Schema = {"type": "integer", "minimum": 1}
LABELS: Schema = {"type": "object", "additionalProperties": TEXT}
# Kubernetes' own structures, which its API server checks.
OBJECT: Schema = {"type": "object"}
OBJECTS: Schema = {"type": "array", "items": OBJECT}
TEXTS: Schema = {"type": "array", "items": TEXT}


class _Strict(GenerateJsonSchema):
    def model_schema(self, schema: core_schema.ModelSchema) -> Schema:
        model = super().model_schema(schema)
        return section(*model.get("required", ()), **model["properties"])

    def nullable_schema(self, schema: core_schema.NullableSchema) -> Schema:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Schema:
        return self.generate_inner(schema["schema"])

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> Schema:
        inner = super().function_before_schema(schema)
        if inner.get("type") != "number":
            return inner
        return inner | {"type": ["number", "string"], "pattern": r"^\d+(\.\d+)? ?(ms|s|m|h|d)?$"}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def section(*required: str, **properties: Schema) -> Schema:
    schema = {"type": "object", "additionalProperties": False, "properties": properties}
    return schema | ({"required": list(required)} if required else {})


def matching(pattern: str) -> Schema:
    return TEXT | {"pattern": pattern}


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _shared() -> dict[str, Schema]:
    return {
        "Secret": section("name", name=TEXT, key=matching(r"^[\w.-]+$")),
        "Autoscaling": section(enabled=FLAG, minReplicas=COUNT, maxReplicas=COUNT, cpuPercent=COUNT),
        "Service": section(type={"enum": ["ClusterIP", "NodePort", "LoadBalancer"]}, annotations=LABELS),
        "Pod": section(
            labels=LABELS,
            annotations=LABELS,
            nodeSelector=LABELS,
            tolerations=OBJECTS,
            affinity=OBJECT,
            priorityClassName=TEXT,
            securityContext=OBJECT,
        ),
    }


def _service(**own: Schema) -> Schema:
    return section(
        replicas={"type": "integer", "minimum": 0},
        resources=OBJECT,
        env=OBJECTS,
        volumes=OBJECTS,
        volumeMounts=OBJECTS,
        egress=OBJECTS,
        serviceAccountAnnotations=LABELS,
        pod=reference("Pod"),
        **own,
    )


def _network() -> Schema:
    ports = {"type": "array", "items": COUNT | {"maximum": 65535}}
    # To Kubernetes, no ports means all of them.
    listed, derived = section("ports", to=OBJECTS, ports=ports | {"minItems": 1}), section(to=OBJECTS, ports=ports)
    places = dict.fromkeys(("dns", "store", "databases", "issuers"), listed)
    return section(enabled=FLAG, clients=OBJECTS, model=derived, otlp=derived, **places)


def values_schema() -> Schema:
    settings = Settings.model_json_schema(schema_generator=_Strict)
    models, secret, scaling = settings["$defs"], reference("Secret"), reference("Autoscaling")
    for unused in ("Addresses", "AuditSettings", "ConsoleSettings", "TlsSettings"):
        del models[unused]
    models["ConnectionSettings"]["properties"] |= {"urlSecret": secret, "passwordSecret": secret}
    models["ModelSettings"]["properties"]["envSecret"] = TEXT
    models["SignIn"]["properties"]["clientSecret"] = secret
    issuer = models["IssuerSettings"]["properties"]
    models["IdentitySettings"]["properties"]["kubernetes"] = section(enabled=FLAG, **issuer)
    # What the models check in code.
    models["TokenSettings"]["properties"]["sha256"] = matching("^[0-9a-fA-F]{64}$")
    models["TokenSettings"]["oneOf"] = [{"required": ["sha256"]}, {"required": ["file"]}]
    models["Rule"]["anyOf"] = [{"required": ["subjects"]}, {"required": ["groups"]}]

    own = settings["properties"]
    placed = ("store", "addresses", "tls", "identity", "model", "connections", "audit", "console", "grace")
    return section(
        image=section(
            repository=TEXT,
            tag=TEXT,
            digest=matching("^(sha256:[0-9a-f]{64})?$"),
            pullPolicy={"enum": ["Always", "IfNotPresent", "Never"]},
            pullSecrets=TEXTS,
        ),
        store=section(urlSecret=secret),
        connections=own["connections"] | {"additionalProperties": False},
        model=own["model"],
        identity=own["identity"],
        settings=section(**{name: schema for name, schema in own.items() if name not in placed}),
        grace=COUNT,
        audit=section(keySecret=secret),
        tls=section(days=COUNT, certManager=section(enabled=FLAG, issuerRef=OBJECT, duration=matching(r"^\d+h$"))),
        orchestrator=_service(autoscaling=scaling, service=reference("Service"), hosts=TEXTS),
        gate=_service(autoscaling=scaling),
        context=_service(autoscaling=scaling),
        executor=_service(),
        console=_service(
            enabled=FLAG,
            url=matching("^(https://[^/@?#]+/?)?$"),
            oidc=reference("SignIn"),
            autoscaling=scaling,
            service=reference("Service"),
            ingress=section(enabled=FLAG, className=TEXT, annotations=LABELS, tlsSecret=TEXT),
        ),
        workers=COUNT,
        env=OBJECTS,
        pods=reference("Pod"),
        networkPolicy=_network(),
        metrics=section(
            podMonitor=section(enabled=FLAG, labels=LABELS, interval=matching(r"^\d+[sm]$")),
            rules=section(enabled=FLAG, labels=LABELS),
            dashboard=section(enabled=FLAG, labels=LABELS),
            **{"from": OBJECTS},
        ),
        otlp=section(endpoint=matching("^(https?://.+)?$")),
        clusterDomain=matching("^[a-z0-9.-]*[a-z0-9]$"),
        # Helm adds this to a chart that is part of another.
        **{"global": OBJECT},
    ) | {"$schema": "http://json-schema.org/draft-07/schema#", "$defs": models | _shared()}


def text() -> str:
    return json.dumps(values_schema(), indent=2) + "\n"


if __name__ == "__main__":
    PATH.write_text(text())

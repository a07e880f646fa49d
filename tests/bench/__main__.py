"""`make bench`: prints the figures, and writes them to build/bench.json. A ratio above 1 favours Assay."""

import json
import os

from tests.bench import economy, retrieval, schema, throughput
from tests.support.programs import ROOT

QUESTIONS = ROOT.parent / "shared/data/table-retrieval"
RATIOS = (
    "runs_per_second_without_model",
    "runs_per_second",
    "model_calls_per_answer",
    "prompt_tokens_per_answer",
    "schema_capture",
    "schema_unchanged",
)


def main():
    figures = throughput.measure() | schema.measure() | economy.measure()
    if QUESTIONS.exists():
        figures["retrieval"] = retrieval.measure(QUESTIONS)
        if model := os.environ.get("EMBEDDINGS"):
            figures["retrieval_with_embeddings"] = retrieval.measure(QUESTIONS, model)
    else:
        print(f"Retrieval is not measured: {QUESTIONS} is absent.")
    text = json.dumps(figures, indent=2)
    (ROOT / "build").mkdir(exist_ok=True)
    (ROOT / "build/bench.json").write_text(text)
    print(text)
    for key in RATIOS:
        print(f"{key:32}{figures[key]:6.2f}" if key in figures else f"{key:32}not measured")


if __name__ == "__main__":
    main()

"""`make bench`: prints the figures, and writes them to build/bench.json. A ratio above 1 favours Assay."""

import json
import os

from tests.bench import retrieval, schema
from tests.support.programs import ROOT

QUESTIONS = ROOT.parent / "shared/data/table-retrieval"


def main():
    figures = schema.measure()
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


if __name__ == "__main__":
    main()

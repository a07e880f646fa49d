"""Writes runs and results as files. `artifacts` maps an evidence id to its artifact; any may be absent."""

from assay.export.charts import ChartsUnavailable, chart_png, chart_svg
from assay.export.data import csv, json
from assay.export.page import html
from assay.export.prose import markdown
from assay.export.wording import SUPPORT_WORDS

__all__ = ["SUPPORT_WORDS", "ChartsUnavailable", "chart_png", "chart_svg", "csv", "html", "json", "markdown"]

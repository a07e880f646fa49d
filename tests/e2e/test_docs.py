"""The manual stays true: its links lead somewhere, its examples load, and it names every setting and method."""

import re

import pytest
import yaml
from google.protobuf import descriptor_pool
from pydantic import BaseModel

import assay.client  # noqa: F401  (registers the public services)
from assay_runtime.settings import Settings
from tests.support.programs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_settings_load(page):
    text = page.read_text()
    assert page == PAGES[0] or f"{page.name})" in MANUAL
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), anchor
    examples = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", text, re.DOTALL))
    for example in examples if page.name not in ("install.md", "upgrade.md") else ():  # those show the chart's values
        if isinstance(example, dict) and example.keys() <= Settings.model_fields.keys():
            Settings.model_validate(example)


def test_every_setting_is_documented():
    def sections(model):
        for section in model.__subclasses__():
            yield section
            yield from sections(section)

    ours = [section for section in sections(BaseModel) if section.__module__.startswith("assay_runtime.settings")]
    keys = {key for section in ours for key in section.model_fields}
    assert len(keys) > 50
    assert {key for key in keys if not re.search(rf"[`. {{]{key}[`:]", MANUAL)} == set()


@pytest.mark.parametrize("service", ["RunService", "DatabaseService", "AuditService", "AccessService"])
def test_every_method_is_documented(service):
    methods = descriptor_pool.Default().FindServiceByName(f"assay.v1.{service}").methods
    assert [method.name for method in methods if f"`{method.name}`" not in (ROOT / "docs/api.md").read_text()] == []

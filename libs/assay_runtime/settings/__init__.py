"""Configuration: one YAML file, environment overrides, and a live view that follows edits."""

from assay_runtime.settings.config import Config
from assay_runtime.settings.root import Settings, data_folder

__all__ = ["Config", "Settings", "data_folder"]

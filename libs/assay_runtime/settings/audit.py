"""The gate's audit records."""

from assay_runtime.settings.section import ConfigPath, Section


class AuditSettings(Section):
    # The key that chains the records; every gate replica needs the same. Unset, one is made in the data folder.
    key_file: ConfigPath | None = None

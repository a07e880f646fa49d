"""A service's own certificate, and whose it trusts."""

from assay_runtime.settings.section import ConfigPath, Section


class TlsSettings(Section):
    """PEM files, read again whenever they change."""

    # Has the DNS name assay-<service>, and is good for both ends of a connection.
    certificate: ConfigPath
    key: ConfigPath
    # Whatever this signs with a service's name is taken for that service, so it should sign for Assay alone.
    authority: ConfigPath

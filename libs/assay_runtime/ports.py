"""Opens a server's port. One that another machine could reach is opened only with TLS."""

import grpc

from assay.addresses import is_local
from assay_runtime.errors import SetupError
from assay_runtime.peers import PUBLIC
from assay_runtime.site import Site


def require_secured(site: Site) -> None:
    settings = site.config.current
    needed = {"tls": settings.tls} | ({"identity": settings.identity} if site.name == PUBLIC else {})
    lacking = " and ".join(f"`{name}:`" for name, section in needed.items() if section is None)
    if lacking and not is_local(site.listen):
        raise SetupError(
            f"The {site.name} will not listen on {site.listen} without {lacking} in the configuration. "
            "Until then, it needs a loopback host:port, or unix:PATH."
        )


def open_port(server: grpc.aio.Server, address: str, credentials: grpc.ServerCredentials | None, name: str) -> None:
    try:
        server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
    except RuntimeError:
        raise SetupError(f"The {name} cannot listen on {address}. Is the address in use?") from None


def server_credentials(site: Site) -> grpc.ServerCredentials | None:
    """These look for new certificates before each handshake."""
    if (certificates := site.certificates(site.listen)) is None:
        return None
    offered = certificates.current
    _require_named(offered.certificate or b"", f"assay-{site.name}")

    def configuration() -> grpc.ServerCertificateConfiguration:
        assert offered.key is not None
        assert offered.certificate is not None
        return grpc.ssl_server_certificate_configuration([(offered.key, offered.certificate)], offered.authority)

    def renewed() -> grpc.ServerCertificateConfiguration | None:
        nonlocal offered
        before, offered = offered, certificates.current
        return None if offered is before else configuration()

    return grpc.dynamic_ssl_server_credentials(configuration(), renewed, site.name != PUBLIC)  # type: ignore[arg-type]


def _require_named(certificate: bytes, name: str) -> None:
    """Callers accept no other, and could say only that nothing answers."""
    from cryptography import x509

    extensions = (each.value for each in x509.load_pem_x509_certificate(certificate).extensions)
    if not any(x509.DNSName(name) in each for each in extensions if isinstance(each, x509.SubjectAlternativeName)):
        raise SetupError(f"tls: the certificate must have the DNS name {name}, which is what callers check.")

"""A throwaway certificate authority, and certificates for Assay's services."""

import trustme


class Authority:
    """Writes into `folder`. A second one in the same folder replaces the first one's files."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.path = folder, folder / "ca.crt"
        self.ca = trustme.CA()
        self.ca.cert_pem.write_to_path(self.path)

    def issue(self, service, *more_names):
        """A service's `tls:` section."""
        issued = self.ca.issue_cert(f"assay-{service}", *more_names)
        certificate, key = self.folder / f"{service}.crt", self.folder / f"{service}.key"
        issued.cert_chain_pems[0].write_to_path(certificate)
        issued.private_key_pem.write_to_path(key)
        return {"certificate": str(certificate), "key": str(key), "authority": str(self.path)}

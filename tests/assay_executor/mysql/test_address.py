from pathlib import Path

import pytest

from assay_executor.addresses import describe
from assay_runtime.errors import SetupError

FOLDER = Path("/settings")


@pytest.mark.parametrize(
    ("address", "options", "password"),
    [
        ("mysql://ann:k%407%2Fx@db/shop", {"user": "ann", "host": "db", "port": "3306", "tls": "preferred"}, "k@7/x"),
        ("mysql+pymysql://ann:s3#cret@[::1]:3307/shop?charset=utf8mb4", {"host": "::1", "port": "3307"}, "s3#cret"),
        ("jdbc:mariadb://db/shop?user=ann&password=s3cret&useSSL=false", {"user": "ann", "tls": "disabled"}, "s3cret"),
        ("mysql://db/shop?ssl-mode=VERIFY_IDENTITY&serverTimezone=UTC", {"tls": "verify_identity"}, None),
        ("mysql://db/shop?ssl_ca=ca.pem", {"tls": "verify_ca", "ca": "/settings/ca.pem"}, None),
        ("mariadb://ann@/shop?unix_socket=/run/mysqld.sock", {"socket": "/run/mysqld.sock"}, None),
    ],
)
def test_addresses_as_people_paste_them(address, options, password):
    target = describe(address, FOLDER)
    assert (target.name, target.password) == ("shop", password)
    assert options.items() <= target.options.items()
    assert not any(piece in repr(target) for piece in ("cret", "%407"))


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("mysql://ann:s3@cret@db/shop", "percent-encoded"),
        ("mysql://ann:s3/cret@db/shop", "percent-encoded"),
        ("mysql://ann:12?cret@db/shop?x=1", "does not know: 'x'"),
        ("mysql://db/shop?password=s3&cret", "does not know"),
        ("mysql://a,b/shop", "one host"),
        ("mysql://db:99999/shop", "malformed"),
        ("mysql://db/shop?allowLoadLocalInfile=true", "'allowLoadLocalInfile'"),
        ("mysql://db/shop?ssl-mode=maybe", "verify_ca"),
    ],
)
def test_a_bad_address_is_explained_without_its_password(address, said):
    with pytest.raises(SetupError, match=said) as error:
        describe(address, FOLDER)
    assert "cret" not in str(error.value)

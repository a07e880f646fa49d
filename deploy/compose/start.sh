#!/bin/sh
# Makes what the trial lacks in the current folder, and then runs assay. Each file appears whole or not at all.
set -eu
umask 077

if [ ! -e token ]; then
  openssl rand -hex -out draft 32
  mv draft token
fi

# It signs itself and can sign nothing else, so a browser that trusts it trusts no more than this.
if ! openssl x509 -checkend 86400 -in tls.crt >/dev/null 2>&1; then
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 365 -subj /CN=localhost \
    -addext basicConstraints=critical,CA:FALSE -addext extendedKeyUsage=serverAuth,clientAuth \
    -addext subjectAltName=DNS:localhost,DNS:assay-orchestrator,DNS:assay-console -keyout tls.key -out draft
  mv draft tls.crt
fi

if [ ! -e shop.sqlite ]; then
  rm -f draft
  python -c 'import pathlib, assay_cli.demo.shop as shop; shop.create_shop(pathlib.Path("draft"))'
  mv draft shop.sqlite
fi

exec assay "$@"

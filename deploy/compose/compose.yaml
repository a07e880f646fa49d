# For trying Assay out: every service in one container, on a sample shop or on the database in ASSAY_DB.
name: assay

services:
  assay:
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    entrypoint: [sh, /etc/assay/start.sh]
    command: [serve, --config=/etc/assay/assay.yaml]
    working_dir: /var/lib/assay
    environment:
      ASSAY_CONNECTIONS__MAIN__URL: ${ASSAY_DB:-}
      # Passed on from your shell, where it has them.
      ASSAY_MODEL:
      ASSAY_MODEL__API_BASE:
      ANTHROPIC_API_KEY:
      GEMINI_API_KEY:
      OPENAI_API_KEY:
      # For `docker compose exec assay assay …`.
      ASSAY_SERVER: 127.0.0.1:7410
      ASSAY_AUTHORITY: /var/lib/assay/tls.crt
    ports: ["127.0.0.1:7410:7410", "127.0.0.1:7414:7414"]
    volumes:
      - .:/etc/assay:ro
      - data:/var/lib/assay
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    stop_grace_period: 60s

volumes:
  data:

# Needs POSTGRES_PASSWORD and HANDSELL_SECRET_KEY in .env: see docs/operating.md.
name: handsell

x-handsell: &handsell
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://handsell@postgres/handsell
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    HANDSELL_SECRET_KEY: ${HANDSELL_SECRET_KEY:?Put HANDSELL_SECRET_KEY in .env}
    HANDSELL_DATA_DIR: /data
    HANDSELL_PULSE_FILE: /tmp/pulse
  volumes:
    - data:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-pulse: &pulse
  test: ["CMD-SHELL", "find \"$$HANDSELL_PULSE_FILE\" -mmin -2 | grep -q ."]
  interval: 30s
  start_period: 2m

services:
  migrate:
    <<: *handsell
    command: [handsell, migrate, --no-input]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *handsell
    command: [gunicorn, --config, "python:handsell.gunicorn", --bind, "0.0.0.0:8000"]
    # Only this machine: an https proxy goes in front.
    ports:
      - "127.0.0.1:${HANDSELL_PORT:-8000}:8000"
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, sys
          site = http.client.HTTPConnection("127.0.0.1:8000")
          site.request("GET", "/healthz")
          sys.exit(site.getresponse().status != 200)
      interval: 30s
      timeout: 10s
      start_period: 2m

  worker:
    <<: *handsell
    command: [celery, --app, handsell, --quiet, worker, --without-mingle, --without-gossip]
    healthcheck: *pulse

  beat:
    <<: *handsell
    command: [celery, --app, handsell, --quiet, beat]
    healthcheck: *pulse
    deploy:
      replicas: 1

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: handsell
      POSTGRES_DB: handsell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, handsell]
      interval: 5s
      retries: 24

  redis:
    image: redis:7
    restart: unless-stopped
    # Jobs are rows in the database, so Redis has nothing to keep.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:

# Untested: no container engine has run this file. docs/deploying.md says what goes in .env.
x-app: &app
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  env_file: .env
  environment:
    DATABASE_URL: postgres://judge:${POSTGRES_PASSWORD:?Set it in .env}@postgres/judge
    CELERY_BROKER_URL: redis://redis:6379/0
    JUDGE_REGISTRY_PUBLIC_URL: ${JUDGE_REGISTRY_PUBLIC_URL:-http://127.0.0.1:8000}
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *app
    command: migrate
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *app
    command: web --host 0.0.0.0
    ports: ["127.0.0.1:8000:8000"]
    stop_grace_period: 30s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 30s

  worker:
    <<: *app
    command: worker
    deploy: { replicas: 2 }

  scheduler:
    <<: *app
    command: scheduler

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: judge
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, judge]
      interval: 2s
      retries: 30

  # The database is the record of every job, so Redis keeps nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  database:

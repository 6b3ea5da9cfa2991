# Two replicas of Aegra, with Postgres, Redis and Chroma: see docs/deployment.md.
name: wakeful

x-replica: &replica
  build:
    context: ..
    args: {EXTRAS: "[aegra]"}
  entrypoint: [aegra, serve, --config, /srv/langgraph.json, --host, 0.0.0.0, --port, "2026"]
  command: []
  restart: unless-stopped
  stop_grace_period: 60s
  env_file: [{path: ../.env, required: false}]
  environment:
    DATABASE_URL: &database postgresql://wakeful:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}@postgres/wakeful
    REDIS_URL: redis://redis:6379/0
    REDIS_BROKER_ENABLED: "true"
    WAKEFUL_DATABASE_URL: *database
    WAKEFUL_CHROMA_URL: http://chroma:8000
    WAKEFUL_NOTES__ENABLED: "false"  # notes are files, which the replicas do not share
  volumes:
    - ../langgraph.json:/srv/langgraph.json:ro
    - ../app/hosted.py:/srv/app/hosted.py:ro
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:2026/health')"]
    interval: 10s
    start_period: 120s

services:
  first:
    <<: *replica
    ports: ["127.0.0.1:2026:2026"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_started}
      chroma: {condition: service_started}

  second:
    <<: *replica
    ports: ["127.0.0.1:2027:2026"]
    depends_on:
      first: {condition: service_healthy}  # Aegra migrates its own tables without a lock

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wakeful
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, wakeful]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped

  chroma:
    image: chromadb/chroma:1.5.9
    restart: unless-stopped
    volumes: ["chroma:/data"]

volumes:
  postgres:
  chroma:

# The whole stack. See docs/deployment.md. Further settings go into .env.
name: gleanery

x-gleanery: &gleanery
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://gleanery:${POSTGRES_PASSWORD:?put one, of letters and digits, into .env}@postgres/gleanery
    CELERY_BROKER_URL: redis://redis/0
    ELASTICSEARCH_URL: http://opensearch:9200
    GLEANERY_OPENSEARCH: "true"
    GLEANERY_URL: ${GLEANERY_URL:-http://127.0.0.1:8000}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}
    opensearch: {condition: service_healthy}

services:
  web:
    <<: *gleanery
    # The only port that is published. Others reach it through a TLS proxy on this machine.
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["home:/data"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  worker:
    <<: *gleanery
    command: celery -A config worker --concurrency 2
    deploy: {replicas: 2}
    # Long enough to finish a turn of crawling, and hand its pages back.
    stop_grace_period: 90s

  beat:
    <<: *gleanery
    command: celery -A config beat

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: gleanery
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    shm_size: 256mb
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gleanery]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:8
    restart: unless-stopped
    # Messages are only hints, so nothing is kept on disk.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms1g -Xmx1g
    volumes: ["opensearch:/usr/share/opensearch/data"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=3s"]
      interval: 5s
      start_period: 3m

volumes:
  home:
  postgres:
  opensearch:

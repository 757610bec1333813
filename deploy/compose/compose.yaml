# Temporal on PostgreSQL, SeaweedFS, the server and two workers. docs/operations.md says how to start it.
# Only the server has a published port, and that on loopback. Every secret comes from .env and has no default.
name: suffice

x-s3-keys: &s3-keys
  AWS_ACCESS_KEY_ID: suffice
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set S3_SECRET in .env}

x-services: &services
  <<: *s3-keys
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_REGION: us-east-1
  SUFFICE_STORE: s3://suffice/main
  SUFFICE_TEMPORAL: temporal:7233

x-suffice: &suffice
  build: {context: ../.., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - ${DATA:?set DATA in .env to the folder of recordings}:/data:ro
    - ${PROTOCOLS:?set PROTOCOLS in .env to the folder of protocols}:/protocols:ro
  depends_on:
    namespace: {condition: service_completed_successfully}
    bucket: {condition: service_completed_successfully}

services:
  server:
    <<: *suffice
    command: [serve, /protocols, --data-root=/data, --worker=false, "--listen=0.0.0.0:8642", --plain-http]
    environment:
      <<: *services
      SUFFICE_TOKEN: ${SUFFICE_TOKEN:?set SUFFICE_TOKEN in .env}
    networks: [inside, outside]
    ports: ["127.0.0.1:8642:8642"]

  worker:
    <<: *suffice
    command: [worker]
    environment: *services
    networks: [inside]
    deploy: {replicas: 2}

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: &database-password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    networks: [inside]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, --host=127.0.0.1, --username=temporal], interval: 2s, retries: 60}

  schema:
    image: temporalio/admin-tools:1.32.1
    entrypoint: [sh, /schema.sh]
    environment: {SQL_PLUGIN: postgres12, SQL_HOST: postgres, SQL_PORT: "5432", SQL_USER: temporal, SQL_PASSWORD: *database-password}
    networks: [inside]
    volumes: ["./schema.sh:/schema.sh:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  temporal:
    image: temporalio/server:1.32.1
    restart: unless-stopped
    environment:
      DB: postgres12
      DB_PORT: "5432"
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *database-password
      DYNAMIC_CONFIG_FILE_PATH: /tuning.yaml
      LOG_LEVEL: warn
      TEMPORAL_ALLOW_NO_AUTH: "true" # only the network "inside" reaches it
    networks: [inside]
    volumes: ["./tuning.yaml:/tuning.yaml:ro"]
    depends_on:
      schema: {condition: service_completed_successfully}

  namespace:
    image: temporalio/admin-tools:1.32.1
    restart: on-failure:60
    entrypoint: [sh, -c, "temporal operator namespace describe -n default || temporal operator namespace create -n default"]
    environment: {TEMPORAL_ADDRESS: "temporal:7233"}
    networks: [inside]
    depends_on: [temporal]

  s3:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [server, -dir=/data, -ip=s3, -s3, -s3.port.iceberg=0, -master.telemetry=false, -master.peers=none]
    environment: *s3-keys
    networks: [inside]
    volumes: ["s3:/data"]
    healthcheck: {test: [CMD, wget, -q, --spider, "http://s3:8333/healthz"], interval: 2s, retries: 60}

  bucket:
    image: chrislusf/seaweedfs:4.18
    entrypoint:
      - sh
      - -c
      - echo s3.bucket.list | weed shell -master=s3:9333 | grep -qw suffice || echo s3.bucket.create -name suffice | weed shell -master=s3:9333
    networks: [inside]
    depends_on:
      s3: {condition: service_healthy}

networks:
  # Temporal and SeaweedFS's inner ports admit anyone. With an address on this network, every user of the host could reach them.
  inside: {internal: true, driver_opts: {com.docker.network.bridge.inhibit_ipv4: "true"}}
  outside: {}

volumes:
  postgres: {}
  s3: {}

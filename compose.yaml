# Tango on PostgreSQL. docs/serving.md has the steps.
services:
  tango:
    build: .
    restart: unless-stopped
    environment:
      TANGO_DATABASE_URL: postgresql://tango:${POSTGRES_PASSWORD:?put it in .env}@database/tango
      TANGO_ALLOWED_HOSTS: ${TANGO_ALLOWED_HOSTS:-}
    ports:
      # For a proxy with TLS on this machine.
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    cap_drop: [ALL]
    # Running calls get 60 seconds to finish.
    stop_grace_period: 70s
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tango
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which is still closed while the image sets up a new database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tango]
      interval: 5s
      retries: 12

volumes:
  data:
  database:

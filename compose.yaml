services:
  sevens:
    build: .
    environment:
      SEVENS_REDIS_URL: redis://redis:6379
      SEVENS_ARCHIVE_URL: postgresql://sevens@postgres/sevens
      PGPASSWORD: &password ${POSTGRES_PASSWORD:-sevens}
      SEVENS_API_KEYS: ${SEVENS_API_KEYS:-}
      SEVENS_APPS: ${SEVENS_APPS:-}
    # Loopback only. Set SEVENS_API_KEYS before you publish it further.
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      redis:
        condition: service_healthy
      postgres:
        condition: service_healthy
    restart: unless-stopped

  redis:
    image: redis:7
    command: redis-server --appendonly yes --appendfsync always --maxmemory 1gb --maxmemory-policy noeviction
    volumes:
      - games:/data
    healthcheck:
      test: redis-cli ping | grep PONG
      interval: 2s
      retries: 30
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: sevens
      POSTGRES_PASSWORD: *password
    volumes:
      - results:/var/lib/postgresql/data
    healthcheck:
      # By TCP, since the server that makes a new database listens on its socket alone.
      test: pg_isready --host 127.0.0.1 --username sevens
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  games:
  results:

services:
  sevens:
    build: .
    environment:
      SEVENS_REDIS_URL: redis://redis:6379
      SEVENS_API_KEYS: ${SEVENS_API_KEYS:-}
    # Loopback only. Set SEVENS_API_KEYS before you publish it further.
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      redis:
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

volumes:
  games:

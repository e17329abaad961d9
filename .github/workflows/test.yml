name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    # Debian, since Ubuntu has Chromium and Firefox only as snaps. This image adds Node 20.
    container:
      image: node:20-bookworm
      # The tests kill servers, and something must reap their children.
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          # tests/release installs each release from the history.
          fetch-depth: 0
          persist-credentials: false
      - name: Give the checkout to an ordinary user, who may install packages
        run: |
          apt-get update -qq
          apt-get install -qq -y sudo
          echo 'node ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/node
          chown -R node: .
      - run: sudo --user node --set-home env LANG=C.UTF-8 scripts/test

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build and start the image, with Redis
        run: docker compose up --build --wait
      - name: Play a game
        run: examples/play.sh
      - name: Start the image alone, with SQLite
        run: |
          docker run --detach --name alone --publish 127.0.0.1:8001:8000 \
            "$(docker compose images --quiet sevens)"
          curl --fail --retry 30 --retry-delay 1 --retry-all-errors http://127.0.0.1:8001/readyz
      - name: Play a game there too
        run: examples/play.sh
        env:
          SEVENS_URL: http://127.0.0.1:8001
      - name: Show the logs
        if: failure()
        run: |
          docker compose logs
          docker logs alone

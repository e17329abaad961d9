"""Turns a game in Redis into what the first release would have stored: format 1, with no timer."""

from binascii import crc32

import msgspec

from sevens_service.games.codec import decode_game


def store_in_format_1(redis_server, game_id):
    """For a game in its first hand, with none of the later options."""
    client, key = redis_server.client, f"sevens:{{{game_id}}}"
    game = decode_game(game_id, client.get(key))
    match, hand, rules = game.match, game.match.hand, game.match.rules
    listed_match = [
        [rules.hands_to_win, rules.leftover_points, rules.opening_card, rules.voluntary_passes],
        *(match.seed, match.seed_is_random, match.dealer, match.hands_won, match.points, 1, 1),
        [hand.stacked, hand.opener, hand.held, hand.passes_left, hand.layout, hand.history],
        None,
    ]
    seats = game.occupants, game.holders
    times = game.created_at, game.expires_at, game.version, game.deadline
    fields = b"a nonce!", game.secret, game.creator, listed_match, game.options[:4], *seats, *times
    body = msgspec.msgpack.encode((*fields, 0, None))
    client.set(key, b"\x01" + crc32(body).to_bytes(4) + body, keepttl=True)
    for due in client.keys("sevens:queue:{timers:*:due"):
        client.zrem(due, game_id)

"""The committed clients are what the committed OpenAPI document gives."""

import sys

from sevens_client.generated import AuthenticatedClient, Client
from sevens_client.generated.api.games import create_game
from sevens_client.generated.api.moves import play_card
from sevens_client.generated.models import NewGame, PlayRequest
from tests.clients.installs import PYTHON_CLIENT, TYPESCRIPT_CLIENT, run


def drift(committed, fresh):
    def files(folder):
        paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {str(path.relative_to(folder)): path.read_text() for path in paths if path.is_file()}

    return sorted({name for name, _ in files(committed).items() ^ files(fresh).items()})


def test_the_python_client_is_up_to_date(tmp_path):
    run(sys.executable, PYTHON_CLIENT / "generate.py", tmp_path)
    committed = PYTHON_CLIENT / "sevens_client/generated"
    assert drift(committed, tmp_path / "generated") == [], "Run scripts/generate."


def test_the_typescript_client_is_up_to_date(tmp_path):
    fresh = tmp_path / "generated"
    run("npm", "run", "generate", cwd=TYPESCRIPT_CLIENT, GENERATE_INTO=str(fresh))
    assert drift(TYPESCRIPT_CLIENT / "src/generated", fresh) == [], "Run scripts/generate."


def test_the_bare_python_operations_play_and_show_no_token(server):
    with Client(server.url) as anyone:
        response = create_game.sync_detailed(client=anyone, body=NewGame(auto_deal=True))
    created = response.parsed
    with AuthenticatedClient(server.url, created.host_token) as host:
        assert play_card.sync(created.game.id, client=host, body=PlayRequest("7D")).moves == ["7D"]
    assert created.host_token not in repr([response, created, host])

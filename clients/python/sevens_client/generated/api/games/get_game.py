from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.game import Game
from ...models.problem import Problem
from ...types import UNSET, Response, Unset


def _get_kwargs(
    game_id: str,
    *,
    wait: float | Unset = UNSET,
    after: int | Unset = UNSET,
    as_seat: int | Unset = UNSET,
) -> dict[str, Any]:

    params: dict[str, Any] = {}

    params["wait"] = wait

    params["after"] = after

    params["as_seat"] = as_seat

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {
        "method": "get",
        "url": "/v1/games/{game_id}".format(
            game_id=quote(str(game_id), safe=""),
        ),
        "params": params,
    }

    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Game | Problem | None:
    if response.status_code == 200:
        response_200 = Game.from_dict(response.json())

        return response_200

    if response.status_code == 401:
        response_401 = Problem.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = Problem.from_dict(response.json())

        return response_403

    if response.status_code == 404:
        response_404 = Problem.from_dict(response.json())

        return response_404

    if response.status_code == 422:
        response_422 = Problem.from_dict(response.json())

        return response_422

    if response.status_code == 500:
        response_500 = Problem.from_dict(response.json())

        return response_500

    if response.status_code == 503:
        response_503 = Problem.from_dict(response.json())

        return response_503

    if client.raise_on_unexpected_status:
        raise errors.UnexpectedStatus(response.status_code, response.content)
    else:
        return None


def _build_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Response[Game | Problem]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    game_id: str,
    *,
    client: AuthenticatedClient,
    wait: float | Unset = UNSET,
    after: int | Unset = UNSET,
    as_seat: int | Unset = UNSET,
) -> Response[Game | Problem]:
    """Look at a game.

     With `wait`, the answer is held until you can move or deal, or the game is finished.
    With `wait` and `after`, it is held until the game's version is past `after`.
    With no token, the key of the game's app gets the app's view.

    Args:
        game_id (str):
        wait (float | Unset):
        after (int | Unset):
        as_seat (int | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Game | Problem]
    """

    kwargs = _get_kwargs(
        game_id=game_id,
        wait=wait,
        after=after,
        as_seat=as_seat,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    game_id: str,
    *,
    client: AuthenticatedClient,
    wait: float | Unset = UNSET,
    after: int | Unset = UNSET,
    as_seat: int | Unset = UNSET,
) -> Game | Problem | None:
    """Look at a game.

     With `wait`, the answer is held until you can move or deal, or the game is finished.
    With `wait` and `after`, it is held until the game's version is past `after`.
    With no token, the key of the game's app gets the app's view.

    Args:
        game_id (str):
        wait (float | Unset):
        after (int | Unset):
        as_seat (int | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Game | Problem
    """

    return sync_detailed(
        game_id=game_id,
        client=client,
        wait=wait,
        after=after,
        as_seat=as_seat,
    ).parsed


async def asyncio_detailed(
    game_id: str,
    *,
    client: AuthenticatedClient,
    wait: float | Unset = UNSET,
    after: int | Unset = UNSET,
    as_seat: int | Unset = UNSET,
) -> Response[Game | Problem]:
    """Look at a game.

     With `wait`, the answer is held until you can move or deal, or the game is finished.
    With `wait` and `after`, it is held until the game's version is past `after`.
    With no token, the key of the game's app gets the app's view.

    Args:
        game_id (str):
        wait (float | Unset):
        after (int | Unset):
        as_seat (int | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Game | Problem]
    """

    kwargs = _get_kwargs(
        game_id=game_id,
        wait=wait,
        after=after,
        as_seat=as_seat,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    game_id: str,
    *,
    client: AuthenticatedClient,
    wait: float | Unset = UNSET,
    after: int | Unset = UNSET,
    as_seat: int | Unset = UNSET,
) -> Game | Problem | None:
    """Look at a game.

     With `wait`, the answer is held until you can move or deal, or the game is finished.
    With `wait` and `after`, it is held until the game's version is past `after`.
    With no token, the key of the game's app gets the app's view.

    Args:
        game_id (str):
        wait (float | Unset):
        after (int | Unset):
        as_seat (int | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Game | Problem
    """

    return (
        await asyncio_detailed(
            game_id=game_id,
            client=client,
            wait=wait,
            after=after,
            as_seat=as_seat,
        )
    ).parsed

from http import HTTPStatus
from typing import Any

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...models.result_page import ResultPage
from ...types import UNSET, Response, Unset


def _get_kwargs(
    *,
    limit: int | Unset = UNSET,
    user_id: str | Unset = UNSET,
    tag: str | Unset = UNSET,
    leaderboard: str | Unset = UNSET,
    after: int | Unset = UNSET,
    cursor: str | Unset = UNSET,
) -> dict[str, Any]:

    params: dict[str, Any] = {}

    params["limit"] = limit

    params["user_id"] = user_id

    params["tag"] = tag

    params["leaderboard"] = leaderboard

    params["after"] = after

    params["cursor"] = cursor

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {
        "method": "get",
        "url": "/v1/results",
        "params": params,
    }

    return _kwargs


def _parse_response(
    *, client: AuthenticatedClient | Client, response: httpx.Response
) -> Problem | ResultPage | None:
    if response.status_code == 200:
        response_200 = ResultPage.from_dict(response.json())

        return response_200

    if response.status_code == 401:
        response_401 = Problem.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = Problem.from_dict(response.json())

        return response_403

    if response.status_code == 409:
        response_409 = Problem.from_dict(response.json())

        return response_409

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
) -> Response[Problem | ResultPage]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    *,
    client: AuthenticatedClient,
    limit: int | Unset = UNSET,
    user_id: str | Unset = UNSET,
    tag: str | Unset = UNSET,
    leaderboard: str | Unset = UNSET,
    after: int | Unset = UNSET,
    cursor: str | Unset = UNSET,
) -> Response[Problem | ResultPage]:
    """List your app's results.

     Follow `next_cursor` until it is null. To catch up with no webhook, send the last `seq` that
    you have as `after`.

    Args:
        limit (int | Unset):
        user_id (str | Unset):
        tag (str | Unset):
        leaderboard (str | Unset):
        after (int | Unset):
        cursor (str | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | ResultPage]
    """

    kwargs = _get_kwargs(
        limit=limit,
        user_id=user_id,
        tag=tag,
        leaderboard=leaderboard,
        after=after,
        cursor=cursor,
    )

    response = client.get_httpx_client().request(
        **kwargs,
    )

    return _build_response(client=client, response=response)


def sync(
    *,
    client: AuthenticatedClient,
    limit: int | Unset = UNSET,
    user_id: str | Unset = UNSET,
    tag: str | Unset = UNSET,
    leaderboard: str | Unset = UNSET,
    after: int | Unset = UNSET,
    cursor: str | Unset = UNSET,
) -> Problem | ResultPage | None:
    """List your app's results.

     Follow `next_cursor` until it is null. To catch up with no webhook, send the last `seq` that
    you have as `after`.

    Args:
        limit (int | Unset):
        user_id (str | Unset):
        tag (str | Unset):
        leaderboard (str | Unset):
        after (int | Unset):
        cursor (str | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | ResultPage
    """

    return sync_detailed(
        client=client,
        limit=limit,
        user_id=user_id,
        tag=tag,
        leaderboard=leaderboard,
        after=after,
        cursor=cursor,
    ).parsed


async def asyncio_detailed(
    *,
    client: AuthenticatedClient,
    limit: int | Unset = UNSET,
    user_id: str | Unset = UNSET,
    tag: str | Unset = UNSET,
    leaderboard: str | Unset = UNSET,
    after: int | Unset = UNSET,
    cursor: str | Unset = UNSET,
) -> Response[Problem | ResultPage]:
    """List your app's results.

     Follow `next_cursor` until it is null. To catch up with no webhook, send the last `seq` that
    you have as `after`.

    Args:
        limit (int | Unset):
        user_id (str | Unset):
        tag (str | Unset):
        leaderboard (str | Unset):
        after (int | Unset):
        cursor (str | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Problem | ResultPage]
    """

    kwargs = _get_kwargs(
        limit=limit,
        user_id=user_id,
        tag=tag,
        leaderboard=leaderboard,
        after=after,
        cursor=cursor,
    )

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    *,
    client: AuthenticatedClient,
    limit: int | Unset = UNSET,
    user_id: str | Unset = UNSET,
    tag: str | Unset = UNSET,
    leaderboard: str | Unset = UNSET,
    after: int | Unset = UNSET,
    cursor: str | Unset = UNSET,
) -> Problem | ResultPage | None:
    """List your app's results.

     Follow `next_cursor` until it is null. To catch up with no webhook, send the last `seq` that
    you have as `after`.

    Args:
        limit (int | Unset):
        user_id (str | Unset):
        tag (str | Unset):
        leaderboard (str | Unset):
        after (int | Unset):
        cursor (str | Unset):

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Problem | ResultPage
    """

    return (
        await asyncio_detailed(
            client=client,
            limit=limit,
            user_id=user_id,
            tag=tag,
            leaderboard=leaderboard,
            after=after,
            cursor=cursor,
        )
    ).parsed

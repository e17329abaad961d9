"""For those who run the service: health and metrics."""

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from sevens_service.api.call import Call
from sevens_service.api.operation import Resource, answers_with
from sevens_service.api.responses import answer
from sevens_service.api.schemas.answers import HealthSchema

blueprint = Resource("operations", __name__, description="Health and metrics.")


@blueprint.operation(
    "getHealth",
    "GET",
    "/healthz",
    access="anyone",
    answers={200: answers_with("The process is up.", HealthSchema)},
)
def get_health(call: Call) -> Response:
    """Check that the process is up.

    It does not touch the store, so use it to decide on a restart.
    """
    return answer({"status": "ok"})


@blueprint.operation(
    "getReadiness",
    "GET",
    "/readyz",
    access="anyone",
    answers={200: answers_with("The store answers.", HealthSchema)},
    errors="storage_unavailable",
)
def get_readiness(call: Call) -> Response:
    """Check that the store answers.

    Use it to decide whether this instance gets traffic.
    """
    call.service.games.store.ping()
    return answer({"status": "ok"})


@blueprint.operation(
    "getMetrics",
    "GET",
    "/metrics",
    access="api_key",
    answers={200: answers_with("Prometheus text.", {"type": "string"}, "text/plain")},
)
def get_metrics(call: Call) -> Response:
    """Get this instance's metrics.

    They are the sum over all its workers.
    """
    return Response(call.service.metrics.report(), content_type=CONTENT_TYPE_PLAIN_0_0_4)

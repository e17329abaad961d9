"""For those who run the service: health checks and metrics."""

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from sevens_service.api.framework.context import caller
from sevens_service.api.framework.responses import json_response
from sevens_service.api.framework.smorest import Blueprint
from sevens_service.api.schemas.responses import HealthSchema

blp = Blueprint("operations", __name__, description="Health and metrics.")


@blp.route("/healthz")
@blp.response(200, HealthSchema, description="The process is up.")
def get_health() -> Response:
    """Check that the process is up.

    It does not touch the store, so use it to decide on a restart.
    """
    return json_response({"status": "ok"})


@blp.route("/readyz")
@blp.response(200, HealthSchema, description="The store answers.")
@blp.refuses("storage_unavailable")
async def get_readiness() -> Response:
    """Check that the store answers.

    Use it to decide whether this instance gets traffic.
    """
    await caller().service.store.ping()
    return json_response({"status": "ok"})


@blp.route("/metrics")
@blp.accepts("api_key")
@blp.response(200, {"type": "string"}, content_type="text/plain", description="Prometheus text.")
async def get_metrics() -> Response:
    """Get this instance's metrics.

    They are the sum over all its workers.
    """
    await caller().service.background.report_backlogs()
    report = await caller().service.metrics.report()
    return Response(report, content_type=CONTENT_TYPE_PLAIN_0_0_4)

"""The application factory."""

import logging

from flask import Flask, Response, make_response, request
from werkzeug.exceptions import HTTPException, ServiceUnavailable, default_exceptions

from lodkin.api.sparql.engine import Engine
from lodkin.api.sparql.request import QueryError
from lodkin.settings import Settings
from lodkin.web import about, endpoint, operations, resources
from lodkin.web.delivery import RETRY_AFTER_SECONDS
from lodkin.web.front import Front
from lodkin.web.live import Live
from lodkin.web.negotiation import HTML, accepted
from lodkin.web.pages import views as pages

logger = logging.getLogger(__name__)


def create_app(settings: Settings) -> Flask:
    """The whole service as a WSGI application, which follows the store's live snapshot."""
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.config["SETTINGS"] = settings
    engine, metrics = Engine(settings), operations.Metrics()
    pools = {"queries": engine.workers}
    live = Live(settings, pools)
    app.extensions.update(engine=engine, live=live, metrics=metrics, workers=pools)

    for module in (endpoint, resources, about, operations, pages):
        app.register_blueprint(module.blueprint)
    app.register_error_handler(HTTPException, _error_response)
    app.register_error_handler(QueryError, _query_error_response)
    app.wsgi_app = Front(app.wsgi_app, live, metrics, settings)  # type: ignore[method-assign, assignment]
    return app


def _query_error_response(error: QueryError) -> Response:
    if error.status == ServiceUnavailable.code:
        return _error_response(ServiceUnavailable(error.message, retry_after=RETRY_AFTER_SECONDS))
    if error.__cause__:
        logger.warning("%s (from %s)", error, request.remote_addr)
    return _error_response(default_exceptions[error.status](error.message))


def _error_response(error: HTTPException) -> Response:
    """A page for a browser, and one line for any other client."""
    if accepted(("text/plain", HTML)) == HTML:
        response = make_response(pages.error(error))
    else:
        response = Response(f"{error.description}\n", mimetype="text/plain")
    response.status_code = error.code or 500
    response.headers.update([pair for pair in error.get_headers() if pair[0] != "Content-Type"])
    return response
